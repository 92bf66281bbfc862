/** The linter's rules that are Sewall's own. */

interface Node {
  type: string
  name?: string
  async?: boolean
  parent: Node
  body: Node
  callee?: Node
  property?: Node
  argument?: Node | null
  arguments: Node[]
}

interface Context {
  report(problem: { node: Node; message: string }): void
}

const MESSAGE =
  'React calls whatever an effect returns, and a call that gives nothing today may give a promise in the next ' +
  'Chromium. Write the effect in place, without async, and return nothing or a clean-up function that is written in place too.'

const isFunction = ({ type }: Node): boolean => /Function(Expression|Declaration)$/.test(type)

function isEffectHook({ callee }: Node): boolean {
  return /^use(Layout|Insertion)?Effect$/.test((callee?.property ?? callee)?.name ?? '')
}

function checkEffects(context: Context): Record<string, (node: Node) => void> {
  const checkResult = (node: Node | null | undefined): void => {
    if (node && !isFunction(node) && node.name !== 'undefined') context.report({ node, message: MESSAGE })
  }
  return {
    CallExpression(call) {
      if (!isEffectHook(call)) return
      const [effect] = call.arguments
      if (!isFunction(effect) || effect.async) context.report({ node: effect, message: MESSAGE })
      else if (effect.body.type !== 'BlockStatement') checkResult(effect.body)
    },
    ReturnStatement(statement) {
      let owner = statement
      while (!isFunction(owner)) owner = owner.parent
      if (isEffectHook(owner.parent)) checkResult(statement.argument)
    },
  }
}

export default { meta: { name: 'sewall' }, rules: { 'effect-result': { create: checkEffects } } }

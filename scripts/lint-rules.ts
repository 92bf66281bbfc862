/** The linter's rules that are Sewall's own. */
import { dirname, resolve } from 'node:path'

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
  source?: { value?: unknown } | null
}

interface Context {
  filename: string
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

/** Each folder of `src/shared` imports only from those before it, and from the files beside them. */
const LAYERS = [
  '',
  'numeric',
  'graph',
  'knowledge',
  'data',
  'equations',
  'fit',
  'search',
  'analysis',
  'present',
  'tasks',
]

function layerOf(path: string): string | undefined {
  const inside = /\/src\/shared\/(?:([^/]+)\/)?/.exec(path.replaceAll('\\', '/'))
  return inside ? (inside[1] ?? '') : undefined
}

function checkLayers(context: Context): Record<string, (node: Node) => void> {
  const own = layerOf(context.filename)
  if (own === undefined) return {}
  const check = (node: Node): void => {
    const source = node.source?.value
    if (typeof source !== 'string' || !/^(\.|#shared)/.test(source)) return
    const other = layerOf(resolve(dirname(context.filename), source.replace(/^#shared/, '/src/shared')))
    if (other !== undefined && !(LAYERS.includes(other) && LAYERS.indexOf(other) <= LAYERS.indexOf(own)))
      context.report({
        node,
        message: `"${own}" may not import "${other}". The layers are ${LAYERS.slice(1).join(', ')}.`,
      })
  }
  return {
    ImportDeclaration: check,
    ImportExpression: check,
    ExportNamedDeclaration: check,
    ExportAllDeclaration: check,
  }
}

export default {
  meta: { name: 'sewall' },
  rules: { 'effect-result': { create: checkEffects }, layers: { create: checkLayers } },
}

/** Finds the model and its options in an R script that calls lavaan. The script is read, and never run. */

import { InputError } from '../../errors.ts'
import { excerpt } from '../../text.ts'
import { R_HEADING } from './r-code.ts'

export interface LavaanCall {
  syntax: string
  /** The final outcomes covary, as under `sem()`. */
  outcomesCovary: boolean
  notes: string[]
}

interface Token {
  kind: 'string' | 'word' | 'sign'
  text: string
}

interface Argument {
  name?: string
  value: Token[]
}

/** A vector of strings, or the code that would have to be run to know it. */
type Value = string[] | { code: string }

const TOKEN =
  /#.*|[rR](["'])\(([^]*?)\)\1|"([^"\\]*(?:\\[^][^"\\]*)*)"|'([^'\\]*(?:\\[^][^'\\]*)*)'|([\p{L}\d._]+)|<<?-|[=!<>]=|[^ \t]/gu
const ESCAPES = new Map(Object.entries({ n: '\n', t: '\t', r: '\n' }))
const FITS = /^(?:sem|cfa|lavaan|growth|sam|bsem|blavaan)$/
/** The fit must come within this many words and signs. */
const MOST_TOKENS = 20_000
const MOST_SYNTAX = 50_000_000
const MOST_NESTING = 20

/** Arguments that change nothing for observed variables, or only how lavaan works and prints. */
const HARMLESS =
  /^(?:model|data|sample\.(?:cov|nobs|mean)|fixed\.x|meanstructure|std\.lv|orthogonal|auto\.(?:var|cov\.y|cov\.lv\.x|fix\.\w+|th|delta|efa)|int\.lv\.free|start|control|optim\..*|check\..*|verbose|warn|debug|iseed|parallel|ncpus|bootstrap|ov\.order|do\.fit|parser)$/
/** The values with which other arguments ask for what Sewall does anyway. */
const USUAL = new Map(
  Object.entries({
    estimator: /^ML$/i,
    se: /^(?:standard|none)$/,
    test: /^(?:standard|none)$/,
    missing: /^(?:ml|fiml|direct)(?:\.x)?$/i,
    likelihood: /^normal$/,
    mimic: /^lavaan$/,
    information: /^expected$/,
    'int.ov.free': /^T(?:RUE)?$/,
    'sample.cov.rescale': /^T(?:RUE)?$/,
  }),
)
const CURES = new Map(
  Object.entries({
    group: 'give --group to fit each group',
    'group.equal': 'give --group to test the differences',
    cluster: 'give --cluster',
    estimator: 'give --robust for MLR',
    se: 'give --bootstrap or --robust',
    test: 'give --robust',
    missing: 'give --missing listwise',
    ordered: 'give --equations and --ordered',
  }),
)

function tokensOf(text: string): Token[] {
  const tokens: Token[] = []
  for (const [all, , raw, double, single, word] of text.matchAll(TOKEN)) {
    const string =
      raw ?? (double ?? single)?.replace(/\\([^])/g, (_, letter: string) => ESCAPES.get(letter) ?? letter)
    if (string !== undefined) tokens.push({ kind: 'string', text: string })
    else if (!all.startsWith('#')) tokens.push({ kind: word ? 'word' : 'sign', text: all })
    if (tokens.length > MOST_TOKENS) break
  }
  return tokens
}

const isSign = (token: Token | undefined, signs: RegExp): boolean =>
  token?.kind === 'sign' && signs.test(token.text)
const depthChange = (token: Token): number => Number(isSign(token, /[([{]/)) - Number(isSign(token, /[)\]}]/))
const codeOf = (tokens: Token[]): string =>
  tokens.map(({ kind, text }) => (kind === 'string' ? `"${text}"` : text)).join('')

/** The tokens from `start` up to one of `ends` outside all brackets, or to the bracket that closes them. */
function upTo(tokens: Token[], start: number, ends: RegExp): Token[] {
  let end = start
  for (let depth = 0; end < tokens.length; end++) {
    if (depth === 0 && isSign(tokens[end], ends)) break
    if ((depth += depthChange(tokens[end])) < 0) break
  }
  return tokens.slice(start, end)
}

/** Those of the call whose bracket opens at `open`. */
function argumentsOf(tokens: Token[], open: number): Argument[] {
  const result: Argument[] = []
  for (let at = open; at === open || isSign(tokens[at], /,/);) {
    const all = upTo(tokens, ++at, /,/)
    at += all.length
    const value = all.filter((token) => !isSign(token, /\n/))
    if (isSign(value[1], /^=$/))
      result.push({ name: value[0].text.replaceAll('_', '.'), value: value.slice(2) })
    else if (value.length > 0) result.push({ value })
  }
  return result
}

/** Knows strings, variables, `c`, `paste` and `paste0`. */
function evaluate(tokens: Token[], variables: Map<string, Value>, depth: number = 0): Value {
  const [first] = tokens
  const unknown = { code: codeOf(tokens) }
  if (tokens.length === 1)
    return first.kind === 'string' ? [first.text] : (variables.get(first.text) ?? unknown)
  const isCall = /^(?:c|paste0?)$/.test(first?.text) && upTo(tokens, 2, /^$/).length === tokens.length - 3
  if (!isCall || depth > MOST_NESTING) return unknown
  const parts: string[][] = []
  const joints = new Map([['sep', first.text === 'paste' ? ' ' : '']])
  for (const { name, value } of argumentsOf(tokens, 1)) {
    const part = evaluate(value, variables, depth + 1)
    if (!Array.isArray(part)) return part
    if (name === 'sep' || name === 'collapse') joints.set(name, part[0])
    else parts.push(part)
  }
  const length = Math.max(0, ...parts.map((part) => part.length))
  const size = [...parts, [...joints.values()]].flat().reduce((sum, text) => sum + text.length + 1, 0)
  if (size * length * parts.length > MOST_SYNTAX && parts.length * length > 1) return unknown
  if (first.text === 'c') return parts.flat()
  const pasted = Array.from({ length }, (_, at) =>
    parts.map((part) => part[at % part.length]).join(joints.get('sep')),
  )
  return joints.has('collapse') ? [pasted.join(joints.get('collapse'))] : pasted
}

function checkArguments(fit: string, given: Argument[]): void {
  if (!/^(?:sem|cfa|lavaan)$/.test(fit))
    throw new InputError(
      `The script calls ${fit}(), whose model Sewall cannot fit. It reads sem(), cfa() and lavaan().`,
    )
  const free = ['model', 'data', 'ordered'].filter((name) => !given.some((other) => other.name === name))
  for (const argument of given) {
    const name = (argument.name ??= free.shift() ?? 'a further argument')
    const text = argument.value.length === 1 ? argument.value[0].text : codeOf(argument.value)
    if (HARMLESS.test(name) && (name !== 'auto.cov.y' || /^(?:T|F|TRUE|FALSE)$/.test(text))) continue
    if (/^(?:NULL|default|)$/.test(text) || (USUAL.get(name) ?? /^F(?:ALSE)?$/).test(text)) continue
    throw new InputError(
      `The script calls ${fit}() with ${name} = ${codeOf(argument.value).slice(0, 60)}, which Sewall does not take from a script. ` +
        `Remove it${CURES.has(name) ? `, and ${CURES.get(name)}` : ''}.`,
    )
  }
}

function syntaxOf(value: Value): string {
  if (Array.isArray(value)) return value.join('\n')
  throw new InputError(
    `The script computes its model with ${excerpt(value.code)}, and Sewall runs no R. Write the model as one string.`,
  )
}

/** The first fit of an R script, or its first model if it fits none. Undefined where the text is bare syntax. */
export function lavaanCallIn(text: string): LavaanCall | undefined {
  const tokens = tokensOf(text)
  const isFit = (token: Token, at: number): boolean =>
    token.kind === 'word' && FITS.test(token.text) && isSign(tokens[at + 1], /\(/)
  const isModel = ({ kind, text: own }: Token): boolean => kind === 'string' && own.includes('~')
  const variables = new Map<string, Value>()
  let [firstModel, depth]: [Value | undefined, number] = [undefined, 0]
  for (const [at, token] of tokens.entries()) {
    if (isFit(token, at)) {
      const given = argumentsOf(tokens, at + 1)
      const model = given.find(({ name }) => name === 'model') ?? given.find(({ name }) => !name)
      // Our own scripts state the options that Sewall chose from the data, and will choose again.
      if (!text.startsWith(R_HEADING)) checkArguments(token.text, given)
      const covary = given.find(({ name }) => name === 'auto.cov.y')?.value[0].text.startsWith('T')
      // A function's parameter, or a pipe, hides which model is meant.
      const isHidden =
        !model ||
        (model.value.length === 1 && !isModel(model.value[0]) && !variables.has(model.value[0].text))
      const fits = text.startsWith(R_HEADING) ? 1 : tokens.filter(isFit).length
      return {
        syntax: syntaxOf((isHidden && firstModel) || evaluate(model?.value ?? [], variables)),
        outcomesCovary: covary ?? token.text !== 'lavaan',
        notes: fits > 1 ? [`The script fits ${fits} models; this is the first.`] : [],
      }
    }
    const starts = at === 0 || isSign(tokens[at - 1], /[\n;{)]/)
    if (token.kind === 'word' && starts && isSign(tokens[at + 1], depth > 0 ? /<-/ : /<-|^=$/)) {
      const start = tokens.findIndex((other, place) => place > at + 1 && other.text !== '\n')
      const code = upTo(tokens, start, /[\n;]/)
      // What a loop or a branch assigns is not known without running it.
      const isSure = depth === 0 && !isSign(tokens[at - 1], /\)/)
      const value = isSure ? evaluate(code, variables) : { code: `${token.text} <- ${codeOf(code)}` }
      variables.set(token.text, value)
      if (Array.isArray(value) ? value.join().includes('~') : code.some(isModel)) firstModel ??= value
    }
    depth += depthChange(token)
  }
  if (firstModel && tokens.length > MOST_TOKENS)
    throw new InputError('The script is too long to find its fit. Keep only the model and the call.')
  const bare = tokens.filter((token) => token.text !== '\n')
  firstModel ??= bare.length === 1 && isModel(bare[0]) ? [bare[0].text] : undefined
  return firstModel && { syntax: syntaxOf(firstModel), outcomesCovary: true, notes: [] }
}

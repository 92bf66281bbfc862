import { InputError } from '../../errors.ts'
import { type Arc, arcText, pairKey } from '../../graph/model.ts'
import { abridged, excerpt } from '../../text.ts'
import { ModelDraft, MOST_ARCS, type ParsedModel, tooManyArcs } from './draft.ts'
import { namesIn } from '../../aliases.ts'
import { lavaanCallIn } from './lavaan-call.ts'
import { linesOf } from './written.ts'

const NAME = /^[\p{L}.][\p{L}\p{M}\d._]*$/u
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i
const OPERATOR = /=~|<~|~\*~|~~|:=|==|[~<>|]/
/** A formula goes on after a line that ends with one of these. */
const UNFINISHED = /[+~*=]$/

const REFUSED = new Map([
  ['=~', 'defines a latent variable (=~). Sewall fits observed variables only'],
  ['<~', 'defines a composite (<~). Add it to the data as a computed column'],
  ['~*~', 'sets a scaling factor (~*~), which Sewall cannot fit'],
  ['|', 'sets thresholds (|), which Sewall cannot fit'],
  ...['==', '<', '>'].map((sign): [string, string] => [
    sign,
    `is a constraint (${sign}), which Sewall cannot fit`,
  ]),
])

/**
 * Reads lavaan's model syntax, alone or as an R script fits it. It adds the covariances that `sem()`
 * frees by itself, and says so. What Sewall cannot fit is refused by name.
 */
export function parseLavaan(text: string): ParsedModel {
  const lines = linesOf(text)
  const call = lavaanCallIn(lines.join('\n'))
  const reader = new Reader()
  reader.draft.notes.push(...(call?.notes ?? []))
  for (const formula of formulasIn(call?.syntax ?? text)) reader.read(formula)
  reader.addCauses()
  reader.addDefaults(call?.outcomesCovary ?? true)
  return reader.draft.finish(namesIn(lines))
}

function formulasIn(syntax: string): string[] {
  const formulas: string[][] = []
  for (const line of linesOf(syntax))
    for (const piece of line.replace(/[#!].*/s, '').split(';')) {
      const part = piece.trim()
      const last = formulas.at(-1)
      if (part === '') continue
      if (last && (UNFINISHED.test(last.at(-1)!.slice(-1)) || /^[+~]/.test(part))) last.push(part)
      else formulas.push([part])
    }
  return formulas.map((parts) => parts.join(' '))
}

/** One summand of a formula's right side. */
interface Summand {
  /** Undefined for an intercept. */
  name?: string
  zero: boolean
  /** It has the modifier NA. */
  freed?: boolean
  label?: string
}

class Reader {
  readonly draft = new ModelDraft()
  private readonly predictors = new Set<string>()
  private readonly dependents = new Set<string>()
  /** In a formula for a variance, a covariance or a mean, after which lavaan no longer takes them as given. */
  private readonly modelled = new Set<string>()
  /** The parameters that are fixed at 0, and those that are said to be free. */
  private readonly zeros = new Set<string>()
  private readonly free = new Set<string>()
  private readonly causes: [string, Arc][] = []
  private readonly labels = new Map<string, string>()
  private readonly defined: string[] = []
  private pairs = 0

  read(formula: string): void {
    const refuse = (problem: string): InputError => new InputError(`${excerpt(formula)} ${problem}.`)
    const found = OPERATOR.exec(formula)
    if (!found)
      throw refuse(
        /^(group|level|block|class)\s*:/.test(formula)
          ? 'starts a block. Sewall reads one model for all groups and levels'
          : 'is not a formula. A model file holds lavaan’s syntax (y ~ x), a DAGitty or Tetrad graph, or JSON',
      )
    const [operator] = found
    const [left, right] = [formula.slice(0, found.index), formula.slice(found.index + operator.length)]
    if (REFUSED.has(operator)) throw refuse(REFUSED.get(operator)!)
    if (operator === ':=') return void this.defined.push(left.trim())
    const summands = right.split(/(?<!\de)\+|\+(?!\d)/i).map((text) => summandOf(text, refuse))
    for (const to of left.split('+').map((text) => nameOf(text, refuse))) {
      this.draft.addVariable(to)
      if ((this.pairs += summands.length) > MOST_ARCS) throw tooManyArcs()
      for (const summand of summands) this.add(to, operator, summand, refuse)
    }
  }

  private add(to: string, operator: string, summand: Summand, refuse: (problem: string) => InputError): void {
    const { name: from, zero, freed, label } = summand
    const parameter = `${operator} ${operator === '~~' ? pairKey(to, from ?? '') : [to, from]}`
    if (label !== undefined && (this.labels.get(label) ?? parameter) !== parameter)
      throw refuse(`shares the label ${label}, which makes two parameters equal. Sewall cannot fit that`)
    if (label !== undefined) this.labels.set(label, parameter)
    if (from === undefined || (from === to && operator === '~~')) {
      if (zero) throw refuse(`fixes ${from ? 'a variance' : 'an intercept'} at 0, which Sewall cannot fit`)
      return void this.modelled.add(to)
    }
    this.draft.addVariable(from)
    if (zero) this.zeros.add(parameter)
    if (freed || (!zero && operator === '~~')) this.free.add(parameter)
    if (this.zeros.has(parameter) && this.free.has(parameter))
      throw refuse(`leaves ${to} ${operator} ${from} both free and fixed at 0. Keep one of the two`)
    if (operator === '~') {
      this.predictors.add(from)
      this.dependents.add(to)
      this.causes.push([parameter, { from, to, kind: 'cause' }])
      return
    }
    this.modelled.add(from).add(to)
    if (!zero) this.draft.addArc({ from: to, to: from, kind: 'correlation' })
  }

  /** A path that any formula fixes at 0 stays so, whatever the others say. */
  addCauses(): void {
    for (const [parameter, arc] of this.causes) if (!this.zeros.has(parameter)) this.draft.addArc(arc)
  }

  /** Every lavaan call lets the given variables covary; `sem()` does the same for the final outcomes. */
  addDefaults(forOutcomes: boolean): void {
    const { draft, predictors, dependents, modelled, zeros, defined } = this
    // To lavaan, the product of a variable that has causes is not given.
    const isCaused = (name: string): boolean => name.split('*').some((factor) => dependents.has(factor))
    const given = [...predictors].filter((name) => !isCaused(name) && !modelled.has(name))
    const final = forOutcomes ? [...dependents].filter((name) => !predictors.has(name)) : []
    const added: string[] = []
    for (const names of [given, final])
      names.forEach((from, place) => {
        for (const to of names.slice(place + 1)) {
          if (draft.has(from, to) || zeros.has(`~~ ${pairKey(from, to)}`)) continue
          draft.addArc({ from, to, kind: 'correlation' })
          added.push(arcText({ from, to, kind: 'correlation' }))
        }
      })
    if (added.length > 0)
      draft.notes.push(
        `As lavaan’s sem() would, Sewall added ${abridged(added, 10)}. To keep a pair uncorrelated, write a ~~ 0*b.`,
      )
    if (defined.length > 0)
      draft.notes.push(
        `The definitions of ${abridged(defined)} (:=) were passed over; every indirect effect is listed anyway.`,
      )
  }
}

/** lavaan's a:b is the product a*b. */
function nameOf(text: string, refuse: (problem: string) => InputError): string {
  const factors = text.split(':').map((factor) => factor.trim())
  if (factors.length > 2 || !factors.every((factor) => NAME.test(factor)))
    throw refuse(
      text.trim() === '' ? 'lacks a name' : `has ${excerpt(text)}, which is not a name that lavaan accepts`,
    )
  return factors[0] === factors[1] ? `${factors[0]}^2` : factors.join('*')
}

function summandOf(text: string, refuse: (problem: string) => InputError): Summand {
  // What comes before a question mark is a starting value.
  const modifiers = text
    .slice(text.lastIndexOf('?') + 1)
    .split('*')
    .map((part) => part.trim())
  const last = modifiers.pop()!
  const summand: Summand = {
    name: ['0', '1'].includes(last) ? undefined : nameOf(last, refuse),
    zero: last === '0',
  }
  for (const modifier of modifiers) {
    const bare = modifier
      .replace(/^(?:label)?\((.*)\)$/s, '$1')
      .replace(/^["'](.*)["']$/s, '$1')
      .trim()
    summand.freed ||= bare === 'NA'
    if (modifier.startsWith('equal('))
      throw refuse('makes two parameters equal (equal()), which Sewall cannot fit')
    if (bare === 'NA' || modifier.startsWith('start(')) continue
    if (NAME.test(bare)) summand.label = bare
    else if (!NUMBER.test(bare))
      throw refuse(`has the modifier ${excerpt(modifier)}, which Sewall cannot fit`)
    else if (Number(bare) === 0) summand.zero = true
    else throw refuse(`fixes a parameter at ${bare}. Sewall can fix one only at 0`)
  }
  return summand
}

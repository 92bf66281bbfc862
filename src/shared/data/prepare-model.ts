import { InputError } from '../errors.ts'
import type { Knowledge } from '../knowledge/knowledge.ts'
import { resolveName } from '../knowledge/names.ts'
import { type Arc, type Model, pairKey } from '../graph/model.ts'
import { withOwnCorrelations } from '../equations/terms.ts'
import { counted } from '../text.ts'
import { assemble, setVariables } from './assemble.ts'
import { categoryRefusal, refuse } from './roles/categories.ts'
import { combinationText, findCombinations } from './columns/combinations.ts'
import { type FrameColumn, frameOf } from './columns/frame.ts'
import type { Prepared, Term } from './prepared.ts'
import { profileOf } from './columns/profile.ts'
import { publishedMoments, publishedSummary } from './published.ts'
import { constant, LEAST_ROWS, MOST_LEVELS, usableRows } from './roles/selection.ts'
import type { DataSettings } from './columns/settings.ts'
import type { Source } from './source/source.ts'
import {
  baseScales,
  baseTerms,
  productTerms,
  type Scale,
  scaleName,
  scaleTerm,
  type TermColumn,
  withValues,
} from '../equations/term-columns.ts'

/**
 * The data for one given model, and that model over the data's terms. A name in it may be a column, which stands
 * for all of a category's indicators, or a term as a search names them: `log(a)`, `a^2`, `a*b`, `plan=B`. A term
 * brings its lower ones into its equation. Nothing is screened or set aside.
 */
export function prepareFor(
  given: Model,
  source: Source,
  settings: DataSettings,
  knowledge: Knowledge,
): { model: Model; prepared: Prepared } {
  if (given.variables.length === 0) throw new InputError('The model names no variables. Add an arc.')
  if (source.kind === 'matrix') {
    const { names } = publishedMoments(source, settings)
    const found = new Map(given.variables.map((name) => [name, resolveName(name, names, 'The model names')]))
    const summary = publishedSummary(source, settings, new Set(found.values()))
    const arcs = given.arcs.map((arc) => ({ ...arc, from: found.get(arc.from)!, to: found.get(arc.to)! }))
    return { model: { variables: [...found.values()], arcs }, prepared: { summary } }
  }

  const all = frameOf(source, settings)
  const wanted = new Set(
    given.variables.flatMap((name) =>
      readName(name, all.columns)
        .flat()
        .map(({ column }) => column),
    ),
  )
  const frame = usableRows(all, [...wanted], settings.missing)
  if (frame.rows < LEAST_ROWS)
    throw new InputError(
      `The model's variables leave ${counted(frame.rows, 'row')}; at least ${LEAST_ROWS} are needed.`,
    )
  const used = frame.columns.filter((_, index) => wanted.has(all.columns[index]))
  used.forEach(refuseUnfit)

  const terms = new Map<string, TermColumn>()
  const namesOf = new Map<string, string[]>()
  for (const name of given.variables) {
    const family = familyOf(readName(name, used), used)
    for (const member of family) if (!terms.has(member.term.name)) terms.set(member.term.name, member)
    const familyNames = family.map(({ term }) => term.name)
    namesOf.set(name, familyNames)
  }
  for (const { from, to, kind } of given.arcs) {
    const [[{ column, log }], other] = readName(to, used)
    const why = `the model makes ${from} a cause of it`
    if (kind === 'cause' && column.kind === 'category') refuse([categoryRefusal(column, why, settings)])
    if (kind === 'cause' && (log || other))
      throw new InputError(
        `${to} is a term, which can only be a cause. Transform the column, or compute one.`,
      )
  }
  const [combination] = findCombinations(frame, [...terms.values()])
  if (combination) {
    const reason = combinationText(combination.of.map(({ term }) => term.name))
    throw new InputError(
      `${combination.term.term.name} cannot be in this model: ${reason}. Leave one of them out.`,
    )
  }

  const set = setVariables(
    frame.columns.filter((column) => !constant(column)),
    knowledge,
  )
  const prepared = assemble(frame, used, [...terms.values()], set, settings)
  const arcs = termArcs(given.arcs, namesOf, prepared.summary.terms)
  return { model: { variables: [...terms.keys()], arcs }, prepared }
}

function refuseUnfit(column: FrameColumn): void {
  if (column.problem) throw new InputError(column.problem)
  const tooMany = column.kind === 'category' && column.levels!.length > MOST_LEVELS
  const reason = tooMany ? `it has more than ${MOST_LEVELS} levels` : constant(column)?.reason
  if (reason) throw new InputError(`${column.name} cannot be in a model: ${reason}. Leave it out.`)
}

/** The factors of the terms that a name stands for: one, or two for a square or a product. */
function readName(name: string, columns: readonly FrameColumn[]): Scale[][] {
  const scalesNamed = (text: string): Scale[] | undefined => {
    const own = columns.find((column) => column.name === text)
    if (own) return own.kind === 'category' && constant(own) ? [{ column: own }] : baseScales(own)
    for (const column of columns) {
      if (column.kind === 'category' && text.startsWith(`${column.name}=`))
        if (column.levels!.includes(text.slice(column.name.length + 1))) return baseScales(column)
      if (column.kind !== 'number' || text !== scaleName({ column, log: true })) continue
      if (profileOf(column.values).min > 0) return [{ column, log: true }]
      throw new InputError(`${text} does not exist: ${column.name} has values of zero or less.`)
    }
    return undefined
  }
  const single = scalesNamed(name)
  if (single) return [single]
  const squared = name.endsWith('^2') ? scalesNamed(name.slice(0, -2)) : undefined
  if (squared && squared[0].level === undefined) return [squared, squared]
  for (const { index } of name.matchAll(/\*/g)) {
    const [one, other] = [name.slice(0, index), name.slice(index + 1)].map(scalesNamed)
    if (one && other && one[0].column !== other[0].column) return [one, other]
  }
  const names = columns.map((column) => column.name)
  return [scalesNamed(resolveName(name, names, 'The model names'))!]
}

/** The terms themselves, then those that they need. */
function familyOf(factors: Scale[][], used: readonly FrameColumn[]): TermColumn[] {
  const lower = [...new Set(factors)].flatMap(([scale]) =>
    scale.log ? [withValues(scaleTerm(scale), used)] : baseTerms(scale.column),
  )
  const products = factors.length > 1 ? productTerms(factors[0], factors[1]) : []
  return [...products.map((term) => withValues(term, used)), ...lower]
}

function termArcs(given: readonly Arc[], namesOf: Map<string, string[]>, terms: readonly Term[]): Arc[] {
  const known = new Set(terms.map(({ name }) => name))
  const arcs = new Map<string, Arc>()
  const add = (arc: Arc): void => {
    if (arc.from !== arc.to && !arcs.has(pairKey(arc.from, arc.to))) arcs.set(pairKey(arc.from, arc.to), arc)
  }
  const meant = (name: string): string[] => (known.has(name) ? [name] : namesOf.get(name)!)
  for (const { from, to, kind } of given)
    for (const one of meant(from)) for (const other of meant(to)) add({ from: one, to: other, kind })
  for (const { from, to, kind } of given)
    if (kind === 'cause')
      for (const needed of namesOf.get(from)!) add({ from: needed, to: meant(to)[0], kind })
  return withOwnCorrelations([...arcs.values()], terms)
}

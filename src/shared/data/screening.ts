import { fTail } from '../numeric/distributions.ts'
import { byName } from '../text.ts'
import type { FrameColumn } from './columns/frame.ts'
import type { Term } from './prepared.ts'
import { meanOf, profileOf } from './columns/profile.ts'
import { AGREEMENT_LEVEL, LEAST_BETWEEN_DF } from './replicates.ts'
import {
  firstRows,
  groupMeans,
  type Grouping,
  groupRows,
  inSpreadSample,
  pick,
  rowsWhere,
} from './columns/rows.ts'
import {
  baseScales,
  baseTerms,
  productTerms,
  type Scale,
  scaleTerm,
  withValues,
} from '../equations/term-columns.ts'
import { WeightedBasis } from './weighted-basis.ts'

/** Past these many set variables, no products are tried, and then no curves either. */
export const MOST_FOR_PRODUCTS = 30
export const MOST_FOR_CURVES = 100
/** The interaction of two large categories costs more coefficients than it could earn. */
const MOST_IN_BUNDLE = 24
/** Configurations times candidate terms; past it, an evenly spaced sample of the configurations is screened. */
const MOST_CELLS = 3_000_000
const LEAST_SAMPLE = 1000
const MOST_RESPONSES = 100
/** Over a narrower range, a logarithm adds nothing to a square. */
const LEAST_LOG_RATIO = 4
/** A logarithm that comes with a higher term mostly replaces the plain scale, so it pays only Akaike's charge. */
const SCALE_CHARGE = 2

/** Terms that are tried together. The bundles of one slot are rivals, such as x² and log(x)². */
interface Bundle {
  slot: string
  terms: Term[]
}

/** One response, averaged in each configuration. */
interface Response {
  means: Float64Array
  counts: Float64Array
  /** The sum of squares about those means. */
  within: number
}

/**
 * The curve and product terms of the `set` variables that earn their penalty for some response, by forward
 * selection from the straight-line equation. A term is charged ln n + 2 ln(tests), as the score charges an arc.
 * Where a response's replicates agree, its configurations are the evidence, and not its rows.
 */
export function screenTerms(
  set: readonly FrameColumn[],
  responses: readonly FrameColumn[],
  unit?: Grouping,
): Term[] {
  if (set.length === 0 || set.length > MOST_FOR_CURVES || responses.length === 0) return []
  const bundles = candidates(set.toSorted((one, other) => byName(one.name, other.name)))
  const terms = new Map(bundles.flatMap((bundle) => bundle.terms).map((term) => [term.name, term]))
  if (terms.size === 0) return []

  const cells = groupRows([...set.map(({ values }) => values), ...(unit ? [unit.groups] : [])])
  const first = firstRows(cells)
  const share = Math.max(LEAST_SAMPLE, MOST_CELLS / terms.size) / cells.count
  const chosen = rowsWhere(
    cells.count,
    (cell) => inSpreadSample(cell, share) && set.every(({ values }) => !Number.isNaN(values[first[cell]])),
  )
  const rows = pick(first, chosen)
  const screened = responses.slice(0, MOST_RESPONSES)
  const tests = bundles.length * screened.length

  const kept = new Map<string, Bundle>()
  let design: Design | undefined
  for (const column of screened) {
    const response = averaged(column.values, cells, chosen)
    if (!design?.counts.every((count, cell) => count === response.counts[cell]))
      design = designOf(set, [...terms.values()], rows, response.counts)
    const open = bundles.filter((bundle) => (kept.get(bundle.slot) ?? bundle) === bundle)
    let selection = selectForward(design, response, open, tests)
    if (selection.agrees) selection = selectForward(design, { ...response, within: undefined }, open, tests)
    for (const bundle of selection.bundles) kept.set(bundle.slot, bundle)
  }
  const names = new Set([...kept.values()].flatMap((bundle) => bundle.terms.map(({ name }) => name)))
  return [...terms.values()].filter(({ name }) => names.has(name))
}

function candidates(set: readonly FrameColumn[]): Bundle[] {
  const scales = set.map(scalesOf)
  const withLogs = (terms: Term[], ...used: Scale[][]): Term[] => [
    ...used
      .flat()
      .filter(({ log }) => log)
      .map(scaleTerm),
    ...terms,
  ]
  const bundles: Bundle[] = []
  set.forEach((column, one) => {
    if (!canBend(column)) return
    for (const scale of scales[one]) {
      if (scale[0].log) bundles.push({ slot: `log ${one}`, terms: withLogs([], scale) })
      bundles.push({ slot: `square ${one}`, terms: withLogs(productTerms(scale, scale), scale) })
    }
  })
  if (set.length > MOST_FOR_PRODUCTS) return bundles
  // A product takes a logarithm only of a variable that was spaced by it.
  const factors = scales.map((own) => (own[0][0].log ? own : own.slice(0, 1)))
  for (let one = 0; one < set.length; one++)
    for (let other = one + 1; other < set.length; other++)
      for (const left of factors[one])
        for (const right of factors[other])
          if (left.length * right.length <= MOST_IN_BUNDLE)
            bundles.push({ slot: `${one} ${other}`, terms: withLogs(productTerms(left, right), left, right) })
  return bundles
}

function canBend({ kind, values }: FrameColumn): boolean {
  return kind !== 'category' && (profileOf(values).distinct?.length ?? Infinity) > 2
}

/** The scales on which a column may act. The one on which its values are more evenly spread is first, and wins ties. */
function scalesOf(column: FrameColumn): Scale[][] {
  const { min, max } = profileOf(column.values)
  const plain = baseScales(column)
  if (column.levels || !canBend(column) || min <= 0 || max < LEAST_LOG_RATIO * min) return [plain]
  const lean = Math.abs((meanOf(column.values) - min) / (max - min) - 0.5)
  const logLean = Math.abs((meanOf(column.values.map(Math.log)) - Math.log(min)) / Math.log(max / min) - 0.5)
  const log = [{ column, log: true }]
  return logLean < lean ? [log, plain] : [plain, log]
}

function averaged(values: Float64Array, cells: Grouping, chosen: Int32Array): Response {
  const means = groupMeans(values, cells)
  const counts = new Float64Array(cells.count)
  const squares = new Float64Array(cells.count)
  values.forEach((value, row) => {
    if (Number.isNaN(value)) return
    counts[cells.groups[row]]++
    squares[cells.groups[row]] += (value - means[cells.groups[row]]) ** 2
  })
  return {
    means: pick(means, chosen).map((mean) => mean || 0),
    counts: pick(counts, chosen),
    within: pick(squares, chosen).reduce((sum, square) => sum + square, 0),
  }
}

/** The straight-line equation, and what each candidate term has beyond it. */
interface Design {
  counts: Float64Array
  line: WeightedBasis
  beyond: Map<string, Float64Array>
}

function designOf(
  set: readonly FrameColumn[],
  terms: Term[],
  rows: Int32Array,
  counts: Float64Array,
): Design {
  const line = new WeightedBasis(counts)
  for (const { values } of set.flatMap(baseTerms)) line.add(line.standardized(pick(values, rows)))
  const beyond = (term: Term): Float64Array =>
    line.residual(line.standardized(withValues(term, set, rows).values))
  return { counts, line, beyond: new Map(terms.map((term) => [term.name, beyond(term)])) }
}

/** Without `within`, each configuration counts once. `agrees` says that the replicates' residuals still agree. */
function selectForward(
  { counts, line, beyond }: Design,
  response: Omit<Response, 'within'> & { within?: number },
  bundles: readonly Bundle[],
  tests: number,
): { bundles: Bundle[]; agrees: boolean } {
  const cells = counts.filter((count) => count > 0).length
  const rows = counts.reduce((sum, count) => sum + count, 0)
  const n = response.within === undefined ? cells : rows
  const penalty = Math.log(n) + 2 * Math.log(tests)
  const centred = line.centred(response.means)
  const residual = line.residual(centred)
  const total = line.dot(centred, centred) + (response.within ?? 0)
  // What rounding leaves of an exact fit is no evidence for a further term.
  const floor = 1e-12 * total
  const unexplained = (basis: WeightedBasis): number => Math.max(floor, basis.unexplained(residual))

  const chosen: Bundle[] = []
  const present = new Set<string>()
  let added = new WeightedBasis(counts)
  for (;;) {
    let best: { bundle: Bundle; basis: WeightedBasis; gain: number } | undefined
    const before = unexplained(added) + (response.within ?? 0)
    const left = added.residual(residual)
    for (const bundle of bundles) {
      const fresh = bundle.terms.filter(({ name }) => !present.has(name))
      if (fresh.length === 0 || chosen.some(({ slot }) => slot === bundle.slot)) continue
      // Most candidates are one term that explains next to nothing, which is quick to see.
      const least = before * (1 - Math.exp(-penalty / n))
      if (fresh.length === 1 && added.gainFrom(beyond.get(fresh[0].name)!, left) < least) continue
      const basis = added.copy()
      if (!fresh.every(({ name }) => basis.add(beyond.get(name)!))) continue
      const df = n - 1 - line.size - basis.size
      const scales = fresh.length > 1 ? fresh.filter(({ kind }) => kind === 'log').length : 0
      const charge = penalty * (fresh.length - scales) + SCALE_CHARGE * scales
      const gain = df * Math.log(before / (unexplained(basis) + (response.within ?? 0))) - charge
      if (df > 0 && gain > (best?.gain ?? 0) + 1e-6) best = { bundle, basis, gain }
    }
    if (!best) break
    chosen.push(best.bundle)
    for (const { name } of best.bundle.terms) present.add(name)
    added = best.basis
  }

  const df = cells - 1 - line.size - added.size
  if (response.within === undefined || rows === cells || df < LEAST_BETWEEN_DF)
    return { bundles: chosen, agrees: false }
  const ratio = unexplained(added) / df / (Math.max(floor, response.within) / (rows - cells))
  return { bundles: chosen, agrees: fTail(ratio, df, rows - cells) < AGREEMENT_LEVEL }
}

import type { DataSummary, Domain, Factor, Prepared, Term } from '../data/prepared.ts'
import { distinctValues, profileOf } from '../data/columns/profile.ts'
import { inSpreadSample, pick, rowsWhere } from '../data/columns/rows.ts'
import type { DataSettings, Transform } from '../data/columns/settings.ts'
import { factorValue } from '../equations/term-columns.ts'
import { wordsOf } from '../data/columns/words.ts'
import { InputError } from '../errors.ts'
import type { Fit } from './result.ts'
import { labelOf, toOwn, transformOf } from './units.ts'

const CURVE_STEPS = 200
const MOST_POINTS = 1500
const MOST_LINES = 6
/** A setting with no more values than this was tested at those values, and not over a range. */
const MOST_TESTED = 32
/** A turn that gains less than this share of the response's range is only a square's approximation to a plateau. */
const LEAST_DIP = 0.02

export interface ResponseRequest {
  from: string
  to: string
  /** Draws a line for each of a few values of this variable. */
  by?: string
  /** By every route, and not by the arc alone. */
  total?: boolean
}

export interface Point {
  x: number
  y: number
}

export interface Extreme extends Point {
  /** It lies inside the tested range: a sweet spot. */
  interior: boolean
  /** The tested value at which the response comes closest to it. */
  tested: number
}

export interface ResponseLine {
  /** The value of `by`, in words; empty without one. */
  label: string
  curve: Point[]
  /** Rows, less what the model's other causes explain of them. */
  points: Point[]
  lowest: Extreme
  highest: Extreme
}

/** How one variable responds to another over the tested range, with the other causes at their averages, in their own units. */
export interface Response extends ResponseRequest {
  /** Where `from` has levels, `x` is an index into them. */
  levels?: string[]
  logScale: boolean
  /** Which way is better, where the name of `to` says. */
  aim?: 'lowest' | 'highest'
  lines: ResponseLine[]
}

/** The mean of a term if the `held` variables are set and any other stays as it was in the data. */
function termMean(term: Term, held: ReadonlyMap<string, number>, data: DataSummary): number {
  if (!term.of.some((variable) => held.has(variable)))
    return data.moments.means[data.moments.names.indexOf(term.name)]
  const valueOf = (factor: Factor): number =>
    held.has(factor.variable) ? factorValue(factor, held.get(factor.variable)!) : factorMean(factor, data)
  return term.factors?.reduce((product, factor) => product * valueOf(factor), 1) ?? held.get(term.name)!
}

/** A product's factors are always terms themselves, but for their centres. */
export function factorMean(
  { variable, log, level, centre }: Factor,
  { terms, moments }: DataSummary,
): number {
  const alone = terms.findIndex(
    ({ of, factors: [only, second] = [] }) =>
      of[0] === variable && !second && only?.log === log && only?.level === level,
  )
  return alone < 0 ? 0 : moments.means[alone] - centre
}

export function responseOf(
  fit: Fit,
  { summary, rows }: Required<Prepared>,
  request: ResponseRequest,
  dataSettings: DataSettings,
): Response {
  const { from, to, by } = request
  const indexOf = (name: string): number => summary.moments.names.indexOf(name)
  const slopes = slopesOf(fit, request).map(([name, slope]) => ({ slope, index: indexOf(name) }))
  const moved = slopes.filter(({ index }) =>
    summary.terms[index].of.some((name) => name === from || name === by),
  )
  if (!moved.some(({ index }) => summary.terms[index].of.includes(from)))
    throw new InputError(`In this model, ${from} has no effect on ${to}.`)
  const { means } = summary.moments
  const predicted = (x: number, other: number): number => {
    const held = new Map([[from, x]])
    if (by !== undefined) held.set(by, other)
    return moved.reduce(
      (sum, { slope, index }) => sum + slope * (termMean(summary.terms[index], held, summary) - means[index]),
      means[indexOf(to)],
    )
  }
  const residual = (row: number): number =>
    slopes.reduce(
      (left, { slope, index }) => left - slope * (rows.columns[index][row] - means[index]),
      rows.columns[indexOf(to)][row] - means[indexOf(to)],
    )

  const [xs, others] = [from, by ?? from].map((variable) => valuesOf(variable, { summary, rows }))
  const [xTransform, yTransform, byTransform] = [from, to, by ?? from].map((name) =>
    transformOf(name, dataSettings),
  )
  const shown = <Value extends Point>(point: Value): Value => ({
    ...point,
    x: toOwn(point.x, xTransform),
    y: toOwn(point.y, yTransform),
  })
  const domain = domainOf(from, summary)
  const logScale = moved.some(({ index }) =>
    summary.terms[index].factors?.some(({ variable, log }) => log && variable === from),
  )
  const settings =
    by === undefined ? [{ value: 0, label: '' }] : linesOf(others, domainOf(by, summary), byTransform)
  const exact = by !== undefined && domainOf(by, summary).levels !== undefined
  const lineOf = others.map((other) =>
    exact ? other : leastBy(settings, ({ value }) => Math.abs(value - other)).value,
  )
  const usable = rowsWhere(xs.length, (row) => !Number.isNaN(residual(row) + xs[row] + others[row]))
  const share = MOST_POINTS / usable.length

  const lines = settings.flatMap(({ value, label }) => {
    const own = usable.filter((row) => lineOf[row] === value)
    if (own.length === 0) return []
    const at = (x: number): Point => ({ x, y: predicted(x, value) })
    const points = Array.from(
      own.filter((row) => inSpreadSample(row, share)),
      (row) => ({ x: xs[row], y: at(xs[row]).y + residual(row) }),
    )
    const { curve, ...ends } = curveOver(pick(xs, own), domain, logScale, at)
    const [lowest, highest] = [ends.lowest, ends.highest].map((end) =>
      shown({ ...end, tested: toOwn(end.tested, xTransform) }),
    )
    return { label, points: points.map(shown), curve: curve.map(shown), lowest, highest }
  })
  return {
    from: labelOf({ variable: from, transform: xTransform }),
    to: labelOf({ variable: to, transform: yTransform }),
    by: by === undefined ? by : labelOf({ variable: by, transform: byTransform }),
    levels: domain.levels,
    logScale: logScale || xTransform === 'log',
    aim: aimOf(to),
    lines,
  }
}

/** A line covers only what was tested with it: settings that were never tried together are not predicted. */
function curveOver(
  xs: Float64Array,
  domain: Domain,
  logScale: boolean,
  at: (x: number) => Point,
): Pick<ResponseLine, 'curve' | 'lowest' | 'highest'> {
  const tested = distinctValues(xs, domain.levels ? Infinity : MOST_TESTED)
  const stepped = tested !== undefined && (domain.levels !== undefined || tested.length <= 2)
  const curve = (stepped ? tested : stepsOver(profileOf(xs), logScale)).map(at)
  const span = Math.max(...curve.map(({ y }) => y)) - Math.min(...curve.map(({ y }) => y))
  const extreme = (sign: number): Extreme => {
    const bestOf = (points: Point[]): Point => leastBy(points, ({ y }) => sign * y)
    const [inner, end] = [bestOf(curve), bestOf([curve[0], curve.at(-1)!])]
    const interior = !stepped && Math.abs(inner.y - end.y) > LEAST_DIP * span
    const best = stepped || interior ? inner : end
    return { ...best, interior, tested: tested && interior ? bestOf(tested.map(at)).x : best.x }
  }
  return { curve, lowest: extreme(1), highest: extreme(-1) }
}

/** The arc's own equation, or the reduced form: the total effects of the terms that have no causes. */
function slopesOf({ arcs, effects }: Fit, { to, total }: ResponseRequest): [term: string, slope: number][] {
  const causes = arcs.filter(({ kind }) => kind === 'cause')
  if (!total) return causes.filter((arc) => arc.to === to).map(({ from, estimate }) => [from, estimate])
  const caused = new Set(causes.map((arc) => arc.to))
  return effects
    .filter((effect) => effect.to === to && !caused.has(effect.from))
    .map((effect) => [effect.from, effect.total])
}

function domainOf(variable: string, { domains }: DataSummary): Domain {
  const domain = domains?.find((other) => other.variable === variable)
  if (!domain) throw new InputError(`"${variable}" is not a variable of the data.`)
  return domain
}

/** A category's level is read back from its indicators. */
function valuesOf(variable: string, { summary, rows }: Required<Prepared>): Float64Array {
  const plain = summary.terms.findIndex(({ name, kind }) => name === variable && kind === 'plain')
  if (plain >= 0) return rows.columns[plain]
  const { min } = domainOf(variable, summary)
  const values = new Float64Array(rows.sourceRows.length).fill(min)
  summary.terms.forEach(({ kind, of, factors }, index) => {
    if (kind === 'plain' || of.length > 1 || factors!.length > 1 || of[0] !== variable) return
    const [{ level }] = factors!
    rows.columns[index].forEach((value, row) => {
      if (value !== 0 || level === undefined)
        values[row] = level === undefined ? Math.exp(value) : value * level
    })
  })
  return values
}

function stepsOver({ min, max }: Pick<Domain, 'min' | 'max'>, logScale: boolean): number[] {
  const inner = Array.from({ length: CURVE_STEPS - 1 }, (_, step) => (step + 1) / CURVE_STEPS)
  return [
    min,
    ...inner.map((share) => (logScale ? min * (max / min) ** share : min + share * (max - min))),
    max,
  ]
}

/** Each value of a variable that has few; else the 10th, 50th and 90th percentiles. */
function linesOf(
  values: Float64Array,
  { levels }: Domain,
  transform?: Transform,
): { value: number; label: string }[] {
  const percentiles = (): number[] => {
    const sorted = values.filter((value) => !Number.isNaN(value)).sort()
    return [...new Set([0.1, 0.5, 0.9].map((share) => sorted[Math.floor(share * sorted.length)]))]
  }
  const chosen = levels
    ? distinctValues(values)!.slice(0, MOST_LINES)
    : (distinctValues(values, 4) ?? percentiles())
  return chosen.map((value) => ({ value, label: settingText(toOwn(value, transform), levels) }))
}

export function settingText(value: number, levels?: readonly string[]): string {
  return levels?.[value] ?? String(Number(value.toPrecision(3))).replace('-', '−')
}

function leastBy<Item>(items: readonly Item[], measure: (item: Item) => number): Item {
  return items.reduce((best, item) => (measure(item) < measure(best) ? item : best))
}

function aimOf(name: string): Response['aim'] {
  const has = (pattern: RegExp): boolean => wordsOf(name).some((word) => pattern.test(word))
  const low = has(/^(loss|error|latency|cost|time|runtime|duration|rmse|mse|mae|perplexity|failed|defects?)$/)
  const high = has(/^(accuracy|acc|throughput|yield|reward|auc|f1|precision|recall|profit|success)$/)
  return low === high ? undefined : low ? 'lowest' : 'highest'
}

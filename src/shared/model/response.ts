import { wordsOf } from '../data/identifiers.ts'
import type { DataSummary, Domain, Factor, Prepared, Term } from '../data/prepared.ts'
import { distinctValues } from '../data/profile.ts'
import { factorValue } from '../data/term-columns.ts'
import { InputError } from '../errors.ts'
import type { Fit } from '../fit/result.ts'
import type { Arc } from './model.ts'
import { collapseArcs } from './terms.ts'

const CURVE_STEPS = 200
const MOST_POINTS = 1500
const MOST_LINES = 6
/** A setting with no more values than this was tested at those values, and not over a range. */
const MOST_TESTED = 32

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

/** How one variable responds to another over the tested range, with the other causes at their averages. */
export interface Response extends ResponseRequest {
  /** Where `from` has levels, `x` is an index into them. */
  levels?: string[]
  logScale: boolean
  /** Which way is better, where the name of `to` says. */
  aim?: 'lowest' | 'highest'
  lines: ResponseLine[]
}

/** The mean of a term if the `held` variables are set and any other stays as it was in the data. */
export function termMean(term: Term, held: ReadonlyMap<string, number>, data: DataSummary): number {
  if (!term.of.some((variable) => held.has(variable)))
    return data.moments.means[data.moments.names.indexOf(term.name)]
  const valueOf = (factor: Factor): number =>
    held.has(factor.variable) ? factorValue(factor, held.get(factor.variable)!) : factorMean(factor, data)
  return term.factors?.reduce((product, factor) => product * valueOf(factor), 1) ?? held.get(term.name)!
}

/** A product's factors are always terms themselves, but for their centres. */
function factorMean({ variable, log, level, centre }: Factor, { terms, moments }: DataSummary): number {
  const alone = terms.findIndex(
    ({ of, factors: [only, second] = [] }) =>
      of[0] === variable && !second && only?.log === log && only?.level === level,
  )
  return moments.means[alone] - centre
}

export function responseOf(
  fit: Fit,
  { summary, rows }: Required<Prepared>,
  request: ResponseRequest,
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
  const domain = domainOf(from, summary)
  const logScale = moved.some(({ index }) =>
    summary.terms[index].factors?.some(({ variable, log }) => log && variable === from),
  )
  const tested = distinctValues(xs, domain.levels ? Infinity : MOST_TESTED)
  const steps = tested && (domain.levels || tested.length === 2) ? tested : stepsOver(domain, logScale)
  const step = Math.ceil(xs.length / MOST_POINTS)
  const shown = [...xs.keys()].filter(
    (row) => row % step === 0 && !Number.isNaN(residual(row) + xs[row] + others[row]),
  )
  const settings = by === undefined ? [{ value: 0, label: '' }] : linesOf(others, domainOf(by, summary))
  const nearest = (row: number): number =>
    leastBy(settings, ({ value }) => Math.abs(value - others[row])).value

  const lines = settings.map(({ value, label }): ResponseLine => {
    const at = (x: number): Point => ({ x, y: predicted(x, value) })
    const curve = steps.map(at)
    const extreme = (sign: number): Extreme => {
      const best = leastBy(curve, ({ y }) => sign * y)
      const interior = !domain.levels && best !== curve[0] && best !== curve.at(-1)
      return { ...best, interior, tested: tested ? leastBy(tested.map(at), ({ y }) => sign * y).x : best.x }
    }
    const points = shown
      .filter(
        (row) =>
          nearest(row) === value &&
          (by === undefined || !domainOf(by, summary).levels || others[row] === value),
      )
      .map((row) => ({ x: xs[row], y: predicted(xs[row], value) + residual(row) }))
    return { label, curve, points, lowest: extreme(1), highest: extreme(-1) }
  })
  return { ...request, levels: domain.levels, logScale, aim: aimOf(to), lines }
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

function stepsOver({ min, max }: Domain, logScale: boolean): number[] {
  const inner = Array.from({ length: CURVE_STEPS - 1 }, (_, step) => (step + 1) / CURVE_STEPS)
  return [
    min,
    ...inner.map((share) => (logScale ? min * (max / min) ** share : min + share * (max - min))),
    max,
  ]
}

/** Each value of a variable that has few; else the 10th, 50th and 90th percentiles. */
function linesOf(values: Float64Array, { levels }: Domain): { value: number; label: string }[] {
  const percentiles = (): number[] => {
    const sorted = values.filter((value) => !Number.isNaN(value)).sort()
    return [...new Set([0.1, 0.5, 0.9].map((share) => sorted[Math.floor(share * sorted.length)]))]
  }
  const chosen = levels
    ? distinctValues(values)!.slice(0, MOST_LINES)
    : (distinctValues(values, 4) ?? percentiles())
  return chosen.map((value) => ({ value, label: settingText(value, levels) }))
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

/** The curved, interacting and categorical effects on the outcomes; without outcomes, such arcs. Each pair comes once. */
export function shapedEffects(fit: Fit, data: DataSummary, outcomes: readonly string[]): ResponseRequest[] {
  const total = outcomes.length > 0
  const links: Arc[] = total
    ? fit.effects
        .filter(({ to }) => outcomes.includes(to))
        .map(({ from, to }) => ({ from, to, kind: 'cause' }))
    : fit.arcs.filter(({ kind }) => kind === 'cause')
  const shaped = collapseArcs(links, data.terms).filter(({ shapes }) => shapes.length > 0)
  const hasLevels = (variable: string): boolean => domainOf(variable, data).levels !== undefined
  // A line for each level, along the variable that has a range, is easier to read than the reverse.
  const ordered = shaped.toSorted((one, other) => Number(hasLevels(one.from)) - Number(hasLevels(other.from)))
  const requests: ResponseRequest[] = []
  for (const { from, to, shapes, interactsWith } of ordered) {
    const unseen = interactsWith.filter(
      (by) => !requests.some((made) => made.to === to && made.from === by && made.by === from),
    )
    for (const by of unseen) requests.push({ from, to, by, total })
    if (unseen.length === 0 && (interactsWith.length === 0 || shapes.includes('curve')))
      requests.push({ from, to, total })
  }
  return requests
}

const MOST_RESPONSES = 12

/** The responses for `shapedEffects`, as the command line and the report give them. */
export function responsesOf(fit: Fit, { summary, rows }: Prepared, outcomes: readonly string[]): Response[] {
  if (!rows || !fit.converged || summary.terms.every(({ kind }) => kind === 'plain')) return []
  return shapedEffects(fit, summary, outcomes)
    .slice(0, MOST_RESPONSES)
    .map((request) => responseOf(fit, { summary, rows }, request))
}

import { correlationOf, deviationsOf, momentsOf } from '../data/columns/moments.ts'
import { pick } from '../data/columns/rows.ts'
import { InputError } from '../errors.ts'
import type { Arc } from '../graph/model.ts'
import { whole } from '../text.ts'
import type { Work } from '../work.ts'
import { cohenSolution } from './classic/cohen.ts'
import { type Estimation, variableIndex } from './classic/estimation.ts'
import { emMoments, solveIncomplete } from './classic/missing.ts'
import { patternsOf } from './classic/patterns.ts'
import { drawCounts, drawnRows, tabulatedMoments, unitRows } from './resample.ts'
import type { Scale } from './routes.ts'
import { MAX_INCOMPLETE_VARIABLES, needsRows } from './classic/sample.ts'
import {
  impliedCovariance,
  residualOf,
  type Solution,
  solve,
  totalEffects,
  weightOf,
} from './classic/solution.ts'

export const MAX_RESAMPLES = 100_000
/** Every statistic of every resample is kept, for the percentiles. */
const MAX_VALUES = 50_000_000
/** Fewer refits than this cannot place the 2.5th percentile. */
export const MIN_RESAMPLES = 40

export interface BootstrapRequest {
  samples: number
  seed: number
  effects: readonly { from: string; to: string }[]
  /** Each is the variables along a directed path. */
  routes: readonly (readonly string[])[]
}

/** The standard deviation and the middle 95% of the refitted values; null where too few refits succeeded. */
export type Spread = Record<Scale, { se: number | null; lower: number | null; upper: number | null }>

export interface Bootstrap {
  /** Resamples drawn: fewer than asked for after a stop. */
  samples: number
  /** Those that could not be fitted, and are left out. */
  failed: number
  unit: 'row' | 'cluster'
  /** In the model's order. */
  arcs: (Arc & Spread)[]
  effects: { from: string; to: string; direct: Spread; indirect: Spread; total: Spread }[]
  routes: ({ variables: readonly string[] } & Spread)[]
}

interface Refit {
  solution: Solution
  /** The resample's standard deviations, which are the solution's units. */
  sd: Float64Array
}

/** Percentile intervals from refitting the model, by its own estimator, to resampled rows or clusters. */
export function bootstrapModel(
  estimation: Estimation,
  request: BootstrapRequest,
  work: Work<number>,
): Bootstrap {
  const { model, sample } = estimation
  if (sample.approximate)
    throw new InputError(
      `With missing values, the bootstrap takes at most ${MAX_INCOMPLETE_VARIABLES} variables.`,
    )
  if (!sample.rows) throw new InputError(needsRows('The bootstrap'))
  const width = 2 * (model.arcs.length + 3 * request.effects.length + request.routes.length)
  if (width * request.samples > MAX_VALUES)
    throw new InputError(
      `For a model this large, ask for at most ${whole(Math.floor(MAX_VALUES / width))} resamples.`,
    )
  const { columns, clusters } = sample.rows
  const units = unitRows(columns[0].length, clusters)
  const counts = new Int32Array(units.length)
  const refitTo = refitter(estimation, units)
  const record = recorder(estimation, request)
  const values = new Float64Array(width * request.samples)
  let samples = 0
  let fitted = 0
  for (; samples < request.samples && !work.stopped(); samples++) {
    const refit = refitTo(drawCounts(request.seed, samples, counts))
    if (refit) record(refit, values.subarray(width * fitted, width * ++fitted))
    work.report((samples + 1) / request.samples)
  }
  let statistic = 0
  const next = (): Spread[Scale] => {
    const column = new Float64Array(fitted)
    for (let at = 0; at < fitted; at++) column[at] = values[at * width + statistic]
    statistic++
    return spreadOf(column)
  }
  const spread = (): Spread => ({ raw: next(), standardized: next() })
  return {
    samples,
    failed: samples - fitted,
    unit: clusters ? 'cluster' : 'row',
    arcs: model.arcs.map(({ from, to, kind }) => ({ from, to, kind, ...spread() })),
    effects: request.effects.map(({ from, to }) => ({
      from,
      to,
      direct: spread(),
      indirect: spread(),
      total: spread(),
    })),
    routes: request.routes.map((variables) => ({ variables, ...spread() })),
  }
}

/** The refit is undefined where a variable does not vary in the draw, or the fit does not converge. */
function refitter(
  { sample, solution: { graph, order }, method }: Estimation,
  units: number[][],
): (counts: Int32Array) => Refit | undefined {
  const { names, patterns } = sample
  const estimate = method.estimator === 'cohen1993' ? cohenSolution : solve
  const tabulated = patterns ? undefined : tabulatedMoments(names, sample.rows!, units)
  return (counts) => {
    const rows = tabulated ? undefined : drawnRows(units, counts).rows
    const columns = rows ? sample.rows!.columns.map((column) => pick(column, rows)) : []
    const moments = tabulated?.(counts) ?? (patterns ? emMoments : momentsOf)([...names], columns)
    const sd = deviationsOf(moments)
    if (!sd.every((value) => value > 0)) return undefined
    const start = { means: sd.map(() => 0), covariance: correlationOf(moments) }
    const solution =
      patterns && estimate === solve
        ? solveIncomplete(patternsOf({ columns, means: moments.means, sd }), start, graph, order).solution
        : estimate(start.covariance, graph, order)
    return solution.converged ? { solution, sd } : undefined
  }
}

/** Writes each statistic, raw and then standardised, in the order in which `Bootstrap` lists them. */
function recorder(
  { model }: Estimation,
  request: BootstrapRequest,
): (refit: Refit, values: Float64Array) => void {
  const size = model.variables.length
  const indicesOf = (names: readonly string[]): number[] => names.map((name) => variableIndex(model, name))
  const arcs = model.arcs.map(({ from, to }) => indicesOf([from, to]))
  const effects = request.effects.map(({ from, to }) => indicesOf([from, to]))
  const routes = request.routes.map(indicesOf)
  return ({ solution, sd }, values) => {
    const implied = impliedCovariance(solution)
    const totals = totalEffects(solution)
    let at = 0
    const effect = (value: number, from: number, to: number): void => {
      values[at++] = (value * sd[to]) / sd[from]
      values[at++] = value * Math.sqrt(implied[from * size + from] / implied[to * size + to])
    }
    arcs.forEach(([from, to], index) => {
      if (model.arcs[index].kind === 'cause') return effect(weightOf(solution, from, to), from, to)
      const covariance = residualOf(solution, from, to)
      values[at++] = covariance * sd[from] * sd[to]
      values[at++] = covariance / Math.sqrt(residualOf(solution, from, from) * residualOf(solution, to, to))
    })
    for (const [from, to] of effects) {
      const direct = weightOf(solution, from, to)
      effect(direct, from, to)
      effect(totals[to * size + from] - direct, from, to)
      effect(totals[to * size + from], from, to)
    }
    for (const route of routes) {
      let product = 1
      for (let step = 1; step < route.length; step++)
        product *= weightOf(solution, route[step - 1], route[step])
      effect(product, route[0], route[route.length - 1])
    }
  }
}

function spreadOf(values: Float64Array): Spread[Scale] {
  const count = values.length
  let [sum, squares] = [0, 0]
  for (const value of values) sum += value
  for (const value of values) squares += (value - sum / count) ** 2
  const se = count > 1 ? Math.sqrt(squares / (count - 1)) : null
  if (count < MIN_RESAMPLES) return { se, lower: null, upper: null }
  values.sort()
  const percentile = (share: number): number => {
    const place = share * (count + 1) - 1
    const below = Math.floor(place)
    return values[below] + (place - below) * (values[below + 1] - values[below])
  }
  return { se, lower: percentile(0.025), upper: percentile(0.975) }
}

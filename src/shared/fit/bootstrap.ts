/** The nonparametric bootstrap of one model (Efron and Tibshirani 1993, chapter 13). */
import { withRows } from '../data/prepared.ts'
import { InputError } from '../errors.ts'
import type { Arc } from '../graph/model.ts'
import { meanOf } from '../numeric/vectors.ts'
import { whole } from '../text.ts'
import type { Work } from '../work.ts'
import { MAX_INCOMPLETE_VARIABLES } from './classic/sample.ts'
import { coefficientsOf } from './coefficients.ts'
import { closedForm } from './effects.ts'
import type { Estimation } from './estimated.ts'
import { type BootstrapRequest, refitJob, resamplerOf, resampledUnits } from './resampler.ts'
import type { Coefficient } from './result.ts'
import { bareEquation } from './separate.ts'
import type { Scale } from './tested.ts'

export const MAX_RESAMPLES = 100_000
/** Every statistic of every resample is kept, for the percentiles. */
const MAX_VALUES = 50_000_000
/** Threads take the resamples in at most so many shares, and progress is reported after each. */
const SHARES = 200
/** Fewer refits than this cannot place the 2.5th percentile. */
export const MIN_RESAMPLES = 40

/**
 * Where a refit passes over the rows, a resample of a log that is over twice as long has only about so many rows, in at
 * least so many units. Its spread is scaled to the whole log's: the m-out-of-n bootstrap (Bickel, Götze and van Zwet 1997).
 */
const SHORTENED = { rows: 5000, units: 50 }

/** The standard deviation and the middle 95% of the refitted values; null where too few refits succeeded. */
export type Spread = Record<Scale, { se: number | null; lower: number | null; upper: number | null }>

export interface Bootstrap {
  /** Resamples drawn: fewer than asked for after a stop. */
  samples: number
  /** Those that could not be fitted, and are left out. */
  failed: number
  unit: 'row' | 'cluster'
  /** The units in each resample, if they are fewer than the data have. */
  drawn?: number
  /** In the order of the fit's coefficients. */
  arcs: (Arc & Pick<Coefficient, 'of' | 'level'> & Spread)[]
  effects: { from: string; to: string; direct: Spread; indirect: Spread; total: Spread }[]
  routes: ({ variables: readonly string[] } & Spread)[]
}

/** Percentile intervals from refitting the model, by its own estimator, to resampled rows or clusters. */
export async function bootstrapModel(
  estimation: Estimation,
  request: BootstrapRequest,
  work: Work<number>,
  threads?: number,
): Promise<Bootstrap> {
  const prepared = withRows(estimation.prepared, 'The bootstrap')
  const classic = closedForm(estimation)
  if (classic?.sample.approximate)
    throw new InputError(
      `With missing values, the bootstrap takes at most ${MAX_INCOMPLETE_VARIABLES} variables.`,
    )
  const coefficients = coefficientsOf(estimation)
  const width = 2 * (coefficients.length + 3 * request.effects.length + request.routes.length)
  if (width * request.samples > MAX_VALUES)
    throw new InputError(
      `For a model this large, ask for at most ${whole(Math.floor(MAX_VALUES / width))} resamples.`,
    )
  const { units, clustered } = resampledUnits(estimation)
  const enough = Math.max(
    SHORTENED.units,
    Math.ceil((SHORTENED.rows * units.length) / prepared.rows.sourceRows.length),
  )
  const centres = new Float64Array(width)
  const shortened =
    (!classic || classic.sample.patterns !== undefined) &&
    2 * enough < units.length &&
    resamplerOf(estimation, request, units)(new Int32Array(units.length).fill(1), centres)
  const drawn = shortened ? enough : units.length
  const { model, options } = estimation
  const equations = estimation.equations.map(bareEquation)
  const pairs = request.effects.map(({ from, to }) => ({ from, to }))
  const setup = { model, equations, prepared, options, request: { ...request, effects: pairs }, drawn, width }
  const team = work.team(refitJob, setup, threads)
  const step = Math.ceil(request.samples / SHARES)
  const shares = Array.from({ length: Math.ceil(request.samples / step) }, (_, at): [number, number] => [
    at * step,
    Math.min(request.samples, (at + 1) * step),
  ])
  let done = 0
  const refitted = (
    await team.map(shares, () => work.report(++done / shares.length)).finally(() => team.close())
  ).flat()
  const fitted = refitted.filter((values) => values !== undefined)
  let statistic = 0
  const next = (): Spread[Scale] => {
    const column = Float64Array.from(fitted, (values) => values[statistic])
    const [finite, centre] = [column.filter(Number.isFinite), centres[statistic++]]
    if (!shortened) return spreadOf(finite)
    const [mean, shrink] = [meanOf(finite), Math.sqrt(drawn / units.length)]
    return spreadOf(finite.map((value) => centre + shrink * (value - mean)).filter(Number.isFinite))
  }
  const spread = (): Spread => ({ raw: next(), standardized: next() })
  return {
    samples: refitted.length,
    failed: refitted.length - fitted.length,
    unit: clustered ? 'cluster' : 'row',
    ...(shortened && { drawn }),
    arcs: coefficients.map(({ from, to, kind, of, level }) => ({
      from,
      to,
      kind,
      ...(of && { of }),
      ...(level !== undefined && { level }),
      ...spread(),
    })),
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

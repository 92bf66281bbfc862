/**
 * A batch of runs that does most to settle a diagram. Settings are all that a run controls, and the further and the more
 * independently they move, the plainer are their own arcs and the directions among what they cause. So each run is the
 * one that most lowers the variances of their effects, weighted by the doubt that they bear on (L-optimality; Fedorov 1972).
 */
import { inverse, Matrix } from 'ml-matrix'
import { deviationOf, meanOf, profileOf } from '../../../data/columns/profile.ts'
import { spreadSample } from '../../../data/columns/rows.ts'
import { onScale, toScale } from '../../../data/scales.ts'
import { type LinkProbability, SURE } from '../../../graph/probability.ts'
import { leastOf } from '../../../numeric/least.ts'
import { addScaled, dot } from '../../../numeric/vectors.ts'
import type { Setting } from '../setting.ts'
import { type Configuration, configurationAt } from '../surface/axes.ts'
import { thinned } from './front.ts'
import type { Pool } from './pool.ts'

/** A pair of which no one answer is sure. */
export interface OpenLink {
  between: [string, string]
  doubt: 'existence' | 'direction'
  /** The settings that move it. Without any, only setting one of its ends can settle it. */
  settings: string[]
  /** One less the probability of the likeliest answer. */
  weight: number
}

const MOST_TRIED = 2000
const MOST_COUNTED = 5000

/** The most doubtful first. */
export function openLinksOf(
  links: readonly LinkProbability[],
  settings: readonly string[],
  uncaused: readonly string[],
): OpenLink[] {
  const likely = links.filter(({ forward }) => forward > 0.5)
  const moved = settings.map((setting) => {
    const reached = new Set([setting])
    for (const variable of reached)
      for (const {
        between: [from, to],
      } of likely)
        if (from === variable) reached.add(to)
    return reached
  })
  const open = links.flatMap(({ between, probability, forward, hidden }): OpenLink | [] => {
    const likeliest = Math.max(1 - probability, forward, hidden)
    if (likeliest >= SURE || between.every((name) => uncaused.includes(name))) return []
    const own = between.filter((name) => settings.includes(name))
    return {
      between,
      doubt: probability < SURE ? 'existence' : 'direction',
      settings:
        own.length > 0 ? own : settings.filter((_, at) => between.some((name) => moved[at].has(name))),
      weight: 1 - likeliest,
    }
  })
  return open.sort((one, other) => other.weight - one.weight)
}

/** Without open links, every setting counts alike. */
export function informingRuns(pool: Pool, count: number, open: readonly OpenLink[]): Configuration[] {
  const { space, experiment } = pool
  const doubts = space.settings.map(({ name }) =>
    open.reduce(
      (sum, link) => sum + (link.settings.includes(name) ? link.weight / link.settings.length : 0),
      0,
    ),
  )
  // The others count a little, which keeps them balanced.
  const floor = Math.max(...doubts) / 20 || 1
  const columns = space.settings.flatMap((setting, at) =>
    columnsOf(setting).map((column, _, own) => ({ at, column, weight: (doubts[at] + floor) / own.length })),
  )
  const weights = Float64Array.of(0, ...columns.map(({ weight }) => weight))
  const rowOf = (configuration: Configuration): Float64Array =>
    Float64Array.of(1, ...columns.map(({ at, column }) => column(configuration[at])))
  const runs = spreadSample(experiment.sourceRows.length, MOST_COUNTED)
  const logged = new Matrix(Array.from(runs, (run) => rowOf(configurationAt(experiment.settings, run))))
  // A tenth of a run's worth of each keeps the effect of a level that was never tried from having no variance at all.
  const information = logged
    .transpose()
    .mmul(logged)
    .mul(experiment.sourceRows.length / runs.length)
    .add(Matrix.eye(weights.length).mul(0.1))
  const variances = inverse(information)
    .to2DArray()
    .map((row) => Float64Array.from(row))
  const pullOf = (row: Float64Array): Float64Array => Float64Array.from(variances, (own) => dot(own, row))
  const gainOf = (row: Float64Array): number => {
    const pull = pullOf(row)
    return pull.reduce((sum, value, at) => sum + weights[at] * value * value, 0) / (1 + dot(pull, row))
  }
  const gainsOf = (configurations: Configuration[]): number[] =>
    Array.from(pool.failures(configurations), (failure, at) =>
      pool.isSafe(failure) ? (1 - failure) * gainOf(rowOf(configurations[at])) : -1,
    )
  const tried = thinned(pool.sample, MOST_TRIED)
  const failures = pool.failures(tried)
  const left = new Map(
    tried.flatMap((configuration, at) =>
      pool.isSafe(failures[at]) ? [[configuration, rowOf(configuration)] as const] : [],
    ),
  )
  const batch: Configuration[] = []
  while (batch.length < count && left.size > 0) {
    const [start] = leastOf([...left], ([, row]) => -gainOf(row))
    const configuration = space.climb(start, gainsOf)
    if (space.candidates) left.delete(start)
    batch.push(configuration)
    const row = rowOf(configuration)
    const pull = pullOf(row)
    variances.forEach((own, at) => addScaled(own, -pull[at] / (1 + dot(pull, row)), pull))
  }
  return batch
}

/** A number in standard deviations on its scale, or an indicator for each level but the first. */
function columnsOf({ category, levels, values, scale }: Setting): ((value: number) => number)[] {
  if (category) return levels!.slice(1).map((_, at) => (value) => 2 * Number(value === at + 1))
  const scaled = onScale(scale, values)
  const [mean, sd] = [meanOf(scaled), profileOf(values).min < profileOf(values).max ? deviationOf(scaled) : 1]
  return [(value) => (toScale(scale, value) - mean) / sd || 0]
}

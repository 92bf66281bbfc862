/** What a configuration is worth, by the user's goals and bounds. */
import type { Estimate } from '../surface/surface.ts'
import type { Merit } from './pool.ts'
import { isBounded, type Target } from './targets.ts'

/** In standard deviations of a result. Breaking a bound, or lying far from every run, outweighs any gain. */
export const COST = { breach: 1000, far: 10, failure: 2 }

/** A weight for each target: the chosen ones alike, each of them alone, and for two goals some mixtures between. */
export function weightingsOf(targets: readonly Target[], chosen: readonly Target[]): number[][] {
  const leaning = (favoured: Target, share: number): number[] =>
    targets.map((target) =>
      target === favoured ? share : chosen.includes(target) ? (1 - share) / (chosen.length - 1) : 0,
    )
  const shares = chosen.length === 1 ? [] : chosen.length === 2 ? [0.98, 0.75] : [0.98]
  return [
    leaning(chosen[0], 1 / chosen.length),
    ...shares.flatMap((share) => chosen.map((target) => leaning(target, share))),
  ]
}

export function meritOf(targets: readonly Target[], weights: readonly number[], caution: number): Merit {
  return ({ estimates, failure }) =>
    targets.reduce(
      (sum, target, at) => sum + (weights[at] && weights[at] * gainOf(target, estimates[at], caution)),
      0,
    ) -
    COST.breach * breachOf(targets, estimates, caution) -
    COST.failure * failure
}

export function gainOf({ sign }: Target, { mean, variance }: Estimate, caution: number): number {
  return sign * mean - caution * Math.sqrt(variance)
}

export function breachOf(
  targets: readonly Target[],
  estimates: readonly Estimate[],
  caution: number,
): number {
  return targets.reduce((sum, { goal, forecast, breach }, at) => {
    if (!isBounded(goal)) return sum
    const { mean, variance, scatter } = estimates[at]
    const ends = (variance === 0 ? [0] : [-caution, caution]).map((step) =>
      breach(forecast.valueOf({ mean: mean + step * Math.sqrt(variance), scatter })),
    )
    return sum + Math.max(...ends)
  }, 0)
}

/** The scales on which a surface may be fitted (Snelson et al. 2004). Each leaves the results with about unit variance. */
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile'
import { deviationOf, meanOf, profileOf } from '../../../data/columns/profile.ts'
import { fromScale, logJacobian, onScale, toScale } from '../../../data/scales.ts'
import type { Scale } from '../../../data/traits.ts'
import { normalCdf } from '../../../numeric/distributions.ts'

const MOST_KNOTS = 24

export interface Warp {
  to(value: number): number
  from(score: number): number
  logSlope(value: number): number
  /** How many it took from the results, beside a mean and a spread. */
  parameters: number
}

export function scaleWarp(scale: Scale, values: Float64Array): Warp {
  const scaled = onScale(scale, values)
  const [mean, sd] = [meanOf(scaled), deviationOf(scaled) || 1]
  return {
    to: (value) => (toScale(scale, value) - mean) / sd,
    from: (score) => fromScale(scale, mean + sd * score),
    logSlope: (value) => logJacobian(scale, value) - Math.log(sd),
    parameters: 0,
  }
}

/** Normal scores, joined by straight lines between a few quantiles. Under it no skew, tail or wild run bends the surface. */
export function scoresWarp(values: Float64Array): Warp {
  const sorted = values.toSorted()
  const n = sorted.length
  const reach = -normalQuantile(0.5 / n, 0, 1)
  const count = Math.min(MOST_KNOTS, Math.ceil(2 * Math.sqrt(n)) + 1)
  const places = Array.from({ length: count }, (_, at) =>
    Math.floor(n * normalCdf(reach * ((2 * at) / (count - 1) - 1))),
  )
  const knots = [...new Set([profileOf(values).min, ...places.map((place) => sorted[place]), sorted[n - 1]])]
  const scores = knots.map((knot) =>
    normalQuantile((sorted.indexOf(knot) + sorted.lastIndexOf(knot) + 1) / (2 * n), 0, 1),
  )
  const stretch = (ends: number[], value: number): number =>
    Math.max(
      0,
      ends.findLastIndex((end, at) => end <= value && at < ends.length - 1),
    )
  const slope = (at: number): number => (scores[at + 1] - scores[at]) / (knots[at + 1] - knots[at])
  return {
    to(value) {
      const at = stretch(knots, value)
      return scores[at] + (value - knots[at]) * slope(at)
    },
    from(score) {
      const at = stretch(scores, score)
      return knots[at] + (score - scores[at]) / slope(at)
    },
    logSlope: (value) => Math.log(slope(stretch(knots, value))),
    parameters: knots.length,
  }
}

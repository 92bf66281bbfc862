/** The objective that `laplace.ts` maximises (Tierney and Kadane 1986). */
import { dot } from '../../numeric/vectors.ts'
import type { Slopes } from '../families/family.ts'
import { type Groups, sumsBy } from './sampling.ts'
import type { Surface } from './surface.ts'

const MAX_MODE_STEPS = 100
/** The change in a predictor over which third derivatives are differenced. */
const SHIFT = 1e-6

/** The rows' slopes, with each unit's intercept at its most likely value. */
export interface Modes {
  effects: Float64Array
  eta: Float64Array
  slopes: Slopes
  /** Summed over each unit. */
  scores: Float64Array
  weights: Float64Array
  /** What is left of the way to each mode. It is tiny, but large counts multiply it. */
  changes: Float64Array
}

/**
 * Newton's method in every unit at once. Its steps may at most double, and give way to bisection once a mode is
 * bracketed and they would cross most of the bracket.
 */
export function modesAt(
  surface: Surface,
  units: Groups,
  parameters: Float64Array,
  from: Float64Array,
): Modes | undefined {
  const variance = parameters[parameters.length - 1] ** 2
  const [fixed] = surface.predictors(parameters)
  const eta = new Float64Array(fixed.length)
  const effects = from.slice()
  const low = from.map(() => -Infinity)
  const high = from.map(() => Infinity)
  for (let steps = 0; steps < MAX_MODE_STEPS; steps++) {
    for (let row = 0; row < eta.length; row++) eta[row] = fixed[row] + effects[units.of[row]]
    const slopes = surface.likelihood.at([eta], surface.extras(parameters))
    const scores = sumsBy(units, slopes.scores[0])
    const weights = sumsBy(units, slopes.weights())
    const changes = effects.map(
      (effect, unit) => (variance * scores[unit] - effect) / (1 + variance * weights[unit]),
    )
    if (changes.some(Number.isNaN)) return undefined
    if (changes.every((change, unit) => Math.abs(change) < 1e-10 * (1 + Math.abs(effects[unit]))))
      return { effects, eta, slopes, scores, weights, changes }
    changes.forEach((change, unit) => {
      if (change > 0) low[unit] = effects[unit]
      if (change < 0) high[unit] = effects[unit]
      const reach = Math.min(Math.abs(change), 2 ** (steps + 1), (high[unit] - low[unit]) / 2)
      effects[unit] += Math.sign(change) * reach
    })
  }
  return undefined
}

export interface Marginal {
  logl: number
  modes: Modes
  /** The rows' scores for the approximation, and each unit's for the standard deviation. */
  scores(): Pick<Slopes, 'scores' | 'extras'> & { ofSd: Float64Array }
}

/**
 * The Laplace approximation to the likelihood with the intercepts integrated out. The last parameter is their standard
 * deviation, of either sign, so that zero is no boundary.
 */
export function marginalAt(
  surface: Surface,
  units: Groups,
  parameters: Float64Array,
  modes: Modes,
): Marginal {
  const sd = parameters[parameters.length - 1]
  const { effects, eta, slopes, changes } = modes
  const curvatures = modes.weights.map((weight) => 1 + sd * sd * weight)
  const prior = sd === 0 ? 0 : dot(effects, effects) / (sd * sd)
  const logl = slopes.logl - curvatures.reduce((sum, curvature) => sum + Math.log(curvature), prior) / 2
  // A parameter changes a unit's curvature both directly and by moving its mode. Both take third derivatives, which
  // come from shifting the predictor.
  function scores(): ReturnType<Marginal['scores']> {
    const own = [{ scores: slopes.scores[0], cross: slopes.weights() }, ...slopes.extras].map((each) => ({
      scores: each.scores.slice(),
      cross: each.cross.slice(),
    }))
    const shifted = surface.likelihood.at([eta.map((value) => value + SHIFT)], surface.extras(parameters))
    const crosses = [shifted.weights(), ...shifted.extras.map(({ cross }) => cross)]
    const variances = curvatures.map((curvature) => (sd * sd) / curvature)
    const skews = sumsBy(units, crosses[0]).map(
      (sum, unit) => (variances[unit] * (sum - modes.weights[unit])) / SHIFT,
    )
    own.forEach(({ scores: adjusted, cross }, at) => {
      for (let row = 0; row < adjusted.length; row++) {
        const unit = units.of[row]
        adjusted[row] -= cross[row] * changes[unit]
        adjusted[row] -=
          (variances[unit] * ((crosses[at][row] - cross[row]) / SHIFT - skews[unit] * cross[row])) / 2
      }
    })
    return {
      scores: [own[0].scores],
      extras: slopes.extras.map(({ index }, at) => ({ index, ...own[at + 1] })),
      ofSd: modes.scores
        .map((score, unit) => score - modes.weights[unit] * changes[unit])
        .map(
          (score, unit) =>
            sd * (score * score - (modes.weights[unit] + skews[unit] * score) / curvatures[unit]),
        ),
    }
  }
  return { logl, modes, scores }
}

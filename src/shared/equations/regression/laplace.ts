import { addScaled, dot } from '../../numeric/vectors.ts'
import type { Slopes } from '../families/family.ts'
import type { Basis } from './basis.ts'
import type { Regression, Robust } from './design.ts'
import { maximumOf, reported, solveIndependent } from './likelihood.ts'
import { maximize, moved, type Point } from './newton.ts'
import { clusteredProducts, crossProducts, type Groups, sumsBy } from './sampling.ts'
import type { Surface } from './surface.ts'

const TOLERANCE = 1e-8
const MAX_MODE_STEPS = 100
/** The change in a predictor, and in a parameter as a share of its error, over which derivatives are differenced. */
const SHIFT = 1e-6
const NUDGE = 1e-3

/** The rows' slopes, with each unit's intercept at its most likely value. */
interface Modes {
  effects: Float64Array
  eta: Float64Array
  slopes: Slopes
  /** Summed over each unit. */
  scores: Float64Array
  weights: Float64Array
}

/**
 * Newton's method in every unit at once. Its steps may at most double, and give way to bisection once a mode is
 * bracketed and they would cross most of the bracket.
 */
function modesAt(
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
    const weights = sumsBy(units, slopes.weights(0, 0))
    const changes = effects.map(
      (effect, unit) => (variance * scores[unit] - effect) / (1 + variance * weights[unit]),
    )
    if (changes.some(Number.isNaN)) return undefined
    if (changes.every((change, unit) => Math.abs(change) < 1e-10 * (1 + Math.abs(effects[unit]))))
      return { effects, eta, slopes, scores, weights }
    changes.forEach((change, unit) => {
      if (change > 0) low[unit] = effects[unit]
      if (change < 0) high[unit] = effects[unit]
      const reach = Math.min(Math.abs(change), 2 ** (steps + 1), (high[unit] - low[unit]) / 2)
      effects[unit] += Math.sign(change) * reach
    })
  }
  return undefined
}

interface Marginal {
  logl: number
  modes: Modes
  /** The rows' scores for the approximation, and each unit's for the standard deviation. */
  scores(): Pick<Slopes, 'scores' | 'extras'> & { ofSd: Float64Array }
}

/**
 * The Laplace approximation to the likelihood with the intercepts integrated out. The last parameter is their standard
 * deviation, of either sign, so that zero is no boundary.
 */
function marginalAt(surface: Surface, units: Groups, parameters: Float64Array, modes: Modes): Marginal {
  const sd = parameters[parameters.length - 1]
  const { effects, eta, slopes } = modes
  const curvatures = modes.weights.map((weight) => 1 + sd * sd * weight)
  const prior = sd === 0 ? 0 : dot(effects, effects) / (sd * sd)
  const logl = slopes.logl - curvatures.reduce((sum, curvature) => sum + Math.log(curvature), prior) / 2
  // A parameter changes a unit's curvature both directly and by moving its mode. Both take third derivatives, which
  // come from shifting the predictor.
  function scores(): ReturnType<Marginal['scores']> {
    const own = [{ scores: slopes.scores[0], cross: slopes.weights(0, 0) }, ...slopes.extras].map((each) => ({
      scores: each.scores.slice(),
      cross: each.cross.slice(),
    }))
    const shifted = surface.likelihood.at([eta.map((value) => value + SHIFT)], surface.extras(parameters))
    const crosses = [shifted.weights(0, 0), ...shifted.extras.map(({ cross }) => cross)]
    const variances = curvatures.map((curvature) => (sd * sd) / curvature)
    const skews = sumsBy(units, crosses[0]).map(
      (sum, unit) => (variances[unit] * (sum - modes.weights[unit])) / SHIFT,
    )
    own.forEach(({ scores: adjusted, cross }, at) => {
      for (let row = 0; row < adjusted.length; row++) {
        const unit = units.of[row]
        adjusted[row] -=
          (variances[unit] * ((crosses[at][row] - cross[row]) / SHIFT - skews[unit] * cross[row])) / 2
      }
    })
    return {
      scores: [own[0].scores],
      extras: slopes.extras.map(({ index }, at) => ({ index, ...own[at + 1] })),
      ofSd: modes.scores.map(
        (score, unit) =>
          sd * (score * score - (modes.weights[unit] + skews[unit] * score) / curvatures[unit]),
      ),
    }
  }
  return { logl, modes, scores }
}

/** The information of a normal mixed model with the same weights, which is near enough to start from. */
function roughInformation(
  surface: Surface,
  units: Groups,
  sd: number,
  { slopes, weights }: Modes,
): Float64Array {
  const size = surface.start.length
  const roots = weights.map((weight) => sd / Math.sqrt(1 + sd * sd * weight))
  const shared = surface.scores(
    {
      scores: [slopes.weights(0, 0)],
      extras: slopes.extras.map((extra) => ({ ...extra, scores: extra.cross })),
    },
    units,
  )
  const fixed = surface.information(slopes)
  addScaled(fixed, -1, crossProducts(shared.map((sums) => sums.map((sum, unit) => sum * roots[unit]))))
  const information = new Float64Array((size + 1) ** 2)
  for (let i = 0; i < size; i++)
    for (let j = 0; j <= i; j++)
      information[i * (size + 1) + j] = information[j * (size + 1) + i] = fixed[i * size + j]
  information[information.length - 1] = weights.reduce(
    (sum, weight) => sum + 2 * ((sd * weight) / (1 + sd * sd * weight)) ** 2,
    0,
  )
  return information
}

/** The BFGS update (Nocedal and Wright 2006, equation 6.19), given a step and the fall in the gradient over it. */
function learn(information: Float64Array, step: Float64Array, fall: Float64Array): void {
  const rows = Array.from(step, (_, at) => information.subarray(at * step.length, (at + 1) * step.length))
  const expected = Float64Array.from(rows, (row) => dot(row, step))
  const [found, assumed] = [dot(fall, step), dot(expected, step)]
  if (!(found > 0 && assumed > 0)) return
  rows.forEach((row, at) => {
    addScaled(row, fall[at] / found, fall)
    addScaled(row, -expected[at] / assumed, expected)
  })
}

/**
 * A normal intercept for each unit, by the Laplace approximation, as `lme4::glmer`. The errors come from the curvature
 * of that approximation in all of its parameters, and robust ones are clustered by unit.
 */
export function fitLaplace(surface: Surface, basis: Basis, units: Groups, robust: Robust): Regression {
  const none = new Float64Array(units.sizes.length)
  const plain = maximumOf(surface)
  const withoutSpread = (): Regression => ({
    ...reported(surface, basis, solveIndependent(surface, false, robust === true ? units : undefined)),
    unitSd: 0,
    unitEffects: none,
  })
  // The score for the variance at zero says whether there is any, and over its information it is a first guess.
  const atZero = modesAt(surface, units, Float64Array.of(...plain.parameters, 0), none)
  const excess = atZero
    ? dot(atZero.scores, atZero.scores) - atZero.weights.reduce((sum, each) => sum + each)
    : 0
  if (!atZero || !(excess > 0)) return withoutSpread()
  const sd = Math.sqrt(Math.min(1, excess / dot(atZero.weights, atZero.weights)))
  const start = Float64Array.of(...plain.parameters, sd)

  let effects: Float64Array = none
  const marginal = (parameters: Float64Array): Marginal | undefined => {
    const modes = modesAt(surface, units, parameters, effects)
    return modes && marginalAt(surface, units, parameters, modes)
  }
  const gradientOf = (scores: ReturnType<Marginal['scores']>): Float64Array =>
    Float64Array.of(
      ...surface.gradient(scores),
      scores.ofSd.reduce((sum, each) => sum + each),
    )
  const first = marginal(start)
  if (!first) return { ...withoutSpread(), converged: false }
  effects = first.modes.effects
  const learnt = roughInformation(surface, units, sd, first.modes)
  let last: { parameters: Float64Array; gradient: Float64Array } | undefined
  const at = (parameters: Float64Array): Point => {
    const here = marginal(parameters)
    return {
      logl: here?.logl ?? NaN,
      derivatives() {
        const gradient = here ? gradientOf(here.scores()) : parameters.map(() => NaN)
        if (last) learn(learnt, moved(parameters, -1, last.parameters), moved(last.gradient, -1, gradient))
        last = { parameters, gradient }
        effects = here?.modes.effects ?? effects
        return { gradient, information: learnt }
      },
    }
  }
  const maximum = maximize(at, start, TOLERANCE)
  const { parameters } = maximum
  const scores = marginal(parameters)?.scores()
  if (!scores || !(maximum.logl > plain.logl)) return withoutSpread()

  const gradient = gradientOf(scores)
  const size = parameters.length
  const information = learnt.slice()
  for (let at = 0; at < size; at++) {
    const nudged = parameters.slice()
    const nudge = NUDGE * Math.min(1 / NUDGE, Math.abs(learnt[at * size + at]) ** -0.5)
    nudged[at] += nudge
    const there = marginal(nudged)?.scores()
    if (there)
      information.set(
        moved(gradient, -1, gradientOf(there)).map((fall) => fall / nudge),
        at * size,
      )
  }
  const sandwich =
    robust === true
      ? {
          products: clusteredProducts([...surface.scores(scores, units), scores.ofSd]),
          clusters: none.length,
        }
      : undefined
  const { gain } = surface.likelihood.report(surface.extras(parameters))
  return {
    ...reported(surface, basis, { ...maximum, information, sandwich }),
    unitSd: gain * Math.abs(parameters[size - 1]),
    unitEffects: effects.map((effect) => gain * effect),
  }
}

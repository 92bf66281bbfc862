/** Generalised linear mixed models with one random intercept (Bolker et al. 2009). */
import { addScaled, dot } from '../../numeric/vectors.ts'
import type { Basis } from './basis.ts'
import type { Regression, Robust } from './design.ts'
import { maximumOf, reported, solveIndependent } from './likelihood.ts'
import { type Marginal, marginalAt, type Modes, modesAt } from './marginal.ts'
import { maximize, moved, NEGLIGIBLE, type Point } from './newton.ts'
import { clusteredProducts, crossProducts, type Groups } from './sampling.ts'
import type { Surface } from './surface.ts'

const TOLERANCE = 1e-8
/** The change in a parameter, as a share of its error, over which the gradient is differenced. */
const NUDGE = 1e-3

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
      scores: [slopes.weights()],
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

/** The approximation as a function of the parameters. Each search for the modes starts from the last point accepted. */
class Approximation {
  effects: Float64Array
  readonly #surface: Surface
  readonly #units: Groups

  constructor(surface: Surface, units: Groups) {
    this.effects = new Float64Array(units.sizes.length)
    this.#surface = surface
    this.#units = units
  }

  marginal(parameters: Float64Array): Marginal | undefined {
    const modes = modesAt(this.#surface, this.#units, parameters, this.effects)
    return modes && marginalAt(this.#surface, this.#units, parameters, modes)
  }

  #gradient(marginal: Marginal | undefined): Float64Array {
    if (!marginal) return new Float64Array(this.#surface.start.length + 1).fill(NaN)
    const scores = marginal.scores()
    return Float64Array.of(
      ...this.#surface.gradient(scores),
      scores.ofSd.reduce((sum, each) => sum + each),
    )
  }

  /** `refine` turns the rough information into the one to use. */
  #point(
    parameters: Float64Array,
    refine: (gradient: Float64Array, rough: Float64Array) => Float64Array,
  ): Point {
    const marginal = this.marginal(parameters)
    return {
      logl: marginal?.logl ?? NaN,
      derivatives: () => {
        const sd = parameters[parameters.length - 1]
        const rough = marginal
          ? roughInformation(this.#surface, this.#units, sd, marginal.modes)
          : new Float64Array(parameters.length ** 2)
        const gradient = this.#gradient(marginal)
        this.effects = marginal?.modes.effects ?? this.effects
        return { gradient, information: refine(gradient, rough) }
      },
    }
  }

  /** With an information that is learnt from the steps, which costs nothing more. */
  quasiNewton(): (parameters: Float64Array) => Point {
    let last: { parameters: Float64Array; gradient: Float64Array; information: Float64Array } | undefined
    return (parameters) =>
      this.#point(parameters, (gradient, rough) => {
        if (last)
          learn(last.information, moved(parameters, -1, last.parameters), moved(last.gradient, -1, gradient))
        last = { parameters, gradient, information: last?.information ?? rough }
        return last.information
      })
  }

  /** With the true information, which costs a gradient for each parameter. */
  readonly newton = (parameters: Float64Array): Point =>
    this.#point(parameters, (gradient, information) => {
      const size = parameters.length
      for (let at = 0; at < size; at++) {
        const nudge = Math.min(1, NUDGE / Math.sqrt(Math.abs(information[at * size + at])))
        const there = this.#gradient(this.marginal(parameters.with(at, parameters[at] + nudge)))
        const row = moved(gradient, -1, there).map((fall) => fall / nudge)
        if (row.every(Number.isFinite)) information.set(row, at * size)
      }
      return information
    })
}

/**
 * A normal intercept for each unit, by the Laplace approximation, as `lme4::glmer`. The errors come from the curvature
 * of that approximation in all of its parameters, and robust ones are clustered by unit.
 */
export function fitLaplace(surface: Surface, basis: Basis, units: Groups, robust: Robust): Regression {
  const clusters = robust === true ? units : undefined
  const withoutSpread = (): Regression => ({
    ...reported(surface, basis, solveIndependent(surface, false, clusters)),
    unitSd: 0,
    unitEffects: new Float64Array(units.sizes.length),
  })
  const approximation = new Approximation(surface, units)
  const plain = maximumOf(surface)
  // The score for the variance at zero says whether there is any, and over its information it is a first guess.
  const atZero = approximation.marginal(Float64Array.of(...plain.parameters, 0))?.modes
  const excess =
    atZero && dot(atZero.scores, atZero.scores) - atZero.weights.reduce((sum, each) => sum + each)
  if (!excess || excess < 0) return withoutSpread()
  const start = Float64Array.of(
    ...plain.parameters,
    Math.sqrt(Math.min(1, excess / dot(atZero.weights, atZero.weights))),
  )

  const near = maximize(approximation.quasiNewton(), start, TOLERANCE)
  if (!(near.logl > plain.logl))
    return { ...withoutSpread(), converged: plain.converged && !Number.isNaN(near.logl) }
  // This usually takes no step, and only confirms the maximum and measures its curvature.
  const maximum = maximize(approximation.newton, near.parameters, NEGLIGIBLE)
  const { parameters } = maximum
  const scores = clusters && approximation.marginal(parameters)?.scores()
  const sandwich = scores && {
    products: clusteredProducts([...surface.scores(scores, units), scores.ofSd]),
    clusters: units.sizes.length,
  }
  const { gain } = surface.likelihood.report(surface.extras(parameters))
  return {
    ...reported(surface, basis, { ...maximum, converged: near.converged || maximum.converged, sandwich }),
    unitSd: gain * Math.abs(parameters[parameters.length - 1]),
    unitEffects: approximation.effects.map((effect) => gain * effect),
  }
}

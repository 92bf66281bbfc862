import { toScale } from '../../data/scales.ts'
import type { Response, Scale } from '../../data/traits.ts'
import { LOG_ROOT_TWO_PI, logNormalCdf } from '../../numeric/distributions.ts'
import { SINGULAR } from '../../numeric/flat.ts'
import { addScaled, dot, meanOf } from '../../numeric/vectors.ts'
import type { Family, Likelihood } from './family.ts'
import { normal } from './normal.ts'
import { scaledMean } from './scaled-mean.ts'

/** The normal density over the distribution function, given the latter's logarithm. */
function inverseMills(z: number, logChance: number): number {
  return Math.exp((-z * z) / 2 - LOG_ROOT_TWO_PI - logChance)
}

/**
 * A number that is normal on its scale but recorded only within limits (Tobin 1958). A value at a limit stands for any
 * beyond it, and its residual is the mean of those errors.
 */
export function censored(scale: Scale, limits: NonNullable<Response['limits']>): Family {
  const { lower = -Infinity, upper = Infinity } = limits
  const uncut = normal(scale)
  const mean = scaledMean(scale, limits)
  const held = (value: number): number => Math.min(upper, Math.max(lower, value))
  const sideOf = (value: number): number => (value >= upper ? 1 : value <= lower ? -1 : 0)
  const scaled = (value: number): number => toScale(scale, held(value))
  return {
    predictors: 1,
    logLikelihood(value, eta, extras) {
      const side = sideOf(value)
      if (side === 0) return uncut.logLikelihood(value, eta, extras)
      return logNormalCdf((side * (eta[0] - scaled(value))) / extras[0])
    },
    mean: (eta, extras) => mean(eta[0], extras[0]),
    draw: (uniform, eta, extras) => held(uncut.draw(uniform, eta, extras)),
    residual(value, eta, extras) {
      const side = sideOf(value)
      if (side === 0) return uncut.residual(value, eta, extras)
      const z = (side * (eta[0] - scaled(value))) / extras[0]
      return side * extras[0] * inverseMills(z, logNormalCdf(z))
    },
    likelihood: (observed) => likelihood(observed.map(scaled), observed.map(sideOf)),
  }
}

/**
 * In Olsen's (1978) parameters, the predictor over σ and the precision 1 / σ, in which it is concave. `values` are
 * standardised in place. Each squared error counts `SINGULAR` more, so that an exact fit has a maximum too.
 */
function likelihood(values: Float64Array, sides: Float64Array): Likelihood {
  const n = values.length
  const centre = meanOf(values)
  for (let row = 0; row < n; row++) values[row] -= centre
  const spread = Math.sqrt(dot(values, values) / n) || 1
  for (let row = 0; row < n; row++) values[row] /= spread
  const uncut = n - dot(sides, sides)
  // With every value at a limit, the best σ is infinite: the limits are as one, and the precision has no part.
  if (uncut === 0) values.fill(0)
  const [scores, weights, extraScores, cross] = Array.from({ length: 4 }, () => new Float64Array(n))
  const extras = [{ index: new Int32Array(n), scores: extraScores, cross }]
  return {
    predictors: 1,
    start(fitted) {
      const eta = fitted(values)
      const errors = values.slice()
      addScaled(errors, -1, eta)
      const precision = uncut === 0 ? Math.sqrt(SINGULAR) : 1 / Math.sqrt(dot(errors, errors) / n + SINGULAR)
      return { eta: [eta.map((value) => value * precision)], extras: [precision] }
    },
    at([eta], [precision]) {
      let logl = uncut * (Math.log(precision / spread) - LOG_ROOT_TWO_PI - (SINGULAR * precision ** 2) / 2)
      let information = Math.max(uncut, 1) * (1 / precision ** 2 + SINGULAR)
      for (let row = 0; row < n; row++) {
        const error = precision * values[row] - eta[row]
        if (sides[row] === 0) {
          logl -= (error * error) / 2
          scores[row] = error
          weights[row] = 1
          extraScores[row] = 1 / precision - SINGULAR * precision - error * values[row]
        } else {
          const z = -sides[row] * error
          const logChance = logNormalCdf(z)
          const hazard = inverseMills(z, logChance)
          logl += logChance
          scores[row] = sides[row] * hazard
          weights[row] = hazard * (hazard + z)
          extraScores[row] = -scores[row] * values[row]
        }
        cross[row] = -weights[row] * values[row]
        information -= cross[row] * values[row]
      }
      return {
        logl,
        scores: [scores],
        weights: () => weights,
        extras,
        extraInformation: Float64Array.of(information),
      }
    },
    report: ([precision]) => ({
      extras: [spread / precision],
      predictors: [{ source: 0, offset: centre }],
      gain: spread / precision,
      gainSlope: uncut === 0 ? 0 : -1 / precision,
    }),
  }
}

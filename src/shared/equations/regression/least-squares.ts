import { onScale } from '../../data/scales.ts'
import { LOG_ROOT_TWO_PI } from '../../numeric/distributions.ts'
import { SINGULAR } from '../../numeric/flat.ts'
import { addScaled, dot } from '../../numeric/vectors.ts'
import { type Basis, basisOf, mappedBasis, project, weightsOf } from './basis.ts'
import type { Design, Regression, Robust } from './design.ts'
import { needsRobustErrors } from './dispersion.ts'
import { crossProducts, mappedCovariance } from './sampling.ts'

export interface LeastSquares {
  basis: Basis
  /** The intercept, and then one for each term. */
  weights: Float64Array
  residuals: Float64Array
  /** The residual sum of squares. */
  squares: number
  /** No less than this counts as left unexplained, so that an exact fit has a likelihood too. */
  floor: number
}

/** `basis` is that of the design's columns, for a caller that has it already. */
export function leastSquares(
  { response, observed, columns }: Design,
  basis: Basis = basisOf(columns, observed.length),
): LeastSquares {
  const n = observed.length
  const values = onScale(response.scale, observed)
  // Measuring from one of the values leaves a constant exactly zero.
  const residuals = new Float64Array(n)
  for (let row = 0; row < n; row++) residuals[row] = values[row] - values[0]
  const coordinates = project(basis.vectors, residuals)
  const squares = dot(residuals, residuals)
  const total = squares + dot(coordinates.subarray(1), coordinates.subarray(1))
  const weights = weightsOf(basis, coordinates)
  weights[0] += values[0]
  return { basis, weights, residuals, squares, floor: SINGULAR * (total || n) }
}

/**
 * Generalised least squares, where `whiten` maps a column to a new one in which the errors are independent. The
 * result's basis and residuals are whitened.
 */
export function generalized(
  plain: LeastSquares,
  whiten: (column: Float64Array) => Float64Array,
): LeastSquares {
  const basis = mappedBasis(plain.basis, whiten)
  const residuals = whiten(plain.residuals)
  const coordinates = project(basis.vectors, residuals)
  const weights = weightsOf(basis, coordinates)
  addScaled(weights, 1, plain.weights)
  return { basis, weights, residuals, squares: dot(residuals, residuals), floor: plain.floor }
}

/** The log-likelihood of independent normal errors with this sum of squares, at the variance that maximises it. */
export function normalLogl(squares: number, n: number): number {
  return -n * (LOG_ROOT_TWO_PI + (Math.log(squares / n) + 1) / 2)
}

export function unexplained({ squares, floor }: LeastSquares): number {
  return Math.max(squares, floor)
}

export function residualDf({ basis, residuals }: LeastSquares): number {
  return residuals.length - basis.vectors.length
}

/** Of the weights, from that of their coordinates or from the errors' variance. */
export function weightCovariance(basis: Basis, spread: Float64Array | number): Float64Array {
  const size = basis.vectors.length
  const covariance =
    typeof spread === 'number'
      ? new Float64Array(size * size).map((_, cell) => (cell % (size + 1) === 0 ? spread : 0))
      : spread
  return mappedCovariance(covariance, (coordinates) => weightsOf(basis, coordinates))
}

/**
 * MacKinnon and White's (1985) HC3. A row that a term fits exactly, such as the only one of its level, says nothing of
 * its own variance, and takes the common one.
 */
function hc3({ basis: { vectors }, residuals }: LeastSquares, variance: number): Float64Array {
  const sizes = residuals.map((residual, row) => {
    let free = 1
    for (const vector of vectors) free -= vector[row] * vector[row]
    return free > Math.sqrt(SINGULAR) ? residual / free : Math.sqrt(variance)
  })
  return crossProducts(vectors.map((vector) => vector.map((value, row) => value * sizes[row])))
}

/** As R's `lm`, with t tests. Where no degree of freedom is left, the covariance is NaN. `terms` is the basis before any whitening. */
export function fitLeastSquares(fit: LeastSquares, robust: Robust, terms: Basis = fit.basis): Regression {
  const { basis, weights, residuals } = fit
  const df = residualDf(fit)
  const variance = unexplained(fit) / Math.max(df, 1)
  const inexact = df > 0 && fit.squares > fit.floor
  const sandwich = inexact && (robust === 'auto' ? needsRobustErrors(residuals, terms) : robust)
  return {
    weights: [weights],
    extras: [Math.sqrt(variance)],
    n: residuals.length,
    logl: normalLogl(unexplained(fit), residuals.length),
    converged: true,
    aliased: basis.aliased,
    covariance: weightCovariance(basis, sandwich ? hc3(fit, variance) : df > 0 ? variance : NaN),
    errors: sandwich ? 'robust' : 'standard',
    df: new Float64Array(basis.aliased.length).fill(df),
  }
}

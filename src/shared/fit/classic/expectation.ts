/** What a normal distribution says of missing values given the others: the expectation step of EM (Dempster et al. 1977). */
import { invert, logDeterminant } from '../../numeric/flat.ts'
import { addScaled, dotAt } from '../../numeric/vectors.ts'
import type { Normal, Pattern, Patterns } from './patterns.ts'

/** A normal distribution by the inverse of its covariance matrix, and that inverse times its means. */
export interface Canonical {
  precision: Float64Array
  pulls: Float64Array
}

export interface Conditional {
  /** Among the missing variables. */
  covariance: Float64Array
  /** Writes the vector with its gaps filled by their expected values. */
  complete(vector: Float64Array, completed: Float64Array): void
}

export function canonicalOf({ means, covariance }: Normal): Canonical {
  const size = means.length
  const precision = precisionOf(covariance, size)
  return { precision, pulls: means.map((_, i) => dotAt(precision, i * size, means, 0, size)) }
}

export function conditionalOf(missing: readonly number[], { precision, pulls }: Canonical): Conditional {
  const size = pulls.length
  const count = missing.length
  const covariance = invert(precision, size, missing) ?? new Float64Array(count * count)
  return {
    covariance,
    complete(vector, completed) {
      completed.set(vector)
      for (let a = 0; a < count; a++) {
        const pull = vector[size] * pulls[missing[a]] - dotAt(precision, missing[a] * size, vector, 0, size)
        for (let b = 0; b < count; b++) completed[missing[b]] += covariance[a * count + b] * pull
      }
    },
  }
}

/** The inverse of a covariance matrix; a singular one, as collinear columns give, first gets a slight ridge. */
function precisionOf(covariance: Float64Array, size: number): Float64Array {
  for (let ridge = 0; ridge < 1; ridge = Math.max(1e-9, 100 * ridge)) {
    const ridged = covariance.map((value, at) => (at % (size + 1) === 0 ? value + ridge : value))
    const precision = invert(ridged, size)
    if (precision) return precision
  }
  throw new Error('The covariance matrix holds values that are not finite.')
}

/** The moments that the complete rows are expected to have. */
export function expectedMoments(data: Patterns<Pattern>, normal: Normal): Normal {
  const { size, n } = data
  const width = size + 1
  const canonical = canonicalOf(normal)
  // Only the rows of missing variables change, so the sum is crossProducts + added + addedᵀ.
  const added = Array.from({ length: width }, () => new Float64Array(width))
  const completed = new Float64Array(width)
  for (const { missing, count, vectors } of data.patterns) {
    const { covariance, complete } = conditionalOf(missing, canonical)
    const gaps = missing.length
    for (const vector of vectors) {
      complete(vector, completed)
      for (let a = 0; a < gaps; a++) {
        const row = added[missing[a]]
        const value = completed[missing[a]]
        addScaled(row, value, vector)
        for (let b = 0; b < gaps; b++) row[missing[b]] += (value * completed[missing[b]]) / 2
      }
    }
    for (let a = 0; a < gaps; a++) {
      const row = added[missing[a]]
      for (let b = 0; b < gaps; b++) row[missing[b]] += (count * covariance[a * gaps + b]) / 2
    }
  }
  const moment = (i: number, j: number): number =>
    (data.crossProducts[i * width + j] + added[i][j] + added[j][i]) / n
  const means = normal.means.map((_, i) => moment(i, size))
  const covariance = new Float64Array(size * size)
  for (let i = 0; i < size; i++)
    for (let j = 0; j < size; j++) covariance[i * size + j] = moment(i, j) - means[i] * means[j]
  return { means, covariance }
}

/** The log-likelihood of the observed values. */
export function observedLogl(
  data: Patterns<Pattern>,
  normal: Normal,
  { means, covariance }: Normal = expectedMoments(data, normal),
): number {
  const { size, n } = data
  const { precision } = canonicalOf(normal)
  let deviance = n * (size * Math.log(2 * Math.PI) - logDeterminant(precision, size, [...means.keys()]))
  // The conditional covariances enter the trace below, where each missing value adds exactly 1.
  for (const { missing, count } of data.patterns)
    deviance +=
      count * (logDeterminant(precision, size, missing) - missing.length * (1 + Math.log(2 * Math.PI)))
  for (let i = 0; i < size; i++)
    for (let j = 0; j < size; j++) {
      const shift = (means[i] - normal.means[i]) * (means[j] - normal.means[j])
      deviance += n * precision[i * size + j] * (covariance[i * size + j] + shift)
    }
  return -deviance / 2
}

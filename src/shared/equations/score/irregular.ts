/**
 * Under normal errors, a regression from effect to cause can win on curves that only mirror the true errors' skew, tails
 * or uneven spread. So where errors are irregular, each equation is credited with what its residuals' own density gains
 * over the normal's, as in the additive noise models of Peters et al. (2014).
 */
import { addColumns, addScaled, dot } from '../../numeric/vectors.ts'
import { projected } from './projection.ts'
import type { Gram } from './strata.ts'

/** The density is a frequency polygon out to this many standard deviations. */
const REACH = 12
/** A fitted spread is at least this share of the mean one. */
const LEAST_SPREAD = 0.2
/** What a polygon gains by chance for each bin in use. */
const CHANCE = 0.5

const scratch = { fitted: new Float64Array(0), residuals: new Float64Array(0) }

/** The fall in −2 log-likelihood when the residuals of least squares get a density and a spread of their own. */
export function irregularGain(gram: Gram, target: number, columns: readonly number[]): number {
  const { n } = gram.layout
  if (scratch.fitted.length !== n)
    [scratch.fitted, scratch.residuals] = [new Float64Array(n), new Float64Array(n)]
  const { fitted, residuals } = scratch
  const projection = projected(gram, 0, [target], columns)
  addColumns(
    fitted.fill(0),
    projection.weights(),
    projection.since(0).map((column) => gram.centred(column)),
  )
  residuals.set(gram.centred(target))
  addScaled(residuals, -1, fitted)
  const before = dot(residuals, residuals)
  // An exact formula leaves only rounding.
  if (!(before > 1e-7 * gram.entry(target, target, 0))) return 0
  const logSpreads = evenOut(residuals, fitted)
  const after = dot(residuals, residuals)
  return n * Math.log(before / after) - 2 * logSpreads + densityGain(residuals, Math.sqrt(after / n))
}

/**
 * Divides the residuals by a parabola in the prediction, fitted to their sizes (Glejser 1969), if that earns its charge.
 * Returns the sum of the divisors' logarithms, with half that charge.
 */
function evenOut(residuals: Float64Array, fitted: Float64Array): number {
  const n = residuals.length
  const scale = 1 / Math.sqrt(dot(fitted, fitted) / n)
  if (scale === Infinity) return 0
  let sizes = 0
  let squares = 0
  let cubes = 0
  let fourths = 0
  let slope = 0
  let bend = 0
  for (let row = 0; row < n; row++) {
    const x = fitted[row] * scale
    const size = Math.abs(residuals[row])
    sizes += size
    squares += size * size
    cubes += x * x * x
    fourths += x * x * x * x
    slope += size * x
    bend += size * x * x
  }
  const [mean, skew] = [sizes / n, cubes / n]
  // The parabola's second term is x² − skew x − 1, which is uncorrelated with the others.
  const spread = fourths / n - skew * skew - 1
  const linear = slope / n
  const curved = spread > 1e-6 ? (bend / n - skew * linear - mean) / spread : 0
  const charge = 2 * Math.log(n)
  if (n * (linear * linear + curved * curved * spread) < charge * (squares / n - mean * mean)) return 0
  let product = 1
  let logs = 0
  for (let row = 0; row < n; row++) {
    const x = fitted[row] * scale
    const divisor = Math.max(LEAST_SPREAD, 1 + (linear * x + curved * (x * x - skew * x - 1)) / mean)
    residuals[row] /= divisor
    product *= divisor
    if (row % 32 !== 31) continue
    logs += Math.log(product)
    product = 1
  }
  return logs + Math.log(product) + charge / 2
}

/** Twice the log-likelihood ratio of a frequency polygon (Scott 1985) to the normal. Each value is shared between two bins, so it is smooth. */
function densityGain(residuals: Float64Array, sd: number): number {
  const n = residuals.length
  const width = 1.2 * n ** -0.2
  const half = Math.ceil(REACH / width)
  const counts = new Float64Array(2 * half + 2)
  const scale = 1 / (sd * width)
  for (let row = 0; row < n; row++) {
    const place = Math.max(0, Math.min(2 * half, residuals[row] * scale + half))
    const bin = place | 0
    counts[bin] += 1 - (place - bin)
    counts[bin + 1] += place - bin
  }
  let gain = n * Math.log(2 * Math.PI * Math.E * (1 + (width * width) / 6))
  for (const count of counts)
    if (count > 0) gain += 2 * count * Math.log(count / (n * width)) - CHANCE * Math.min(1, count)
  return gain
}

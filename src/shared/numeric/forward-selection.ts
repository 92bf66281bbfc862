import { SINGULAR } from './flat.ts'

/**
 * The predictors of `target` in a covariance matrix of n rows, taken one at a time while the best lowers
 * n ln(residual variance) by more than `charge`. At most one is taken for every four rows.
 */
export function forwardSelection(
  matrix: Float64Array,
  size: number,
  target: number,
  n: number,
  charge: number,
): number[] {
  const variances = Float64Array.from({ length: size }, (_, at) => matrix[at * (size + 1)])
  const left = variances.slice()
  const shared = matrix.slice(target * size, (target + 1) * size)
  const axes: Float64Array[] = []
  const chosen: number[] = []
  while (chosen.length < n / 4 && left[target] > SINGULAR * variances[target]) {
    let [best, most] = [-1, left[target] * (1 - Math.exp(-charge / n))]
    for (let at = 0; at < size; at++)
      if (at !== target && left[at] > 1e-8 * variances[at] && shared[at] ** 2 / left[at] > most) {
        most = shared[at] ** 2 / left[at]
        best = at
      }
    if (best < 0) break
    const scale = 1 / Math.sqrt(left[best])
    const axis = matrix
      .slice(best * size, (best + 1) * size)
      .map((value, at) => scale * axes.reduce((rest, earlier) => rest - earlier[best] * earlier[at], value))
    for (let at = 0; at < size; at++) {
      left[at] -= axis[at] ** 2
      shared[at] -= axis[at] * axis[target]
    }
    axes.push(axis)
    chosen.push(best)
  }
  return chosen
}

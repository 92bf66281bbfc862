import { SINGULAR } from './flat.ts'
import { addScaled } from './vectors.ts'

/** What the predictors that have entered leave of each variable's variance, and of its covariance with the target. */
export class Residuals {
  readonly left: Float64Array
  readonly shared: Float64Array
  private readonly matrix: Float64Array
  private readonly target: number
  private readonly axes: Float64Array[] = []

  constructor(matrix: Float64Array, size: number, target: number) {
    this.matrix = matrix
    this.target = target
    this.left = new Float64Array(size)
    for (let at = 0; at < size; at++) this.left[at] = matrix[at * (size + 1)]
    this.shared = matrix.slice(target * size, (target + 1) * size)
  }

  /** How much of the target's variance a further predictor would explain. */
  gain(predictor: number): number {
    const { left, shared, matrix } = this
    const collinear = left[predictor] <= 1e-8 * matrix[predictor * (left.length + 1)]
    return collinear ? 0 : shared[predictor] ** 2 / left[predictor]
  }

  enter(predictor: number): void {
    const { left, shared, axes, target } = this
    const size = left.length
    if (!(left[predictor] > 0)) return
    const axis = this.matrix.slice(predictor * size, (predictor + 1) * size)
    for (const earlier of axes) addScaled(axis, -earlier[predictor], earlier)
    const scale = 1 / Math.sqrt(left[predictor])
    for (let at = 0; at < size; at++) left[at] -= (axis[at] *= scale) ** 2
    addScaled(shared, -axis[target], axis)
    axes.push(axis)
  }
}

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
  const residuals = new Residuals(matrix, size, target)
  const { left } = residuals
  const chosen: number[] = []
  while (chosen.length < n / 4 && left[target] > SINGULAR * matrix[target * (size + 1)]) {
    let [best, most] = [-1, left[target] * (1 - Math.exp(-charge / n))]
    for (let at = 0; at < size; at++) {
      const gain = at === target ? 0 : residuals.gain(at)
      if (gain <= most) continue
      most = gain
      best = at
    }
    if (best < 0) break
    residuals.enter(best)
    chosen.push(best)
  }
  return chosen
}

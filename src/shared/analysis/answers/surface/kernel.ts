/**
 * The covariance between configurations. Its main part is the Matérn 5/2, with one length scale for each setting. Beside it
 * stand the terms of a second-order response surface, which few runs suffice to learn and which hold across the whole range.
 */

/** Configurations, row by row. The first `numbers` coordinates lie in about 0 to 1, and the rest are codes of levels. */
export interface Points {
  count: number
  width: number
  numbers: number
  coordinates: Float64Array
}

export interface Kernel {
  /** For each coordinate, 5 over the square of its length scale. */
  weights: Float64Array
  /** The variances of the Matérn part, of the settings' own lines, bends and levels, and of the products of two lines. */
  signal: number
  additive: number
  paired: number
  /** The variance of what no neighbour predicts of a configuration. */
  nugget: number
}

export function pickPoints(points: Points, rows: ArrayLike<number>): Points {
  const { width } = points
  const coordinates = new Float64Array(rows.length * width)
  for (let at = 0; at < rows.length; at++)
    for (let axis = 0; axis < width; axis++)
      coordinates[at * width + axis] = points.coordinates[rows[at] * width + axis]
  return { ...points, count: rows.length, coordinates }
}

/** What the latest call of `covariance` found on its way: √5 times the distance in length scales, and each part before its variance. */
export const parts = { reach: 0.5, matern: 0.5, additive: 0.5, paired: 0.5 }

/** Two levels are either the same or 1 apart. Lines and bends are Legendre's polynomials, of which the lines weigh twice as much. */
export function covariance(kernel: Kernel, one: Points, i: number, other: Points, j: number): number {
  const { width, numbers, coordinates: left } = one
  const right = other.coordinates
  const { weights } = kernel
  let squares = 0
  let lines = 0
  let bends = 0
  let same = 0
  let axis = 0
  for (; axis < numbers; axis++) {
    const a = left[i * width + axis] - 0.5
    const b = right[j * width + axis] - 0.5
    squares += weights[axis] * (a - b) * (a - b)
    lines += a * b
    bends += (a * a - 1 / 12) * (b * b - 1 / 12)
  }
  for (; axis < width; axis++)
    if (left[i * width + axis] === right[j * width + axis]) same++
    else squares += weights[axis]
  const reach = Math.sqrt(squares)
  parts.reach = reach
  parts.matern = (1 + reach + squares / 3) * Math.exp(-reach)
  parts.additive = (8 * lines + 60 * bends + same) / width
  parts.paired = ((12 * lines) / width) ** 2
  return kernel.signal * parts.matern + kernel.additive * parts.additive + kernel.paired * parts.paired
}

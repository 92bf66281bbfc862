/** Sums over whole columns, for the inner loops of regressions. */

export function dot(one: Float64Array, other: Float64Array): number {
  return dotAt(one, 0, other, 0, one.length)
}

/** The product of two stretches of `count` values, by four running sums, so that no addition waits for the last. */
export function dotAt(
  one: Float64Array,
  oneStart: number,
  other: Float64Array,
  otherStart: number,
  count: number,
): number {
  let a = 0
  let b = 0
  let c = 0
  let d = 0
  let i = oneStart
  let j = otherStart
  for (const end = oneStart + count - 3; i < end; i += 4, j += 4) {
    a += one[i] * other[j]
    b += one[i + 1] * other[j + 1]
    c += one[i + 2] * other[j + 2]
    d += one[i + 3] * other[j + 3]
  }
  for (; i < oneStart + count; i++, j++) a += one[i] * other[j]
  return a + b + c + d
}

/** Adds `factor` times `source` to `target`. */
export function addScaled(target: Float64Array, factor: number, source: Float64Array): void {
  for (let row = 0, n = target.length; row < n; row++) target[row] += factor * source[row]
}

/** Adds each column times its weight to the sums. Four columns share a pass, which reads and writes the sums once. */
export function addColumns(
  sums: Float64Array,
  weights: ArrayLike<number>,
  columns: readonly Float64Array[],
): void {
  let at = 0
  for (; at + 3 < columns.length; at += 4) addFour(sums, weights, columns, at)
  for (; at < columns.length; at++) addScaled(sums, weights[at], columns[at])
}

function addFour(
  sums: Float64Array,
  weights: ArrayLike<number>,
  columns: readonly Float64Array[],
  at: number,
): void {
  const [a, b, c, d] = [columns[at], columns[at + 1], columns[at + 2], columns[at + 3]]
  const [wa, wb, wc, wd] = [weights[at], weights[at + 1], weights[at + 2], weights[at + 3]]
  for (let row = 0; row < sums.length; row++)
    sums[row] = sums[row] + wa * a[row] + wb * b[row] + wc * c[row] + wd * d[row]
}

export function meanOf(values: Float64Array): number {
  let sum = 0
  for (let row = 0, n = values.length; row < n; row++) sum += values[row]
  return sum / values.length
}

/** The values less their mean. Measuring from the first leaves a constant exactly zero. */
export function centred(values: Float64Array): Float64Array {
  const origin = values[0]
  const deviations = new Float64Array(values.length)
  for (let row = 0; row < values.length; row++) deviations[row] = values[row] - origin
  const mean = meanOf(deviations)
  for (let row = 0; row < values.length; row++) deviations[row] -= mean
  return deviations
}

/** The sum of the values in each of `count` groups, each times its weight if there are any. Group −1 is left out. */
export function groupSums(
  values: Float64Array,
  groups: Int32Array,
  count: number,
  weights?: Float64Array,
): Float64Array {
  const sums = new Float64Array(count)
  if (count === 1 && !groups.includes(-1))
    return sums.fill(weights ? dot(values, weights) : meanOf(values) * values.length)
  for (let row = 0, n = values.length; row < n; row++)
    if (groups[row] >= 0) sums[groups[row]] += weights ? weights[row] * values[row] : values[row]
  return sums
}

/** XᵀWX, row by row. Each pass over the rows does three columns by three, which reads a third as much as single products. */
export function weightedProducts(columns: readonly Float64Array[], weights: Float64Array): Float64Array {
  const size = columns.length
  const products = new Float64Array(size * size)
  const three = (first: number): number[] => [0, 1, 2].map((step) => Math.min(first + step, size - 1))
  for (let i = 0; i < size; i += 3)
    for (let j = 0; j <= i; j += 3) {
      const [left, right] = [three(i), three(j)]
      const sums = tile(
        weights,
        [...left, ...right].map((at) => columns[at]),
      )
      sums.forEach((sum, cell) => {
        const [one, other] = [left[Math.floor(cell / 3)], right[cell % 3]]
        products[one * size + other] = products[other * size + one] = sum
      })
    }
  return products
}

function tile(weights: Float64Array, [a, b, c, x, y, z]: Float64Array[]): number[] {
  let ax = 0
  let ay = 0
  let az = 0
  let bx = 0
  let by = 0
  let bz = 0
  let cx = 0
  let cy = 0
  let cz = 0
  for (let row = 0, n = weights.length; row < n; row++) {
    const first = weights[row] * a[row]
    const second = weights[row] * b[row]
    const third = weights[row] * c[row]
    ax += first * x[row]
    ay += first * y[row]
    az += first * z[row]
    bx += second * x[row]
    by += second * y[row]
    bz += second * z[row]
    cx += third * x[row]
    cy += third * y[row]
    cz += third * z[row]
  }
  return [ax, ay, az, bx, by, bz, cx, cy, cz]
}

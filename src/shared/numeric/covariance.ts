/** Rows are taken this many at a time, so that the centred copy stays small and in the processor's cache. */
const BLOCK = 256

/** Checks of a model ask for thousands of small covariance matrices, which share one block. */
const NARROW = 64
const narrowBlock = new Float64Array(NARROW * BLOCK)

/** Means and maximum-likelihood covariances (divisor n, row by row) of complete columns of equal length. */
export function covarianceOf(columns: readonly Float64Array[]): {
  means: Float64Array
  covariance: Float64Array
} {
  const size = columns.length
  const rows = columns[0]?.length ?? 0
  const means = Float64Array.from(columns, meanOf)
  // The width is padded to whole tiles; sums in the padding are never read.
  const width = 4 * Math.ceil(size / 4)
  const block = width <= NARROW ? narrowBlock : new Float64Array(width * BLOCK)
  const sums = new Float64Array(width * width)
  for (let first = 0; first < rows; first += BLOCK) {
    const count = Math.min(BLOCK, rows - first)
    for (let i = 0; i < size; i++) centre(columns[i], first, count, means[i], block, i * BLOCK)
    for (let i = 0; i < width; i += 4)
      for (let j = 0; j < i + 4; j += 2) addTile(block, count, i, j, sums, width)
  }
  const covariance = new Float64Array(size * size)
  for (let i = 0; i < size; i++)
    for (let j = 0; j <= i; j++)
      covariance[i * size + j] = covariance[j * size + i] = sums[i * width + j] / rows
  return { means, covariance }
}

/** Summed about the first value, so that a column near 1e9 with a spread of 1 keeps its digits. */
function meanOf(column: Float64Array): number {
  const origin = column[0]
  let sum = 0
  for (let row = 0; row < column.length; row++) sum += column[row] - origin
  return origin + sum / column.length
}

function centre(
  column: Float64Array,
  first: number,
  count: number,
  mean: number,
  block: Float64Array,
  start: number,
): void {
  for (let row = 0; row < count; row++) block[start + row] = column[first + row] - mean
}

/** Columns i to i + 3 times columns j and j + 1: eight independent sums for six loads. */
function addTile(
  block: Float64Array,
  count: number,
  i: number,
  j: number,
  sums: Float64Array,
  width: number,
): void {
  let [a0, a1, b0, b1, c0, c1, d0, d1] = [0, 0, 0, 0, 0, 0, 0, 0]
  const end = i * BLOCK + count
  for (let left = i * BLOCK, right = j * BLOCK; left < end; left++, right++) {
    const first = block[right]
    const second = block[right + BLOCK]
    const a = block[left]
    a0 += a * first
    a1 += a * second
    const b = block[left + BLOCK]
    b0 += b * first
    b1 += b * second
    const c = block[left + 2 * BLOCK]
    c0 += c * first
    c1 += c * second
    const d = block[left + 3 * BLOCK]
    d0 += d * first
    d1 += d * second
  }
  const at = i * width + j
  sums[at] += a0
  sums[at + 1] += a1
  sums[at + width] += b0
  sums[at + width + 1] += b1
  sums[at + 2 * width] += c0
  sums[at + 2 * width + 1] += c1
  sums[at + 3 * width] += d0
  sums[at + 3 * width + 1] += d1
}

/** Rows are taken this many at a time, so that the centred copy stays small and in the processor's cache. */
const BLOCK = 256

/** Checks of a model ask for thousands of small covariance matrices, which share one block. */
const NARROW = 64
const narrowBlock = new Float64Array(NARROW * BLOCK)

/** A column is sparse if at most this share of it is not zero, as with the indicator of one level among many. */
const SPARSE = 0.15
/** Among no more columns than this, finding the zeros costs more than it saves. */
const FEW = 12

/** Means and maximum-likelihood covariances (divisor n, row by row) of complete columns of equal length. */
export function covarianceOf(columns: readonly Float64Array[]): {
  means: Float64Array
  covariance: Float64Array
} {
  const size = columns.length
  const rows = columns[0]?.length ?? 0
  const means = Float64Array.from(columns, meanOf)
  const sparse = columns.map((column) => size > FEW && isSparse(column))
  const order = [...columns.keys()].sort((a, b) => Number(sparse[a]) - Number(sparse[b]))
  const dense = sparse.filter((flag) => !flag).length
  // The width is padded to whole tiles; sums in the padding are never read.
  const width = 4 * Math.ceil(size / 4)
  const block = width <= NARROW ? narrowBlock : new Float64Array(width * BLOCK)
  const sums = new Float64Array(width * width)
  for (let first = 0; first < rows; first += BLOCK) {
    const count = Math.min(BLOCK, rows - first)
    order.forEach((column, i) => centre(columns[column], first, count, means[column], block, i * BLOCK))
    let i = 0
    for (; i < dense; i += 4) for (let j = 0; j < i + 4; j += 2) addTile(block, count, i, j, sums, width)
    for (; i < size; i++) addSparse(columns[order[i]].subarray(first, first + count), block, i, sums, width)
  }
  const covariance = new Float64Array(size * size)
  for (let i = 0; i < size; i++)
    for (let j = 0; j <= i; j++)
      covariance[order[i] * size + order[j]] = covariance[order[j] * size + order[i]] =
        sums[i * width + j] / rows
  return { means, covariance }
}

/** Summed about the first value, so that a column near 1e9 with a spread of 1 keeps its digits. */
function meanOf(column: Float64Array): number {
  const origin = column[0]
  let sum = 0
  for (let row = 0; row < column.length; row++) sum += column[row] - origin
  return origin + sum / column.length
}

function isSparse(column: Float64Array): boolean {
  let allowed = SPARSE * column.length
  for (let row = 0; row < column.length && allowed >= 0; row++) if (column[row] !== 0) allowed--
  return allowed >= 0
}

const heldRows = new Int32Array(BLOCK)

/** The values of column i times each column up to it. Those are centred, so it need not be, and its zeros add nothing. */
function addSparse(
  values: Float64Array,
  block: Float64Array,
  i: number,
  sums: Float64Array,
  width: number,
): void {
  let held = 0
  for (let row = 0; row < values.length; row++) if (values[row] !== 0) heldRows[held++] = row
  for (let j = 0; held > 0 && j <= i; j += 4) {
    let [a, b, c, d] = [0, 0, 0, 0]
    for (let at = 0; at < held; at++) {
      const value = values[heldRows[at]]
      const cell = j * BLOCK + heldRows[at]
      a += value * block[cell]
      b += value * block[cell + BLOCK]
      c += value * block[cell + 2 * BLOCK]
      d += value * block[cell + 3 * BLOCK]
    }
    sums[i * width + j] += a
    sums[i * width + j + 1] += b
    sums[i * width + j + 2] += c
    sums[i * width + j + 3] += d
  }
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

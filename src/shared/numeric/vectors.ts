/** Sums over whole columns, for the inner loops of regressions. */

/** Four running sums let the processor overlap the additions. */
export function dot(first: Float64Array, second: Float64Array): number {
  const n = first.length
  let a = 0
  let b = 0
  let c = 0
  let d = 0
  let row = 0
  for (; row + 3 < n; row += 4) {
    a += first[row] * second[row]
    b += first[row + 1] * second[row + 1]
    c += first[row + 2] * second[row + 2]
    d += first[row + 3] * second[row + 3]
  }
  for (; row < n; row++) a += first[row] * second[row]
  return a + b + c + d
}

/** Adds `factor` times `source` to `target`. */
export function addScaled(target: Float64Array, factor: number, source: Float64Array): void {
  for (let row = 0; row < target.length; row++) target[row] += factor * source[row]
}

export function meanOf(values: Float64Array): number {
  let sum = 0
  for (let row = 0; row < values.length; row++) sum += values[row]
  return sum / values.length
}

/** The sum of the values in each of `count` groups, each times its weight if there are any. Group −1 is left out. */
export function groupSums(
  values: Float64Array,
  groups: Int32Array,
  count: number,
  weights?: Float64Array,
): Float64Array {
  const sums = new Float64Array(count)
  for (let row = 0; row < values.length; row++)
    if (groups[row] >= 0) sums[groups[row]] += weights ? weights[row] * values[row] : values[row]
  return sums
}

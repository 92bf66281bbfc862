/** With the divisor n. It is measured from the first value, so that a constant has exactly none. */
export function varianceOf(values: Float64Array): number {
  const [origin, n] = [values[0], values.length]
  let [sum, squares] = [0, 0]
  for (let row = 0; row < n; row++) sum += values[row] - origin
  const mean = origin + sum / n
  for (let row = 0; row < n; row++) squares += (values[row] - mean) * (values[row] - mean)
  return squares / n
}

/** A stretch that is still being split after this many rounds is sorted, so that no order of the values is slow. */
const MOST_ROUNDS = 64

/**
 * Rearranges values without gaps so that each of the `ranks` holds what a sort would put there, with none greater before
 * it and none less after. This is Hoare's (1961) selection, which takes a few passes where a sort takes many.
 */
export function partitionAt(
  values: Float64Array,
  ranks: readonly number[],
  rounds: number = MOST_ROUNDS,
): void {
  const wanted = ranks.filter((rank) => rank >= 0 && rank < values.length)
  if (wanted.length === 0 || values.length < 2) return
  if (rounds === 0) return void values.sort()
  const pivot = values[values.length >> 1]
  let [low, high] = [0, values.length - 1]
  while (low <= high) {
    while (values[low] < pivot) low++
    while (values[high] > pivot) high--
    if (low > high) break
    const lower = values[high]
    values[high--] = values[low]
    values[low++] = lower
  }
  partitionAt(values.subarray(0, high + 1), wanted, rounds - 1)
  partitionAt(
    values.subarray(low),
    wanted.map((rank) => rank - low),
    rounds - 1,
  )
}

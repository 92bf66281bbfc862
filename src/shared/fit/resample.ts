import { randomSource } from '../random.ts'

export interface Resample {
  /** Indices of rows, with repeats. */
  rows: Int32Array
  /** Each drawn row's unit. A unit that is drawn twice counts as two. */
  clusters?: Int32Array
}

/** Draws rows with replacement, or whole clusters where there are any. Each draw depends on the seed and its index alone. */
export function resampler(count: number, clusters: Int32Array | undefined, seed: number): (index: number) => Resample {
  const members = new Map<number, number[]>()
  clusters?.forEach((cluster, row) => members.get(cluster)?.push(row) ?? members.set(cluster, [row]))
  const units = [...members.values()]
  return (index) => {
    // Streams of neighbouring seeds overlap, so each draw's seed is itself drawn.
    const random = randomSource(randomSource(seed * 1_000_003 + index).integer(2 ** 31))
    if (!clusters) {
      const rows = new Int32Array(count)
      for (let row = 0; row < count; row++) rows[row] = random.integer(count)
      return { rows }
    }
    const drawn = units.map(() => units[random.integer(units.length)])
    const length = drawn.reduce((sum, unit) => sum + unit.length, 0)
    const resample = { rows: new Int32Array(length), clusters: new Int32Array(length) }
    let start = 0
    drawn.forEach((unit, cluster) => {
      resample.rows.set(unit, start)
      resample.clusters.fill(cluster, start, (start += unit.length))
    })
    return resample
  }
}

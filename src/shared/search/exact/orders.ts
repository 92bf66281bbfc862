import type { Meter } from './meter.ts'
import { BLOCK, squeezed } from './subsets.ts'

const BLOCK_BITS = Math.log2(BLOCK)

/*
 * Dynamic programming over causal orders. `best[v]` is `Families.bestWithin(v)`.
 * A model in which the variables of a set come first scores at least `leading[set] + trailing[set]`.
 */

/** For each set, the best score of its variables when they come first. */
export function leadingScores(best: readonly Float64Array[], meter: Meter): Float64Array {
  const scores = new Float64Array(2 ** best.length).fill(Infinity)
  scores[0] = 0
  // Sets that differ only in their low `bits` form a block. Its first half is finished, then carried to the second.
  const finish = (first: number, bits: number): void => {
    if (bits === Math.min(BLOCK_BITS, best.length)) meter.spend(best.length << (bits - 1))
    const half = 1 << (bits - 1)
    if (bits > 1) finish(first, bits - 1)
    carry(scores, first, first + half, half, best[bits - 1], squeezed(first, bits - 1))
    if (bits > 1) finish(first + half, bits - 1)
  }
  if (best.length > 0) finish(0, best.length)
  return scores
}

/** For each set, the best score of the other variables when they come after it. */
export function trailingScores(best: readonly Float64Array[], meter: Meter): Float64Array {
  const scores = new Float64Array(2 ** best.length).fill(Infinity)
  scores[scores.length - 1] = 0
  const finish = (first: number, bits: number): void => {
    if (bits === Math.min(BLOCK_BITS, best.length)) meter.spend(best.length << (bits - 1))
    const half = 1 << (bits - 1)
    if (bits > 1) finish(first + half, bits - 1)
    carry(scores, first + half, first, half, best[bits - 1], squeezed(first, bits - 1))
    if (bits > 1) finish(first, bits - 1)
  }
  if (best.length > 0) finish(0, best.length)
  return scores
}

/** Offers each of `count` scores, plus one variable's best family, to the set that differs by that variable. */
function carry(
  scores: Float64Array,
  from: number,
  to: number,
  count: number,
  table: Float64Array,
  place: number,
): void {
  for (let at = 0; at < count; at++) {
    const score = scores[from + at] + table[place + at]
    if (score < scores[to + at]) scores[to + at] = score
  }
}

/** For each variable, the set of those before it in a best order. */
export function bestOrder(best: readonly Float64Array[], leading: Float64Array): number[] {
  const predecessors = best.map(() => 0)
  for (let set = leading.length - 1; set !== 0;) {
    const last = best.findLastIndex((table, variable) => {
      const before = set ^ (1 << variable)
      return before < set && leading[before] + table[squeezed(before, variable)] === leading[set]
    })
    set ^= 1 << last
    predecessors[last] = set
  }
  return predecessors
}

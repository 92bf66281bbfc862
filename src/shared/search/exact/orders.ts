import type { Meter } from './meter.ts'
import { BLOCK, lowestBit, squeezed } from './subsets.ts'

/*
 * Dynamic programming over causal orders. `best[v]` is `Families.bestWithin(v)`.
 * A model in which the variables of a set come first scores at least `leading[set] + trailing[set]`.
 */

/** For each set, the best score of its variables when they come first. */
export function leadingScores(best: readonly Float64Array[], meter: Meter): Float64Array {
  const scores = new Float64Array(2 ** best.length)
  for (let first = 0; first < scores.length; first += BLOCK) {
    const end = Math.min(scores.length, first + BLOCK)
    meter.spend((end - first) * best.length)
    for (let set = Math.max(1, first); set < end; set++) {
      let least = Infinity
      for (let rest = set; rest !== 0; rest &= rest - 1) {
        const last = lowestBit(rest)
        const before = set ^ (1 << last)
        const score = scores[before] + best[last][squeezed(before, last)]
        if (score < least) least = score
      }
      scores[set] = least
    }
  }
  return scores
}

/** For each set, the best score of the other variables when they come after it. */
export function trailingScores(best: readonly Float64Array[], meter: Meter): Float64Array {
  const scores = new Float64Array(2 ** best.length)
  const all = scores.length - 1
  for (let first = all; first >= 0; first -= BLOCK) {
    const end = Math.max(-1, first - BLOCK)
    meter.spend((first - end) * best.length)
    for (let set = Math.min(all - 1, first); set > end; set--) {
      let least = Infinity
      for (let rest = all ^ set; rest !== 0; rest &= rest - 1) {
        const next = lowestBit(rest)
        const score = scores[set | (1 << next)] + best[next][squeezed(set, next)]
        if (score < least) least = score
      }
      scores[set] = least
    }
  }
  return scores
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

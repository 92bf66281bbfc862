import { emptyGraph, type Graph } from '../../../graph/graph.ts'
import type { Problem } from '../../problem.ts'
import { familyScore, scoreGraph } from '../../score.ts'
import { arcCode } from '../../../graph/link.ts'

const TABLED = 12

/**
 * The score that best-first shows beside its evaluation, quickly. Correlation arcs must join only variables
 * without causes: their share of the score then depends on them alone, and is fitted once for each set of them.
 */
export function quickScores(problem: Problem): (graph: Graph) => number {
  const { size } = problem
  const { parents: none } = emptyGraph(size)
  const shares = new Map<number, number>()
  // With few variables, every equation has a place in a table, by the bits of its causes.
  const known = size <= TABLED ? new Float64Array(size << size) : undefined
  return ({ parents, correlated }) => {
    let key = 0
    let score = 0
    for (let to = 0; to < size; to++) {
      const causes = parents[to]
      for (let at = 0; at < correlated[to].length; at++) key += arcCode(correlated[to][at] * size + to)
      if (causes.length === 0) continue
      let place = to << size
      for (let at = 0; at < causes.length; at++) place |= 1 << causes[at]
      score += known ? (known[place] ||= familyScore(problem, to, causes)) : familyScore(problem, to, causes)
    }
    let share = shares.get(key)
    if (share === undefined) shares.set(key, (share = scoreGraph(problem, { parents: none, correlated })))
    return share + score
  }
}

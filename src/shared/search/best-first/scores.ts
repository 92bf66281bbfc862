import { regress } from '../../algebra/flat.ts'
import { emptyGraph, type Graph } from '../../model/graph.ts'
import { arcCode } from '../hidden/scored-graph.ts'
import type { Problem } from '../problem.ts'
import { scoreGraph } from '../score.ts'

/**
 * The score that best-first shows beside its evaluation, quickly. Correlation arcs must join only variables
 * without causes: their share of the score then depends on them alone, and is fitted once for each set of them.
 */
export function quickScores(problem: Problem): (graph: Graph) => number {
  const { size, n, correlation, penalty, priorCharge } = problem
  const { parents: none } = emptyGraph(size)
  const shares = new Map<number, number>()
  return ({ parents, correlated }) => {
    let key = 0
    let residuals = 1
    let score = 0
    for (let to = 0; to < size; to++) {
      const causes = parents[to]
      for (let at = 0; at < correlated[to].length; at++) key += arcCode(correlated[to][at] * size + to)
      if (causes.length === 0) continue
      residuals *= regress(correlation, size, to, causes) ?? Infinity
      score += penalty * causes.length
      if (priorCharge) for (const from of causes) score += priorCharge[from * size + to]
      if (residuals < 1e-200) [score, residuals] = [score + n * Math.log(residuals), 1]
    }
    let share = shares.get(key)
    if (share === undefined) shares.set(key, (share = scoreGraph(problem, { parents: none, correlated })))
    return share + score + n * Math.log(residuals)
  }
}

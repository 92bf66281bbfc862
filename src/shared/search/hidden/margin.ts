import type { Graph } from '../../graph/graph.ts'
import { type Link, linksOf } from '../../graph/link.ts'
import type { Problem } from '../problem.ts'

/** The causes that could be correlation arcs instead. */
function retypableArcs({ size, mayCorrelate }: Problem, graph: Graph): Link[] {
  return linksOf(graph).filter(({ from, to, kind }) => kind === 'cause' && mayCorrelate[from * size + to])
}

/** Those of them whose two ends share a cause. */
export function shieldedArcs(problem: Problem, graph: Graph): Link[] {
  const { parents } = graph
  return retypableArcs(problem, graph).filter(({ from, to }) =>
    parents[from].some((cause) => parents[to].includes(cause)),
  )
}

/**
 * What a correlation arc must gain beyond its charge, to allow for the number of places where one is sought.
 *
 * Any arc may fit a little better as a correlation by chance, which the logarithm allows for. At a shielded
 * arc, real effects cancel by chance about one time in thirty at 1,000 rows, and a correlation arc then saves a
 * whole coefficient, just as a real hidden cause would. Where there are more than a few such places, saving one
 * coefficient is therefore no evidence.
 */
export function marginFor(problem: Problem, graph: Graph): number {
  const places = retypableArcs(problem, graph).length
  const cancellations = Math.min(1, Math.max(0, (shieldedArcs(problem, graph).length - 2) / 1.5))
  return 2 * Math.log(Math.max(1, places / 6)) + cancellations * problem.penalty
}

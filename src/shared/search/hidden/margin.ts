import type { Graph } from '../../model/graph.ts'
import { hasLink, type Link, linksOf } from '../../model/link.ts'
import { fixed, listed } from '../../text.ts'
import type { Candidate } from '../method.ts'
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

/** A gain below this is not worth the user's attention. */
const NOTABLE_GAIN = 4
const MOST_NAMED = 3

/** Tells of a model that scores better than the first, but not by its margins. */
export function doubtWarnings(
  { names }: Problem,
  doubtful: Candidate,
  best: Candidate | undefined,
): string[] {
  if (!best || best.score - doubtful.score < NOTABLE_GAIN) return []
  const pairs = linksOf(doubtful.graph)
    .filter((link) => link.kind === 'correlation' && !hasLink(best.graph, link))
    .map(({ from, to }) => `${names[from]} ↔ ${names[to]}`)
  if (pairs.length === 0) return []
  return [
    `A model with a hidden common cause (${listed(pairs.slice(0, MOST_NAMED))}) scores ${fixed(best.score - doubtful.score, 1)} better. It is not ranked, because among this many arcs such a gain often comes by chance. If you suspect that cause, require the correlation arc.`,
  ]
}

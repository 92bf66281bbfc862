/** Chooses the pairs that the chains may link, as the sparse candidate algorithm does (Friedman, Nachman and Pe’er 1999). */
import { childrenOf, type Graph, reachable } from '../../graph/graph.ts'
import { areLinked } from '../../graph/link.ts'
import { Residuals } from '../../numeric/forward-selection.ts'
import type { Problem } from '../problem.ts'
import type { Prior } from './prior.ts'

/** Up to this many variables, every pair is sampled. */
const ALL_PAIRS = 20
/** Beyond that, a cause is tried if it misses its charge by fewer points than this, which are odds of 1 to 150. */
const REACH = 10
/** A sweep's cost then grows with the variables and not with their square. */
const MOST_TRIED = 8

/** For each variable, those that it may gain or lose a link with, in the order of `ranks`. The relation is symmetric. */
export function partnersAround(problem: Problem, prior: Prior, start: Graph, ranks: Int32Array): number[][] {
  const { size, mayCause, mayCorrelate, fixed, local } = problem
  const partners = start.parents.map(() => new Set<number>())
  const children = childrenOf(start)
  for (let to = 0; to < size; to++) {
    const tried =
      size <= ALL_PAIRS
        ? start.parents.keys()
        : [
            ...start.parents[to],
            ...local.data.menus[to].flat(),
            ...nearCauses(problem, prior, start, to, reachable(children, [to])),
          ]
    for (const from of tried) {
      const pair = from * size + to
      if (!(mayCause[pair] || mayCorrelate[pair]) || areLinked(fixed, from, to)) continue
      partners[from].add(to)
      partners[to].add(from)
    }
  }
  return partners.map((others) => [...others].sort((a, b) => ranks[a] - ranks[b]))
}

/** Those that straight lines would nearly add to a variable's causes, and for each cause the variable most like it. */
function nearCauses(
  problem: Problem,
  prior: Prior,
  start: Graph,
  to: number,
  affected: Uint8Array,
): number[] {
  const { size, n, correlation, mayCause, priorCharge } = problem
  const causes = start.parents[to]
  const others: number[] = []
  for (let from = 0; from < size; from++)
    if (!affected[from] && mayCause[from * size + to] && !causes.includes(from)) others.push(from)
  if (others.length === 0) return []
  const residuals = new Residuals(correlation, size, to)
  for (const cause of causes) residuals.enter(cause)
  const gain = (from: number): number =>
    (n * residuals.gain(from)) / residuals.left[to] - (priorCharge?.[from * size + to] ?? 0)
  const rivals = causes.flatMap((cause) => {
    let [rival, likeness] = [-1, Math.SQRT1_2]
    for (const other of others)
      if (Math.abs(correlation[cause * size + other]) > likeness)
        [rival, likeness] = [other, Math.abs(correlation[cause * size + other])]
    return rival < 0 ? [] : rival
  })
  const near = others.filter((from) => gain(from) > prior.charge - REACH)
  return [...near.sort((a, b) => gain(b) - gain(a)).slice(0, MOST_TRIED), ...rivals]
}

/** Looks for hidden common causes around the best model of causes, and decides which of them may be ranked. */
import type { Graph } from '../../graph/graph.ts'
import { changedGraph, hasLink, type Link, linksOf } from '../../graph/link.ts'
import { sameList } from '../../numeric/sorted-list.ts'
import type { Work } from '../../work.ts'
import { dataOrder, memberInOrder, ranksOf } from '../data-order.ts'
import type { Candidate, Found, SearchStep } from '../method.ts'
import type { SearchOptions } from '../options.ts'
import { averageModels } from '../probabilities/index.ts'
import { hasFittedFamily, type Problem } from '../problem.ts'
import { scoreGraph } from '../score.ts'
import { type Climbed, climbFrom, openVariables, shieldedArcs } from './climbing.ts'

/** With so few causes, and so few places where effects could cancel, chance seldom misleads the score. */
const FEW = { causes: 10, shielded: 2 }
/** Beyond that, a hidden cause is ranked only if it is more likely than not. */
const LEAST_PROBABLE = 1 / 2
/** The climb also starts from the best of this many models that the average drew. */
const DRAWS_TRIED = 20

const UNCOVERED =
  'The look for hidden common causes used up its budget before it had tried every arc. With fewer columns it goes further.'

/**
 * The second stage of `auto`. Real effects sometimes cancel, and a correlation arc then scores as well as a real hidden
 * cause would. So once a model with one takes the lead, the climb starts again with only those that the average over
 * models finds more likely than not. It also starts again from the best model that the average drew if the first stage went by
 * least squares where that can mislead. It runs on one thread and counts work, never seconds.
 */
export function searchHidden(
  problem: Problem,
  first: Found,
  options: SearchOptions,
  work: Work<SearchStep>,
): Found {
  const doubtful = !first.optimal && hasFittedFamily(problem)
  if ((openVariables(problem).length === 0 && !doubtful) || work.stopped()) return first
  const [plain] = first.candidates
  // Which arcs can be retyped depends on the member, so the climb starts from two that are far apart.
  const order = dataOrder(problem)
  const [start, mirrored] = [order, order.toReversed()].map((each) =>
    plain ? memberInOrder(problem, plain.graph, ranksOf(each)) : problem.fixed,
  )
  const members = start.parents.every((causes, to) => sameList(causes, mirrored.parents[to]))
    ? [start]
    : [start, mirrored]
  const further = (graph: Graph): Link[] =>
    linksOf(graph).filter((link) => link.kind === 'correlation' && !hasLink(problem.fixed, link))
  const leads = (leader: Candidate): boolean =>
    plain !== undefined && leader.score < plain.score && further(leader.graph).length > 0
  const few = start.parents.flat().length <= FEW.causes && shieldedArcs(problem, start).length <= FEW.shielded
  const free = climbFrom(problem, first, members, options, work, few ? {} : { enough: leads })
  if (few || !free.leader || !(doubtful || leads(free.leader))) return merged(problem, first, [free])

  const stopped = (): boolean => work.stopped()
  work.report({ stage: 'averaging', explored: first.explored + free.explored })
  const average = averageModels(problem, start, { hidden: true, seed: options.seed, stopped })
  const probable = ({ from, to, kind }: Link): boolean =>
    kind === 'cause' ||
    (average.shares.correlations.get(Math.min(from, to) * problem.size + Math.max(from, to)) ?? 0) >
      LEAST_PROBABLE
  const likeliest = average.draws
    .filter((graph) => doubtful || further(graph).some(probable))
    .slice(-DRAWS_TRIED)
    .map((graph) =>
      changedGraph(
        graph,
        further(graph).filter((link) => !probable(link)),
      ),
    )
    .map((graph) => ({ graph, score: scoreGraph(problem, graph) }))
    .filter(({ score }) => Number.isFinite(score))
    .sort((a, b) => a.score - b.score)
    .slice(0, 1)
  const starts = [...likeliest.map(({ graph }) => graph), start]
  const bound = climbFrom(problem, first, starts, options, work, {
    probable,
    toPeak: doubtful && !problem.bindsModels,
  })
  return { ...merged(problem, first, [bound, free]), average }
}

/** No model is listed that scores better than the first climb's leader. */
function merged(problem: Problem, first: Found, climbs: readonly Climbed[]): Found {
  const [{ leader, covered }] = climbs
  const floor = leader ? scoreGraph(problem, leader.graph) : -Infinity
  const found = climbs
    .flatMap((climb) => climb.found)
    .map(({ graph }) => ({ graph, score: scoreGraph(problem, graph) }))
    .filter(({ score }) => score >= floor)
  const candidates = [...first.candidates, ...found].sort((a, b) => a.score - b.score)
  return {
    ...first,
    candidates,
    explored: climbs.reduce((sum, { explored }) => sum + explored, first.explored),
    optimal: first.optimal && candidates[0] === first.candidates[0],
    plain: first.candidates[0],
    warnings: [...(first.warnings ?? []), ...(covered ? [] : [UNCOVERED])],
  }
}

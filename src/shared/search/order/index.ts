/**
 * Ordering-based search (Teyssier and Koller 2005) with iterated local search, building on FLOP (Wienöbst, Henckel and
 * Weichwald 2026). Each variable takes its causes from those before it in an order from `first-orders.ts`. `descent.ts`
 * improves that model, `restart.ts` kicks it and descends again, and `rounds.ts` shares the restarts among the threads.
 * The ranking holds the best classes among the models that the restarts met, and those one arc away from any listed.
 */
import { type Graph, toArcs } from '../../graph/graph.ts'
import type { Method } from '../method.ts'
import { hasFittedFamily } from '../problem.ts'
import { scoreGraph } from '../score.ts'
import { startGraph } from '../start.ts'
import { Finish } from '../climb/finish.ts'
import { restartJob } from './restart.ts'
import { type Reached, Rounds } from './rounds.ts'
import { rearranged } from './stretches.ts'
import { tablesOf, TIE } from './families.ts'

/** Searches over causal orders, with restarts, for any number of variables. */
export const searchOrder: Method = async (problem, options, work) => {
  const { fixed, exogenous } = problem
  const tables = tablesOf(problem)
  const team = work.team(restartJob, tables, options.threads)
  const rounds = new Rounds(tables, team, options.seed)
  const finish = new Finish(problem, options.top, options.seed, () => work.stopped())
  const start = options.start && startGraph(problem, options.start)
  const graphOf = (parents: number[][]): Graph => ({ parents, correlated: fixed.correlated })
  // The rounds' sums are not the scores of models with correlated residuals, or with families other than the normal.
  const approximate =
    hasFittedFamily(problem) || fixed.correlated.some((others, to) => !exogenous[to] && others.length > 0)
  const first = problem.first && startGraph(problem, toArcs(graphOf(problem.first), problem.names))
  const offer = ({ parents, score }: Reached): boolean =>
    finish.offer(graphOf(parents), approximate ? undefined : problem.baseScore + score)
  const explored = (): number => rounds.explored + finish.explored
  let reported = Infinity
  const report = (): void => {
    const [best] = finish.candidates
    const done = options.restarts ? rounds.restarts / options.restarts : undefined
    work.report({ explored: explored(), done, best: best && best.score < reported ? best : undefined })
    reported = Math.min(reported, best?.score ?? Infinity)
  }

  try {
    const most = options.restarts ?? Infinity
    await rounds.open([...(start ? [start.parents] : []), first?.parents ?? 'predictable'])
    for (let round = 1, mendAt = 1, offered = Infinity; ; round++) {
      const { leader } = rounds
      // A search that is stopped must have a model that honours the knowledge. Mending is slow, so it grows rarer.
      if (leader.score < offered - TIE && !offer(leader) && round >= mendAt) {
        finish.mend(graphOf(leader.parents))
        mendAt = 4 * round
      }
      offered = leader.score
      report()
      if (work.stopped() || (options.restarts === undefined ? rounds.settled : rounds.restarts >= most)) break
      await rounds.next(most - rounds.restarts)
    }
    if (options.restarts === undefined && rounds.isDeep && !work.stopped())
      await rounds.open(rearranged(problem, rounds.leader.parents, () => work.stopped()))
  } finally {
    team.close()
  }

  const { leader, rivals } = rounds
  const steers = !offer(leader) || approximate
  if (options.top > 1 || steers) rivals.forEach(offer)
  if (start) finish.offer(start)
  if (steers) {
    const [best, ...others] = [leader, ...rivals.slice(1, 3)].map(({ parents }) => graphOf(parents))
    finish.steer([best, ...(start ? [start] : []), ...others, fixed], report)
  }
  if (options.top > 1 || steers) finish.listNeighbours()
  // The climb adds up changes; the ranking gets scores that are computed whole.
  const candidates = finish.candidates.map(({ graph }) => ({ graph, score: scoreGraph(problem, graph) }))
  return { candidates, explored: Math.max(explored(), candidates.length), optimal: false }
}

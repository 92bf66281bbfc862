import type { Graph } from '../../model/graph.ts'
import type { Method } from '../method.ts'
import type { Problem } from '../problem.ts'
import { scoreGraph } from '../score.ts'
import { startGraph } from '../start.ts'
import type { Tables } from './families.ts'
import { Finish } from './finish.ts'
import { restartJob } from './restart.ts'
import { Rounds } from './rounds.ts'

/** Searches over causal orders, with restarts, for any number of variables. docs/methods.md describes it. */
export const searchOrder: Method = async (problem, options, work) => {
  const { fixed, exogenous } = problem
  const deadline = Date.now() + 1000 * (options.timeLimit ?? Infinity)
  const team = work.team(restartJob, { tables: tablesOf(problem), deadline }, options.threads)
  const rounds = new Rounds(problem, team, options.seed)
  const finish = new Finish(problem, options.top, options.seed, () => work.stopped())
  const start = options.start && startGraph(problem, options.start)
  const graphOf = (parents: number[][]): Graph => ({ parents, correlated: fixed.correlated })
  const correlated = fixed.correlated.some((others, term) => others.length > 0 && !exogenous[term])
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
    await rounds.open(start?.parents)
    for (let offered = Infinity; ;) {
      if (rounds.best.score < offered - 1e-6)
        finish.offer(graphOf(rounds.best.families.map(({ parents }) => parents)))
      offered = rounds.best.score
      report()
      if (work.stopped() || (options.restarts === undefined ? rounds.settled : rounds.restarts >= most)) break
      await rounds.next(most - rounds.restarts)
    }
  } finally {
    team.close()
  }

  const [best, ...rivals] = rounds.models.map(graphOf)
  const honoured = finish.offer(best)
  if (options.top > 1 || !honoured) for (const graph of rivals) if (!work.stopped()) finish.offer(graph)
  if (start) finish.offer(start)
  if (!honoured || correlated)
    finish.steer([best, ...(start ? [start] : []), ...rivals.slice(1, 3), fixed], report)
  if (options.top > 1 || !honoured || correlated) finish.listNeighbours()
  // The climb adds up changes; the ranking gets scores that are computed whole.
  const candidates = finish.candidates.map(({ graph }) => ({ graph, score: scoreGraph(problem, graph) }))
  return { candidates, explored: explored(), optimal: false }
}

/** Only this much is copied to each thread. */
function tablesOf(problem: Problem): Tables {
  const { size, n, correlation, penalty, maxParents, exogenous, needs, mayCause, priorCharge, fixed } =
    problem
  return { size, n, correlation, penalty, maxParents, exogenous, needs, mayCause, priorCharge, fixed }
}

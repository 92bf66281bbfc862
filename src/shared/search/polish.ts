import { violation } from '../knowledge/check.ts'
import type { Graph } from '../model/graph.ts'
import { randomSource } from '../random.ts'
import { Climb, type ClimbRules } from './hidden/climb.ts'
import { Finalists } from './hidden/finalists.ts'
import { addsCorrelation } from './hidden/moves.ts'
import { partnersOf } from './hidden/partners.ts'
import { restart } from './hidden/restart.ts'
import { newLedger } from './hidden/scored-graph.ts'
import type { Candidate } from './method.ts'
import type { Problem } from './problem.ts'
import { repair } from './repair.ts'
import { scoreGraph } from './score.ts'

/** In the ledger's units: about a tenth of a second. */
const BUDGET = 600_000

/**
 * The best `top` classes that climbs from `starts` meet, by the whole score and under all the knowledge. Only causes
 * change. It serves where tables of families cannot: with required correlation arcs, or until they are built.
 */
export function polish(
  problem: Problem,
  starts: readonly Graph[],
  top: number,
  restarts: number,
  stopped: () => boolean,
): Candidate[] {
  const finalists = new Finalists(problem, top)
  const offer = (graph: Graph, score: number): void => {
    finalists.offer(graph, score, score, () => violation(problem, graph) === 0)
  }
  const ledger = newLedger()
  const random = randomSource(1)
  const variables = [...problem.exogenous.keys()].filter((term) => !problem.exogenous[term])
  for (const start of starts) {
    const repaired = repair(problem, start, stopped)
    if (!repaired || variables.length === 0) break
    offer(repaired.graph, repaired.score)
    const rules: ClimbRules = {
      ledger,
      partners: partnersOf(problem, start),
      allows: (move) => !addsCorrelation(move),
      margin: 0,
      halted: () => ledger.spent > BUDGET || stopped(),
      onScored(climb, move, change) {
        if (climb.score + change < finalists.bar)
          climb.after(move, (graph) => offer(graph, climb.score + change))
      },
    }
    const climb = new Climb(problem, repaired.graph, rules)
    climb.descend(start.parents.keys())
    for (let count = 0; count < restarts && !rules.halted(); count++) restart(climb, variables, random)
    if (rules.halted()) break
  }
  return finalists.all.map(({ graph }) => ({ graph, score: scoreGraph(problem, graph) }))
}

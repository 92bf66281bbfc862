import { violation } from '../../knowledge/check.ts'
import { arcCount, copyGraph } from '../../model/graph.ts'
import { randomSource } from '../../random.ts'
import type { Work } from '../../work.ts'
import type { Candidate, Found, SearchStep } from '../method.ts'
import type { SearchOptions } from '../options.ts'
import type { Problem } from '../problem.ts'
import { scoreGraph } from '../score.ts'
import { Climb, type ClimbRules } from './climb.ts'
import { Finalists } from './finalists.ts'
import { addsCorrelation } from './moves.ts'
import { doubtWarnings, marginFor, shieldedArcs } from './margin.ts'
import { partnersOf } from './partners.ts'
import { restart, tryFrom } from './restart.ts'
import { newLedger } from './scored-graph.ts'

/** Restarts for each pair that may share a hidden cause, and their most. */
const RESTARTS = { perPair: 2, most: 24 }
/** How many of the first stage's models to start from. */
const STARTS = 3
/** In the ledger's units. */
const BUDGET = { base: 150_000, perArc: 600 }

/**
 * The second stage of `auto`: from the first stage's best models, climbs by adding, removing, reversing and
 * retyping arcs, with restarts (Nowzohour et al. 2017). It runs on one thread and counts work, never seconds.
 */
export async function searchHidden(
  problem: Problem,
  first: Found,
  options: SearchOptions,
  work: Work<SearchStep>,
): Promise<Found> {
  const open = openVariables(problem)
  if (open.length === 0 || work.stopped()) return first

  const starts = first.candidates.length > 0 ? first.candidates.map(({ graph }) => graph) : [problem.fixed]
  const finalists = new Finalists(problem, options.top)
  for (const { graph, score } of first.candidates) finalists.offer(graph, score, score, () => true)
  const known = new Set(finalists.all)

  const ledger = newLedger()
  const budget = BUDGET.base + BUDGET.perArc * arcCount(starts[0])
  let reported = finalists.all[0]?.cost ?? Infinity
  /** The best score met, margins or no. */
  let lowest: Candidate = { graph: starts[0], score: reported }
  const rules: ClimbRules = {
    ledger,
    partners: partnersOf(problem, starts[0]),
    margin: marginFor(problem, starts[0]),
    halted: () => ledger.spent > budget || work.stopped(),
    onScored(climb, move, change) {
      const cost = climb.cost + change + climb.marginOf(move)
      const score = climb.score + change
      if (cost < finalists.bar || score < lowest.score)
        climb.after(move, (graph) => {
          const admitted = (): boolean => !problem.bindsModels || violation(problem, graph) === 0
          if (cost < finalists.bar) finalists.offer(graph, score, cost, admitted)
          if (score < lowest.score && admitted()) lowest = { graph: copyGraph(graph), score }
        })
    },
  }
  const report = (): void => {
    const best = finalists.all[0]
    const improved = best !== undefined && best.cost < reported
    if (improved) reported = best.cost
    work.report({
      stage: 'hidden',
      explored: first.explored + ledger.scored,
      best: improved ? { graph: best.graph, score: scoreGraph(problem, best.graph) } : undefined,
    })
  }

  const random = randomSource(options.seed)
  const pairs = (open.length * (open.length - 1)) / 2
  const restarts = Math.min(RESTARTS.most, RESTARTS.perPair * pairs)
  for (const start of starts.slice(0, STARTS)) {
    if (rules.halted()) break
    const climb = new Climb(problem, start, rules)
    climb.descend(start.parents.keys())
    retypeShieldedArcs(problem, climb, rules)
    for (let count = 0; count < restarts / STARTS && !rules.halted(); count++) restart(climb, open, random)
    report()
  }

  const found = finalists.all
    .filter((finalist) => !known.has(finalist))
    .map(({ graph }): Candidate => ({ graph, score: scoreGraph(problem, graph) }))
  // A model that scores best only while its margins are left out has not made its case.
  const floor = finalists.all.length > 0 ? scoreGraph(problem, finalists.all[0].graph) : -Infinity
  const candidates = [...first.candidates, ...found.filter(({ score }) => score >= floor && score < Infinity)]
  candidates.sort((a, b) => a.score - b.score)
  return {
    ...first,
    candidates,
    explored: first.explored + ledger.scored,
    warnings: [...(first.warnings ?? []), ...doubtWarnings(problem, lowest, candidates[0])],
    optimal: first.optimal && candidates[0] === first.candidates[0],
  }
}

/** The variables that may share a hidden cause with another. */
function openVariables({ size, exogenous, mayCorrelate }: Problem): number[] {
  const measured = [...exogenous.keys()].filter((variable) => !exogenous[variable])
  return measured.filter((one) => measured.some((other) => mayCorrelate[one * size + other]))
}

/**
 * With causes alone, x → a ↔ b comes out as x → a → b with a spare arc x → b. Retyping a → b only pays once the
 * spare arcs are gone, so each arc whose ends share a cause is retyped on trial, and the rest follows.
 */
function retypeShieldedArcs(problem: Problem, climb: Climb, rules: ClimbRules): void {
  for (const { from, to } of shieldedArcs(problem, climb.graph)) {
    if (rules.halted()) return
    const move = climb.moves(from, to).find(addsCorrelation)
    const change = move ? climb.change(move) : Infinity
    if (!move || change > 2 * problem.penalty) continue
    tryFrom(climb, () => {
      climb.take(move, change)
      return [move]
    })
  }
}

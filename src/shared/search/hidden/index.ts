import { violation } from '../../knowledge/check.ts'
import { arcCount } from '../../graph/graph.ts'
import type { Arc } from '../../graph/model.ts'
import { randomSource } from '../../numeric/random.ts'
import type { Work } from '../../work.ts'
import type { Candidate, Found, SearchStep } from '../method.ts'
import type { SearchOptions } from '../options.ts'
import type { Problem } from '../problem.ts'
import { scoreGraph } from '../score.ts'
import { startGraph } from '../start.ts'
import { Climb, type ClimbRules } from '../climb/climb.ts'
import { type Finalist, Finalists } from '../climb/finalists.ts'
import { addsCorrelation } from '../climb/moves.ts'
import { marginFor, shieldedArcs } from './margin.ts'
import { partnersOf } from '../climb/partners.ts'
import { restart, tryFrom } from '../climb/restart.ts'
import { newLedger } from '../climb/scored-graph.ts'

/** Restarts for each pair that may share a hidden cause, and their most. */
const RESTARTS = { perPair: 2, most: 24 }
/** How many of the first stage's models to start from, past three variables. */
const STARTS = 3
/** In the ledger's units. */
const BUDGET = { base: 150_000, perArc: 1200 }

const UNCOVERED =
  'The look for hidden common causes used up its budget before it had tried every arc. With fewer columns it goes further.'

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
  const rules: ClimbRules = {
    ledger,
    partners: partnersOf(problem, starts[0]),
    margin: marginFor(problem, starts[0]),
    halted: () => ledger.spent > budget || work.stopped(),
    onScored(climb, move, change) {
      const score = climb.score + change
      const cost = climb.cost + change + climb.marginOf(move)
      if (cost >= finalists.bar) return
      climb.after(move, (graph) =>
        finalists.offer(graph, score, cost, () => !problem.bindsModels || violation(problem, graph) === 0),
      )
    },
  }
  const scored = ({ graph }: Finalist): Candidate => ({ graph, score: scoreGraph(problem, graph) })

  const random = randomSource(options.seed)
  const pairs = (open.length * (open.length - 1)) / 2
  const climbs = starts.slice(0, pairs > 3 ? STARTS : 1)
  const restarts = Math.min(RESTARTS.most, RESTARTS.perPair * pairs) / climbs.length
  if (options.start) climbFromDrawn(problem, options.start, rules)
  let covered = false
  for (const start of climbs) {
    if (rules.halted()) break
    const climb = new Climb(problem, start, rules)
    climb.descend(start.parents.keys())
    retypeShieldedArcs(problem, climb, rules)
    covered ||= ledger.spent <= budget
    for (let count = 0; count < restarts && !rules.halted(); count++) restart(climb, open, random)
    const [leader] = finalists.all
    const best = leader && !known.has(leader) ? scored(leader) : undefined
    work.report({ stage: 'hidden', explored: first.explored + ledger.scored, best })
  }

  // A model that scores best only while its margins are left out has not made its case.
  const floor = finalists.all.length > 0 ? scored(finalists.all[0]).score : -Infinity
  const found = finalists.all.filter((finalist) => !known.has(finalist)).map(scored)
  const candidates = [...first.candidates, ...found.filter(({ score }) => score >= floor)]
  candidates.sort((a, b) => a.score - b.score)
  return {
    ...first,
    candidates,
    explored: first.explored + ledger.scored,
    optimal: first.optimal && candidates[0] === first.candidates[0],
    plain: first.candidates[0],
    warnings: [...(first.warnings ?? []), ...(covered || work.stopped() ? [] : [UNCOVERED])],
  }
}

/** Climbs from the user's model, whose correlation arcs the first stage left out. */
function climbFromDrawn(problem: Problem, arcs: readonly Arc[], rules: ClimbRules): void {
  const climb = new Climb(problem, startGraph(problem, arcs), rules)
  for (const { from, to } of arcs.filter(({ kind }) => kind === 'correlation')) {
    const [one, other] = [from, to].map((name) => problem.names.indexOf(name))
    const move = one >= 0 && other >= 0 ? climb.moves(one, other).find(addsCorrelation) : undefined
    const change = move ? climb.change(move) : Infinity
    if (move && change < Infinity) climb.take(move, change)
  }
  if (Number.isFinite(climb.score)) climb.descend(problem.names.keys())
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

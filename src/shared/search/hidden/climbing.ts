/** Hill climbing over models that have correlation arcs, which stand for hidden common causes (Nowzohour et al. 2017). */
import { arcCount, type Graph } from '../../graph/graph.ts'
import { type Link, linksOf } from '../../graph/link.ts'
import type { Arc } from '../../graph/model.ts'
import { violation } from '../../knowledge/check.ts'
import { randomSource } from '../../numeric/random.ts'
import type { Work } from '../../work.ts'
import { Climb, type ClimbRules } from '../climb/climb.ts'
import { Finalists } from '../climb/finalists.ts'
import { addsCorrelation } from '../climb/moves.ts'
import { partnersOf } from '../climb/partners.ts'
import { restart, tryFrom } from '../climb/restart.ts'
import { newLedger } from '../climb/scored-graph.ts'
import type { Candidate, Found, SearchStep } from '../method.ts'
import type { SearchOptions } from '../options.ts'
import type { Problem } from '../problem.ts'
import { startGraph } from '../start.ts'

/** Restarts for each pair that may share a hidden cause, and their most. */
const RESTARTS = { perPair: 2, most: 24 }
/** In the ledger's units. */
const BUDGET = { base: 150_000, perArc: 1200 }

export interface Climbed {
  leader?: Candidate
  /** The best models met that the first stage had not. */
  found: Candidate[]
  explored: number
  /** Every arc was tried within the budget. */
  covered: boolean
}

interface Course {
  /** Ends the climb. */
  enough?(leader: Candidate): boolean
  /** The arcs that it may add. */
  probable?(link: Link): boolean
  /** The first start is taken to a peak, whatever that costs. */
  toPeak?: boolean
}

/** Climbs by adding, removing, reversing and retyping arcs, with restarts (Nowzohour et al. 2017). */
export function climbFrom(
  problem: Problem,
  first: Found,
  starts: readonly Graph[],
  options: SearchOptions,
  work: Work<SearchStep>,
  { enough, probable, toPeak }: Course,
): Climbed {
  const finalists = new Finalists(problem, options.top)
  for (const { graph, score } of first.candidates) finalists.offer(graph, score, () => true)
  const known = new Set(finalists.all)
  let done = false
  const offer = (graph: Graph, score: number): void => {
    const [leader] = finalists.all
    finalists.offer(graph, score, () => !problem.bindsModels || violation(problem, graph) === 0)
    if (enough && finalists.all[0] !== leader) done = enough(finalists.all[0])
  }
  const ledger = newLedger()
  const budget = BUDGET.base + BUDGET.perArc * arcCount(starts[0])
  let limit = toPeak ? Infinity : budget
  const rules: ClimbRules = {
    ledger,
    partners: partnersOf(problem, starts[0]),
    allows: probable && ((move) => move.every((edit) => !edit.add || probable(edit))),
    halted: () => done || ledger.spent > limit || work.stopped(),
    onScored(climb, move, change) {
      const score = climb.score + change
      if (score < finalists.bar) climb.after(move, (graph) => offer(graph, score))
    },
  }

  const random = randomSource(options.seed)
  const open = openVariables(problem)
  const pairs = (open.length * (open.length - 1)) / 2
  const restarts = Math.min(RESTARTS.most, RESTARTS.perPair * pairs) / starts.length
  if (options.start) climbFromDrawn(problem, options.start, rules)
  let covered = false
  for (const start of starts) {
    if (rules.halted()) break
    const climb = new Climb(problem, start, rules)
    if (probable) offer(start, climb.score)
    climb.descend(start.parents.keys())
    limit = budget
    retypeShieldedArcs(problem, climb, rules)
    covered ||= ledger.spent <= budget
    for (let count = 0; count < restarts && !rules.halted(); count++) restart(climb, open, random)
    work.report({ stage: 'hidden', explored: first.explored + ledger.scored })
  }
  return {
    leader: finalists.all[0],
    found: finalists.all.filter((finalist) => !known.has(finalist)),
    explored: ledger.scored,
    covered: covered || work.stopped(),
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
export function openVariables({ size, exogenous, mayCorrelate }: Problem): number[] {
  const measured = [...exogenous.keys()].filter((variable) => !exogenous[variable])
  return measured.filter((one) => measured.some((other) => mayCorrelate[one * size + other]))
}

/** The causes that could be correlation arcs instead, and whose two ends share a cause. */
export function shieldedArcs({ size, mayCorrelate }: Problem, graph: Graph): Link[] {
  const { parents } = graph
  return linksOf(graph).filter(
    ({ from, to, kind }) =>
      kind === 'cause' &&
      mayCorrelate[from * size + to] &&
      parents[from].some((cause) => parents[to].includes(cause)),
  )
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

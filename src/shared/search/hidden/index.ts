import { violation } from '../../knowledge/check.ts'
import { arcCount, type Graph } from '../../graph/graph.ts'
import { changedGraph, hasLink, type Link, linksOf } from '../../graph/link.ts'
import type { Arc } from '../../graph/model.ts'
import { randomSource } from '../../numeric/random.ts'
import type { Work } from '../../work.ts'
import type { Candidate, Found, SearchStep } from '../method.ts'
import type { SearchOptions } from '../options.ts'
import type { Problem } from '../problem.ts'
import { scoreGraph } from '../score.ts'
import { startGraph } from '../start.ts'
import { Climb, type ClimbRules } from '../climb/climb.ts'
import { Finalists } from '../climb/finalists.ts'
import { addsCorrelation } from '../climb/moves.ts'
import { dataOrder, memberInOrder, ranksOf } from '../data-order.ts'
import { sameList } from '../../numeric/sorted-list.ts'
import { partnersOf } from '../climb/partners.ts'
import { restart, tryFrom } from '../climb/restart.ts'
import { newLedger } from '../climb/scored-graph.ts'
import { averageModels } from '../probabilities/index.ts'

/** Restarts for each pair that may share a hidden cause, and their most. */
const RESTARTS = { perPair: 2, most: 24 }
/** In the ledger's units. */
const BUDGET = { base: 150_000, perArc: 1200 }

/** With so few causes, and so few places where effects could cancel, chance seldom misleads the score. */
const FEW = { causes: 10, shielded: 2 }
const LEAST_PROBABLE = 2 / 3
/** The climb also starts from the best of this many models that the average drew. */
const DRAWS_TRIED = 20

const UNCOVERED =
  'The look for hidden common causes used up its budget before it had tried every arc. With fewer columns it goes further.'

/**
 * The second stage of `auto`. Real effects sometimes cancel, and a correlation arc then scores as well as a real hidden
 * cause would. So once a model with one takes the lead, the climb starts again with only those that the average over
 * models finds twice as likely as not. It runs on one thread and counts work, never seconds.
 */
export function searchHidden(
  problem: Problem,
  first: Found,
  options: SearchOptions,
  work: Work<SearchStep>,
): Found {
  if (openVariables(problem).length === 0 || work.stopped()) return first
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
  if (few || !free.leader || !leads(free.leader)) return merged(problem, first, [free])

  const stopped = (): boolean => work.stopped()
  work.report({ stage: 'averaging', explored: first.explored + free.explored })
  const average = averageModels(problem, start, { hidden: true, seed: options.seed, stopped })
  const probable = ({ from, to, kind }: Link): boolean =>
    kind === 'cause' ||
    (average.shares.correlations.get(Math.min(from, to) * problem.size + Math.max(from, to)) ?? 0) >
      LEAST_PROBABLE
  const likeliest = average.draws
    .filter((graph) => further(graph).some(probable))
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
  const bound = climbFrom(problem, first, starts, options, work, { probable })
  return { ...merged(problem, first, [bound, free]), average }
}

interface Climbed {
  leader?: Candidate
  /** The best models met that the first stage had not. */
  found: Candidate[]
  explored: number
  /** Every arc was tried within the budget. */
  covered: boolean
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

/** Climbs by adding, removing, reversing and retyping arcs, with restarts (Nowzohour et al. 2017). */
function climbFrom(
  problem: Problem,
  first: Found,
  starts: readonly Graph[],
  options: SearchOptions,
  work: Work<SearchStep>,
  { enough, probable }: { enough?(leader: Candidate): boolean; probable?(link: Link): boolean },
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
  const rules: ClimbRules = {
    ledger,
    partners: partnersOf(problem, starts[0]),
    allows: probable && ((move) => move.every((edit) => !edit.add || probable(edit))),
    halted: () => done || ledger.spent > budget || work.stopped(),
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
function openVariables({ size, exogenous, mayCorrelate }: Problem): number[] {
  const measured = [...exogenous.keys()].filter((variable) => !exogenous[variable])
  return measured.filter((one) => measured.some((other) => mayCorrelate[one * size + other]))
}

/** The causes that could be correlation arcs instead, and whose two ends share a cause. */
function shieldedArcs({ size, mayCorrelate }: Problem, graph: Graph): Link[] {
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

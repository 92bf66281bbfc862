/**
 * The exact search, by dynamic programming over sets of variables (Silander and Myllymäki 2006). `families.ts` tabulates
 * each variable's best allowed causes. `orders.ts` gives the optimum, and an exact bound on any model that holds a given
 * family. `classes.ts` builds the best classes from the families that this bound leaves, and `branching.ts` divides the
 * search wherever a model breaks the knowledge.
 */
import { InputError } from '../../errors.ts'
import { honours } from '../../knowledge/check.ts'
import type { Graph } from '../../graph/graph.ts'
import { counted, whole } from '../../text.ts'
import type { Work } from '../../work.ts'
import type { Candidate, Found, SearchStep } from '../method.ts'
import type { SearchOptions } from '../options.ts'
import { Finish } from '../climb/finish.ts'
import type { Problem } from '../problem.ts'
import { hasHiddenCause, scoreGraph } from '../score.ts'
import { Branching } from './branching.ts'
import { Families } from './families.ts'
import { finishes, Meter } from './meter.ts'
import { poolsAreWhole, tabledSteps, tabledVariables } from './tabled.ts'

/** The most memory that the tables may take: 24 variables, or up to 27 variables if some are exogenous. */
const MEMORY_LIMIT = 2 * 2 ** 30

/** The steps allowed for each of the proof and the runners-up, beyond those that the tables take. */
const BUDGET = 1.5e9

/** Branching that ends within this many steps needs no good model to bound it. */
const UNAIDED = 5e6

/** Tables of more steps than this take long enough to be stopped, so a local search first finds a model to keep. */
const LONG = 1e8

/** The tables of 20 variables, which take about a second. */
const QUICK_STEPS = 5.5e7

const UNPROVEN =
  'Under this knowledge there were too many cases to go through, so these models are the best found, not proven best.'
const RUNNERS_UP =
  'The first model is proven best. The others are the best found: there were too many cases to go through.'

function effectCount({ exogenous }: Problem): number {
  return exogenous.filter((flag) => flag === 0).length
}

/** The bytes of the tables: one over all variables; over the others, one for each variable with causes, and five more. */
export function exactMemory(problem: Problem): number {
  const count = effectCount(problem)
  return 8 * (2 ** problem.size + (count + 5) * 2 ** (count - 1))
}

/** About how many steps the tables take. */
export function exactSteps(problem: Problem): number {
  const count = effectCount(problem)
  return (9 + 1.5 * count) * 2 ** problem.size + 0.5 * count * 2 ** count + tabledSteps(problem)
}

/** The tables are quick to fill, and leave no possible cause out. */
export function isQuick(problem: Problem): boolean {
  return exactSteps(problem) <= QUICK_STEPS && poolsAreWhole(problem)
}

/** The provably best classes, among cause arcs, that honour the knowledge. */
export function searchExact(
  problem: Problem,
  options: SearchOptions,
  work: Work<SearchStep>,
  budget: number = BUDGET,
): Found {
  refuseIfTooLarge(problem)
  const { top } = options
  const stopped = (): boolean => work.stopped()
  const steps = exactSteps(problem)
  const climbed = (starts: Graph[]): Candidate[] => {
    const finish = new Finish(problem, top, options.seed, stopped)
    finish.steer(starts, () => {})
    if (top > 1) finish.listNeighbours()
    return scored(
      problem,
      finish.candidates.map(({ graph }) => graph),
    )
  }
  const early = steps > LONG ? climbed([problem.fixed]) : []
  const explored = (): number => Math.ceil(meter.spent / 8)
  let branching: Branching | undefined
  const meter = new Meter(() => {
    const done = Math.min(0.99, meter.spent / (top > 1 ? 2.7 * steps : steps))
    work.report({ stage: 'exact', explored: explored(), done, best: branching?.candidates()[0] ?? early[0] })
    return !stopped()
  })
  let relaxed = problem.fixed
  const built = finishes(() => {
    branching = new Branching(problem, new Families(problem, meter), meter)
    relaxed = branching.relaxedBest() ?? relaxed
  })
  if (!built || !branching)
    return {
      candidates: [...early, ...scored(problem, [problem.fixed])],
      explored: explored(),
      optimal: false,
    }

  const tree = branching
  const within = (classes: number, allowed: number): boolean => {
    meter.limit = meter.spent + allowed
    return finishes(() => tree.search(classes))
  }
  // With required correlation arcs the tables' scores are not the models', so nothing is proven and no other bounds them.
  if (hasHiddenCause(problem, problem.fixed)) {
    within(top, 3 * steps + UNAIDED)
    const graphs = tree.candidates().map(({ graph }) => graph)
    const polished = climbed([graphs[0] ?? relaxed, problem.fixed])
    return {
      candidates: [...polished, ...scored(problem, graphs)].sort(byScore),
      explored: explored(),
      optimal: false,
    }
  }
  let aided = false
  const settle = (classes: number, tables: number): boolean => {
    if (!aided && within(classes, tables + Math.min(UNAIDED, budget))) return true
    if (!aided) {
      const starts = [tree.candidates()[0]?.graph ?? relaxed, problem.fixed]
      for (const candidate of [...early, ...climbed(starts)]) tree.offer(candidate)
    }
    aided = true
    return !stopped() && within(classes, tables + budget)
  }
  const optimal = settle(1, steps)
  const exhausted = optimal && (top === 1 || settle(top, 3 * steps))
  const warnings = exhausted || stopped() ? [] : [optimal ? RUNNERS_UP : UNPROVEN]
  return {
    candidates: tree.candidates(),
    explored: explored(),
    optimal,
    among: proofRange(problem),
    exhausted: exhausted && poolsAreWhole(problem),
    warnings,
  }
}

function proofRange(problem: Problem): string {
  const { local, prepared } = problem
  const shaped = local.data.menus.some((menu) => menu.length > 0)
  const shortlisted = !poolsAreWhole(problem) || tabledVariables(problem).some((to) => local.isFitted(to))
  const models = shortlisted ? 'models of shortlisted causes' : 'models of causes'
  if (prepared.summary.linear) return models
  return `${models}, with the families and scales shown and ${shaped ? 'the curves and interactions that passed screening' : 'straight lines'}`
}

function byScore(one: Candidate, other: Candidate): number {
  return one.score - other.score
}

function scored(problem: Problem, graphs: readonly Graph[]): Candidate[] {
  return graphs
    .filter((graph) => honours(problem, graph))
    .map((graph) => ({ graph, score: scoreGraph(problem, graph) }))
}

function refuseIfTooLarge(problem: Problem): void {
  const bytes = exactMemory(problem)
  if (bytes <= MEMORY_LIMIT) return
  const needed =
    bytes < 2 ** 50 ? `${whole(Math.ceil(bytes / 2 ** 30))} GB` : 'more memory than any computer has'
  throw new InputError(
    `An exact search of ${counted(problem.size, 'variable')} needs ${needed}, and its limit is 2 GB, which is 24 variables. ` +
      'Use the method "auto" or "order", or leave some columns out.',
  )
}

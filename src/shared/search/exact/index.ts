import { InputError } from '../../errors.ts'
import { counted, whole } from '../../text.ts'
import type { Work } from '../../work.ts'
import type { Found, SearchStep } from '../method.ts'
import type { SearchOptions } from '../options.ts'
import type { Problem } from '../problem.ts'
import { scoreGraph } from '../score.ts'
import { Branching } from './branching.ts'
import { Families } from './families.ts'
import { finishes, Meter } from './meter.ts'

/** The most memory that the tables may take: 24 variables, or up to 27 terms if some are exogenous. */
export const EXACT_MEMORY_LIMIT = 2 * 2 ** 30

/** The steps allowed for each of the proof and the runners-up, beyond those that the tables take. */
const BUDGET = 1.5e9

/** The bytes of the tables: one over all terms, and over those with causes one each and five halves more. */
export function exactMemory({ size, exogenous }: Problem): number {
  const count = size - exogenous.reduce((sum, flag) => sum + flag, 0)
  return 8 * (2 ** size + (count + 5) * 2 ** (count - 1))
}

/** About how many steps the tables take. */
export function exactSteps({ size, exogenous }: Problem): number {
  const count = size - exogenous.reduce((sum, flag) => sum + flag, 0)
  return (9 + count) * 2 ** size + count * 2 ** count * (1 + Math.max(2, count - 8))
}

/** The provably best classes, among cause arcs, that honour the knowledge. */
export async function searchExact(
  problem: Problem,
  options: SearchOptions,
  work: Work<SearchStep>,
  budget: number = BUDGET,
): Promise<Found> {
  refuseIfTooLarge(problem)
  const steps = exactSteps(problem)
  let branching: Branching | undefined
  const explored = (): number => Math.round(meter.spent / 8)
  const meter = new Meter(() => {
    const done = Math.min(0.99, meter.spent / (options.top > 1 ? 2 * steps : steps))
    work.report({ stage: 'exact', explored: explored(), done, best: branching?.candidates()[0] })
    return !work.stopped()
  })
  const ready = finishes(() => {
    branching = new Branching(problem, new Families(problem, meter), meter)
    branching.solveRoot()
  })
  const within = (top: number, allowed: number): boolean => {
    meter.limit = meter.spent + allowed
    return ready && finishes(() => branching!.search(top))
  }
  const optimal = within(1, steps + budget)
  const exhausted = optimal && (options.top === 1 || within(options.top, 3 * steps + budget))
  const found = branching?.candidates() ?? []
  const hidden = problem.fixed.correlated.some(
    (others, term) => others.length > 0 && !problem.exogenous[term],
  )
  const graphs = [...found.map(({ graph }) => graph), problem.fixed]
  const candidates =
    hidden || !ready ? graphs.map((graph) => ({ graph, score: scoreGraph(problem, graph) })) : found
  return { candidates, explored: explored(), optimal: optimal && !hidden, exhausted }
}

function refuseIfTooLarge(problem: Problem): void {
  const bytes = exactMemory(problem)
  if (bytes <= EXACT_MEMORY_LIMIT) return
  const needed =
    bytes < 2 ** 50 ? `${whole(Math.ceil(bytes / 2 ** 30))} GB` : 'more memory than any computer has'
  const noun = problem.size === problem.data.variables.length ? 'variable' : 'term'
  throw new InputError(
    `An exact search of ${counted(problem.size, noun)} needs ${needed}, and its limit is 2 GB, which is 24 variables. ` +
      'Use the method "auto" or "order", or leave some columns out.',
  )
}

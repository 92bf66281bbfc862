/** Samples models with two Markov chains, until they agree or their budget of work is spent. */
import { arcCount, type Graph } from '../../graph/graph.ts'
import { randomSource } from '../../numeric/random.ts'
import type { Problem } from '../problem.ts'
import { Chain, type Space } from './chain.ts'
import { type Exact, KEPT, Record } from './record.ts'
import { type Average, Shares } from './shares.ts'

/**
 * In units of about a microsecond, and set so that sampling takes less time than the search did. That grows with the
 * variables within this range, and then with the arcs; and it is `shaped` times as long where no equation is straight.
 * On simulated problems of 200 and 500 variables, three times as much improves the Brier score by only 3% to 4%.
 */
const BUDGET = { perVariable: 4000, variables: [10, 25], perArc: 200, shaped: 2.5 }
/** The share of the budget, and the most sweeps, that pass before any is counted. The chains start at a peak, so few do. */
const WARM_UP = { share: 0.15, sweeps: 200 }
/** A stop leaves this share of the budget, and no budget leaves fewer sweeps: with less, a share would mean nothing. */
const AFTER_STOP = 0.1
const LEAST_SWEEPS = 20
/** But where the equations are so costly that those would take this many budgets, it stops, and every share is rough. */
const OVERRUN = 6
/** The chains are first compared after this many sweeps, since shorter ones agree by having met only their common start. */
const FIRST_CHECK = 1000
/** They have settled once they differ by no more than this on any arc, which leaves their mean within about 0.01. */
const SETTLED = 0.02

export function budgetFor({ size, local }: Problem, start: Graph, summed: boolean): number {
  const [fewest, most] = BUDGET.variables
  const plain = Math.max(
    BUDGET.perVariable * Math.max(fewest, Math.min(size, most)),
    BUDGET.perArc * arcCount(start),
  )
  const shaped = summed ? 0 : local.straight.filter((flag) => flag === 0).length / size
  return plain * (1 + (BUDGET.shaped - 1) * shaped)
}

export function sampleModels(
  space: Space,
  start: Graph,
  exact: Exact | undefined,
  { budget, seed, stopped }: { budget: number; seed: number; stopped(): boolean },
): Omit<Average, 'summed' | 'seconds'> {
  const { evidence, hidden } = space
  const records = [0, 1].map((at) => new Record(new Chain(space, start, randomSource(2 * seed + at)), exact))
  const isSpent = (share: number): boolean => evidence.spent > share * budget * (stopped() ? AFTER_STOP : 1)
  evidence.spent = 0
  for (let count = 0; count < WARM_UP.sweeps && !isSpent(WARM_UP.share); count++)
    for (const record of records) record.advance()
  let scant = false
  // Where all is summed, the chains run only for the models that they keep.
  for (let count = 1, check = exact && !hidden ? KEPT : FIRST_CHECK; ; count++) {
    for (const record of records) {
      record.advance()
      record.count()
    }
    scant = count < LEAST_SWEEPS && isSpent(OVERRUN)
    if (scant || (count >= LEAST_SWEEPS && isSpent(1))) break
    if (count < check) continue
    if (largestGap(records[0].shares(), records[1].shares()) <= SETTLED) break
    check *= 2
  }
  const halves = records.map((record) => record.shares())
  return {
    shares: new Shares().add(halves[0], 0.5).add(halves[1], 0.5),
    halves,
    scant: scant && !exact,
    draws: records.flatMap(({ draws }) => draws),
  }
}

function largestGap(one: Shares, other: Shares): number {
  let gap = 0
  for (const kind of ['causes', 'correlations'] as const)
    for (const arc of [...one[kind].keys(), ...other[kind].keys()])
      gap = Math.max(gap, Math.abs((one[kind].get(arc) ?? 0) - (other[kind].get(arc) ?? 0)))
  return gap
}

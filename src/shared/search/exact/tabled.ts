/** Variables whose equations are no plain regressions get a table of their own, over a pool of causes. */
import { forwardSelection } from '../../numeric/forward-selection.ts'
import type { Problem } from '../problem.ts'
import { familyScore, SHORTLISTED } from '../score.ts'
import type { Meter } from './meter.ts'
import { bitCount, bitsOf } from './subsets.ts'

const MOST_POOLED = 12
/** The steps of the plain tables that take a microsecond. */
const STEPS = 55

export function possibleCauses({ size, mayCause }: Problem, to: number): number[] {
  return [...Array(size).keys()].filter((from) => mayCause[from * size + to])
}

export function tabledVariables({ local, exogenous }: Problem): number[] {
  return [...exogenous.keys()].filter((variable) => !exogenous[variable] && !local.straight[variable])
}

/** No variable has more possible causes than its pool holds. */
export function poolsAreWhole(problem: Problem): boolean {
  return tabledVariables(problem).every((to) => possibleCauses(problem, to).length <= MOST_POOLED)
}

/** By the cost of a family that has half of its pool. Only some are fitted in a family other than the normal. */
export function tabledSteps(problem: Problem): number {
  const rough = problem.local.at('rough')
  return tabledVariables(problem).reduce((steps, to) => {
    const pool = possibleCauses(problem, to).slice(0, MOST_POOLED)
    const halves = [0, 1].map((side) => pool.filter((_, at) => at % 2 === side))
    const cost =
      halves.reduce((sum, half) => sum + rough.cost(to, half) + problem.local.cost(to, half) / 8, 0) / 2
    return steps + STEPS * (1 + cost) * 2 ** pool.length
  }, 0)
}

/** Its required causes, its neighbours in the first model, and then those that predict it best. */
export function poolOf(problem: Problem, to: number): number[] {
  const { size, n, correlation, fixed, first, local } = problem
  const possible = possibleCauses(problem, to)
  if (possible.length <= MOST_POOLED) return possible
  const ranked = new Set([
    ...fixed.parents[to],
    ...(first?.[to] ?? []),
    ...possible.filter((other) => first?.[other].includes(to)),
    ...forwardSelection(correlation, size, to, n, Math.log(n)),
    ...local.data.menus[to].flat(),
    ...possible.toSorted((a, b) => local.at('rough').score(to, [a]) - local.at('rough').score(to, [b])),
  ])
  const most = Math.max(MOST_POOLED, fixed.parents[to].length)
  return [...ranked]
    .filter((from) => possible.includes(from))
    .slice(0, most)
    .sort((a, b) => a - b)
}

/**
 * The score of each subset of the pool. Least squares scores them all. For another family it shortlists those that could
 * beat their own subsets, which are fitted; any other keeps its distance from its best subset.
 */
export function tableOf(problem: Problem, to: number, pool: readonly number[], meter: Meter): Float64Array {
  const { local, penalty, maxParents, fixed } = problem
  const fitted = local.isFitted(to)
  const rough = fitted ? { ...problem, local: local.at('rough') } : problem
  const required = fixed.parents[to].reduce((set, cause) => set | (1 << pool.indexOf(cause)), 0)
  const [scores, table] = [0, 1].map(() => new Float64Array(2 ** pool.length).fill(Infinity))
  const bestWithin = new Int32Array(scores.length).fill(-1)
  for (let set = required; set < scores.length; set = (set + 1) | required) {
    if (bitCount(set) > maxParents) continue
    const causes = bitsOf(set).map((bit) => pool[bit])
    meter.spend(STEPS * (1 + rough.local.cost(to, causes) + (fitted ? local.cost(to, causes) / 8 : 0)))
    table[set] = scores[set] = familyScore(rough, to, causes)
    if (!fitted) continue
    const subsets = bitsOf(set & ~required).map((bit) => bestWithin[set ^ (1 << bit)])
    const best = subsets.reduce(
      (one, other) => (scores[other] < scores[one] ? other : one),
      subsets[0] ?? set,
    )
    const behind = scores[set] - scores[best]
    bestWithin[set] = behind < 0 ? set : best
    table[set] =
      behind < SHORTLISTED * penalty || best === set ? familyScore(problem, to, causes) : table[best] + behind
  }
  return table
}

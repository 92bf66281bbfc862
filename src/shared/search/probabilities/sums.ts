/** The exact search's recursions with sums in place of minima (Koivisto and Sood 2004; Koivisto 2006), over causes alone. */
import { Families } from '../exact/families.ts'
import type { Meter } from '../exact/meter.ts'
import { lowestBit, bitCount, squeezed } from '../exact/subsets.ts'
import type { Problem } from '../problem.ts'
import type { Prior } from './prior.ts'
import { Shares } from './shares.ts'

/** A weight this many times e smaller than another adds nothing to it. */
const NEGLIGIBLE = 36

/** How many equations the sums range over. */
export function familyCount({ size, exogenous }: Problem): number {
  return exogenous.filter((flag) => flag === 0).length * 2 ** (size - 1)
}

/** Each cause's share of all models. Every table holds the logarithms of weights, which span far more than a double does. */
export function sumOverOrders(problem: Problem, { stages, surcharges, trust }: Prior, meter: Meter): Shares {
  const families = new Families(problem, meter)
  const { count, variables, limits } = families
  const all = 2 ** count - 1
  const effects = [...Array(count).keys()]
  const eachFamily = (effect: number, visit: (causes: number, place: number, weight: number) => void): void =>
    families.each(effect, limits, all ^ (1 << effect), (causes, score) =>
      visit(causes, squeezed(causes & all, effect), -(trust * score + surcharges[bitCount(causes)]) / 2),
    )
  const earlier = effects.map((effect) =>
    families.setOf(variables.slice(0, count).filter((other) => stages[other] < stages[variables[effect]])),
  )
  const mayFollow = (effect: number, set: number): boolean =>
    (set & (earlier[effect] | (1 << effect))) === earlier[effect]

  // For each variable and each set of the others: the weight of its equations when just those come before it.
  const within = effects.map((effect) => {
    const table = new Float64Array((all + 1) / 2).fill(-Infinity)
    eachFamily(effect, (_, place, weight) => (table[place] = logSum(table[place], weight)))
    return sumAlongBits(table, false, meter)
  })
  const [leading, trailing] = [0, 1].map(() => new Float64Array(all + 1).fill(-Infinity))
  leading[0] = trailing[all] = 0
  for (let set = 0, rest = all; set <= all; set++, rest--)
    for (let effect = 0; effect < count; effect++) {
      const [self, table] = [1 << effect, within[effect]]
      if (mayFollow(effect, set))
        leading[set | self] = logSum(leading[set | self], leading[set] + table[squeezed(set, effect)])
      if (mayFollow(effect, rest))
        trailing[rest] = logSum(trailing[rest], trailing[rest | self] + table[squeezed(rest, effect)])
    }

  const shares = new Shares()
  shares.total = 1
  for (const effect of effects) {
    // For each set of causes: the share of all the other variables' equations, over the orders in which it comes first.
    const around = within[effect].fill(-Infinity)
    for (let set = 0; set <= all; set++)
      if (mayFollow(effect, set))
        around[squeezed(set, effect)] = leading[set] + trailing[set | (1 << effect)] - leading[all]
    sumAlongBits(around, true, meter)
    const sums = new Float64Array(problem.size)
    eachFamily(effect, (causes, place, weight) => {
      if (weight + around[place] < -NEGLIGIBLE) return
      const share = Math.exp(weight + around[place])
      for (let rest = causes; rest !== 0; rest &= rest - 1) sums[lowestBit(rest)] += share
    })
    sums.forEach((sum, cause) => shares.causes.set(variables[cause] * problem.size + variables[effect], sum))
  }
  return shares
}

/** Replaces each set's weight by the sum over its subsets, or over its supersets. */
function sumAlongBits(table: Float64Array, supersets: boolean, meter: Meter): Float64Array {
  for (let bit = 1; bit < table.length; bit *= 2) {
    meter.spend(4 * table.length)
    for (let set = bit; set < table.length; set = (set + 1) | bit) {
      const into = supersets ? set ^ bit : set
      table[into] = logSum(table[set], table[set ^ bit])
    }
  }
  return table
}

function logSum(one: number, other: number): number {
  const gap = Math.abs(one - other)
  return gap < NEGLIGIBLE ? Math.max(one, other) + Math.log1p(Math.exp(-gap)) : Math.max(one, other)
}

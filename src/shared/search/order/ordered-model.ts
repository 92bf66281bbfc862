import type { Random } from '../../numeric/random.ts'
import { insertInOrder, remove } from '../../numeric/sorted-list.ts'
import type { Family } from './families.ts'

/**
 * A family for each variable, and an order in which every cause comes before its effects. The order is a real
 * number for each variable, so that one moves without shifting the others.
 */
export class OrderedModel {
  readonly families: Family[]
  /** Ascending. */
  readonly children: number[][]
  readonly places: Float64Array
  score = 0
  private readonly exogenous: Uint8Array

  /** The families must form no cycle. */
  constructor(families: Family[], exogenous: Uint8Array) {
    this.families = families
    this.exogenous = exogenous
    this.children = families.map(() => [])
    this.places = new Float64Array(families.length)
    for (const { variable, parents, score } of families) {
      for (const parent of parents) this.children[parent].push(variable)
      this.score += score
    }
    this.renumber()
  }

  /** Leaves the order to the caller. */
  replace(family: Family): void {
    const { variable, parents } = family
    const before = this.families[variable]
    const old = before.parents
    for (let i = 0, j = 0; i < old.length || j < parents.length;) {
      if (j === parents.length || (i < old.length && old[i] < parents[j]))
        remove(this.children[old[i++]], variable)
      else if (i === old.length || parents[j] < old[i]) insertInOrder(this.children[parents[j++]], variable)
      else {
        i++
        j++
      }
    }
    this.score += family.score - before.score
    this.families[variable] = family
  }

  /** Moves a variable to a random place after its causes and before its effects. */
  shuffle(variable: number, random: Random): void {
    if (this.exogenous[variable] === 1) return
    const { places } = this
    const parents = this.families[variable].parents
    const children = this.children[variable]
    let low = 0
    let high = 1
    for (let at = 0; at < parents.length; at++) low = Math.max(low, places[parents[at]])
    for (let at = 0; at < children.length; at++) high = Math.min(high, places[children[at]])
    if (high - low > 1e-9) places[variable] = low + (high - low) * random.uniform()
    else this.renumber()
  }

  /** Spreads the variables over (0, 1) in a causal order, and puts the exogenous ones at 0. False if there is a cycle. */
  renumber(): boolean {
    const { families, children, places } = this
    const waiting = families.map(({ parents }) => parents.length)
    const order: number[] = []
    for (let variable = 0; variable < waiting.length; variable++)
      if (waiting[variable] === 0) order.push(variable)
    for (let at = 0; at < order.length; at++) {
      const variable = order[at]
      places[variable] = this.exogenous[variable] === 1 ? 0 : (at + 1) / (waiting.length + 1)
      const effects = children[variable]
      for (let i = 0; i < effects.length; i++) if (--waiting[effects[i]] === 0) order.push(effects[i])
    }
    return order.length === waiting.length
  }

  /** Sets `flags` to 1 for the variable and all that it affects, and 0 elsewhere. */
  flagDescendants(variable: number, flags: Uint8Array): void {
    flags.fill(0)
    flags[variable] = 1
    const pending = [variable]
    while (pending.length > 0) {
      const effects = this.children[pending.pop()!]
      for (let at = 0; at < effects.length; at++)
        if (flags[effects[at]] === 0) {
          flags[effects[at]] = 1
          pending.push(effects[at])
        }
    }
  }

  /** Mends the order after a variable took causes that stood later. `descendants` flags it and all that it affects. */
  postpone(variable: number, descendants: Uint8Array, random: Random): void {
    const { places } = this
    let low = 0
    for (const parent of this.families[variable].parents) low = Math.max(low, places[parent])
    const old = places[variable]
    if (low < old) return
    // Squeezing them all towards 1 keeps their order, and moves none of them earlier.
    // The random part keeps two variables that follow one cause from sharing a place.
    const scale = (1 - low) / (1 - old) / (1.001 + 0.01 * random.uniform())
    if (scale * (1 - old) < 1e-4) this.renumber()
    else
      for (let other = 0; other < places.length; other++)
        if (descendants[other] === 1) places[other] = 1 - (1 - places[other]) * scale
  }
}

import { cholesky } from '../../algebra/flat.ts'
import { union } from '../../sorted-list.ts'
import { Families, type Family, type Tables } from './families.ts'
import { Selection } from './selection.ts'
import { TUNING } from './tuning.ts'

/** What becomes of two families when the arc between them is turned round. */
export interface Reversal {
  readonly oldCause: Family
  readonly oldEffect: Family
  /** The new family of the variable that was the cause. */
  readonly cause: Family
  readonly effect: Family
  /** The change in score. */
  readonly change: number
}

const REVERSAL_SLOTS = 2 ** 16

/** The two ways in which the search changes families. Each result depends on the arguments alone. */
export class Moves {
  readonly families: Families
  private readonly selection: Selection
  private readonly tables: Tables
  /** The latest reversal for each hash: a cache that cannot grow. */
  private readonly reversals: (Reversal | undefined)[] = new Array(REVERSAL_SLOTS).fill(undefined)
  private factor = new Float64Array(0)
  private readonly solved: Float64Array
  private readonly own: Float64Array
  private readonly gains: Float64Array
  private readonly rows: Int32Array

  constructor(tables: Tables) {
    this.tables = tables
    this.families = new Families(tables)
    this.selection = new Selection(tables)
    this.solved = new Float64Array(tables.size)
    this.own = new Float64Array(tables.size)
    this.gains = new Float64Array(tables.size)
    this.rows = new Int32Array(tables.size)
  }

  /**
   * Lets an effect pass its cause in the order. Each then needs no causes but those that either had
   * (Shachter 1986), so both choose from that small pool, and the cost does not grow with the variables.
   */
  reverse(oldCause: Family, oldEffect: Family): Reversal {
    const slot = (Math.imul(oldCause.id, 0x9e3779b1) + Math.imul(oldEffect.id, 0x85ebca6b)) >>> 16
    const known = this.reversals[slot]
    if (known !== undefined && known.oldCause === oldCause && known.oldEffect === oldEffect) return known
    const { selection, families } = this
    const pool = union(oldCause.parents, oldEffect.parents, oldCause.variable)
    const shared = pool.length
    pool.push(oldEffect.variable, oldCause.variable)
    selection.load(pool, shared)
    selection.save()
    const effect = families.get(oldEffect.variable, selection.choose(shared))
    selection.restore()
    selection.toggle(shared)
    const cause = families.get(oldCause.variable, selection.choose(shared + 1))
    const change = cause.score + effect.score - oldCause.score - oldEffect.score
    return (this.reversals[slot] = { oldCause, oldEffect, cause, effect, change })
  }

  /** The best family that is found by drawing causes from all the variables that `blocked` does not flag. */
  extend(family: Family, blocked: Uint8Array): Family {
    const { variable } = family
    for (let best = family; ;) {
      const pool = [
        ...best.parents,
        ...this.promising(best, blocked, TUNING.scanWidth, TUNING.scanGain),
        variable,
      ]
      this.selection.load(pool, best.parents.length)
      const next = this.families.get(variable, this.selection.choose(pool.length - 1))
      if (!(next.score < best.score)) return best
      best = next
    }
  }

  /** The few variables that would explain most of what a family leaves, with the terms that they need. */
  promising({ variable, parents }: Family, blocked: Uint8Array, most: number, share: number): number[] {
    const { correlation, size, n, penalty, mayCause, priorCharge, needs } = this.tables
    const { own, solved, gains, rows } = this
    const count = parents.length
    if (count * count > this.factor.length) this.factor = new Float64Array(4 * count * count)
    const factor = this.factor
    if (!cholesky(correlation, size, parents, factor)) return []
    for (let i = 0; i < count; i++) {
      rows[i] = parents[i] * size
      factor[i * count + i] = 1 / factor[i * count + i]
    }
    let residual = 1
    for (let i = 0; i < count; i++) {
      let sum = correlation[rows[i] + variable]
      for (let k = 0; k < i; k++) sum -= factor[i * count + k] * own[k]
      own[i] = sum * factor[i * count + i]
      residual -= own[i] * own[i]
    }
    const found: number[] = []
    const grouped: number[] = []
    for (let other = 0; other < size; other++) {
      if (blocked[other] === 1 || mayCause[other * size + variable] === 0) continue
      let variance = 1
      let covariance = correlation[variable * size + other]
      for (let i = 0; i < count; i++) {
        let sum = correlation[rows[i] + other]
        for (let k = 0; k < i; k++) sum -= factor[i * count + k] * solved[k]
        sum *= factor[i * count + i]
        solved[i] = sum
        variance -= sum * sum
        covariance -= sum * own[i]
      }
      if (variance < 1e-8) continue
      gains[other] =
        (n * covariance * covariance) / (variance * residual) -
        (priorCharge ? priorCharge[other * size + variable] : 0)
      if (needs[other].length > 0) grouped.push(other, ...needs[other])
      else if (gains[other] > share * penalty) found.push(other)
    }
    if (found.length > most) found.sort((a, b) => gains[b] - gains[a] || a - b).length = most
    return grouped.length === 0
      ? found
      : [...new Set([...found, ...grouped])].filter((term) => !parents.includes(term))
  }
}

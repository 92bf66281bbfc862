import { union } from '../../numeric/sorted-list.ts'
import { Families, type Family, type Tables } from './families.ts'
import { Scanner } from './scanner.ts'
import { Selection } from './selection.ts'
import { Refinement } from './refinement.ts'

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
  /** The latest reversal for each hash: a cache that cannot grow. */
  private readonly reversals: (Reversal | undefined)[] = new Array(REVERSAL_SLOTS).fill(undefined)
  private readonly scanner: Scanner
  private readonly refinement: Refinement

  constructor(tables: Tables) {
    this.families = new Families(tables)
    this.selection = new Selection(tables)
    this.scanner = new Scanner(tables)
    this.refinement = new Refinement(tables, this.families)
  }

  /**
   * Lets an effect pass its cause in the order. Each then needs no causes but those that either had,
   * so both choose from that small pool, and the cost does not grow with the variables.
   */
  reverse(oldCause: Family, oldEffect: Family): Reversal {
    const slot = (Math.imul(oldCause.id, 0x9e3779b1) + Math.imul(oldEffect.id, 0x85ebca6b)) >>> 16
    const known = this.reversals[slot]
    if (known !== undefined && known.oldCause === oldCause && known.oldEffect === oldEffect) return known
    const { selection, refinement } = this
    const pool = union(oldCause.parents, oldEffect.parents, oldCause.variable)
    const shared = pool.length
    pool.push(oldEffect.variable, oldCause.variable)
    selection.load(pool, shared)
    selection.save()
    const effect = refinement.of(selection.choose(shared), pool, shared)
    selection.restore()
    selection.toggle(shared)
    const cause = refinement.of(selection.choose(shared + 1), pool, shared + 1)
    const change = cause.score + effect.score - oldCause.score - oldEffect.score
    return (this.reversals[slot] = { oldCause, oldEffect, cause, effect, change })
  }

  /** What it took to refine a family, whatever was cached. */
  cost(family: Family): number {
    return family.cost * (family.parents.length + 2)
  }

  /** The best family that is found by drawing causes from all the variables that `blocked` does not flag. */
  extend(family: Family, blocked: Uint8Array): Family {
    const { variable } = family
    for (let best = family; ;) {
      const lines = [...best.parents, ...this.scanner.promising(best, blocked)]
      const others = this.refinement
        .unseen(variable)
        .filter((other) => !blocked[other] && !lines.includes(other))
      const pool = [...lines, ...others, variable]
      this.selection.load(pool, best.parents.length)
      const next = this.refinement.of(this.selection.choose(pool.length - 1), pool, pool.length - 1)
      if (!(next.score < best.score)) return best
      best = next
    }
  }
}

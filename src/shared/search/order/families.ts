import { regress } from '../../numeric/flat.ts'
import { sameList } from '../../numeric/sorted-list.ts'
import type { Problem } from '../problem.ts'

/** The part of a problem that scores and limits one equation at a time. */
export type Tables = Pick<
  Problem,
  | 'size'
  | 'n'
  | 'correlation'
  | 'penalty'
  | 'maxParents'
  | 'exogenous'
  | 'needs'
  | 'mayCause'
  | 'priorCharge'
  | 'fixed'
>

/** A variable with its causes. `Families` makes each once, so two are equal only if they are the same object. */
export interface Family {
  readonly id: number
  readonly variable: number
  /** Ascending. */
  readonly parents: number[]
  /** Its share of the model's score. */
  readonly score: number
  /** The next family with the same hash. */
  readonly next: Family | undefined
}

/** Scores that differ by less are equal: equivalent models differ by rounding. */
export const TIE = 1e-6

/** About 60 MB. */
const MOST_FAMILIES = 300_000

/** Every family met so far. A score depends on the family alone, never on the route by which a thread came to it. */
export class Families {
  private count = 0
  private readonly tables: Tables
  private readonly byHash = new Map<number, Family>()

  constructor(tables: Tables) {
    this.tables = tables
  }

  /** Its owner should start another, to keep memory bounded. */
  get isFull(): boolean {
    return this.count > MOST_FAMILIES
  }

  /** The family of each variable, given the causes of each. */
  all(parents: readonly number[][]): Family[] {
    return parents.map((causes, variable) => this.get(variable, causes))
  }

  /** Keeps `parents`, which must ascend and must not change afterwards. */
  get(variable: number, parents: number[]): Family {
    let hash = variable
    for (let at = 0; at < parents.length; at++)
      hash = Math.imul(hash ^ (hash >>> 13), 0x2c1b3c6d) + parents[at] + 1
    hash &= 0x3fffffff
    const first = this.byHash.get(hash)
    for (let known = first; known !== undefined; known = known.next)
      if (known.variable === variable && sameList(known.parents, parents)) return known
    const family = { id: this.count++, variable, parents, score: this.score(variable, parents), next: first }
    this.byHash.set(hash, family)
    return family
  }

  private score(variable: number, parents: readonly number[]): number {
    const { correlation, size, n, penalty, priorCharge } = this.tables
    // Collinear causes have no estimates, so they are charged and explain nothing.
    let score = n * Math.log(regress(correlation, size, variable, parents) ?? 1) + penalty * parents.length
    if (priorCharge) for (const parent of parents) score += priorCharge[parent * size + variable]
    return score
  }
}

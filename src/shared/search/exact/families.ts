import type { Graph } from '../../graph/graph.ts'
import type { Problem } from '../problem.ts'
import { anchorsOf } from '../variable-graph.ts'
import type { Meter } from './meter.ts'
import {
  BLOCK,
  bitCount,
  bitsOf,
  logDeterminants,
  lowerBySubsets,
  lowerSupersets,
  widened,
} from './subsets.ts'

/** For each variable that can have causes, the sets of those that it may not have and of those that it must. */
export interface Limits {
  banned: number[]
  required: number[]
}

/**
 * The score of every family: a variable with a set of causes. Sets are bit masks. The `count` variables that can
 * have causes take the low bits, and the exogenous terms the high ones.
 */
export class Families {
  readonly count: number
  /** The problem's index of each bit. */
  readonly terms: number[]
  /** The limits that the knowledge sets. */
  readonly limits: Limits
  private readonly problem: Problem
  private readonly meter: Meter
  /** A family scores the difference between the cost of its set with and without the variable. */
  private readonly costs: Float64Array
  private readonly priors: { bit: number; charge: number }[][]
  /** The most that priors can take off each variable's score. */
  private readonly bonuses: Float64Array
  private readonly needs: number[]
  private readonly anchors: number[] | undefined

  constructor(problem: Problem, meter: Meter) {
    const { size, exogenous, correlation, mayCause, priorCharge } = problem
    const terms = [...exogenous.keys()].sort((a, b) => exogenous[a] - exogenous[b])
    const effects = terms.filter((term) => !exogenous[term])
    this.problem = problem
    this.meter = meter
    this.terms = terms
    this.count = effects.length
    this.needs = terms.map((term) => this.setOf(problem.needs[term]))
    this.anchors = problem.variableOf && terms.map((term) => this.setOf(anchorsOf(problem, term)))
    this.limits = {
      banned: effects.map((to) => this.setOf(terms.filter((from) => !mayCause[from * size + to]))),
      required: effects.map((to) => this.setOf(problem.fixed.parents[to])),
    }
    this.priors = effects.map((to) =>
      terms
        .map((from, at) => ({ bit: 1 << at, charge: priorCharge?.[from * size + to] ?? 0 }))
        .filter(({ charge }) => charge !== 0),
    )
    this.bonuses = Float64Array.from(this.priors, (priors) =>
      priors.reduce((sum, { charge }) => sum + Math.max(0, -charge), 0),
    )
    const matrix = correlation.map(
      (_, at) => correlation[terms[Math.floor(at / size)] * size + terms[at % size]],
    )
    this.costs = logDeterminants(matrix, size, meter)
    this.addCharges()
  }

  setOf(terms: readonly number[]): number {
    return terms.reduce((set, term) => set | (1 << this.terms.indexOf(term)), 0)
  }

  /** A set of terms as the variables that they come from, which is what tells two diagrams apart. */
  variablesOf(causes: number): number {
    const { anchors } = this
    return anchors ? bitsOf(causes).reduce((set, bit) => set | anchors[bit], 0) : causes
  }

  graphOf(causes: readonly number[]): Graph {
    const parents: number[][] = this.terms.map(() => [])
    causes.forEach((set, variable) => {
      parents[this.terms[variable]] = bitsOf(set)
        .map((bit) => this.terms[bit])
        .sort((a, b) => a - b)
    })
    return { parents, correlated: [...this.problem.fixed.correlated] }
  }

  /** Not a number, or +∞, where there are too many causes; either fails every comparison that seeks a lower score. */
  score(variable: number, causes: number): number {
    let score = this.costs[causes | (1 << variable)] - this.costs[causes]
    const priors = this.priors[variable]
    for (let at = 0; at < priors.length; at++) if (causes & priors[at].bit) score += priors[at].charge
    return score
  }

  /** For each set of the other variables, the best score of a family drawn from it and the exogenous terms. */
  bestWithin(variable: number, limits: Limits): Float64Array {
    const table = new Float64Array(2 ** (this.count - 1)).fill(Infinity)
    this.eachExogenousSet(variable, limits, (exogenous) =>
      lowerBySubsets(table, this.meter, (first, end) =>
        this.offer(table, first, end, variable, exogenous, limits),
      ),
    )
    return table
  }

  /** The innermost loop. It nearly always ends at the first test, which no family that could lower the table fails. */
  private offer(
    table: Float64Array,
    first: number,
    end: number,
    variable: number,
    exogenous: number,
    limits: Limits,
  ): boolean {
    const { costs } = this
    const self = 1 << variable
    const bonus = this.bonuses[variable]
    let lowered = false
    // Adding 1 with the variable's own bit set carries over it.
    for (
      let place = first, causes = widened(first, variable) | exogenous;
      place < end;
      place++, causes = ((causes | self) + 1) & ~self
    ) {
      if (!(costs[causes | self] - costs[causes] - bonus < table[place])) continue
      const required = limits.required[variable]
      if ((causes & (limits.banned[variable] | required)) !== required) continue
      const score = this.score(variable, causes)
      if (score < table[place]) lowered = lowerSupersets(table, place, end, score)
    }
    return lowered
  }

  /** Visits each family within the limits whose causes, but for exogenous terms, are drawn from `among`. */
  each(
    variable: number,
    limits: Limits,
    among: number,
    visit: (causes: number, score: number) => void,
  ): void {
    const required = limits.required[variable] & ((1 << this.count) - 1)
    const optional = among & ~required & ~limits.banned[variable]
    this.eachExogenousSet(variable, limits, (exogenous) => {
      let visited = 0
      for (let set = optional; ; set = (set - 1) & optional) {
        const score = this.score(variable, set | required | exogenous)
        if (score < Infinity) visit(set | required | exogenous, score)
        if (set === 0) return this.meter.spend(4 * visited)
        if (++visited < BLOCK) continue
        this.meter.spend(4 * visited)
        visited = 0
      }
    })
  }

  /** Visits the sets of exogenous causes that are within the limits and closed under `needs`. */
  private eachExogenousSet(variable: number, limits: Limits, visit: (set: number) => void): void {
    const all = (2 ** this.terms.length - 1) & -(1 << this.count)
    const required = limits.required[variable] & all
    const optional = all & ~required & ~limits.banned[variable]
    const needy = bitsOf(all).filter((bit) => this.needs[bit] !== 0)
    for (let set = 0; ; set = (set - optional) & optional) {
      const causes = set | required
      this.meter.spend(8)
      if (needy.every((bit) => !(causes & (1 << bit)) || (this.needs[bit] & ~causes) === 0)) visit(causes)
      if (set === optional) return
    }
  }

  /** A set of k terms is charged for k(k − 1)/2 coefficients, so that the difference charges one for each cause. */
  private addCharges(): void {
    const { n, penalty, maxParents } = this.problem
    const { costs } = this
    const charges = Float64Array.from({ length: 32 }, (_, k) =>
      k > maxParents + 1 ? Infinity : (penalty * k * (k - 1)) / 2,
    )
    for (let first = 0; first < costs.length; first += BLOCK) {
      const end = Math.min(costs.length, first + BLOCK)
      this.meter.spend(end - first)
      for (let set = first; set < end; set++) costs[set] = n * costs[set] + charges[bitCount(set)]
    }
  }
}

import type { Graph } from '../../../graph/graph.ts'
import { PathCoefficients } from '../../../knowledge/prediction.ts'

/**
 * The correlations that a model predicts, kept so that one more arc recomputes only the rows of its target and of
 * the target's descendants: no path between other variables can use it. Correlation arcs must join only variables without causes.
 */
export class Predictions {
  private readonly correlation: Float64Array
  private readonly size: number
  private readonly coefficients: PathCoefficients
  /** `working` differs from `base` only in the rows and columns of the target and its descendants. */
  private readonly base: Float64Array
  private readonly working: Float64Array
  /** Each variable's path coefficients, and the number of independent groups among its causes. */
  private readonly weights: Float64Array[]
  private readonly groups: Int32Array
  private readonly changed: Float64Array
  private readonly order: Int32Array
  /** The variables that the target does not affect, then the target and the rest, each part in causal order. */
  private readonly sequence: Int32Array
  private unaffected = 0
  /** The squared error in those rows before any modification, or undefined while they are untouched. */
  private affectedError: number | undefined
  private readonly flags: Uint8Array
  private parents: number[][] = []

  constructor(correlation: Float64Array, size: number) {
    this.correlation = correlation
    this.size = size
    this.coefficients = new PathCoefficients(correlation, size)
    this.base = new Float64Array(size * size).map((_, at) => Number(at % (size + 1) === 0))
    this.working = this.base.slice()
    this.weights = Array.from({ length: size }, () => new Float64Array(size))
    this.groups = new Int32Array(size)
    this.changed = new Float64Array(size)
    this.order = new Int32Array(size)
    this.sequence = new Int32Array(size)
    this.flags = new Uint8Array(size)
  }

  /** Returns the model's squared error, summed over all pairs. */
  reset(graph: Graph): number {
    const { size, order, flags, working } = this
    this.parents = graph.parents
    this.affectedError = undefined
    for (let variable = 0; variable < size; variable++) flags[variable] = 0
    for (let variable = 0, placed = 0; variable < size; variable++) placed = this.place(variable, placed)
    let error = 0
    for (let at = 0; at < size; at++) {
      const variable = order[at]
      const causes = graph.parents[variable]
      this.groups[variable] = this.coefficients.solve(working, variable, causes, this.weights[variable])
      error += this.predictRow(graph, order, at, this.weights[variable])
    }
    this.base.set(working)
    return error
  }

  /** Flags the target and its descendants. */
  aim(target: number): Uint8Array {
    const { size, order, sequence, flags } = this
    if (this.affectedError !== undefined) this.working.set(this.base)
    this.affectedError = undefined
    let count = 0
    for (let at = 0; at < size; at++) {
      const variable = order[at]
      const causes = this.parents[variable]
      let affected = variable === target ? 1 : 0
      for (let i = 0; i < causes.length; i++) affected |= flags[causes[i]]
      flags[variable] = affected
      if (affected === 0) sequence[count++] = variable
    }
    this.unaffected = count
    for (let at = 0; at < size; at++) if (flags[order[at]] === 1) sequence[count++] = order[at]
    return flags
  }

  /** What the graph, with its new arcs at the target, adds to the squared error. */
  errorChange(graph: Graph): number {
    const { size, sequence, working, unaffected } = this
    let change = -(this.affectedError ??= this.errorFrom(unaffected))
    for (let at = unaffected; at < size; at++) {
      const variable = sequence[at]
      // An arc can only join groups of causes, so an equation that has one group keeps its coefficients.
      const stays = at > unaffected && this.groups[variable] === 1
      if (!stays) this.coefficients.solve(working, variable, graph.parents[variable], this.changed)
      change += this.predictRow(graph, sequence, at, stays ? this.weights[variable] : this.changed)
    }
    return change
  }

  private errorFrom(first: number): number {
    const { size, sequence, base, correlation } = this
    let error = 0
    for (let at = first; at < size; at++)
      for (let earlier = 0; earlier < at; earlier++) {
        const pair = sequence[at] * size + sequence[earlier]
        error += (base[pair] - correlation[pair]) * (base[pair] - correlation[pair])
      }
    return error
  }

  /** Predicts the correlations of the variable at `at` with those before it, and returns their squared error. */
  private predictRow(graph: Graph, sequence: Int32Array, at: number, weights: Float64Array): number {
    const { size, working, correlation } = this
    const variable = sequence[at]
    const causes = graph.parents[variable]
    const isCorrelated = graph.correlated[variable].length > 0
    // Most equations have one or two causes, whose rows and weights are then read once.
    const count = causes.length
    const firstRow = count > 0 ? causes[0] * size : 0
    const secondRow = count > 1 ? causes[1] * size : 0
    const firstWeight = count > 0 ? weights[0] : 0
    const secondWeight = count > 1 ? weights[1] : 0
    let error = 0
    for (let earlier = 0; earlier < at; earlier++) {
      const other = sequence[earlier]
      let sum = firstWeight * working[firstRow + other] + secondWeight * working[secondRow + other]
      for (let i = 2; i < count; i++) sum += weights[i] * working[causes[i] * size + other]
      if (isCorrelated) sum = this.fromUncaused(graph, variable, other)
      working[variable * size + other] = working[other * size + variable] = sum
      const miss = sum - correlation[variable * size + other]
      error += miss * miss
    }
    return error
  }

  /** A variable without causes reaches another by a correlation arc, or enters it from one of its causes. */
  private fromUncaused({ parents, correlated }: Graph, variable: number, other: number): number {
    const { size, working } = this
    const causes = parents[other]
    if (causes.length === 0)
      return correlated[variable].includes(other) ? this.correlation[variable * size + other] : 0
    let sum = 0
    for (let i = 0; i < causes.length; i++)
      sum += this.weights[other][i] * working[variable * size + causes[i]]
    return sum
  }

  /** Puts the variable in `order` after its ancestors. Returns how many are placed. */
  private place(variable: number, placed: number): number {
    if (this.flags[variable] === 1) return placed
    this.flags[variable] = 1
    const causes = this.parents[variable]
    for (let at = 0; at < causes.length; at++) placed = this.place(causes[at], placed)
    this.order[placed] = variable
    return placed + 1
  }
}

import type { Graph } from '../../model/graph.ts'
import { PathCoefficients } from '../../model/prediction.ts'

/**
 * The correlations that a model predicts, kept so that one more arc recomputes only the rows of its target and of
 * the target's descendants: no path between other variables can use it. Correlation arcs must join only variables without causes.
 */
export class Predictions {
  private readonly correlation: Float64Array
  private readonly size: number
  private readonly coefficients: PathCoefficients
  /** Equal between calls: `working` takes a modification and is then put back. */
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
    const { size, order, flags, working, base, correlation } = this
    this.parents = graph.parents
    for (let variable = 0; variable < size; variable++) flags[variable] = 0
    for (let variable = 0, placed = 0; variable < size; variable++) placed = this.place(variable, placed)
    let error = 0
    for (let at = 0; at < size; at++) {
      const variable = order[at]
      const causes = graph.parents[variable]
      this.groups[variable] = this.coefficients.solve(working, variable, causes, this.weights[variable])
      this.predictRow(graph, order, at, this.weights[variable])
      for (let earlier = 0; earlier < at; earlier++) {
        const pair = variable * size + order[earlier]
        base[pair] = base[order[earlier] * size + variable] = working[pair]
        error += (working[pair] - correlation[pair]) ** 2
      }
    }
    return error
  }

  /** Flags the target and its descendants. */
  aim(target: number): Uint8Array {
    const { size, order, sequence, flags } = this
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
    const { size, sequence, working, base, correlation, unaffected } = this
    for (let at = unaffected; at < size; at++) {
      const variable = sequence[at]
      // An arc can only join groups of causes, so an equation that has one group keeps its coefficients.
      const stays = at > unaffected && this.groups[variable] === 1
      if (!stays) this.coefficients.solve(working, variable, graph.parents[variable], this.changed)
      this.predictRow(graph, sequence, at, stays ? this.weights[variable] : this.changed)
    }
    let change = 0
    for (let at = unaffected; at < size; at++)
      for (let earlier = 0; earlier < at; earlier++) {
        const pair = sequence[at] * size + sequence[earlier]
        const before = base[pair]
        change += (working[pair] - before) * (working[pair] + before - 2 * correlation[pair])
        working[pair] = working[sequence[earlier] * size + sequence[at]] = before
      }
    return change
  }

  /** The predictions between the variable at `at` and those before it. */
  private predictRow(graph: Graph, sequence: Int32Array, at: number, weights: Float64Array): void {
    const { size, working } = this
    const variable = sequence[at]
    const causes = graph.parents[variable]
    const correlated = graph.correlated[variable]
    for (let earlier = 0; earlier < at; earlier++) {
      const other = sequence[earlier]
      let sum = 0
      if (correlated.length === 0)
        for (let i = 0; i < causes.length; i++) sum += weights[i] * working[causes[i] * size + other]
      else if (correlated.includes(other)) sum = this.correlation[variable * size + other]
      else {
        // It has no causes, so its paths enter the other variable from one of that variable's causes.
        const theirs = graph.parents[other]
        for (let i = 0; i < theirs.length; i++)
          sum += this.weights[other][i] * working[variable * size + theirs[i]]
      }
      working[variable * size + other] = working[other * size + variable] = sum
    }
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

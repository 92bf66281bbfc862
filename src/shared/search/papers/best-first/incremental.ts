import { regress } from '../../../numeric/flat.ts'
import type { Graph } from '../../../graph/graph.ts'
import { adjusted, heuristicValue } from '../../../knowledge/heuristics.ts'
import type { Problem } from '../../problem.ts'
import { logOdds, type Measurer, type Measures, noMeasures } from './evaluation.ts'
import type { Weights } from './options.ts'
import { Predictions } from './predictions.ts'

/** Sums from which the measures follow. */
interface Totals {
  error: number
  explained: number
  rSquared: number
  adjustedRSquared: number
  links: number
  linkCorrelation: number
  variables: number
  prior: number
}

/**
 * Measures a modification by what it changes: one regression for R², and the predicted correlations of the target
 * and its descendants. Correlation arcs must join only variables without causes.
 */
export class Incremental implements Measurer {
  private readonly problem: Problem
  private readonly weights: Weights
  private readonly predictions: Predictions
  private readonly measures = noMeasures()
  private readonly base = noTotals()
  private readonly totals = noTotals()
  private readonly isOutcome: Uint8Array
  private readonly present: Uint8Array
  private readonly rSquared: Float64Array
  private target = 0

  constructor(problem: Problem, weights: Weights) {
    this.problem = problem
    this.weights = { ...weights }
    this.predictions = new Predictions(problem.correlation, problem.size)
    this.isOutcome = Uint8Array.from(problem.names, (_, term) => Number(problem.outcomes.includes(term)))
    this.present = new Uint8Array(problem.size)
    this.rSquared = new Float64Array(problem.size)
  }

  reset(graph: Graph): Measures {
    const { size, correlation } = this.problem
    const { base, present, isOutcome } = this
    base.error = this.predictions.reset(graph)
    base.prior = logOdds(this.problem, graph)
    base.explained =
      base.rSquared =
      base.adjustedRSquared =
      base.links =
      base.linkCorrelation =
      base.variables =
        0
    for (let to = 0; to < size; to++)
      present[to] = isOutcome[to] | Number(graph.parents[to].length + graph.correlated[to].length > 0)
    for (let to = 0; to < size; to++) {
      const causes = graph.parents[to]
      const others = graph.correlated[to]
      for (let at = 0; at < causes.length; at++) {
        present[causes[at]] = 1
        base.linkCorrelation += Math.abs(correlation[causes[at] * size + to])
      }
      for (let at = 0; at < others.length; at++)
        base.linkCorrelation += Math.abs(correlation[others[at] * size + to]) / 2
      base.links += causes.length + others.length / 2
      this.rSquared[to] = this.shareExplained(to, causes)
      this.count(base, to, this.rSquared[to], causes.length, 1)
    }
    for (let variable = 0; variable < size; variable++) base.variables += present[variable]
    return this.measured(graph, base)
  }

  aim(target: number): Uint8Array {
    this.target = target
    return this.predictions.aim(target)
  }

  modified(graph: Graph, source: number, correlates: boolean): Measures {
    const { size, correlation, priorCharge } = this.problem
    const { base, totals, target, present } = this
    totals.error = base.error + this.predictions.errorChange(graph)
    totals.explained = base.explained
    totals.rSquared = base.rSquared
    totals.adjustedRSquared = base.adjustedRSquared
    totals.links = base.links + 1
    totals.linkCorrelation = base.linkCorrelation + Math.abs(correlation[source * size + target])
    totals.variables = base.variables + 2 - present[target] - present[source]
    totals.prior = base.prior
    if (!correlates) {
      if (priorCharge) totals.prior -= priorCharge[source * size + target] / 2
      const causes = graph.parents[target]
      this.count(totals, target, this.rSquared[target], causes.length - 1, -1)
      this.count(totals, target, this.shareExplained(target, causes), causes.length, 1)
    }
    return this.measured(graph, totals)
  }

  /** R² is that of the outcomes, or where there is none, of every variable with causes. */
  private isExplained(variable: number, causes: number): boolean {
    return this.problem.outcomes.length > 0 ? this.isOutcome[variable] === 1 : causes > 0
  }

  private shareExplained(variable: number, causes: readonly number[]): number {
    const { correlation, size } = this.problem
    return this.isExplained(variable, causes.length)
      ? 1 - (regress(correlation, size, variable, causes) ?? 1)
      : 0
  }

  private count(totals: Totals, variable: number, share: number, causes: number, sign: number): void {
    if (!this.isExplained(variable, causes)) return
    totals.explained += sign
    totals.rSquared += sign * share
    totals.adjustedRSquared += sign * adjusted(share, causes, this.problem.n)
  }

  private measured(graph: Graph, totals: Totals): Measures {
    const { measures, problem, weights } = this
    measures.correlationError = totals.error
    measures.rSquared = totals.rSquared / Math.max(1, totals.explained)
    measures.adjustedRSquared = totals.adjustedRSquared / Math.max(1, totals.explained)
    measures.linkCorrelation = totals.linkCorrelation / Math.max(1, totals.links)
    measures.prior = totals.prior
    // What follows needs no statistics, and is counted afresh only where it is weighed.
    measures.arcs = totals.links
    measures.variables = totals.variables
    measures.size = measures.arcs + measures.variables
    measures.parsimony = measures.variables / Math.max(1, measures.arcs)
    if (weights.attenuation !== 0) measures.attenuation = heuristicValue('attenuation', graph, problem)
    if (weights.bandwidth !== 0) measures.bandwidth = heuristicValue('bandwidth', graph, problem)
    return measures
  }
}

function noTotals(): Totals {
  return {
    error: 0,
    explained: 0,
    rSquared: 0,
    adjustedRSquared: 0,
    links: 0,
    linkCorrelation: 0,
    variables: 0,
    prior: 0,
  }
}

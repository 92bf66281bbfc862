import { violation } from '../../knowledge/check.ts'
import { copyGraph, type Graph } from '../../graph/graph.ts'
import { areLinked, changedGraph } from '../../graph/link.ts'
import type { Method } from '../method.ts'
import type { Problem } from '../problem.ts'
import { type Equation, requireOutcome, selectCauses, soleModel } from './selection.ts'

/** Past this many measured predictors, their correlation arcs would bury the diagram and slow the fit. */
const MOST_CORRELATED = 12

/**
 * Stepwise regression, the control of Ballesteros (1994): each outcome on whatever may cause it, with one F
 * to enter and to stay. Like any regression it says nothing of how the predictors cause one another.
 */
export const searchStepwise: Method = (problem, options, work) => {
  requireOutcome(problem, 'Stepwise regression')
  const { size, mayCause, outcomes } = problem
  const { fToEnter } = options.stepwise
  const graph = copyGraph(problem.fixed)
  for (const outcome of outcomes) {
    if (work.stopped()) break
    const pool = [...graph.parents.keys()].filter(
      (variable) => mayCause[variable * size + outcome] && !areLinked(problem.fixed, variable, outcome),
    )
    selectCauses(
      problem,
      graph,
      outcome,
      pool,
      (smaller, larger) => partialF(problem, smaller, larger) - fToEnter,
    )
  }
  return soleModel(problem, withCorrelatedPredictors(problem, graph, fToEnter), work.stopped)
}

function partialF({ n }: Problem, smaller: Equation, larger: Equation): number {
  const gained =
    Math.expm1((smaller.misfit - larger.misfit) / n) / (larger.coefficients - smaller.coefficients)
  return gained * (n - larger.coefficients - 1)
}

/** A regression leaves its predictors free to correlate, as in Figure 1 of Cohen et al. (1993). */
function withCorrelatedPredictors(problem: Problem, start: Graph, fToEnter: number): Graph {
  const { size, n, correlation, exogenous, mayCorrelate, outcomes } = problem
  const predictors = [...new Set(outcomes.flatMap((outcome) => start.parents[outcome]))]
    .filter((variable) => !exogenous[variable])
    .sort((a, b) => a - b)
  if (predictors.length > MOST_CORRELATED) return start
  let graph = start
  for (const one of predictors)
    for (const other of predictors) {
      if (other >= one || !mayCorrelate[one * size + other] || areLinked(graph, one, other)) continue
      const alone = {
        causes: [other],
        misfit: n * Math.log(1 - correlation[one * size + other] ** 2),
        coefficients: 1,
      }
      if (partialF(problem, { causes: [], misfit: 0, coefficients: 0 }, alone) <= fToEnter) continue
      const joined = changedGraph(graph, [], [{ from: other, to: one, kind: 'correlation' }])
      if (!problem.bindsModels || violation(problem, joined) <= violation(problem, graph)) graph = joined
    }
  return graph
}

import { regress } from '../algebra/flat.ts'
import { causalOrder, type Graph } from './graph.ts'

/**
 * The path coefficients of one equation by the rule of Cohen et al. (1993, section 3): causes that depend on
 * one another share a regression, and a cause that depends on no other gets its plain correlation. Two
 * causes depend on each other where the model predicts a correlation between them.
 */
export function pathCoefficients(
  correlation: Float64Array,
  predicted: Float64Array,
  size: number,
  effect: number,
  causes: readonly number[],
): Float64Array {
  const coefficients = new Float64Array(causes.length)
  const waiting = new Set(causes)
  for (const first of waiting) {
    waiting.delete(first)
    const group = [first]
    for (const member of group)
      for (const other of waiting)
        if (predicted[member * size + other] !== 0 && waiting.delete(other)) group.push(other)
    const solution = new Float64Array(group.length)
    regress(correlation, size, effect, group, solution)
    group.forEach((cause, at) => (coefficients[causes.indexOf(cause)] = solution[at]))
  }
  return coefficients
}

/** The covariance of what two regressions leave; the plain correlation for variables without causes. */
export function residualCovariance(
  correlation: Float64Array,
  { parents }: Graph,
  one: number,
  other: number,
): number {
  const size = parents.length
  const [left, right] = [one, other].map((variable) => {
    const solution = new Float64Array(parents[variable].length)
    regress(correlation, size, variable, parents[variable], solution)
    return [[variable, 1], ...parents[variable].map((cause, at) => [cause, -solution[at]])]
  })
  let sum = 0
  for (const [i, a] of left) for (const [j, b] of right) sum += a * b * correlation[i * size + j]
  return sum
}

/**
 * The correlations that a model predicts, row by row: for each pair, the sum of its paths by Wright's rules.
 * A path that ends at the later of the two enters it from a cause or by a correlation arc, so no path is listed.
 */
export function predictCorrelations(graph: Graph, correlation: Float64Array): Float64Array {
  const size = graph.parents.length
  const order = causalOrder(graph)!
  const predicted = new Float64Array(size * size)
  const coefficients: Float64Array[] = []
  order.forEach((effect, position) => {
    const causes = graph.parents[effect]
    const weights = (coefficients[effect] = pathCoefficients(correlation, predicted, size, effect, causes))
    // What reaches each earlier variable through this one's correlation arcs.
    const shared = new Float64Array(graph.correlated[effect].length > 0 ? size : 0)
    for (const other of graph.correlated[effect])
      shared[other] = residualCovariance(correlation, graph, effect, other)
    for (let place = 0; place < position; place++) {
      const earlier = order[place]
      let sum = 0
      if (shared.length > 0) {
        graph.parents[earlier].forEach((cause, at) => (shared[earlier] += coefficients[earlier][at] * shared[cause]))
        sum = shared[earlier]
      }
      for (let at = 0; at < causes.length; at++) sum += weights[at] * predicted[causes[at] * size + earlier]
      predicted[effect * size + earlier] = predicted[earlier * size + effect] = sum
    }
    predicted[effect * size + effect] = 1
  })
  return predicted
}

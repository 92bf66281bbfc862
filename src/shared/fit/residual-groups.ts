import { correlatedGroups } from '../graph/graph.ts'
import { cholesky } from '../numeric/flat.ts'
import { tableOf } from './coefficients.ts'
import type { Estimation } from './estimated.ts'

/** Variables whose residuals correlate, with the Cholesky factor of those correlations. */
export interface ResidualGroup {
  members: number[]
  factor: Float64Array
}

/** The groups that correlation arcs join, each with only those of its members that are `included`. */
export function residualGroups(
  estimation: Estimation,
  included: (variable: number) => boolean,
): ResidualGroup[] {
  const { model, graph } = estimation
  const { byArc } = tableOf(estimation)
  return correlatedGroups(graph).flatMap((all) => {
    const members = all.filter(included)
    const count = members.length
    const places = new Map(members.map((member, at) => [model.variables[member], at]))
    const matrix = new Float64Array(count * count)
    if (count > 1)
      model.arcs.forEach(({ from, to, kind }, at) => {
        const [i, j] = [places.get(from), places.get(to)]
        // An arc with a category has no one correlation.
        if (kind === 'correlation' && i !== undefined && j !== undefined && byArc[at].length === 1)
          matrix[i * count + j] = matrix[j * count + i] = byArc[at][0].coefficient.standardized
      })
    // Correlations that were estimated pair by pair may not be possible together, and are then shrunk until they are.
    const factor = new Float64Array(count * count)
    const shrunk = (by: number): Float64Array =>
      matrix.map((value, at) => (at % (count + 1) === 0 ? 1 : by * value))
    let by = 1
    while (!cholesky(shrunk(by), count, [...members.keys()], factor)) by *= 0.95
    return count > 0 ? [{ members, factor }] : []
  })
}

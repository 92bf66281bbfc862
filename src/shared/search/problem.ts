import type { DataSummary } from '../data/prepared.ts'
import type { Knowledge } from '../knowledge/knowledge.ts'
import type { Graph } from '../model/graph.ts'

/**
 * All that a search sees, as plain data that can be sent to a thread. Indices are terms in the order of
 * their sorted names, so that ties break the same way whatever the order of the columns. Tables over
 * pairs are read at `from * size + to`.
 */
export interface Problem {
  size: number
  names: string[]
  /** The evidence that the score counts. */
  n: number
  correlation: Float64Array
  /** The charge for one coefficient. */
  penalty: number
  /** Added to the sum of n ln(standardised residual variance) + charges over variables that are not exogenous, gives the score. */
  baseScore: number
  /** No equation may hold more causes. */
  maxParents: number
  outcomes: number[]
  exogenous: Uint8Array
  /** The terms that must be causes wherever each term is one. Empty for a plain variable. */
  needs: number[][]
  mayCause: Uint8Array
  /** Pairs whose residuals a search may correlate. */
  mayCorrelate: Uint8Array
  /** What a likely or unlikely cause adds to the score; undefined without priors. */
  priorCharge?: Float64Array
  /** In every model: required arcs, and the correlation arcs chosen among exogenous variables. */
  fixed: Graph
  /** Some constraint binds whole models (paths, independences, ranges, `connected`), beyond the tables above. */
  bindsModels: boolean
  knowledge: Knowledge
  data: DataSummary
}

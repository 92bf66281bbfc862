/** Classic fits with missing values, by the EM algorithm (Dempster, Laird and Rubin 1977). */
import { presentValues } from '../../data/columns/profile.ts'
import { covarianceOf } from '../../numeric/covariance.ts'
import { logDeterminant } from '../../numeric/flat.ts'
import type { Moments } from '../../data/prepared.ts'
import { correlatedGroups, type Graph } from '../../graph/graph.ts'
import { expectedMoments, observedLogl } from './expectation.ts'
import { type Normal, type Pattern, type Patterns, patternsOf, patternsUnder } from './patterns.ts'
import { impliedCovariance, type Solution, solve } from './solution.ts'

const TOLERANCE = 1e-8
const MOST_FAILURES = 3

/**
 * The maximum-likelihood means and covariances of columns with gaps (NaN), by the EM algorithm. `n` counts the
 * rows that hold any value.
 */
export function emMoments(names: string[], columns: readonly Float64Array[]): Moments {
  const size = columns.length
  const means = new Float64Array(size)
  const sd = new Float64Array(size)
  const start: Normal = { means: new Float64Array(size), covariance: new Float64Array(size * size) }
  columns.forEach((column, i) => {
    const present = covarianceOf([presentValues(column)])
    means[i] = present.means[0] || 0
    sd[i] = Math.sqrt(present.covariance[0]) || 0
    start.covariance[i * size + i] = 1
  })
  const data = patternsOf({ columns, means, sd })
  // With no more rows than variables the likelihood has no maximum, and later steps only approach a singular matrix.
  const { normal } = maximise(
    data,
    start,
    (expected) => expected,
    data.n > size ? undefined : Math.min(5, data.n),
  )
  return {
    names,
    n: data.n,
    means: means.map((mean, i) => mean + sd[i] * normal.means[i]),
    covariance: normal.covariance.map((value, at) => value * sd[Math.floor(at / size)] * sd[at % size]),
  }
}

export interface FullInformation {
  solution: Solution
  /** The moments that the model implies. */
  normal: Normal
  /** The moments that the complete rows are expected to have under the model: those that its equations need. */
  expected: Normal
  gaps: Pattern[]
  logl: number
}

/** Full-information maximum likelihood: EM whose maximisation step is the complete-data fit. */
export function solveIncomplete(
  whole: Patterns,
  start: Normal,
  graph: Graph,
  order: readonly number[],
): FullInformation {
  const data = patternsUnder(whole, neighboursIn(graph))
  let solution = solve(start.covariance, graph, order)
  let failures = 0
  // With too few rows the likelihood has no maximum: the steps then fail, each at its full cost, or overflow.
  const fitted = ({ means, covariance }: Normal): Normal | undefined => {
    const next = solve(covariance, graph, order)
    const implied = impliedCovariance(next)
    if (!isCovariance(implied, data.size) || (!next.converged && ++failures > MOST_FAILURES)) return undefined
    solution = next
    return { means, covariance: implied }
  }
  const { normal, converged } = maximise(data, fitted(start) ?? start, fitted)
  const expected = expectedMoments(data, normal)
  return {
    solution: { ...solution, converged: converged && solution.converged },
    normal,
    expected,
    gaps: data.patterns,
    logl: observedLogl(data, normal, expected),
  }
}

/** The variables that share an equation with each, where correlated residuals make their equations one. */
function neighboursIn(graph: Graph): number[][] {
  const neighbours = graph.parents.map(() => new Set<number>())
  for (const members of correlatedGroups(graph)) {
    const family = [...new Set([...members, ...members.flatMap((member) => graph.parents[member])])]
    for (const one of family) for (const other of family) if (one !== other) neighbours[one].add(other)
  }
  return neighbours.map((others) => [...others])
}

function maximise(
  data: Patterns<Pattern>,
  start: Normal,
  fitted: (expected: Normal) => Normal | undefined,
  steps: number = Math.min(5000, 30 + 2e9 / data.size ** 3),
): { normal: Normal; converged: boolean } {
  let normal = start
  for (let step = 0; step < steps; step++) {
    const next = fitted(expectedMoments(data, normal))
    if (!next) break
    const change = Math.max(distance(next.means, normal.means), distance(next.covariance, normal.covariance))
    normal = next
    if (change < TOLERANCE) return { normal, converged: true }
  }
  return { normal, converged: false }
}

/** Positive definite but for rounding, which a diverging step's result is not. */
function isCovariance(matrix: Float64Array, size: number): boolean {
  const ridged = matrix.map((value, at) => (at % (size + 1) === 0 ? value + 1e-6 : value))
  return (
    logDeterminant(
      ridged,
      size,
      Array.from({ length: size }, (_, index) => index),
    ) > -Infinity
  )
}

function distance(one: Float64Array, other: Float64Array): number {
  return one.reduce((largest, value, at) => Math.max(largest, Math.abs(value - other[at])), 0)
}

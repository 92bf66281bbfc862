import { regress } from '../../numeric/flat.ts'
import type { Graph } from '../../graph/graph.ts'
import type { Problem } from '../problem.ts'

/** Up to this many measured variables every pair is tried, and up to more where the knowledge may call for any arc. */
const ALL_PAIRS = { free: 7, bound: 16 }
const PARTNERS = 4

/**
 * For each variable, the terms worth trying an arc with. On large problems these are its causes and the few whose residuals
 * agree most with its own under `graph`: an arc between any others could not repay its charge.
 */
export function partnersOf(problem: Problem, graph: Graph): (variable: number) => readonly number[] {
  const { size, correlation } = problem
  const terms = Array.from({ length: size }, (_, term) => term)
  const measured = terms.filter((term) => !problem.exogenous[term]).length
  if (size <= 4 * ALL_PAIRS.free && measured <= (problem.bindsModels ? ALL_PAIRS.bound : ALL_PAIRS.free)) {
    const others = terms.map((variable) => terms.filter((term) => term !== variable))
    return (variable) => others[variable]
  }

  const weights = graph.parents.map((causes) => new Float64Array(causes.length))
  const variances = terms.map(
    (term) => regress(correlation, size, term, graph.parents[term], weights[term]) ?? 1,
  )
  const residualOf = (term: number, covariances: (other: number) => number): number =>
    graph.parents[term].reduce(
      (sum, cause, at) => sum - weights[term][at] * covariances(cause),
      covariances(term),
    )

  const strongest = (variable: number): number[] => {
    const withTerms = correlation.slice(variable * size, (variable + 1) * size)
    graph.parents[variable].forEach((cause, at) => {
      for (let term = 0; term < size; term++)
        withTerms[term] -= weights[variable][at] * correlation[cause * size + term]
    })
    const gains = terms.map((term) => residualOf(term, (other) => withTerms[other]) ** 2 / variances[term])
    // The score test of a correlation arc is about n r², where r correlates the two residuals.
    const least = (problem.penalty / 3 / problem.n) * variances[variable]
    return terms
      .filter((term) => term !== variable && gains[term] > least)
      .sort((a, b) => gains[b] - gains[a])
      .slice(0, PARTNERS)
  }
  const known: number[][] = []
  return (variable) => (known[variable] ??= [...graph.parents[variable], ...strongest(variable)])
}

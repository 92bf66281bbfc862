/**
 * Narrows the pairs that a climb tries, much as the sparse candidate algorithm does (Friedman, Nachman and Pe'er 1999).
 */
import { regress } from '../../numeric/flat.ts'
import type { Graph } from '../../graph/graph.ts'
import type { Problem } from '../problem.ts'

/** Up to this many measured variables every pair is tried, and up to more where the knowledge may call for any arc. */
const ALL_PAIRS = { free: 7, bound: 16 }
const PARTNERS = 4

/**
 * For each variable, the variables worth trying an arc with. On large problems these are its causes and the few whose residuals
 * agree most with its own under `graph`: an arc between any others could not repay its charge.
 */
export function partnersOf(problem: Problem, graph: Graph): (variable: number) => readonly number[] {
  const { size, correlation } = problem
  const variables = Array.from({ length: size }, (_, one) => one)
  const measured = variables.filter((one) => !problem.exogenous[one]).length
  if (size <= 4 * ALL_PAIRS.free && measured <= (problem.bindsModels ? ALL_PAIRS.bound : ALL_PAIRS.free)) {
    const others = variables.map((variable) => variables.filter((one) => one !== variable))
    return (variable) => others[variable]
  }

  const weights = graph.parents.map((causes) => new Float64Array(causes.length))
  const variances = variables.map(
    (one) => regress(correlation, size, one, graph.parents[one], weights[one]) ?? 1,
  )

  const gains = new Float64Array(size)
  const strongest = (variable: number): number[] => {
    const withOthers = correlation.slice(variable * size, (variable + 1) * size)
    graph.parents[variable].forEach((cause, at) => {
      for (let one = 0; one < size; one++)
        withOthers[one] -= weights[variable][at] * correlation[cause * size + one]
    })
    // The score test of a correlation arc is about n r², where r correlates the two residuals.
    const least = (problem.penalty / 3 / problem.n) * variances[variable]
    const agreeing: number[] = []
    for (let one = 0; one < size; one++) {
      const causes = graph.parents[one]
      let shared = withOthers[one]
      for (let at = 0; at < causes.length; at++) shared -= weights[one][at] * withOthers[causes[at]]
      gains[one] = (shared * shared) / variances[one]
      if (gains[one] > least && one !== variable) agreeing.push(one)
    }
    return agreeing.sort((a, b) => gains[b] - gains[a]).slice(0, PARTNERS)
  }
  const known: number[][] = []
  return (variable) =>
    (known[variable] ??= [
      ...graph.parents[variable],
      ...strongest(variable),
      ...problem.local.data.menus[variable].flat(),
    ])
}

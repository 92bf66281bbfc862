import { regress } from '../../../numeric/flat.ts'
import { copyGraph, type Graph } from '../../../graph/graph.ts'
import type { Found, Method } from '../../method.ts'
import type { FbdOptions } from '../../options.ts'
import type { Problem } from '../../problem.ts'
import { downstreamOf, type Equation, requireOutcome, selectCauses, soleModel } from '../selection.ts'
import { clusteredThreshold, omegaOf } from './omega.ts'
import { type CandidateTrace, type FbdTrace, isKept, type VariableTrace, type Verdict } from './trace.ts'
import { familyScore } from '../../score.ts'

/** The regression that gives β holds at most this many predictors, and at most one for every two rows. */
const MOST_REGRESSORS = 60

/**
 * FBD, reconstructed from the abstract of Ballesteros (1994): regress an outcome on all that could cause it,
 * prune by ω and β, keep the survivors that earn their R², then explain each chosen cause in the same way.
 */
export const searchFbd: Method = (problem, options, work) => runFbd(problem, options.fbd, work.stopped).found

/** The same search with its reasons. It is quick and repeatable, so they are recomputed and never stored. */
export function traceFbd(problem: Problem, options: FbdOptions): FbdTrace {
  const { found, variables } = runFbd(problem, options, () => false)
  const graph = found.candidates[0]?.graph
  if (!graph) return { variables }
  // The knowledge has the last word, so the verdicts follow the final model.
  const predictors = new Map(problem.names.map((name, predictor) => [name, predictor]))
  for (const { variable, candidates } of variables)
    for (const candidate of candidates) {
      const present = graph.parents[predictors.get(variable)!].includes(predictors.get(candidate.name)!)
      if (present !== isKept(candidate.verdict)) candidate.verdict = present ? 'required' : 'knowledge'
    }
  return { graph, variables }
}

function runFbd(
  problem: Problem,
  options: FbdOptions,
  stopped: () => boolean,
): { found: Found; variables: VariableTrace[] } {
  requireOutcome(problem, 'FBD')
  const graph = copyGraph(problem.fixed)
  const variables: VariableTrace[] = []
  const queue = new Set(problem.outcomes)
  for (const target of queue) {
    if (stopped()) break
    if (problem.exogenous[target]) continue
    variables.push(explain(problem, graph, target, options))
    const strength = (cause: number): number => Math.abs(problem.correlation[cause * problem.size + target])
    for (const cause of graph.parents[target].toSorted((a, b) => strength(b) - strength(a))) queue.add(cause)
  }
  return { found: soleModel(problem, graph, stopped), variables }
}

/** Chooses the causes of one variable and writes them into `graph`. */
function explain(problem: Problem, graph: Graph, target: number, options: FbdOptions): VariableTrace {
  const { size, names, n, correlation, exogenous } = problem
  const required = problem.fixed.parents[target]
  const { regressors, excluded } = candidatesFor(problem, graph, target)
  const betas = new Float64Array(regressors.length)
  regress(correlation, size, target, regressors, betas)

  const traceOf = (predictor: number, beta: number | null, verdict: Verdict): CandidateTrace => {
    const r = correlation[predictor * size + target]
    const omega = beta === null ? null : omegaOf(r, beta, n)
    return { name: names[predictor], r, beta, omega, exempt: exogenous[predictor] === 1, verdict }
  }
  const traces = regressors.map((predictor, at) => traceOf(predictor, betas[at], 'rSquared'))
  const prunable = traces.flatMap(({ omega, exempt }) => (exempt || omega === null ? [] : [omega]))
  const threshold = options.threshold ?? clusteredThreshold(prunable)
  traces.forEach((trace, at) => {
    if (!trace.exempt && trace.omega === null) trace.verdict = 'uncorrelated'
    else if (!trace.exempt && Math.abs(trace.omega!) > threshold) trace.verdict = 'omega'
    else if (Math.abs(betas[at]) < options.leastBeta) trace.verdict = 'beta'
  })

  const score = ({ causes }: Equation): number => familyScore(problem, target, causes)
  const survivors = regressors.filter((_, at) => traces[at].verdict === 'rSquared')
  const refused = selectCauses(
    problem,
    graph,
    target,
    survivors,
    (smaller, larger) => score(smaller) - score(larger),
  )

  const predictors = [...regressors, ...excluded.keys()]
  const candidates = [
    ...traces,
    ...[...excluded].map(([predictor, verdict]) => traceOf(predictor, null, verdict)),
  ]
  predictors.forEach((predictor, at) => {
    if (required.includes(predictor)) candidates[at].verdict = 'required'
    else if (graph.parents[target].includes(predictor)) candidates[at].verdict = 'kept'
    else if (refused.includes(predictor)) candidates[at].verdict = 'knowledge'
  })
  return { variable: names[target], threshold, candidates }
}

/** The predictors to regress `target` on, required ones first and then by falling |r|, and why each other predictor is left out. */
function candidatesFor(
  problem: Problem,
  graph: Graph,
  target: number,
): { regressors: number[]; excluded: Map<number, Verdict> } {
  const { size, n, correlation, mayCause, outcomes, fixed } = problem
  const required = fixed.parents[target]
  const downstream = downstreamOf(problem, graph, target)
  const strength = (predictor: number): number => Math.abs(correlation[predictor * size + target])
  const others = [...graph.parents.keys()]
    .filter(
      (predictor) => predictor !== target && !outcomes.includes(predictor) && !required.includes(predictor),
    )
    .sort((a, b) => strength(b) - strength(a))

  const excluded = new Map<number, Verdict>()
  const wanted = [...required]
  for (const predictor of others) {
    if (!mayCause[predictor * size + target] || fixed.correlated[target].includes(predictor))
      excluded.set(predictor, 'forbidden')
    else if (downstream[predictor]) excluded.set(predictor, 'cycle')
    else if (wanted.length >= Math.min(MOST_REGRESSORS, n / 2)) excluded.set(predictor, 'crowded')
    else wanted.push(predictor)
  }
  const independent = (predictors: number[]): boolean =>
    regress(correlation, size, target, predictors) !== undefined
  if (independent(wanted)) return { regressors: wanted, excluded }
  const regressors: number[] = []
  for (const predictor of wanted)
    if (independent([...regressors, predictor])) regressors.push(predictor)
    else excluded.set(predictor, 'collinear')
  return { regressors, excluded }
}

import { logDeterminant } from '../../numeric/flat.ts'
import { arcCount, childrenOf, emptyGraph, type Graph } from '../../graph/graph.ts'
import { chiSquareTail, noncentralityAt } from '../../numeric/distributions.ts'
import { type Estimation, fitGraph, impliedSd } from './estimation.ts'
import type { FitIndices } from '../result.ts'
import { isDetermined } from '../../equations/ricf.ts'
import { loglAt, loglOfUnits, once, type Sample, saturatedLogl } from './sample.ts'
import { MAX_JOINT_PARAMETERS, sandwichOf, saturatedTrace } from './sampling.ts'

/** The χ² test against the model with every arc. `chisq` is already divided by `scaling`. */
export interface ExactFitTest {
  chisq: number
  df: number
  scaling?: number
}

export function finite(value: number): number | null {
  return Number.isFinite(value) ? value : null
}

/** With robust errors, the χ² is scaled as by lavaan's MLR (its test `yuan.bentler.mplus`). */
export function exactFitTest({ sample, solution, logl, sampling }: Estimation): ExactFitTest {
  const size = sample.names.length
  const df = (size * (size - 1)) / 2 - arcCount(solution.graph)
  const chisq = solution.converged ? Math.max(0, 2 * (saturatedLogl(sample) - logl)) : NaN
  if (df === 0) return { chisq: Number.isFinite(chisq) ? 0 : NaN, df }
  const scaling = sampling.trace === undefined ? NaN : (freeTrace(sample) - sampling.trace) / df
  return scaling > 0 ? { chisq: chisq / scaling, df, scaling } : { chisq, df }
}

export function fitIndices(estimation: Estimation, { chisq, df, scaling }: ExactFitTest): FitIndices {
  const { sample, solution } = estimation
  const size = sample.names.length
  const likely = solution.converged && !sample.approximate && !solution.groups.some(isDetermined)
  const logl = likely ? estimation.logl + loglOfUnits(sample) : NaN
  const parameters = arcCount(solution.graph) + size * (sample.patterns ? 2 : 1)
  const tested = Number.isFinite(chisq)
  const baseline = tested ? baselineTest(sample, solution.graph, scaling) : { chisq: NaN, df: NaN }
  const misfit = Math.max(0, chisq - df)
  const worst = Math.max(misfit, baseline.chisq - baseline.df)
  const rmseaAt = (noncentrality: () => number): number | null =>
    !tested ? null : df === 0 ? 0 : Math.sqrt(noncentrality() / (df * sample.evidence))
  // lavaan's scaled interval takes the unscaled χ², on degrees of freedom scaled up to match.
  const stretch = scaling ?? 1
  return {
    chisq: finite(chisq),
    df,
    pvalue: tested && df > 0 ? chiSquareTail(chisq, df) : null,
    cfi: finite(worst === 0 ? 1 : 1 - misfit / worst),
    tli:
      tested && df === 0
        ? 1
        : finite(1 - ((chisq - df) * baseline.df) / ((baseline.chisq - baseline.df) * df)),
    rmsea: rmseaAt(() => misfit),
    rmseaLower: rmseaAt(() => noncentralityAt(chisq * stretch, df * stretch, 0.95) / stretch),
    rmseaUpper: rmseaAt(() => noncentralityAt(chisq * stretch, df * stretch, 0.05) / stretch),
    srmr: solution.converged ? finite(srmrOf(estimation)) : null,
    logl: finite(logl),
    aic: finite(2 * parameters - 2 * logl),
    bic: finite(Math.log(sample.n) * parameters - 2 * logl),
  }
}

/** The share of a variable's variance under the model that its causes explain. */
export function rSquaredOf(estimation: Estimation, variable: number): number | null {
  const { solution, sample, method } = estimation
  const { group, at } = solution.places[variable]
  const causes = solution.graph.parents[variable]
  if (causes.length === 0) return null
  if (method.estimator === 'ml')
    return finite(1 - group.residuals[at * (group.members.length + 1)] / impliedSd(estimation, variable) ** 2)
  const row = variable * sample.names.length
  return causes.reduce(
    (sum, cause, k) => sum + solution.weights[variable][k] * sample.correlation[row + cause],
    0,
  )
}

/** Bentler's: residual covariances over the observed standard deviations, with the means where they are modelled. */
function srmrOf({ sample, normal }: Estimation): number {
  const size = sample.names.length
  let sum = normal.means.reduce((total, mean) => total + mean * mean, 0)
  for (let i = 0; i < size; i++)
    for (let j = 0; j <= i; j++)
      sum += (sample.correlation[i * size + j] - normal.covariance[i * size + j]) ** 2
  return Math.sqrt(sum / ((size * (size + 1)) / 2 + (sample.patterns ? size : 0)))
}

/** No arcs, but for free covariances among the variables that have effects and no causes, as in lavaan's `sem()`. */
function baselineTest(sample: Sample, graph: Graph, scaling: number | undefined): ExactFitTest {
  const size = sample.names.length
  const children = childrenOf(graph)
  const roots = [...children.keys()].filter((i) => children[i].length > 0 && graph.parents[i].length === 0)
  const arcs = (roots.length * (roots.length - 1)) / 2
  const df = (size * (size - 1)) / 2 - arcs
  const logl = once(sample, `baseline ${roots.join()}`, () =>
    sample.patterns
      ? fitGraph(sample, allCorrelated(size, roots), false).logl
      : loglAt(sample, logDeterminant(sample.correlation, size, roots)),
  )
  const own = scaling === undefined ? NaN : (freeTrace(sample) - freeTrace(sample, roots)) / df
  return { chisq: (2 * (saturatedLogl(sample) - logl)) / (own > 0 ? own : (scaling ?? 1)), df }
}

/** With missing values, a trace costs the patterns times the square of the parameters; past this it is left out. */
const TRACE_BUDGET = 3e8

/** tr(A⁻¹B) for the model whose only arcs let `free` all correlate: without `free`, the saturated model. */
function freeTrace(sample: Sample, free: number[] = [...sample.names.keys()]): number {
  const size = sample.names.length
  return once(sample, `trace ${free.join()}`, () => {
    const others = [...sample.names.keys()].filter((variable) => !free.includes(variable))
    const alone = (variable: number): number =>
      once(sample, `alone ${variable}`, () => saturatedTrace(sample, [variable]))
    if (!sample.patterns)
      return others.reduce((sum, variable) => sum + alone(variable), saturatedTrace(sample, free))
    const parameters = (free.length * (free.length - 1)) / 2 + 2 * size
    if (parameters > MAX_JOINT_PARAMETERS || sample.patterns.patterns.length * parameters ** 2 > TRACE_BUDGET)
      return NaN
    return sandwichOf(fitGraph(sample, allCorrelated(size, free), true))?.trace ?? NaN
  })
}

function allCorrelated(size: number, members: number[]): Graph {
  const graph = emptyGraph(size)
  for (const member of members) graph.correlated[member] = members.filter((other) => other !== member)
  return graph
}

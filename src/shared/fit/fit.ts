import type { DataSummary, Prepared } from '../data/prepared.ts'
import type { Model } from '../graph/model.ts'
import { COHEN_LIMIT } from './classic/cohen.ts'
import { normalP, Z_95 } from '../numeric/distributions.ts'
import { ALL_EFFECTS_UP_TO, effectsOn } from './classic/effects.ts'
import { type Estimation, estimateModel, impliedSd } from './classic/estimation.ts'
import { type ExactFitTest, exactFitTest, fitIndices, rSquaredOf } from './classic/indices.ts'
import { placeOfArc } from './classic/parameters.ts'
import type { Estimate, Fit, FitOptions } from './result.ts'
import { MAX_INCOMPLETE_VARIABLES, saturatedLogl } from './classic/sample.ts'
import { covarianceAt } from './classic/sampling.ts'
import { residualOf, weightOf } from './classic/solution.ts'

export type FitRequest = Partial<FitOptions> & {
  /** In a model of more than 30 variables, only the effects on these are listed. */
  outcomes?: string[]
}

/**
 * Fits a model to the terms that it names. Missing values, clusters and robust errors need `prepared.rows`;
 * without them the fit is from the moments, and `method.errors` says `approximate` where that matters.
 */
export function fitModel(model: Model, prepared: Prepared, options: FitRequest = {}): Fit {
  return fitOf(estimateModel(model, prepared, options), prepared, options)
}

export function fitOf(estimation: Estimation, prepared: Prepared, options: FitRequest): Fit {
  const { model, sample, solution, method } = estimation
  const test = exactFitTest(estimation)
  const targets =
    variableCount(model, prepared.summary) <= ALL_EFFECTS_UP_TO
      ? solution.order
      : solution.order.filter((variable) => options.outcomes?.includes(model.variables[variable]))
  const arcs = arcEstimates(estimation)
  return {
    n: sample.n,
    converged: solution.converged,
    method: test.scaling
      ? { ...method, scaling: test.scaling, unscaledChisq: test.chisq * test.scaling }
      : method,
    arcs,
    variances: model.variables.map((variable, i) => ({
      variable,
      ...estimateOf(
        estimation,
        estimation.parameters.variance[i],
        residualOf(solution, i, i),
        sample.sd[i] ** 2,
      ),
      standardized: residualOf(solution, i, i) / impliedSd(estimation, i) ** 2,
      rSquared: rSquaredOf(estimation, i),
    })),
    indices: fitIndices(estimation, test),
    effects: effectsOn(estimation, targets),
    warnings: warningsOf(estimation, test, arcs, prepared, options),
  }
}

/** In the model's order. `standardized` is lavaan's `std.all`. */
export function arcEstimates(estimation: Estimation): Fit['arcs'] {
  return arcParameters(estimation).map(({ place, value, unit, standardized }, at) => {
    const { from, to, kind } = estimation.model.arcs[at]
    return { from, to, kind, ...estimateOf(estimation, place, value, unit), standardized }
  })
}

export interface ArcParameter {
  place: number
  /** On the standardised scale, which `unit` turns into the data's. */
  value: number
  unit: number
  standardized: number
}

export function arcParameters(estimation: Estimation): ArcParameter[] {
  const { model, sample, solution, parameters } = estimation
  const indices = new Map(model.variables.map((name, index) => [name, index]))
  return model.arcs.map(({ from, to, kind }) => {
    const [i, j] = [indices.get(from)!, indices.get(to)!]
    if (kind === 'cause') {
      const value = weightOf(solution, i, j)
      const standardized = (value * impliedSd(estimation, i)) / impliedSd(estimation, j)
      return {
        place: placeOfArc(parameters, 'weight', i, j),
        value,
        unit: sample.sd[j] / sample.sd[i],
        standardized,
      }
    }
    const value = residualOf(solution, i, j)
    const standardized = value / Math.sqrt(residualOf(solution, i, i) * residualOf(solution, j, j)) || 0
    return {
      place: placeOfArc(parameters, 'covariance', i, j),
      value,
      unit: sample.sd[i] * sample.sd[j],
      standardized,
    }
  })
}

/** An estimate with its normal test and 95% interval. */
export function tested(estimate: number, se: number | null): Omit<Estimate, 'standardized'> {
  if (se === null || !(se > 0) || se === Infinity)
    return { estimate, se: null, z: null, p: null, lower: null, upper: null }
  const z = estimate / se
  return { estimate, se, z, p: normalP(z), lower: estimate - Z_95 * se, upper: estimate + Z_95 * se }
}

function estimateOf(
  { sampling, solution }: Estimation,
  place: number,
  value: number,
  unit: number,
): Omit<Estimate, 'standardized'> {
  return tested(
    value * unit,
    solution.converged ? Math.sqrt(covarianceAt(sampling, place, place)) * unit : null,
  )
}

function variableCount(model: Model, { terms }: DataSummary): number {
  const named = new Set(model.variables)
  return new Set(terms.flatMap(({ name, of }) => (named.has(name) ? of : []))).size
}

function warningsOf(
  { sample, solution, method }: Estimation,
  test: ExactFitTest,
  arcs: Fit['arcs'],
  { summary, rows }: Prepared,
  options: FitRequest,
): string[] {
  const likelihood = method.estimator === 'ml' && solution.converged
  const sandwich = method.errors === 'robust' || method.errors === 'clustered'
  const warnings: [boolean, string][] = [
    [
      !solution.converged,
      'The fit did not converge, so these estimates are not to be relied on. Remove a correlation arc, or a cause that others determine.',
    ],
    [
      options.estimator === 'cohen1993' && method.estimator === 'ml',
      `${COHEN_LIMIT}, so this model is fitted by maximum likelihood.`,
    ],
    [
      options.robust === true && !summary.hasRows,
      'Robust errors need rows, and these data are a matrix, so the errors are the standard ones.',
    ],
    [
      sample.approximate && rows !== undefined,
      `With missing values in more than ${MAX_INCOMPLETE_VARIABLES} variables, the fit is to the EM covariance, and its errors are approximate.`,
    ],
    [
      likelihood && saturatedLogl(sample) === Infinity,
      'Some variables determine others, or there are more variables than rows, so there is no test of overall fit.',
    ],
    [
      likelihood && arcs.some(({ se }) => se === null),
      'Some standard errors are left empty: a variable’s causes explain it exactly, the data do not pin an estimate down, or the model has too many parameters.',
    ],
    [
      sandwich && test.df > 0 && Number.isFinite(test.chisq) && test.scaling === undefined,
      'The χ² could not be scaled for these data, so it treats the rows as independent and normal.',
    ],
    [
      method.clusters !== undefined && method.clusters < 20,
      `With only ${method.clusters} units of evidence, clustered errors tend to be too small.`,
    ],
  ]
  return warnings.flatMap(([applies, text]) => (applies ? [text] : []))
}

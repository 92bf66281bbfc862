/** Fits one equation by itself, and measures how much it explains. */
import type { WithRows } from '../data/prepared.ts'
import { onScale } from '../data/scales.ts'
import { isDiscrete } from '../data/traits.ts'
import type { Equation } from '../equations/equation.ts'
import type { Design, Regression } from '../equations/regression/design.ts'
import { fitRegression } from '../equations/regression/index.ts'
import { InputError } from '../errors.ts'
import { memo } from '../memo.ts'
import { covarianceOf } from '../numeric/covariance.ts'
import { addScaled, meanOf } from '../numeric/vectors.ts'
import { listed } from '../text.ts'
import { varianceOf } from './column-summaries.ts'
import { designOf, expectations, predictorsFrom } from './design.ts'
import type { EstimatedEquation } from './estimated.ts'
import { finite } from './indices.ts'
import { tested } from './tested.ts'

/** All that is learnt of an equation from its rows, in a form that can pass between threads. */
export type Learnt = Regression &
  Pick<
    EstimatedEquation,
    'termMeans' | 'termCovariance' | 'termSd' | 'sd' | 'explained' | 'rSquared' | 'variance'
  >

/** The models of a run share most of their equations. */
const fitted = memo<object, EstimatedEquation>(2000)
const regressions = memo<object, Regression>(2000)

/**
 * Fits one equation on its own complete rows, unless another thread has `learnt` it already. Without `robust`, its
 * residuals decide whether its errors are.
 */
export function fitEquation(
  prepared: WithRows,
  equation: Equation,
  robust: boolean = false,
  learnt?: Learnt,
): EstimatedEquation {
  const key = [equationKey(equation), robust]
  if (learnt) regressions(prepared.rows, key, () => learnt)
  return fitted(prepared.rows, key, () => {
    const { covariance, ...rest } = learnt ?? learn(prepared, equation, robust)
    const width = rest.weights.length * (equation.terms.length + 1)
    return { ...equation, ...rest, covariance: (one, other) => covariance[one * width + other], start: 0 }
  })
}

export function isKnown({ rows }: WithRows, equation: Equation, robust: boolean = false): boolean {
  return fitted.has(rows, [equationKey(equation), robust])
}

export function learn(prepared: WithRows, equation: Equation, robust: boolean = false): Learnt {
  const design = designOf(prepared, equation)
  return described(equation, design, regressionOf(prepared, equation, robust, design))
}

/** The estimates of `fitEquation`, without the further passes over the rows that describe them. */
export function regressionOf(
  prepared: WithRows,
  equation: Equation,
  robust: boolean = false,
  known?: ReturnType<typeof designOf>,
): Regression {
  return regressions(prepared.rows, [equationKey(equation), robust], () => {
    const design = known ?? designOf(prepared, equation)
    if (design.rows.length === 0) {
      const names = new Set([equation.variable, ...equation.terms.flatMap(({ of }) => of)])
      throw new InputError(
        `No row has values of ${listed([...names])} together, so the equation of ${equation.variable} cannot be fitted. Remove one of its causes.`,
      )
    }
    return fitRegression(design, { robust: robust || 'auto' })
  })
}

/** An equation without its terms' formulas, which are long and follow from their factors. */
export function equationKey(equation: Equation): unknown {
  return { ...equation, terms: equation.terms.map(({ name, kind, factors }) => [name, kind, factors]) }
}

/** An equation as it was before it was fitted. */
export function bareEquation(equation: Equation): Equation {
  const { variable, family, scale, values, limits, unit, serial, terms } = equation
  return {
    variable,
    family,
    scale,
    ...(values && { values }),
    ...(limits && { limits }),
    ...(unit !== undefined && { unit }),
    ...(serial && { serial }),
    terms,
  }
}

function described(equation: Equation, design: Design, regression: Regression): Learnt {
  const { n, weights, extras } = regression
  const count = equation.terms.length
  const moments = covarianceOf(design.columns)
  const predictors = predictorsFrom(weights, design.columns, n)
  const scaled = isDiscrete(equation) ? design.observed : onScale(equation.scale, design.observed)
  const variances =
    equation.family === 'normal'
      ? [varianceOf(scaled)]
      : predictors.map((eta) => varianceOf(eta) + latentVariance(equation, regression, design.observed))
  const explained = count === 0 ? null : finite(explainedShare(equation, regression, scaled, predictors))
  const residual = extras[0] ** 2
  return {
    ...regression,
    termMeans: moments.means,
    termCovariance: moments.covariance,
    termSd: moments.means.map((_, term) => Math.sqrt(moments.covariance[term * (count + 1)])),
    sd: variances.map(Math.sqrt),
    explained,
    rSquared: explained,
    variance: isDiscrete(equation)
      ? undefined
      : {
          ...tested(residual, varianceError(equation, regression)),
          standardized: residual / variances[0] || 0,
        },
  }
}

/** The large-sample error holds for independent rows that are all measured in full. */
function varianceError({ family, unit, serial }: Equation, { n, extras }: Regression): number | null {
  return family === 'normal' && unit === undefined && !serial ? extras[0] ** 2 * Math.sqrt(2 / n) : null
}

/** What chance adds to a linear predictor's variance, on its own scale (Nakagawa, Johnson and Schielzeth 2017). */
function latentVariance(
  { family }: Equation,
  { extras, unitSd = 0 }: Regression,
  observed: Float64Array,
): number {
  if (family === 'censored') return unitSd ** 2 + extras[0] ** 2
  if (family !== 'negative-binomial') return unitSd ** 2 + Math.PI ** 2 / 3
  return unitSd ** 2 + Math.log1p(1 / meanOf(observed) + 1 / extras[0])
}

/** One less the share of the variance that the predictions leave (Efron 1978), over all the levels of a category. */
function explainedShare(
  equation: Equation,
  { extras, unitSd = 0 }: Regression,
  observed: Float64Array,
  predictors: Float64Array[],
): number {
  // Values that were cut off hide their variance, so it is the latent variable's.
  if (equation.family === 'censored')
    return 1 / (1 + (extras[0] ** 2 + unitSd ** 2) / varianceOf(predictors[0]))
  const expected = equation.family === 'normal' ? predictors : expectations(equation, extras, predictors)
  let [left, total] = [0, 0]
  for (const [at, predicted] of expected.entries()) {
    const level = equation.family === 'multinomial' ? equation.values![at] : undefined
    const actual = level === undefined ? observed : observed.map((value) => Number(value === level))
    const residuals = actual.slice()
    addScaled(residuals, -1, predicted)
    left += varianceOf(residuals)
    total += varianceOf(actual)
  }
  return Math.max(0, 1 - left / total)
}

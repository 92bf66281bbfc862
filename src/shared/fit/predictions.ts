/** What one fitted equation predicts for each row, and what it leaves. */
import { type Rows, traitsOf, type WithRows, withRows } from '../data/prepared.ts'
import { logJacobian, onScale } from '../data/scales.ts'
import { isDiscrete } from '../data/traits.ts'
import { familyOf } from '../equations/families/index.ts'
import { baseTerms, termValues } from '../equations/terms.ts'
import { byRow, expectations, columnsOf, predictorsFrom, termColumns, unitsOf } from './design.ts'
import { type EstimatedEquation, type Estimation, equationOf } from './estimated.ts'
import { addScaled } from '../numeric/vectors.ts'

/** Rows of the same data. Without `units`, each row is taken to come from a unit that the fit has not seen. */
export type OtherRows = Pick<Rows, 'columns' | 'sourceRows'> & Partial<Rows>

/** On its scale for a normal variable, and otherwise in its own units. NaN in a row that lacks a value. */
export interface FittedValues {
  observed: Float64Array
  fitted: Float64Array
  /** In standard deviations. */
  residuals: Float64Array
}

/** An equation's linear predictors in some rows. In the fit's own, they hold each unit's intercept. */
export function predictorsIn(
  estimation: Estimation,
  equation: EstimatedEquation,
  other?: OtherRows,
): Float64Array[] {
  const prepared = over(estimation, other)
  const predictors = predictorsFrom(
    equation.weights,
    termColumns(prepared, equation),
    prepared.rows.sourceRows.length,
  )
  const { unitEffects } = equation
  if (unitEffects && prepared.rows.columns === estimation.prepared.rows?.columns)
    unitsOf(prepared, equation)!.forEach((unit, row) => (predictors[0][row] += unitEffects[unit] ?? 0))
  return predictors
}

export function fittedValues(estimation: Estimation, variable: string, rows?: OtherRows): FittedValues {
  const equation = equationOf(estimation, variable)
  const { extras, scale } = equation
  const values = columnIn(estimation, variable, rows)
  const predictors = predictorsIn(estimation, equation, rows)
  if (equation.family === 'normal') {
    const [observed, [fitted]] = [onScale(scale, values), predictors]
    return { observed, fitted, residuals: observed.map((value, row) => (value - fitted[row]) / extras[0]) }
  }
  const family = familyOf(equation)
  return {
    observed: values,
    fitted: byRow(predictors, (eta) => family.mean(eta, extras)),
    residuals: byRow(predictors, (eta, row) =>
      Number.isNaN(values[row]) ? NaN : family.residual(values[row], eta, extras),
    ),
  }
}

/** What a variable's causes leave of it: one column, or one for each level of a category but the first. */
export function residualColumns(
  estimation: Estimation,
  variable: string,
): { name: string; values: Float64Array }[] {
  const equation = equationOf(estimation, variable)
  const traits = traitsOf(estimation.prepared.summary, variable)
  const values = columnIn(estimation, variable)
  const caused = equation.terms.length > 0 || equation.unit !== undefined
  if (traits.kind !== 'category') {
    if (!caused) return [{ name: variable, values: onScale(traits.scale, values) }]
    const { observed, fitted, residuals } = fittedValues(estimation, variable)
    return [
      {
        name: variable,
        values: equation.family === 'normal' ? observed.map((value, row) => value - fitted[row]) : residuals,
      },
    ]
  }
  const chances = caused && expectations(equation, equation.extras, predictorsIn(estimation, equation))
  return baseTerms(traits).map((term, at) => {
    const indicator = termValues(term, () => values)
    if (chances) addScaled(indicator, -1, chances[at + 1])
    return { name: term.name, values: indicator }
  })
}

/**
 * Each row's log-likelihood under one equation, in the variable's own units, for rows that the fit has not seen. A
 * normal variable's spread then holds that of its units. NaN in a row that lacks a value.
 */
export function rowLogl(estimation: Estimation, equation: EstimatedEquation, rows: OtherRows): Float64Array {
  const { scale, limits, unitSd = 0 } = equation
  const family = familyOf(equation)
  const discrete = isDiscrete(equation)
  const extras = discrete ? equation.extras : [Math.hypot(equation.extras[0], unitSd)]
  const values = columnIn(estimation, equation.variable, rows)
  const isCutOff = (value: number): boolean =>
    value <= (limits?.lower ?? -Infinity) || value >= (limits?.upper ?? Infinity)
  return byRow(predictorsIn(estimation, equation, rows), (eta, row) => {
    const value = values[row]
    if (Number.isNaN(value)) return NaN
    return (
      family.logLikelihood(value, eta, extras) + (discrete || isCutOff(value) ? 0 : logJacobian(scale, value))
    )
  })
}

function columnIn(estimation: Estimation, variable: string, other?: OtherRows): Float64Array {
  const { summary, rows } = over(estimation, other)
  return columnsOf(summary, rows)(variable)
}

function over({ prepared }: Estimation, other?: OtherRows): WithRows {
  return other
    ? { summary: prepared.summary, rows: { units: [], ...other } }
    : withRows(prepared, 'A prediction')
}

/** The regressions behind the plots and notices of normal equations, which need a value for each row. */

import { correlationOf, deviationsOf, momentsOf } from '../../data/columns/moments.ts'
import { meanOf } from '../../data/columns/profile.ts'
import { pick } from '../../data/columns/rows.ts'
import type { WithRows } from '../../data/prepared.ts'
import { onScale } from '../../data/scales.ts'
import { rowsWithValues, termColumns } from '../../fit/design.ts'
import type { EstimatedEquation } from '../../fit/estimated.ts'
import { addColumns } from '../../numeric/vectors.ts'
import { cholesky, regress } from '../../numeric/flat.ts'

/** An equation's effect on its scale, and the terms that the rows can estimate. */
export interface Sides {
  response: Float64Array
  predictors: Float64Array[]
}

export function sidesOf(prepared: WithRows, equation: EstimatedEquation): Sides {
  const { summary, rows } = prepared
  return {
    response: onScale(equation.scale, rows.columns[summary.variables.indexOf(equation.variable)]),
    predictors: termColumns(prepared, equation).filter((_, at) => !equation.aliased[at]),
  }
}

/** `rows` are in order, and none comes twice. */
export function sidesIn({ response, predictors }: Sides, rows: Int32Array): Sides {
  if (rows.length === response.length) return { response, predictors }
  return { response: pick(response, rows), predictors: predictors.map((values) => pick(values, rows)) }
}

/** The rows in which all of these equations have all their values. */
export function rowsOf(...equations: Sides[]): Int32Array {
  return rowsWithValues(equations.flatMap(({ response, predictors }) => [response, ...predictors]))
}

/** A least-squares regression on complete columns, with a value for each row. */
export interface LeastSquares {
  fitted: Float64Array
  residuals: Float64Array
  /** The share of the response's variance that is left. */
  unexplained: number
}

/** Undefined if the predictors are collinear, or something does not vary. */
export function leastSquares({ response, predictors }: Sides): LeastSquares | undefined {
  const count = predictors.length
  const { means, sd, correlation } = standardized([...predictors, response])
  const weights = new Float64Array(count)
  const unexplained = regress(correlation, count + 1, count, [...predictors.keys()], weights)
  if (unexplained === undefined || !sd.every((value) => value > 0)) return undefined
  const fitted = new Float64Array(response.length).fill(means[count])
  predictors.forEach((column, at) =>
    addCentred(fitted, (weights[at] * sd[count]) / sd[at], column, means[at]),
  )
  const residuals = response.slice()
  addCentred(residuals, -1, fitted, 0)
  return { fitted, residuals, unexplained }
}

/** For each of `extras` in turn, the share of the response's variance that is left once it joins the predictors. */
export function unexplainedWith(
  { response, predictors }: Sides,
  extras: readonly Float64Array[],
): (number | undefined)[] {
  const { sd, correlation } = standardized([...predictors, ...extras, response])
  return extras.map((_, at) => {
    const extra = predictors.length + at
    return sd[extra] > 0
      ? regress(correlation, sd.length, sd.length - 1, [...predictors.keys(), extra])
      : undefined
  })
}

export function centredSquare(values: Float64Array): Float64Array {
  const mean = meanOf(values)
  const squares = new Float64Array(values.length)
  for (let row = 0; row < values.length; row++) squares[row] = (values[row] - mean) * (values[row] - mean)
  return squares
}

function addCentred(sum: Float64Array, weight: number, values: Float64Array, mean: number): void {
  for (let row = 0; row < sum.length; row++) sum[row] += weight * (values[row] - mean)
}

function addSquares(sum: Float64Array, weight: number, values: Float64Array): void {
  for (let row = 0; row < sum.length; row++) sum[row] += weight * values[row] * values[row]
}

/** The diagonal of the hat matrix, for predictors that are not collinear: how hard each row pulls the fit to itself. */
export function leveragesOf(predictors: readonly Float64Array[]): Float64Array {
  const count = predictors.length
  const { means, sd, correlation } = standardized(predictors)
  const factor = new Float64Array(count * count)
  cholesky(correlation, count, [...predictors.keys()], factor)
  const rows = predictors[0].length
  const leverages = new Float64Array(rows).fill(1 / rows)
  // A row's leverage is its squared length once the predictors are made uncorrelated.
  const axes: Float64Array[] = []
  predictors.forEach((column, at) => {
    const axis = new Float64Array(rows)
    const scale = 1 / factor[at * count + at]
    addCentred(axis, scale / sd[at], column, means[at])
    addColumns(
      axis,
      axes.map((_, k) => -scale * factor[at * count + k]),
      axes,
    )
    addSquares(leverages, 1 / rows, axis)
    axes.push(axis)
  })
  return leverages
}

/** Skewness, and kurtosis beyond the normal's. */
export function shapeOf(values: Float64Array): { skewness: number; kurtosis: number } {
  const { means, sd } = standardized([values])
  let [cubes, fourths] = [0, 0]
  for (let row = 0; row < values.length; row++) {
    const z = (values[row] - means[0]) / sd[0]
    cubes += z * z * z
    fourths += z * z * z * z
  }
  return { skewness: cubes / values.length, kurtosis: fourths / values.length - 3 }
}

function standardized(
  columns: readonly Float64Array[],
): Record<'means' | 'sd' | 'correlation', Float64Array> {
  const moments = momentsOf(
    columns.map(() => ''),
    columns,
  )
  return { means: moments.means, sd: deviationsOf(moments), correlation: correlationOf(moments) }
}

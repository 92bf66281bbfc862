import { cholesky, regress } from '../../numeric/flat.ts'
import { correlationOf, deviationsOf, momentsOf } from '../../data/columns/moments.ts'
import type { Prepared } from '../../data/prepared.ts'
import { meanOf } from '../../data/columns/profile.ts'
import { completeRows, pick } from '../../data/columns/rows.ts'
import { termColumns } from '../../fit/classic/sample.ts'

/** Some terms, usually an effect and then its causes, in the rows that have a value for all of them. */
export interface Equation {
  names: string[]
  columns: Float64Array[]
  rows: Int32Array
}

export function equationOf(prepared: Required<Prepared>, names: string[]): Equation {
  const columns = termColumns(prepared, names)
  const rows = completeRows(columns)
  return {
    names,
    rows,
    columns: rows.length < columns[0].length ? columns.map((values) => pick(values, rows)) : columns,
  }
}

/** A least-squares regression on complete columns, with a value for each row. */
export interface Regression {
  fitted: Float64Array
  residuals: Float64Array
  /** The share of the response's variance that is left. */
  unexplained: number
}

/** Undefined if the predictors are collinear, or something does not vary. */
export function regressionOf(
  response: Float64Array,
  predictors: readonly Float64Array[],
): Regression | undefined {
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

const regressions = new WeakMap<Equation, Regression | undefined>()

/** The effect on its causes. Several checks ask for it, and it is computed once. */
export function regressionIn(equation: Equation): Regression | undefined {
  if (!regressions.has(equation))
    regressions.set(equation, regressionOf(equation.columns[0], equation.columns.slice(1)))
  return regressions.get(equation)
}

/** For each of `extras` in turn, the share of the response's variance that is left once it joins the predictors. */
export function unexplainedWith(
  response: Float64Array,
  predictors: readonly Float64Array[],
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
    axes.forEach((earlier, k) => addCentred(axis, -scale * factor[at * count + k], earlier, 0))
    addCentred(leverages, 1 / rows, centredSquare(axis), 0)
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

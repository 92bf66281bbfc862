import { cholesky, regress, solveLower } from '../algebra/flat.ts'
import { correlationOf, deviationsOf, momentsOf } from '../data/moments.ts'
import type { Prepared } from '../data/prepared.ts'
import { completeRows, pick } from '../data/rows.ts'
import { termColumns } from '../fit/sample.ts'

/** Some terms, usually an effect and then its causes, in the rows that have a value for all of them. */
export interface Equation {
  names: string[]
  columns: Float64Array[]
  rows: Int32Array
}

export function equationOf(prepared: Required<Prepared>, names: string[]): Equation {
  const columns = termColumns(prepared, names)
  const rows = completeRows(columns)
  return { names, rows, columns: rows.length < columns[0].length ? columns.map((values) => pick(values, rows)) : columns }
}

/** A least-squares regression on complete columns, with a value for each row. */
export interface Regression {
  fitted: Float64Array
  residuals: Float64Array
  /** The share of the response's variance that is left. */
  unexplained: number
}

/** Undefined if the predictors are collinear, or something does not vary. */
export function regressionOf(response: Float64Array, predictors: readonly Float64Array[]): Regression | undefined {
  const count = predictors.length
  const { means, sd, correlation } = standardized([...predictors, response])
  const weights = new Float64Array(count)
  const unexplained = regress(correlation, count + 1, count, [...predictors.keys()], weights)
  if (unexplained === undefined || !sd.every((value) => value > 0)) return undefined
  const fitted = new Float64Array(response.length).fill(means[count])
  predictors.forEach((column, at) => {
    const slope = (weights[at] * sd[count]) / sd[at]
    for (let row = 0; row < fitted.length; row++) fitted[row] += slope * (column[row] - means[at])
  })
  return { fitted, residuals: response.map((value, row) => value - fitted[row]), unexplained }
}

/** The diagonal of the hat matrix, for predictors that are not collinear: how hard each row pulls the fit to itself. */
export function leveragesOf(predictors: readonly Float64Array[]): Float64Array {
  const count = predictors.length
  const { means, sd, correlation } = standardized(predictors)
  const factor = new Float64Array(count * count)
  cholesky(correlation, count, [...predictors.keys()], factor)
  const vector = new Float64Array(count)
  return predictors[0].map((_, row, { length }) => {
    for (let at = 0; at < count; at++) vector[at] = (predictors[at][row] - means[at]) / sd[at]
    solveLower(factor, count, vector)
    let sum = 1
    for (let at = 0; at < count; at++) sum += vector[at] ** 2
    return sum / length
  })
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

function standardized(columns: readonly Float64Array[]): Record<'means' | 'sd' | 'correlation', Float64Array> {
  const moments = momentsOf(columns.map(() => ''), columns)
  return { means: moments.means, sd: deviationsOf(moments), correlation: correlationOf(moments) }
}

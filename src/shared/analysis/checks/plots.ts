import normalQuantile from '@stdlib/stats-base-dists-normal-quantile'
import type { Prepared } from '../../data/prepared.ts'
import { pick } from '../../data/columns/rows.ts'
import { InputError } from '../../errors.ts'
import { variableIndex } from '../../fit/classic/estimation.ts'
import { withRows } from '../../fit/classic/sample.ts'
import type { Arc, Model } from '../../graph/model.ts'
import { equationOf, type Regression, regressionOf } from './equation.ts'

export interface Scatter {
  /** Every row, or past `PLOTTED_ROWS` an even share and the extremes. `row` counts from 1 in the file. */
  points: { x: number; y: number; row: number }[]
  /** The mean of y in slices of x, over all the rows. A bend in it is a curve that the model lacks. */
  trend: { x: number; y: number }[]
  /** Rows with a value for every variable involved. */
  rows: number
}

export interface PartialPlot extends Scatter {
  /** What was held still. */
  given: string[]
  slope: number
}

export interface ResidualPlots {
  /** Residuals against the values that the variable's causes predict; absent if it has none. */
  againstFitted?: Scatter
  /** Residuals in standard deviations against the quantiles of a normal distribution. */
  againstNormal: Scatter
}

export const PLOTTED_ROWS = 1500
const EXTREMES = 25

/**
 * For a cause, both ends less what the effect's other causes explain, so that the slope is the least-squares
 * coefficient. For a correlation arc, the two residuals.
 */
export function partialPlot(model: Model, prepared: Prepared, { from, to, kind }: Arc): PartialPlot {
  const others = causesOf(model, to).filter((cause) => cause !== from)
  const ownCauses = kind === 'cause' ? others : causesOf(model, from)
  const given = [...new Set([...ownCauses, ...others])]
  const table = completeTable(withRows(prepared, 'A partial-regression plot'), [from, to, ...given])
  const x = table.regression(from, ownCauses).residuals
  const y = table.regression(to, others).residuals
  const slope =
    x.reduce((sum, value, row) => sum + value * y[row], 0) / x.reduce((sum, value) => sum + value * value, 0)
  return { ...scatterOf(x, y, table.sourceRows), given, slope }
}

export function residualPlots(model: Model, prepared: Prepared, variable: string): ResidualPlots {
  const causes = causesOf(model, variable)
  const table = completeTable(withRows(prepared, 'A residual plot'), [variable, ...causes])
  const { fitted, residuals } = table.regression(variable, causes)
  const count = residuals.length
  const sd = Math.sqrt(residuals.reduce((sum, value) => sum + value * value, 0) / count) || 1
  const quantiles = new Float64Array(count)
  sortedRows(residuals).forEach((row, rank) => (quantiles[row] = normalQuantile((rank + 0.5) / count, 0, 1)))
  return {
    againstFitted: causes.length > 0 ? scatterOf(fitted, residuals, table.sourceRows) : undefined,
    againstNormal: scatterOf(
      quantiles,
      residuals.map((value) => value / sd),
      table.sourceRows,
    ),
  }
}

export function causesOf(model: Model, variable: string): string[] {
  variableIndex(model, variable)
  return model.arcs.flatMap(({ from, to, kind }) => (kind === 'cause' && to === variable ? [from] : []))
}

function completeTable(
  prepared: Required<Prepared>,
  names: string[],
): { sourceRows: Int32Array; regression(response: string, predictors: string[]): Regression } {
  const { columns, rows } = equationOf(prepared, names)
  const column = (name: string): Float64Array => columns[names.indexOf(name)]
  return {
    sourceRows: pick(prepared.rows.sourceRows, rows),
    regression(response, predictors) {
      const regression = regressionOf(column(response), predictors.map(column))
      if (!regression)
        throw new InputError(
          `Too few rows have values for ${response} and all of its causes, or they do not vary.`,
        )
      return regression
    },
  }
}

function scatterOf(x: Float64Array, y: Float64Array, sourceRows: Int32Array): Scatter {
  const count = x.length
  const [byX, byY] = [sortedRows(x), sortedRows(y)]
  const stride = Math.ceil(count / PLOTTED_ROWS)
  const extremes = [byX, byY].flatMap((rows) => [...rows.subarray(0, EXTREMES), ...rows.subarray(-EXTREMES)])
  const shown = new Set([...byX.filter((_, rank) => rank % stride === 0), ...extremes])
  const slices = count < 30 ? 0 : Math.min(12, Math.round(Math.sqrt(count) / 2))
  return {
    points: [...shown].map((row) => ({ x: x[row], y: y[row], row: sourceRows[row] + 1 })),
    trend: Array.from({ length: slices }, (_, slice) => {
      const rows = byX.subarray(
        Math.round((slice * count) / slices),
        Math.round(((slice + 1) * count) / slices),
      )
      const mean = (values: Float64Array): number =>
        rows.reduce((sum, row) => sum + values[row], 0) / rows.length
      return { x: mean(x), y: mean(y) }
    }),
    rows: count,
  }
}

function sortedRows(values: Float64Array): Int32Array {
  return Int32Array.from(values.keys()).sort((a, b) => values[a] - values[b])
}

/** Warnings about influential rows (Cook 1977), and about curves or skew in a linear model. */
import { pick } from '../../data/columns/rows.ts'
import type { DataSettings } from '../../data/columns/settings.ts'
import { valueFlag } from '../../data/flag.ts'
import { type Notice, type Prepared, type WithRows, withRows } from '../../data/prepared.ts'
import type { StatedModel } from '../../equations/equation.ts'
import type { EstimatedEquation } from '../../fit/estimated.ts'
import { estimateModel } from '../../fit/estimation.ts'
import type { FitOptions } from '../../fit/result.ts'
import { fTail } from '../../numeric/distributions.ts'
import { abridged, counted, whole } from '../../text.ts'
import {
  type LeastSquares,
  leastSquares,
  leveragesOf,
  rowsOf,
  type Sides,
  sidesIn,
  sidesOf,
} from './least-squares.ts'
import { isCurved, isFarFromNormal } from './linearity.ts'
import type { Subject } from '../fitted-model.ts'

/** The topic of the notice whose offer is to let Sewall choose the equations. */
export const NOT_LINEAR = 'not-linear'

export const ROW_CHECKS = 'Checking the model against each row'

/** In data with more cells than this, the rows are checked only on request. */
const CELLS_CHECKED = 500_000

export function checksUnasked({ data, fit, variables }: Subject): boolean {
  return data.hasRows && fit.n * variables.length <= CELLS_CHECKED
}

const LEAST_ROWS = 20
const LEAST_DF = 5
const MOST_DROPPED = 20

/** A normal equation with causes, on its complete rows. */
interface Checked extends Sides, LeastSquares {
  variable: string
  sourceRows: Int32Array
}

/** The rows that move the fit alone, and whether the rows contradict a model that the user keeps linear. */
export function modelNotices(
  model: StatedModel,
  data: Prepared,
  settings: DataSettings,
  options: Partial<FitOptions> = {},
): Notice[] {
  const prepared = withRows(data, ROW_CHECKS)
  const equations = estimateModel(model, prepared).equations.flatMap((each) => checked(each, prepared) ?? [])
  const keptLinear = (model.written !== undefined || settings.linear) && options.estimator !== 'cohen1993'
  return [
    ...(keptLinear ? linearityNotices(equations, model, prepared, settings) : []),
    ...influenceNotices(equations, settings),
  ]
}

function checked(equation: EstimatedEquation, prepared: WithRows): Checked | undefined {
  if (equation.family !== 'normal' || equation.terms.length === 0) return undefined
  const all = sidesOf(prepared, equation)
  const rows = rowsOf(all)
  const sides = sidesIn(all, rows)
  const count = sides.predictors.length
  const fit = count > 0 && rows.length > count + LEAST_DF ? leastSquares(sides) : undefined
  return (
    fit && { ...sides, ...fit, variable: equation.variable, sourceRows: pick(prepared.rows.sourceRows, rows) }
  )
}

function linearityNotices(
  equations: readonly Checked[],
  { written }: StatedModel,
  { summary }: Prepared,
  settings: DataSettings,
): Notice[] {
  const share = (summary.clusters ?? summary.moments.n) / summary.moments.n
  const failing = equations.filter(
    (each) => isCurved(each, each, share * each.response.length) || isFarFromNormal(each, equations.length),
  )
  if (failing.length === 0) return []
  const text = `The rows contradict straight lines with normal errors for ${abridged(failing.map(({ variable }) => variable))}.`
  return [
    {
      topic: NOT_LINEAR,
      text,
      offers: [
        {
          label: 'Let Sewall choose the equations',
          ...(written ? { flags: '--equations' } : { settings: { ...settings, linear: false } }),
        },
      ],
    },
  ]
}

/**
 * A row is influential if it alone moves an equation's coefficients by more than a standard error (Cook's distance
 * times their number is over 1), and it is an outlier after Bonferroni's correction or its distance is itself over 1.
 */
function influenceNotices(equations: readonly Checked[], settings: DataSettings): Notice[] {
  const found = new Map<number, number>()
  const affected = new Set<string>()
  for (const { variable, predictors, residuals, sourceRows } of equations) {
    const weights = predictors.length + 1
    const df = residuals.length - weights
    const variance = residuals.reduce((sum, value) => sum + value * value, 0) / df
    leveragesOf(predictors).forEach((leverage, row) => {
      const studentised = residuals[row] ** 2 / (variance * (1 - leverage))
      const shift = (studentised * leverage) / (1 - leverage)
      if (!(shift > 1) || leverage > 1 - 1e-9) return
      const outlying =
        fTail((studentised * (df - 1)) / Math.max(df - studentised, 1e-12), 1, df - 1) *
          residuals.length *
          equations.length <
        0.05
      if (!outlying && (shift < weights || residuals.length < LEAST_ROWS)) return
      const sourceRow = sourceRows[row]
      found.set(sourceRow, Math.max(shift, found.get(sourceRow) ?? 0))
      affected.add(variable)
    })
  }
  if (found.size === 0) return []
  const drop = [...found.keys()]
    .sort((a, b) => found.get(b)! - found.get(a)!)
    .slice(0, MOST_DROPPED)
    .sort((a, b) => a - b)
  const subject =
    drop.length > 1
      ? `Rows ${abridged(drop.map((row) => String(row + 1)))} each move`
      : `Row ${whole(drop[0] + 1)} alone moves`
  return [
    {
      topic: 'influence',
      text: `${subject} the coefficients for ${abridged([...affected])} by more than a standard error. Check for a faulty run before leaving anything out.`,
      offers: dropOffers(drop, settings),
    },
  ]
}

function dropOffers(drop: number[], settings: DataSettings): Notice['offers'] {
  // Where runs are reduced to one row, a filter would only hand the run to its other rows.
  if (settings.runId !== undefined) return []
  return [
    {
      label: `Leave out ${drop.length > 1 ? `these ${counted(drop.length, 'row')}` : 'this row'}`,
      flags: valueFlag('drop-rows', drop.map((row) => row + 1).join(',')),
      settings: { ...settings, filters: [...settings.filters, { kind: 'rows', drop }] },
    },
  ]
}

import { valueFlag } from '../../data/flag.ts'
import type { Notice, Prepared } from '../../data/prepared.ts'
import { deviationOf } from '../../data/columns/profile.ts'
import type { DataSettings } from '../../data/columns/settings.ts'
import { chiSquareTail, fTail } from '../../numeric/distributions.ts'
import type { FitOptions } from '../../fit/result.ts'
import { termColumns, withRows } from '../../fit/classic/sample.ts'
import { active, type Knowledge } from '../../knowledge/knowledge.ts'
import { toGraph } from '../../graph/graph.ts'
import type { Model } from '../../graph/model.ts'
import { abridged, counted, whole } from '../../text.ts'
import { curvatureNotices } from './curvature.ts'
import { type Equation, equationOf, leveragesOf, regressionIn, shapeOf } from './equation.ts'
import { isTransformable, possibleTransforms, type Transformed, transformOffer } from './transforms.ts'

/** The topic of the notice whose offer is a fit option, robust errors, and no change to the data. */
export const NOT_NORMAL = 'not-normal'

export const ROW_CHECKS = 'Looking for curves, skew and influential rows'

/** In data with more cells than this, the rows are checked only on request. */
export const CELLS_CHECKED = 500_000

const HEAVY_SKEW = 2
const LEAST_ROWS = 20
const MOST_DROPPED = 20
/** The share of a variable's variance that is left without its wild rows. */
const SWAMPED = 0.1

/** What the rows say against a straight-line, normal model, with the transform or filter that helps. */
export function modelNotices(
  model: Model,
  data: Prepared,
  settings: DataSettings,
  knowledge: Knowledge,
  options: Partial<FitOptions> = {},
): Notice[] {
  const prepared = withRows(data, ROW_CHECKS)
  const equations = toGraph(model)
    .parents.flatMap((causes, effect) =>
      causes.length > 0
        ? [
            equationOf(
              prepared,
              [effect, ...causes].map((variable) => model.variables[variable]),
            ),
          ]
        : [],
    )
    .filter(({ rows, names }) => rows.length >= names.length + 5)
  const set = active(knowledge, 'exogenous').map(({ variable }) => variable)
  const normalTheory = !options.robust && options.estimator !== 'cohen1993' && !prepared.rows.clusters
  const measured = model.variables.filter((name) => !set.includes(name))
  const skewed = skewCures(measured, prepared, settings)
  // Skew bends an equation and makes ordinary rows look wild, so those are judged once it is dealt with.
  const sound = equations.filter(({ names }) => !skewed.some(({ variable }) => names.includes(variable)))
  const judged = new Set([...skewed.map(({ variable }) => variable), ...sound.flatMap(({ names }) => names)])
  const unjudged = measured.filter((name) => !judged.has(name))
  return [
    ...skewNotices(skewed, settings),
    ...wildNotices(unjudged, prepared, settings),
    ...curvatureNotices(sound, prepared, settings),
    ...influenceNotices(sound, prepared, settings),
    ...(normalTheory ? normalityNotices(equations) : []),
  ]
}

function skewCures(variables: string[], prepared: Required<Prepared>, settings: DataSettings): Transformed[] {
  return termColumns(prepared, variables).flatMap((column, at): Transformed[] => {
    // A column with missing values has no skewness as it stands, and is judged below.
    if (skewOf(column) <= HEAVY_SKEW) return []
    const values = column.filter((value) => !Number.isNaN(value)).sort()
    if (values.length < LEAST_ROWS || !isTransformable(variables[at], column, prepared.summary, settings))
      return []
    // A long tail is still there without its farthest rows; a few wild rows are another notice's.
    const trim = Math.ceil(values.length / 200)
    const [skew, trimmed] = [values, values.subarray(trim, -trim)].map(skewOf)
    if (!(skew > HEAVY_SKEW && trimmed > HEAVY_SKEW / 2)) return []
    const transform = possibleTransforms(column).find(
      (each) => skewOf(values.map(Math[each])) < 0.75 * HEAVY_SKEW,
    )
    return [{ variable: variables[at], transform: transform ?? 'rank' }]
  })
}

function skewNotices(changes: Transformed[], settings: DataSettings): Notice[] {
  if (changes.length === 0) return []
  const names = abridged(changes.map(({ variable }) => variable))
  const text = `${names} ${changes.length > 1 ? 'are' : 'is'} heavily skewed, so a few extreme rows decide much of the fit.`
  return [{ topic: 'skew', text, offers: [transformOffer(changes, settings)] }]
}

function skewOf(values: Float64Array): number {
  return Math.abs(shapeOf(values).skewness)
}

/**
 * A row is influential if it alone moves an equation's coefficients by more than a standard error (Cook's distance
 * times their number is over 1), and it is an outlier after Bonferroni's correction or its distance is itself over 1.
 */
function influenceNotices(
  equations: readonly Equation[],
  { rows }: Required<Prepared>,
  settings: DataSettings,
): Notice[] {
  const found = new Map<number, number>()
  const affected = new Set<string>()
  for (const equation of equations) {
    const { names, columns, rows: used } = equation
    const residuals = regressionIn(equation)?.residuals
    if (!residuals) continue
    const df = used.length - names.length
    const variance = residuals.reduce((sum, value) => sum + value * value, 0) / df
    leveragesOf(columns.slice(1)).forEach((leverage, row) => {
      const studentised = residuals[row] ** 2 / (variance * (1 - leverage))
      const shift = (studentised * leverage) / (1 - leverage)
      if (!(shift > 1) || leverage > 1 - 1e-9) return
      const outlying =
        fTail((studentised * (df - 1)) / Math.max(df - studentised, 1e-12), 1, df - 1) *
          used.length *
          equations.length <
        0.05
      if (!outlying && (shift < names.length || used.length < LEAST_ROWS)) return
      const sourceRow = rows.sourceRows[used[row]]
      found.set(sourceRow, Math.max(shift, found.get(sourceRow) ?? 0))
      affected.add(names[0])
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

/** A run that diverged can hide every link of its variable, which then has no equation to be influential in. */
function wildNotices(variables: string[], prepared: Required<Prepared>, settings: DataSettings): Notice[] {
  const squares = (values: Float64Array): number => deviationOf(values) ** 2 * (values.length - 1)
  return termColumns(prepared, variables).flatMap((column, at): Notice[] => {
    const values = column.filter((value) => !Number.isNaN(value))
    // Rows that hold most of the variance leave a kurtosis far above this.
    if (values.length < LEAST_ROWS || !(shapeOf(values).kurtosis > 5)) return []
    const trim = Math.ceil(values.sort().length / 200)
    const rest = values.subarray(trim, -trim)
    const kept = squares(rest)
    // Where the rest is constant, the variable marks a rare event.
    if (!(kept > 0 && kept < SWAMPED * squares(values))) return []
    const [least, most] = [rest[0], rest[rest.length - 1]]
    const isWild = (value: number): boolean => Math.max(least - value, value - most) > most - least
    const drop = [...prepared.rows.sourceRows.filter((_, row) => isWild(column[row]))].slice(0, MOST_DROPPED)
    if (drop.length === 0) return []
    const rows = `${drop.length > 1 ? 'rows' : 'row'} ${abridged(drop.map((row) => String(row + 1)))}`
    const text = `${variables[at]} is so extreme in ${rows} that its links with other variables cannot show. Check for a faulty run.`
    return [{ topic: 'influence', text, offers: dropOffers(drop, settings) }]
  })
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

/** Only residuals matter: how the causes are spread does not change the standard errors' validity. */
function normalityNotices(equations: readonly Equation[]): Notice[] {
  const far = equations.filter((equation) => {
    const residuals = regressionIn(equation)?.residuals
    if (!residuals) return false
    const { skewness, kurtosis } = shapeOf(residuals)
    const jarqueBera = (residuals.length / 6) * (skewness ** 2 + kurtosis ** 2 / 4)
    return (Math.abs(skewness) > 1 || kurtosis > 3) && chiSquareTail(jarqueBera, 2) * equations.length < 1e-4
  })
  if (far.length === 0) return []
  return [
    {
      topic: NOT_NORMAL,
      text: `The residuals of ${abridged(far.map(({ names }) => names[0]))} are far from normal, so the standard errors and the χ² test may mislead.`,
      offers: [{ label: 'Use robust errors', flags: '--robust' }],
    },
  ]
}

/** Response curves and interaction plots, with the rows to draw behind them. */
import { distinctValues, presentValues } from '../data/columns/profile.ts'
import { inSpreadSample, pick, rowsWhere } from '../data/columns/rows.ts'
import { type Rows, traitsOf, withRows } from '../data/prepared.ts'
import { fromScale, toScale } from '../data/scales.ts'
import type { Traits } from '../data/traits.ts'
import { familyOf } from '../equations/families/index.ts'
import { InputError } from '../errors.ts'
import { directedPath } from '../graph/graph.ts'
import { memo } from '../memo.ts'
import { columnsOf } from './design.ts'
import { errorOf, type Estimation, equationOf, leastDf, variableIndex } from './estimated.ts'
import { boundsOf, intervene, type Scenario, type Target, targetsOf } from './intervene.ts'
import { fittedValues } from './predictions.ts'
import { type CurvePoint, curveOver, interpolated, type Point } from './response-curve.ts'
import { reachAt } from './tested.ts'
import { labelOf } from './units.ts'
import { averagedOver } from './what-if.ts'
import { leastOf } from '../numeric/least.ts'

const MOST_POINTS = 1500
const MOST_LINES = 6

export interface ResponseRequest {
  from: string
  to: string
  /** Draws a line for each of a few values of this variable. */
  by?: string
  /** By every route, and not by the arc alone. */
  total?: boolean
  /** Where `to` is a category, the level whose chance is drawn. Without it or `by`, each level has a line. */
  level?: string
}

export interface DataPoint extends Point {
  /** Its place in the source, from 0. */
  row: number
  wild?: true
}

export interface PlottedLine {
  /** The value of `by`, or the level of the outcome, in words; empty if there is one line. */
  label: string
  curve: CurvePoint[]
  /** The rows. For the arc into a normal variable, they are less what its other causes explain. */
  points: DataPoint[]
  /** Points to draw attention to. */
  rings?: Point[]
}

/** Means against one variable, with their intervals, over the rows: what the window and the report can draw. */
export interface Plotted {
  from: string
  by?: string
  /** Where `from` has levels, `x` is an index into them. */
  levels?: string[]
  /** The means are known only at their points, as they are for levels. */
  stepped?: boolean
  logScale: boolean
  logHeights?: boolean
  /** `y` is a chance. */
  chance: boolean
  yLabel: string
  lines: PlottedLine[]
}

/** Values of this range are better drawn on a logarithmic axis. */
export function isWide(min: number, max: number): boolean {
  return min > 0 && max > 30 * min
}

/** The mean of one variable as another is set to each value in its tested range, in their own units. */
export interface Response extends ResponseRequest, Plotted {
  /** Follows "averaged over". */
  averagedOver: string
}

/** What one line shows: a target, with `by` at one value. */
interface LinePlan {
  label: string
  target: Target
  value?: number
}

export function responseOf(estimation: Estimation, request: ResponseRequest): Response {
  const { from, to, by, total } = request
  const { model, graph } = estimation
  const { summary, rows, wild } = withRows(estimation.prepared, 'A response curve')
  const [source, effect] = [from, to].map((name) => variableIndex(model, name))
  if (from === to || !(total ? directedPath(graph, source, effect) : graph.parents[effect].includes(source)))
    throw new InputError(`In this model, ${from} has no effect on ${to}.`)
  const [cause, outcome] = [from, to].map((name) => traitsOf(summary, name))
  const partner = by === undefined ? undefined : traitsOf(summary, by)
  const plans = plansOf(estimation, request, partner)
  const set = by === undefined ? [from] : [from, by]
  const route = total ? undefined : { arcs: set.map((name) => ({ from: name, to })) }
  // By every route, the logarithm may be in a mediator's equation.
  const logged = (total ? estimation.equations : [equationOf(estimation, to)]).some(({ terms }) =>
    terms.some(({ factors }) => factors.some(({ variable, log }) => log && variable === from)),
  )
  const scale = logged && cause.scale.kind === 'identity' ? { kind: 'log' as const } : cause.scale

  /** The rows that belong with a line: those that have its level of `by`, or are nearest to its value. */
  const rowsOf = (data: Pick<Rows, 'columns' | 'sourceRows'>, { value }: LinePlan): Int32Array => {
    const [xs, ys, others] = [from, to, by ?? from].map(columnsOf(summary, data))
    const lineOf = (other: number): number | undefined =>
      partner?.levels ? other : leastOf(plans, (plan) => Math.abs(plan.value! - other)).value
    return rowsWhere(
      xs.length,
      (row) => !Number.isNaN(xs[row] + ys[row] + others[row]) && (!partner || lineOf(others[row]) === value),
    )
  }
  const adjusted = total ? undefined : adjuster(estimation, to)
  // The lines for a category's levels are read from the same scenarios. Others let go of theirs, which are large.
  const scenarios = memo<Estimation, Scenario>(!partner && plans.length > 1 ? 100 : 1)
  const lines = plans.flatMap((plan): PlottedLine[] => {
    const { label, target, value } = plan
    const at = (x: number): Scenario =>
      scenarios(estimation, [x, value], () =>
        intervene(estimation, new Map(set.map((name) => [name, name === from ? x : value!])), route),
      )
    const own = rowsOf(rows, plan)
    const tried = pick(columnsOf(summary, rows)(from), own)
    const curve =
      own.length > 0
        ? curveOver(tried, cause.levels !== undefined, scale, (x) => pointOf(estimation, at(x), target, x))
        : []
    if (curve.length === 0) return []
    const pointsAt = (data: Pick<Rows, 'columns' | 'sourceRows'>, chosen: Int32Array): DataPoint[] => {
      const [xs, ys] = [from, to].map(columnsOf(summary, data))
      return Array.from(chosen, (row) => {
        const observed = target.level === undefined ? ys[row] : Number(ys[row] === target.level)
        const y = adjusted && data === rows ? adjusted(row, interpolated(curve, xs[row])) : observed
        return { x: xs[row], y, row: data.sourceRows[row], ...(data !== rows && { wild: true as const }) }
      }).filter(({ y }) => Number.isFinite(y))
    }
    const shown = own.filter((row) => inSpreadSample(row, MOST_POINTS / rows.sourceRows.length))
    return [
      {
        label,
        curve,
        points: [...pointsAt(rows, shown), ...(wild ? pointsAt(wild, rowsOf(wild, plan)) : [])],
      },
    ]
  })
  if (lines.length === 0)
    throw new InputError(`These rows give no estimate of how ${to} responds to ${from}.`)

  const binary = outcome.kind === 'binary' && outcome.family === 'logistic'
  const shownLevels = new Set(plans.map(({ target }) => target.level))
  const index = binary ? 1 : shownLevels.size === 1 ? plans[0].target.level : undefined
  const level = index === undefined ? undefined : settingText(index, outcome.levels)
  const chance = binary || outcome.family === 'multinomial'
  return {
    from: labelOf(cause),
    to: labelOf(outcome),
    by: partner ? labelOf(partner) : plans.length > 1 ? to : undefined,
    total,
    level,
    levels: cause.levels,
    logScale: scale.kind === 'log' && (cause.range?.[0] ?? 0) > 0,
    chance,
    yLabel: !chance
      ? labelOf(outcome)
      : level === undefined
        ? `chance of each level of ${to}`
        : `chance of ${to} = ${level}`,
    averagedOver: total
      ? averagedOver(estimation, set)
      : `the logged runs, with the other causes of ${to} as they were`,
    lines,
  }
}

export function settingText(value: number, levels?: readonly string[]): string {
  return (
    levels?.[value] ??
    String(Number.isInteger(value) && Math.abs(value) < 1e6 ? value : Number(value.toPrecision(3))).replace(
      '-',
      '−',
    )
  )
}

/** A line for each value of a partner that has few, or else for its 10th, 50th and 90th percentiles. */
function plansOf(estimation: Estimation, { to, level }: ResponseRequest, partner?: Traits): LinePlan[] {
  const { summary, rows } = estimation.prepared
  const { levels } = traitsOf(summary, to)
  const all = targetsOf(estimation, to)
  const targets = all.filter(
    (target) =>
      level === undefined || target.level === undefined || settingText(target.level, levels) === level,
  )
  if (targets.length === 0) throw new InputError(`${to} has no level "${level}".`)
  if (!partner)
    return targets.map((target) => ({
      target,
      label: targets.length > 1 ? settingText(target.level!, levels) : '',
    }))
  const values = columnsOf(summary, rows!)(partner.variable)
  const percentiles = (): number[] => {
    const sorted = presentValues(values).sort()
    return [...new Set([0.1, 0.5, 0.9].map((share) => sorted[Math.floor(share * sorted.length)]))]
  }
  const chosen = partner.levels
    ? distinctValues(values)!.slice(0, MOST_LINES)
    : (distinctValues(values, 4) ?? percentiles())
  return chosen.map((value) => ({
    target: targets.at(-1)!,
    value,
    label: settingText(value, partner.levels),
  }))
}

/** The interval is symmetric on the scale that the target's bounds suggest, so that it never leaves them. */
function pointOf(estimation: Estimation, scenario: Scenario, target: Target, x: number): CurvePoint {
  const mean = scenario.estimate(target)
  const y = mean.value
  const [se, df] = [estimation.converged ? errorOf(mean) : null, leastDf(mean.gradient.keys())]
  if (se === null || !(df > 0)) return { x, y, lower: null, upper: null }
  const [least, most] = boundsOf(estimation, target)
  const { family, scale } = equationOf(estimation, target.variable)
  const curved =
    (family !== 'normal' || scale.kind !== 'identity') && least > -Infinity && y > least && y < most
  const end = (reach: number): number => {
    if (!curved) return Math.min(most, Math.max(least, y + reach))
    if (most === Infinity) return Math.min(Number.MAX_VALUE, y * Math.exp(reach / y))
    const odds = (y - least) / (most - y)
    return (
      least + (most - least) / (1 + Math.exp((-reach * (most - least)) / ((y - least) * (most - y))) / odds)
    )
  }
  return { x, y, lower: end(-reachAt(df) * se), upper: end(reachAt(df) * se) }
}

/** For a normal variable, puts a row as far from the curve, on its scale, as it is from its own prediction. */
function adjuster(
  estimation: Estimation,
  variable: string,
): ((row: number, onCurve: number) => number) | undefined {
  const equation = equationOf(estimation, variable)
  if (equation.family !== 'normal') return undefined
  const { scale, extras } = equation
  const family = familyOf(equation)
  const { observed, fitted } = fittedValues(estimation, variable)
  return (row, onCurve) =>
    fromScale(
      scale,
      toScale(scale, onCurve) + observed[row] - toScale(scale, family.mean([fitted[row]], extras)),
    )
}

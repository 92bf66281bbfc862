/** The columns by which one setting enters the table of effects. */
import { distinctValues, profileOf } from '../../../data/columns/profile.ts'
import { onScale, toScale } from '../../../data/scales.ts'
import { knotsOf } from '../../../equations/knots.ts'
import { spline } from '../../../equations/terms.ts'
import { meanOf } from '../../../numeric/vectors.ts'
import type { Setting } from '../setting.ts'
import { pick, spreadSample } from '../../../data/columns/rows.ts'

/** A number of up to this many values, each of them repeated, is a factor: any difference between them counts. */
const MOST_FACTOR_LEVELS = 12
const MOST_CURVE_COLUMNS = 8
/** Knots are placed by this many values. */
const MOST_SORTED = 4000

export interface Coding {
  setting: Setting
  /** Its columns can give each value a mean of its own. */
  factor: boolean
  /** Centred, with a number's straight line first and its bend second, so that the first few can stand alone. */
  columns: Float64Array[]
  /** The same at any value. */
  at(value: number): number[]
}

type Column = (value: number) => number

/** `most` bounds the columns of a number. A smooth curve has about the fourth root of `runs`. */
export function codingOf(
  setting: Setting,
  values: Float64Array,
  runs: number,
  most: number = Infinity,
): Coding {
  const levels = distinctValues(values, setting.category ? Infinity : MOST_FACTOR_LEVELS)
  const functions = setting.category
    ? levels!.slice(1).map(indicator)
    : numberColumns(setting, values, levels, runs, most)
  const columns = functions.map((column) => {
    const own = new Float64Array(values.length)
    for (let run = 0; run < own.length; run++) own[run] = column(values[run])
    return own
  })
  const means = columns.map(meanOf)
  columns.forEach((column, at) => {
    for (let run = 0; run < column.length; run++) column[run] -= means[at]
  })
  return {
    setting,
    factor: functions.length === (levels?.length ?? 0) - 1,
    columns,
    at: (value) => functions.map((column, at) => column(value) - means[at]),
  }
}

function indicator(level: number): Column {
  return (value) => Number(value === level)
}

function numberColumns(
  { scale }: Setting,
  values: Float64Array,
  levels: number[] | undefined,
  runs: number,
  most: number,
): Column[] {
  const { min, max } = profileOf(values)
  const [low, high] = [toScale(scale, min), toScale(scale, max)]
  const line: Column = (value) => (2 * toScale(scale, value) - low - high) / (high - low)
  const parabola = [line, (value: number): number => line(value) ** 2]
  const isRepeated = (level: number): boolean => values.indexOf(level) !== values.lastIndexOf(level)
  if (levels && (levels.length <= 3 || (levels.length - 1 <= most && levels.every(isRepeated))))
    return [...parabola, ...levels.slice(2, -1).map(indicator)].slice(0, Math.min(most, levels.length - 1))
  const size = Math.min(most, MOST_CURVE_COLUMNS, Math.max(2, Math.floor(runs ** 0.25)))
  if (size <= 2) return parabola.slice(0, size)
  const bends = knotsOf(onScale(scale, pick(values, spreadSample(values.length, MOST_SORTED)))).map(
    ([lower, knot, upper]): Column =>
      (value) =>
        spline(toScale(scale, value), lower, knot, upper) / (upper - lower),
  )
  return bends.length > 0 ? [line, ...bends].slice(0, size) : parabola
}

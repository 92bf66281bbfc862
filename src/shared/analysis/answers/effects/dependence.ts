/** The signs that an outcome's runs are not independent: repeats or plots that agree, a drift, or errors that carry over. */
import { groupMeans, type Grouping } from '../../../data/columns/rows.ts'
import { knotsOf } from '../../../equations/knots.ts'
import { basisOf, project } from '../../../equations/regression/basis.ts'
import { type LeastSquares, residualDf } from '../../../equations/regression/least-squares.ts'
import { spline } from '../../../equations/terms.ts'
import { fTail, normalCdf } from '../../../numeric/distributions.ts'
import { centred, dot, dotAt } from '../../../numeric/vectors.ts'
import { type Design, LEAST_ERROR_DF, placesOf } from './design.ts'

/** What an allowance or a serial error must show to be kept. */
export const CLEAR = 0.01
const PLOT_LEVEL = 0.025
const MOST_PLOTS = 100
const LEAST_WITHIN_DF = 10
const LEAST_HIGH_ORDER = 5
const DRIFT = { leastRuns: 50, knots: 4 }

/**
 * The repeats of each configuration share something that no effect explains: the test of lack of fit against pure error.
 * Where the effects leave nothing, the typical interaction of three or more settings stands for what they share.
 */
export function repeatsAgree(
  design: Design,
  { basis, residuals, squares }: LeastSquares,
  results: Float64Array,
  repeats: Grouping,
): boolean {
  const means = groupMeans(residuals, repeats)
  const within = residuals.reduce(
    (sum, residual, run) => sum + (residual - means[repeats.groups[run]]) ** 2,
    0,
  )
  const ofBlocks = design.terms.flatMap(({ of, columns }) => (of[0].setting.block ? columns : [])).length
  const withinDf = residuals.length - repeats.count - ofBlocks
  if (withinDf < LEAST_WITHIN_DF) return false
  const betweenDf = repeats.count - (basis.vectors.length - ofBlocks)
  if (betweenDf >= LEAST_ERROR_DF)
    return fTail(((squares - within) / betweenDf) * (withinDf / within), betweenDf, withinDf) < 0.05
  const first = design.terms.find(({ of }) => of.length > 2)
  if (!first) return false
  const lower = design.basis.aliased
    .subarray(0, placesOf(design.terms, first)[0])
    .reduce((count, aliased) => count + 1 - aliased, 1)
  const high = project(basis.vectors, results.slice())
    .slice(lower)
    .map((size) => size * size)
    .sort()
  // The median of a χ² variable with one degree of freedom is 0.455, and a median is worth about a third of its values.
  return (
    high.length >= LEAST_HIGH_ORDER &&
    fTail((high[high.length >> 1] / 0.455) * (withinDf / within), high.length / 3, withinDf) < CLEAR
  )
}

/** The runs of each plot share more than the effects explain: the F test of the plots' own means. */
export function sharesMore(plain: LeastSquares, plots: Grouping): boolean {
  if (plots.count > MOST_PLOTS) return false
  const { residuals, basis, squares } = plain
  const indicators = Array.from({ length: plots.count }, (_, plot) =>
    Float64Array.from(plots.groups, (own) => Number(own === plot)),
  )
  const fuller = basisOf(indicators, residuals.length, basis)
  const left = residuals.slice()
  project(fuller.vectors, left)
  return isClear(
    { squares, df: residualDf(plain) },
    { squares: dot(left, left), df: residuals.length - fuller.vectors.length },
    PLOT_LEVEL,
  )
}

/** The F test of what a fuller fit gains. */
export function isClear(
  plain: { squares: number; df: number },
  fuller: { squares: number; df: number },
  level: number,
): boolean {
  const gained = plain.df - fuller.df
  if (gained === 0 || fuller.df < LEAST_ERROR_DF) return false
  return (
    fTail(((plain.squares - fuller.squares) / gained) * (fuller.df / fuller.squares), gained, fuller.df) <
    level
  )
}

export function driftColumns(moments: Float64Array): Float64Array[] {
  const knots = knotsOf(moments).slice(0, moments.length < DRIFT.leastRuns ? 1 : DRIFT.knots)
  return [moments, ...knots.map((knot) => moments.map((moment) => spline(moment, ...knot)))].map(centred)
}

export function unitMeans({ terms }: Design, units: Grouping): Float64Array[] {
  const lines = terms.flatMap(({ of, columns }) =>
    of.length > 1 || of[0].setting.block ? [] : of[0].setting.category ? columns : [columns[0]],
  )
  return lines.flatMap((line) => {
    const means = groupMeans(line, units)
    const column = line.map((_, run) => means[units.groups[run]])
    return dot(column, column) > 1e-9 * dot(line, line) ? [column] : []
  })
}

/** Each residual clearly resembles the last. */
export function carriesOver(residuals: Float64Array): boolean {
  const n = residuals.length
  return (
    normalCdf((-Math.sqrt(n) * dotAt(residuals, 0, residuals, 1, n - 1)) / dot(residuals, residuals)) < CLEAR
  )
}

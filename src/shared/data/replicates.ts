import { covarianceOf } from '../numeric/covariance.ts'
import { logDeterminant, regress } from '../numeric/flat.ts'
import { fTail } from '../numeric/distributions.ts'
import { momentsOf } from './columns/moments.ts'
import { smallestOverlap } from './columns/overlap.ts'
import type { Moments } from './prepared.ts'
import {
  completeRows,
  constantWithin,
  groupMeans,
  type Grouping,
  groupRows,
  groupSizes,
  pick,
} from './columns/rows.ts'
import { WeightedBasis } from './weighted-basis.ts'
import { type Roles, withinWeight } from './within-weight.ts'

/** The chance of taking independent replicates for agreeing ones. */
export const AGREEMENT_LEVEL = 0.01
/** With fewer degrees of freedom, what a configuration's rows share cannot be told from the settings' effects. */
export const LEAST_BETWEEN_DF = 3
/** Past this many terms, residuals are taken from the set variables alone. */
const MOST_FOR_FULL_REGRESSION = 40
/** Stands for replicates that are identical. */
const MOST_RATIO = 1e8
/** The share of the evidence for a setting's effect that every variable keeps. */
const KEPT_EVIDENCE = 0.75

/** The terms as columns, with their roles. */
export interface Observations extends Roles {
  columns: readonly Float64Array[]
  moments: Moments
}

/** How much more residuals vary between units than within them: 1 where rows are independent. */
export interface Agreement {
  /** The least and the greatest F ratio over the measured variables. */
  least: number
  greatest: number
  significant: boolean
}

/**
 * A one-way analysis of variance of each measured variable's residuals: once given the set variables, and once
 * given everything, since a noisy mediator can hide what a unit's rows share. Undefined if it cannot be told.
 */
export function agreementWithin(units: Grouping, data: Observations): Agreement | undefined {
  const { columns, set, measured } = data
  const fixedByUnit = set.filter((term) => constantWithin(columns[term], units)).length
  const tests = measured.flatMap((response) => {
    const others = columns.flatMap((_, term) => (term === response ? [] : [term]))
    const full =
      others.length > set.length && others.length < Math.min(MOST_FOR_FULL_REGRESSION, data.moments.n / 4)
    return (full ? [set, others] : [set]).flatMap((predictors) => {
      const residuals = residualsOf(data, response, predictors)
      return (residuals && varianceRatio(residuals, units, fixedByUnit)) ?? []
    })
  })
  if (tests.length === 0) return undefined
  const ratios = tests.map(({ ratio }) => Math.max(1, ratio))
  return {
    least: Math.min(...ratios),
    greatest: Math.max(...ratios),
    significant: tests.some(({ p }) => p < AGREEMENT_LEVEL / tests.length),
  }
}

function residualsOf(
  { columns, moments }: Observations,
  response: number,
  predictors: number[],
): Float64Array | undefined {
  const slopes = new Float64Array(predictors.length)
  if (regress(moments.covariance, columns.length, response, predictors, slopes) === undefined)
    return undefined
  const residuals = columns[response].map((value) => value - moments.means[response])
  predictors.forEach((term, place) => {
    const [values, mean] = [columns[term], moments.means[term]]
    for (let row = 0; row < values.length; row++) residuals[row] -= slopes[place] * (values[row] - mean)
  })
  return residuals
}

function varianceRatio(
  residuals: Float64Array,
  units: Grouping,
  coefficients: number,
): { ratio: number; p: number } | undefined {
  const means = groupMeans(residuals, units)
  let [rows, between, within] = [0, 0, 0]
  for (let row = 0; row < residuals.length; row++) {
    if (Number.isNaN(residuals[row])) continue
    const mean = means[units.groups[row]]
    rows++
    between += mean ** 2
    within += (residuals[row] - mean) ** 2
  }
  const present = means.filter((mean) => !Number.isNaN(mean)).length
  const [betweenDf, withinDf] = [present - 1 - coefficients, rows - present]
  if (betweenDf < LEAST_BETWEEN_DF || withinDf < LEAST_BETWEEN_DF || between + within === 0) return undefined
  const ratio = Math.min(MOST_RATIO, between / betweenDf / (within / withinDf))
  return { ratio, p: fTail(ratio, betweenDf, withinDf) }
}

/**
 * What the score should see when rows agree within units: the sums of squares between the g units, plus those
 * within them at a weight λ, as g + λw/F observations, where w is the rows less the units and F the greatest
 * ratio. Whatever λ is, no variable's evidence for a setting is then overstated.
 *
 * Where the variables share one F, λ = F is generalised least squares and loses nothing. Where they differ, λ is
 * lowered, at most until each keeps `KEPT_EVIDENCE`; at 0, the score sees the units' means alone.
 */
export function unitMoments(units: Grouping, data: Observations, { least, greatest }: Agreement): Moments {
  const { names } = data.moments
  const overlap = smallestOverlap(data.columns).rows
  const rows = completeRows(data.columns)
  const whole = rows.length === units.groups.length
  const columns = whole ? data.columns : data.columns.map((values) => pick(values, rows))
  const total = whole ? data.moments : rows.length >= 0.9 * overlap ? momentsOf(names, columns) : undefined
  if (!total || (!whole && logDeterminant(total.covariance, names.length, [...names.keys()]) === -Infinity)) {
    // Too few rows are complete to split the EM estimate, so λ is 1.
    const count = Math.min(units.count, overlap)
    return { ...data.moments, n: Math.round(count + (overlap - count) / greatest) }
  }

  const present = whole ? units : groupRows([pick(units.groups, rows)])
  const spare = total.n - present.count
  const excess = KEPT_EVIDENCE / least - 1 / greatest
  const bound = excess > 0 ? ((1 - KEPT_EVIDENCE) * present.count) / (spare * excess) : Infinity
  // With one column that varies within units, nothing there can be related to anything.
  const varying = columns.filter((values) => !constantWithin(values, present)).length

  const means = columns.map((values) => groupMeans(values, present))
  const sizes = groupSizes(present)
  const pooled = weightedCovariance(means, sizes)
  // A large unit's mean is hardly more exact than a small one's, once what its rows share outweighs their noise.
  const shared = ((greatest - 1) * present.count) / total.n
  const between = weightedCovariance(
    means,
    sizes.map((size) => size / (1 + size * shared)),
  )
  const momentsAt = (weight: number): Moments => ({
    ...total,
    n: Math.round(present.count + (weight * spare) / greatest),
    covariance: between.map((value, cell) => value + weight * (total.covariance[cell] - pooled[cell])),
  })
  if (varying <= 1) return momentsAt(0)
  const safe = Math.min(least, bound)
  if (names.length > MOST_FOR_FULL_REGRESSION) return momentsAt(safe)
  // A variable whose ratio was not taken, such as one measured once in each unit, may exceed the greatest.
  const most = data.set.length + data.measured.length === names.length ? greatest : least
  return momentsAt(withinWeight(momentsAt, data, safe, most))
}

function weightedCovariance(columns: readonly Float64Array[], weights: Float64Array): Float64Array {
  const basis = new WeightedBasis(weights)
  const mean = weights.reduce((sum, weight) => sum + weight, 0) / weights.length
  // Each weighted deviation comes with its negative, so that their mean is zero and centring leaves them alone.
  const mirrored = columns.map((values) => {
    const deviations = basis.centred(values).map((value, row) => value * Math.sqrt(weights[row] / mean))
    return Float64Array.from([...deviations, ...deviations.map((value) => -value)])
  })
  return covarianceOf(mirrored).covariance
}

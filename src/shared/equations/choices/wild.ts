/**
 * Wild runs lie far from their equations, and beyond a gap. A heavy tail has no gap: whatever its weight, the spacings of
 * its logarithms, each times its rank, are alike (Hill 1975), so one that dwarfs those below it marks another population.
 */
import { distinctValues } from '../../data/columns/profile.ts'
import { pick, rowsWhere, spreadSample } from '../../data/columns/rows.ts'
import { onScale } from '../../data/scales.ts'
import type { Traits } from '../../data/traits.ts'
import { covarianceOf } from '../../numeric/covariance.ts'
import { regressOnSome } from '../../numeric/flat.ts'
import { addColumns } from '../../numeric/vectors.ts'

/** In robust standard deviations. Normal errors come this far less than once in a million runs. */
const FAR = 5
/** The chance of finding wild runs in a variable that has none. */
const LEVEL = 0.005
/** More than this share of the runs is a regime, and no accident. */
const MOST_WILD = 0.2
const LEVELS = { most: 20, repeats: 5 }
/** Fits and medians take at most this many rows, which place a standard deviation to 2%. */
const MOST_FITTED = 5000

export interface Judged {
  traits: Traits
  /** In its own units, in every row. */
  values: Float64Array
  isOutcome: boolean
  /** The terms of its equation, in every row. */
  terms(): Float64Array[]
  /** Further terms that might explain a far value, such as a rare level of a setting. */
  excuses(): Float64Array[]
}

/**
 * Flags the wild rows. Variables come in causal order, so that a wild cause does not pass for a second fault in its
 * effect. Their equations are fitted without the `suspects`.
 */
export function findWild(variables: readonly Judged[], suspects: Uint8Array): Uint8Array {
  const wild = new Uint8Array(suspects.length)
  for (const { traits, values, isOutcome, terms, excuses } of variables) {
    const { family, scale, limits } = traits
    if (family !== 'normal' && family !== 'censored' && family !== 'negative-binomial') continue
    const scaled = family === 'negative-binomial' ? values.map(Math.sqrt) : onScale(scale, values)
    const observed = limits
      ? scaled.map((value, row) =>
          values[row] === limits.lower || values[row] === limits.upper ? NaN : value,
        )
      : scaled
    const own = terms()
    const residuals = residualsOf(observed, own, (row) => wild[row] + suspects[row] === 0)
    const spread = spreadOf(residuals, wild)
    // A miss that is small beside the variable's own spread is a flaw of its equation.
    const far = beyondGap(residuals, spread, wild, () => 2 * spreadOf(observed, wild).sd)
    if (far.length === 0 || (!isOutcome && areLevels(values, far))) continue
    const refitted = residualsOf(observed, [...own, ...excuses()], (row) => wild[row] === 0)
    const { centre, sd } = spreadOf(refitted, wild)
    for (const row of far)
      if (!(sd < 2 * spread.sd && Math.abs(refitted[row] - centre) < FAR * spread.sd)) wild[row] = 1
  }
  return wild
}

/** A variable of few values, each of which is repeated, describes configurations: an unusual one is no accident. */
function areLevels(values: Float64Array, far: readonly number[]): boolean {
  const levels = new Set(far.map((row) => values[row]))
  return far.length >= LEVELS.repeats * levels.size && distinctValues(values, LEVELS.most) !== undefined
}

/** Of least squares on the complete rows that `fits` accepts, in every complete row. */
function residualsOf(
  observed: Float64Array,
  terms: readonly Float64Array[],
  fits: (row: number) => boolean,
): Float64Array {
  if (terms.length === 0) return observed
  const sums = observed.slice()
  const weights = new Float64Array(terms.length)
  // With weights of zero, this only carries the terms' gaps into the sums.
  addColumns(sums, weights, terms)
  const rows = spreadSample(observed.length, MOST_FITTED).filter(
    (row) => Number.isFinite(sums[row]) && fits(row),
  )
  if (rows.length < 2 * terms.length + 5) return observed
  const { covariance } = covarianceOf(
    [...terms, observed].map((values) => (rows.length < values.length ? pick(values, rows) : values)),
  )
  regressOnSome(covariance, terms.length + 1, terms.length, [...terms.keys()], weights)
  addColumns(
    sums,
    weights.map((weight) => -weight),
    terms,
  )
  return sums
}

interface Spread {
  centre: number
  sd: number
}

/** The median, and the median distance from it as a normal distribution's standard deviation. */
function spreadOf(values: Float64Array, wild: Uint8Array): Spread {
  const rows = spreadSample(values.length, MOST_FITTED).filter(
    (row) => !wild[row] && Number.isFinite(values[row]),
  )
  const sorted = pick(values, rows).sort()
  const centre = (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
  // The nearer half of sorted values is a stretch of them, which shrinks from its farther end.
  let [low, high] = [0, sorted.length - 1]
  while (2 * (high - low) > sorted.length)
    if (centre - sorted[low] > sorted[high] - centre) low++
    else high--
  return { centre, sd: 1.4826 * Math.max(centre - sorted[low], sorted[high] - centre) }
}

function beyondGap(
  residuals: Float64Array,
  { centre, sd }: Spread,
  wild: Uint8Array,
  material: () => number,
): number[] {
  if (!(sd > 0)) return []
  let [present, farthest] = [0, 0]
  for (let row = 0; row < residuals.length; row++) {
    const distance = wild[row] ? NaN : Math.abs(residuals[row] - centre)
    if (distance >= 0) present++
    if (distance > farthest) farthest = distance
  }
  const least = farthest > FAR * sd ? Math.max(FAR * sd, material()) : Infinity
  if (farthest <= least) return []
  const distances = new Float64Array(residuals.length)
  for (let row = 0; row < distances.length; row++)
    distances[row] = wild[row] ? NaN : Math.abs(residuals[row] - centre)
  // Only the far values, and a hundred below them, are looked at. A long log has enough of those without its middle.
  const beyond = (reach: number): Int32Array => rowsWhere(distances.length, (row) => distances[row] > reach)
  const tail = beyond(2.5 * sd)
  const rows = tail.filter((row) => distances[row] <= least).length > 101 ? tail : beyond(0.3 * sd)
  const sorted = pick(distances, rows).sort().reverse()
  const tests = Math.min(
    sorted.findIndex((value) => value <= least),
    Math.floor(MOST_WILD * present),
  )
  const spacing = (rank: number): number => rank * Math.log(sorted[rank - 1] / sorted[rank])
  for (let count = tests; count > 0; count--) {
    const below = Math.min(sorted.length - 1 - count, 100, Math.max(10, Math.round(present / 10)))
    let sum = 0
    for (let rank = count + 1; rank <= count + below; rank++) sum += spacing(rank)
    if (
      below >= 5 &&
      (1 + spacing(count) / sum) ** -below < LEVEL / tests &&
      sorted[count - 1] > 1.2 * sorted[count]
    )
      return [...rows.filter((row) => distances[row] >= sorted[count - 1])]
  }
  return []
}

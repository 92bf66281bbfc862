/**
 * Each effect is tested after every other that does not contain it: the type II tests of Fox (2016, section 8.4), which
 * in a balanced design are those of the analysis of variance.
 */
import { AS_IT_IS } from '../../../data/traits.ts'
import { leastSquares, weightCovariance } from '../../../equations/regression/least-squares.ts'
import { fTail } from '../../../numeric/distributions.ts'
import { cholesky, solveLower, solveUpper } from '../../../numeric/flat.ts'
import { centred, dot } from '../../../numeric/vectors.ts'
import { type DesignTerm, placesOf } from './design.ts'
import type { OutcomeFit } from './outcome-fit.ts'

export interface EffectTest {
  /** Of the outcome's variance, in its own units: what this effect adds to the others. */
  share: number
  /** Null where the runs leave nothing to judge it by. */
  p: number | null
  f: number | null
  df: number
  errorDf: number
}

/** With the share of the outcome's variance that all the effects explain. `within` gives a term's nested settings. */
export function testsOf(
  fit: OutcomeFit,
  within: (term: DesignTerm) => DesignTerm[],
): { explained: number; test(term: DesignTerm): EffectTest } {
  const { terms, basis, regression, observed } = fit
  const size = basis.aliased.length + 1
  const raw = leastSquares({ response: { family: 'normal', scale: AS_IT_IS }, observed, columns: [] }, basis)
  const total = dot(centred(observed), centred(observed))
  const variance = regression.extras[0] ** 2
  const unscaled =
    fit.errors === 'runs' && regression.errors === 'standard'
      ? regression.covariance.map((cell) => cell / variance)
      : weightCovariance(basis, 1)
  const kept = new Map(
    terms.map((term) => [
      term,
      placesOf(terms, term).flatMap((place) => (basis.aliased[place] ? [] : place + 1)),
    ]),
  )
  const test = (term: DesignTerm): EffectTest => {
    const own = kept.get(term)!
    const relatives = terms.filter(
      (other) =>
        other !== term &&
        (within(term).includes(other) || term.of.every((coding) => other.of.includes(coding))),
    )
    const places = [...relatives.flatMap((other) => kept.get(other)!), ...own]
    const df = own.length
    const byDesign = df > 0 ? contrastsOf(unscaled, size, places, df) : undefined
    if (!byDesign) return { share: 0, p: null, f: null, df, errorDf: 0 }
    const valuesOf = (contrasts: Float64Array[], weights: Float64Array): Float64Array => {
      const picked = Float64Array.from(places, (place) => weights[place])
      return Float64Array.from(contrasts, (contrast) => dot(contrast, picked))
    }
    const sizes = valuesOf(byDesign, raw.weights)
    const errorDf = Math.min(...own.map((place) => regression.df[place - 1]))
    const {
      covariance,
      weights: [weights],
    } = regression
    const isPlain = fit.errors !== 'units' && fit.errors !== 'serial'
    const contrasts = isPlain ? byDesign : contrastsOf(covariance, size, places, df)
    const wald =
      contrasts && errorDf > 0
        ? waldOf(valuesOf(contrasts, weights), contrasts, covariance, size, places)
        : undefined
    const f = wald === undefined ? null : wald / df
    return { share: dot(sizes, sizes) / total, p: f === null ? null : fTail(f, df, errorDf), f, df, errorDf }
  }
  return { explained: 1 - raw.squares / total, test }
}

/** The combinations of the weights at `places` that stand for the last `df` of them, are independent of the rest, and have unit variance. */
function contrastsOf(
  covariance: Float64Array,
  size: number,
  places: readonly number[],
  df: number,
): Float64Array[] | undefined {
  const count = places.length
  const factor = new Float64Array(count * count)
  if (!cholesky(covariance, size, places, factor)) return undefined
  return Array.from({ length: df }, (_, at) => {
    const contrast = new Float64Array(count)
    contrast[count - df + at] = 1
    solveUpper(factor, count, contrast)
    return contrast
  })
}

function waldOf(
  values: Float64Array,
  contrasts: readonly Float64Array[],
  covariance: Float64Array,
  size: number,
  places: readonly number[],
): number | undefined {
  const df = values.length
  const block = places.map((row) => Float64Array.from(places, (column) => covariance[row * size + column]))
  const spread = new Float64Array(df * df)
  contrasts.forEach((one, i) => {
    const half = Float64Array.from(block, (row) => dot(row, one))
    contrasts.forEach((other, j) => (spread[i * df + j] = dot(half, other)))
  })
  const factor = new Float64Array(df * df)
  if (!cholesky(spread, df, [...values.keys()], factor)) return undefined
  solveLower(factor, df, values)
  return dot(values, values)
}

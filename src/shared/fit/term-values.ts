import { onScale } from '../data/scales.ts'
import { type Factor, factorValue, spline } from '../equations/terms.ts'
import { addScaled, dot, meanOf } from '../numeric/vectors.ts'

/** A term in every run, left as a product so that nothing is stored: a number, from the variables that are set, times columns. */
export interface TermValue {
  times: number
  columns: Float64Array[]
}

export function productOf(factors: readonly (number | Float64Array)[]): TermValue {
  const product: TermValue = { times: 1, columns: [] }
  for (const factor of factors)
    if (typeof factor === 'number') product.times *= factor
    else product.columns.push(factor)
  return product
}

/** Adds `weight` times the term to each of the sums. */
export function addTerm(sums: Float64Array, weight: number, { times, columns }: TermValue): void {
  const factor = weight * times
  if (factor === 0) return
  if (columns.length === 0) for (let run = 0; run < sums.length; run++) sums[run] += factor
  else if (columns.length === 1) addScaled(sums, factor, columns[0])
  else {
    const [first, second] = [columns[0], multiplied(columns.slice(1))]
    for (let run = 0; run < sums.length; run++) sums[run] += factor * first[run] * second[run]
  }
}

/** The mean of the term times the values. */
export function meanProduct(values: Float64Array, { times, columns }: TermValue): number {
  if (times === 0) return 0
  return times * (columns.length === 0 ? meanOf(values) : dot(values, multiplied(columns)) / values.length)
}

/**
 * Gives any factor of one variable at each of these values. An intervention meets the same values in many terms and
 * scenarios, so each factor is computed once, and the scale once for all of them.
 */
export function factorsAt(values: Float64Array): (factor: Factor) => Float64Array {
  const columns = new Map<Factor, Float64Array>()
  let scaled: Float64Array | undefined
  return (factor) => {
    if (!columns.has(factor))
      columns.set(
        factor,
        beyondScale(factor, factor.scale ? (scaled ??= onScale(factor.scale, values)) : values),
      )
    return columns.get(factor)!
  }
}

function multiplied([first, ...rest]: readonly Float64Array[]): Float64Array {
  const product = rest.length > 0 ? first.slice() : first
  for (const column of rest) for (let run = 0; run < product.length; run++) product[run] *= column[run]
  return product
}

/** The commonest factors have loops of their own. */
function beyondScale(factor: Factor, scaled: Float64Array): Float64Array {
  const { level, log, knots, centre } = factor
  if (log) {
    const rest = { ...factor, scale: undefined }
    return scaled.map((value) => factorValue(rest, value))
  }
  if (level === undefined && !knots && centre === 0) return scaled
  const column = new Float64Array(scaled.length)
  if (level !== undefined)
    for (let run = 0; run < column.length; run++)
      column[run] = Number.isNaN(scaled[run]) ? NaN : Number(scaled[run] === level) - centre
  else if (knots) {
    const [lower, knot, upper] = knots
    for (let run = 0; run < column.length; run++)
      column[run] = spline(scaled[run], lower, knot, upper) - centre
  } else for (let run = 0; run < column.length; run++) column[run] = scaled[run] - centre
  return column
}

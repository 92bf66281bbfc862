import { onScale } from '../data/scales.ts'
import { type Factor, factorValue, spline } from '../equations/terms.ts'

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

export function productOf([first, ...rest]: readonly Float64Array[]): Float64Array {
  const product = rest.length > 0 ? first.slice() : first
  for (const column of rest) for (let run = 0; run < product.length; run++) product[run] *= column[run]
  return product
}

/** The commonest factors have loops of their own. */
function beyondScale(factor: Factor, scaled: Float64Array): Float64Array {
  const { level, log, knots, centre } = factor
  if (level !== undefined || log) {
    const rest = { ...factor, scale: undefined }
    return scaled.map((value) => factorValue(rest, value))
  }
  if (!knots && centre === 0) return scaled
  const column = new Float64Array(scaled.length)
  if (knots) {
    const [lower, knot, upper] = knots
    for (let run = 0; run < column.length; run++)
      column[run] = spline(scaled[run], lower, knot, upper) - centre
  } else for (let run = 0; run < column.length; run++) column[run] = scaled[run] - centre
  return column
}

/** What one pass over a column shows. The figures are NaN where no value is present. */
export interface Profile {
  missing: number
  min: number
  max: number
  /** Every value is a whole number. */
  whole: boolean
  /** The distinct values in ascending order, unless there are more than `FEW_LEVELS`. */
  distinct?: number[]
}

export const FEW_LEVELS = 32

const profiles = new WeakMap<Float64Array, Profile>()

/** Columns never change, so each is profiled once. */
export function profileOf(values: Float64Array): Profile {
  const known = profiles.get(values)
  if (known) return known
  let missing = 0
  let min = Infinity
  let max = -Infinity
  let whole = true
  for (let row = 0; row < values.length; row++) {
    const value = values[row]
    if (Number.isNaN(value)) missing++
    else if (whole) whole = Number.isInteger(value)
    if (value < min) min = value
    if (value > max) max = value
  }
  if (missing === values.length) min = max = NaN
  const profile = { missing, min, max, whole, distinct: distinctValues(values, FEW_LEVELS) }
  profiles.set(values, profile)
  return profile
}

/** In ascending order; undefined as soon as there are more than `most`. */
export function distinctValues(values: Float64Array, most: number = Infinity): number[] | undefined {
  const seen = new Set<number>()
  for (let row = 0; row < values.length; row++) {
    if (!Number.isNaN(values[row])) seen.add(values[row])
    if (seen.size > most) return undefined
  }
  return [...seen].sort((a, b) => a - b)
}

/** A copy without the gaps. */
export function presentValues(values: Float64Array): Float64Array {
  const present = new Float64Array(values.length)
  let count = 0
  for (let row = 0; row < values.length; row++) if (!Number.isNaN(values[row])) present[count++] = values[row]
  return present.subarray(0, count)
}

/** Of the values present. */
export function meanOf(values: Float64Array): number {
  let sum = 0
  let count = 0
  for (let row = 0; row < values.length; row++)
    if (!Number.isNaN(values[row])) {
      sum += values[row]
      count++
    }
  return sum / count
}

/** Of the values present, with the divisor n − 1. */
export function deviationOf(values: Float64Array): number {
  const mean = meanOf(values)
  let sum = 0
  for (let row = 0; row < values.length; row++)
    if (!Number.isNaN(values[row])) sum += (values[row] - mean) ** 2
  return Math.sqrt(sum / (values.length - profileOf(values).missing - 1))
}

/** Numbers such as −99 that stand for a missing value. */

import { distinctValues } from '../columns/profile.ts'

/** Nines; and the largest value of a type, an instrument's overflow or NetCDF's fill, where a program gave up. */
const CODE =
  /^-[19]$|^-?9{2,}(?:\.9+)?$|^-999\.25$|^-?(?:214748364[78]|4294967295|9223372036854776000|3\.40\d*e\+38|1\.79\d*e\+308|9\.91?e\+37|9\.9692\d*e\+36)$/
/** Surveys tell kinds of gap apart by these, beside the nines. */
const COMPANION = /^-[78]$|^-?(?:9+[78]|7{2,}|8{2,}|6{2,})$/
/** So many other values must show where the real ones lie. */
const LEAST_VALUES = 3
const MOST_LEVELS = 12
/** A code lies this many times their range beyond them. Measurements have long tails upwards. */
const DISTANCE = { below: 1, above: 3 }

function rangeOf(values: Float64Array): [number, number] {
  let [least, most] = [Infinity, -Infinity]
  for (let row = 0; row < values.length; row++) {
    if (values[row] < least) least = values[row]
    if (values[row] > most) most = values[row]
  }
  return [least, most]
}

/** Every value is there equally often, as the levels of a swept setting are. */
function isBalanced(values: Float64Array): boolean {
  const counts = distinctValues(values, MOST_LEVELS)?.map(
    (level) => values.filter((value) => value === level).length,
  )
  return counts !== undefined && counts.every((count) => count > 1 && count === counts[0])
}

/** The codes among a column's values: at an end of its range, and far from every real value. */
export function missingCodesIn(values: Float64Array): number[] {
  const ends = rangeOf(values)
  const mayBeCode = (end: number): boolean =>
    CODE.test(String(end)) && (end !== -1 || !distinctValues(values, MOST_LEVELS))
  if (!ends.some(mayBeCode)) return []
  const counts = new Map<number, number>()
  const real = values.slice()
  const isCandidate = new Map<number, boolean>()
  for (let row = 0; row < real.length; row++) {
    const value = real[row]
    if (!Number.isInteger(value) && value !== ends[0] && value !== ends[1]) continue
    if (!isCandidate.has(value))
      isCandidate.set(value, CODE.test(String(value)) || COMPANION.test(String(value)))
    if (!isCandidate.get(value)) continue
    counts.set(value, (counts.get(value) ?? 0) + 1)
    real[row] = NaN
  }
  const [least, most] = rangeOf(real)
  const kinds = distinctValues(real, 2 * LEAST_VALUES)?.length ?? Infinity
  const isFlag = kinds === 2 && most - least === 1
  if (kinds < LEAST_VALUES && !isFlag) return []
  // Among whole numbers or a few levels, −1 is a value, as in `n_jobs`.
  const isMeasured = (): boolean =>
    least > 0 && !distinctValues(real, MOST_LEVELS) && real.some((value) => value % 1 > 0)
  const isFar = (code: number): boolean =>
    code === -1
      ? isMeasured()
      : code < 0
        ? least >= 0 || least - code > DISTANCE.below * (most - least)
        : code - most > DISTANCE.above * Math.max(most - least, most / 2)
  // One 99 or −9 may well be a wild value.
  const isSure = (code: number): boolean => code < -9 || code > 100 || counts.get(code)! > 1
  const far = [...counts.keys()].filter(isFar).sort((one, other) => one - other)
  const sides = new Set(far.filter((code) => CODE.test(String(code)) && isSure(code)).map(Math.sign))
  if (sides.has(1) && isBalanced(values)) sides.delete(1)
  return far.filter((code) => sides.has(Math.sign(code)))
}

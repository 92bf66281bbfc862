/** Whether the values of a column look chosen. */
import { correlationOf, momentsOf } from '../columns/moments.ts'
import { profileOf } from '../columns/profile.ts'
import { hasMissing } from '../columns/rows.ts'
import { levelsOf } from './crossing.ts'

/** Chosen values are known in every row, repeat and leave gaps between them, where counts and rounded measurements fill their range. */
export function isGrid(values: Float64Array): boolean {
  const distinct = profileOf(values).distinct!
  const { counts } = levelsOf(values)
  if (profileOf(values).missing > 0.01 * values.length) return false
  if (counts.filter((count) => count === 1).length > 0.15 * counts.length) return false
  const isWhole = (value: number): boolean => Math.abs(value - Math.round(value)) < 1e-6
  let resolution = 1
  while (
    resolution > 1e-12 &&
    !distinct.every(
      (value) => isWhole(value / resolution) && (value === 0 || Math.abs(value) >= resolution / 2),
    )
  )
    resolution /= 10
  return (distinct.at(-1)! - distinct[0]) / resolution + 1 >= 2 * distinct.length
}

/** At least four values that go up by one whole factor, as 1, 2, 4, 8 do. */
export function isGeometric(values: Float64Array): boolean {
  const distinct = profileOf(values).distinct!
  const ratio = Math.round(distinct[1] / distinct[0])
  return (
    distinct.length >= 4 &&
    ratio > 1 &&
    distinct.slice(1).every((value, at) => Math.abs(value / distinct[at] / ratio - 1) < 1e-6)
  )
}

/** Two, three or five levels that lie evenly about their middle, but for rounding. */
export function isMirrored(values: Float64Array): boolean {
  const { min, max, distinct = [] } = profileOf(values)
  return (
    [2, 3, 5].includes(distinct.length) &&
    !hasMissing(values) &&
    distinct.every((value, at) => Math.abs(value + distinct.at(-1 - at)! - min - max) <= 0.02 * (max - min))
  )
}

/** Fewer random values lie that evenly too often. */
const LEAST_STRATA = 16

/** Each of as many equal strata as there are rows holds one value. Whole numbers that do are ranks or labels. */
export function isStratified(values: Float64Array): boolean {
  const { min, max, whole, missing } = profileOf(values)
  if (whole || missing > 0 || values.length < LEAST_STRATA) return false
  const step = (max - min) / (values.length - 1)
  // A quarter of them would lie in the first quarter of the range, which rules out most columns without a sort.
  let low = 0
  for (let row = 0; row < values.length; row++) if (values[row] < min + (max - min) / 4) low++
  if (Math.abs(low - values.length / 4) > 2) return false
  return values.toSorted().every((value, at) => Math.abs((value - min) / step - at) < 1)
}

function absoluteCorrelation(one: Float64Array, other: Float64Array): number {
  return Math.abs(correlationOf(momentsOf(['one', 'other'], [one, other]))[1])
}

/** Their correlation is within two standard errors of none. */
export function areUnrelated(one: Float64Array, other: Float64Array): boolean {
  return absoluteCorrelation(one, other) < 2 / Math.sqrt(one.length)
}

/** A few lost runs leave two coded factors less correlated than this. */
const NEARLY_ORTHOGONAL = 0.3

/**
 * Whether two mirrored columns are factors of a response-surface or screening design: coded as −1 and 1; or with the
 * star points of a central composite design, each at the other's centre; or balanced and orthogonal, as in a
 * Box–Behnken or a definitive screening design.
 */
export function areComposite(one: Float64Array, other: Float64Array): boolean {
  const pair = [one, other]
  const r = absoluteCorrelation(one, other)
  if (r > NEARLY_ORTHOGONAL) return false
  const isCoded = (values: Float64Array): boolean =>
    profileOf(values)
      .distinct!.filter((value) => value !== 0)
      .join() === '-1,1'
  const [first, second] = pair.map(levelsOf)
  const starred =
    first.counts.length === 5 &&
    second.counts.length === 5 &&
    first.codes.every((code, row) => {
      const partner = second.codes[row]
      return (code % 4 !== 0 || partner === 2) && (partner % 4 !== 0 || code === 2)
    })
  const balanced = [first, second].every(
    ({ counts }) => counts.length > 2 && counts.every((count, at) => count === counts.at(-1 - at)),
  )
  return pair.every(isCoded) || starred || (balanced && r < 0.01)
}

/** Which families a column's values allow. Equations choose among them. */
import { distinctValues, profileOf } from './columns/profile.ts'
import { type ColumnKind, type FamilyName, isDiscrete, type Traits } from './traits.ts'

const MOST_RATINGS = 20

/** The plain words of `--family`. */
export const FAMILY_WORDS: Record<FamilyName, string> = {
  normal: 'number',
  logistic: 'yes-no',
  'negative-binomial': 'count',
  ordinal: 'rating',
  multinomial: 'category',
  censored: 'cut-off',
}

export function familiesOf(kind: ColumnKind, values: Float64Array): FamilyName[] {
  if (kind === 'category') return ['multinomial']
  const { min, whole, distinct } = profileOf(values)
  const count = distinct?.length ?? Infinity
  if (count <= 2) return ['normal', 'logistic']
  const possible: (FamilyName | false)[] = [
    'normal',
    kind === 'number' && whole && min >= 0 && 'negative-binomial',
    count <= MOST_RATINGS && 'ordinal',
    kind === 'number' && 'censored',
  ]
  return possible.filter((family) => family !== false)
}

/** The traits with another family, and with what that family needs to know of the values. */
export function withFamily(traits: Traits, family: FamilyName, observed: Float64Array): Traits {
  const { values: _values, limits: _limits, ...rest } = traits
  if (family === 'censored')
    return { ...rest, family, limits: cutOffs(observed) ?? { upper: profileOf(observed).max } }
  const listed = traits.kind === 'category' || (isDiscrete({ family }) && family !== 'negative-binomial')
  return {
    ...rest,
    family,
    ...(listed && { values: profileOf(observed).distinct ?? distinctValues(observed) }),
  }
}

/** The ends at which values pile up as they do nowhere else: a timeout, a detection limit, or a ceiling. */
export function cutOffs(values: Float64Array): Traits['limits'] {
  const { min, max, missing } = profileOf(values)
  let [atMin, atMax] = [0, 0]
  for (let row = 0; row < values.length; row++) {
    if (values[row] === min) atMin++
    if (values[row] === max) atMax++
  }
  // A few ties at an end are chance, and a pile of under 1% of the rows hardly bends a fit.
  const least = Math.max(4, 0.01 * (values.length - missing))
  if (Math.max(atMin, atMax) < least) return undefined
  const inner = values.filter((value) => value > min && value < max).sort()
  let commonest = 0
  for (let first = 0, row = 0; row < inner.length; row++) {
    if (inner[row] !== inner[first]) first = row
    commonest = Math.max(commonest, row - first + 1)
  }
  // Rounding makes ties everywhere, and few levels make a rating.
  const piled = (count: number): boolean =>
    count >= least && count >= 3 * commonest && inner.length >= 5 * commonest
  if (inner.length === 0 || (!piled(atMin) && !piled(atMax))) return undefined
  return { ...(piled(atMin) && { lower: min }), ...(piled(atMax) && { upper: max }) }
}

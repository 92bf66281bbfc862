/** The QR decomposition of an equation's terms (Golub and Van Loan 2013, section 5.2). */
import { solveUpper } from '../../numeric/flat.ts'
import { addColumns, addScaled, dot, meanOf } from '../../numeric/vectors.ts'

/** As in R's `lm`, a term is aliased once those before it leave less than this share of its length. */
const ALIASED = 1e-7
/** What is left of a term may also be no more than the rounding of its values. */
const ROUNDING = 1e-14

/**
 * Orthonormal columns that span an equation's intercept and terms. Every fit works in them, so neither the terms' units
 * nor their near collinearity can harm it.
 */
export interface Basis {
  /** The first is the intercept's, and there is one for each term that is not aliased. */
  vectors: Float64Array[]
  /** Lower triangular, row by row: the coordinates of the intercept and of each of those terms. */
  factor: Float64Array
  aliased: Uint8Array
}

/** Takes orthonormal vectors out of `values`, in place and one at a time, and returns how much there was of each. */
export function project(vectors: readonly Float64Array[], values: Float64Array): Float64Array {
  const coordinates = new Float64Array(vectors.length)
  vectors.forEach((vector, at) => {
    if (at === 0) coordinates[0] = dot(vector, values)
    if (at + 1 < vectors.length)
      coordinates[at + 1] = subtractAndDot(values, coordinates[at], vector, vectors[at + 1])
    else addScaled(values, -coordinates[at], vector)
  })
  return coordinates
}

/** Takes `amount` of a vector out of the values, and in the same pass finds how much they then hold of the next. */
function subtractAndDot(
  values: Float64Array,
  amount: number,
  vector: Float64Array,
  next: Float64Array,
): number {
  const n = values.length
  let even = 0
  let odd = 0
  let row = 0
  for (; row + 1 < n; row += 2) {
    even += (values[row] -= amount * vector[row]) * next[row]
    odd += (values[row + 1] -= amount * vector[row + 1]) * next[row + 1]
  }
  if (row < n) even += (values[row] -= amount * vector[row]) * next[row]
  return even + odd
}

/** Scales a vector to the length 1, unless it has none, and returns the length that it had. */
function normalize(vector: Float64Array): number {
  const length = Math.sqrt(dot(vector, vector))
  const shrink = length > 0 ? 1 / length : 0
  for (let row = 0; row < vector.length; row++) vector[row] *= shrink
  return length
}

function packed(rows: readonly ArrayLike<number>[]): Float64Array {
  const matrix = new Float64Array(rows.length ** 2)
  rows.forEach((row, at) => matrix.set(row, at * rows.length))
  return matrix
}

/**
 * Makes the columns orthonormal in place, by modified Gram–Schmidt, and returns each one's coordinates. These have the
 * same products as the columns had, so they can stand in for them in any least squares.
 */
export function orthonormalize(columns: readonly Float64Array[]): Float64Array[] {
  return columns.map((column, at) => {
    const coordinates = new Float64Array(columns.length)
    coordinates.set(project(columns.slice(0, at), column))
    coordinates[at] = normalize(column)
    return coordinates
  })
}

/** Terms are centred before they are judged, so one that varies only in its ninth digit is kept. They follow any `earlier` ones. */
export function basisOf(columns: readonly Float64Array[], n: number, earlier?: Basis): Basis {
  const root = Math.sqrt(n)
  const vectors: Float64Array[] = earlier ? [...earlier.vectors] : [new Float64Array(n).fill(1 / root)]
  const size = vectors.length
  const rows: ArrayLike<number>[] = earlier
    ? vectors.map((_, at) => earlier.factor.subarray(at * size, at * size + at + 1))
    : [[root]]
  const before = earlier?.aliased.length ?? 0
  const aliased = new Uint8Array(before + columns.length)
  if (earlier) aliased.set(earlier.aliased)
  columns.forEach((column, term) => {
    const mean = meanOf(column)
    const vector = column.slice()
    addScaled(vector, -mean * root, vectors[0])
    const coordinates = project(vectors, vector)
    const left = normalize(vector)
    const length = Math.sqrt(dot(coordinates, coordinates) + left * left)
    coordinates[0] += mean * root
    if (left > ALIASED * length && left > ROUNDING * Math.abs(coordinates[0])) {
      vectors.push(vector)
      rows.push([...coordinates, left])
    } else aliased[before + term] = 1
  })
  return { vectors, factor: packed(rows), aliased }
}

/** The basis of the same terms after an invertible linear map of the rows, which returns a new column. */
export function mappedBasis(basis: Basis, map: (column: Float64Array) => Float64Array): Basis {
  const size = basis.vectors.length
  const vectors = basis.vectors.map(map)
  const coordinates = orthonormalize(vectors)
  const rows = vectors.map((_, at) => combine(coordinates, basis.factor.subarray(at * size)))
  return { vectors, factor: packed(rows), aliased: basis.aliased }
}

/** The sum of the vectors, each times its coordinate. */
export function combine(
  vectors: readonly Float64Array[],
  coordinates: ArrayLike<number>,
  into: Float64Array = new Float64Array(vectors[0].length),
): Float64Array {
  addColumns(into.fill(0), coordinates, vectors)
  return into
}

/** From one predictor's coordinates to its intercept and its terms' weights. */
export function weightsOf({ vectors, factor, aliased }: Basis, coordinates: Float64Array): Float64Array {
  const kept = coordinates.slice(0, vectors.length)
  solveUpper(factor, kept.length, kept)
  let next = 1
  return Float64Array.of(kept[0], ...Array.from(aliased, (dropped) => (dropped ? 0 : kept[next++])))
}

/** The reverse of `weightsOf`. The weights of aliased terms count for nothing. */
export function coordinatesOf({ vectors, factor, aliased }: Basis, weights: Float64Array): Float64Array {
  const size = vectors.length
  return combine(
    vectors.map((_, at) => factor.subarray(at * size, (at + 1) * size)),
    weights.filter((_, at) => !aliased[at - 1]),
  )
}

/** The passes over the rows that a step of Newton's method makes, which are most of its cost. */
import { solveLower, solveUpper } from '../../numeric/flat.ts'
import { majorityOf, rowsOtherThan } from '../../numeric/nearly-constant.ts'
import { dot, weightedProducts } from '../../numeric/vectors.ts'
import type { Slopes } from '../families/family.ts'
import { type Basis, combine } from './basis.ts'
import { SparseRows } from './sparse-rows.ts'

/** All are in terms of a basis's vectors. */
export interface Passes {
  /** The sum of the vectors, each times its coordinate. */
  combine(coordinates: Float64Array, into: Float64Array): Float64Array
  /** The product of each vector with the values. */
  dots(values: Float64Array): Float64Array
  /** XᵀWX for each pair of predictors, in the order of `weightsIn`. */
  products(slopes: Pick<Slopes, 'weights' | 'weightsIn'>): Float64Array[]
}

/** A product that is looked up in a sparse row takes as long as this many in whole columns. */
const SPARSE_COST = 4
/** A sparse column must keep this share of its length apart from the earlier ones, or the sums would lose their digits. */
const LEAST_OWN = 1e-3

/**
 * Indicators are zero in most rows, though the basis that is made of them is not. So where that saves time, the sums are
 * taken over the values that are not zero, and then carried into the basis. Each of the `columns` is a term, or differs
 * from it by earlier terms. One that is not sparse is represented by its vector, which keeps the sums well conditioned.
 */
export function passesOver(basis: Basis, columns: readonly Float64Array[], predictors: number): Passes {
  const { vectors, aliased } = basis
  const [width, n] = [vectors.length, vectors[0].length]
  const dense: Passes = {
    combine: (coordinates, into) => combine(vectors, coordinates, into),
    dots: (values) => Float64Array.from(vectors, (vector) => dot(vector, values)),
    products: (slopes) => [weightedProducts(vectors, slopes.weights())],
  }
  if (predictors === 1 && (width ** 2 < 36 * SPARSE_COST || n < 8 * width)) return dense
  // Row i holds the coordinates of the i-th sparse column.
  const factor = new Float64Array(width * width)
  const rows = new SparseRows(
    [vectors[0], ...columns.filter((_, term) => !aliased[term])].map((column, at) => {
      const sparse = at > 0 ? sparseForm(column, vectors.slice(0, at + 1)) : undefined
      if (sparse) factor.set(sparse.coordinates, at * width)
      else factor[at * (width + 1)] = 1
      return sparse?.values ?? vectors[at]
    }),
  )
  const saves = SPARSE_COST * rows.meanLength ** 2 + (8 * width ** 3) / n < width ** 2
  if (predictors === 1 && !saves) return dense

  const intoBasis = (sums: Float64Array): Float64Array => {
    for (let side = 0; side < 2; side++) {
      for (let i = 0; i < width; i++)
        for (let j = 0; j < i; j++) {
          const lower = sums[i * width + j]
          if (side === 1) sums[i * width + j] = sums[j * width + i]
          sums[j * width + i] = lower
        }
      for (let i = 0; i < width; i++) solveLower(factor, width, sums.subarray(i * width))
    }
    return sums
  }
  const products: Passes['products'] = ({ weights, weightsIn }) =>
    (predictors === 1
      ? [rows.products(weights())]
      : rows.manyProducts(weightsIn!, (predictors * (predictors + 1)) / 2)
    ).map(intoBasis)
  if (2 * rows.meanLength > width) return { ...dense, products }
  return {
    combine(coordinates, into) {
      const weights = coordinates.slice(0, width)
      solveUpper(factor, width, weights)
      return rows.combine(weights, into)
    },
    dots(values) {
      const sums = rows.dots(values)
      solveLower(factor, width, sums)
      return sums
    },
    products,
  }
}

/** The column less its usual value, if that leaves most rows zero and the vectors span it, the last among them. */
function sparseForm(
  column: Float64Array,
  vectors: readonly Float64Array[],
): { values: Float64Array; coordinates: Float64Array } | undefined {
  const usual = majorityOf(column)
  const rows = rowsOtherThan(column, usual, (column.length - 1) / 2)
  if (!rows) return undefined
  const values = new Float64Array(column.length)
  for (let at = 0; at < rows.length; at++) values[rows[at]] = column[rows[at]] - usual
  const coordinates = Float64Array.from(vectors, (vector) => dotIn(rows, vector, values))
  const squares = dotIn(rows, values, values)
  const spanned = Math.abs(squares - dot(coordinates, coordinates)) < 1e-11 * squares
  return spanned && coordinates.at(-1)! ** 2 > LEAST_OWN ** 2 * squares ? { values, coordinates } : undefined
}

function dotIn(rows: Int32Array, one: Float64Array, other: Float64Array): number {
  let sum = 0
  for (let at = 0; at < rows.length; at++) sum += one[rows[at]] * other[rows[at]]
  return sum
}

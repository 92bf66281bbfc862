/** Published correlation and covariance matrices: Tetrad's layout, and tables as journals print them. */

import type { ReadOptions } from '../../data/columns/reading.ts'
import type { PublishedMatrix } from '../../data/source/source.ts'
import { InputError } from '../../errors.ts'
import { abridged, counted } from '../../text.ts'
import { indefiniteSubset } from './definite.ts'
import { matrixParts, type MatrixRow } from './matrix-parts.ts'

/** Printed correlations may differ across the diagonal by their rounding. */
const ROUNDING = 0.0051

/** Where each row's first number belongs, and how many it has, in each way of printing a matrix of `size`. */
const SHAPES: ((row: number, size: number) => [number, number])[] = [
  (row) => [0, row + 1],
  (row, size) => [row, size - row],
  (_, size) => [0, size],
  (row) => [0, row],
  (row, size) => [row + 1, size - row - 1],
]

function squareOf(rows: MatrixRow[], names: string[]): number[][] {
  const size = rows.length
  // A full table may have dashes down its diagonal.
  if (size > 2 && rows.every(({ values }) => values.length === size - 1))
    rows.forEach(({ values }, at) => values.splice(at, 0, 1))
  const misfits = SHAPES.map((shape) => rows.filter(({ values }, at) => values.length !== shape(at, size)[1]))
  const best = misfits.reduce((least, { length }, at) => (length < misfits[least].length ? at : least), 0)
  const [misfit] = misfits[best]
  if (misfit)
    throw new InputError(
      `Line ${misfit.line} has ${counted(misfit.values.length, 'number')} where a matrix of ${counted(size, 'variable')} needs ${SHAPES[best](rows.indexOf(misfit), size)[1]}. Give a full matrix or one triangle.`,
    )
  const square = rows.map(() => Array<number>(size).fill(NaN))
  rows.forEach(({ values }, row) =>
    values.forEach((value, at) => (square[row][SHAPES[best](row, size)[0] + at] = value)),
  )
  square.forEach((values, at) => (values[at] = Number.isNaN(values[at]) ? 1 : values[at]))
  const upperZeros = square.every((values, row) => values.every((value, at) => at <= row || value === 0))
  for (let row = 0; row < size; row++)
    for (let at = 0; at < row; at++) {
      const [lower, upper] = [square[row][at], upperZeros ? NaN : square[at][row]]
      if (Math.abs(lower - upper) > ROUNDING * Math.sqrt(square[row][row] * square[at][at]))
        throw new InputError(
          `The matrix is not symmetric: "${names[row]}" and "${names[at]}" have both ${lower} and ${upper}. Keep one triangle.`,
        )
      square[row][at] = square[at][row] = Number.isNaN(lower) ? upper : lower
    }
  return square
}

function checkMatrix(names: string[], square: number[][]): void {
  const twice = names.find((name, at) => names.indexOf(name) < at)
  if (twice) throw new InputError(`Two variables of the matrix are called "${twice}". Rename one.`)
  const flat = names.find((_, at) => !(square[at][at] > 0 && square[at][at] < Infinity))
  if (flat) throw new InputError(`The variance of "${flat}", on the diagonal, must be above 0.`)
  const deviations = square.map((values, at) => Math.sqrt(values[at]))
  const involved = indefiniteSubset(
    square.map((values, row) => values.map((value, at) => value / deviations[row] / deviations[at])),
  )
  if (involved)
    throw new InputError(
      `The matrix is not positive definite: no data could give these values for ${abridged(
        involved.map((at) => `"${names[at]}"`),
        12,
      )}. Look for a misprint among them, or leave one of them out.`,
    )
}

/** `lines` are the cells of each line. `n` and `sd` override what the text says. */
export function parseMatrix(
  lines: string[][],
  options: Pick<ReadOptions, 'n' | 'sd'> = {},
): { matrix: PublishedMatrix; notes: string[] } {
  const parts = matrixParts(lines)
  const { names } = parts
  const square = squareOf(parts.rows, names)
  checkMatrix(names, square)

  const n = options.n ?? parts.n
  if (n === undefined)
    throw new InputError(
      'It is a matrix without a sample size. Give the number of cases that it was computed from (--n).',
    )
  if (!(n >= 3 && n <= 1e9))
    throw new InputError(`The sample size of a matrix must be from 3 to 1,000,000,000, not ${n}.`)
  const correlations = square.every((values, at) => values[at] === 1)
  if (options.sd && !correlations)
    throw new InputError(
      'Standard deviations go with correlations, and this matrix holds covariances. Leave them out.',
    )
  const sd = correlations ? (options.sd ?? parts.sd) : undefined
  if (sd && (sd.length !== names.length || !sd.every((value) => value > 1e-100 && value < 1e100)))
    throw new InputError(
      `The matrix needs ${names.length} standard deviations above 0, one for each of ${abridged(names, 12)}.`,
    )

  const covariance = Float64Array.from(
    square.flatMap((values, row) => values.map((value, at) => (sd ? value * sd[row] * sd[at] : value))),
  )
  const notes =
    correlations && !sd
      ? ['These are correlations without standard deviations, so every estimate is in standard deviations.']
      : []
  return { matrix: { kind: 'matrix', rows: n, names, covariance }, notes }
}

import { covariance, determinant, Matrix, solve } from 'ml-matrix'
import { describe, expect, it } from 'vitest'
import { covarianceOf } from '#shared/numeric/covariance.ts'
import { logDeterminant, regress, SINGULAR } from '#shared/numeric/flat.ts'
import { randomProblem } from '#shared/analysis/simulate/random-model.ts'

describe('covarianceOf', () => {
  it.each([
    [1, 5],
    [5, 256],
    [7, 601],
    [12, 40],
  ])('matches ml-matrix on %i columns of %i rows', (size, rows) => {
    const { columns } = randomProblem(size, 2, rows, size)
    const expected = covariance(new Matrix(columns).transpose()).mul((rows - 1) / rows)
    const found = covarianceOf(columns).covariance
    expected.to1DArray().forEach((value, at) => expect(found[at]).toBeCloseTo(value, 12))
  })

  it('keeps the spread of a column far from zero', () => {
    const far = randomProblem(1, 0, 1000, 1).columns[0].map((value) => 1e9 + value)
    const found = covarianceOf([far])
    expect(found.means[0]).toBeCloseTo(1e9, 6)
    expect(found.covariance[0]).toBeCloseTo(1, 6)
  })
})

describe('blocks of a flat matrix', () => {
  const size = 50
  const flat = covarianceOf(randomProblem(size, 3, 400, 1).columns).covariance
  const matrix = Matrix.from1DArray(size, size, flat)

  it.each([[[4]], [[9, 2, 30, 7]], [Array.from({ length: 40 }, (_, index) => 45 - index)]])(
    'match ml-matrix (%#)',
    (indices) => {
      const block = matrix.selection(indices, indices)
      const crossed = matrix.selection(indices, [0])
      const expected = solve(block, crossed)
      const coefficients = new Float64Array(indices.length)
      const residual = regress(flat, size, 0, indices, coefficients)
      expect(residual).toBeCloseTo(1 - expected.dot(crossed), 10)
      coefficients.forEach((value, at) => expect(value).toBeCloseTo(expected.get(at, 0), 9))
      expect(logDeterminant(flat, size, indices)).toBeCloseTo(Math.log(determinant(block)), 9)
    },
  )

  it('reports collinear columns', () => {
    const [a, b] = randomProblem(2, 1, 50, 1).columns
    const singular = covarianceOf([a, b, a.map((value, row) => value + b[row]), b]).covariance
    expect(logDeterminant(singular, 4, [0, 1, 2])).toBe(-Infinity)
    expect(regress(singular, 4, 3, [0, 1, 2])).toBeUndefined()
    expect(regress(singular, 4, 2, [0, 1])).toBe(SINGULAR * singular[10])
  })
})

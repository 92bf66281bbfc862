import { expect, test } from 'vitest'
import { basisOf } from '#shared/equations/regression/basis.ts'
import { passesOver } from '#shared/equations/regression/passes.ts'
import { randomSource } from '#shared/numeric/random.ts'

test.each([1, 2])('sums over sparse rows are those of the basis, with %i predictors', (predictors) => {
  const { integer, normal, uniform } = randomSource(1)
  const n = 3000
  const indicators = (levels: number, low: number) => {
    const codes = Array.from({ length: n }, () => integer(levels))
    return Array.from({ length: levels }, (_, level) =>
      Float64Array.from(codes, (code) => low + Number(code === level)),
    )
  }
  // The last level of each category is aliased, and the number lies far from zero.
  const columns = [
    ...indicators(12, 0),
    Float64Array.from({ length: n }, () => 1e6 + normal()),
    ...indicators(15, -0.1),
  ]
  const number = Float64Array.from({ length: n }, normal)
  const times = (column: Float64Array, centre: number) =>
    column.map((value, row) => (value - centre) * number[row])
  // The first product comes before its number, so its sparse form is not in the span and must be passed over.
  const withProducts = (centre: number) => [
    ...columns,
    times(columns[0], centre),
    number,
    times(columns[1], centre),
  ]
  const basis = basisOf(withProducts(0.08), n)
  const { vectors } = basis
  const weights = Array.from({ length: predictors === 1 ? 1 : 3 }, () =>
    Float64Array.from({ length: n }, uniform),
  )
  const sum = (term: (row: number) => number) =>
    expect.closeTo(
      number.reduce((total, _, row) => total + term(row), 0),
      10,
    )
  const coordinates = Float64Array.from(vectors, normal)
  const expected = {
    products: weights.map((own) =>
      vectors.flatMap((one) => vectors.map((other) => sum((row) => one[row] * own[row] * other[row]))),
    ),
    dots: vectors.map((one) => sum((row) => one[row] * weights[0][row])),
    combined: Array.from(number, (_, row) =>
      expect.closeTo(
        vectors.reduce((total, one, at) => total + coordinates[at] * one[row], 0),
        10,
      ),
    ),
  }
  const passes = passesOver(basis, withProducts(0), predictors)
  // Whole columns are not read again.
  for (const vector of vectors) vector.fill(NaN)
  const products = passes.products({
    weights: () => weights[0],
    weightsIn: (row, into) => into.set(weights.map((own) => own[row])),
  })
  expect({
    products: products.map((block) => [...block]),
    dots: [...passes.dots(weights[0])],
    combined: [...passes.combine(coordinates, new Float64Array(n))],
  }).toEqual(expected)
})

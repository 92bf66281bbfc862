import { expect, test } from 'vitest'
import { Gram, rowsInUnits } from '#shared/equations/score/strata.ts'
import { ProductColumn } from '#shared/numeric/nearly-constant.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { dot } from '#shared/numeric/vectors.ts'

test('products are those of the whole columns, and the same from either side', () => {
  const { normal, uniform } = randomSource(1)
  const draws = Array.from({ length: 500 }, uniform)
  const columns = [0, 0.02, 0.1, 0.1, 0.29, 0.35, 1, 1].map((share) => {
    const usual = normal()
    return new ProductColumn(Float64Array.from(draws, (draw) => (draw < share ? normal() : usual)))
  })
  for (const one of columns)
    for (const other of columns) {
      expect(one.times(other)).toBeCloseTo(
        one.values.reduce((sum, value, row) => sum + value * other.values[row], 0),
        9,
      )
      expect(one.times(other)).toBe(other.times(one))
    }
})

test('within units, an indicator stands in for its deviations', () => {
  const { normal, uniform } = randomSource(1)
  const groups = Int32Array.from({ length: 600 }, (_, row) => row % 40)
  const recipes = [
    normal,
    () => Number(uniform() < 0.1),
    () => 5 + Number(uniform() < 0.2) * normal(),
    (unit: number) => Number(unit < 4),
  ]
  const columns = recipes.map((recipe) => Float64Array.from(groups, recipe))
  const gram = new Gram((at) => columns[at], rowsInUnits(groups, columns[0]))
  for (const one of columns.keys())
    for (const other of columns.keys())
      expect(gram.entry(one, other, 0)).toBeCloseTo(dot(gram.centred(one), gram.centred(other)), 9)
})

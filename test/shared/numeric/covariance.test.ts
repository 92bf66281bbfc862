import { expect, test } from 'vitest'
import { covarianceOf } from '#shared/numeric/covariance.ts'
import { randomSource } from '#shared/numeric/random.ts'

test.each([0, 1, 5, 14, 21])(
  'covariances are those of the definition, with %i of 21 columns sparse',
  (sparse) => {
    const { normal, uniform } = randomSource(sparse + 1)
    const rows = 700
    // The sparse columns lie among the others, and those lie far from zero.
    const columns = Array.from({ length: 21 }, (_, at) =>
      Float64Array.from({ length: rows }, () =>
        (at * 8) % 21 < sparse ? Number(uniform() < 0.05) * normal() : 1e6 + normal(),
      ),
    )
    const centred = columns.map((column) => {
      const mean = column.reduce((sum, value) => sum + value, 0) / rows
      return column.map((value) => value - mean)
    })
    expect([...covarianceOf(columns).covariance]).toEqual(
      centred.flatMap((one) =>
        centred.map((other) =>
          expect.closeTo(one.reduce((sum, value, row) => sum + value * other[row], 0) / rows, 8),
        ),
      ),
    )
  },
)

import { AS_IT_IS } from '#shared/data/traits.ts'
import { familyOf } from '#shared/equations/families/index.ts'
import type { Design, Regression } from '#shared/equations/regression/design.ts'
import { randomSource } from '#shared/numeric/random.ts'

export interface Kind {
  response: Design['response']
  extras: number[]
}

export const KINDS = {
  normal: { response: { family: 'normal', scale: AS_IT_IS }, extras: [0.8] },
  lognormal: { response: { family: 'normal', scale: { kind: 'log' } }, extras: [0.5] },
  logistic: { response: { family: 'logistic', scale: AS_IT_IS, values: [3, 7] }, extras: [] },
  count: { response: { family: 'negative-binomial', scale: AS_IT_IS }, extras: [2] },
  poisson: { response: { family: 'negative-binomial', scale: AS_IT_IS }, extras: [Infinity] },
  ordinal: {
    response: { family: 'ordinal', scale: AS_IT_IS, values: [1, 2, 3, 5, 8] },
    extras: [0, 0.7, 1.5, 2.5],
  },
  multinomial: { response: { family: 'multinomial', scale: AS_IT_IS, values: [0, 1, 2, 4] }, extras: [] },
  censored: {
    response: { family: 'censored', scale: { kind: 'log' }, limits: { lower: 1, upper: 5 } },
    extras: [0.7],
  },
} satisfies Record<string, Kind>

export interface Simulation {
  n?: number
  seed?: number
  units?: number
  unitSd?: number
  carry?: number
}

/** Rows with three terms: a normal one, a uniform one and an indicator, which is constant within units. */
export function simulatedDesign(
  { response, extras }: Kind,
  { n = 400, seed = 1, units: count, unitSd = 0.8, carry }: Simulation = {},
): Design {
  const random = randomSource(seed)
  const family = familyOf(response)
  const units = count ? Int32Array.from({ length: n }, () => random.integer(count)) : undefined
  const effects = Array.from({ length: count ?? 0 }, () => unitSd * random.normal())
  const column = (value: (row: number) => number) => Float64Array.from({ length: n }, (_, row) => value(row))
  const columns = [
    column(() => random.normal()),
    column(() => 10 * random.uniform()),
    column((row) => (units ? units[row] % 2 : random.integer(2))),
  ]
  let drift = 0
  const observed = column((row) => {
    if (carry) drift = carry * drift + random.normal()
    const [a, b, c] = columns.map((values) => values[row])
    const eta = 0.3 + 0.6 * a + 0.08 * b - 0.5 * c + drift + (units ? effects[units[row]] : 0)
    return family.draw(random.uniform(), [eta, 0.4 - 0.5 * a, c - 0.1 * b], extras)
  })
  return { response, observed, columns, units, serial: carry !== undefined }
}

export function flatWeights({ weights }: Regression): number[] {
  return weights.flatMap((each) => [...each])
}

export function standardErrors({ covariance }: Regression): number[] {
  const size = Math.sqrt(covariance.length)
  return Array.from({ length: size }, (_, at) => Math.sqrt(covariance[at * size + at]))
}

import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { summaryOf } from '#shared/data/moments.ts'
import type { Prepared } from '#shared/data/prepared.ts'
import { fitModel } from '#shared/fit/fit.ts'
import type { FitIndices } from '#shared/fit/result.ts'
import type { Arc } from '#shared/model/model.ts'
import { expectNear, fixture, fixtureColumns, preparedOf } from '../../support/fits.ts'

interface Expected {
  estimate: number
  se: number
  standardized: number
}

interface ReferenceCase {
  name: string
  variables: string[]
  n: number
  covariance?: number[][]
  arcs: (Arc & Expected)[]
  indirect: ({ from: string; to: string } & Expected)[]
  rSquared: Record<string, number>
  fit: FitIndices
}

interface RowsCase {
  name: string
  missing: boolean
  robust: boolean
  clustered: boolean
  arcs: (Arc & Expected)[]
  variances: Expected[]
  effects: (Expected & { standardizedSe: number })[]
  fit: Partial<FitIndices>
}

const reference: ReferenceCase[] = JSON.parse(readFileSync(fixture('lavaan.json'), 'utf8'))
const rowsCases: { single: RowsCase[] } = JSON.parse(readFileSync(fixture('lavaan-rows.json'), 'utf8'))

function expectEstimate(
  found: { estimate: number; se: number | null; standardized: number },
  expected: Expected,
) {
  expectNear(found.estimate, expected.estimate, 1e-4, 'estimate')
  expectNear(found.standardized, expected.standardized, 1e-4, 'standardised')
  expectNear(found.se, expected.se, 1e-3, 'standard error', 0)
}

function expectIndices(found: FitIndices, expected: Partial<FitIndices>) {
  for (const [name, value] of Object.entries(expected))
    expectNear(found[name as keyof FitIndices], value, 1e-4 / Math.max(1, Math.abs(value ?? 0)), name)
}

function dataOf({ variables, n, covariance }: ReferenceCase): Prepared {
  if (!covariance) return preparedOf(variables, [...fixtureColumns('missing-at-random.csv').values()])
  const scaled = Float64Array.from(covariance.flat(), (value) => (value * (n - 1)) / n)
  return {
    summary: summaryOf({
      names: variables,
      n,
      means: new Float64Array(variables.length),
      covariance: scaled,
    }),
  }
}

describe('the reference cases', () => {
  it('are twelve', () => expect(reference).toHaveLength(12))

  it.each(reference)('match lavaan: $name', (expected) => {
    const fit = fitModel(expected, dataOf(expected))
    expect(fit).toMatchObject({ n: expected.n, converged: true, warnings: [] })
    expected.arcs.forEach((arc, index) => expectEstimate(fit.arcs[index], arc))
    for (const effect of expected.indirect) {
      const found = fit.effects.find(({ from, to }) => from === effect.from && to === effect.to)!
      const standardized = found.indirect * found.standardizer
      expectEstimate({ estimate: found.indirect, se: found.indirectSe, standardized }, effect)
    }
    expect(fit.effects.filter(({ indirectSe }) => indirectSe !== 0)).toHaveLength(expected.indirect.length)
    for (const { variable, rSquared } of fit.variances)
      expectNear(rSquared, expected.rSquared[variable] ?? null, 1e-4, `R² of ${variable}`)
    expectIndices(fit.indices, expected.fit)
  })
})

describe('skewed, clustered rows', () => {
  const columns = fixtureColumns('skewed-clusters.csv')
  const variables = ['x', 'z', 'm', 'w', 'y']

  it.each(rowsCases.single)('match lavaan: $name', (expected) => {
    const data = preparedOf(
      variables,
      variables.map((name) => (expected.missing && columns.get(`${name}Gaps`)) || columns.get(name)!),
      expected.clustered ? Int32Array.from(columns.get('unit')!, (unit) => unit - 1) : undefined,
    )
    const fit = fitModel({ variables, arcs: expected.arcs }, data, { robust: expected.robust })
    expect(fit.warnings).toEqual([])
    expected.arcs.forEach((arc, index) => expectEstimate(fit.arcs[index], arc))
    expected.variances.forEach((variance, index) => expectEstimate(fit.variances[index], variance))
    const effect = fit.effects.find(({ from, to }) => from === 'z' && to === 'y')!
    expectNear(effect.indirectSe, expected.effects[0].se, 1e-3, 'indirect', 0)
    expectNear(effect.totalSe, expected.effects[1].se, 1e-3, 'total', 0)
    expectIndices(fit.indices, expected.fit)
  })
})

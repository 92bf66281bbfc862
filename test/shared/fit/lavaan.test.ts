import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { summaryOf } from '#shared/data/columns/moments.ts'
import type { Prepared } from '#shared/data/prepared.ts'
import { defaultSettings } from '#shared/data/columns/settings.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import { fitModel } from '#shared/fit/fit.ts'
import { fitGroups, type WaldTest } from '#shared/analysis/groups.ts'
import type { FitIndices } from '#shared/fit/result.ts'
import { effectRoutes } from '#shared/fit/routes.ts'
import type { Arc } from '#shared/graph/model.ts'
import { expectNear, fixture, fixtureColumns, preparedOf, tableOf } from '../../support/fits.ts'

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

interface GroupedCase {
  name: string
  missing: boolean
  robust: boolean
  groups: Omit<Expected, 'standardized'>[][]
  chisq: number
  overall: WaldTest
  arcs: WaldTest[]
}

const reference: ReferenceCase[] = JSON.parse(readFileSync(fixture('lavaan.json'), 'utf8'))
const rowsCases: { single: RowsCase[]; grouped: GroupedCase[] } = JSON.parse(
  readFileSync(fixture('lavaan-rows.json'), 'utf8'),
)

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
    expected.arcs.forEach((arc, index) => expectEstimate(fit.coefficients[index], arc))
    for (const effect of expected.indirect) {
      const found = fit.effects.find(({ from, to }) => from === effect.from && to === effect.to)!
      const standardized = found.indirect * found.standardizer
      expectEstimate({ estimate: found.indirect, se: found.indirectSe, standardized }, effect)
    }
    expect(fit.effects.filter(({ indirectSe }) => indirectSe !== 0)).toHaveLength(expected.indirect.length)
    for (const { variable, rSquared } of fit.equations)
      expectNear(rSquared, expected.rSquared[variable] ?? null, 1e-4, `R² of ${variable}`)
    expectIndices(fit.indices, expected.fit)
  })
})

describe('skewed, clustered rows', () => {
  const columns = fixtureColumns('skewed-clusters.csv')
  const variables = ['x', 'z', 'm', 'w', 'y']

  const columnsOf = ({ missing }: { missing: boolean }) =>
    variables.map((name) => (missing && columns.get(`${name}Gaps`)) || columns.get(name)!)

  it.each(rowsCases.single)('match lavaan: $name', (expected) => {
    const data = preparedOf(
      variables,
      columnsOf(expected),
      expected.clustered ? Int32Array.from(columns.get('unit')!, (unit) => unit - 1) : undefined,
    )
    const fit = fitModel({ variables, arcs: expected.arcs }, data, { robust: expected.robust })
    expect(fit.warnings).toEqual([])
    expected.arcs.forEach((arc, index) => expectEstimate(fit.coefficients[index], arc))
    expected.variances.forEach((variance, index) => expectEstimate(fit.equations[index].variance!, variance))
    const effect = fit.effects.find(({ from, to }) => from === 'z' && to === 'y')!
    expectNear(effect.indirectSe, expected.effects[0].se, 1e-3, 'indirect', 0)
    expectNear(effect.totalSe, expected.effects[1].se, 1e-3, 'total', 0)
    expectIndices(fit.indices, expected.fit)
    const routes = effectRoutes(estimateModel({ variables, arcs: expected.arcs }, data, expected), 'z', 'y')
    for (const [at, { raw, standardized }] of [routes.indirect, routes.total].entries()) {
      expectEstimate({ ...raw, standardized: standardized.estimate }, expected.effects[at])
      expectNear(standardized.se, expected.effects[at].standardizedSe, 1e-3, 'standardised effect', 0)
    }
  })

  it.each(rowsCases.grouped)('match lavaan: $name', (expected) => {
    const source = tableOf({
      names: [...variables, 'group'],
      columns: [...columnsOf(expected), columns.get('group')!],
    })
    const prepared = preparedOf(variables, columnsOf(expected))
    const model = { variables, arcs: rowsCases.single[0].arcs }
    const found = fitGroups(
      model,
      { source, prepared, settings: defaultSettings(), knowledge: [] },
      'group',
      expected,
    )
    expect(found.groups.map(({ level }) => level)).toEqual(['1', '2', '3'])
    expected.groups.forEach((arcs, group) =>
      arcs.forEach(({ estimate, se }, at) => {
        expectNear(found.arcs[at].estimates[group]!.estimate, estimate, 1e-4, 'estimate')
        expectNear(found.arcs[at].estimates[group]!.se, se, 1e-3, 'standard error', 0)
      }),
    )
    const chisq = found.groups.reduce(
      (sum, { fit }) => sum + (fit.method?.unscaledChisq ?? fit.indices.chisq!),
      0,
    )
    expectNear(chisq, expected.chisq, 1e-4, 'χ²')
    const tests = [found.overall!, ...found.arcs.map(({ test }) => test!)]
    for (const [at, test] of [expected.overall, ...expected.arcs].entries()) {
      expect(tests[at].df).toBe(test.df)
      expectNear(tests[at].chisq, test.chisq, 1e-3, 'Wald χ²')
      expectNear(tests[at].p, test.p, 1e-3, 'p')
    }
  })
})

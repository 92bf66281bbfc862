import { describe, expect, it } from 'vitest'
import { assess } from '#shared/analysis/assessment.ts'
import { prepareFor } from '#shared/analysis/given-model.ts'
import { defaultSettings, withColumn } from '#shared/data/columns/settings.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import { fitModel } from '#shared/fit/fit.ts'
import { whatIf } from '#shared/fit/what-if.ts'
import { parseModel } from '#shared/present/formats/model-file.ts'
import { brokenConstraints } from '#shared/search/setting.ts'
import { simulated, tableOf } from '../../support/fits.ts'
import { modelOf } from '../../support/models.ts'

function chosen(arcs: string, log: ReturnType<typeof simulated>, settings = defaultSettings()) {
  const { model, prepared } = prepareFor(modelOf(arcs), tableOf(log), settings, [], { equations: true })
  return estimateModel(model, prepared)
}

describe('from a log, with the equations that Sewall chooses', () => {
  it('a chance stays under 1 far beyond the data', () => {
    const log = simulated(300, 1, {
      t: (_, random) => random.normal(),
      m: ({ t }, random) => t + random.normal(),
      ok: ({ m }, random) => Number(m + 0.6 * random.normal() > 0),
    })
    const { typical, change, upper } = whatIf(chosen('t>m m>ok', log), 't', 4).changes[1]
    expect(typical! + change!).toBeGreaterThan(0.98)
    expect(typical! + upper!).toBeLessThanOrEqual(1)
  })

  it('a level without results has no estimate', () => {
    const log = simulated(90, 1, {
      arm: (_, __, row) => row % 3,
      y: ({ arm }, random) => (arm === 2 ? NaN : 2 * arm + random.normal()),
    })
    const estimation = chosen(
      'arm>y',
      log,
      withColumn(defaultSettings(), { column: 'arm', kind: 'category' }),
    )
    expect([1, 2].map((level) => whatIf(estimation, 'arm', level).changes[0].change)).toEqual([
      expect.closeTo(2, 0),
      null,
    ])
  })

  it('random walks without links fit', () => {
    const walk = () => {
      let place = 0
      return (_: unknown, random: { normal(): number }) => (place += random.normal())
    }
    const log = simulated(300, 1, { day: (_, __, row) => row + 1, a: walk(), b: walk(), c: walk() })
    const settings = { ...defaultSettings(), time: { column: 'day' } }
    const { model, prepared } = prepareFor(modelOf('', log.names), tableOf(log), settings, [], {
      equations: true,
    })
    const { indices } = fitModel(model, prepared)
    expect(indices.df).toBe(6)
    expect(indices.pvalue).toBeGreaterThan(0.01)
  })
})

describe('a model file', () => {
  it('may have a measured variable in a product', () => {
    const log = simulated(300, 1, {
      x: (_, random) => random.normal(),
      w: (_, random) => 2 + random.normal(),
      m: ({ x }, random) => x + random.normal(),
      y: ({ m, w }, random) => 0.5 * m * w + random.normal(),
    })
    const given = parseModel('m ~ x\ny ~ m + w + m:w + x').model
    const { model, prepared } = prepareFor(given, tableOf(log), defaultSettings(), [])
    const { coefficients } = assess(model, prepared, [], {}).fit
    const intoY = coefficients.filter(({ to, kind }) => to === 'y' && kind === 'cause')
    expect(intoY.map(({ from, estimate }) => [from, Math.abs(Math.round(2 * estimate) / 2)])).toEqual([
      ['m', 0],
      ['w', 0],
      ['m*w', 0.5],
      ['x', 0],
    ])
    expect(brokenConstraints(model, prepared, [])).toEqual([])
  })
})

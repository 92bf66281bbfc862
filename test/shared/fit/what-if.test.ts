import { describe, expect, it } from 'vitest'
import { prepareFor } from '#shared/analysis/given-model.ts'
import { meanOf } from '#shared/data/columns/profile.ts'
import { type DataSettings, defaultSettings, withColumn } from '#shared/data/columns/settings.ts'
import type { NumberColumn, Table } from '#shared/data/source/source.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import { fitModel } from '#shared/fit/fit.ts'
import { fitGroups, groupVerdict } from '#shared/analysis/groups.ts'
import type { Effect } from '#shared/fit/result.ts'
import { extrapolates, leverOf, whatIf } from '#shared/fit/what-if.ts'
import { withEffectRanges } from '#shared/analysis/effect-ranges.ts'
import { simulated, tableOf } from '../../support/fits.ts'
import { modelOf } from '../../support/models.ts'

function fitted(arcs: string, source: Table, settings: DataSettings = defaultSettings()) {
  const { model, prepared } = prepareFor(modelOf(arcs), source, settings, [])
  const estimation = estimateModel(model, prepared)
  return {
    model,
    prepared,
    lever: (variable: string) => leverOf(estimation, variable),
    changes: (variable: string, value: number, effects?: Effect[]) =>
      whatIf(estimation, variable, value, effects).changes,
  }
}

describe('what if', () => {
  const source = tableOf(
    simulated(4000, 1, {
      a: (_, random) => 10 * random.uniform(),
      b: (_, random) => 2 + random.normal(),
      level: (_, random) => random.integer(3),
      m: ({ a, b, level }, random) => -((a - 4) ** 2) + 0.5 * a * b + [0, 3, -2][level] + random.normal(),
      y: ({ m }, random) => 2 * m + random.normal(),
      size: (_, random) => Math.exp(random.normal()),
      time: ({ size }, random) => 3 * size ** 2 * Math.exp(0.05 * random.normal()),
    }),
  )
  const settings = withColumn(defaultSettings(), { column: 'level', kind: 'category' })
  const { lever, changes } = fitted('a>m b>m a^2>m a*b>m level>m m>y', source, settings)

  it('follows a curve and an interaction through a mediator', () => {
    const a = lever('a')
    const truth = (value: number) => 2 * (-((value - 4) ** 2) + 0.5 * value * 2)
    for (const value of [1, 4.5, 9]) {
      const { change, lower, upper } = changes('a', value).find(({ variable }) => variable === 'y')!
      expect(change).toBeCloseTo(truth(value) - truth(a.baseline), 0)
      expect(upper! - lower!).toBeLessThan(1)
    }
    expect([extrapolates(a, 9), extrapolates(a, 11)]).toEqual([false, true])
  })

  it('moves a category from its first level to another', () => {
    expect([1, 2].map((level) => Math.round(changes('level', level)[1].change!))).toEqual([6, -4])
    const [level, m] = [2, 3].map((at) => (source.columns[at] as NumberColumn).values)
    expect(changes('level', 1)[0].typical! - meanOf(m)).toBeCloseTo(
      -meanOf(level.map((at) => [0, 3, -2][at])),
      1,
    )
  })

  it('gives the interval of a straight effect, times the move', () => {
    const { model, prepared, lever: of, changes: after } = fitted('m>y', source)
    const [{ lower, upper }] = fitModel(model, prepared).coefficients
    const [change] = after('m', of('m').baseline - 2)
    expect(change.lower).toBeCloseTo(-2 * upper!, 8)
    expect(change.upper).toBeCloseTo(-2 * lower!, 8)
  })

  it('works in the variables’ own units where they are fitted as logarithms', () => {
    const logs = ['size', 'time'].reduce(
      (all, column) => withColumn(all, { column, transform: 'log' }),
      defaultSettings(),
    )
    const { changes: after } = fitted('size>time', source, logs)
    const [{ typical, change }] = after('size', 4)
    expect((typical! + change!) / (3 * 4 ** 2)).toBeCloseTo(1, 2)
    expect(() => after('size', 0)).toThrow('logarithm')
  })

  it('is a range where the arc is undecided', () => {
    const { model, prepared, lever: of, changes: after } = fitted('m>y', source)
    const { effects } = withEffectRanges(fitModel(model, prepared), model, prepared, [])
    const [{ change, range }] = after('m', of('m').baseline - 1, effects)
    expect(range).toEqual([expect.closeTo(change!, 10), 0])
  })
})

describe('groups', () => {
  const source = tableOf(
    simulated(400, 2, {
      optimiser: (_, __, row) => (row < 2 ? 2 : row % 2),
      unit: (_, __, row) => row % 12,
      rate: (_, random) => random.normal(),
      momentum: ({ optimiser }, random) => (optimiser === 1 ? random.normal() : NaN),
      loss: ({ optimiser, rate, momentum }, random) =>
        (1 + optimiser) * rate + (momentum || 0) + random.normal(),
    }),
  )
  const grouped = (column: string, settings = defaultSettings()) => {
    const { model, prepared } = fitted('rate>loss momentum>loss optimiser>loss', source, settings)
    return fitGroups(model, { source, prepared, settings, knowledge: [] }, column)
  }

  it('leave out the grouping column, a setting that a group lacks, and a group too small to fit', () => {
    const { groups, arcs, notes, overall } = grouped('optimiser')
    expect(groups.map(({ level, model }) => [level, model.variables])).toEqual([
      ['0', ['loss', 'rate']],
      ['1', ['loss', 'momentum', 'rate']],
    ])
    expect(arcs[1]).toMatchObject({ from: 'momentum', estimates: [null, { to: 'loss' }], test: null })
    expect(overall).toMatchObject({ df: 1, p: arcs[0].test!.p })
    expect(overall!.p).toBeLessThan(1e-6)
    expect(notes.join(' ')).toMatch(/lacks momentum.*optimiser = 2 is left out/)
  })

  it('test arc by arc where there are too few units for one test of all', () => {
    const result = grouped('optimiser', { ...defaultSettings(), unit: { column: 'unit' } })
    expect(result.overall).toBeNull()
    expect(groupVerdict(result)).toContain('some effect differs')
  })

  it('refuse a column with too many values', () => {
    expect(() => grouped('rate')).toThrow('more than 12 values')
  })
})

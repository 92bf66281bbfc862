import { describe, expect, it } from 'vitest'
import { modelNotices } from '#shared/analysis/checks/notices.ts'
import { partialPlot, PLOTTED_ROWS, residualPlots } from '#shared/analysis/checks/plots.ts'
import { prepareFor } from '#shared/data/prepare-model.ts'
import { defaultSettings } from '#shared/data/columns/settings.ts'
import { fitModel } from '#shared/fit/fit.ts'
import { simulated, simulatedData, tableOf } from '../../../support/fits.ts'
import { modelOf } from '../../../support/models.ts'

type Recipes = Parameters<typeof simulated>[2]

function noticesOf(recipes: Recipes, settings = defaultSettings(), rows = 300, seed = 1, robust = false) {
  const source = tableOf(simulated(rows, seed, { z: (_, random) => random.normal(), ...recipes }))
  const { model, prepared } = prepareFor(modelOf('x>y z>y'), source, settings, [])
  return modelNotices(model, prepared, settings, [], { robust })
}

describe('notices', () => {
  const faults: [string, string, Recipes][] = [
    [
      'skew',
      '--log y',
      { x: (_, random) => random.normal(), y: ({ x }, random) => Math.exp(x + 0.5 * random.normal()) },
    ],
    [
      'curvature',
      '--log x',
      {
        x: (_, random) => 1 + 50 * random.uniform(),
        y: ({ x, z }, random) => Math.log(x) + 0.3 * z + 0.2 * random.normal() - 3,
      },
    ],
    [
      'influence',
      '--drop-rows 8',
      {
        x: (_, random, row) => (row === 7 ? 3 : random.normal()),
        y: ({ x }, random, row) => (row === 7 ? -25 : x + random.normal()),
      },
    ],
  ]

  it.each(faults)('of %s offer %s, which ends them', (topic, flags, recipes) => {
    const [notice] = noticesOf(recipes)
    expect(notice).toMatchObject({ topic, offers: [{ flags }] })
    expect(noticesOf(recipes, notice.offers[0].settings)).toEqual([])
  })

  it('name a diverged run that leaves its variable without any link', () => {
    const source = tableOf(
      simulated(200, 1, {
        x: (_, random) => random.normal(),
        z: ({ x }, random) => x + random.normal(),
        y: ({ x }, random, row) => (row === 5 ? 1e30 : x + random.normal()),
      }),
    )
    const given = { ...modelOf('x>z'), variables: ['x', 'z', 'y'] }
    const { model, prepared } = prepareFor(given, source, defaultSettings(), [])
    expect(modelNotices(model, prepared, defaultSettings(), [])).toMatchObject([
      { text: expect.stringContaining('y is so extreme in row 6'), offers: [{ flags: '--drop-rows 6' }] },
    ])
  })

  it('suggest robust errors for heavy tails, until they are on', () => {
    const recipes: Recipes = {
      x: (_, random) => random.normal(),
      y: ({ x }, random) => 3 * x + random.normal() * (random.uniform() < 0.1 ? 4 : 1),
    }
    expect(noticesOf(recipes).at(-1)).toMatchObject({ topic: 'not-normal', offers: [{ flags: '--robust' }] })
    expect(noticesOf(recipes, defaultSettings(), 300, 1, true).map(({ topic }) => topic)).not.toContain(
      'not-normal',
    )
  })

  it.each([15, 40, 300])('are rare in %i straight, normal rows', (rows) => {
    const recipes: Recipes = {
      x: (_, random) => 5 + random.normal(),
      y: ({ x, z }, random) => x + z + random.normal(),
    }
    const alarms = Array.from(
      { length: 200 },
      (_, seed) => noticesOf(recipes, defaultSettings(), rows, seed).length > 0,
    )
    expect(alarms.filter(Boolean).length / 200).toBeLessThan(0.05)
  })
})

describe('plots', () => {
  const data = simulatedData(5000, 1, {
    z: (_, random) => random.normal(),
    x: ({ z }, random) => z + random.normal(),
    y: ({ x, z }, random, row) => 2 * x - z + 0.3 * x * x + (row === 1234 ? 60 : random.normal()),
  })
  const model = modelOf('z>x x>y z>y')

  it('of a partial regression have the arc’s coefficient as their slope, and keep the extreme rows', () => {
    const { slope, given, points, rows } = partialPlot(model, data, model.arcs[1])
    expect(slope).toBeCloseTo(fitModel(model, data).arcs[1].estimate, 10)
    expect([given, rows]).toEqual([['z'], 5000])
    expect(points.length).toBeLessThan(PLOTTED_ROWS + 100)
    expect(points.map(({ row }) => row)).toContain(1235)
  })

  it('of residuals show a missing curve as a bend', () => {
    const { trend } = residualPlots(model, data, 'y').againstFitted!
    expect([trend[0], trend[6], trend.at(-1)!].map(({ y }) => Math.sign(y))).toEqual([1, -1, 1])
    expect(residualPlots(model, data, 'z').againstFitted).toBeUndefined()
  })

  it('say why they are off for a matrix', () => {
    expect(() => residualPlots(model, { summary: data.summary }, 'y')).toThrow('needs the rows')
  })
})

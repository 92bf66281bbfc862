import { describe, expect, it } from 'vitest'
import { modelNotices, NOT_LINEAR } from '#shared/analysis/checks/notices.ts'
import { partialPlot, PLOTTED_ROWS, residualPlots } from '#shared/analysis/checks/plots.ts'
import { prepareFor } from '#shared/analysis/given-model.ts'
import { defaultSettings } from '#shared/data/columns/settings.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import { fitModel } from '#shared/fit/fit.ts'
import { simulated, simulatedData, tableOf } from '../../../support/fits.ts'
import { modelOf } from '../../../support/models.ts'

type Recipes = Parameters<typeof simulated>[2]

function noticesOf(
  recipes: Recipes,
  { equations = false, settings = defaultSettings(), rows = 300, seed = 1 } = {},
) {
  const source = tableOf(simulated(rows, seed, { z: (_, random) => random.normal(), ...recipes }))
  const { model, prepared } = prepareFor(modelOf('x>y z>y'), source, settings, [], { equations })
  return modelNotices(model, prepared, settings)
}

describe('notices', () => {
  it.each<[string, Recipes]>([
    [
      'skew',
      { x: (_, random) => random.normal(), y: ({ x }, random) => Math.exp(x + 0.5 * random.normal()) },
    ],
    [
      'a curve',
      {
        x: (_, random) => 1 + 50 * random.uniform(),
        y: ({ x, z }, random) => Math.log(x) + 0.3 * z + 0.2 * random.normal() - 3,
      },
    ],
  ])('say once that %s contradicts a linear model, and nothing once equations are chosen', (_, recipes) => {
    const contradictions = (options?: Parameters<typeof noticesOf>[1]) =>
      noticesOf(recipes, options).filter(({ topic }) => topic === NOT_LINEAR)
    expect(contradictions()).toMatchObject([
      { text: expect.stringContaining('for y'), offers: [{ flags: '--equations' }] },
    ])
    const [{ offers }] = contradictions({ equations: true, settings: { ...defaultSettings(), linear: true } })
    expect(noticesOf(recipes, { equations: true, settings: offers[0].settings })).toEqual([])
  })

  it('name an influential row, and offer the filter that ends them', () => {
    const recipes: Recipes = {
      x: (_, random, row) => (row === 7 ? 3 : random.normal()),
      y: ({ x }, random, row) => (row === 7 ? -25 : x + random.normal()),
    }
    const notice = noticesOf(recipes).at(-1)!
    expect(notice).toMatchObject({ topic: 'influence', offers: [{ flags: '--drop-rows 8' }] })
    expect(noticesOf(recipes, { settings: notice.offers[0].settings })).toEqual([])
  })

  it.each([15, 40, 300])('are rare in %i straight, normal rows', (rows) => {
    const recipes: Recipes = {
      x: (_, random) => 5 + random.normal(),
      y: ({ x, z }, random) => x + z + random.normal(),
    }
    const alarms = Array.from({ length: 200 }, (_, seed) => noticesOf(recipes, { rows, seed }).length > 0)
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
  const estimation = estimateModel(model, data)

  it('of a partial regression have the arc’s coefficient as their slope, and keep the extreme rows', () => {
    const { slope, given, points, rows } = partialPlot(estimation, model.arcs[1])
    expect(slope).toBeCloseTo(fitModel(model, data).coefficients[1].estimate, 10)
    expect([given, rows]).toEqual([['z'], 5000])
    expect(points.length).toBeLessThan(PLOTTED_ROWS + 100)
    expect(points.map(({ row }) => row)).toContain(1235)
  })

  it('of residuals show a missing curve as a bend', () => {
    const { trend } = residualPlots(estimation, 'y').againstFitted!
    expect([trend[0], trend[6], trend.at(-1)!].map(({ y }) => Math.sign(y))).toEqual([1, -1, 1])
    expect(residualPlots(estimation, 'z').againstFitted).toBeUndefined()
  })

  it('say why they are off for a matrix', () => {
    expect(() => residualPlots(estimateModel(model, { summary: data.summary }), 'y')).toThrow(
      'needs the rows',
    )
  })
})

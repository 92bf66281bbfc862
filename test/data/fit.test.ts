import { expect, it } from 'vitest'
import { prepareFor } from '#shared/analysis/given-model.ts'
import { defaultSettings } from '#shared/data/columns/settings.ts'
import { fitModel } from '#shared/fit/fit.ts'
import { modelOf } from '../support/models.ts'
import { readPaths } from '../support/reading.ts'
import { realData } from '../support/shared.ts'

it('explains the share of mpg that lm does, though no arcs join the causes and so lavaan’s R² is lower', async () => {
  const { source } = await readPaths([realData('auto-mpg.txt')])
  const given = modelOf('weight>mpg displacement>mpg horsepower>mpg')
  const { model, prepared } = prepareFor(given, source, defaultSettings(), [])
  const { explained, rSquared } = fitModel(model, prepared).equations.find(
    ({ variable }) => variable === 'mpg',
  )!
  expect(explained).toBeCloseTo(0.71, 2)
  expect(rSquared).toBeLessThan(0.6)
})

import { expect, it } from 'vitest'
import { recoveryText } from '#shared/analysis/simulate/recovery-curves.ts'
import { runsNeeded } from '#shared/analysis/simulate/runs-needed.ts'
import { studyRequestSchema } from '#shared/analysis/simulate/studies/catalogue.ts'
import { oneWayAnova } from '#shared/analysis/simulate/studies/figures.ts'
import { runStudy } from '#shared/analysis/simulate/studies/index.ts'
import { extentText, methodTables, summaryTable } from '#shared/analysis/simulate/studies/tables.ts'
import type { TrialProgress } from '#shared/analysis/simulate/trials.ts'
import { soloWork, type Work } from '#shared/work.ts'
import { dataFrom, searchOptions } from '../../../support/beliefs.ts'
import { modelOf } from '../../../support/models.ts'

const study = (request: object, work: Work<TrialProgress> = soloWork()) =>
  runStudy(studyRequestSchema.parse(request), work)

it('shows FBD rejecting the decoys that stepwise regression takes, as the 1994 paper does', async () => {
  const { methods } = await study({ study: 'hidden-causes', methods: ['fbd', 'stepwise'], seeds: [7] })
  const [fbd, stepwise] = methods
  expect(fbd.trials).toBe(144)
  expect(fbd.causesKept).toBeGreaterThan(0.88)
  expect(fbd.decoysRejected).toBeGreaterThan(0.82)
  expect(stepwise.causesKept).toBeGreaterThan(0.93)
  expect(stepwise.decoysRejected).toBeLessThan(0.3)
})

it('gives Table 2 and the effect of sample size, and finds more with exact correlations', async () => {
  const sampled = await study({ study: 'four-variables', methods: ['exact'] })
  const exact = await study({ study: 'four-variables', methods: ['exact'], exact: true })
  const [figures] = sampled.methods
  expect(figures.bySize.map(({ rows, trials }) => [rows, trials])).toEqual(
    [10, 30, 50, 100].map((rows) => [rows, 60]),
  )
  expect(figures.whenFound.trials + figures.whenMissed.trials).toBe(240)
  expect(figures.bySize[3].first).toBeGreaterThan(figures.bySize[0].first!)
  expect(exact.methods[0].first).toBeGreaterThan(figures.first!)
  expect(summaryTable(sampled).rows.at(-1)!.cells.slice(0, 2)).toEqual(['1993 paper', '109'])
  expect(methodTables(sampled, figures)[0].rows[0].cells.slice(3)).toEqual(['174.6 (93.3)', '87.0 (72.8)'])
})

it('reports progress, and says that a stopped study is partial', async () => {
  let finished = 0
  const work = {
    ...soloWork(() => finished >= 32),
    report: (progress: TrialProgress) => (finished = progress.finished),
  }
  const result = await study({ study: 'hidden-causes', methods: ['fbd'] }, work)
  expect(result.complete).toBe(false)
  expect(extentText(result)).toContain('Stopped after 32 trials of 144')
})

it('refuses a method that a study cannot run', async () => {
  await expect(study({ study: 'nothing-hidden', methods: ['fbd'] })).rejects.toThrow('needs an outcome')
})

it('analyses variance as by hand', () => {
  // Between: 3 × (4 + 0 + 4) / 2 = 12. Within: 6 / 6 = 1. With two numerator degrees, p = (1 + 2F / 6)^−3.
  expect(
    oneWayAnova([
      [1, 2, 3],
      [3, 4, 5],
      [5, 6, 7],
    ]),
  ).toEqual({ f: expect.closeTo(12), p: expect.closeTo(0.008, 8) })
  expect(
    oneWayAnova([
      [1, 1],
      [1, 1],
    ]),
  ).toEqual({ f: null, p: null })
})

it('finds a weak arc as often as the power of its test says, and never directs a lone arc', async () => {
  const summary = dataFrom('a>b', ['a', 'b'], 20_000, 0.2)
  const search = { knowledge: [], options: searchOptions() }
  const result = await runsNeeded(
    modelOf('a>b'),
    { summary },
    search,
    { sizes: [1000, 20, 170], trials: 150 },
    soloWork(),
  )
  const [{ linked, directed, runsToLink, runsToDirect }] = result.arcs
  // At 170 runs the expected χ², n ln(1 + 0.2²) = 6.7, is about the charge of ln 170 + 2 ln 2 = 6.5.
  expect(linked[0]).toBeLessThan(0.25)
  expect(Math.abs(linked[1] - 0.5)).toBeLessThan(0.12)
  expect([runsToLink, runsToDirect, directed]).toEqual([1000, null, [0, 0, 0]])
  expect(recoveryText(result)).toContain('No size tried settles the direction of a → b')
})

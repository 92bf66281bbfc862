import { describe, expect, it } from 'vitest'
import type { Prepared } from '#shared/data/prepared.ts'
import { bootstrapModel } from '#shared/fit/bootstrap.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import { fitModel } from '#shared/fit/fit.ts'
import type { FitOptions } from '#shared/fit/result.ts'
import { effectRoutes } from '#shared/fit/routes.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { soloWork } from '#shared/work.ts'
import { expectNear, fixtureColumns, preparedOf, simulatedData } from '../../support/fits.ts'
import { modelOf } from '../../support/models.ts'

const model = modelOf('x>m m>y x>y')
const bootstrap = (
  data: Prepared,
  samples: number,
  options: Partial<FitOptions> = {},
  seed = 1,
  work = soloWork(),
) =>
  bootstrapModel(
    estimateModel(model, data, options),
    { samples, seed, effects: [{ from: 'x', to: 'y' }], routes: [['x', 'm', 'y']] },
    work,
  )

describe('the bootstrap', () => {
  it('draws fewer rows of a long log with gaps, and scales their spread to its length', async () => {
    const { normal, uniform } = randomSource(3)
    const x = Float64Array.from({ length: 20_000 }, normal)
    const m = x.map((value) => value + normal())
    const y = m.map((value) => (uniform() < 0.1 ? NaN : value + normal()))
    const data = preparedOf(['x', 'm', 'y'], [x, m, y])
    const { arcs, drawn } = await bootstrap(data, 150)
    expect(drawn).toBe(5000)
    fitModel(model, data).coefficients.forEach(({ estimate, se }, at) => {
      const { raw } = arcs[at]
      expect(Math.abs(Math.log(raw.se! / se!))).toBeLessThan(0.15)
      expect(Math.abs((raw.lower! + raw.upper!) / 2 - estimate)).toBeLessThan(0.5 * se!)
    })
  })

  const columns = fixtureColumns('skewed-clusters.csv')
  const dataOf = (names: string[], clusters?: Int32Array) =>
    preparedOf(
      ['x', 'm', 'y'],
      names.map((name) => columns.get(name)!),
      clusters,
    )

  it.each([
    ['rows', dataOf(['x', 'm', 'y']), 1000],
    ['clusters', dataOf(['x', 'm', 'y'], Int32Array.from(columns.get('unit')!)), 1000],
    ['rows with missing values', dataOf(['x', 'mGaps', 'yGaps']), 300],
  ])('of %s agrees with the sandwich', async (_, data, samples) => {
    const { arcs, effects, routes, failed } = await bootstrap(data, samples)
    expect(failed).toBe(0)
    fitModel(model, data, { robust: true }).coefficients.forEach(({ se }, at) =>
      expectNear(arcs[at].raw.se, se, 0.12, 'arc', 0),
    )
    const { indirect } = effectRoutes(estimateModel(model, data, { robust: true }), 'x', 'y')
    for (const scale of ['raw', 'standardized'] as const) {
      expectNear(effects[0].indirect[scale].se, indirect[scale].se, 0.12, scale, 0)
      expect(routes[0][scale].lower).toBeCloseTo(effects[0].indirect[scale].lower!, 10)
    }
  })

  it('covers the true indirect effect 93 to 97 times in 100', async () => {
    const trials = 600
    let covered = 0
    for (let trial = 0; trial < trials; trial++) {
      const data = simulatedData(100, trial, {
        x: (_, random) => random.normal(),
        m: ({ x }, random) => 0.5 * x + random.normal(),
        y: ({ x, m }, random) => 0.4 * m + 0.2 * x + random.normal(),
      })
      const { lower, upper } = (await bootstrap(data, 199, {}, trial)).effects[0].indirect.raw
      if (lower! <= 0.2 && 0.2 <= upper!) covered++
    }
    expect(covered / trials).toBeGreaterThanOrEqual(0.93)
    expect(covered / trials).toBeLessThanOrEqual(0.97)
  })

  const data = dataOf(['x', 'm', 'y'])

  it('depends on the seed alone', async () => {
    expect(await bootstrap(data, 50)).toEqual(await bootstrap(data, 50))
    expect((await bootstrap(data, 50, {}, 2)).arcs).not.toEqual((await bootstrap(data, 50)).arcs)
  })

  it('gives the 1993 estimator its intervals', async () => {
    const [{ estimate, se }] = fitModel(model, data, { estimator: 'cohen1993' }).coefficients
    const { lower, upper } = (await bootstrap(data, 100, { estimator: 'cohen1993' })).arcs[0].raw
    expect([se, lower! < estimate, estimate < upper!]).toEqual([null, true, true])
  })

  it('keeps what it has when stopped, and gives no interval from too few resamples', async () => {
    let asked = 0
    const stopped = await bootstrap(
      data,
      1000,
      {},
      1,
      soloWork(() => ++asked > 10),
    )
    expect(stopped.samples).toBe(10)
    expect(stopped.arcs[0].raw).toEqual({ se: expect.any(Number), lower: null, upper: null })
  })

  it('counts resamples in which a variable does not vary', async () => {
    const [x, m, y] = data.rows.columns
    const rare = preparedOf(['x', 'm', 'y'], [x.map((_, row) => Number(row === 0)), m, y])
    expect((await bootstrap(rare, 200)).failed / 200).toBeCloseTo(Math.exp(-1), 0.7)
  })

  it('says why it is off for a matrix', async () => {
    await expect(bootstrap({ summary: { ...data.summary, hasRows: false } }, 10)).rejects.toThrow(
      'needs the rows',
    )
  })
})

/** Logs on which one wrong choice would confirm another. */
import { describe, expect, test } from 'vitest'
import { traitsOf } from '#shared/data/prepared.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import { fitModel } from '#shared/fit/fit.ts'
import { responseOf } from '#shared/fit/response.ts'
import { simulateRows } from '#shared/fit/simulate.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { findings } from '#shared/present/summary.ts'
import { findModels } from '#shared/search/find.ts'
import { searchOptionsSchema } from '#shared/search/options.ts'
import {
  arcsOf,
  bestFound,
  type Finding,
  levelOf,
  logistic,
  poisson,
  replicated,
  simulated,
} from '../../support/experiments.ts'
import { prepareTable, rolesOf } from '../../support/tables.ts'

const SEEDS = [1, 2, 3]
const traitsIn = ({ prepared }: Finding, variable: string) => traitsOf(prepared.summary, variable)
const modelOf = ({ prepared, arcs }: Finding) => ({ variables: prepared.summary.variables, arcs })

const counted = (seed: number) =>
  simulated(
    500,
    rolesOf(['load', 'cache'], 'y'),
    (random) => {
      const [load, cache] = [10 * random.uniform(), random.integer(2)]
      const errors = random.uniform() < 0.4 ? 0 : poisson(random, Math.exp(0.3 * load - 1))
      const latency = 50 + 5 * errors - 10 * cache + 5 * random.normal()
      return { load, cache, errors, latency, y: latency + 8 * random.normal() }
    },
    seed,
  )

describe.each(SEEDS)('seed %i', (seed) => {
  test('a sweep by ratios that includes zero gets its logarithm and its curve', async () => {
    const log = simulated(
      100,
      rolesOf(['decay', 'epochs'], 'y'),
      (random, row) => {
        const [level, doublings] = [row % 5, row % 4]
        const y = [0, 2, 5, 4, -3][level] + doublings + 0.5 * random.normal()
        return { decay: [0, 1e-4, 1e-3, 1e-2, 0.1][level], epochs: 2 ** doublings, y }
      },
      seed,
    )
    const found = await bestFound(log)
    expect(arcsOf(found)).toEqual(['decay → y', 'epochs → y'])
    expect(traitsIn(found, 'decay').scale.kind).toBe('log')
    expect(traitsIn(found, 'y').unit).toBeUndefined()
  })

  test('the bend of a timeout or of a link is not taken for agreement within configurations', async () => {
    const log = simulated(
      400,
      rolesOf(['size', 'solver'], 'seconds'),
      (random, row) => {
        const [size, solver] = [10 + 10 * (row % 5), row % 2]
        const seconds = Math.min(60, Math.exp(1 + 0.07 * size + 0.5 * solver + 0.4 * random.normal()))
        return { size, solver, seconds, swaps: poisson(random, Math.exp(0.08 * size + solver - 2)) }
      },
      seed,
    )
    const found = await bestFound(log)
    expect(arcsOf(found)).toEqual(['size → seconds', 'size → swaps', 'solver → seconds', 'solver → swaps'])
    expect(found.prepared.summary.traits.filter(({ unit }) => unit)).toEqual([])
  })

  test('a few large configurations among many small ones are units, and earn no curves', async () => {
    const sizeOf = (configuration: number) => (configuration < 3 ? 80 : 3)
    const found = await bestFound(replicated({ sizeOf })(randomSource(6 + seed)))
    expect(traitsIn(found, 'y').unit).toBe('configuration')
    expect(found.equations.get('y')!.terms.map(({ name }) => name)).toEqual(['real'])
  })

  test('the skew of a count does not give its effect a logarithm', async () => {
    const found = await bestFound(counted(seed))
    expect(traitsIn(found, 'latency').scale.kind).toBe('identity')
    expect(arcsOf(found)).toEqual(['cache → latency', 'errors → latency', 'latency → y', 'load → errors'])
  })

  test('the best model is the same however few are asked for', async () => {
    const { table, knowledge } = counted(seed)
    const prepared = prepareTable(table, knowledge, { columns: [{ column: 'latency', transform: 'log' }] })
    const best = async (top: number) =>
      (await findModels(prepared, knowledge, searchOptionsSchema.parse({ top }))).models[0].score
    expect(await best(1)).toBeCloseTo(await best(10), 6)
  })
})

describe('units that no identifier names', () => {
  const offsets = [9, -14, 3, 12, -2, 16, -8, 5, -17, 1, -6, 11]
  const logOf = (name: string, label: (unit: number) => string | number, set: string[]) =>
    simulated(120, rolesOf(set, 'y'), (random, row) => {
      const [unit, threads] = [row % 12, 1 + Math.floor(row / 12)]
      const y = 100 + offsets[unit] + 5 * threads + 3 * random.normal()
      return {
        [name]: label(unit),
        ...(set.length > 1 && { firmware: unit < 6 ? 'new' : 'old' }),
        threads,
        y,
      }
    })

  test.each([
    ['host', (unit: number) => `h${unit}`, ['threads']],
    ['rack', (unit: number) => `r${unit}`, ['threads', 'firmware']],
    ['board', (unit: number) => unit + 1, ['threads', 'firmware']],
  ])('%s is the unit, and what is set for whole units is judged by them', async (name, label, set) => {
    const found = await bestFound(logOf(name, label, set))
    expect(traitsIn(found, 'y').unit).toBe(name)
    expect(arcsOf(found)).toEqual(['threads → y'])
  })

  test('a short simulated log still has both levels of a setting of whole units', async () => {
    const found = await bestFound(logOf('rack', (unit) => `r${unit}`, ['threads', 'firmware']))
    const column = found.prepared.summary.variables.indexOf('firmware')
    const estimation = estimateModel(modelOf(found), found.prepared)
    for (const seed of [1, 2, 3, 4, 5, 6])
      expect(new Set(simulateRows(estimation, 20, randomSource(seed)).columns[column]).size).toBe(2)
  })
})

test('a setting at whose highest value alone runs fail is stated as the cause', async () => {
  const log = simulated(300, rolesOf(['x'], 'failed'), (random, row) => {
    const x = 1 + (row % 5)
    return { x, failed: Number(x === 5 && random.uniform() < logistic(1)) }
  })
  const found = await bestFound(log)
  const fit = fitModel(modelOf(found), found.prepared)
  const subject = { fit, arcs: found.arcs, data: found.prepared.summary, knowledge: log.knowledge }
  expect(findings({ ...subject, outcomes: ['failed'], tentative: false })[1]).toBe(
    'It depends on x (raises it).',
  )
  expect(fit.warnings.join()).toContain('follow from x without exception')
})

test('a sentence on a category names each level', async () => {
  const found = await bestFound(
    simulated(300, rolesOf(['x'], 'state'), (random) => {
      const x = 10 * random.uniform()
      return { x, state: levelOf(random, { fine: 1, full: x - 6, slow: 2 - x }) }
    }),
  )
  const response = responseOf(estimateModel(modelOf(found), found.prepared), {
    from: 'x',
    to: 'state',
    total: true,
  })
  expect(response.lines.map(({ label }) => label)).toEqual(['fine', 'full', 'slow'])
})

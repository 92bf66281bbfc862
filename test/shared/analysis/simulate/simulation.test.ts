import { describe, expect, it } from 'vitest'
import { correlationOf, momentsOf, summaryOf } from '#shared/data/columns/moments.ts'
import { prepare } from '#shared/search/prepare.ts'
import type { NumberColumn, Table } from '#shared/data/source/source.ts'
import { equationsOf } from '#shared/equations/choose.ts'
import { fitModel } from '#shared/fit/fit.ts'
import { arcText } from '#shared/graph/model.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { sampleNamed } from '#shared/present/samples/index.ts'
import { findModels } from '#shared/search/find.ts'
import { fourVariableTrials, hiddenCauseTrials } from '#shared/analysis/simulate/designs.ts'
import { drawColumns } from '#shared/analysis/simulate/draw.ts'
import type { Population } from '#shared/analysis/simulate/population.ts'
import { randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { type Sampling, samplingSchema } from '#shared/analysis/simulate/request.ts'
import { type Blueprint, blueprintOf, simulate } from '#shared/analysis/simulate/simulation.ts'
import { randomStructure, withoutHidden } from '#shared/analysis/simulate/structure.ts'
import { appendixWeights } from '#shared/analysis/simulate/weights.ts'
import { searchOptions } from '../../../support/beliefs.ts'
import { modelOf } from '../../../support/models.ts'

const sampling = (change: Partial<Sampling> = {}) => samplingSchema.parse(change)
const drawn = (text: string, hidden: string[] = []): Blueprint => ({
  kind: 'drawn',
  weights: 'appendix',
  model: modelOf(text),
  outcomes: [],
  hidden,
})
const numbers = ({ columns }: Table) => columns.map((column) => (column as NumberColumn).values)
const moment = (values: Float64Array, power: number) =>
  values.reduce((sum, x) => sum + x ** power, 0) / values.length

describe('drawing rows', () => {
  const population: Population = {
    variables: ['a', 'b', 'y'],
    arcs: [
      { from: 'a', to: 'b', kind: 'correlation', weight: 0.5 },
      { from: 'a', to: 'y', kind: 'cause', weight: 0.4 },
      { from: 'b', to: 'y', kind: 'cause', weight: 0.3 },
    ],
    noise: [1, 1, Math.sqrt(1 - 0.16 - 0.09 - 0.12)],
    means: [10, 0, -3],
  }

  it.each(['normal', 'skewed'] as const)(
    'gives ten %s rows the correlations of Wright’s rules exactly',
    (noise) => {
      const moments = momentsOf(
        population.variables,
        drawColumns(population, 10, randomSource(1), { noise, exact: true }),
      )
      const expected = [1, 0.5, 0.55, 0.5, 1, 0.5, 0.55, 0.5, 1]
      expect([...moments.covariance]).toEqual(expected.map((value) => expect.closeTo(value, 12)))
      expect([...moments.means]).toEqual(population.means.map((value) => expect.closeTo(value, 12)))
    },
  )

  it('refuses exact correlations with too few rows', () => {
    expect(() => drawColumns(population, 3, randomSource(1), { exact: true })).toThrow('at least 4 rows')
  })

  it.each([
    ['normal', 0, 3],
    ['uniform', 0, 1.8],
    ['skewed', 2, 9],
    ['heavy-tailed', 0, 6],
  ] as const)('draws %s noise with its skewness and kurtosis', (noise, skewness, kurtosis) => {
    const [column] = drawColumns(
      { variables: ['a'], arcs: [], noise: [1], means: [0] },
      200_000,
      randomSource(2),
      { noise },
    )
    expect(moment(column, 2)).toBeCloseTo(1, 1)
    expect(Math.abs(moment(column, 3) - skewness)).toBeLessThan(0.15)
    expect(Math.abs(moment(column, 4) / kurtosis - 1)).toBeLessThan(0.1)
  })
})

describe('the appendix’s weights', () => {
  it('keep every bound, and a fit to exact data returns them', () => {
    for (let seed = 0; seed < 25; seed++) {
      const random = randomSource(seed)
      const { model: full, hidden } = randomStructure(4 + seed, 1 + (seed % 4), seed % 3, random)
      const model = withoutHidden(full, hidden)
      const population = appendixWeights(model, ['Y'], random)
      const moments = momentsOf(model.variables, drawColumns(population, 60, random, { exact: true }))
      const fit = fitModel(model, { summary: summaryOf(moments) })
      population.arcs.forEach(({ kind, weight }, at) => {
        expect(weight).toBeGreaterThanOrEqual(kind === 'cause' ? 0.15 : 0.5)
        expect(weight).toBeLessThan(1)
        expect(fit.coefficients[at].standardized).toBeCloseTo(weight, 4)
      })
      expect(fit.equations.find(({ variable }) => variable === 'Y')!.rSquared).toBeGreaterThan(0.9)
      expect(fit.indices.chisq).toBeCloseTo(0, 5)
    }
  })

  it('are refused where no weights can keep the bounds', () => {
    const star = modelOf('a~b a~c a~d a~e a~f')
    expect(() => appendixWeights(star, [], randomSource(1))).toThrow('Choose signed weights')
  })
})

describe('hidden variables', () => {
  it.each([
    ['h>a h>b', 'a ↔ b'],
    ['a>h h>g g>b', 'a → b'],
    ['h>a h>g g>b h>c a>c', 'a → c, a ↔ b, b ↔ c'],
    ['a~h h>b', 'a ↔ b'],
    ['a>h b>h', ''],
  ])('turn %s into “%s”', (text, expected) => {
    const { arcs } = withoutHidden(modelOf(text), ['g', 'h'])
    expect(arcs.map(arcText).join(', ')).toBe(expected)
  })

  it('leave the log, but not its correlations', () => {
    const { table, population } = simulate(drawn('h>a h>b', ['h']), sampling({ exact: true }))
    expect(table.columns.map(({ name }) => name)).toEqual(['a', 'b'])
    const [one, other] = population!.arcs
    expect(correlationOf(momentsOf(['a', 'b'], numbers(table)))[1]).toBeCloseTo(one.weight * other.weight, 10)
  })
})

describe('simulating', () => {
  it('repeats for a seed, and keeps its model when only the rows change', () => {
    const random: Blueprint = { kind: 'random', weights: 'signed', variables: 8, degree: 3, hiddenCauses: 2 }
    const first = simulate(random, sampling({ seed: 4 }))
    expect(simulate(random, sampling({ seed: 4 }))).toEqual(first)
    expect(simulate(random, sampling({ seed: 4, rows: 3 })).population).toEqual(first.population)
    expect(simulate(random, sampling({ seed: 5 })).population).not.toEqual(first.population)
  })

  it.each([
    [drawn('a>b b>c', ['d']), 200, '"d" is not a variable'],
    [drawn('a>b b>c', ['a', 'b']), 200, 'At least two variables'],
    [drawn('a>b b>c c>a'), 200, 'cycle'],
    [drawn('a>b'), 1e9, 'at most 12,500,000 rows'],
  ])('refuses what it cannot draw (%#)', (blueprint, rows, message) => {
    expect(() => simulate(blueprint, sampling({ rows }))).toThrow(message)
  })

  async function fitted(id: string) {
    const { source, settings, knowledge } = sampleNamed(id).load()
    const prepared = prepare(source, settings, knowledge)
    const { models } = await findModels(prepared, knowledge, searchOptions())
    const model = { variables: prepared.summary.variables, arcs: models[0].arcs }
    return {
      model,
      prepared,
      knowledge,
      settings,
      blueprint: blueprintOf(model, prepared, knowledge, 'fitted', []),
    }
  }

  it('returns a fitted model’s estimates from exact data', async () => {
    const { model, prepared, blueprint } = await fitted('blau-duncan')
    const { table } = simulate(blueprint, sampling({ exact: true }))
    const moments = momentsOf(
      table.columns.map(({ name }) => name),
      numbers(table),
    )
    expect(
      fitModel(model, { summary: summaryOf(moments) }).coefficients.map(({ estimate }) => estimate),
    ).toEqual(fitModel(model, prepared).coefficients.map(({ estimate }) => expect.closeTo(estimate, 6)))
  })

  it('keeps the levels, the curve and the interaction of a fitted sweep', async () => {
    const { model, prepared, blueprint, knowledge, settings } = await fitted('sweep')
    const { table } = simulate(blueprint, sampling({ rows: 2000 }))
    expect(new Set(numbers(table)[0])).toEqual(new Set([0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03]))
    expect(table.columns[1]).toMatchObject({ name: 'network', levels: ['large', 'small'] })
    for (const data of [prepared, prepare(table, { ...settings, columns: [] }, knowledge)])
      expect(equationsOf(model, data).flatMap(({ terms }) => terms.map(({ kind }) => kind))).toEqual(
        expect.arrayContaining(['curve', 'product']),
      )
    expect(() => simulate(blueprint, sampling({ exact: true }))).toThrow('Switch off exact correlations')
  })
})

it('draws the benchmarks’ and the studies’ data unchanged', () => {
  expect(randomProblem(20, 4, 1000, 1).columns[3][7]).toBeCloseTo(0.31110924138529106, 12)
  expect(fourVariableTrials(1)).toHaveLength(240)
  expect(fourVariableTrials(1)[100].columns[3][5]).toBeCloseTo(0.8084928797134421, 12)
  expect(hiddenCauseTrials(1)).toHaveLength(144)
  expect(hiddenCauseTrials(1)[100].columns[3][5]).toBeCloseTo(-1.2174504760690128, 12)
})

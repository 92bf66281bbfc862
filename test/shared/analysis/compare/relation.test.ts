import { expect, test } from 'vitest'
import { compareModels } from '#shared/analysis/compare/comparison.ts'
import { relationOf } from '#shared/analysis/compare/relation.ts'
import { comparisonTable } from '#shared/present/compare/table.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { findModels } from '#shared/search/find.ts'
import { searchOptionsSchema } from '#shared/search/options.ts'
import { randomOrder, randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { compared, simulated } from '../../../support/compared.ts'
import { preparedOf } from '../../../support/fits.ts'

const N = 300
const { names, columns } = simulated({ a: {}, b: { a: 0.6 }, c: { a: 0.2, b: 0.5 }, d: { c: 0.7 } }, N)
const data = preparedOf(names, columns)
const between = (one: string, other: string) => relationOf(compared(one, data), compared(other, data))

function correlation(one: Float64Array, other: Float64Array): number {
  const [x, y] = [one, other].map((column) =>
    column.map((value) => value - column.reduce((a, b) => a + b) / column.length),
  )
  const dot = (u: Float64Array, v: Float64Array) => u.reduce((sum, value, at) => sum + value * v[at], 0)
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y))
}

test.each([
  ['a>b b>c c>d', 'c>d a>b b>c', 'same'],
  ['a>b b>c c>d', 'b>a b>c c>d', 'equivalent'],
  ['a>b b>c c>d', 'a~b b>c c>d', 'equivalent'],
  ['a>b b>c c>d', 'a>b c>b c>d', 'rivals'],
  ['a>b b>c c>d', 'a>b c>b c>d a>d', 'rivals'],
  ['a>b b>c c>d', 'a>b a>c c>d b>d', 'rivals'],
])('%s and %s are %s, and have no test', (one, other, kind) => {
  expect(between(one, other)).toMatchObject({ kind, test: undefined })
})

test('nested models get the likelihood-ratio test, which for one arc follows from a partial correlation', () => {
  const [ab, ac, bc] = [
    [0, 1],
    [0, 2],
    [1, 2],
  ].map(([i, j]) => correlation(columns[i], columns[j]))
  const partial = (ac - ab * bc) / Math.sqrt((1 - ab * ab) * (1 - bc * bc))
  // The second of these is nested only through an equivalent model.
  for (const small of ['a>b b>c c>d', 'd>c c>b b>a']) {
    const { kind, test: ratio, text } = between('a>b b>c a>c c>d', small)
    expect(kind).toBe('nested')
    expect(ratio).toMatchObject({ df: 1, scaled: false })
    expect(ratio!.chisq).toBeCloseTo(-N * Math.log(1 - partial ** 2), 6)
    expect(text).toContain(`${small} is a special case of`)
  }
})

test('the test rejects a true model about one time in twenty', () => {
  const rejected = Array.from({ length: 300 }, (_, seed) => {
    const { names, columns } = simulated({ a: {}, b: { a: 0.6 }, c: { b: 0.5 } }, 100, seed)
    const sample = preparedOf(names, columns)
    return relationOf(compared('a>b b>c', sample), compared('a>b b>c a>c', sample)).test!.p < 0.05
  }).filter(Boolean).length
  expect(rejected).toBeGreaterThan(6)
  expect(rejected).toBeLessThan(27)
})

test('nested models get no test where it would not be valid', () => {
  const small = compared('a>b b>c', data)
  const large = (options: object) => compared('a>b b>c a>c', data, [], options)
  const unconverged = { ...large({}), fit: { ...large({}).fit, converged: false } }
  for (const [other, reason] of [
    [large({ estimator: 'cohen1993' }), '1993 estimator'],
    [large({ robust: true }), 'different kinds of standard error'],
    [unconverged, 'did not converge'],
  ] as const)
    expect(relationOf(small, other)).toMatchObject({
      kind: 'nested',
      test: undefined,
      text: expect.stringContaining(reason),
    })
})

test('models of different rows, values or variables are not comparable, and get no test, score or weight', () => {
  const first = compared('a>b b>c', data)
  for (const [other, reason] of [
    [
      preparedOf(
        names,
        columns.map((column) => column.slice(1)),
      ),
      'different rows: 300 and 299',
    ],
    [preparedOf(names, columns.with(0, columns[0].map(Math.exp))), 'different values'],
    [preparedOf(names.slice(0, 3), columns.slice(0, 3)), 'only a>b b>c has d'],
  ] as const) {
    const { pairs, scores, weights } = compareModels([first, compared('a>b b>c a>c', other)])
    expect(pairs[0]).toMatchObject({
      kind: 'incomparable',
      test: undefined,
      text: expect.stringContaining(reason),
    })
    expect([...scores, ...weights]).toEqual([null, null, null, null])
    const three = compareModels([compared('a>b b>c a>c', other), first, compared('a>b', data)])
    expect(three.scores).toEqual([null, first.score, three.models[2].score])
    expect(three.weights).toEqual([null, expect.closeTo(1, 6), expect.closeTo(0, 6)])
  }
})

test('weights follow the scores, and shared links and paths are counted', () => {
  const knowledge: Knowledge = [{ kind: 'outcome', variable: 'd' }]
  const [small, large] = ['a>b b>c c>d', 'a>b b>c a>c c>d'].map((text) => compared(text, data, knowledge))
  const { weights, pairs } = compareModels([small, large])
  const gap = 2 * (large.fit.indices.logl! - small.fit.indices.logl!) - (Math.log(N) + 2 * Math.log(4))
  expect(weights[1]).toBeCloseTo(1 / (1 + Math.exp(-gap / 2)), 8)
  expect(pairs[0].links).toEqual({ shared: 3, counts: [3, 4] })
  expect(pairs[0].paths).toEqual({ shared: 3, counts: [3, 4] })
})

test('two causes, one mediator and two outcomes: each indirect effect is under its own label', () => {
  const { names, columns } = simulated(
    { a: {}, b: {}, m: { a: 2, b: -3 }, y: { m: 5, a: 1 }, z: { m: -7 } },
    4000,
  )
  const knowledge: Knowledge = ['y', 'z'].map((variable) => ({ kind: 'outcome', variable }))
  const models = ['a>m b>m m>y m>z a>y', 'a>m b>m m>y m>z a>y b>z'].map((text) =>
    compared(text, preparedOf(names, columns), knowledge),
  )
  const rows = comparisonTable(compareModels(models), 'raw').flatMap((section) => section.rows)
  const value = (label: string) =>
    Math.round(Number(rows.find((row) => row.label === label)!.cells[0].replace('−', '-')))
  const labels = ['a on y', 'b on y', 'a on z', 'b on z']
  expect(labels.map((label) => value(`${label}, indirect`))).toEqual([10, -15, -14, 21])
  expect(value('a on y, total')).toBe(11)
  expect(rows.find(({ arc }) => arc)).toMatchObject({
    label: 'b → z',
    differs: true,
    cells: ['–', expect.any(String)],
  })
})

test('shuffled columns and rows give the same classes in the same order', async () => {
  const { names, columns } = randomProblem(6, 2.5, 120, 4)
  const random = randomSource(9)
  const [across, down] = [randomOrder(6, random), randomOrder(120, random)]
  const shuffled = preparedOf(
    across.map((at) => names[at]),
    across.map((at) => Float64Array.from(down, (row) => columns[at][row])),
  )
  const [one, other] = await Promise.all(
    [preparedOf(names, columns), shuffled].map(async (prepared) => {
      const { models } = await findModels(prepared, [], searchOptionsSchema.parse({ method: 'exact' }))
      return models.map(({ arcs }) =>
        compared(arcs.map(({ from, to }) => `${from}>${to}`).join(' '), prepared),
      )
    }),
  )
  expect(one).toHaveLength(10)
  expect(one.map((model, at) => relationOf(model, other[at]).kind)).toEqual(one.map(() => 'same'))
})

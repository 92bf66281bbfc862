import { expect, test } from 'vitest'
import { crossValidate, foldsOf } from '#shared/analysis/compare/cross-validation.ts'
import type { Prepared } from '#shared/data/prepared.ts'
import { InputError } from '#shared/errors.ts'
import type { Model } from '#shared/graph/model.ts'
import { simulated } from '../../../support/compared.ts'
import { preparedOf } from '../../../support/fits.ts'
import { modelOf } from '../../../support/models.ts'

const validate = (models: Model[], prepared: Prepared, outcomes: string[]) =>
  crossValidate(
    models.map((model) => ({ model, prepared })),
    outcomes,
  )
const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length
const logDensity = (error: number, variance: number) =>
  -(Math.log(2 * Math.PI * variance) + error ** 2 / variance) / 2

test('the held-out likelihood and R² are those of a simple regression refitted by hand', () => {
  const { names, columns } = simulated({ x: {}, y: { x: 0.8 } }, 57)
  const [x, y] = [columns[0].map((value) => 1000 + 50 * value), columns[1]]
  const folds = foldsOf(57)
  let [logl, left, total] = [0, 0, 0]
  for (let row = 0; row < 57; row++) {
    const others = [...folds.keys()].filter((other) => folds[other] !== folds[row])
    const average = (value: (at: number) => number) => mean(others.map(value))
    const [mx, my] = [average((at) => x[at]), average((at) => y[at])]
    const spread = average((at) => (x[at] - mx) ** 2)
    const slope = average((at) => (x[at] - mx) * (y[at] - my)) / spread
    const error = (at: number) => y[at] - my - slope * (x[at] - mx)
    logl +=
      logDensity(x[row] - mx, spread) +
      logDensity(
        error(row),
        average((at) => error(at) ** 2),
      )
    left += error(row) ** 2
    total += (y[row] - my) ** 2
  }
  const { folds: count, models } = validate([modelOf('x>y'), modelOf('', names)], preparedOf(names, [x, y]), [
    'y',
  ])
  expect(count).toBe(10)
  expect(models[0].logl).toBeCloseTo(logl / 57, 8)
  expect(models[0].rSquared[0].value).toBeCloseTo(1 - left / total, 8)
  expect(models[0].behind).toBe(0)
  expect(models[1].behind).toBeGreaterThan(2 * models[1].behindSe)
})

test('replicates share a fold, so arcs that only memorise configurations gain nothing', () => {
  const causes = Array.from({ length: 12 }, (_, at) => `x${at}`)
  const { names, columns } = simulated(Object.fromEntries([...causes, 'y'].map((name) => [name, {}])), 30)
  const clusters = Int32Array.from({ length: 300 }, (_, row) => row % 30)
  const repeated = columns.map((column) => Float64Array.from(clusters, (unit) => column[unit]))
  const folds = foldsOf(300, clusters)
  expect(folds.every((fold, row) => fold === folds[row % 30])).toBe(true)
  const models = [modelOf('', names), modelOf(causes.map((cause) => `${cause}>y`).join(' '), names)]
  const [byRow, byCluster] = [undefined, clusters].map((units) =>
    validate(models, preparedOf(names, repeated, units), ['y']),
  )
  expect(byRow.models[1].behind).toBe(0)
  expect(byCluster).toMatchObject({ byCluster: true, models: [{ behind: 0 }, {}] })
  expect(byCluster.models[1].rSquared[0].value).toBeLessThan(0)
})

test('with missing values the true model still wins, and equivalent models tie', () => {
  const { names, columns } = simulated({ a: {}, b: { a: 0.7 }, c: { b: 0.7 } }, 200)
  for (let row = 0; row < 200; row += 5) columns[row % 3][row] = NaN
  const { models } = validate(
    ['a>b b>c', 'c>b b>a', 'a>b a>c'].map((text) => modelOf(text)),
    preparedOf(names, columns),
    [],
  )
  expect(models[0].logl).toBeCloseTo(models[1].logl, 5)
  expect(models[2].behind).toBeGreaterThan(0.05)
})

test('a matrix, or too few rows, is refused with the reason', () => {
  const { names, columns } = simulated({ x: {}, y: { x: 1 } }, 3)
  const prepared = preparedOf(names, columns)
  expect(() => validate([modelOf('x>y')], { summary: prepared.summary }, [])).toThrow(/needs the rows/)
  expect(() => validate([modelOf('x>y')], prepared, [])).toThrow(InputError)
})

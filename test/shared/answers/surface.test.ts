import { inverse, Matrix } from 'ml-matrix'
import { expect, test } from 'vitest'
import { keyOf } from '#shared/analysis/answers/surface/axes.ts'
import { covariance, pickPoints } from '#shared/analysis/answers/surface/kernel.ts'
import { learn } from '#shared/analysis/answers/surface/learn.ts'
import { Process } from '#shared/analysis/answers/surface/process.ts'
import { scoresWarp } from '#shared/analysis/answers/surface/warp.ts'
import { everyChoice } from '#shared/numeric/choices.ts'
import { randomSource } from '#shared/numeric/random.ts'

const { uniform, normal, integer } = randomSource(1)
const count = 60
const coordinates = Float64Array.from({ length: 3 * count }, (_, at) =>
  at % 3 === 2 ? integer(3) : uniform(),
)
const points = { count, width: 3, numbers: 2, coordinates }
const targets = Float64Array.from(
  { length: count },
  (_, row) => Math.sin(9 * coordinates[3 * row]) + 0.1 * normal(),
)
const noise = targets.map((_, row) => 0.002 * (row % 3))
const kernel = learn([{ points, targets, noise }])

/** By the textbook's formulas, from these rows. */
function exactly(rows: number[], at: number) {
  const between = (i: number, j: number) => covariance(kernel, points, i, points, j)
  const among = new Matrix(
    rows.map((i) => rows.map((j) => between(i, j) + (i === j ? kernel.nugget + noise[i] : 0))),
  )
  const weights = inverse(among)
    .mmul(Matrix.columnVector(rows.map((i) => between(i, at))))
    .to1DArray()
  const weighed = (of: (row: number) => number) =>
    weights.reduce((sum, weight, place) => sum + weight * of(rows[place]), 0)
  return {
    mean: expect.closeTo(
      weighed((row) => targets[row]),
      3,
    ),
    variance: expect.closeTo(between(at, at) - weighed((row) => between(row, at)), 4),
  }
}

test('the kernel finds the one setting that matters, and the noise', () => {
  expect(kernel.weights[0]).toBeGreaterThan(50 * Math.max(kernel.weights[1], kernel.weights[2]))
  expect(Math.sqrt(kernel.nugget + 0.002)).toBeCloseTo(0.1, 1)
})

test('predictions, and those without a point, are the exact process’s', () => {
  const rows = [...Array(count - 1).keys()]
  const process = new Process(
    { points: pickPoints(points, rows), targets: targets.slice(0, -1), noise: noise.slice(0, -1) },
    kernel,
  )
  expect(process.beliefAt(points, count - 1)).toMatchObject(exactly(rows, count - 1))
  expect(process.meanAt(points, count - 1)).toEqual(exactly(rows, count - 1).mean)
  expect(process.without(7)).toEqual(exactly(rows.toSpliced(7, 1), 7))
})

test('normal scores rise, and lead back to the values, with ties and beyond the ends too', () => {
  const values = Float64Array.from({ length: 200 }, () => Math.max(0, Math.exp(2 * normal()) - 1))
  const { to, from } = scoresWarp(values)
  const tried = [-1, ...new Set(values.toSorted()), 1e4]
  expect(tried.map((value) => from(to(value)))).toEqual(tried.map((value) => expect.closeTo(value, 6)))
  expect(tried.every((value, at) => at === 0 || to(value) > to(tried[at - 1]))).toBe(true)
})

test('every configuration of a grid has a key of its own, however unlike the sizes of its values', () => {
  const grid = everyChoice([[1e11, 2e11, 4e11], [1e-7, 2e-7], ...Array.from({ length: 9 }, () => [-1, 0, 1])])
  expect([new Set(grid.map(keyOf)).size, keyOf([-0])]).toEqual([grid.length, keyOf([0])])
})

import { expect, test } from 'vitest'
import { momentsOf } from '#shared/data/columns/moments.ts'
import { traitsOf } from '#shared/data/prepared.ts'
import { curveTerm, lineTerm, termValues } from '#shared/equations/terms.ts'
import { partitionAt } from '#shared/fit/column-summaries.ts'
import { columnsOf } from '#shared/fit/design.ts'
import { fitOf } from '#shared/fit/fit.ts'
import { MOST_STRENGTH } from '#shared/fit/result.ts'
import { termMoments } from '#shared/fit/term-moments.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { estimatedWith, simulated, withTraits } from '../../support/fits.ts'

const random = randomSource(1)

test.each<[string, (row: number) => number]>([
  ['distinct', () => random.normal()],
  ['tied', () => random.integer(3)],
  ['sorted', (row) => row],
  ['peaked', (row) => -Math.abs(row - 500)],
])('selection parts %s values as a sort does', (_, value) => {
  const values = Float64Array.from({ length: 1001 }, (__, row) => value(row))
  const sorted = values.toSorted()
  const ranks = [0, 200, 250, 751, 1000]
  partitionAt(values, ranks)
  for (const rank of ranks) {
    expect(values[rank]).toBe(sorted[rank])
    expect(values.subarray(0, rank).toSorted()).toEqual(sorted.subarray(0, rank))
  }
})

test('the moments of terms do not depend on which were taken before', () => {
  const names = Array.from({ length: 50 }, (_, at) => `x${at}`)
  const data = withTraits({
    names,
    columns: names.map(() => Float64Array.from({ length: 300 }, () => 100 + random.normal())),
  })
  const lines = data.summary.traits.map(lineTerm)
  termMoments(data, lines)
  const terms = [curveTerm(data.summary.traits[3], [98, 100, 102], 1), ...lines.slice(1).toReversed()]
  expect(termMoments(data, terms)).toEqual(
    momentsOf(
      terms.map(({ name }) => name),
      terms.map((term) => termValues(term, columnsOf(data.summary, data.rows))),
    ),
  )
})

test('a joint strength is bounded where nearly collinear causes cancel', () => {
  const data = withTraits(
    simulated(400, 1, {
      a: (_, source) => source.normal(),
      b: ({ a }, source) => a + 0.02 * source.normal(),
      y: ({ a, b }, source) => 50 * (a - b) + 0.1 * source.normal(),
    }),
  )
  const curve = curveTerm(traitsOf(data.summary, 'a'), [-2, 0, 2], 1)
  const { arcs, effects } = fitOf(estimatedWith('a>y b>y', data, { y: [curve] }))
  expect([arcs, effects].map((list) => list.find(({ from }) => from === 'a')!.strength)).toEqual([
    MOST_STRENGTH,
    MOST_STRENGTH,
  ])
})

import { expect, test } from 'vitest'
import { PairTable } from '#shared/numeric/pair-table.ts'
import { randomSource } from '#shared/numeric/random.ts'

test('it holds what a map holds, in either order of a pair, as it grows', () => {
  const { integer } = randomSource(1)
  const [table, map] = [new PairTable(), new Map<string, number>()]
  const keyOf = (one: number, other: number) => String([one, other].sort((a, b) => a - b))
  for (let value = 0; value < 3000; value++) {
    const [one, other] = [integer(150), integer(150)]
    map.set(keyOf(one, other), table.set(one, other, value))
  }
  const pairs = Array.from({ length: 160 ** 2 }, (_, at) => [at % 160, Math.floor(at / 160)] as const)
  expect(pairs.map((pair) => table.get(...pair))).toEqual(pairs.map((pair) => map.get(keyOf(...pair)) ?? NaN))
})

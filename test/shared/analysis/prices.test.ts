import { expect, test } from 'vitest'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { priceBeliefs } from '#shared/analysis/prices.ts'
import { testIndependences } from '#shared/analysis/refutation.ts'
import { arcText } from '#shared/graph/model.ts'
import { runSearch } from '#shared/analysis/run-search.ts'
import { soloWork } from '#shared/work.ts'
import { cause, dataFrom, independent, searchOptions, tiers } from '../../support/beliefs.ts'
import { Judge } from '../../support/judge.ts'
import { modelOf } from '../../support/models.ts'

const NAMES = ['a', 'b', 'c', 'd', 'e']
const data = dataFrom('a>b b>c c>d', NAMES)
const penalty = Math.log(500) + 2 * Math.log(5)

test('a required arc that the data do not support is in every model, and its cost is shown', async () => {
  const knowledge = [cause('required', 'a', 'e')]
  const { result } = await runSearch({ summary: data }, knowledge, searchOptions(), soloWork())
  expect(result.models).toHaveLength(10)
  for (const { arcs } of result.models)
    expect(arcs).toContainEqual(
      expect.objectContaining({ from: 'a', to: 'e', required: true, decided: true }),
    )

  const judge = new Judge(data.moments, [])
  const cost = judge.score(modelOf('a>e').arcs, penalty) - judge.score([], penalty)
  const [{ price, removed, proven }] = await priceBeliefs(
    { summary: data },
    knowledge,
    searchOptions(),
    soloWork(),
  )
  expect(price).toBeCloseTo(cost, 6)
  expect([removed.map(arcText), proven]).toEqual([['a → e'], true])
  expect(result.warnings).toEqual([expect.stringContaining(`costs the best model ${cost.toFixed(1)} points`)])
})

test('a belief that the data agree with is free, and a prior is priced by the fit that it costs', async () => {
  const knowledge: Knowledge = [
    tiers('a', 'b'),
    { kind: 'likely', from: 'b', to: 'c', probability: 0.9 },
    { kind: 'likely', from: 'd', to: 'e', probability: 0.999 },
    { ...cause('forbidden', 'c', 'd'), off: true },
  ]
  const prices = await priceBeliefs(
    { summary: data },
    knowledge,
    searchOptions({ method: 'exact' }),
    soloWork(),
  )
  const judge = new Judge(data.moments, [])
  const cost = judge.score(modelOf('d>e').arcs, penalty) - judge.score([], penalty)
  expect(prices.map(({ price }) => price)).toEqual([0, 0, expect.closeTo(cost, 6)])
})

test('a refuted independence is pointed out unasked, and one that holds is not', async () => {
  const knowledge = [independent('a', 'c'), independent('a', 'd', 'b'), independent('a', 'e')]
  expect(testIndependences({ summary: data }, knowledge).map(({ refuted }) => refuted)).toEqual([
    true,
    false,
    false,
  ])
  const { result } = await runSearch({ summary: data }, knowledge, searchOptions(), soloWork())
  expect(result.warnings).toEqual([
    expect.stringMatching(/^The data contradict “a and c are independent” \(r = \+0\.40, p\s<\s0\.001\)/),
  ])
})

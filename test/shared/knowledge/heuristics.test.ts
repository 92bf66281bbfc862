import { expect, it } from 'vitest'
import type { Heuristic } from '#shared/knowledge/knowledge.ts'
import { toGraph } from '#shared/graph/graph.ts'
import { heuristicValue, wrightConnected } from '#shared/knowledge/heuristics.ts'
import { predictCorrelations } from '#shared/knowledge/prediction.ts'
import { modelOf } from '../../support/models.ts'

const names = ['a', 'b', 'c', 'y']
// prettier-ignore
const correlation = Float64Array.of(
  1.0, 0.2, 0.1, 0.5,
  0.2, 1.0, 0.5, 0.4,
  0.1, 0.5, 1.0, 0.6,
  0.5, 0.4, 0.6, 1.0,
)
const graphOf = (text: string) => toGraph(modelOf(text, names))

it('predicts correlations as in section 3 of the 1993 paper', () => {
  // Its figure 2: a is independent of the other causes, and b and c share a regression.
  const predicted = predictCorrelations(graphOf('a>y b>y b>c c>y'), correlation)
  const expected = [1, 0, 0, 0.5, 0, 1, 0.5, 0.4, 0, 0.5, 1, 0.6, 0.5, 0.4, 0.6, 1]
  expected.forEach((value, at) => expect(predicted[at]).toBeCloseTo(value, 12))
  expect(predictCorrelations(graphOf('a~b b>c c>y'), correlation)[3]).toBeCloseTo(0.2 * 0.5 * 0.6, 12)
})

it.each<[Heuristic, number]>([
  ['rSquared', (0.25 + 0.36 - 2 * 0.5 * 0.6 * 0.1) / 0.99],
  ['adjustedRSquared', 1 - ((1 - 0.55 / 0.99) * 49) / 47],
  ['correlationError', 0.2 ** 2 + 0.1 ** 2 + (0.4 - 0.3) ** 2],
  ['parsimony', 4 / 3],
  ['linkCorrelation', (0.5 + 0.5 + 0.6) / 3],
  ['size', 7],
  ['arcs', 3],
  ['variables', 4],
  ['attenuation', (1 + 2 + 1) / 3],
  ['bandwidth', 2],
])('gives %s as its definition does', (heuristic, value) => {
  expect(
    heuristicValue(heuristic, graphOf('a>y b>c c>y'), { n: 50, correlation, outcomes: [3] }),
  ).toBeCloseTo(value, 12)
})

it.each([
  ['a>y a>b c>b', [1, 1, 0, 1]],
  ['a>y a~b b~c', [1, 1, 0, 1]],
  ['a>y a~b b>c', [1, 1, 1, 1]],
])("follows Wright's rules to the outcome in %s", (text, flags) => {
  expect([...wrightConnected(graphOf(text), [3])]).toEqual(flags)
})

import { expect, test } from 'vitest'
import { arcCount, causalOrder, directedPath, reachable, toArcs, toGraph } from '#shared/graph/graph.ts'
import { ExploredLog, exploredGraph } from '#shared/search/explored.ts'
import { modelOf } from '../../support/models.ts'

const model = modelOf('a~b a>c b>c c>d')

test('a graph gives its arcs back', () => {
  expect(toArcs(toGraph(model), model.variables)).toEqual(model.arcs)
  expect(arcCount(toGraph(model))).toBe(4)
})

test('paths follow causes only', () => {
  const graph = toGraph(model)
  expect(directedPath(graph, 0, 3)).toEqual([0, 2, 3])
  expect(directedPath(graph, 0, 1)).toBeUndefined()
  expect([...reachable(graph.parents, [2])]).toEqual([1, 1, 1, 0])
})

test('a cycle has no causal order', () => {
  expect(causalOrder(toGraph(model))).toEqual([0, 1, 2, 3])
  expect(causalOrder(toGraph(modelOf('a>b b>c c>a')))).toBeUndefined()
})

test('an explored model reads back from the log', () => {
  const log = new ExploredLog(model.variables)
  log.add(toGraph(modelOf('a>b', model.variables)), 2)
  const row = log.add(toGraph(model), 1)
  expect(exploredGraph(log.finish(), row)).toEqual(toGraph(model))
})

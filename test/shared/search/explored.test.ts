import { expect, test } from 'vitest'
import { toGraph } from '#shared/graph/graph.ts'
import { arcCounts, ExploredLog } from '#shared/search/explored.ts'
import { modelOf } from '../../support/models.ts'

test('explored models count their arcs of both kinds', () => {
  const names = ['a', 'b', 'y']
  const log = new ExploredLog(names)
  for (const text of ['', 'a>y', 'a~b a>y b>y', 'a~b']) log.add(toGraph(modelOf(text, names)), 0)
  expect([...arcCounts(log.finish())]).toEqual([0, 1, 3, 1])
})

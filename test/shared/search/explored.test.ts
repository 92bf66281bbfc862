import { expect, test } from 'vitest'
import type { Term } from '#shared/data/prepared.ts'
import { toGraph } from '#shared/graph/graph.ts'
import { arcCounts, ExploredLog } from '#shared/search/explored.ts'
import { modelOf } from '../../support/models.ts'

const terms: Term[] = [
  { name: 'a', kind: 'plain', of: ['a'], needs: [] },
  { name: 'aa', kind: 'square', of: ['a'], needs: ['a'] },
  { name: 'ab', kind: 'product', of: ['a', 'b'], needs: ['a', 'b'] },
  { name: 'b', kind: 'plain', of: ['b'], needs: [] },
  { name: 'y', kind: 'plain', of: ['y'], needs: [] },
]

test('explored models count their arcs between variables, as the diagram does', () => {
  const names = terms.map(({ name }) => name)
  const log = new ExploredLog(names)
  for (const text of ['a~aa', 'a~aa a>y aa>y', 'a~b aa~b a>y b>y ab>y', 'a>y'])
    log.add(toGraph(modelOf(text, names)), 0)
  expect([...arcCounts(log.finish(), terms)]).toEqual([0, 1, 3, 1])
})

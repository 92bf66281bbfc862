import { expect, test } from 'vitest'
import type { Term } from '#shared/data/prepared.ts'
import { arcChanges } from '#shared/graph/changes.ts'
import { modelOf } from '../../support/models.ts'

const square: Term = { name: 'aa', kind: 'square', of: ['a'], needs: ['a'] }

test('changes of structure come before changes of shape', () => {
  const [before, after] = ['a>y b>y c>y b>c', 'a>y aa>y c>y c>b a~d'].map((text) => modelOf(text).arcs)
  expect(arcChanges(before, after, [square])).toEqual([
    'c → b instead',
    'with a ↔ d',
    'without b → y',
    'a → y in another shape',
  ])
})

test('an undecided arc is the same whichever way its member points', () => {
  const [one, other] = ['a>b', 'b>a'].map((text) => [{ ...modelOf(text).arcs[0], decided: false }])
  expect(arcChanges(one, other, [])).toEqual([])
  expect(arcChanges([], other, [])).toEqual(['with a — b'])
})

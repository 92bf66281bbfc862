import { expect, test } from 'vitest'
import { arcChanges } from '#shared/graph/changes.ts'
import { modelOf } from '../../support/models.ts'

test('each pair that differs gets one phrase', () => {
  const [before, after] = ['a>y b>y c>y b>c', 'a>y c>y c>b d~a'].map((text) => modelOf(text).arcs)
  expect(arcChanges(before, after)).toEqual(['c → b instead', 'with a ↔ d', 'without b → y'])
})

test('an undecided arc is the same whichever way its member points', () => {
  const [one, other] = ['a>b', 'b>a'].map((text) => [{ ...modelOf(text).arcs[0], decided: false }])
  expect(arcChanges(one, other)).toEqual([])
  expect(arcChanges([], other)).toEqual(['with a — b'])
})

import { expect, test } from 'vitest'
import { findConflict } from '#shared/knowledge/conflicts.ts'
import { withPairAction } from '#shared/knowledge/edit.ts'
import type { Constraint, Knowledge } from '#shared/knowledge/knowledge.ts'
import { pairStates } from '#shared/knowledge/pairs.ts'
import { moveToTier } from '#shared/knowledge/tiers.ts'
import { findModels } from '#shared/search/find.ts'
import { cause, dataFrom, independent, searchOptions, tiers } from '../../support/beliefs.ts'

const NAMES = ['a', 'b', 'c', 'd', 'e']
const required = (from: string, to: string) => cause('required', from, to)
const path = (kind: 'affects' | 'neverAffects', from: string, to: string): Constraint => ({ kind, from, to })
const correlated: Constraint = { kind: 'required', from: 'a', to: 'b', arc: 'correlation' }
const HARMLESS: Knowledge = [
  cause('forbidden', 'e', 'd'),
  { kind: 'likely', from: 'a', to: 'e', probability: 0.2 },
  required('d', 'e'),
]

test.for<[string, Knowledge]>([
  ['required arcs that form a cycle', [required('a', 'b'), required('b', 'c'), required('c', 'a')]],
  ['an arc required and forbidden', [required('a', 'b'), cause('forbidden', 'a', 'b')]],
  [
    'a required path between independent variables',
    [required('a', 'b'), path('affects', 'b', 'c'), independent('a', 'c')],
  ],
  ['a required collider that is given', [required('a', 'b'), required('c', 'b'), independent('a', 'c', 'b')]],
  ['an arc against the tiers', [tiers('a', 'b'), required('b', 'a')]],
  [
    'a path both needed and denied',
    [path('affects', 'a', 'b'), required('b', 'c'), path('neverAffects', 'a', 'c')],
  ],
  ['an outcome that must affect something', [{ kind: 'outcome', variable: 'a' }, path('affects', 'a', 'c')]],
  ['a set variable that shares a hidden cause', [{ kind: 'exogenous', variable: 'a' }, correlated]],
  ['two arcs on one pair', [required('a', 'b'), correlated]],
  ['a variable in two tiers', [tiers('a b', 'a')]],
  ['a variable that causes itself', [required('a', 'a')]],
  ['an empty range', [{ kind: 'range', heuristic: 'rSquared', min: 0.6, max: 0.5 }]],
  [
    'a connected variable that is independent of the outcome',
    [{ kind: 'outcome', variable: 'c' }, independent('a', 'c'), { kind: 'connected' }],
  ],
])('%s: refused before the search, with the smallest set', async ([, conflict]) => {
  const knowledge = [HARMLESS[0], ...conflict, ...HARMLESS.slice(1)]
  expect(findConflict(knowledge, NAMES)).toEqual(conflict)
  for (const member of conflict)
    expect(
      findConflict(
        knowledge.map((one) => (one === member ? { ...one, off: true } : one)),
        NAMES,
      ),
    ).toBeUndefined()
  await expect(findModels({ summary: dataFrom('', NAMES) }, knowledge, searchOptions())).rejects.toThrow(
    /cannot hold together|No model can honour/,
  )
})

test('of two conflicts, the smaller is named', () => {
  const pair = [required('d', 'e'), cause('forbidden', 'd', 'e')]
  expect(findConflict([required('a', 'b'), required('b', 'c'), required('c', 'a'), ...pair], NAMES)).toEqual(
    pair,
  )
})

test('where only the data rule every model out, the constraint is named', async () => {
  const search = (...knowledge: Knowledge) =>
    findModels(
      { summary: dataFrom('a>b b>c', ['a', 'b', 'c']) },
      [{ kind: 'outcome', variable: 'c' }, ...knowledge],
      searchOptions(),
    )
  const explained = (min: number): Constraint => ({ kind: 'range', heuristic: 'rSquared', min })
  await expect(search(explained(0.9))).rejects.toThrow(
    /“The model's R² is at least 0.9”: with every cause .* R² is 0.4/,
  )
  await expect(
    search(path('neverAffects', 'a', 'b'), explained(0.3), { kind: 'range', heuristic: 'arcs', max: 0 }),
  ).rejects.toThrow(
    "No model of these data can honour “The model's R² is at least 0.3” and “The model's number of arcs is at most 0” together.",
  )
})

test('an action on a pair replaces its opposite, and keeps the other beliefs', () => {
  const arc = { from: 'a', to: 'b', kind: 'cause' } as const
  const start = [required('a', 'b'), cause('forbidden', 'b', 'a'), required('c', 'd')]
  expect(withPairAction(start, 'reverse', arc)).toEqual([required('c', 'd'), required('b', 'a')])
  expect(withPairAction(start, 'forbid', arc)).toEqual([...start.slice(1), cause('forbidden', 'a', 'b')])
})

test('variables move between tiers, and an emptied tier goes', () => {
  expect(moveToTier([tiers('* a', 'b c')], ['c'], 0.5)).toEqual([tiers('* a', 'c', 'b')])
  expect(moveToTier([tiers('* a', 'b c')], ['a'], 1)).toEqual([tiers('b c a')])
  expect(moveToTier([tiers('a')], ['a'], undefined)).toEqual([])
})

test('the grid tells what is stated from what is implied, and says why', () => {
  const stateOf = pairStates([required('a', 'b'), required('b', 'c'), tiers('d', 'e')], [], NAMES)
  expect(stateOf(0, 1)).toEqual({ stated: [required('a', 'b')] })
  expect(stateOf(0, 2)).toEqual({ stated: [] })
  expect(stateOf(4, 3)).toEqual({ stated: [], implied: { required: false, reason: '“First d; then e”' } })
  expect(stateOf(2, 0).implied?.reason).toContain('cycle')
})

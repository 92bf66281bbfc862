import fc from 'fast-check'
import { expect, test } from 'vitest'
import { revised, withPairAction, yielded } from '#shared/knowledge/edit.ts'
import type { Constraint, Knowledge } from '#shared/knowledge/knowledge.ts'
import { merged } from '#shared/knowledge/merge.ts'
import { compileRules } from '#shared/knowledge/rules.ts'
import { moveToTier, tiersIn } from '#shared/knowledge/tiers.ts'
import { cause, tiers, unlessRefused } from '../../support/beliefs.ts'

const AB = { from: 'a', to: 'b', kind: 'cause' } as const
const [forbidden, required] = [cause('forbidden', 'a', 'b'), cause('required', 'a', 'b')]
const outcome: Constraint = { kind: 'outcome', variable: 'a' }

test('a belief that another replaces goes, unless it has a note', () => {
  expect(withPairAction([forbidden], 'require', AB)).toEqual([required])
  expect(withPairAction([{ ...required, note: 'Why.' }], 'reverse', AB)).toEqual([
    { ...required, note: 'Why.', off: true },
    cause('required', 'b', 'a'),
  ])
})

test('an edited belief keeps its place and its switch', () => {
  const off = { ...forbidden, off: true }
  const next = cause('forbidden', 'a', 'c')
  expect(revised([off, outcome], off, next)).toEqual([{ ...next, off: true }, outcome])
  expect(revised([forbidden, outcome, next], forbidden, next)).toEqual([next, outcome])
})

test('a conflicting change that is switched off gives back what it replaced', () => {
  const before = [outcome, forbidden]
  const after = withPairAction(before, 'require', AB)
  expect(yielded(before, after, after[1])).toEqual([...before, { ...required, off: true }])
  expect(yielded(before, after, outcome)).toEqual([{ ...outcome, off: true }, required])
})

test('a conflicting move that is switched off leaves the tiers as they were', () => {
  const before = [tiers('a', 'b', 'c'), required]
  const after = moveToTier(before, ['a'], 2)
  expect(yielded(before, after, tiersIn(after))).toBe(before)
})

test('added knowledge changes no belief that is there', () => {
  const prior: Constraint = { kind: 'likely', from: 'a', to: 'c', probability: 0.9, note: 'Mine.' }
  const own = [tiers('a', 'b'), prior, { ...forbidden, off: true }]
  const clashing = [{ ...prior, probability: 0.2 }, forbidden]
  expect(merged(own, [tiers('c', 'd'), ...clashing, outcome])).toEqual({
    knowledge: [...own, cause('forbidden', 'd', 'c'), outcome],
    declined: clashing,
    spelledOut: 1,
  })
  expect(merged([tiers('a', 'b')], [tiers('a c', 'b', 'd')]).knowledge).toEqual([tiers('a c', 'b', 'd')])
  expect(() => merged(own, [tiers('b', 'a')])).toThrow("put b before a, and this set's put it after")
})

test('two sets of tiers together forbid exactly what either forbids', async () => {
  const names = [...'abcde']
  const anyTiers = fc
    .record({
      places: fc.array(fc.nat(4), { minLength: 5, maxLength: 5 }),
      forbidWithin: fc.boolean(),
      off: fc.nat(4).map((draw) => draw === 4),
    })
    .map(({ places, forbidWithin, off }): Knowledge => {
      const members = [0, 1, 2].map((tier) => names.filter((_, at) => places[at] === tier))
      return [{ kind: 'tiers', off, tiers: members.map((variables) => ({ variables, forbidWithin })) }]
    })
  const allowed = (knowledge: Knowledge) => [...compileRules(names, knowledge).mayCause]
  let joined = 0
  await fc.assert(
    fc.asyncProperty(anyTiers, anyTiers, async (own, added) => {
      const both = await unlessRefused(() => merged(own, added).knowledge)
      if (!both) return
      joined++
      const second = allowed(added)
      expect(allowed(both)).toEqual(allowed(own).map((may, at) => may & second[at]))
    }),
    { seed: 1, numRuns: 300 },
  )
  expect(joined).toBeGreaterThan(150)
})

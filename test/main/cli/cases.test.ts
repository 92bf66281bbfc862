/** Simulated logs that mislead a straight line through every row. */
import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { sewall, sewallJson } from '../../support/cli.ts'

type Json = ReturnType<typeof sewallJson>

const path = (name: string) => resolve(import.meta.dirname, '../../fixtures/cases', name)
const search = (name: string, flags = '') =>
  sewallJson('search', path(`${name}.csv`), '--top', '1', ...flags.split(' ').filter(Boolean))
const fitting = (name: string) => ['fit', path(`${name}.csv`), '--model', path(`${name}.txt`)]
const arcOf = ({ arcs }: Json, from: string, to: string) =>
  arcs.find((arc: Json) => arc.from === from && arc.to === to)

test('a trial’s state is no cause of a value that failed trials lack', () => {
  const { variables, models } = search('optuna-failed', '--set params_lr,params_dropout --outcome value')
  expect(variables).not.toContain('state')
  expect(models[0].equations.value.n).toBe(36)
  expect(arcOf(models[0], 'params_dropout', 'value').estimate).toBeGreaterThan(0)
  for (const { se } of models[0].arcs) expect(se).toBeGreaterThan(0)
})

test('that value is guessed to be the outcome', () => {
  const { variables, warnings } = search('optuna-failed', '--accept-roles')
  expect(variables).toContain('value')
  expect(warnings[0]).toContain('value: “Outcome”')
})

test('a level without values of the outcome has no estimate', () => {
  const [best] = search('level-without-values', '--set arm,x --outcome y --what-if arm=high').models
  expect(best.whatIf[0].changes).toMatchObject([{ variable: 'y', change: null }])
  expect(arcOf(best, 'arm=high', 'y').estimate).toBeNull()
  expect(arcOf(best, 'arm=low', 'y').estimate).toBeGreaterThan(0)
})

test('a chance is at most 1, and so is its interval', () => {
  const [{ whatIf }] = search('binary', '--set t --outcome ok --what-if t=3').models
  const { typical, change, upper } = whatIf[0].changes.find(({ variable }: Json) => variable === 'ok')
  expect(typical + change).toBeGreaterThan(0.9)
  expect(typical + Math.max(change, upper)).toBeLessThanOrEqual(1 + 1e-12)
})

test('subjects are the unit, and the effect is that within them', () => {
  const [best] = search('subjects', '--outcome health').models
  expect(best.equations.health.unit).toBe('subject')
  expect(arcOf(best, 'exposure', 'health').estimate).toBeCloseTo(-0.5, 2)
})

test('independent random walks have no links', () => {
  expect(search('random-walks').models[0].arcs).toEqual([])
})

test('numbered drugs are four levels, with nothing between them', () => {
  const flags = ['--set', 'drug,age', '--maximize', 'pulse']
  const { effects, best } = sewallJson('advise', path('coded-drug.csv'), ...flags)
  const { contrasts } = effects.find(({ of }) => String(of) === 'drug')
  expect(contrasts.map(({ from, to }) => [from, to])).toEqual([
    [1, 2],
    [1, 3],
    [1, 4],
  ])
  expect(best.configuration.drug).toBe(2)
  const [{ whatIf }] = search('coded-drug', '--set drug,age --outcome pulse --what-if drug=2').models
  expect(whatIf[0].changes[0].typical + whatIf[0].changes[0].change).toBeCloseTo(78, 1)
})

test('a written product is not centred, so the coefficients are lavaan’s', () => {
  const [model] = sewallJson(...fitting('moderation')).models
  expect(['x', 'w'].map((from) => arcOf(model, from, 'm').estimate)).toEqual(
    [0.21, 0.313].map((value) => expect.closeTo(value, 3)),
  )
})

test('a mediator may be in a written product', () => {
  const { status, stdout, stderr } = sewall(...fitting('moderated-b'))
  expect(status).toBe(0)
  expect(stdout).toContain('m*w')
  expect(stdout + stderr).not.toMatch(/breaks what is known|\bm is set\b/i)
})

test('the same numbers under other names get the same ranking, marks and probabilities', () => {
  const [first, second] = ['names-1', 'names-2'].map((name) => {
    const { variables, links, models } = sewallJson('search', path(`${name}.csv`))
    const pair = (names: string[]) => names.map((each) => variables.indexOf(each)).sort()
    const marks = ({ from, to, decided, closeCall, support }: Json) =>
      [pair([from, to]), decided, closeCall, support.toFixed(6)].join()
    return {
      links: links
        .map(({ between, probability }: Json) => [pair(between), probability.toFixed(6)].join())
        .sort(),
      scores: models.map(({ score }: Json) => score.toFixed(3)),
      marks: models[0].arcs.map(marks).sort(),
    }
  })
  expect(first.marks.join()).toMatch(/true,0\.[0-8]/)
  expect(second).toEqual(first)
})

test('an effect that is absent from a member of the class ranges from exactly 0', () => {
  const { stdout } = sewall('search', path('names-1.csv'), '--knowledge', path('tiers.json'))
  expect(stdout).toMatch(/w on m .* 0 +0\.461 +depends on an undecided arc/)
  expect(stdout).not.toMatch(/e-1\d/)
})

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { InputError } from '#shared/errors.ts'
import { constraintKey } from '#shared/knowledge/edit.ts'
import { knowledgeJson, parseKnowledge } from '#shared/knowledge/file.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { resolveKnowledge } from '#shared/knowledge/names.ts'
import { tetradKnowledge } from '#shared/knowledge/tetrad.ts'
import { cause, independent, randomData, randomKnowledge, tiers } from '../../support/beliefs.ts'

const byKey = (knowledge: Knowledge) =>
  new Map(knowledge.map((constraint) => [constraintKey(constraint), constraint]))

const EVERY_KIND = `{
  "outcomes": ["y"],
  "exogenous": ["a", {"variable": "b", "note": "drawn at random", "off": true}],
  "tiers": [{"variables": ["a", "b"], "forbidWithin": true}, {"variables": ["m"]}],
  "required": [{"from": "m", "to": "y", "note": "digging takes time"}, {"from": "a", "to": "b", "kind": "correlation"}],
  "forbidden": [{"from": "a", "to": "y"}],
  "affects": [{"from": "a", "to": "y"}],
  "neverAffects": [{"from": "b", "to": "a"}],
  "independent": [{"between": ["b", "y"], "given": ["m"]}],
  "likely": [{"from": "b", "to": "m", "probability": 0.9}],
  "ranges": {"rSquared": {"min": 0.5, "max": null}, "arcs": {"max": 8}},
  "connected": true
}`

const TETRAD = `/knowledge
// a comment
requiredirect
"run time" D

addtemporal
0*- A B
1
2 C "run time"
3 D

forbiddengroup
C D
"run time"
`

test('JSON holds every kind', () => {
  expect(parseKnowledge(EVERY_KIND)).toEqual([
    { kind: 'outcome', variable: 'y' },
    { kind: 'exogenous', variable: 'a' },
    { kind: 'exogenous', variable: 'b', note: 'drawn at random', off: true },
    tiers('* a b', 'm'),
    { ...cause('required', 'm', 'y'), note: 'digging takes time' },
    { kind: 'required', from: 'a', to: 'b', arc: 'correlation' },
    cause('forbidden', 'a', 'y'),
    { kind: 'affects', from: 'a', to: 'y' },
    { kind: 'neverAffects', from: 'b', to: 'a' },
    independent('b', 'y', 'm'),
    { kind: 'likely', from: 'b', to: 'm', probability: 0.9 },
    { kind: 'range', heuristic: 'rSquared', min: 0.5 },
    { kind: 'range', heuristic: 'arcs', max: 8 },
    { kind: 'connected' },
  ])
})

test('JSON reads back the same, with notes and switches', () => {
  const data = randomData(5, 2, 50, 1)
  for (let seed = 0; seed < 150; seed++) {
    const knowledge = randomKnowledge(data, seed).map((one, at) =>
      (seed + at) % 3 ? one : { ...one, note: 'a "note"\n', off: true },
    )
    expect(byKey(parseKnowledge(knowledgeJson(knowledge)))).toEqual(byKey(knowledge))
  }
})

test.for([
  ['{"forbiden": []}', 'there is no key "forbiden". Did you mean "forbidden"?'],
  ['{"ranges": {"r2": {"min": 0.5}}}', 'there is no key "r2"'],
  ['{"required": [{"from": "a"}]}', 'at "required", entry 1, "to"'],
  ['{"likely": [{"from": "a", "to": "b", "probability": 90}]}', '"probability"'],
  ['{"tiers": [{"variables": ["a"], "forbidWithn": true}]}', 'there is no key "forbidWithn"'],
  ['{"outcomes": ["y"],}', 'not valid JSON'],
  ['// ours\n{}', 'not valid JSON'],
  [' \n', 'empty'],
  ['a,b,c\n1,2,3', 'Line 1 of the knowledge file'],
  [
    'forbiddirect\nrun time D',
    'Line 2 of the knowledge file, "run time D", should hold a cause and an effect',
  ],
  ['addtemporal\nfirst A', 'the number of a tier'],
  ['requiredgroup\nA B', 'needs a line of effects'],
])('%j is refused', ([text, message]) => {
  expect(() => parseKnowledge(text)).toThrow(message)
})

test("Tetrad's sections come in any order, with quotes, empty tiers, groups and the next-tier mark", () => {
  const lanes = [['A', 'B'], [], ['C', 'run time'], ['D']]
  expect(parseKnowledge(TETRAD.replaceAll('\n', ' \r\n'))).toEqual([
    { kind: 'tiers', tiers: lanes.map((variables, at) => ({ variables, forbidWithin: at === 0 })) },
    ...['A', 'B'].flatMap((from) => ['C', 'run time', 'D'].map((to) => cause('forbidden', from, to))),
    cause('required', 'run time', 'D'),
    cause('forbidden', 'C', 'run time'),
    cause('forbidden', 'D', 'run time'),
  ])
})

test('what Tetrad can express reads back the same, and the rest is listed', () => {
  const plain = parseKnowledge(TETRAD)
  const written = tetradKnowledge(plain, [])
  expect(written.lost).toEqual([])
  expect(byKey(parseKnowledge(written.text))).toEqual(byKey(plain))

  const { text, lost } = tetradKnowledge(
    [...parseKnowledge(EVERY_KIND), cause('forbidden', 'a*b', 'y')],
    ['a', 'b', 'm', 'y'],
  )
  expect(text).not.toMatch(/ $/m)
  expect(parseKnowledge(text.replace(/^\/\/.*/gm, ''))).toContainEqual(cause('forbidden', 'y', 'm'))
  expect(lost).toHaveLength(13)
  expect(lost).toContain('b and y are independent given m: left out, as Tetrad cannot express it.')
  expect(lost).toContain('All that names a*b: left out, as Tetrad cannot spell that name.')
})

test('roles come back from Tetrad as roles, unless the lines that stand for them were edited', () => {
  const known: Knowledge = [
    { kind: 'exogenous', variable: 'a' },
    { kind: 'exogenous', variable: '/b c' },
    { kind: 'outcome', variable: 'y' },
    cause('required', 'a', 'm'),
    cause('forbidden', 'y', 'm'),
  ]
  const { text } = tetradKnowledge(known, ['a', '/b c', 'm', 'y'])
  expect(parseKnowledge(text)).toEqual(known)
  expect(parseKnowledge(text.replace('\n\nrequiredirect', '\nm y$&'))).toEqual([
    ...known,
    cause('forbidden', 'm', 'y'),
  ])
  const edited = parseKnowledge(text.replace('\nm a\n', '\n'))
  expect(edited.map(({ kind }) => kind)).toEqual(['required', ...Array(6).fill('forbidden')])
})

test('a name with a space is written as Tetrad reads it, and matches its column again', () => {
  const { text } = tetradKnowledge([cause('required', 'run time', 'y')], [])
  expect(text).toContain('\nrun.time y\n')
  const fromTetrad = parseKnowledge(text.replace(/^\/\/.*/gm, ''))
  expect(resolveKnowledge(fromTetrad, ['run time', 'y'])).toEqual([cause('required', 'run time', 'y')])
})

test('a name is matched if only its letter case differs, and otherwise refused with the nearest', () => {
  const columns = ['month', 'Rain', 'rain', '__proto__']
  expect(resolveKnowledge([cause('required', 'Month', '__proto__')], columns)).toEqual([
    cause('required', 'month', '__proto__'),
  ])
  expect(() => resolveKnowledge([tiers('mnoth')], columns)).toThrow(
    '"mnoth", which is not a column of the data. Did you mean "month"?',
  )
  expect(() => resolveKnowledge([tiers('RAIN')], columns)).toThrow('could be "Rain" or "rain"')
})

test('a star is a wildcard, unless a column has that very name', () => {
  const columns = ['x1', 'x2', 'y', 'x*y']
  expect(resolveKnowledge([cause('forbidden', 'x*y', 'y'), cause('forbidden', '*2', 'x*')], columns)).toEqual(
    [cause('forbidden', 'x*y', 'y'), cause('forbidden', 'x2', 'x1'), cause('forbidden', 'x2', 'x*y')],
  )
  expect(resolveKnowledge(parseKnowledge('addtemporal\n1 x2\n2 *'), ['x1', 'x2', 'y'])).toEqual([
    tiers('x2', 'x1 y'),
  ])
  const many = Array.from({ length: 400 }, (_, at) => `x${at}`)
  expect(() => resolveKnowledge([cause('forbidden', '*', '*')], many)).toThrow(
    'more than 100,000 constraints',
  )
})

test('any text is read or refused, and what is read can be written', () => {
  const damaged = fc
    .tuple(fc.constantFrom(EVERY_KIND, TETRAD), fc.nat(700), fc.nat(12), fc.string({ maxLength: 6 }))
    .map(
      ([text, at, cut, inserted]) =>
        text.slice(0, at % text.length) + inserted + text.slice((at % text.length) + cut),
    )
  const shaped = fc
    .dictionary(fc.constantFrom(...Object.keys(JSON.parse(EVERY_KIND)), '__proto__'), fc.jsonValue())
    .map((file) => JSON.stringify(file))
  fc.assert(
    fc.property(fc.oneof(damaged, shaped, fc.string({ unit: 'binary' })), (text) => {
      try {
        const knowledge = resolveKnowledge(parseKnowledge(text), ['a', 'b', 'm', 'y', 'C', 'D', 'run time'])
        return parseKnowledge(knowledgeJson(knowledge)).length === knowledge.length
      } catch (error) {
        return error instanceof InputError
      }
    }),
    { seed: 1, numRuns: 2000 },
  )
})

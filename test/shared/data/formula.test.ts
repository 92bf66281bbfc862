import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { evaluateFormula, formulaName, renameInFormula } from '#shared/data/columns/formula.ts'
import { InputError } from '#shared/errors.ts'
import { fitModel } from '#shared/fit/fit.ts'
import { findings } from '#shared/present/summary.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { findModels } from '#shared/search/find.ts'
import { searchOptionsSchema } from '#shared/search/options.ts'
import { AWKWARD_NAMES } from '../../support/awkward.ts'
import { prepareTable, rolesOf, tableOf } from '../../support/tables.ts'

const table = tableOf(2, (row) => ({
  ...Object.fromEntries(AWKWARD_NAMES.map((name, index) => [name, index])),
  a: [6, 3][row],
  'config.b': [2, null][row],
  plan: ['A', 'B'][row],
}))

const evaluate = (formula: string) => [
  ...evaluateFormula(formula, 2, (wanted) => table.columns.find(({ name }) => name === wanted)).values,
]

test.each([
  ['a / config.b + 1', [4, NaN]],
  ['-a^2', [-36, -9]],
  ['(-a)^2 - 2^3^2', [-476, -503]],
  ['a * 2^-1 - -1', [4, 2.5]],
  ['1 / (a - 3)', [1 / 3, NaN]],
  ['max(a, 4) + log(1)', [6, 4]],
  ["(plan == 'B') * 10 + (a > 5)", [1, 10]],
  ['config.b > 1', [1, NaN]],
  ['missing(config.b)', [0, 1]],
])('%s', (formula, expected) => {
  expect(evaluate(formula)).toEqual(expected)
})

test('any name can be spelled', () => {
  expect(AWKWARD_NAMES.map((name) => evaluate(formulaName(name))[0])).toEqual([...AWKWARD_NAMES.keys()])
})

test.each([
  ['b + 1', 'There is no column "b"'],
  ['plan * 2', 'plan holds text'],
  ["plan == 'Z'", "no level 'Z'"],
  ['toString(a)', 'The functions are'],
  ['a["constructor"]', 'Write one formula'],
  ['a +', 'cannot be read'],
  ['('.repeat(5000), 'at most 1000 characters'],
])('a mistake is named: %#', (formula, message) => {
  expect(() => evaluate(formula)).toThrow(message)
})

test('any text gives numbers or a clear error', () => {
  const piece = fc.constantFrom(
    ...'a plan 1 1e 2.5 ( ) + - * / ^ ! == , " \' [ ] . ? : log missing this'.split(' '),
    ' ',
  )
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 10 }), (pieces) => {
      try {
        return evaluate(pieces.join('')).every((value) => Math.abs(value) !== Infinity)
      } catch (error) {
        return error instanceof InputError
      }
    }),
    { seed: 1, numRuns: 3000 },
  )
})

describe('a definition is never a discovery', () => {
  const random = randomSource(1)
  const log = tableOf(200, () => {
    const batch = 1 + 9 * random.uniform()
    return { batch, tokens: 50 + 5 * batch + 5 * random.normal(), seconds: 2 + 6 * random.uniform() }
  })
  const computed = [{ name: 'speed', formula: 'tokens / seconds' }]

  test.each([true, false])(
    'its arcs are marked, it has no others, and the findings speak of the rest, with linear %s',
    async (linear) => {
      const knowledge = rolesOf(['batch'], 'speed')
      const prepared = prepareTable(log, knowledge, { computed, linear })
      const data = prepared.summary
      const [{ arcs }] = (await findModels(prepared, knowledge, searchOptionsSchema.parse({}))).models
      expect(arcs.filter(({ from, to }) => [from, to].includes('speed'))).toMatchObject([
        { from: 'seconds', definition: true },
        { from: 'tokens', definition: true },
      ])
      const fit = fitModel({ variables: data.moments.names, arcs }, prepared)
      expect(findings({ fit, arcs, data, knowledge, outcomes: ['speed'], tentative: false })).toEqual([
        'speed follows from seconds and tokens by definition.',
        expect.stringMatching(
          linear ? /^It depends on batch \(raises it indirectly\)\.$/ : /^It depends on batch .*indirectly/,
        ),
      ])
    },
  )

  test('one that is computed from the outcome is left out', () => {
    const { variables, notices } = prepareTable(log, rolesOf([], 'seconds'), { computed }).summary
    expect(variables).not.toContain('speed')
    expect(notices[0].text).toContain('computed from the outcome seconds')
  })
})

test('renaming a column changes its name in a formula, and no function, level, number or longer name', () => {
  expect(renameInFormula(`log (log) + "log" * log.a + (plan == 'log')`, 'log', 'a b')).toBe(
    `log ("a b") + "a b" * log.a + (plan == 'log')`,
  )
  expect(renameInFormula('1e3 * e3', 'e3', 'x')).toBe('1e3 * x')
  for (const name of AWKWARD_NAMES)
    expect(renameInFormula(`2 * ${formulaName(name)}`, name, 'x')).toBe('2 * x')
})

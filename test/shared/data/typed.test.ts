import fc from 'fast-check'
import { expect, test } from 'vitest'
import { evaluateFormula } from '#shared/data/columns/formula.ts'
import { frameOf } from '#shared/data/columns/frame.ts'
import { typedCodes, typedNumber, typedNumbers, type Wanted } from '#shared/data/source/typed.ts'
import { settingsOf, tableOf } from '../../support/tables.ts'

test.each<[string, number | string, Wanted?]>([
  ['1e-2', 0.01],
  ['1,5', 1.5],
  ['−0,5', -0.5],
  [' .5 ', 0.5],
  ['1.234', 1.234],
  ['0,125', 0.125],
  ['1.234,5', 1234.5],
  ['1,234.5', 1234.5],
  ['1 000', 1000],
  ['１２', 12],
  ['10k', 10_000],
  ['1,000', 1000, { whole: true }],
  ['1e3', 1000, { whole: true }],
  ['1.5 s', 1500, { unit: 'ms' }],
  ['1m30s', 90, { unit: 's' }],
  ['2 GB', 2000, { unit: 'MB' }],
  ['80%', 80, { unit: '%' }],
  ['1,234', 'may be 1234 or 1.234'],
  ['1.2.3', 'is no number'],
  ['1-2', 'is no number'],
  ['', 'is no number'],
  ['1e999', 'is no number'],
  ['5%', 'is in %'],
  ['3 kg', 'in ms', { unit: 'ms' }],
  ['1,5', 'whole number', { whole: true }],
  ['0', 'at least 1', { min: 1 }],
  ['300', 'at most 256', { max: 256 }],
])('%j is %j', (text, expected, wanted) => {
  const { value, problem = '' } = typedNumber(text, wanted)
  expect(value ?? (problem.includes(String(expected)) ? expected : problem)).toBe(expected)
})

test('a number as it is printed reads back, and with a decimal comma is the same or is asked about', () => {
  fc.assert(
    fc.property(
      fc.oneof(
        fc.double({ noNaN: true, noDefaultInfinity: true }),
        fc.integer().map((n) => n / 1000),
      ),
      (number) => {
        const text = String(number)
        expect(typedNumber(text)).toEqual({ value: Number(text) })
        const { value, problem } = typedNumber(text.replace('.', ','))
        expect(problem?.includes('may be') ?? value === Number(text)).toBe(true)
      },
    ),
    { seed: 1, numRuns: 500 },
  )
})

test.each<[string, number[], Wanted?]>([
  ['1.2,0.8,15', [1.2, 0.8, 15]],
  ['1.2, 0.8 15', [1.2, 0.8, 15]],
  ['2,3', [2, 3]],
  ['1,2; 0,8; 15', [1.2, 0.8, 15]],
  ['1,2 0,8 15', [1.2, 0.8, 15]],
  ['1,2, 0,8', [1.2, 0.8]],
  ['50,100, 200', [50, 100, 200], { whole: true }],
  ['500, 1,000, 2e3', [500, 1000, 2000], { whole: true }],
  ['', []],
])('the list %j is %j', (text, value, wanted) => {
  expect(typedNumbers(text, wanted)).toEqual({ value })
})

test('a list names the item that is no number', () => {
  expect(typedNumbers('1.2, o.8').problem).toBe('"o.8" is no number.')
})

test.each([
  ['-99,9', ['-99,9']],
  ['−99,9, not asked', ['−99,9', 'not asked']],
  ['-99,-98', ['-99', '-98']],
  ['-99, 9', ['-99', '9']],
  ['9,99,999', ['9', '99', '999']],
  ['99,9; n,a', ['99,9', 'n,a']],
  ['NA,99', ['NA', '99']],
])('the missing codes %j are %j', (text, value) => {
  expect(typedCodes(text)).toEqual({ value })
})

test('codes that may be one or two are asked about', () => {
  expect(typedCodes('98,99').problem).toContain('Write "98.99" or "98, 99"')
})

test('a missing code matches its number in any spelling, and no other', () => {
  const table = tableOf(4, (row) => ({ a: [-99.9, -99, 9, 0.01][row] }))
  const settings = settingsOf({ columns: [{ column: 'a', missingCodes: ['−99,9', '1e-2'] }] })
  expect([...frameOf(table, settings).columns[0].values]).toEqual([NaN, -99, 9, NaN])
})

const compute = (formula: string) => {
  const { columns } = tableOf(1, () => ({ a: 6, b1: 2, 'x − 1,5': 7 }))
  return evaluateFormula(formula, 1, (wanted) => columns.find(({ name }) => name === wanted)).values[0]
}

test.each([
  ['a − b1', 4],
  ['−a × b1 ÷ 4', -3],
  ['a² · 1e−2', 0.36],
  ['(a ≥ 6) + (a ≠ b1)', 2],
  ['a * 1,5', 9],
  ['log2(0,25) + (1,5 + a)', 5.5],
  ['max(b1, 2,5)', 2.5],
  ['max(b1,5)', 5],
  ['max(1,5)', 5],
  ['“x − 1,5” − 0,5', 6.5],
])('the formula %s is %d', (formula, value) => {
  expect(compute(formula)).toBeCloseTo(value, 12)
})

test('a formula’s number that fits both marks is asked about', () => {
  expect(() => compute('a / 1,024')).toThrow('may be 1024 or 1.024')
})

test('a clock’s reading is a duration where a time is wanted, and only there', () => {
  expect(typedNumber('1:30', { unit: 's' }).value).toBe(90)
  expect(typedNumber('0:00:01.5', { unit: 'ms' }).value).toBe(1500)
  expect(typedNumber('1:30', { unit: 'MB' }).problem).toContain('no number')
})

import { describe, expect, test } from 'vitest'
import type { ReadOptions } from '#shared/data/columns/reading.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { scratchReader } from '../../support/reading.ts'

const { read } = scratchReader()

async function column(cells: string[], options?: ReadOptions) {
  const reading = await read(`run\tx\n${cells.map((cell, row) => `${row}\t${cell}\n`).join('')}`, options)
  const stored = reading.source.kind === 'table' ? reading.source.columns[1] : undefined
  return { ...reading, values: reading.columns.x, stored }
}

test('numbers are the nearest double to their digits', async () => {
  const random = randomSource(1)
  const cells = Array.from({ length: 40_000 }, (_, at) => {
    const value = random.normal() * 10 ** (random.integer(50) - 25)
    return [
      String(value),
      value.toPrecision(1 + random.integer(21)),
      value.toExponential(18),
      value.toFixed(12),
    ][at % 4]
  })
  const { values } = await column(cells, { decimal: 'point' })
  expect(cells.filter((cell, row) => values[row] !== Number(cell))).toEqual([])
})

test.each<[string, string[], (number | null)[], string?]>([
  ['true and false', ['True', 'false', 'NA', 'TRUE'], [1, 0, null, 1]],
  ['percentages', ['12%', '0.5 %', '-3%'], [12, 0.5, -3], '%'],
  ['a shared unit', ['12 ms', '0', '7.5ms'], [12, 0, 7.5], 'ms'],
  ['units of time', ['12 ms', '1.5 s', '900 ms'], [12, 1500, 900], 'ms'],
  ['money', ['$1,200.50', '($3)', '-$4'], [1200.5, -3, -4], '$'],
  ['thousands commas', ['1,234', '12', '1,234,567'], [1234, 12, 1234567]],
  ['thousands points', ['1.234', '12,5', '1.234,5'], [1234, 12.5, 1234.5]],
  ['other groupings', ['1\u00A0234', "12'000", '1_000'], [1234, 12000, 1000]],
  ['other signs and digits', ['−2', '+3', '４２', '.5', '1.0D+03'], [-2, 3, 42, 0.5, 1000]],
  ['colour codes', ['1', '\u001B[32m0.25\u001B[0m'], [1, 0.25]],
  [
    'missing codes',
    ['1', 'NA', 'NaN', 'null', '*', '?', '.', '', '#N/A', '2'],
    [1, ...Array(8).fill(null), 2],
  ],
])('%s', async (_, cells, expected, unit) => {
  const { values, stored } = await column(cells)
  expect(values).toEqual(expected)
  expect(stored).toEqual(expect.objectContaining({ unreadable: [], ...(unit && { unit }) }))
})

test.each([
  ['NA and None among words', ['adam', 'NA', 'None', 'sgd']],
  ['the levels of a setting', ['16', '32', 'auto', '16', 'auto', '32']],
  ['versions', ['v2', '1.10', '1.1', 'main']],
  ['unlike units', ['1 kg', '2 m', '3 V', '4 A']],
  ['dates', ['2024-01-02', '03.04.2024', '12:30']],
])('%s stay text', async (_, cells) => {
  expect((await column(cells)).values).toEqual(cells)
})

test('stray words among numbers are listed with their rows', async () => {
  const strays = [
    { row: 0, text: 'timeout' },
    { row: 77, text: 'Inf' },
    { row: 499, text: 'see note' },
  ]
  const cells = Array.from(
    { length: 500 },
    (_, at) => strays.find(({ row }) => row === at)?.text ?? `${at}.5`,
  )
  const { values, stored, notes } = await column(cells)
  expect(stored).toMatchObject({ type: 'number', unreadable: strays })
  expect(values.filter((value) => value === null)).toHaveLength(3)
  expect(notes).toContain('"Inf" in row 78')
})

test('a unit on a few cells is not dropped from them', async () => {
  const { values, notes } = await column(['500', '700', '12 kg', '900'])
  expect(values).toEqual([500, 700, null, 900])
  expect(notes).toContain('"12 kg"')
})

test('levels that differ only in case are pointed out', async () => {
  expect((await column(['adam', 'sgd', 'Adam'])).notes).toContain('both "adam" and "Adam"')
})

test('types and missing codes can be given', async () => {
  expect((await column(['007', '1.10'], { types: [{ column: 'x', type: 'text' }] })).values).toEqual([
    '007',
    '1.10',
  ])
  expect((await column(['8', 'auto', 'auto'], { types: [{ column: 'x', type: 'number' }] })).values).toEqual([
    8,
    null,
    null,
  ])
  expect((await column(['1', '-99', 'skip'], { missingCodes: ['-99', 'skip'] })).values).toEqual([
    1,
    null,
    null,
  ])
  await expect(column(['1'], { types: [{ column: 'y', type: 'text' }] })).rejects.toThrow('no column "y"')
})

describe('decimal commas', () => {
  test('0,435 is never 435', async () => {
    expect((await read('a;b;c\n1;0,435;2,1\n2;1,435;3\n')).columns).toEqual({
      a: [1, 2],
      b: [0.435, 1.435],
      c: [2.1, 3],
    })
  })

  test('one column settles another', async () => {
    expect((await read('a;b\n1,234;2,5\n2,345;1\n')).columns.a).toEqual([1.234, 2.345])
    expect((await read('a;b\n1,234;2.5\n2,345;1\n')).columns.a).toEqual([1234, 2345])
  })

  test('a cell far down settles those above it', async () => {
    const { values } = await column([...Array<string>(150_000).fill('1.234'), '2,5'])
    expect([values[0], values.at(-1)]).toEqual([1234, 2.5])
  })

  test('a long column of three fixed decimals is read as such, until a cell says otherwise', async () => {
    const cells = Array.from({ length: 1000 }, (_, at) => (100 + at / 8).toFixed(3))
    expect((await column(cells)).values).toEqual(cells.map(Number))
    await expect(column([...cells, '2,5'])).rejects.toThrow('ambiguous')
  })

  test.each(['1,234', '1.234'])('%s, where both readings fit, names the ambiguity', async (cell) => {
    const content = `a;b\n${cell};2\n17;1\n`
    await expect(read(content)).rejects.toThrow(`"${cell}" in the column "a" is ambiguous`)
    const values = await Promise.all(
      (['point', 'comma'] as const).map(async (decimal) => (await read(content, { decimal })).columns.a[0]),
    )
    expect(values).toEqual(cell.includes(',') ? [1234, 1.234] : [1.234, 1234])
  })

  test('a quoted list beside decimal points stays text', async () => {
    expect((await read('layers,loss\n"64,32",0.5\n"128,10",0.4\n')).columns.layers).toEqual([
      '64,32',
      '128,10',
    ])
  })

  test('three decimals in a comma-separated file are decimals', async () => {
    expect((await read('a,b\n1.125,2\n2,1\n1.375,4\n')).columns.a).toEqual([1.125, 2, 1.375])
  })
})

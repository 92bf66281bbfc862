import fc from 'fast-check'
import { expect, test } from 'vitest'
import { histogramOf } from '#shared/data/columns/histogram.ts'
import { type PageRequest, tablePage } from '#shared/data/columns/pages.ts'
import { dataSettingsSchema } from '#shared/data/columns/settings.ts'
import type { Table } from '#shared/data/source/source.ts'

test('a histogram counts each value once, in the bin that holds it', () => {
  const scale = fc.constantFrom(1, 0.1, 1e-12, 1e9)
  fc.assert(
    fc.property(
      fc.array(fc.option(fc.integer({ min: -900, max: 900 })), { size: 'medium' }),
      scale,
      (numbers, unit) => {
        const values = Float64Array.from(numbers, (number) =>
          number === null ? NaN : +(number * unit).toPrecision(12),
        )
        const bars = histogramOf({ values })
        const holds = ({ from, to, label }: (typeof bars)[number], value: number) =>
          from === undefined ? value === Number(label) : value >= from && value < to!
        expect(bars.map(({ count }) => count)).toEqual(
          bars.map((bar) => values.filter((value) => holds(bar, value)).length),
        )
        expect(bars.reduce((sum, { count }) => sum + count, 0)).toBe(
          numbers.filter((number) => number !== null).length,
        )
      },
    ),
    { seed: 1, numRuns: 300 },
  )
})

const table: Table = {
  kind: 'table',
  rows: 4,
  columns: [
    {
      type: 'number',
      name: 'x',
      values: Float64Array.of(9, NaN, 4, 16),
      unreadable: [{ row: 1, text: 'oom' }],
    },
    { type: 'text', name: 'plan', codes: Int32Array.of(0, 1, -1, 0), levels: ['b', 'a'] },
  ],
}
const settings = dataSettingsSchema.parse({
  columns: [{ column: 'x', transform: 'sqrt' }],
  filters: [{ kind: 'rows', drop: [0] }],
})
const page = (request: Partial<PageRequest>) =>
  tablePage(table, settings, {
    firstRow: 0,
    rows: 10,
    firstColumn: 0,
    columns: 10,
    asRead: false,
    ...request,
  })

test('a page shows the cells as analysed or as read', () => {
  expect(page({})).toMatchObject({
    sourceRows: [1, 2, 3],
    cells: [
      ['', 'a'],
      ['2', ''],
      ['4', 'b'],
    ],
  })
  expect(page({ asRead: true, rows: 2, columns: 1 }).cells).toEqual([['9'], ['oom']])
})

test('sorting puts missing values last', () => {
  expect(page({ sort: { column: 0, descending: true } }).sourceRows).toEqual([3, 2, 1])
  expect(page({ asRead: true, sort: { column: 1, descending: false } }).sourceRows).toEqual([1, 0, 3, 2])
})

/** Simulated logs as their tools write them. */

import { join } from 'node:path'
import { expect, test } from 'vitest'
import { meanOf } from '#shared/data/columns/profile.ts'
import { missingIn } from '#shared/data/source/cells.ts'
import type { Table } from '#shared/data/source/source.ts'
import { readPaths } from '../../support/reading.ts'

async function read(name: string): Promise<Table> {
  return (await readPaths([join(import.meta.dirname, '../../fixtures/cases', name)])).source as Table
}

test.each<[string, string, number, string | undefined, number?]>([
  ['unit-column.csv', 'real_time', 1055, 'us'],
  ['mb-gb.csv', 'memory', 748.3, 'MB'],
  ['duration-1m30s.csv', 'time', 74.83, 's'],
  ['duration.xlsx', 'time', 74.83, 's'],
  ['optuna-duration.csv', 'duration', 75.08, 's'],
  ['minus99.csv', 'b', 14.05, undefined, 11],
  ['hyperfine.md', 'Mean [ms]', 74.83, undefined],
  ['tensor.csv', 'loss', 0.7483, undefined],
  ['logfmt.log', 'time', 74.83, undefined],
])('%s has a %s of mean %d', async (file, name, mean, unit, missing = 0) => {
  const column = (await read(file)).columns.find((other) => other.name === name)!
  if (column.type === 'text') throw new Error(`${name} was read as text.`)
  expect([Number(meanOf(column.values).toPrecision(4)), column.unit, missingIn(column)]).toEqual([
    mean,
    unit,
    missing,
  ])
})

test.each([
  ['logfmt.log', 24, 'threads size time'],
  ['labview.lvm', 12, 'drive current'],
  ['qualtrics.csv', 24, 'StartDate Progress Duration (in seconds) ResponseId Q1 Q2 Q3'],
  ['shift-jis.csv', 200, '温度 湿度 発芽率 草丈 収量（kg）'],
  ['merged-cells.xlsx', 40, 'lr seed x y'],
  ['chart-sheet.xlsx', 40, 'x y'],
  ['hidden-sheet.xlsx', 40, 'p q'],
  ['pandas-named-index.json', 40, 'index x y z'],
  ['pandas-ragged.json', 40, 'y'],
  ['padded.csv.gz', 40, 'x y z'],
])('%s has %i rows, with no gap in %s', async (file, count, names) => {
  const { rows, columns } = await read(file)
  const whole = columns.filter((column) => missingIn(column) === 0)
  expect([rows, whole.map(({ name }) => name).join(' ')]).toEqual([count, names])
})

test.each([
  ['versions.csv', 'python', { levels: ['3.8', '3.9', '3.10', '3.11', '3.12'], ordered: true }],
  ['none-level.csv', 'depth', { levels: ['4', '8', '16', 'None'] }],
  ['types.parquet', 'dur', { unit: 's' }],
])('%s has its %s', async (file, name, expected) => {
  expect((await read(file)).columns.find((other) => other.name === name)).toMatchObject(expected)
})

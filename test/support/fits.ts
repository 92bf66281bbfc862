import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect } from 'vitest'
import { momentsOf, summaryOf } from '#shared/data/moments.ts'
import type { Prepared } from '#shared/data/prepared.ts'
import { emMoments } from '#shared/fit/missing.ts'

export const fixture = (name: string) => resolve(import.meta.dirname, '../fixtures', name)

/** The columns of a fixture of plain numbers, with NaN for an empty cell. */
export function fixtureColumns(name: string): Map<string, Float64Array> {
  const [names, ...rows] = readFileSync(fixture(name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','))
  return new Map(names.map((column, at) => [column, Float64Array.from(rows, (row) => parseFloat(row[at]))]))
}

/** Plain variables, ready to fit. */
export function preparedOf(
  names: string[],
  columns: Float64Array[],
  clusters?: Int32Array,
): Required<Prepared> {
  const incomplete = columns.some((column) => column.includes(NaN))
  const moments = incomplete ? emMoments(names, columns) : momentsOf(names, columns)
  return {
    summary: {
      ...summaryOf(moments),
      hasRows: true,
      incomplete,
      clusters: clusters && new Set(clusters).size,
    },
    rows: { columns, sourceRows: Int32Array.from(columns[0].keys()), clusters },
  }
}

/** Within `tolerance`, relative to the expected value once that exceeds `floor`. */
export function expectNear(
  found: number | null | undefined,
  expected: number | null,
  tolerance: number,
  label = '',
  floor = 1,
) {
  if (expected === null) return expect(found, label).toBeNull()
  expect(found, label).toBeTypeOf('number')
  expect(Math.abs(found! - expected), `${label}: ${found} against ${expected}`).toBeLessThanOrEqual(
    tolerance * Math.max(floor, Math.abs(expected)),
  )
}

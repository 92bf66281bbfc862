import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect } from 'vitest'
import { momentsOf, summaryOf } from '#shared/data/columns/moments.ts'
import type { Prepared } from '#shared/data/prepared.ts'
import type { Table } from '#shared/data/source/source.ts'
import { emMoments } from '#shared/fit/classic/missing.ts'
import type { Arc, Model } from '#shared/graph/model.ts'
import { type Random, randomSource } from '#shared/numeric/random.ts'
import { randomOrder, randomProblem } from '#shared/analysis/simulate/random-model.ts'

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

/**
 * Simulated columns. Each recipe gets the row's values so far and the random stream, so a test states its
 * equations in causal order.
 */
export function simulated(
  rows: number,
  seed: number,
  recipes: Record<string, (row: Record<string, number>, random: Random, index: number) => number>,
): { names: string[]; columns: Float64Array[] } {
  const random = randomSource(seed)
  const entries = Object.entries(recipes)
  const columns = entries.map(() => new Float64Array(rows))
  for (let index = 0; index < rows; index++) {
    const row: Record<string, number> = {}
    entries.forEach(([name, recipe], at) => (columns[at][index] = row[name] = recipe(row, random, index)))
  }
  return { names: Object.keys(recipes), columns }
}

export function simulatedData(...recipe: Parameters<typeof simulated>): Required<Prepared> {
  const { names, columns } = simulated(...recipe)
  return preparedOf(names, columns)
}

export function tableOf({ names, columns }: { names: string[]; columns: Float64Array[] }): Table {
  return {
    kind: 'table',
    rows: columns[0].length,
    columns: names.map((name, at) => ({ type: 'number', name, values: columns[at], unreadable: [] })),
  }
}

/** A random model with causes and correlation arcs, and data that it does not quite fit. */
export function randomMixedModel(
  size: number,
  seed: number,
  rows = 300,
): { model: Model; data: Required<Prepared> } {
  const { names, columns } = randomProblem(size, 2, rows, seed)
  const random = randomSource(seed + 1)
  const order = randomOrder(size, random).map((index) => names[index])
  const arcs = order.flatMap((to, at) =>
    order.slice(0, at).flatMap((from): Arc[] => {
      const draw = random.uniform()
      return draw < 0.55 ? [{ from, to, kind: draw < 0.38 ? 'cause' : 'correlation' }] : []
    }),
  )
  return { model: { variables: names, arcs }, data: preparedOf(names, columns) }
}

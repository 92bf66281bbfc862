import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect } from 'vitest'
import { momentsOf, summaryOf } from '#shared/data/columns/moments.ts'
import { profileOf } from '#shared/data/columns/profile.ts'
import { traitsOf, type WithRows } from '#shared/data/prepared.ts'
import { withValues } from '#shared/data/prepare-rows.ts'
import type { Table } from '#shared/data/source/source.ts'
import type { Traits } from '#shared/data/traits.ts'
import { emMoments } from '#shared/fit/classic/missing.ts'
import { baseTerms, type Term } from '#shared/equations/terms.ts'
import type { Estimation } from '#shared/fit/estimated.ts'
import { estimateWith } from '#shared/fit/estimation.ts'
import type { Arc, Model } from '#shared/graph/model.ts'
import { type Random, randomSource } from '#shared/numeric/random.ts'
import { randomOrder, randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { modelOf } from './models.ts'

export const fixture = (name: string) => resolve(import.meta.dirname, '../fixtures', name)

/** The columns of a fixture of plain numbers, with NaN for an empty cell. */
export function fixtureColumns(name: string): Map<string, Float64Array> {
  const [names, ...rows] = readFileSync(fixture(name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','))
  return new Map(names.map((column, at) => [column, Float64Array.from(rows, (row) => parseFloat(row[at]))]))
}

/** Plain variables, ready for classic path analysis. */
export function preparedOf(names: string[], columns: Float64Array[], clusters?: Int32Array): WithRows {
  const incomplete = columns.some((column) => column.includes(NaN))
  const moments = incomplete ? emMoments(names, columns) : momentsOf(names, columns)
  return {
    summary: {
      ...summaryOf(moments),
      hasRows: true,
      incomplete,
      clusters: clusters && new Set(clusters).size,
    },
    rows: { columns, sourceRows: Int32Array.from(columns[0].keys()), units: [], clusters },
  }
}

/** Data whose variables have equations of their own, with the stated traits. `units` is each row's "unit". */
export function withTraits(
  { names, columns }: { names: string[]; columns: Float64Array[] },
  stated: Record<string, Partial<Traits>> = {},
  units?: Int32Array,
): WithRows {
  const summary = summaryOf(momentsOf(names, columns))
  const traits = summary.traits.map((own, at): Traits => {
    const { min, max } = profileOf(columns[at])
    return { ...own, range: [min, max], ...stated[own.variable] }
  })
  return withValues(
    { summary: { ...summary, traits, linear: false, units: units ? [{ name: 'unit', count: 0 }] : [] } },
    { columns, sourceRows: Int32Array.from(columns[0].keys()), units: units ? [units] : [], clusters: units },
  )
}

export const YES_OR_NO: Partial<Traits> = {
  kind: 'binary',
  family: 'logistic',
  values: [0, 1],
  levels: ['no', 'yes'],
}

/** Fits the arcs with a line or indicators for each cause, and the `further` terms of each variable. */
export function estimatedWith(
  arcs: string,
  data: WithRows,
  further: Record<string, Term[]> = {},
): Estimation {
  const model = modelOf(arcs)
  const equations = model.variables.map((variable) => {
    const causes = model.arcs.filter(({ to, kind }) => to === variable && kind === 'cause')
    const terms = causes.flatMap(({ from }) => baseTerms(traitsOf(data.summary, from)))
    return { ...traitsOf(data.summary, variable), terms: [...terms, ...(further[variable] ?? [])] }
  })
  return estimateWith(model, equations, data)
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

export function simulatedData(...recipe: Parameters<typeof simulated>): WithRows {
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
export function randomMixedModel(size: number, seed: number, rows = 300): { model: Model; data: WithRows } {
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

/** What the Data page shows. */

import { z } from 'zod'
import type { PlotPoint } from '../analysis/checks/plots.ts'
import { type ColumnDescription, describeColumns } from '../data/roles/describe.ts'
import { frameOf, ownValues } from '../data/columns/frame.ts'
import { type Bar, histogramOf } from '../data/columns/histogram.ts'
import { correlationOf, deviationsOf, selectMoments } from '../data/columns/moments.ts'
import { tablePage } from '../data/columns/pages.ts'
import { isUntidy, tidy } from '../data/columns/tidy.ts'
import { dataRefSchema, type Rows, traitsOf } from '../data/prepared.ts'
import { onScale, scaleName } from '../data/scales.ts'
import { profileOf } from '../data/columns/profile.ts'
import { rowsWhere } from '../data/columns/rows.ts'
import { dataSettingsSchema, type Transform } from '../data/columns/settings.ts'
import type { Column, NumberColumn, Source, Table } from '../data/source/source.ts'
import { InputError } from '../errors.ts'
import { randomSource } from '../numeric/random.ts'
import { byName } from '../text.ts'
import { task } from './task.ts'

export interface ColumnOverview extends ColumnDescription {
  /** How it was read; a computed or gathered column and a matrix's variable were not. */
  readAs?: Column['type']
  /** What it holds before any setting, if it was read or gathered. */
  holds?: Column['type']
  unit?: string
  transform?: Transform
  unreadable: number
  bars: Bar[]
  /** Where a transform changes `bars`, those of the values that filters see. */
  ownBars?: Bar[]
}

export interface DataOverview {
  hasRows: boolean
  rowsRead: number
  /** After filters and the reduction to runs. */
  rows: number
  /** The table's layout is one that Sewall would tidy. */
  untidy: boolean
  columns: ColumnOverview[]
}

export interface ColumnDetail {
  /** As read, unless there are too many to choose among. */
  levels?: string[]
  range?: [number, number]
  unreadable: NumberColumn['unreadable']
}

const MOST_LISTED = 200
const MOST_POINTS = 3000

function tableOf(source: Source): Table {
  if (source.kind === 'table') return source
  throw new InputError('A published matrix has no rows.')
}

export const dataOverview = task({
  input: dataRefSchema,
  async run({ sourceId, settings, knowledge }, context): Promise<DataOverview> {
    const source = await context.source(sourceId)
    const frame = source.kind === 'table' ? frameOf(source, settings) : undefined
    const transforms = new Map(settings.columns.map(({ column, transform }) => [column, transform]))
    const columns = describeColumns(source, settings, knowledge).map((description, at): ColumnOverview => {
      const read = source.kind === 'table' ? source.columns.at(at) : undefined
      const given = source.kind === 'table' ? tidy(source, settings.tidy).columns.at(at) : undefined
      const numbers = read?.type === 'number' ? read : undefined
      const bars = frame ? histogramOf(frame.columns[at]) : []
      const transform = transforms.get(description.column)
      return {
        ...description,
        readAs: read?.type,
        holds: given?.type,
        unit: numbers?.unit,
        transform,
        unreadable: numbers?.unreadable.length ?? 0,
        bars,
        ownBars: frame && transform && histogramOf({ values: ownValues(frame.columns[at]) }),
      }
    })
    const untidy = isUntidy(source)
    return {
      untidy,
      hasRows: frame !== undefined,
      rowsRead: source.rows,
      rows: (frame ?? source).rows,
      columns,
    }
  },
})

export const columnDetail = task({
  input: z.object({ sourceId: z.string(), column: z.string() }),
  async run({ sourceId, column }, context): Promise<ColumnDetail> {
    const read = tidy(tableOf(await context.source(sourceId))).columns.find(({ name }) => name === column)
    if (!read) return { unreadable: [] }
    if (read.type === 'text')
      return {
        levels: read.levels.length <= MOST_LISTED ? read.levels.toSorted(byName) : undefined,
        unreadable: [],
      }
    const { min, max, distinct } = profileOf(read.values)
    const range: ColumnDetail['range'] = Number.isNaN(min) ? undefined : [min, max]
    return { levels: distinct?.map(String), range, unreadable: read.unreadable.slice(0, MOST_LISTED) }
  },
})

const index = z.int().min(0)

export const dataPage = task({
  input: z.object({
    sourceId: z.string(),
    settings: dataSettingsSchema,
    firstRow: index,
    rows: index.max(1000),
    firstColumn: index,
    columns: index.max(200),
    asRead: z.boolean(),
    sort: z.object({ column: index, descending: z.boolean() }).optional(),
  }),
  run: async ({ sourceId, settings, ...request }, context) =>
    tablePage(tableOf(await context.source(sourceId)), settings, request),
})

/** Among the variables in use on their scales, row by row. A category has no correlation. */
export const dataCorrelations = task({
  input: dataRefSchema,
  long: true,
  async run(data, context) {
    const { traits, moments, incomplete } = (await context.prepared(data)).summary
    const names = traits.flatMap(({ variable, kind }) => (kind === 'category' ? [] : variable))
    return { names, incomplete, correlation: Float32Array.from(correlationOf(selectMoments(moments, names))) }
  },
})

/**
 * The rows that have both variables, or a seeded sample of them, on their scales, and the least-squares line of all rows.
 * The wild runs are there too, flagged.
 */
export const dataScatter = task({
  input: z.object({ data: dataRefSchema, x: z.string(), y: z.string() }),
  async run({ data, x, y }, context) {
    const { summary, rows, wild } = await context.prepared(data)
    if (!rows) throw new InputError('A published matrix has no rows, so there are no points to plot.')
    const pair = selectMoments(summary.moments, [x, y])
    const axes = [x, y].map((name) => traitsOf(summary, name))
    const pointsOf = ({
      columns,
      sourceRows,
    }: Pick<Rows, 'columns' | 'sourceRows'>): [PlotPoint[], number] => {
      const [xs, ys] = axes.map(({ variable, scale }) =>
        onScale(scale, columns[summary.variables.indexOf(variable)]),
      )
      const complete = rowsWhere(xs.length, (row) => Number.isFinite(xs[row] + ys[row]))
      const random = randomSource(1)
      const shown = complete.filter(() => random.uniform() * complete.length <= MOST_POINTS)
      return [
        Array.from(shown, (row) => ({ x: xs[row], y: ys[row], row: sourceRows[row] + 1 })),
        complete.length,
      ]
    }
    const [points, count] = pointsOf(rows)
    const flagged = wild ? pointsOf(wild)[0].map((point): PlotPoint => ({ ...point, wild: true })) : []
    const slope = pair.covariance[1] / deviationsOf(pair)[0] ** 2
    return {
      points: [...points, ...flagged],
      labels: axes.map(({ variable, scale }) => scaleName(scale, variable)),
      rows: count,
      slope,
      intercept: pair.means[1] - slope * pair.means[0],
    }
  },
})

/** Pages of a table's cells, for a view that scrolls. */

import { byName } from '../../text.ts'
import { cellAt } from '../source/cells.ts'
import { frameOf } from './frame.ts'
import { memo } from '../../memo.ts'
import type { DataSettings } from './settings.ts'
import type { Column, Table } from '../source/source.ts'

export interface PageRequest {
  firstRow: number
  rows: number
  firstColumn: number
  columns: number
  /** The source's own cells, with no setting applied. */
  asRead: boolean
  sort?: { column: number; descending: boolean }
}

export interface TablePage {
  firstRow: number
  firstColumn: number
  /** Each row's place in the source. */
  sourceRows: number[]
  /** Row by row; empty where missing. */
  cells: string[][]
}

const orders = memo<object, Int32Array>(2)

function sortKeys(column: Column): Float64Array {
  if (column.type === 'number') return column.values
  const ranks = new Map(column.levels.toSorted(byName).map((level, rank) => [level, rank]))
  return Float64Array.from(column.codes, (code) => ranks.get(column.levels[code]) ?? NaN)
}

/** Rows without a value come last in either direction, and ties keep their order. */
function orderOf(keys: Float64Array, descending: boolean): Int32Array {
  const signed = keys.map((key) => (Number.isNaN(key) ? Infinity : descending ? -key : key))
  return Int32Array.from(keys, (_, row) => row).sort(
    (one, other) => signed[one] - signed[other] || one - other,
  )
}

export function tablePage(table: Table, settings: DataSettings, request: PageRequest): TablePage {
  const { firstRow, firstColumn, sort } = request
  const frame = request.asRead ? undefined : frameOf(table, settings)
  const sorted = sort && (frame ?? table).columns[sort.column]
  const order =
    sorted &&
    orders(sorted, [sort.descending], () =>
      orderOf('type' in sorted ? sortKeys(sorted) : sorted.values, sort.descending),
    )
  const count = Math.max(0, Math.min(request.rows, (frame ?? table).rows - firstRow))
  const rows = Array.from({ length: count }, (_, at) => order?.[firstRow + at] ?? firstRow + at)
  const columns = (frame ?? table).columns.slice(firstColumn, firstColumn + request.columns)
  const cells = rows.map((row) =>
    columns.map((column) => {
      if ('type' in column) return cellAt(column, row)
      const value = column.values[row]
      return Number.isNaN(value)
        ? ''
        : (column.levels?.[value] ?? String(column.formula ? +value.toPrecision(7) : value))
    }),
  )
  return { firstRow, firstColumn, sourceRows: rows.map((row) => frame?.sourceRows[row] ?? row), cells }
}

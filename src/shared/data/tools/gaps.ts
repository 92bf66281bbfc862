/** What a tool's export holds where there was no value, or no final one. */
import { distinctValues } from '../columns/profile.ts'
import { constantWithin, groupRows, pick, rowsWhere } from '../columns/rows.ts'
import { cellAt, missingIn } from '../source/cells.ts'
import type { Column, NumberColumn, TextColumn } from '../source/source.ts'

const NONE = 'None'
/** More different numbers make no category. */
const MOST_CHOICES = 12

/** NaN where it has none. */
function valuesOf(column: Column): Float64Array {
  return column.type === 'number'
    ? column.values
    : Float64Array.from(column.codes, (code) => (code < 0 ? NaN : code))
}

function withNone(column: Column): TextColumn | undefined {
  const numbers = column.type === 'number' ? distinctValues(column.values, MOST_CHOICES) : []
  if (!numbers || (column.type === 'number' && column.unreadable.length > 0)) return undefined
  const levels = [...new Set([...(column.type === 'text' ? column.levels : numbers.map(String)), NONE])]
  const places = new Map(levels.map((level, code) => [level, code]))
  const codes = Int32Array.from(valuesOf(column), (_, row) => places.get(cellAt(column, row) || NONE)!)
  return { type: 'text', name: column.name, levels, codes }
}

/**
 * pandas writes a setting of `None`, such as `max_depth=None`, as an empty cell. Those are the gaps, in runs that
 * gave a result, that do not follow another setting as momentum's follow the optimiser.
 */
export function settingsWithNone(settings: readonly Column[], results: readonly Column[]): TextColumn[] {
  const gapped = settings.filter((column) => missingIn(column) > 0)
  if (gapped.length === 0) return []
  const reported = results.map(valuesOf)
  const rows = rowsWhere(valuesOf(gapped[0]).length, (row) =>
    reported.every((values) => !Number.isNaN(values[row])),
  )
  const own = new Map(settings.map((column) => [column, pick(valuesOf(column), rows)]))
  const parents = [...own.values()]
    .filter((values) => !values.includes(NaN))
    .map((values) => groupRows([values]))
    .filter(({ count }) => count <= rows.length / 2)
  return gapped.flatMap((column) => {
    const absent = own.get(column)!.map((value) => Number(Number.isNaN(value)))
    const isChoice =
      absent.includes(1) && absent.includes(0) && !parents.some((parent) => constantWithin(absent, parent))
    return (isChoice && withNone(column)) || []
  })
}

/** A run that was stopped early reports how far it had got, which is no result. */
export function withoutRows(result: NumberColumn, rows: Int32Array): NumberColumn {
  const values = result.values.slice()
  for (const row of rows) values[row] = NaN
  return { type: 'number', name: result.name, unit: result.unit, values, unreadable: result.unreadable }
}

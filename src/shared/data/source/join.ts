/** Tables one after another, with each column's cells put back and settled as if one file had held them all. */

import { InputError } from '../../errors.ts'
import { isConvertible } from './measures.ts'
import type { Cells } from './raw.ts'
import { settleColumn } from './settle.ts'
import type { Column, Declared, Table } from './source.ts'
import { settleTable } from './table.ts'

/** One table's share of a column. */
interface Part {
  start: number
  column: Column
}

/** Refuses a column whose units in the tables cannot be converted to one another. */
export function checkUnits(tables: Table[]): void {
  const units = new Map<string, string>()
  for (const { name, ...column } of tables.flatMap(({ columns }) => columns)) {
    const own = column.unconverted ?? column
    if (own.type !== 'number' || !own.unit) continue
    const first = units.get(name) ?? own.unit
    if (!isConvertible(first, own.unit))
      throw new InputError(`"${name}" is in ${first} in one file and ${own.unit} in another. Use one unit.`)
    units.set(name, first)
  }
}

function cellsOf(name: string, parts: Part[], rows: number): Cells {
  const cells: Cells = {
    name,
    values: new Float64Array(new SharedArrayBuffer(8 * rows)).fill(NaN),
    texts: [],
  }
  const known = new Map<string, number>()
  const codeOf = (text: string): number => {
    if (!known.has(text)) known.set(text, cells.texts.push(text))
    return known.get(text)!
  }
  const put = (row: number, code: number): void => {
    cells.codes ??= new Int32Array(rows)
    cells.codes[row] = code
    cells.values[row] = NaN
  }
  for (const { start, column } of parts) {
    if (column.type === 'text') {
      const codes = column.levels.map(codeOf)
      column.codes.forEach((code, row) => code >= 0 && put(start + row, codes[code]))
      if (column.ordered && column.levels.length > (cells.order?.length ?? 0)) cells.order = column.levels
      continue
    }
    const { values, unit, unreadable, written } = column
    cells.values.set(values, start)
    for (const { row, text } of unreadable) put(start + row, codeOf(text))
    const codes = written?.texts.map(codeOf) ?? []
    written?.rows.forEach((row, at) => put(start + row, codes[written.codes[at]]))
    for (let row = start; unit && row < start + values.length; row++)
      if (cells.values[row]) put(row, codeOf(`${cells.values[row]} ${unit}`))
  }
  return cells
}

/** Matches columns by name. A column that a table lacks is missing in its rows. */
export function joinTables(tables: Table[], notes: string[] = []): Table {
  checkUnits(tables)
  const declared: Declared = {
    missingCodes: [...new Set(tables.flatMap((table) => table.declared?.missingCodes ?? []))],
    types: [
      ...new Map(
        tables.flatMap((table) => table.declared?.types ?? []).map((own) => [own.column, own]),
      ).values(),
    ],
    keepCodes: tables.some((table) => table.declared?.keepCodes),
  }
  const partsOf = new Map<string, Part[]>()
  let rows = 0
  for (const table of tables) {
    for (const column of table.columns) {
      if (!partsOf.has(column.name)) partsOf.set(column.name, [])
      partsOf.get(column.name)!.push({ start: rows, column: column.unconverted ?? column })
    }
    rows += table.rows
  }
  const columns = [...partsOf].map(([name, parts]) =>
    settleColumn(cellsOf(name, parts, rows), { ...declared, decimal: 'point', notes }),
  )
  return settleTable(columns, rows, declared, notes)
}

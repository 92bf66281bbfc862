/** Excel's workbooks before 2007, which SheetJS reads. They are not packed, so their size bounds the work. */

import { type CellObject, read, type WorkSheet } from '@e965/xlsx'
import type { Cell } from '../column.ts'
import { addCell, type Cells, noCells, type Sheet } from './cells.ts'
import { timeCell, type TimeKind, timeKindOf, UNIX_DAY } from './times.ts'

export function xlsSheets(bytes: Buffer): Sheet[] {
  const options = { dense: true, cellNF: true, cellText: false, cellFormula: false, cellHTML: false }
  const { SheetNames: names, Sheets: sheets, Workbook: book } = read(bytes, options)
  const unixDay = book?.WBProps?.date1904 ? UNIX_DAY.from1904 : UNIX_DAY.from1900
  const kinds = new Map<CellObject['z'], TimeKind | undefined>()
  const valueOf = ({ t: type, v: value, z: format }: CellObject): Cell => {
    if (type === 'e' || value === undefined) return null
    if (typeof value !== 'number') return String(value).trim()
    if (!kinds.has(format)) kinds.set(format, timeKindOf(format ?? 0))
    return kinds.get(format) ? timeCell(value, kinds.get(format)!, unixDay) : value
  }
  const cellsOf = ({ '!data': rows = [], '!merges': merges = [] }: WorkSheet): Cells => {
    const cells = noCells()
    rows.forEach((row, line) =>
      row?.forEach((cell, at) => addCell(cells, line + 1, at + 1, cell ? valueOf(cell) : null)),
    )
    cells.merges = merges.map(({ s: first, e: last }) => [
      { line: first.r + 1, column: first.c + 1 },
      { line: last.r + 1, column: last.c + 1 },
    ])
    return cells
  }
  return names.flatMap((name, at) =>
    sheets[name] && sheets[name]['!type'] !== 'chart'
      ? { name, hidden: Boolean(book?.Sheets?.[at]?.Hidden), read: () => cellsOf(sheets[name]) }
      : [],
  )
}

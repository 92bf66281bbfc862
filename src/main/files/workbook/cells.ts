/** The cells of a sheet that hold a value, in any kind of workbook. Empty ones take no room, wherever they are. */

import type { Cell } from '../column.ts'
import { checkLimit } from '../limits.ts'

const LETTERS = 26
const BEFORE_A = 64
/** Excel's last cell is XFD1048576. */
const LAST = { line: 1_048_576, column: 16_384 }
/** Merged and repeated cells may stand for this many times the cells that a file spells out. */
const MOST_COPIES = 16

/** Lines and columns count from 1. */
export interface Place {
  line: number
  column: number
}

/** One entry of each list for a cell, line by line. */
export interface Cells {
  lines: number[]
  columns: number[]
  values: Cell[]
  /** The first and the last place of each range that was merged into one cell. */
  merges: [Place, Place][]
}

export interface Sheet {
  name: string
  hidden: boolean
  read(): Promise<Cells> | Cells
}

export function noCells(): Cells {
  return { lines: [], columns: [], values: [], merges: [] }
}

export function addCell(cells: Cells, line: number, column: number, value: Cell): void {
  if (value === null || value === '') return
  const inside = Number.isInteger(line) && line <= LAST.line && column >= 1 && column <= LAST.column
  if (!inside || line < (cells.lines.at(-1) ?? 1)) throw new Error(`a cell in row ${line} is out of place`)
  cells.lines.push(line)
  cells.columns.push(column)
  cells.values.push(value)
}

export function addressOf(line: number, column: number): string {
  let letters = ''
  for (let rest = column; rest > 0; rest = Math.floor((rest - 1) / LETTERS))
    letters = String.fromCharCode(BEFORE_A + 1 + ((rest - 1) % LETTERS)) + letters
  return letters + line
}

export function placeOf(address: string): Place {
  let [at, column] = [0, 0]
  for (; address.charCodeAt(at) > BEFORE_A; at++) column = LETTERS * column + (address.charCodeAt(at) & 31)
  return { line: Number(address.slice(at)), column }
}

export function checkCopies(copies: number, spelled: number): void {
  checkLimit('tinyParts', copies - MOST_COPIES * spelled)
}

/**
 * Gives a merged cell's value to each line of it that has other values. A number also fills its columns, while
 * a text that spans several is a title or a heading, and stays in the first.
 */
export function fillMerges(cells: Cells): Cells {
  const { lines, columns, values, merges } = cells
  if (merges.length === 0) return cells
  const key = (line: number, column: number): number => line * (LAST.column + 1) + column
  const ends = new Map(merges.map(([first, last]) => [key(first.line, first.column), last]))
  const filled = noCells()
  let open: { value: Cell; first: number; last: Place }[] = []
  for (let at = 0, copies = 0; at < lines.length;) {
    const line = lines[at]
    open = open.filter(({ last }) => last.line >= line)
    for (; lines[at] === line; at++) {
      const [value, first] = [values[at], columns[at]]
      const last = ends.get(key(line, first))
      if (last) open.push({ value, first, last })
      addCell(filled, line, first, value)
    }
    for (const { value, first, last } of open) {
      const end = typeof value === 'number' ? Math.min(last.column, LAST.column) : first
      checkCopies((copies += Math.max(1, end - first + 1)), lines.length)
      for (let column = first; column <= end; column++) addCell(filled, line, column, value)
    }
  }
  return filled
}

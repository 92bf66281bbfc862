/** The cells of a sheet that hold a value. Empty ones take no room, wherever they are. */

import type { Cell } from '../column.ts'
import { cellOf } from '../records.ts'
import type { Archive } from './archive.ts'
import { type Book, CellText } from './book.ts'

const DAY = 86_400_000
const LETTERS = 26
const BEFORE_A = 64
/** Excel's last cell is XFD1048576. */
const LAST = { line: 1_048_576, column: 16_384 }

/** One entry of each list for a cell, line by line. Lines and columns count from 1. */
export interface Cells {
  lines: number[]
  columns: number[]
  values: Cell[]
}

export function addressOf(line: number, column: number): string {
  let letters = ''
  for (let rest = column; rest > 0; rest = Math.floor((rest - 1) / LETTERS))
    letters = String.fromCharCode(BEFORE_A + 1 + ((rest - 1) % LETTERS)) + letters
  return letters + line
}

/** `type` and `style` are the cell's attributes. Error cells are empty. */
function valueOf(text: string, type: string, style: number, book: Book): Cell | undefined {
  if (text === '' || type === 'e') return null
  if (type === 's') return book.strings[Number(text)]
  if (type === 'b') return String(text === '1' || text === 'true')
  if (type === 'd') return cellOf(new Date(text))
  const number = Number(text)
  if (type !== 'n' || Number.isNaN(number)) return text
  return book.dateStyles[style] ? cellOf(new Date(Math.floor((number - book.unixDay) * DAY))) : number
}

export async function readCells(archive: Archive, path: string, book: Book): Promise<Cells> {
  const cells: Cells = { lines: [], columns: [], values: [] }
  const text = new CellText()
  let [line, column, style, type] = [0, 0, 0, 'n']
  const moveTo = (address: string): void => {
    let at = 0
    for (column = 0; address.charCodeAt(at) > BEFORE_A; at++)
      column = LETTERS * column + (address.charCodeAt(at) & 31)
    line = Number(address.slice(at))
  }
  const add = (value: Cell | undefined): void => {
    if (value === null || value === '') return
    const inside = Number.isInteger(line) && line <= LAST.line && column >= 1 && column <= LAST.column
    if (!inside || line < (cells.lines.at(-1) ?? 1)) throw new Error(`a cell in row ${line} is out of place`)
    if (value === undefined) throw new Error(`the text of ${addressOf(line, column)} is missing`)
    cells.lines.push(line)
    cells.columns.push(column)
    cells.values.push(value)
  }
  await archive.read(path, {
    open(name, attributes) {
      // A row or a cell without an address follows the one before.
      if (name === 'c') {
        const { r, s = '0', t = 'n' } = attributes()
        if (r) moveTo(r)
        else column++
        style = Number(s)
        type = t
      } else if (name === 'row') {
        line = Number(attributes().r ?? line + 1)
        column = 0
      } else if (name !== 'v' || type !== 'inlineStr') text.open(name)
    },
    text: (part) => text.text(part),
    close: (name) => (name === 'c' ? add(valueOf(text.take(), type, style, book)) : text.close(name)),
  })
  return cells
}

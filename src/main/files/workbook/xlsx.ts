/** Excel's workbooks since 2007. */

import type { Cell } from '../column.ts'
import { cellOf } from '../records.ts'
import type { Archive } from './archive.ts'
import { type Book, CellText, readBook } from './book.ts'
import { addCell, addressOf, type Cells, noCells, placeOf, type Sheet } from './cells.ts'
import { timeCell } from './times.ts'

/** `type` and `style` are the cell's attributes. Error cells are empty. */
function valueOf(text: string, type: string, style: number, book: Book): Cell | undefined {
  if (text === '' || type === 'e') return null
  if (type === 's') return book.strings[Number(text)]
  if (type === 'b') return String(text === '1' || text === 'true')
  if (type === 'd') return cellOf(new Date(text)) ?? text
  const number = Number(text)
  if (type !== 'n' || Number.isNaN(number)) return text
  const kind = book.timeStyles[style]
  return kind ? timeCell(number, kind, book.unixDay) : number
}

async function readCells(archive: Archive, path: string, book: Book): Promise<Cells> {
  const cells = noCells()
  const text = new CellText()
  let [line, column, style, type] = [0, 0, 0, 'n']
  const add = (value: Cell | undefined): void => {
    if (value === undefined) throw new Error(`the text of ${addressOf(line, column)} is missing`)
    addCell(cells, line, column, value)
  }
  await archive.read(path, {
    open(name, attributes) {
      // A row or a cell without an address follows the one before.
      if (name === 'c') {
        const { r, s = '0', t = 'n' } = attributes()
        if (r) ({ line, column } = placeOf(r))
        else column++
        style = Number(s)
        type = t
      } else if (name === 'row') {
        line = Number(attributes().r ?? line + 1)
        column = 0
      } else if (name === 'mergeCell') {
        const [first, last = first] = (attributes().ref ?? '').split(':')
        cells.merges.push([placeOf(first), placeOf(last)])
      } else if (name !== 'v' || type !== 'inlineStr') text.open(name)
    },
    text: (part) => text.text(part),
    close: (name) => (name === 'c' ? add(valueOf(text.take(), type, style, book)) : text.close(name)),
  })
  return cells
}

export async function xlsxSheets(archive: Archive): Promise<Sheet[]> {
  const book = await readBook(archive)
  return book.sheets.map(({ name, hidden, path }) => ({
    name,
    hidden,
    read: () => readCells(archive, path, book),
  }))
}

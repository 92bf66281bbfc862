/** OpenDocument spreadsheets, as LibreOffice saves them. A cell or a row may stand for a run of equal ones. */

import { decodeXML } from 'entities/decode'
import { secondsIn } from '#shared/data/source/durations.ts'
import type { Cell } from '../column.ts'
import type { Archive } from './archive.ts'
import { addCell, checkCopies, noCells, type Sheet } from './cells.ts'
import { secondsCell } from './times.ts'

type Attributes = Record<string, string | undefined>

/** `shown` is the cell's text. LibreOffice gives error cells the value 0. */
function valueOf(cell: Attributes, shown: string): Cell {
  if (cell['calcext:value-type'] === 'error') return null
  if (cell['office:value'] !== undefined) return Number(cell['office:value'])
  const seconds = secondsIn(cell['office:time-value'] ?? '-')
  if (seconds !== undefined) return secondsCell(seconds, 'clock')
  return cell['office:boolean-value'] ?? cell['office:date-value']?.replace('T00:00:00', '') ?? shown.trim()
}

export async function odsSheets(archive: Archive): Promise<Sheet[]> {
  const sheets: Sheet[] = []
  const hiddenStyles = new Set<string | undefined>()
  let cells = noCells()
  let [line, column, spelled, copies, asides] = [1, 1, 0, 0, 0]
  let [style, row, cell]: Attributes[] = [{}, {}, {}]
  let filled: [number, Cell][] = []
  let shown = ''
  const count = (own: Attributes, what: string): number =>
    Math.max(1, Number(own[`table:number-${what}`]) || 1)
  const isCell = (name: string): boolean => name === 'table-cell' || name === 'covered-table-cell'
  // Comments and drawings hold text, and even tables, of their own.
  const isAside = (name: string): boolean => name === 'annotation' || name === 'frame' || name === 'dde-links'
  const endCell = (): void => {
    const [value, repeats] = [valueOf(cell, shown), count(cell, 'columns-repeated')]
    const [down, across] = [count(cell, 'rows-spanned'), count(cell, 'columns-spanned')]
    if (down * across > 1)
      cells.merges.push([
        { line, column },
        { line: line + down - 1, column: column + across - 1 },
      ])
    if (value !== null && value !== '') {
      checkCopies((copies += repeats * count(row, 'rows-repeated')), ++spelled)
      for (let copy = 0; copy < repeats; copy++) filled.push([column + copy, value])
    }
    column += repeats
  }
  const endRow = (): void => {
    const end = line + count(row, 'rows-repeated')
    for (; filled.length > 0 && line < end; line++)
      for (const [at, value] of filled) addCell(cells, line, at, value)
    ;[line, column, filled] = [end, 1, []]
  }
  await archive.read('content.xml', {
    open(name, attributes) {
      if (isAside(name)) asides++
      if (asides > 0) return
      if (isCell(name)) [cell, shown] = [attributes(), '']
      else if (name === 'p' || name === 's') shown += ' '
      else if (name === 'table-row') row = attributes()
      else if (name === 'style') style = attributes()
      else if (name === 'table-properties' && attributes()['table:display'] === 'false')
        hiddenStyles.add(style['style:name'])
      else if (name === 'table') {
        const { 'table:name': title = '', 'table:style-name': own = '' } = attributes()
        const read = (cells = noCells())
        sheets.push({ name: decodeXML(title), hidden: hiddenStyles.has(own), read: () => read })
        line = 1
      }
    },
    text(part) {
      if (asides === 0) shown += part
    },
    close(name) {
      if (isAside(name)) asides--
      else if (asides === 0 && isCell(name)) endCell()
      else if (asides === 0 && name === 'table-row') endRow()
    },
  })
  return sheets
}

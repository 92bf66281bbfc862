/** Makes a table of settled columns, and says what the user should know of their cells. */

import { counted, excerpt } from '../../text.ts'
import type { Column, Declared, NumberColumn, Table, TextColumn } from './source.ts'
import { applyUnitColumns } from './unit-columns.ts'

const LEVELS_COMPARED = 100

export function settleTable(settled: Column[], rows: number, given: Declared, notes: string[]): Table {
  const columns = applyUnitColumns(settled, notes)
  for (const column of columns)
    notes.push(
      ...(column.type === 'number' ? unreadableNote(column) : [...spellingNote(column), ...codeNote(column)]),
    )
  const { missingCodes, types, keepCodes } = given
  const declared: Declared = {
    ...(missingCodes?.length && { missingCodes }),
    ...(types?.length && { types }),
    ...(keepCodes && { keepCodes }),
  }
  return { kind: 'table', rows, columns, ...(Object.keys(declared).length > 0 && { declared }) }
}

function unreadableNote({ name, unreadable }: NumberColumn): string[] {
  if (unreadable.length === 0) return []
  const cells = unreadable.slice(0, 5).map(({ row, text }) => `${excerpt(text)} in row ${row + 1}`)
  const more = unreadable.length > cells.length ? ', and more' : ''
  return [
    `"${name}" has ${counted(unreadable.length, 'unreadable cell')}, counted as missing: ${cells.join(', ')}${more}.`,
  ]
}

/** Points out "adam" beside "Adam", which only the user can know to be one level. */
function spellingNote({ name, levels }: TextColumn): string[] {
  const spellings = new Map<string, string>()
  for (const level of levels.length <= LEVELS_COMPARED ? levels : []) {
    const key = level
      .normalize('NFKC')
      .toLowerCase()
      .replace(/\s|\.$/g, '')
    const other = spellings.get(key)
    if (other)
      return [`"${name}" has both ${excerpt(other)} and ${excerpt(level)}. They count as different levels.`]
    spellings.set(key, level)
  }
  return []
}

/** Among words, "NA" may be North America. */
function codeNote({ name, levels }: TextColumn): string[] {
  const code = ['NA', 'N/A', '#N/A', 'NaN', 'nan', 'null', '?', '*'].find((text) => levels.includes(text))
  return code
    ? [`In "${name}", "${code}" is kept as a level. Declare it a missing code if it is one (--na).`]
    : []
}

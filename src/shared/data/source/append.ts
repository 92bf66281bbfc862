import { InputError } from '../../errors.ts'
import { isMissingCode, unitFactor } from './numerals.ts'
import { abridged, counted } from '../../text.ts'
import { cellAt, missingIn } from './cells.ts'
import type { Column, NumberColumn, Source, Table, TextColumn } from './source.ts'

/** One table's share of a stacked column, which that table may lack. */
interface Part {
  start: number
  rows: number
  column?: Column
}

const someOf = (names: string[]): string =>
  abridged(
    names.map((name) => `"${name}"`),
    6,
  )

function stackText(name: string, parts: Part[], rows: number): TextColumn {
  const codes = new Int32Array(rows).fill(-1)
  const levels = new Map<string, number>()
  for (const { start, rows: count, column } of parts)
    for (let row = 0; column && row < count; row++) {
      const text = cellAt(column, row)
      if (text && !levels.has(text)) levels.set(text, levels.size)
      if (text) codes[start + row] = levels.get(text)!
    }
  return { type: 'text', name, codes, levels: [...levels.keys()] }
}

function stackNumbers(name: string, parts: Part[], rows: number): NumberColumn {
  const stacked: NumberColumn = {
    type: 'number',
    name,
    values: new Float64Array(rows).fill(NaN),
    unreadable: [],
  }
  for (const { start, rows: count, column } of parts) {
    if (column?.type === 'number') {
      if (column.unit) stacked.unit ??= column.unit
      const factor = column.unit ? unitFactor(column.unit, stacked.unit!) : 1
      if (Number.isNaN(factor))
        throw new InputError(
          `"${name}" is in ${stacked.unit} in one file and ${column.unit} in another. Use one unit.`,
        )
      stacked.values.set(factor === 1 ? column.values : column.values.map((value) => value * factor), start)
      for (const { row, text } of column.unreadable) stacked.unreadable.push({ row: start + row, text })
    } else
      for (let row = 0; column && row < count; row++) {
        const text = cellAt(column, row)
        if (text && Number.isFinite(Number(text))) stacked.values[start + row] = Number(text)
        else if (!isMissingCode(text)) stacked.unreadable.push({ row: start + row, text })
      }
  }
  return stacked
}

/** Where files disagree on a column's type, the one with more values wins, so that a file of timeouts stays among numbers. */
function stackColumn(name: string, parts: Part[], rows: number): Column {
  const valuesOf = (type: Column['type']): number =>
    parts.reduce(
      (sum, { column, rows: count }) => sum + (column?.type === type ? count - missingIn(column) : 0),
      0,
    )
  const words = valuesOf('text')
  return words > 0 && words > valuesOf('number')
    ? stackText(name, parts, rows)
    : stackNumbers(name, parts, rows)
}

function tablesOf(sources: Source[]): Table[] {
  const tables = sources.filter((source) => source.kind === 'table')
  if (tables.length < sources.length)
    throw new InputError(
      'A published matrix has no rows to join to others. Open it as a data set of its own.',
    )
  return tables
}

/** Matches columns by name. A column that a table lacks is missing in its rows. */
function stack(tables: Table[], labels: string[]): Table {
  const byName = tables.map(({ columns }) => new Map(columns.map((column) => [column.name, column])))
  byName.forEach((columns, at) => {
    const strangers = [...columns.keys()].filter((name) => !byName[0].has(name))
    if (columns.size - strangers.length < Math.min(columns.size, byName[0].size) / 2)
      throw new InputError(
        `The columns of ${labels[at]} are not those of ${labels[0]}, which has no ${someOf(strangers)}. Open it as a data set of its own.`,
      )
  })
  let rows = 0
  const starts = tables.map((table) => (rows += table.rows) - table.rows)
  const columns = [...new Set(byName.flatMap((named) => [...named.keys()]))].map((name) => {
    const parts = tables.map((table, at): Part => ({
      start: starts[at],
      rows: table.rows,
      column: byName[at].get(name),
    }))
    return stackColumn(name, parts, rows)
  })
  return { kind: 'table', rows, columns }
}

/** More runs after those of a data set. Earlier rows keep their numbers. */
export function appendSource(earlier: Source, later: Source): Source {
  return stack(tablesOf([earlier, later]), ['the data set', 'the new file'])
}

/** Names the columns of `whole` that `part`, called `label`, did not have. */
function lackingNote(whole: Table, part: Table, label: string): string[] {
  const own = new Set(part.columns.map(({ name }) => name))
  const lacking = whole.columns.map(({ name }) => name).filter((name) => !own.has(name))
  return lacking.length ? [`${label} has no ${someOf(lacking)}. Its rows count as missing there.`] : []
}

/** What to tell the user of `appendSource(earlier, later)`, which gave `whole`. */
export function appendNotes(earlier: Source, later: Source, whole: Source): string[] {
  const [before, added, after] = tablesOf([earlier, later, whole])
  return [
    `${counted(added.rows, 'row was', 'rows were')} appended after row ${before.rows}.`,
    ...lackingNote(after, added, 'The appended file'),
    ...lackingNote(after, before, 'The earlier file'),
  ]
}

/** Several files as one table, with a last column that names each row's file. */
export function stackFiles(sources: Source[], files: string[]): { source: Table; notes: string[] } {
  const tables = tablesOf(sources)
  const stacked = stack(tables, files)
  const { rows, columns } = stacked
  const names = columns.map(({ name }) => name)
  const notes = tables.flatMap((table, at) => lackingNote(stacked, table, files[at]))
  let name = 'file'
  while (names.includes(name)) name = `source ${name}`
  const levels = [...new Set(files)]
  const codes = new Int32Array(rows)
  let start = 0
  tables.forEach((table, at) => codes.fill(levels.indexOf(files[at]), start, (start += table.rows)))
  return {
    source: { kind: 'table', rows, columns: [...columns, { type: 'text', name, codes, levels }] },
    notes,
  }
}

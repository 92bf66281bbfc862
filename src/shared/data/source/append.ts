import { InputError } from '../../errors.ts'
import { abridged, counted } from '../../text.ts'
import { joinTables } from './join.ts'
import type { Source, Table } from './source.ts'

const someOf = (names: string[]): string =>
  abridged(
    names.map((name) => `"${name}"`),
    6,
  )

function tablesOf(sources: Source[]): Table[] {
  const tables = sources.filter((source) => source.kind === 'table')
  if (tables.length < sources.length)
    throw new InputError(
      'A published matrix has no rows to join to others. Open it as a data set of its own.',
    )
  return tables
}

/** Matches columns by name. A column that a table lacks is missing in its rows. */
function stack(tables: Table[], labels: string[], notes?: string[]): Table {
  const byName = tables.map(({ columns }) => new Map(columns.map((column) => [column.name, column])))
  byName.forEach((columns, at) => {
    const strangers = [...columns.keys()].filter((name) => !byName[0].has(name))
    if (columns.size - strangers.length < Math.min(columns.size, byName[0].size) / 2)
      throw new InputError(
        `The columns of ${labels[at]} are not those of ${labels[0]}, which has no ${someOf(strangers)}. Open it as a data set of its own.`,
      )
  })
  return joinTables(tables, notes)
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
  const notes: string[] = []
  const stacked = stack(tables, files, notes)
  const { rows, columns } = stacked
  const names = columns.map(({ name }) => name)
  notes.unshift(...tables.flatMap((table, at) => lackingNote(stacked, table, files[at])))
  let name = 'file'
  while (names.includes(name)) name = `source ${name}`
  const levels = [...new Set(files)]
  const codes = new Int32Array(rows)
  let start = 0
  tables.forEach((table, at) => codes.fill(levels.indexOf(files[at]), start, (start += table.rows)))
  return {
    source: { ...stacked, columns: [...columns, { type: 'text', name, codes, levels }] },
    notes,
  }
}

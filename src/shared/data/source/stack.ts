/** Several files as one table, with a column that names each row's file. */
import { InputError } from '../../errors.ts'
import { abridged, freeName } from '../../text.ts'
import { joinTables } from './join.ts'
import type { Source, Table, TextColumn } from './source.ts'

/** A table, and what to call its file. */
export type Labelled = [table: Table, label: string]

export function tableToJoin(source: Source): Table {
  if (source.kind === 'table') return source
  throw new InputError('A published matrix has no rows to join to others. Open it as a data set of its own.')
}

/** Without that which names the files. */
export function ownNames({ columns, fileColumn }: Table): string[] {
  return columns.flatMap(({ name }) => (name === fileColumn ? [] : name))
}

export function someOf(names: readonly string[]): string {
  return abridged(
    names.map((name) => `"${name}"`),
    6,
  )
}

/** Refuses a file that has under half of its columns, and of the first one's, in common with that. */
export function checkAlike(
  first: readonly string[],
  other: readonly string[],
  labels: [string, string],
): void {
  const known = new Set(first)
  const strangers = other.filter((name) => !known.has(name))
  if (other.length - strangers.length < Math.min(other.length, known.size) / 2)
    throw new InputError(
      `The columns of ${labels[1]} are not those of ${labels[0]}, which has no ${someOf(strangers)}. Open it as a data set of its own.`,
    )
}

export function lackingNote(label: string, lacking: readonly string[]): string[] {
  return lacking.length > 0 ? [`${label} has no ${someOf(lacking)}. Its rows count as missing there.`] : []
}

/** A table that has a column of files keeps its names, and any other takes its label. No two parts share a name. */
function fileColumnOf(parts: readonly Labelled[], name: string, rows: number): TextColumn {
  const codes = new Int32Array(rows)
  const levels = new Set<string>()
  let start = 0
  for (const [{ columns, fileColumn, rows: count }, label] of parts) {
    const own = columns.find((column): column is TextColumn => column.name === fileColumn)
    const first = levels.size
    for (const file of own?.levels ?? [label]) levels.add(freeName(file, levels))
    for (let row = 0; row < count; row++) codes[start++] = first + (own?.codes[row] ?? 0)
  }
  return { type: 'text', name, codes, levels: [...levels] }
}

/** Joins the tables' own columns, and adds a last one for their files. It avoids the names that are `taken`. */
export function stack(parts: readonly Labelled[], notes: string[], taken: readonly string[] = []): Table {
  const joined = joinTables(
    parts.map(([table]) => ({
      ...table,
      columns: table.columns.filter(({ name }) => name !== table.fileColumn),
    })),
    notes,
  )
  const names = new Set([...ownNames(joined), ...taken])
  let name = parts[0][0].fileColumn ?? 'file'
  while (names.has(name)) name = `source ${name}`
  return { ...joined, columns: [...joined.columns, fileColumnOf(parts, name, joined.rows)], fileColumn: name }
}

/** Matches columns by name. A column that a file lacks is missing in its rows. */
export function stackFiles(sources: Source[], files: string[]): { source: Table; notes: string[] } {
  const parts = sources.map((source, at): Labelled => [tableToJoin(source), files[at]])
  for (const [table, file] of parts) checkAlike(ownNames(parts[0][0]), ownNames(table), [files[0], file])
  const notes: string[] = []
  const source = stack(parts, notes)
  const lacking = parts.flatMap(([table, file]) => {
    const own = new Set(ownNames(table))
    return lackingNote(
      file,
      ownNames(source).filter((name) => !own.has(name)),
    )
  })
  return { source, notes: [...lacking, ...notes] }
}

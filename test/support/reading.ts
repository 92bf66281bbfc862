import { readFiles } from '#main/files/read.ts'
import type { ReadOptions } from '#shared/data/columns/reading.ts'
import type { Source } from '#shared/data/source/source.ts'
import { soloWork } from '#shared/work.ts'
import { scratchFiles } from './cli.ts'

/** Each column's name and values, with null where one is missing. */
export function columnsOf(source: Source): [string, (string | number | null)[]][] {
  if (source.kind !== 'table') throw new Error('The file was read as a matrix.')
  return source.columns.map((column) => [
    column.name,
    column.type === 'text'
      ? Array.from(column.codes, (code) => column.levels[code] ?? null)
      : Array.from(column.values, (value) => (Number.isNaN(value) ? null : value)),
  ])
}

export async function readPaths(paths: string[], options: ReadOptions = {}) {
  const { source, notes } = await readFiles(paths, options, soloWork())
  const entries = source.kind === 'table' ? columnsOf(source) : []
  return { source, notes: notes.join('\n'), entries, columns: Object.fromEntries(entries) }
}

/** Call at the top of a test file. `read` puts its content in a file and reads that. */
export function scratchReader() {
  const file = scratchFiles()
  const read = (content: string | Uint8Array, options?: ReadOptions) =>
    readPaths([file('log.txt', content)], options)
  return { file, read }
}

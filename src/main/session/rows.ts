/**
 * Each row of a session carries a CRC-32 of its other values, since SQLite notices damage to its own structures but
 * not to what they hold. Rows from a file of format 1 have none until it is next opened for writing.
 */
import { crc32 } from 'node:zlib'
import type { Database } from 'better-sqlite3'

export interface Rows {
  workspace: { id: 1; json: string }
  chunks: { owner: string; position: number; bytes: Uint8Array }
  sources: { id: string; chunks: string }
  runs: {
    id: number
    source_id: string
    header: string
    ranked_count: number
    explored_count: number
    result_chunks: string
    explored_chunks: string
  }
}

export type Table = keyof Rows

export const TABLES: readonly Table[] = ['workspace', 'sources', 'runs', 'chunks']

/** Over the values in the order of their columns' names: a blob as it is, and any other as JSON. */
export function checksumOf(row: object): number {
  return Object.entries(row)
    .filter(([column]) => column !== 'checksum')
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .reduce((sum, [, value]) => crc32(value instanceof Uint8Array ? value : JSON.stringify(value), sum), 0)
}

export function isIntact(row: object): boolean {
  const { checksum = null } = row as { checksum?: unknown }
  return checksum === null || checksum === checksumOf(row)
}

/** Adds a row, or replaces the one with its key. */
export function putRow<Name extends Table>(database: Database, table: Name, row: Rows[Name]): void {
  const values = { ...row, checksum: checksumOf(row) }
  const columns = Object.keys(values)
  database
    .prepare(
      `REPLACE INTO ${table} (${columns.join()}) VALUES (${columns.map((column) => `:${column}`).join()})`,
    )
    .run(values)
}

import { createReadStream, statSync } from 'node:fs'
import { CHUNK_BYTES } from './packing.ts'

/** SQLite locks these bytes of a file and stores nothing in them. On Windows, reading locked bytes fails. */
const LOCK = { start: 2 ** 30, length: 512 }

/** The bytes of a database file that a connection has open. */
export async function* databaseBytes(path: string): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path, { start: 0, end: LOCK.start - 1, highWaterMark: CHUNK_BYTES })
  if (statSync(path).size <= LOCK.start) return
  yield new Uint8Array(LOCK.length)
  yield* createReadStream(path, { start: LOCK.start + LOCK.length, highWaterMark: CHUNK_BYTES })
}

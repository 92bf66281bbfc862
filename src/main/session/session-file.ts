import { rmSync } from 'node:fs'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Database } from 'better-sqlite3'
import { type Access, Connection, requireUnused } from './connection.ts'
import { databaseBytes } from './database-bytes.ts'
import { damaged, explained } from './faults.ts'
import { CHUNK_BYTES, gather } from './packing.ts'
import { Draft } from './replace-file.ts'
import { checksumOf, isIntact, putRow, type Rows, type Table, TABLES } from './rows.ts'
import { migrate } from './schema.ts'

/** A `.sewall` file as storage: its checked rows, its chunks, and its move to a copy. `Session` says what they hold. */
export class SessionFile {
  private connection: Connection
  private commits = 0
  private closed = false

  constructor(path: string, access: Access) {
    this.connection = new Connection(path, access)
  }

  get path(): string {
    return this.connection.path
  }

  isAt(path: string): boolean {
    return this.connection.isAt(path)
  }

  addChunk(owner: string, position: number, bytes: Uint8Array): void {
    this.write((database) => putRow(database, 'chunks', { owner, position, bytes }))
  }

  chunk(owner: string, position: number): Uint8Array {
    const [row] = this.rows('chunks', 'WHERE owner = ? AND position = ?', owner, position)
    if (!row) throw damaged('part of its contents is missing', this.path)
    return row.bytes
  }

  async dropChunks(owners: string[]): Promise<void> {
    const last = 'DELETE FROM chunks WHERE rowid = (SELECT max(rowid) FROM chunks WHERE owner = ?)'
    for (const owner of owners)
      do await nextTurn()
      while (!this.closed && this.write((database) => database.prepare(last).run(owner)).changes > 0)
  }

  /** One row in each turn, so that a large session of format 1 opens as quickly as any other. */
  async addMissingChecksums(): Promise<void> {
    for (const table of TABLES)
      while (!this.closed) {
        const [row] = this.all<{ place: number }>(
          `SELECT rowid AS place, * FROM ${table} WHERE checksum IS NULL LIMIT 1`,
        )
        if (!row) break
        const { place, ...values } = row
        const update = `UPDATE ${table} SET checksum = ? WHERE rowid = ?`
        this.write((database) => database.prepare(update).run(checksumOf(values), place))
        await nextTurn()
      }
  }

  /** Goes on in a copy at `path`, which replaces whatever is there only once it is whole. */
  async saveAs(path: string): Promise<void> {
    if (this.isAt(path)) return
    requireUnused(path)
    const draft = new Draft(path)
    try {
      for (let copied = -1; copied !== this.commits;) {
        copied = this.commits
        await draft.write(async (file) => {
          for await (const bytes of this.fileBytes()) await file.writeFile(bytes)
        })
        if (copied !== this.commits) continue
        requireUnused(path)
        // SQLite would roll a journal that some earlier file left here into the copy.
        rmSync(`${path}-journal`, { force: true })
        await draft.commit()
      }
      if (this.closed) return
      const connection = new Connection(path, 'write')
      this.connection.close()
      this.connection = connection
      this.write(migrate)
    } catch (error) {
      this.connection.relock()
      throw explained(error, path)
    } finally {
      draft.discard()
    }
  }

  close(): void {
    this.closed = true
    this.connection.close()
  }

  protected all<Row>(sql: string, ...values: (string | number)[]): Row[] {
    return this.connection.read((database) => database.prepare(sql).all(...values) as Row[])
  }

  /** Whole rows, each held against its checksum. */
  protected rows<Name extends Table>(table: Name, clause = '', ...values: (string | number)[]): Rows[Name][] {
    const rows = this.all<Rows[Name]>(`SELECT * FROM ${table} ${clause}`, ...values)
    if (!rows.every(isIntact)) throw damaged('part of it has changed since it was saved', this.path)
    return rows
  }

  protected write<Value>(change: (database: Database) => Value): Value {
    this.commits++
    return this.connection.write(change)
  }

  /** `length` reads no blob, so this is quick whatever the size. */
  protected sizeOf(owner: string): number {
    const chunks = this.all<{ position: number; size: number }>(
      'SELECT position, length(bytes) AS size FROM chunks WHERE owner = ? ORDER BY position',
      owner,
    )
    const whole = chunks.every(
      ({ position, size }, index) =>
        position === index && (index < chunks.length - 1 ? size === CHUNK_BYTES : size <= CHUNK_BYTES),
    )
    if (!whole || chunks.length === 0) throw damaged('part of its contents is missing', this.path)
    return chunks.reduce((sum, { size }) => sum + size, 0)
  }

  protected bytesOf(owner: string): Promise<Uint8Array> {
    return gather(new ArrayBuffer(this.sizeOf(owner)), async (position) => {
      if (position > 0) await nextTurn()
      return this.chunk(owner, position)
    })
  }

  /** A file that was moved or deleted while open can be reached only through the connection. */
  private fileBytes(): AsyncIterable<Uint8Array> | Uint8Array[] {
    return this.isAt(this.path)
      ? databaseBytes(this.path)
      : [this.connection.read((database) => database.serialize())]
  }
}

import { existsSync, realpathSync, statSync } from 'node:fs'
import Sqlite, { type Database } from 'better-sqlite3'
import { InputError } from '#shared/errors.ts'
import { damaged, explained, InUseError, ReadOnlyError } from './faults.ts'
import { checkHeader } from './header.ts'
import { identityOf } from './identity.ts'
import { checkFolderWritable, Draft } from './replace-file.ts'
import { formatOf, layoutOf, migrate, migrations } from './schema.ts'

export type Access = 'read' | 'write'

/** Readers and commits wait this long for each other. */
const PATIENCE_MS = 3000

/** A commit survives a power cut: EXTRA syncs the journal's removal too, and fullfsync empties a Mac's drive cache. */
const DURABLE = 'PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON'

/**
 * The files that this process writes. Closing any descriptor of a file drops the process's POSIX locks on it,
 * so nothing but SQLite may open one of these.
 */
const held = new Set<string>()

/**
 * A checked connection to a session's file. A writer is always inside `BEGIN IMMEDIATE`: that keeps other
 * writers out and lets readers in, and the system lets go of it when the process dies.
 */
export class Connection {
  readonly path: string
  private readonly database: Database
  private readonly identity: string
  private readonly access: Access

  constructor(path: string, access: Access) {
    requireNodeApi()
    try {
      this.path = realpathSync(path)
      this.identity = identityOf(path)!
      this.access = access
      if (!held.has(this.identity)) checkHeader(path)
      else if (access === 'write') throw new InUseError(path)
      this.database = connect(this.path, access)
    } catch (error) {
      throw explained(error, path)
    }
    if (access === 'write') held.add(this.identity)
  }

  isAt(path: string): boolean {
    return identityOf(path) === this.identity
  }

  read<Value>(query: (database: Database) => Value): Value {
    try {
      return query(this.database)
    } catch (error) {
      throw explained(error, this.path)
    }
  }

  /** One transaction. It is on the disk when this returns. */
  write<Value>(change: (database: Database) => Value): Value {
    return this.read((database) => {
      if (this.access === 'read' || !database.inTransaction) throw new InUseError(this.path)
      try {
        const value = change(database)
        database.exec('COMMIT')
        return value
      } finally {
        database.exec(relocking(database))
      }
    })
  }

  /** Takes the lock again after something other than SQLite has read the file. */
  relock(): void {
    if (this.access === 'write' && this.database.open) this.write(() => {})
  }

  close(): void {
    this.database.close()
    if (this.access === 'write') held.delete(this.identity)
  }
}

export function checkCreatable(path: string): void {
  requireNodeApi()
  checkFolderWritable(path)
}

/** The file appears whole, so that a kill cannot leave an empty one behind. */
export function createSessionFile(path: string): void {
  checkCreatable(path)
  const draft = new Draft(path)
  try {
    const database = new Sqlite(draft.path)
    try {
      database.exec(`${DURABLE}; PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL`)
      migrate(database)
    } finally {
      database.close()
    }
    if (!existsSync(path)) draft.commitNow()
  } catch (error) {
    throw explained(error, path)
  } finally {
    draft.discard()
  }
}

/** Refuses a file that a window or a command has open as a session, before anything replaces it. */
export function requireUnused(path: string): void {
  const identity = identityOf(path)
  if (identity === undefined) return
  if (held.has(identity)) throw new InUseError(path)
  try {
    new Connection(path, 'write').close()
  } catch (error) {
    if (error instanceof InUseError) throw error
  }
}

/** On an older Node, loading SQLite kills the process. Electron comes with a build that suits it. */
function requireNodeApi(): void {
  if (!process.versions.electron && Number(process.versions.napi) < 10)
    throw new InputError(
      `Sessions need Node 22.14 or later, and this is Node ${process.versions.node}. ` +
        'Upgrade Node, or run the command without a session.',
    )
}

function connect(path: string, access: Access): Database {
  // A reader opens for writing too, where it may: only that rolls back what a killed writer left.
  const database = new Sqlite(path, { fileMustExist: true, timeout: PATIENCE_MS })
  try {
    database.exec(
      `${DURABLE}; PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; PRAGMA secure_delete = FAST`,
    )
    database.transaction(() => checkWhole(database, path))()
    if (access === 'write') lockForWriting(database, path)
    return database
  } catch (error) {
    database.close()
    throw error
  }
}

/** SQLite opens a read-only file without a word, and permissions do not tell on a share, so a write is tried. */
function lockForWriting(database: Database, path: string): void {
  database.exec('PRAGMA busy_timeout = 0; BEGIN IMMEDIATE')
  try {
    database.pragma(`user_version = ${formatOf(database)}`)
  } catch (error) {
    // A session on a full disk still opens, and says so when it has something to save.
    if (explained(error, path) instanceof ReadOnlyError) throw error
  }
  database.exec(`${relocking(database)}; PRAGMA busy_timeout = ${PATIENCE_MS}`)
}

function relocking(database: Database): string {
  return database.inTransaction ? 'ROLLBACK; BEGIN IMMEDIATE' : 'BEGIN IMMEDIATE'
}

/** A stranger's file could hold triggers or views, which would run as it is read or written. */
function checkWhole(database: Database, path: string): void {
  const expected = new Sqlite(':memory:')
  migrate(expected, migrations.slice(0, formatOf(database)))
  const layout = layoutOf(expected)
  expected.close()
  if (formatOf(database) < 1 || layoutOf(database) !== layout)
    throw damaged("its tables are not Sewall's", path)
  const [pages, pageSize] = ['page_count', 'page_size'].map((name) => database.pragma(name, { simple: true }))
  if (statSync(path).size < Number(pages) * Number(pageSize)) throw damaged('the file is cut short', path)
  // A row that has dropped out of its page has no checksum to fail. Chunks are counted when they are read.
  for (const table of ['sources', 'runs'])
    if (database.pragma(`quick_check(${table})`, { simple: true }) !== 'ok')
      throw damaged('part of its contents is missing', path)
}

/** The first bytes of a file, read without SQLite, which would replay or merge somebody else's journal. */
import { closeSync, openSync, readSync } from 'node:fs'
import { basename } from 'node:path'
import { InputError } from '#shared/errors.ts'
import { APPLICATION_ID, migrations } from './schema.ts'

/** Undefined unless it is a database. The offsets are those of SQLite's file format. */
function headerOf(path: string): { application: number; format: number } | undefined {
  const header = Buffer.alloc(100)
  const file = openSync(path, 'r')
  try {
    readSync(file, header)
  } finally {
    closeSync(file)
  }
  if (header.toString('latin1', 0, 16) !== 'SQLite format 3\0') return undefined
  return { application: header.readUInt32BE(68), format: header.readUInt32BE(60) }
}

export function isSessionFile(path: string): boolean {
  return headerOf(path)?.application === APPLICATION_ID
}

export function checkHeader(path: string): void {
  const header = headerOf(path)
  const name = `"${basename(path)}"`
  if (!header) throw new InputError(`${name} is not a Sewall session. Choose a file that Sewall saved.`)
  if (header.application !== APPLICATION_ID)
    throw new InputError(`${name} is another program's database, not a Sewall session. It was left as it is.`)
  if (header.format > migrations.length)
    throw new InputError(
      `${name} was saved by a newer Sewall (format ${header.format}; this one reads up to ${migrations.length}). ` +
        'Update Sewall to open it.',
    )
}

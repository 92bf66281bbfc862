import { basename } from 'node:path'
import { InputError } from '#shared/errors.ts'

/** The file or its folder cannot be changed. */
export class ReadOnlyError extends InputError {}

export function damaged(detail: string, path?: string): InputError {
  const name = path === undefined ? 'The session' : `"${basename(path)}"`
  return new InputError(`${name} is damaged: ${detail}. Open a backup copy, or start again from the log.`)
}

export class InUseError extends InputError {
  constructor(path: string) {
    super(
      `"${basename(path)}" is open in another Sewall window or command. Close it there, or choose another file.`,
    )
  }
}

/** Turns a failure of SQLite or the file system into what the user can do about it. Others pass unchanged. */
export function explained(error: unknown, path: string): unknown {
  const code = error instanceof Error && 'code' in error ? String(error.code) : ''
  const name = `"${basename(path)}"`
  if (/^(SQLITE_FULL|SQLITE_IOERR_(WRITE|FSYNC)|ENOSPC|EDQUOT|EFBIG)$/.test(code))
    return new InputError(
      `${name} could not be written: the disk is full. Free some space, or save it somewhere else.`,
    )
  if (/^(SQLITE_READONLY_DBMOVED|ENOENT|ENOTDIR)$/.test(code))
    return new InputError(`${name} or its folder was not found. It may have been moved or deleted.`)
  if (/^(SQLITE_READONLY|SQLITE_CANTOPEN|SQLITE_PERM|EACCES|EPERM|EROFS)/.test(code))
    return new ReadOnlyError(`${name} or its folder is read-only. Choose a folder that you can write to.`)
  if (code === 'EISDIR') return new InputError(`${name} is a folder. Choose a file.`)
  if (code.startsWith('SQLITE_BUSY')) return new InUseError(path)
  if (/^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(code))
    return damaged('part of the file is missing or unreadable', path)
  return error
}

import { randomUUID } from 'node:crypto'
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, extname, join } from 'node:path'
import { z } from 'zod'
import type { RecentSession } from '#shared/tasks/protocol.ts'
import { Session } from '../session/session.ts'

export const SESSION_EXTENSION = '.sewall'

const RECENT_LIMIT = 10

export type Entry = Omit<RecentSession, 'token'> & { path: string }

export function isSessionPath(path: string): boolean {
  return extname(path).toLowerCase() === SESSION_EXTENSION
}

/** What the app remembers: untitled sessions, which it keeps in its own folder, recent ones, and the last folder. */
export class Library {
  /** Holds pasted tables while they are imported. It is emptied at each start and end. */
  readonly pasteFolder: string
  private readonly untitledFolder: string
  private readonly recentFile: string
  private readonly folderFile: string
  private readonly names = new Map<string, string>()

  constructor(folder: string) {
    mkdirSync(join(folder, 'untitled'), { recursive: true })
    this.untitledFolder = realpathSync(join(folder, 'untitled'))
    this.recentFile = join(folder, 'recent.json')
    this.folderFile = join(folder, 'last-folder.json')
    this.pasteFolder = join(folder, 'pasted')
    this.clearPasted()
  }

  clearPasted(): void {
    rmSync(this.pasteFolder, { recursive: true, force: true })
  }

  untitledPath(): string {
    return join(this.untitledFolder, randomUUID() + SESSION_EXTENSION)
  }

  isUntitled(path: string): boolean {
    return dirname(path) === this.untitledFolder
  }

  /** An untitled session goes by its first data set. */
  nameOf(session: Session): string {
    if (!this.isUntitled(session.path)) return basename(session.path, SESSION_EXTENSION)
    return session.workspace().contents.dataSets[0]?.name ?? 'Untitled'
  }

  remember(path: string): void {
    if (!this.isUntitled(path)) this.saveRecent([path, ...this.recent().filter((other) => other !== path)])
  }

  /** Where the user last opened or saved a file, if that is still there. */
  lastFolder(): string | undefined {
    return readPaths(this.folderFile).find((folder) => existsSync(folder))
  }

  rememberFolderOf(path: string): void {
    if (!this.isUntitled(path)) savePaths(this.folderFile, [dirname(path)])
  }

  clearRecent(): void {
    this.saveRecent([])
  }

  /** Deletes an untitled session, and forgets any other. */
  discard(path: string): void {
    if (this.isUntitled(path)) for (const file of [path, `${path}-journal`]) rmSync(file, { force: true })
    else this.saveRecent(this.recent().filter((other) => other !== path))
  }

  /** The latest drafts that are not open, and the recent sessions, latest first. */
  entries(isOpen: (path: string) => boolean): Entry[] {
    const untitled = readdirSync(this.untitledFolder)
      .map((file) => join(this.untitledFolder, file))
      .filter((path) => isSessionPath(path) && !isOpen(path))
    const entries: Entry[] = []
    let drafts = 0
    for (const { path, modifiedAt } of latestFirst([...untitled, ...this.recent()])) {
      const unsaved = this.isUntitled(path)
      if (unsaved && drafts === RECENT_LIMIT) continue
      const name = unsaved ? this.draftName(path, modifiedAt) : basename(path, SESSION_EXTENSION)
      if (name === undefined) continue
      if (unsaved) drafts++
      entries.push({ path, name, folder: unsaved ? '' : dirname(path), modifiedAt, unsaved })
    }
    return entries
  }

  /** Undefined for an empty draft that a crash left behind, which is cleared away. */
  private draftName(path: string, modifiedAt: string): string | undefined {
    const key = `${path} ${modifiedAt}`
    if (this.names.has(key)) return this.names.get(key)
    try {
      const session = new Session(path, 'read')
      const name = session.isEmpty() ? undefined : this.nameOf(session)
      session.close()
      if (name === undefined) this.discard(path)
      else this.names.set(key, name)
      return name
    } catch {
      // It is still offered, and opening it will say what is wrong.
      return 'Untitled'
    }
  }

  private recent(): string[] {
    return readPaths(this.recentFile)
  }

  private saveRecent(paths: string[]): void {
    savePaths(this.recentFile, paths.slice(0, RECENT_LIMIT))
  }
}

function readPaths(file: string): string[] {
  try {
    return z.array(z.string()).parse(JSON.parse(readFileSync(file, 'utf8')))
  } catch {
    return []
  }
}

function savePaths(file: string, paths: string[]): void {
  try {
    writeFileSync(file, JSON.stringify(paths))
  } catch (error) {
    // These are a convenience: a full disk must not keep a session from opening.
    console.error(error)
  }
}

function latestFirst(paths: string[]): { path: string; modifiedAt: string }[] {
  return paths
    .filter((path) => existsSync(path))
    .map((path) => ({ path, modifiedAt: statSync(path).mtime.toISOString() }))
    .sort((one, other) => other.modifiedAt.localeCompare(one.modifiedAt))
}

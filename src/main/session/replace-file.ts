import { randomUUID } from 'node:crypto'
import { accessSync, constants, existsSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { type FileHandle, open, writeFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import stubborn from 'stubborn-fs'
import { InputError } from '#shared/errors.ts'
import { explained } from './faults.ts'
import { isSessionFile } from './header.ts'

/** On Windows, a virus scanner or an indexer holds a file for a moment after it is written. */
const RETRIES = { timeout: 3000, interval: 100 }

/** A file that is written beside its target and then renamed, so that a failure leaves the target as it was. */
export class Draft {
  readonly path: string
  private readonly target: string

  constructor(target: string) {
    this.target = existsSync(target) ? realpathSync(target) : target
    this.path = join(dirname(this.target), `.sewall-${randomUUID()}.tmp`)
  }

  /** Writes it all the way to the disk. It is no more widely readable than the file that it replaces. */
  async write(fill: (file: FileHandle) => Promise<unknown>): Promise<void> {
    const existing = statSync(this.target, { throwIfNoEntry: false })
    if (existing?.isFile() === false)
      throw new InputError(`"${basename(this.target)}" is not a file. Choose another name.`)
    if (existing) accessSync(this.target, constants.W_OK)
    const file = await open(this.path, 'w', existing?.mode)
    try {
      await fill(file)
      await file.sync()
    } finally {
      await file.close()
    }
  }

  /** Puts it in the target's place, so that it is still there after a power cut. */
  async commit(): Promise<void> {
    await stubborn.retry.rename(RETRIES)(this.path, this.target)
    // Windows, and some network drives, cannot sync a folder.
    const folder = await open(dirname(this.target)).catch(() => undefined)
    await folder?.sync().catch(() => {})
    await folder?.close()
  }

  /** For a file that holds nothing of the user's yet. */
  commitNow(): void {
    stubborn.retry.renameSync(RETRIES)(this.path, this.target)
  }

  discard(): void {
    if (existsSync(this.path)) rmSync(this.path, { recursive: true, maxRetries: 3 })
  }
}

/** Tries it, since on Windows and on network drives a folder's permissions do not tell. */
export function checkFolderWritable(path: string): void {
  const draft = new Draft(path)
  try {
    writeFileSync(draft.path, '')
  } catch (error) {
    throw explained(error, path)
  } finally {
    draft.discard()
  }
}

export function refuseSession(path: string): void {
  if (existsSync(path) && isSessionFile(path))
    throw new InputError(
      `"${basename(path)}" is a Sewall session, which an export would destroy. Choose another name.`,
    )
}

/** Writes an export whole or not at all, and never in place of a session. */
export async function replaceFile(path: string, content: string | Uint8Array): Promise<void> {
  let draft: Draft | undefined
  try {
    // A pipe or a device, such as /dev/stdout, is written to and not replaced.
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) return await writeFile(path, content)
    refuseSession(path)
    draft = new Draft(path)
    await draft.write((file) => file.writeFile(content))
    await draft.commit()
  } catch (error) {
    throw explained(error, path)
  } finally {
    draft?.discard()
  }
}

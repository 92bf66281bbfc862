import { randomUUID } from 'node:crypto'
import { accessSync, constants, existsSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs'
import { type FileHandle, open, writeFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { InputError } from '#shared/errors.ts'
import { explained } from './faults.ts'
import { isSessionFile } from './header.ts'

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

  commit(): void {
    renameSync(this.path, this.target)
  }

  discard(): void {
    if (existsSync(this.path)) rmSync(this.path)
  }
}

/** Writes an export whole or not at all, and never in place of a session. */
export async function replaceFile(path: string, content: string | Uint8Array): Promise<void> {
  let draft: Draft | undefined
  try {
    const existing = statSync(path, { throwIfNoEntry: false })
    // A pipe or a device, such as /dev/stdout, is written to and not replaced.
    if (existing?.isFile() === false) return await writeFile(path, content)
    if (existing && isSessionFile(path))
      throw new InputError(
        `"${basename(path)}" is a Sewall session, which an export would destroy. Choose another name.`,
      )
    draft = new Draft(path)
    await draft.write((file) => file.writeFile(content))
    draft.commit()
  } catch (error) {
    throw explained(error, path)
  } finally {
    draft?.discard()
  }
}

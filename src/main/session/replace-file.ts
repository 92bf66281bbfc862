import { randomUUID } from 'node:crypto'
import { existsSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs'
import { type FileHandle, open } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { explained } from './faults.ts'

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
    const file = await open(this.path, 'w', statSync(this.target, { throwIfNoEntry: false })?.mode)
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

/** Writes a file whole or not at all. */
export async function replaceFile(path: string, content: string | Uint8Array): Promise<void> {
  const draft = new Draft(path)
  try {
    await draft.write((file) => file.writeFile(content))
    draft.commit()
  } catch (error) {
    throw explained(error, path)
  } finally {
    draft.discard()
  }
}

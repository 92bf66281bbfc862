/** What a command may write over: an earlier output of the same kind, or with --force any file but its inputs. */
import { createReadStream, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { InputError } from '#shared/errors.ts'
import { identityOf } from '../session/identity.ts'
import { checkFolderWritable, refuseSession, replaceFile } from '../session/replace-file.ts'

export interface OutputKind {
  /** As in "is not a report that Sewall wrote". */
  name: string
  /** Whether a file that begins so is one. */
  recognises(start: string): boolean
}

export interface OutputRules {
  kind: OutputKind
  /** The command's inputs and its other outputs. */
  others: readonly (string | undefined)[]
  force?: boolean
}

/** Enough for the header and a few rows of the widest log. */
const START_BYTES = 2 ** 20

/** Call it before the work too, so that a long search does not end in a refusal. */
export async function checkOutput(path: string, { kind, others, force }: OutputRules): Promise<void> {
  if (!statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`The folder of ${path} does not exist. Create it, or name another.`)
  const identity = (file: string): string => identityOf(file) ?? resolve(file)
  if (/\.sewall$/i.test(path))
    throw new InputError(`Writing to ${path} would replace a session, or pass for one. Name another file.`)
  const existing = statSync(resolve(path), { throwIfNoEntry: false })
  if (existing?.isDirectory()) throw new InputError(`"${path}" is a folder. Name a file.`)
  if (existing?.isFile() === false) return
  if (others.some((other) => other !== undefined && identity(other) === identity(path)))
    throw new InputError(
      `${path} is already used by this command, and writing would replace it. Name another file.`,
    )
  refuseSession(path)
  checkFolderWritable(path)
  if (force || !existing?.size) return
  if (!kind.recognises(await text(createReadStream(path, { end: START_BYTES - 1 }))))
    throw new InputError(
      `${path} exists, and Sewall does not recognise it as ${kind.name} that it wrote. ` +
        'Name another file, or add --force to replace it.',
    )
}

export async function writeOutput(
  path: string,
  content: string | Uint8Array,
  rules: OutputRules,
): Promise<void> {
  await checkOutput(path, rules)
  await replaceFile(path, content)
}

/** CSV has no place for a mark, so an earlier output is one with the header and the number of rows of the `next`. */
export function sameTable(name: string, next: string): OutputKind {
  const outline = (table: string): string => {
    const lines = table.slice(0, START_BYTES / 4).split('\r\n')
    return `${table.length < START_BYTES / 4 ? lines.length : 'many'} ${lines[0]}`
  }
  return { name, recognises: (start) => outline(start) === outline(next) }
}

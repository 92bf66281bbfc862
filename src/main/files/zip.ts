/** The logs in a zip archive, which are read as several files are. */

import { type Entry, fromBufferPromise } from 'yauzl'
import { InputError, messageOf } from '#shared/errors.ts'
import { abridged } from '#shared/text.ts'
import { type Contents, contentsOf, wholeBytes } from './contents.ts'
import { checkLimit } from './limits.ts'

const WORKBOOK_PART = /^(?:\[content_types\]\.xml|_rels\/\.rels|xl\/workbook\.xml|mimetype)$/i
/** Folders, and what macOS and editors leave behind. */
const LITTER = /\/$|(?:^|\/)(?:__MACOSX\/|\.[^/]|~\$)/
const PROSE = /(?:^|\/)(?:readme|licen[cs]e|changelog|requirements)[^/]*$/i
/** By how surely they hold a table. Settings and messages often lie beside the tables, as JSON and text. */
const KINDS = [
  /\.(?:csv|tsv|tab|parquet|xlsx|xlsm|ods|lvm)$/,
  /\.(?:jsonl|ndjson)$/,
  /\.json$/,
  /\.(?:txt|dat|log|out|md)$/,
  /$/,
]

function damage(error: unknown): unknown {
  const isOurs = error instanceof InputError
  return isOurs
    ? error
    : new InputError(
        `It is no readable zip archive (${messageOf(error)}). Pack it again, without a password.`,
      )
}

/** Each log with its path in the archive. Undefined where the archive is a workbook, or too damaged to tell. */
export async function logsIn(archive: Contents, notes: string[]): Promise<Map<string, Contents> | undefined> {
  const zip = await fromBufferPromise(await wholeBytes(archive)).catch(() => undefined)
  if (!zip) return undefined
  try {
    const entries: Entry[] = []
    for await (const entry of zip.eachEntry()) {
      if (WORKBOOK_PART.test(entry.fileName)) return undefined
      if (!LITTER.test(entry.fileName)) checkLimit('files', entries.push(entry))
    }
    const ofKind = (kind: RegExp): Entry[] =>
      entries.filter(
        ({ fileName }) => kind.test(fileName.toLowerCase().replace(/\.gz$/, '')) && !PROSE.test(fileName),
      )
    const chosen = KINDS.map(ofKind).find(({ length }) => length > 0)
    if (!chosen) throw new InputError('It is a zip archive with no log in it.')
    const others = entries.filter((entry) => !chosen.includes(entry)).map(({ fileName }) => fileName)
    if (others.length > 0) notes.push(`Left out of the zip archive: ${abridged(others, 5)}.`)
    const logs = new Map<string, Contents>()
    const { compare } = new Intl.Collator('en', { numeric: true })
    let size = 0
    for (const entry of chosen.sort((one, other) => compare(one.fileName, other.fileName))) {
      // yauzl stops an entry that is larger than it declares.
      checkLimit('unpacked', (size += entry.uncompressedSize))
      async function* chunks(): AsyncGenerator<Buffer> {
        try {
          yield* await zip!.openReadStreamPromise(entry)
        } catch (error) {
          throw damage(error)
        }
      }
      logs.set(entry.fileName, await contentsOf({ chunks, close: () => {} }, entry.uncompressedSize))
    }
    return logs
  } catch (error) {
    throw damage(error)
  }
}

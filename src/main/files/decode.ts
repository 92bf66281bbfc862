/** Bytes to text, with one encoding and one decoder for the whole file. */

import { isAscii, isUtf8 } from 'node:buffer'
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js'
import type { Contents } from './contents.ts'

const SAMPLE_BYTES = 1 << 14
/** What chardet gives UTF-8 when nothing speaks for or against it. */
const NO_EVIDENCE = 10

/**
 * Asks chardet whether the file is UTF-8, which it may be in spite of a stray byte. Its other guesses are not
 * taken: on a few names it mistakes Western text for Cyrillic or Japanese.
 */
async function encodingOf(contents: Contents, notes: string[]): Promise<string> {
  let sample = ''
  for await (const chunk of contents.chunks()) {
    if (isAscii(chunk)) continue
    if (!sample && isUtf8(chunk)) return 'utf-8'
    // A log is mostly digits, which say nothing of its encoding.
    sample += chunk.toString('latin1').replace(/([^\x80-\xff]{8})[^\x80-\xff]+/g, '$1')
    if (sample.length > SAMPLE_BYTES) break
  }
  const { analyse } = await import('chardet')
  const utf8 = analyse(Buffer.from(sample, 'latin1')).find(({ name }) => name === 'UTF-8')
  if (utf8 && utf8.confidence > NO_EVIDENCE) return 'utf-8'
  notes.push(
    'It is not UTF-8, and was read as Windows-1252. If letters look wrong, name its encoding (--encoding).',
  )
  return 'windows-1252'
}

/** The text in pieces. `notes` is told of bytes that the encoding does not explain. */
export async function* decode(
  contents: Contents,
  stated?: string,
  notes: string[] = [],
): AsyncGenerator<string> {
  const known = getBOMEncoding(contents.start) ?? stated
  let decoder = known ? new TextDecoder(known) : undefined
  let spoiled = false
  const checked = (text: string): string => {
    const at = spoiled ? -1 : text.indexOf('\uFFFD')
    if (at < 0) return text
    spoiled = true
    const place = /.*\uFFFD.*/.exec(text.slice(Math.max(0, at - 20), at + 20))![0]
    notes.push(
      `Some bytes are not ${decoder!.encoding.toUpperCase()} text and stand as \uFFFD, first in "${place}". Mend them, or name the encoding (--encoding).`,
    )
    return text
  }
  for await (const chunk of contents.chunks()) {
    // ASCII reads the same in both encodings, so the choice can wait for the first other byte.
    if (!decoder && !isAscii(chunk)) decoder = new TextDecoder(await encodingOf(contents, notes))
    yield decoder ? checked(decoder.decode(chunk, { stream: true })) : chunk.toString('latin1')
  }
  const cut = decoder?.decode()
  if (cut) yield checked(cut)
}

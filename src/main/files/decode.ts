/** Bytes to text, with one encoding and one decoder for the whole file. */

import { isAscii, isUtf8 } from 'node:buffer'
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js'
import { listed } from '#shared/text.ts'
import type { Contents } from './contents.ts'

const SAMPLE_BYTES = 1 << 14
/** What chardet gives UTF-8 when nothing speaks for or against it. */
const NO_EVIDENCE = 10

/** Western text has an accent or two at a time, and none of the bytes that Windows-1252 leaves out. */
const NOT_WESTERN = /[\x80-\xff]{4}|[\x81\x8d\x8f\x90\x9d]/
const LATIN = /^(?:ASCII|UTF|ISO-2022|ISO-8859-[129]$|windows-125[02478])/

/**
 * Asks chardet, for which a file may be UTF-8 in spite of a stray byte. On a few names it mistakes Western text for
 * Cyrillic or Japanese, so those guesses count only for text that cannot be Western.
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
  const guesses = analyse(Buffer.from(sample, 'latin1'))
  if (guesses.some(({ name, confidence }) => name === 'UTF-8' && confidence > NO_EVIDENCE)) return 'utf-8'
  const others = NOT_WESTERN.test(sample) ? guesses.filter(({ name }) => !LATIN.test(name)) : []
  const isClear = others[0]?.confidence > Math.max(NO_EVIDENCE, others[1]?.confidence ?? 0)
  const rivals =
    isClear || others.length === 0
      ? ''
      : ` It may be ${listed(
          others.map(({ name }) => name),
          'or',
        )}.`
  const encoding = isClear ? others[0].name : 'Windows-1252'
  notes.push(
    `It is not UTF-8, and was read as ${encoding}.${rivals} If letters look wrong, name its encoding (--encoding).`,
  )
  return encoding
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

/**
 * JSON.parse for text that may be too large to parse at once: `{}` takes 20 times the room of its text. This only
 * follows the brackets, to check the limits and to keep a long list as batches of text until its items are wanted.
 */

import { checkLimit, LONGEST_LIST } from './limits.ts'

/** A list or record with more characters than this is long. */
export const LONG_TEXT = 1_000_000
const PIECE = 1 << 16
/** Lists and records with fewer characters than this each are tiny. */
const TINY = 16

/** A string, or one of the bare words that Python writes for numbers that JSON lacks. */
const BARE_WORDS = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?Infinity|NaN)/g
const FENCE = /^\s*```\w*\s*$/gm

const QUOTE = 34
const COMMA = 44
const OPEN_LIST = 91
const BACKSLASH = 92
const CLOSE_LIST = 93
const LOWER_N = 110
const LOWER_U = 117
const OPEN_RECORD = 123
const CLOSE_RECORD = 125
const TO_CLOSING = CLOSE_LIST - OPEN_LIST

export interface List extends Iterable<unknown> {
  length: number
}

export function isList(value: unknown): value is List {
  return Array.isArray(value) || value instanceof LongList
}

export function parseJson(text: string): unknown {
  const mended = /Infinity|NaN/.test(text)
  return JSON.parse(mended ? text.replace(BARE_WORDS, (all, word) => (word ? `"${word}"` : all)) : text)
}

/** Whole members of a list or record, with the commas between them. */
interface Batch {
  text: string
  position: number
}

/** The text of a long list or record. A string stands in for each long member, which is in `inner` under it. */
interface Long {
  /** Its key in the record that holds it. */
  before: string
  batches: Batch[]
  inner: Map<unknown, unknown>
}

function parseBatch({ text, position }: Batch, brackets: string, inner: Long['inner']): unknown {
  try {
    const members = parseJson(brackets[0] + text + brackets[1]) as Record<string, unknown>
    if (inner.size > 0)
      for (const key of Object.keys(members)) members[key] = inner.get(members[key]) ?? members[key]
    return members
  } catch (error) {
    if (error instanceof SyntaxError)
      error.message = error.message.replace(
        /at position (\d+).*/,
        (_, at) => `near position ${position + +at - 1}`,
      )
    throw error
  }
}

/** How many of a list's items are of each kind. */
interface Items {
  lists: number
  records: number
  nulls: number
}

export class LongList implements List {
  readonly length: number
  readonly items: Items
  readonly #long: Long

  constructor(length: number, items: Items, long: Long) {
    this.length = length
    this.items = items
    this.#long = long
  }

  *[Symbol.iterator](): Generator<unknown> {
    for (const batch of this.#long.batches) yield* parseBatch(batch, '[]', this.#long.inner) as unknown[]
  }
}

/** A list or record that is still open. Positions count from the start of the whole text. */
interface Open extends Items {
  bracket: number
  position: number
  commas: number
  lastComma: number
  /** The lists and records within it, apart from those within long members. */
  parts: number
  long?: Long
}

function opened(bracket: number, position: number): Open {
  return {
    bracket,
    position,
    commas: 0,
    lastComma: -1,
    parts: 0,
    lists: 0,
    records: 0,
    nulls: 0,
    long: undefined,
  }
}

/** Throws SyntaxError where the text is no JSON, as iterating a `LongList` may. */
export class JsonParser {
  /** The first stands for the whole text. */
  readonly #open: Open[] = [{ ...opened(0, 0), long: { before: '', batches: [], inner: new Map() } }]
  /** From the first member of the innermost long list or record that is in no batch yet. */
  #pending = ''
  #pendingAt = 0
  #size = 0
  #inString = false
  #escaped = false
  #previous = 0
  /** The lists and records that were parsed at once, less those that their text can account for. */
  #tinyParts = 0

  write(text: string): void {
    for (let at = 0; at < text.length; at += PIECE) {
      const piece = text.slice(at, at + PIECE)
      this.#pending += piece
      this.#follow(piece)
      checkLimit('document', (this.#size += piece.length))
      this.#batch()
      checkLimit('lineSize', this.#pending.length)
    }
  }

  end(): unknown {
    if (this.#open[1]?.long) throw new SyntaxError('Unexpected end of JSON input')
    const text = this.#pending
    const value = parseJson(text.includes('```') ? text.replace(FENCE, '') : text)
    return this.#open[0].long!.inner.get(value) ?? value
  }

  #follow(piece: string): void {
    const open = this.#open
    let top = open.at(-1)!
    let inString = this.#inString
    let at = Number(this.#escaped)
    for (; at < piece.length; at++) {
      const code = piece.charCodeAt(at)
      if (inString) {
        if (code === QUOTE) inString = false
        else if (code === BACKSLASH) at++
      } else if (code === QUOTE) inString = true
      else if (code === COMMA) {
        top.commas++
        top.lastComma = this.#size + at
      } else if (code === OPEN_LIST || code === OPEN_RECORD) {
        // The list around the records is no level of theirs.
        checkLimit('nesting', open.length - 1)
        if (code === OPEN_LIST) top.lists++
        else top.records++
        if (piece.charCodeAt(at + 1) === code + TO_CLOSING) {
          top.parts++
          at++
        } else open.push((top = opened(code, this.#size + at)))
      } else if ((code === CLOSE_LIST || code === CLOSE_RECORD) && open.length > 1) {
        const closed = open.pop()!
        top = open[open.length - 1]
        if (closed.long) this.#close(closed, code, this.#size + at)
        else top.parts += closed.parts + 1
      } else if (code === LOWER_U && (at > 0 ? piece.charCodeAt(at - 1) : this.#previous) === LOWER_N)
        top.nulls++
    }
    this.#inString = inString
    this.#escaped = at > piece.length
    this.#previous = piece.charCodeAt(piece.length - 1)
  }

  /** Takes the pending text up to `position`, and drops the character there. */
  #take(position: number): Batch {
    const batch = { text: this.#pending.slice(0, position - this.#pendingAt), position: this.#pendingAt }
    this.#pending = this.#pending.slice(batch.text.length + 1)
    this.#pendingAt = position + 1
    return batch
  }

  /** Moves the whole members of the long lists and records out of the pending text. */
  #batch(): void {
    for (const open of this.#open.slice(1)) {
      if (this.#size - open.position <= LONG_TEXT) return
      checkLimit('rows', open.commas)
      // A document of plain lists by name can only be read as columns.
      const plainLists = open.parts <= open.lists && open.lists > open.commas / 2
      if (open === this.#open[1] && open.bracket === OPEN_RECORD && plainLists && open.long?.inner.size === 0)
        checkLimit('columns', open.lists)
      open.long ??= { before: this.#take(open.position).text, batches: [], inner: new Map() }
      if (open.lastComma >= this.#pendingAt) open.long.batches.push(this.#take(open.lastComma))
    }
  }

  #close(closed: Open, bracket: number, position: number): void {
    const long = closed.long!
    long.batches.push(this.#take(position))
    if (
      bracket !== closed.bracket + TO_CLOSING ||
      (closed.commas > 0 && long.batches.some(({ text }) => !/\S/.test(text)))
    )
      throw new SyntaxError(`The list or record that ends at position ${position} is malformed`)
    const standIn = `\0${position}`
    const text = long.before + JSON.stringify(standIn)
    this.#open.at(-1)!.long!.inner.set(standIn, this.#valueOf(closed, long))
    this.#pending = text + this.#pending
    this.#pendingAt -= text.length
  }

  #valueOf({ bracket, commas, parts, lists, records, nulls }: Open, long: Long): unknown {
    const { batches, inner } = long
    if (bracket === OPEN_LIST && commas >= LONGEST_LIST) {
      // A broken list of records looks like a mixed one, which nothing would go on to parse.
      if (lists + records > 0 && Math.max(lists, records) + nulls !== commas + 1)
        for (const batch of batches) parseBatch(batch, '[]', inner)
      return new LongList(commas + 1, { lists, records, nulls }, long)
    }
    const size = batches.reduce((sum, { text }) => sum + text.length, 0)
    checkLimit('tinyParts', (this.#tinyParts += parts - size / TINY))
    const whole = { text: batches.map(({ text }) => text).join(), position: batches[0].position }
    return parseBatch(whole, bracket === OPEN_LIST ? '[]' : '{}', inner)
  }
}

export function parseWithinLimits(text: string): unknown {
  const parser = new JsonParser()
  parser.write(text)
  return parser.end()
}

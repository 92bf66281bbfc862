/** The fast path for ordinary lines: numbers go from characters to columns with no string between. */

import type { RawColumn } from './column.ts'
import { type Dialect, splitLine } from './dialect.ts'
import type { Grid } from './grid.ts'

const TAB = 9
const SPACE = 32
const QUOTE = 34
const HASH = 35
const PLUS = 43
const COMMA = 44
const MINUS = 45
const POINT = 46
const SLASH = 47
const ZERO = 48
const LOWER_E = 101
const NO_MARK = -1
/** Every power of ten that a double holds exactly. */
const TENS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`))
/** A number's first nine digits, its head, add up fastest as a 32-bit integer. */
const HEAD_LIMIT = 1e8
/** With this many more digits it is still an exact double, so one division by a power of ten rounds correctly. */
const EXACT_TAIL = 6
const LONGEST_TAIL = 11
const SPLITTER = 2 ** 27 + 1

/** What rounding took from the product of `a` and `b` (Dekker's exact product). */
function productError(a: number, b: number): number {
  const aHigh = a * SPLITTER - (a * SPLITTER - a)
  const bHigh = b * SPLITTER - (b * SPLITTER - b)
  const aLow = a - aHigh
  const bLow = b - bHigh
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow
}

/** (head × scale + tail) / divisor in twice the precision, for the 17 digits that Python and JavaScript write. */
function longQuotient(head: number, scale: number, tail: number, divisor: number): number {
  const high = head * scale + tail
  const low = head * scale - high + tail + productError(head, scale)
  const quotient = high / divisor
  return quotient + (high - quotient * divisor - productError(quotient, divisor) + low) / divisor
}

/** Stores the number that starts at `at` and returns where it ends, or −1 to leave the cell to the slow path. */
function scanNumber(units: Uint16Array, at: number, mark: number, values: Float64Array, row: number): number {
  // Signs come at random, so they are handled without a branch to mispredict.
  const negative = +(units[at] === MINUS)
  let code = units[(at += negative)]
  const start = at
  let markAt = -1
  let head = 0
  let tail = 0
  let tailDigits = 0
  for (; ; code = units[++at]) {
    const digit = code - ZERO
    if (digit >>> 0 > 9) {
      if (code !== mark || markAt >= 0) break
      markAt = at
    } else if (head < HEAD_LIMIT) head = (head * 10 + digit) | 0
    else {
      tail = tail * 10 + digit
      tailDigits++
    }
  }
  if (at - start < (markAt < 0 ? 1 : 2) || tailDigits > LONGEST_TAIL) return -1
  let power = markAt < 0 ? 0 : markAt + 1 - at
  if ((code | SPACE) === LOWER_E) {
    const sign = units[++at]
    if (sign === MINUS || sign === PLUS) at++
    const first = at
    let exponent = 0
    for (let digit; (digit = units[at] - ZERO) >= 0 && digit <= 9; at++) exponent = exponent * 10 + digit
    if (at === first) return -1
    power += sign === MINUS ? -exponent : exponent
  }
  const exact = tailDigits <= EXACT_TAIL
  if (power <= -TENS.length || power >= (exact ? TENS.length : 0)) return -1
  const digits = head * TENS[tailDigits] + tail
  let value = power < 0 ? digits / TENS[-power] : digits * TENS[power]
  if (!exact) value = longQuotient(head, TENS[tailDigits], tail, TENS[-power])
  values[row] = value * (1 - 2 * negative)
  return at
}

export class Scanner {
  readonly #grid: Grid
  readonly #delimiter: string
  readonly #separator: number
  readonly #quotes: boolean
  readonly #firstName: string
  /** The column, start and end of each cell of the current line that is no plain number. */
  readonly #others: Int32Array
  /** A line of nothing but separators. */
  readonly #blank: RegExp
  /** The code units of the text being scanned, which read faster than a string's. */
  #units = new Uint16Array(0)

  constructor(grid: Grid, { delimiter, quotes }: Dialect) {
    this.#quotes = quotes
    this.#grid = grid
    this.#delimiter = delimiter
    this.#separator = delimiter.charCodeAt(0)
    this.#blank = new RegExp(`[ \\t\\u${this.#separator.toString(16).padStart(4, '0')}]*\\n`, 'y')
    this.#others = new Int32Array(3 * grid.table.columns.length)
    const { names } = grid.layout
    this.#firstName = names.some((name) => /^\d/.test(name)) ? names.slice(0, 3).join(delimiter) : ''
  }

  /** Adds the lines of `text` up to the first whose quotes need a full parser, and returns the rest. */
  scan(text: string): string {
    const to = text.length
    const grid = this.#grid
    if (this.#units.length < to) this.#units = new Uint16Array(2 * to)
    const units = this.#units
    Buffer.from(units.buffer).write(text, 0, 2 * to, 'utf16le')
    for (let start = 0; start < to;) {
      const end = text.indexOf('\n', start)
      const first = units[start]
      const unusual =
        grid.line < grid.layout.dataLine ||
        first === HASH ||
        first === SLASH ||
        (this.#firstName !== '' && text.startsWith(this.#firstName, start))
      this.#blank.lastIndex = start
      if ((first <= SPACE || first === this.#separator) && this.#blank.test(text)) grid.add([])
      else if (unusual || !this.#scanLine(text, start, end)) {
        const line = text.slice(start, end)
        if (this.#quotes && line.includes('"')) return text.slice(start)
        grid.add(splitLine(line, this.#delimiter))
      }
      start = end + 1
    }
    return ''
  }

  #markOf(column: RawColumn): number {
    if (column.mark === 'point') return POINT
    return column.mark === 'comma' && this.#separator !== COMMA ? COMMA : NO_MARK
  }

  /** Where the cell at `at` ends; −1 where spaces separate and it is empty or ends in a tab. */
  #plainEnd(at: number, end: number): number {
    const units = this.#units
    const spaced = this.#separator === SPACE
    let stop = at
    for (; stop < end && units[stop] !== this.#separator; stop++) if (spaced && units[stop] === TAB) return -1
    return spaced && stop === at ? -1 : stop
  }

  /** Where the cell that opens with a quote ends; −1 if it holds another quote or a line end. */
  #quotedEnd(at: number, end: number): number {
    const units = this.#units
    let stop = at + 1
    while (stop < end && units[stop] !== QUOTE) stop++
    return ++stop === end || (stop < end && units[stop] === this.#separator) ? stop : -1
  }

  /** Adds a line that has one cell for each column and a number among them. Any other is for the grid to judge. */
  #scanLine(text: string, at: number, end: number): boolean {
    const { table } = this.#grid
    const { columns } = table
    const separator = this.#separator
    const others = this.#others
    const units = this.#units
    const row = table.nextRow()
    let used = 0
    let index = 0
    for (; index < columns.length && at <= end; index++) {
      const column = columns[index]
      while (units[at] === SPACE) at++
      const mark = this.#markOf(column)
      let stop = column.verbatim ? -1 : scanNumber(units, at, mark, column.values, row)
      if (stop < 0 || (stop < end && units[stop] !== separator)) {
        const quoted = +(this.#quotes && units[at] === QUOTE)
        stop = quoted ? this.#quotedEnd(at, end) : this.#plainEnd(at, end)
        if (stop < 0) return false
        others[used++] = index
        others[used++] = at + quoted
        others[used++] = stop - quoted
      } else if (
        column.padded &&
        units[stop - 3] === mark &&
        units[stop - 1] === ZERO &&
        units[stop - 2] !== ZERO
      )
        column.pad(row)
      at = stop + 1
    }
    if (index < columns.length || at < end || used === 3 * columns.length) return false
    for (let next = 0; next < used; next += 3)
      columns[others[next]].set(row, text.slice(others[next + 1], others[next + 2]))
    table.rows++
    this.#grid.line++
    return true
  }
}

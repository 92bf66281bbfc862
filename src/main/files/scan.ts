/** The fast path for lines without quotes: numbers go from characters to columns with no string between. */

import type { RawColumn } from './column.ts'
import { splitLine } from './dialect.ts'
import type { Grid } from './grid.ts'

const [TAB, SPACE, HASH, PLUS, COMMA, MINUS, POINT, SLASH, ZERO] = [9, 32, 35, 43, 44, 45, 46, 47, 48]
const LOWER_E = 101
const NO_MARK = -1
/** Every power of ten that a double holds exactly. */
const TENS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`))
/** Whole numbers of this many digits are exact too, so one division by a power of ten rounds correctly. */
const EXACT_DIGITS = 15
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
  const high = head * scale
  const low = productError(head, scale) + tail
  const quotient = high / divisor
  return quotient + (high - quotient * divisor - productError(quotient, divisor) + low) / divisor
}

/** Stores the number that starts at `at` and returns where it ends, or −1 to leave the cell to the slow path. */
function scanNumber(text: string, at: number, mark: number, values: Float64Array, row: number): number {
  let code = text.charCodeAt(at)
  const negative = code === MINUS
  if (negative) code = text.charCodeAt(++at)
  const start = at
  let markAt = -1
  let head = 0
  let tail = 0
  let tailDigits = 0
  for (; ; code = text.charCodeAt(++at)) {
    const digit = code - ZERO
    if (digit >= 0 && digit <= 9) {
      if (head < 10 ** (EXACT_DIGITS - 1)) head = head * 10 + digit
      else {
        tail = tail * 10 + digit
        tailDigits++
      }
    } else if (code === mark && markAt < 0) markAt = at
    else break
  }
  if (at - start < (markAt < 0 ? 1 : 2) || tailDigits > 5) return -1
  let power = markAt < 0 ? 0 : markAt + 1 - at
  if ((code | SPACE) === LOWER_E) {
    const sign = text.charCodeAt(++at)
    if (sign === MINUS || sign === PLUS) at++
    const first = at
    let exponent = 0
    for (let digit; (digit = text.charCodeAt(at) - ZERO) >= 0 && digit <= 9; at++)
      exponent = exponent * 10 + digit
    if (at === first) return -1
    power += sign === MINUS ? -exponent : exponent
  }
  if (power <= -TENS.length || power >= (tailDigits ? 0 : TENS.length)) return -1
  const value = tailDigits
    ? longQuotient(head, TENS[tailDigits], tail, TENS[-power])
    : power < 0
      ? head / TENS[-power]
      : head * TENS[power]
  values[row] = negative ? -value : value
  return at
}

export class Scanner {
  readonly #grid: Grid
  readonly #delimiter: string
  readonly #separator: number
  readonly #firstName: string
  /** The column, start and end of each cell of the current line that is no plain number. */
  readonly #others: Int32Array

  constructor(grid: Grid, delimiter: string) {
    this.#grid = grid
    this.#delimiter = delimiter
    this.#separator = delimiter.charCodeAt(0)
    this.#others = new Int32Array(3 * grid.table.columns.length)
    const { names } = grid.layout
    this.#firstName = names.some((name) => /^\d/.test(name)) ? names.slice(0, 3).join(delimiter) : ''
  }

  /** Adds the lines of `text` that start before `to`. */
  scan(text: string, to: number): void {
    const grid = this.#grid
    for (let start = 0; start < to;) {
      const end = text.indexOf('\n', start)
      const first = text.charCodeAt(start)
      const unusual =
        grid.line < grid.layout.dataLine ||
        first === HASH ||
        first === SLASH ||
        (this.#firstName !== '' && text.startsWith(this.#firstName, start))
      if (unusual || !this.#scanLine(text, start, end))
        grid.add(splitLine(text.slice(start, end), this.#delimiter))
      start = end + 1
    }
  }

  #markOf(column: RawColumn): number {
    if (column.mark === 'point') return POINT
    return column.mark === 'comma' && this.#separator !== COMMA ? COMMA : NO_MARK
  }

  /** Adds a line that has one cell for each column and a number among them. Any other is for the grid to judge. */
  #scanLine(text: string, at: number, end: number): boolean {
    const { table } = this.#grid
    const { columns } = table
    const separator = this.#separator
    const others = this.#others
    const row = table.nextRow()
    let used = 0
    let index = 0
    for (; index < columns.length && at <= end; index++) {
      const column = columns[index]
      while (text.charCodeAt(at) === SPACE) at++
      let stop = column.verbatim ? -1 : scanNumber(text, at, this.#markOf(column), column.values, row)
      if (stop < 0 || (stop < end && text.charCodeAt(stop) !== separator)) {
        for (stop = at; stop < end && text.charCodeAt(stop) !== separator; stop++)
          if (separator === SPACE && text.charCodeAt(stop) === TAB) return false
        if (separator === SPACE && stop === at) return false
        others[used++] = index
        others[used++] = at
        others[used++] = stop
      }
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

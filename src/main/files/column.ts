import { stripVTControlCharacters } from 'node:util'
import { type DecimalMark, markOf, parseNumeral } from '#shared/data/source/numerals.ts'
import type { Cells } from '#shared/data/source/raw.ts'
import { mayNameVersions, MINOR_LIMIT, MOST_VERSIONS } from '#shared/data/source/versions.ts'
import { checkLimit } from './limits.ts'

/** A cell of any format, where null is empty. */
export type Cell = string | number | null

/** Without the colour codes that a log captured from a terminal carries, or the zeros that pad a field. */
export function cellText(cell: Cell | undefined): string {
  const whole = String(cell ?? '')
  const text = whole.endsWith('\0') ? whole.replaceAll('\0', '') : whole
  return (text.includes('\u001B') ? stripVTControlCharacters(text) : text).trim()
}

/** In shared memory, so that the engine's threads get the column without a copy. */
function emptyValues(capacity: number): Float64Array {
  return new Float64Array(new SharedArrayBuffer(8 * capacity)).fill(NaN)
}

const PLAIN = { point: /^-?\d+(\.\d+)?([eE][-+]?\d\d?)?$/, comma: /^-?\d+(,\d+)?([eE][-+]?\d\d?)?$/ }
const PADDED = /[.,][1-9]0$/
const WHOLE = /^-?\d{1,30}$/

/**
 * A column while it is read. Plain numbers are stored at once. Every other cell is stored as an index
 * into the distinct texts, whose meaning is settled when the whole column is known.
 */
export class RawColumn {
  readonly name: string
  /** NaN at empty cells and texts. */
  values: Float64Array
  /** 1 more than the index of each cell's text, or 0. Absent until the first text. */
  codes: Int32Array | undefined
  readonly texts: string[] = []
  /** Settled by the first cell that only one mark fits. Until then only whole numbers are plain. */
  mark: DecimalMark | undefined
  /** Stores numbers as texts too, so that a category called "1.10" keeps its spelling. */
  verbatim = false
  /** The unit of the plain numbers, and the order of the levels, where the file states them. */
  unit: string | undefined
  order: string[] | undefined
  /** The rows of numbers such as 3.10, for as long as the column may hold versions. */
  padded: number[] | undefined = []
  readonly #paddedValues = new Set<number>()
  readonly #namesVersions: boolean
  /** There "64,32" may turn out to be a list. */
  readonly #commaSeparated: boolean
  readonly #known = new Map<string, number>()

  constructor(name: string, capacity: number, mark: DecimalMark | undefined, commaSeparated: boolean) {
    this.#commaSeparated = commaSeparated
    this.name = name
    this.values = emptyValues(capacity)
    this.mark = mark
    this.#namesVersions = mayNameVersions(name)
  }

  grow(capacity: number): void {
    const { values, codes } = this
    this.values = emptyValues(capacity)
    this.values.set(values)
    if (!codes) return
    this.codes = new Int32Array(capacity)
    this.codes.set(codes)
  }

  /** Notes that the number in this row ends in a 0, as 3.10 does. */
  pad(row: number): void {
    const value = this.values[row]
    const isLikely = this.#namesVersions || (value >= 1 && Math.round((value % 1) * 100) < MINOR_LIMIT)
    if (isLikely && this.#paddedValues.add(value).size <= MOST_VERSIONS) this.padded?.push(row)
    else this.padded = undefined
  }

  cells(rows: number): Cells {
    const { name, texts, unit, order, padded = [] } = this
    const codeOf = new Map<number, number>()
    for (const row of padded) {
      const value = this.values[row]
      if (row >= rows || !this.#paddedValues.has(value)) continue
      if (!codeOf.has(value))
        codeOf.set(value, this.codeOf(value.toFixed(2).replace('.', this.mark === 'comma' ? ',' : '.')))
      this.codes ??= new Int32Array(rows)
      this.codes[row] = codeOf.get(value)!
      this.values[row] = NaN
    }
    const values = this.values.subarray(0, rows)
    // They are copied only where that frees much room.
    const copy = this.values.length > 1.2 * rows
    return {
      name,
      values: copy ? values.slice() : values,
      codes: this.codes?.subarray(0, rows),
      texts,
      unit,
      order,
    }
  }

  has(row: number): boolean {
    return !Number.isNaN(this.values[row]) || Boolean(this.codes?.[row])
  }

  set(row: number, cell: Cell): void {
    if (typeof cell === 'number' && Math.abs(cell) !== Infinity) {
      this.values[row] = cell
      return
    }
    const text = cellText(cell)
    if (!this.mark && /[.,]/.test(text) && !this.#known.has(text)) {
      const numeral = parseNumeral(text)
      this.mark = numeral && markOf(numeral)
      this.verbatim ||= this.#commaSeparated && this.mark === 'comma'
    }
    if (!this.verbatim && text.length < 100 && (this.mark ? PLAIN[this.mark] : WHOLE).test(text)) {
      this.values[row] = Number(this.mark === 'comma' ? text.replace(',', '.') : text)
      if (this.padded && PADDED.test(text)) this.pad(row)
      return
    }
    this.values[row] = NaN
    if (!text) return
    this.codes ??= new Int32Array(this.values.length)
    this.codes[row] = this.codeOf(text)
  }

  /** The code of a text, which is added if it is new. Both ways to write "é" are one text. */
  codeOf(slice: string): number {
    const known = this.#known.get(slice)
    if (known) return known
    checkLimit('cellSize', slice.length)
    // A slice would keep the whole block that it was cut from in memory.
    const text = ` ${slice}`.slice(1)
    const composed = /[^ -~]/.test(text) ? text.normalize() : text
    const code = composed === text ? this.texts.push(text) : this.codeOf(composed)
    this.#known.set(text, code)
    return code
  }
}

/** Takes a column's place while a file is only counted. Every row overwrites its one value. */
export class CountedColumn extends RawColumn {
  constructor(name: string, mark: DecimalMark) {
    super(name, 1, mark, false)
    this.padded = undefined
  }

  override has(): boolean {
    return false
  }

  override set(): void {}
}

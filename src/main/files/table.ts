import type { Table } from '#shared/data/source/source.ts'
import { settleTable } from '#shared/data/source/table.ts'
import { InputError } from '#shared/errors.ts'
import type { DecimalMark } from '#shared/data/source/numerals.ts'
import { freeName, listed, whole } from '#shared/text.ts'
import { CountedColumn, RawColumn } from './column.ts'
import { type Conventions, interpret } from './interpret.ts'
import type { ReadJob } from './job.ts'
import { checkLimit, checkSize, limits } from './limits.ts'

const LINES_NAMED = 8
const ROWS_TO_SETTLE = 256

/** The cells that a first reading of all the files may allocate: 200 MB, or 300 MB with texts. */
const FIRST_CELLS = 25_000_000

/** Ends a first reading that would take much memory before it is known to be within the limits. */
export class NeedsCount extends Error {}

/** The table that every format's reader fills. */
export class RawTable {
  readonly columns: RawColumn[] = []
  rows = 0
  readonly #job: ReadJob
  readonly #delimiter: string | undefined
  readonly #names = new Set<string>()
  readonly #remarks = new Map<string, { lines: number[]; count: number }>()
  #capacity = 0
  /** With the cells of outgrown columns, whose memory comes back late. */
  #allocated = 0

  constructor(job: ReadJob, delimiter?: string) {
    this.#job = job
    this.#delimiter = delimiter
  }

  get capacity(): number {
    return this.#capacity
  }

  get counting(): boolean {
    return this.#job.pass === 'count'
  }

  /** Adds a column, under a name that no other has. */
  addColumn(given: string): RawColumn {
    checkSize(this.rows, this.columns.length + 1)
    this.#allocate(this.#capacity)
    checkLimit('cellSize', given.length)
    const name = distinctName(
      tidyName(given) || `column ${this.columns.length + 1}`,
      this.#names,
      this.#job.notes,
    )
    const { decimal, types } = this.#job.options
    const column = this.counting
      ? new CountedColumn(name, decimal ?? (this.#delimiter === ';' ? 'comma' : 'point'))
      : new RawColumn(name, this.#capacity, decimal, this.#delimiter === ',')
    column.verbatim = types?.some((choice) => choice.column === name && choice.type === 'text') ?? false
    this.columns.push(column)
    return column
  }

  /** Makes room for about this many rows, as far as the limits allow. */
  expect(rows: number): void {
    const most = Math.min(limits.rows.most, limits.cells.most / Math.max(1, this.columns.length)) + 1
    const capacity = Math.floor(Math.min(rows, most))
    if (capacity <= this.#capacity || this.counting) return
    this.#allocate(capacity * this.columns.length)
    this.#capacity = capacity
    for (const column of this.columns) column.grow(capacity)
  }

  /** Whether room for this many more cells would have the files counted first. */
  needsCount(cells: number): boolean {
    return this.#job.pass === 'first' && this.#allocated + cells > FIRST_CELLS / this.#job.files
  }

  /** Spares the count, where a file that is read alone is known to be within the limit. */
  holdsAtMost(cells: number): void {
    if (this.#job.pass === 'first' && this.#job.files === 1 && cells <= limits.cells.most)
      this.#job.pass = 'full'
  }

  /** Where the next row goes, with room made for it. It counts once `rows` is raised. */
  nextRow(): number {
    if (this.rows % ROWS_TO_SETTLE === ROWS_TO_SETTLE - 1) this.#settleMarks()
    if (this.rows < this.#capacity) return this.rows
    checkSize(this.rows, this.columns.length)
    if (this.counting) return 0
    this.expect(2 * this.rows + 64)
    return this.rows
  }

  /** Lines that share a remark make one note. */
  remark(text: string, line: number): void {
    const remark = this.#remarks.get(text) ?? { lines: [], count: 0 }
    if (remark.count++ < LINES_NAMED) remark.lines.push(line)
    this.#remarks.set(text, remark)
  }

  finish(): Table {
    const { options, notes, understood } = this.#job
    const { rows } = this
    checkSize(rows, this.columns.length)
    if (this.counting)
      return {
        kind: 'table',
        rows,
        columns: this.columns.map(({ name, values }) => ({ type: 'number', name, values, unreadable: [] })),
      }
    if (rows === 0 || this.columns.length === 0) throw new InputError('It has no rows of data.')
    for (const [text, { lines, count }] of this.#remarks) {
      const more = count > lines.length ? [`${whole(count - lines.length)} more`] : []
      notes.push(`${text}: ${count > 1 ? 'lines' : 'line'} ${listed([...lines.map(String), ...more])}.`)
    }
    // The cells of several files are settled again together, and remarked on then.
    const cellNotes = this.#job.files > 1 ? [] : notes
    const file: Conventions = {
      options,
      notes,
      cellNotes,
      delimiter: this.#delimiter,
      mark: this.#commonestMark(),
    }
    understood.decimal = file.mark
    // Each raw column is let go as soon as it is read, so that the table is never in memory twice.
    const columns = Array.from({ length: this.columns.length }, () =>
      interpret(this.columns.shift()!, rows, file),
    )
    understood.decimal ??= 'point'
    return settleTable(columns, rows, options, cellNotes)
  }

  #allocate(cells: number): void {
    if (this.needsCount(cells)) throw new NeedsCount()
    this.#allocated += cells
  }

  /**
   * A column written with three fixed decimals, such as 108.216, never shows its mark. Once it has many such
   * cells and no whole number, it takes the mark that it would take at the end, and with it the fast path.
   */
  #settleMarks(): void {
    for (const column of this.columns) {
      const { mark, texts, values } = column
      if (mark || texts.length < ROWS_TO_SETTLE / 2) continue
      const own = /^-?\d+([.,])\d{3}$/.exec(texts.at(-1)!)?.[1]
      const likely = own && (this.#commonestMark() ?? (this.#delimiter === ';' ? undefined : 'point'))
      if (likely && likely === (own === '.' ? 'point' : 'comma') && values.every(Number.isNaN))
        column.mark = likely
    }
  }

  #commonestMark(): DecimalMark | undefined {
    const having = (mark: DecimalMark): number => this.columns.filter((column) => column.mark === mark).length
    const [point, comma] = [having('point'), having('comma')]
    if (point > 0 && this.#delimiter === ',') return 'point'
    return point === comma ? undefined : point > comma ? 'point' : 'comma'
  }
}

/** Takes a free name, and says so where it is not the one wanted. */
export function distinctName(wanted: string, taken: Set<string>, notes: string[]): string {
  const name = freeName(wanted, taken)
  if (name !== wanted) notes.push(`Another column is also called "${wanted}". It is now "${name}".`)
  taken.add(name)
  return name
}

function tidyName(name: string): string {
  return name
    .replace(/[\u200b\ufeff]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .normalize()
}

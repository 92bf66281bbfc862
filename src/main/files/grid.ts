import type { Table } from '#shared/data/source/source.ts'
import { InputError } from '#shared/errors.ts'
import { parseNumeral } from '#shared/data/source/numerals.ts'
import { counted, excerpt, listed } from '#shared/text.ts'
import { type Cell, cellText } from './column.ts'
import type { ReadJob } from './job.ts'
import { findLayout, isAside, isRule, type Layout } from './layout.ts'
import { checkIdleLines } from './limits.ts'
import { RawTable } from './table.ts'
import { summaryLabels } from './totals.ts'

/** Past this share of rows with too many cells, the separator or the header must be wrong. */
const TOLERATED_MISFITS = 0.1

/** Takes the lines of delimited text or of a sheet, and keeps those that are rows of data. */
export class Grid {
  readonly table: RawTable
  readonly layout: Layout
  /** The number of the line to be added next. */
  line = 1
  readonly #job: ReadJob
  readonly #delimiter: string | undefined
  /** The columns up to the last that has a name. */
  readonly #named: number
  readonly #words: Set<string>
  #short: { line: number; row: number; cells: Cell[] } | undefined
  /** Unlike `line`, it counts a row once however many lines its cells run over. */
  #added = 0
  #misfits = 0
  #firstMisfit = ''

  constructor(sample: Cell[][], job: ReadJob, delimiter?: string) {
    this.#job = job
    this.#delimiter = delimiter
    this.layout = findLayout(sample, job.options)
    const { names, wordy, headerLine, dataLine, notes } = this.layout
    Object.assign(job.understood, { headerLine, dataLine })
    job.notes.push(...notes)
    this.#named = names.findLastIndex(Boolean) + 1 || names.length
    this.#words = new Set(names.filter((name) => Number.isNaN(Number(name))))
    this.table = new RawTable(job, delimiter)
    names.forEach((name, at) => (this.table.addColumn(name).verbatim ||= wordy[at]))
  }

  add(cells: Cell[]): void {
    const line = this.line++
    checkIdleLines(++this.#added, this.table.rows)
    if (line < this.layout.dataLine || cells.length === 0 || this.#isNoRow(cells, line)) return
    const { table } = this
    const width = table.columns.length
    const long = cells.length > width && cells.slice(width).some(cellText)
    const short = cells.length < (this.#delimiter === ' ' ? this.#named : this.layout.least)
    // Between runs of spaces, nothing shows which cell is the empty one.
    if (long || (short && this.#delimiter === ' ')) {
      if (long && this.#misfits++ === 0)
        this.#firstMisfit = `Line ${line} has ${counted(cells.length, 'cell')} where the header has ${width}`
      table.remark(`Left out for having too ${long ? 'many' : 'few'} cells`, line)
      return
    }
    const row = table.nextRow()
    if (!table.counting) for (let at = 0; at < width; at++) table.columns[at].set(row, cells[at] ?? null)
    table.rows++
    if (!short) return
    if (this.#short) table.remark('Cells are missing at the end of the row', this.#short.line)
    this.#short = { line, row: table.rows - 1, cells }
  }

  #isNoRow(cells: Cell[], line: number): boolean {
    const { names } = this.layout
    const first = cellText(cells[0])
    if (isAside(first) && (cells.length !== names.length || first.startsWith('# '))) return true
    if (!first && !cells.some(cellText)) return true
    if (/^[-=:+]*$/.test(first) && isRule(cells.map(cellText))) return true
    const shift = names[0] === '' && cells.length < names.length ? 1 : 0
    const repeats = (cell: Cell, at: number): boolean => cellText(cell) === (names[at + shift] ?? '')
    if (cells.length + shift >= this.#named && cells.every(repeats)) {
      this.table.remark('Left out as a repeat of the header', line)
      return true
    }
    const known = (cell: Cell): boolean => typeof cell === 'string' && this.#words.has(cell.trim())
    if (
      this.#named > 1 &&
      cells.length >= this.#named &&
      known(first) &&
      new Set(cells.filter(known)).size === this.#named
    )
      throw new InputError(
        `Line ${line} is a header with other columns or another order. Split the file there, and open the parts together.`,
      )
    const alone = cells.length === 1 ? this.#named > 1 : this.#named > 2 && / /.test(first)
    if (alone && !cells.some((cell, at) => at > 0 && cellText(cell)) && !parseNumeral(first)) {
      this.table.remark('Left out as text between the rows', line)
      return true
    }
    return false
  }

  /** Reports the last line of a run that crashed while writing it. */
  cutShort(line: number, text: string): void {
    this.#job.notes.push(`Line ${line}, the last, is cut short and was left out: ${excerpt(text)}.`)
  }

  finish(): Table {
    const { table } = this
    if (this.#misfits > 1 && this.#misfits > TOLERATED_MISFITS * table.rows)
      throw new InputError(
        `${this.#firstMisfit}, and ${counted(this.#misfits - 1, 'more line has', 'more lines have')} too many. ` +
          'Check the separator (--delimiter) and the header (--header-line), and quote cells that hold the separator.',
      )
    if (this.#short?.row === table.rows - 1 && !this.#job.partial) {
      table.rows--
      this.cutShort(this.#short.line, this.#short.cells.join(this.#delimiter))
    } else if (this.#short) table.remark('Cells are missing at the end of the row', this.#short.line)
    if (!this.#job.options.keepTotals && !this.#job.partial) this.#dropSummaries()
    for (let at = table.columns.length - 1; at >= 0; at--) {
      const { codes, values } = table.columns[at]
      if (!this.layout.names[at] && !codes && values.subarray(0, table.rows).every(Number.isNaN))
        table.columns.splice(at, 1)
    }
    return table.finish()
  }

  #dropSummaries(): void {
    const labels = summaryLabels(this.table)
    if (labels.length === 0) return
    this.#job.notes.push(`Left out as a summary at the end: ${listed(labels.map(excerpt))} (--keep-totals).`)
    this.#job.understood.keepTotals = false
    this.table.rows -= labels.length
  }
}

/** Sorts the lines of a published matrix into its sample size, names, standard deviations and rows. */

import { InputError } from '../../errors.ts'
import { counted } from '../../text.ts'
import { DEVIATIONS, isBlank, isNumbering, isPrinted, MEANS, printedNumber } from './matrix-cells.ts'

export interface MatrixRow {
  line: number
  label: string
  values: number[]
}

export interface MatrixParts {
  n?: number
  sd?: number[]
  names: string[]
  /** One for each name. */
  rows: MatrixRow[]
}

const SAMPLE_SIZE = /(?:^|[\s(,])(?:n|sample size) ?[=:] ?(\d[\d,]*)|^n (\d+)$/i
const ASIDE = /^(?:$|\/|#|```|notes?[.:]|\*+ ?p ?<|:?-{3,}:? :?-{3})/i

/** A row's label is all up to its last word, less a leading "3." that numbers it. */
function rowOf(filled: string[], line: number, position: number): MatrixRow {
  const words = filled.findLastIndex((cell) => !isBlank(cell) && !cell.split(/ +/).every(isPrinted)) + 1
  const label = filled
    .slice(0, words)
    .join(' ')
    .replace(new RegExp(`^\\(?${position}[.)]? +`), '')
  const values = filled
    .slice(words)
    .flatMap((cell) => cell.split(' '))
    .filter(isPrinted)
  return { line, label: label.normalize(), values: values.map(printedNumber) }
}

interface Sorted extends Omit<MatrixParts, 'names'> {
  /** The last line above the rows, with its empty cells. */
  header: string[]
}

function sortLines(lines: string[][]): Sorted {
  const sorted: Sorted = { header: [], rows: [] }
  lines.forEach((cells, at) => {
    const filled = cells.filter(Boolean)
    const text = filled.join(' ')
    const size = SAMPLE_SIZE.exec(text)
    if (size) sorted.n = Number((size[1] ?? size[2]).replaceAll(',', ''))
    if (size || ASIDE.test(text)) return
    const row = rowOf(filled, at + 1, sorted.rows.length + 1)
    const named = sorted.header.includes(row.label)
    const above = sorted.rows.length === 0
    // A triangle without its diagonal starts with a row that has a label and no numbers.
    const emptyRow = named || /^\(?1[.)] /.test(text) || isBlank(filled.at(-1)!)
    if (above && sorted.n === undefined && sorted.header.length < 2 && /^\d+$/.test(text) && text !== '1')
      sorted.n = Number(text)
    else if (above && (isNumbering(filled) || (row.values.length === 0 && !emptyRow)))
      sorted.header = cells.map((cell) => cell.normalize())
    else if (!named && DEVIATIONS.test(row.label)) sorted.sd = row.values
    else if (named || !MEANS.test(row.label)) sorted.rows.push(row)
  })
  return sorted
}

/** Takes columns of means and standard deviations, which stand first or last, off the labelled rows. */
function takeDeviations(header: string[], rows: MatrixRow[]): number[] | undefined {
  const isSummary = (name: string): boolean =>
    (DEVIATIONS.test(name) || MEANS.test(name)) && !rows.some(({ label }) => label === name)
  const summaries = header.filter(isSummary)
  const at = summaries.findIndex((name) => DEVIATIONS.test(name))
  if (at < 0) return undefined
  const start = isSummary(header.at(-1)!) ? -summaries.length : 0
  return rows.map(({ values }) => values.splice(start, summaries.length)[at])
}

/** Puts back the empty row that a triangle without its diagonal often goes without. */
function withEmptyRow(rows: MatrixRow[], header: string[], hasCorner: boolean): MatrixRow[] {
  if (!rows.every(({ values }) => values.length > 0 && values.every((value) => Math.abs(value) < 1)))
    return rows
  const [first, last] = [rows[0], rows.at(-1)!]
  if (!first.label && header.length !== rows.length + 1) return rows
  const empty = (label: string): MatrixRow => ({ line: 0, label: first.label && label, values: [] })
  if (first.values.length === 1) {
    const before =
      !first.label || header.indexOf(first.label) > Number(hasCorner && header.includes(last.label))
    return before ? [empty(header[header.indexOf(first.label) - 1]), ...rows] : rows
  }
  const after = !last.label || header.at(-2) === last.label
  return last.values.length === 1 && after ? [...rows, empty(header.at(-1)!)] : rows
}

export function matrixParts(lines: string[][]): MatrixParts {
  const sorted = sortLines(lines)
  if (sorted.rows.length < 2) throw new InputError('A matrix needs the rows of at least two variables.')
  const filled = sorted.header.filter(Boolean)
  const header = filled.length === 1 ? filled[0].split(/ +/) : filled
  const labelled = sorted.rows.filter(({ label }) => label)
  const odd = labelled.length > sorted.rows.length / 2 ? sorted.rows.find(({ label }) => !label) : labelled[0]
  if (odd)
    throw new InputError(
      `Line ${odd.line} of the matrix ${odd.label ? `has text among its numbers: "${odd.label.slice(0, 40)}"` : 'has no name'}. Mend it there.`,
    )
  const sd = (labelled.length > 0 && takeDeviations(header, sorted.rows)) || sorted.sd
  const rows = withEmptyRow(sorted.rows, header, sorted.header[0] !== '')
  if (labelled.length > 0) return { n: sorted.n, sd, rows, names: rows.map(({ label }) => label) }
  if (header.length > 0 && header.length !== rows.length)
    throw new InputError(
      `The matrix has ${counted(header.length, 'name')} and ${counted(rows.length, 'row')}. Give one name for each row, and quote names with spaces.`,
    )
  return { n: sorted.n, sd, rows, names: rows.map((_, at) => header[at] ?? `X${at + 1}`) }
}

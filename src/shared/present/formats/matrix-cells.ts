/** The cells of a published matrix, and how to tell one from a table of runs. */

const PRINTED = /^[-+−–]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,2})?[*†‡]*$/i

/** Whether a cell is a number as journals print it: ".45**", "−,3". */
export function isPrinted(cell: string): boolean {
  return PRINTED.test(cell)
}

export function printedNumber(cell: string): number {
  return parseFloat(cell.replace(/[−–]/, '-').replace(',', '.'))
}

/** Whether a cell only holds a place, as a dash or a reliability in brackets does on the diagonal. */
export function isBlank(cell: string): boolean {
  return /^(?:[-–—]*|NA|\.|\(0?[.,]\d+\))$/.test(cell)
}

export const DEVIATIONS = /^(?:s\.? ?d\.?s?|st(?:d|andard)?\.? ?dev\w*\.?|std):?$/i
export const MEANS = /^(?:m|means?):?$/i

/** Journals head the columns 1, 2, 3 and name only the rows. */
export function isNumbering(filled: string[]): boolean {
  const numbers = filled.map((cell) => cell.replace(/^\((.*)\)$/, '$1')).filter(isPrinted)
  return numbers.length > 1 && numbers.every((cell, at) => printedNumber(cell) === at + 1)
}

export function matrixDelimiter(text: string): string {
  const lines = text.split('\n', 200).filter((line) => /\d/.test(line))
  const having = (mark: string): boolean =>
    lines.filter((line) => line.includes(mark)).length >= lines.length / 3
  const decimalCommas = lines.some((line) => line.includes(' ') && /,\d+\** +[-−]?\d*,\d/.test(line))
  return ['\t', ';', '|'].find(having) ?? (having(',') && !decimalCommas ? ',' : ' ')
}

/** A matrix's rows differ in length, so its separator is whichever most lines hold. */
export function matrixCells(text: string, delimiter: string = matrixDelimiter(text)): string[][] {
  const separator = delimiter.replace(/[\\\]^-]/, '\\$&')
  const cells = new RegExp(`(?<=^|[${separator}])(?: ?"[^"]*"|[^${separator}]*)`, 'g')
  return text.split('\n').map((line) => {
    if (delimiter !== ' ' && !line.includes('"')) return line.split(delimiter).map((cell) => cell.trim())
    const quoted = line.match(delimiter === ' ' ? /"[^"]*"|\S+/g : cells) ?? []
    return quoted.map((cell) => cell.trim().replace(/^"(.*)"$/, '$1'))
  })
}

/** The most lines above a matrix's first row, and the number of rows that is enough to recognise it. */
const PROBED = 6

/** Whether the first rows carry the names of the first columns, and then mostly numbers. Rows of words may spell another by chance. */
function isLabelledTwice(header: string[], rows: string[][]): boolean {
  const first = rows[0][0] ? header.indexOf(rows[0][0]) : -1
  const probed = rows.slice(0, 3)
  const filled = probed.flatMap((cells) => cells.slice(1, 2 * PROBED)).filter((cell) => !isBlank(cell))
  return (
    first >= 0 &&
    header[first] !== header[first + 1] &&
    !/^(?:true|false)$/i.test(header[first]) &&
    2 * filled.filter(isPrinted).length > filled.length &&
    probed.every(([label], at) => !isPrinted(label) && label === header[first + at])
  )
}

function isSymmetric(rows: string[][]): boolean {
  const values = rows.map((cells) =>
    cells
      .slice(0, PROBED + 1)
      .filter(isPrinted)
      .map(printedNumber),
  )
  const mirrored = values.every(
    (row, at) => row[at] > 0 && values.every((other, to) => row[to] === other[at]),
  )
  return mirrored && values.some((row) => row.some((value) => !Number.isInteger(value)))
}

/** Whether each row has one number more than the one before, or each has one fewer. */
function isTriangle(rows: string[][]): boolean {
  const isWhole = (cells: string[]): boolean =>
    cells.length === rows[0].length && !isBlank(cells[1] ?? '') && !isBlank(cells.at(-1)!)
  if (rows.every(isWhole)) return false
  const filled = rows.map((cells) => cells.filter((cell) => !isBlank(cell)))
  const counts = filled.map((cells) => cells.filter(isPrinted).length)
  // Beside its name and one correlation, a row may have its number, its mean and its standard deviation.
  const isTip = (at: number): boolean => counts[at] <= (counts[at] < filled[at].length ? 4 : 1)
  const runs = (step: number): boolean => counts.every((count, at) => count === counts[0] + step * at)
  return (
    counts[0] > 0 && (runs(1) ? isTip(0) : runs(-1) && (rows.length === PROBED || isTip(rows.length - 1)))
  )
}

function isFoot([first]: string[]): boolean {
  return /^(?:notes?\b|n\b|\*|```|standard$)/i.test(first) || DEVIATIONS.test(first) || MEANS.test(first)
}

export function looksLikeMatrix(sample: string[][]): boolean {
  const lines = sample.filter((cells) => cells.some(Boolean)).slice(0, 2 * PROBED + 1)
  if (/^\/(?:covariance|correlation)/i.test(lines[0]?.[0] ?? '')) return true
  const sized = /^\d+$/.test(lines[0]?.filter(Boolean).join(' ') ?? '')
  if (sized && lines.length > 3 && isTriangle(lines.slice(2, 5))) return true
  for (let start = 0; start < Math.min(PROBED, lines.length - 1); start++) {
    const foot = lines.findIndex((cells, at) => at > start + 1 && isFoot(cells))
    const rows = lines.slice(start, foot < 0 ? undefined : foot).slice(0, PROBED)
    if (start > 0 && isLabelledTwice(lines[start - 1], rows)) return true
    if (isSymmetric(rows) || (rows.length > 2 && isTriangle(rows))) return true
    // Only titles, the sample size and names or column numbers stand above a matrix.
    const cells = lines[start].slice(0, 2 * PROBED)
    if (cells.filter(isPrinted).length > 1 && !isNumbering(cells)) break
  }
  return false
}

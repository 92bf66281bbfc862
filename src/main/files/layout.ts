/** Finds the header and the first row of data among titles, comments and units. */

import type { ReadOptions } from '#shared/data/columns/reading.ts'
import { InputError } from '#shared/errors.ts'
import { isFailureWord, isMissingCode, parseNumeral } from '#shared/data/source/numerals.ts'
import { type Cell, cellText } from './column.ts'

export interface Layout {
  /** Lines count from 1; 0 where there is no header. */
  headerLine: number
  dataLine: number
  names: string[]
  /** The columns whose first cells are words. */
  wordy: boolean[]
  notes: string[]
}

interface Line {
  number: number
  cells: string[]
  filled: number
}

/** The rows and columns that are enough to tell numbers from names. */
const PROBED_ROWS = 12
const PROBED_COLUMNS = 40

const isNumber = (text: string = ''): boolean =>
  /^-?\d+(\.\d+)?$|^(true|false)$/i.test(text) || !!parseNumeral(text)
const isWord = (text: string = ''): boolean => !isNumber(text) && !isMissingCode(text) && !isFailureWord(text)

export function commonest(values: number[]): number {
  const counts = new Map<number, number>()
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1)
  return [...counts].sort((one, other) => other[1] - one[1] || other[0] - one[0])[0]?.[0] ?? 0
}

/** A comment, a Markdown fence or Excel's hint at the separator. "#1" and "#N/A" may be cells. */
export function isAside(first: string): boolean {
  return /^(?:#|\/\/|```|sep=)/.test(first)
}

/** The dashes and borders of a table drawn in text. */
export function isRule(cells: string[]): boolean {
  return cells.every((cell) => /^[-=:+\s]*$/.test(cell)) && /^-{2,}$|[-=]{3}|:-|-:/.test(cells.join(''))
}

const UNIT =
  /^(?:[([].*[)\]]|.*[/%°$€£²³].*|[kMGmµμnc]?(?:[smglVAWJNKCF]|Hz|Pa|i?B|Wh|mol)|min|h|dB|rpm|ppm|USD|EUR|(?:milli|micro)?sec(?:onds)?|(?:minute|hour|day|year|byte|count|unit|degree)s?|percent|ratio|deg)$/

/** Years or pandas' 0, 1, 2 as names. */
function isSeries(line: Line, numeric: number[]): boolean {
  const values = numeric.map((at) => Number(line.cells[at]))
  const years = values.every((value) => value >= 1800 && value <= 2200)
  return (
    values.length > 1 &&
    (years || values[0] === 0) &&
    values.every((value, at) => Number.isInteger(value) && (at === 0 || value === values[at - 1] + 1))
  )
}

function guessLines(lines: Line[], body: Line[], width: number): { header?: Line; units?: Line } {
  const probed = body.slice(Math.max(1, body.length - PROBED_ROWS))
  const numeric = Array.from({ length: Math.min(width, PROBED_COLUMNS) }, (_, at) => at).filter((at) => {
    const numbers = probed.filter(({ cells }) => isNumber(cells[at])).length
    return (
      numbers > probed.length / 2 ||
      (numbers > 0 && numbers >= probed.filter(({ cells }) => isWord(cells[at])).length)
    )
  })
  const words = ({ cells }: Line): number => numeric.filter((at) => isWord(cells[at])).length
  const numbers = ({ cells }: Line): number => numeric.filter((at) => isNumber(cells[at])).length
  const widest = body.reduce((most, { filled }) => Math.max(most, Math.min(filled, width)), 0)
  const isFull = ({ filled }: Line): boolean => filled > widest / 2
  const isData = (line: Line): boolean =>
    isFull(line) && numbers(line) > words(line) && !isSeries(line, numeric)
  // A line of export details may pass for data, but not when a full line of names follows it.
  const isNames = (line: Line): boolean => line.filled >= widest - 1 && words(line) === numeric.length
  const start = body.find(
    (line, at) => isData(line) && (isNames(body[0]) || !body.slice(at + 1, at + 4).some(isNames)),
  )
  if (!start) return { header: body.find(isFull) }

  const above = body.filter((line) => line.number < start.number && isFull(line))
  // A title may split into more words than the table has columns.
  const distinct = (line: Line): number =>
    new Set(line.cells.filter(Boolean)).size - numbers(line) / 2 - 1.5 * Math.max(0, line.filled - width)
  let header = above[0]
  for (const line of above) {
    const apart = line.number > header.number + 1
    if (distinct(line) > distinct(header) || (apart && distinct(line) === distinct(header))) header = line
  }
  if (!header) {
    const comment = lines.findLast((line) => line.number < start.number)
    const names = comment && [comment.cells[0].replace(/^#\s*/, ''), ...comment.cells.slice(1)]
    if (names?.[0] === '' && names.length > width) names.shift()
    if (comment && names?.length === width) return { header: { ...comment, cells: names } }
    const isWhole = ({ cells }: Line): boolean => numeric.every((at) => /^\d+$/.test(cells[at]))
    const numbered = numeric.length > 1 && isWhole(start) && !probed.some(isWhole)
    const indexed = start.cells[0] === '' && numeric[0] === 0 && isSeries(start, numeric.slice(1))
    const named = words(start) > 0 || indexed || (numbered && isWord(start.cells[0]))
    return { header: named ? start : undefined }
  }
  const next = body.find(({ number }) => number > header.number)
  const units =
    next &&
    numbers(next) === 0 &&
    numeric.filter((at) => UNIT.test(next.cells[at] ?? '')).length > words(next) / 2
  return { header, units: units ? next : undefined }
}

/** `sample` holds the first lines of the file, empty ones included. */
export function findLayout(sample: Cell[][], options: ReadOptions): Layout {
  const lines = sample
    .map((row, at): Line => {
      const cells = row.map(cellText)
      return { number: at + 1, cells, filled: cells.filter(Boolean).length }
    })
    .filter(({ cells, filled }) => filled > 0 && !isRule(cells))
  const from = options.headerLine || (options.dataLine ?? 1) - 1
  const plain = lines.filter(({ cells, number }) => number >= from && !isAside(cells[0]))
  const width = commonest(
    (plain.length > 1 ? plain : lines).slice(-PROBED_ROWS).map(({ cells }) => cells.length),
  )
  const body = lines.filter(
    ({ cells }) => !isAside(cells[0]) || (cells.length === width && !/^# /.test(cells[0])),
  )
  if (body.length === 0) throw new InputError('It has no rows of data.')

  const guess = guessLines(lines, body, width)
  const headerLine = options.headerLine ?? guess.header?.number ?? 0
  const header =
    headerLine === guess.header?.number ? guess.header : lines.find(({ number }) => number === headerLine)
  if (headerLine && !header) throw new InputError(`Line ${headerLine} is empty, so it cannot be the header.`)
  const units = header === guess.header ? guess.units : undefined
  const dataLine = options.dataLine ?? (units?.number ?? headerLine) + 1
  if (dataLine <= headerLine) throw new InputError('The data must start below the header.')

  const data = body.filter(({ number }) => number >= dataLine).slice(0, PROBED_ROWS)
  const names = header ? [...header.cells] : Array<string>(width).fill('')
  const notes: string[] = []
  // R writes no name above its row names.
  const longer =
    width === names.length + 1 && data.every(({ cells }) => cells.length === width && cells[width - 1])
  if (longer && new Set(data.map(({ cells }) => cells[0])).size === data.length) {
    names.unshift('')
    notes.push(
      'The header has one name fewer than the rows have cells, so the first cell was taken as a row name.',
    )
  }
  if (!header && options.headerLine === undefined)
    notes.push(
      'No header was found, so the columns are numbered. If there is one, give its line (--header-line).',
    )
  if (body[0].number < headerLine)
    notes.push(`The header is line ${headerLine}. The lines above it were left out.`)
  if (units && units.number < dataLine) notes.push(`Line ${units.number} was left out as a row of units.`)
  const wordy = names.map(
    (_, at) => data.length > 1 && [data[0], data.at(-1)!].every(({ cells }) => isWord(cells[at])),
  )
  return { headerLine, dataLine, names, wordy, notes }
}

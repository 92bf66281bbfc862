/** Finds the header and the first row of data among titles, comments and units. */

import type { ReadOptions } from '#shared/data/columns/reading.ts'
import { InputError } from '#shared/errors.ts'
import { isFailureWord, isMissingCode, parseNumeral } from '#shared/data/source/numerals.ts'
import { abridged, excerpt } from '#shared/text.ts'
import { type Cell, cellText } from './column.ts'
import { completedNames, isAnnotation, isTypes, isUnits } from './headings.ts'

export interface Layout {
  /** Lines count from 1; 0 where there is no header. */
  headerLine: number
  dataLine: number
  names: string[]
  /** The cells of a whole row. The last names may have none. */
  least: number
  /** The columns whose first cells are words. */
  wordy: boolean[]
  notes: string[]
}

interface Line {
  number: number
  cells: string[]
  filled: number
}

interface Guess {
  header?: Line
  /** The lines below it that are no data either. */
  below?: Line[]
  /** Several lines were joined into its names. */
  joined?: boolean
}

const MOST_HEADER_LINES = 5
/** No run has more different words than this in the place of numbers. */
const MOST_STRAY_WORDS = 3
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

/** How instruments end the details above their table. */
export function endsDetails(line: string): boolean {
  return /^\W{0,9}(?:end[ _]of[ _]header|begin[ _]data|data[ _]start)\W*$|^\[data\]\W*$/i.test(line)
}

/** The dashes and borders of a table drawn in text. */
export function isRule(cells: string[]): boolean {
  return cells.every((cell) => /^[-=:+\s]*$/.test(cell)) && /^-{2,}$|[-=]{3}|:-|-:/.test(cells.join(''))
}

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

function guessLines(lines: Line[], body: Line[], width: number): Guess {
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
  const startsWithWords = probed.some(({ cells }) => isWord(cells[0]))
  const namesFollow = (at: number): boolean => {
    const isDetail = ({ cells }: Line): boolean => !startsWithWords && isWord(cells[0])
    const end = body.findIndex((line, place) => place >= at && !isDetail(line))
    const later = body.slice(at + 1, Math.max(end + 1, isNames(body[0]) ? 0 : at + 4))
    return later.some((line) => isNames(line) && line.cells.join() !== body[0].cells.join())
  }
  const start = body.find((line, at) => isData(line) && !namesFollow(at))
  if (!start) return { header: body.find(isFull) }

  const above = body.filter((line) => line.number < start.number && isFull(line))
  // A title may split into more words than the table has columns.
  const distinct = (line: Line): number =>
    new Set(line.cells.filter(Boolean)).size - numbers(line) / 2 - 1.5 * Math.max(0, line.filled - width)
  let header = above[0]
  for (const line of above) {
    const between = above.filter(({ number }) => number > header.number && number < line.number)
    const adjoins = line.number === header.number + between.length + 1 && numbers(header) === 0
    if (
      line.filled <= header.filled &&
      (adjoins ? isAnnotation(line.cells, header.cells) : isTypes(line.cells))
    )
      continue
    // Two columns look like the pairs of a name and a value that often stand above them.
    const isLater = line.number > header.number + 1 || (width === 2 && words(line) === width)
    if (distinct(line) > distinct(header) || (isLater && distinct(line) === distinct(header))) header = line
  }
  // Below the levels of its other columns' names, pandas puts those of the index on a line of their own.
  const before = body[body.indexOf(start) - 1]
  if (
    !header &&
    before?.number === start.number - 1 &&
    before.filled > 1 &&
    numbers(before) === 0 &&
    body.indexOf(before) > 0 &&
    before.cells.length === width
  )
    header = before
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
  const place = body.indexOf(header)
  const later = body.slice(body.indexOf(start))
  // A first run may hold words where the others hold numbers, but then it mostly shares a cell with them.
  const mayHead = (line: Line): boolean =>
    numbers(line) === 0 &&
    !line.cells.some(
      (cell, at) => cell && later.some(({ cells }) => cells[at] === cell) && !isMissingCode(cell),
    )
  const next = body.slice(place + 1, body.indexOf(start)).slice(0, MOST_HEADER_LINES)
  const types = next.findLastIndex((line) => numbers(line) === 0 && isTypes(line.cells))
  const below = next.filter((_, at) => next.slice(types + 1, at + 1).every(mayHead))
  const over = body
    .slice(Math.max(0, place - 2), place)
    .filter(
      (line, at, all) =>
        line.number === header.number - all.length + at && line.filled > 1 && numbers(line) === 0,
    )
  const cellsOf = ({ cells }: Line): string[] => cells
  const names = completedNames(over.map(cellsOf), header.cells, below.map(cellsOf))
  const annotates = ({ cells }: Line): boolean =>
    new Set(numeric.map((at) => cells[at]).filter(isWord)).size > MOST_STRAY_WORDS ||
    isAnnotation(cells, header.cells) ||
    isUnits(numeric.map((at) => cells[at] ?? ''))
  return names
    ? { header: { ...header, cells: names }, below, joined: true }
    : { header, below: below.slice(0, below.findLastIndex(annotates) + 1) }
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
  const details =
    options.headerLine === undefined
      ? lines.slice(0, -2).findLast(({ cells, filled }) => filled === 1 && endsDetails(cells[0]))
      : undefined
  const body = lines.filter(
    ({ cells, number }) =>
      number > (details?.number ?? 0) &&
      (!isAside(cells[0]) || (cells.length === width && !/^# /.test(cells[0]))),
  )
  if (body.length === 0) throw new InputError('It has no rows of data.')

  const guess = guessLines(lines, body, width)
  const headerLine = options.headerLine ?? guess.header?.number ?? 0
  const header =
    headerLine === guess.header?.number ? guess.header : lines.find(({ number }) => number === headerLine)
  if (headerLine && !header) throw new InputError(`Line ${headerLine} is empty, so it cannot be the header.`)
  const { below = [], joined }: Guess = header === guess.header ? guess : {}
  const dataLine = options.dataLine ?? (below.at(-1)?.number ?? headerLine) + 1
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
  if (joined) notes.push(`The names were put together from the lines around line ${headerLine}.`)
  else if (details || body[0].number < headerLine)
    notes.push(`The header is line ${headerLine}. The lines above it were left out.`)
  for (const { number, cells } of below)
    if (number < dataLine && (!joined || isUnits(cells)))
      notes.push(
        `Line ${number} was left out as ${isUnits(cells) ? 'a row of units' : 'part of the header'}.`,
      )
  const named = names.findLastIndex(Boolean) + 1 || names.length
  const isEven = data.length > 2 && data.every(({ cells }) => cells.length === width)
  const least = isEven && width > named / 2 ? Math.min(named, width) : named
  if (least < named) notes.push(`The rows end before ${abridged(names.slice(least, named).map(excerpt))}.`)
  const wordy = names.map(
    (_, at) => data.length > 1 && [data[0], data.at(-1)!].every(({ cells }) => isWord(cells[at])),
  )
  return { headerLine, dataLine, names, least, wordy, notes }
}

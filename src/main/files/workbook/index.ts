import type { Source } from '#shared/data/source/source.ts'
import { InputError, messageOf } from '#shared/errors.ts'
import { looksLikeMatrix } from '#shared/present/formats/matrix-cells.ts'
import { listed } from '#shared/text.ts'
import { type Cell, cellText } from '../column.ts'
import { type Contents, wholeBytes } from '../contents.ts'
import { Grid } from '../grid.ts'
import type { ReadJob } from '../job.ts'
import { checkSize } from '../limits.ts'
import { checkMatrixSize, readMatrix } from '../matrix.ts'
import { Archive } from './archive.ts'
import { readBook } from './book.ts'
import { type Cells, readCells } from './cells.ts'
import { columnPlaces, dropStrays } from './strays.ts'

const SAMPLE_ROWS = 120

interface Sheet {
  name: string
  cells: Cells
}

/** The sheet that was asked for, or else all. */
async function sheetsOf(bytes: Buffer, job: ReadJob): Promise<Sheet[]> {
  try {
    const archive = await Archive.open(bytes)
    const book = await readBook(archive)
    const sheets: Sheet[] = []
    for (const { name, path } of book.sheets) {
      job.sheets.push(name)
      if (name === (job.options.sheet || name))
        sheets.push({ name, cells: await readCells(archive, path, book) })
    }
    return sheets
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError(
      `It is no readable Excel workbook (${messageOf(error)}). Save it again as .xlsx or CSV.`,
    )
  }
}

/** The first sheet with about as many numbers as any other, which passes over covers and notes. */
function likeliestSheet(sheets: Sheet[]): Sheet | undefined {
  const isNumeric = (cell: Cell): boolean => typeof cell === 'number' || /^[-\d]/.test(cellText(cell))
  const numbers = sheets.map(({ cells }) =>
    cells.values.reduce<number>((sum, cell) => sum + Number(isNumeric(cell)), 0),
  )
  const most = numbers.reduce((one, other) => Math.max(one, other), 0)
  return sheets[numbers.findIndex((count) => count >= most / 4)]
}

/** Every line up to `last`. One without a value has no cells, and the others are equally long. */
function* rowsOf({ lines, columns, values }: Cells, places: number[], last: number): Generator<Cell[]> {
  const none: Cell[] = []
  for (let line = 1, at = 0; line <= last && at < lines.length; line++) {
    const row = lines[at] === line ? Array<Cell>(places.at(-1)! + 1).fill(null) : none
    for (; lines[at] === line; at++) row[places[columns[at]]] = values[at]
    yield row
  }
}

export async function readSheet(contents: Contents, job: ReadJob): Promise<Source> {
  const { options, understood } = job
  understood.format = 'workbook'
  const chosen = likeliestSheet(await sheetsOf(await wholeBytes(contents), job))
  const names = listed(job.sheets.map((name) => `"${name}"`))
  if (!chosen) throw new InputError(`It has no sheet "${options.sheet}", only ${names}.`)
  understood.sheet = chosen.name
  if (!options.sheet && job.sheets.length > 1)
    job.notes.push(`Of the sheets ${names}, "${chosen.name}" was read (--sheet).`)

  const { cells } = chosen
  dropStrays(cells, job.notes)
  const { lines } = cells
  const places = columnPlaces(cells)
  const width = (places.at(-1) ?? 0) + 1
  const used = lines.reduce((count, line, at) => count + Number(line !== lines[at - 1]), 0)
  checkSize(used - 1, width)
  const sample = [...rowsOf(cells, places, (options.headerLine || lines[0] - 1) + SAMPLE_ROWS)]
  const texts = (row: Cell[]): string[] => row.map(cellText)
  if (
    options.format === 'matrix' ||
    (!options.format && looksLikeMatrix(sample.filter(({ length }) => length).map(texts)))
  ) {
    checkMatrixSize(lines.at(-1) ?? 0, width)
    return readMatrix(Array.from(rowsOf(cells, places, Infinity), texts), job)
  }
  const grid = new Grid(sample, job)
  grid.table.holdsAtMost(used * width)
  grid.table.expect(used)
  for (const row of rowsOf(cells, places, Infinity)) grid.add(row)
  job.progress(used, 1)
  return grid.finish()
}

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
import { type Cells, fillMerges, type Sheet } from './cells.ts'
import { odsSheets } from './ods.ts'
import { columnPlaces, dropStrays } from './strays.ts'
import { xlsxSheets } from './xlsx.ts'

const SAMPLE_ROWS = 120

interface ReadSheet {
  name: string
  cells: Cells
}

async function sheetsIn(bytes: Buffer): Promise<Sheet[]> {
  const archive = await Archive.open(bytes)
  if (archive.has('xl/_rels/workbook.bin.rels'))
    throw new InputError(
      'It is a binary Excel workbook (.xlsb), which Sewall does not read. Save it as .xlsx.',
    )
  return archive.has('content.xml') ? odsSheets(archive) : xlsxSheets(archive)
}

/** The sheet that was asked for, or else all that are not hidden. */
async function sheetsOf(bytes: Buffer, job: ReadJob): Promise<ReadSheet[]> {
  try {
    const all = await sheetsIn(bytes)
    if (all.length === 0) throw new Error('it has no sheet of cells')
    job.sheets.push(...all.map(({ name }) => name))
    const asked = job.options.sheet
    const readAll = async (wanted: (sheet: Sheet) => boolean): Promise<ReadSheet[]> => {
      const sheets: ReadSheet[] = []
      for (const sheet of all.filter(wanted)) sheets.push({ name: sheet.name, cells: await sheet.read() })
      return sheets
    }
    const sheets = await readAll(({ name, hidden }) => (asked ? name === asked : !hidden))
    const isEmpty = sheets.every(({ cells }) => cells.values.length === 0)
    return isEmpty && !asked ? [...sheets, ...(await readAll(({ hidden }) => hidden))] : sheets
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError(
      `It is no readable workbook or zip archive (${messageOf(error)}). Save it again as .xlsx or CSV.`,
    )
  }
}

/** The first sheet with about as many numbers as any other, which passes over covers and notes. */
function likeliestSheet(sheets: ReadSheet[]): ReadSheet | undefined {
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

  dropStrays(chosen.cells, job.notes)
  const cells = fillMerges(chosen.cells)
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

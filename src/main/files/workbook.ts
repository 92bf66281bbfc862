import { unzipSync, zipSync } from 'fflate/browser'
import readWorkbook from 'read-excel-file/node'
import type { Source } from '#shared/data/source.ts'
import { InputError, messageOf } from '#shared/errors.ts'
import { looksLikeMatrix } from '#shared/formats/matrix-cells.ts'
import { listed } from '#shared/text.ts'
import { cellText } from './column.ts'
import { Grid } from './grid.ts'
import type { ReadJob } from './job.ts'
import { checkLimit } from './limits.ts'
import { readMatrix } from './matrix.ts'
import { cellOf } from './records.ts'
import { type Contents, wholeBytes } from './stream.ts'

const SAMPLE_ROWS = 120

interface Sheet {
  sheet: string
  data: unknown[][]
}

async function sheetsOf(bytes: Buffer): Promise<Sheet[]> {
  try {
    // The workbook library unpacks without bounds, so it gets the parts already unpacked within the limit.
    let size = 0
    const parts = unzipSync(bytes, {
      filter({ name, originalSize }) {
        const needed = /\.(?:xml|rels)$/i.test(name)
        if (needed) checkLimit('document', (size += originalSize))
        return needed
      },
    })
    return await readWorkbook(Buffer.from(zipSync(parts, { level: 0 })))
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError(
      `It is no readable Excel workbook (${messageOf(error)}). Save it again as .xlsx or CSV.`,
    )
  }
}

/** The first sheet with about as many numbers as any other, which passes over covers and notes. */
function likeliestSheet(sheets: Sheet[]): Sheet {
  const numbers = sheets.map(({ data }) =>
    data.reduce(
      (sum, row) =>
        sum + row.filter((cell) => typeof cell === 'number' || /^[-\d]/.test(cellText(cellOf(cell)))).length,
      0,
    ),
  )
  const most = Math.max(...numbers)
  return sheets[numbers.findIndex((count) => count >= most / 4)]
}

export async function readSheet(contents: Contents, job: ReadJob): Promise<Source> {
  const { options, understood } = job
  understood.format = 'workbook'
  const sheets = await sheetsOf(await wholeBytes(contents))
  job.sheets.push(...sheets.map(({ sheet }) => sheet))
  const names = listed(job.sheets.map((name) => `"${name}"`))
  const chosen = options.sheet ? sheets.find(({ sheet }) => sheet === options.sheet) : likeliestSheet(sheets)
  if (!chosen) throw new InputError(`It has no sheet "${options.sheet}", only ${names}.`)
  understood.sheet = chosen.sheet
  if (!options.sheet && sheets.length > 1)
    job.notes.push(`Of the sheets ${names}, "${chosen.sheet}" was read (--sheet).`)

  const rows = chosen.data.map((row) => row.map(cellOf))
  const sample = rows.slice(0, SAMPLE_ROWS + (options.headerLine ?? 0))
  if (
    options.format === 'matrix' ||
    (!options.format && looksLikeMatrix(sample.map((row) => row.map(cellText))))
  )
    return readMatrix(
      rows.map((row) => row.map(cellText)),
      job,
    )
  const grid = new Grid(sample, job)
  grid.table.expect(rows.length)
  for (const row of rows) grid.add(row)
  job.progress(rows.length, 1)
  return grid.finish()
}

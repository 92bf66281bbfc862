import type { PublishedMatrix } from '#shared/data/source/source.ts'
import { InputError } from '#shared/errors.ts'
import type { ReadJob } from './job.ts'
import { checkLimit } from './limits.ts'

/** A row may hold a label, a mean and the like beside its correlations. */
const OTHER_CELLS = 16

export function checkMatrixSize(lines: number, cells: number): void {
  checkLimit('columns', Math.max(lines, cells - OTHER_CELLS))
}

/** Few files are matrices, so the parser and its linear algebra load only for those. */
export async function readMatrix(rows: string[][], job: ReadJob): Promise<PublishedMatrix> {
  job.understood.format = 'matrix'
  const { parseMatrix } = await import('#shared/present/formats/matrix.ts')
  try {
    const { matrix, notes } = parseMatrix(rows, job.options)
    job.understood.n = matrix.rows
    job.notes.push(...notes)
    return matrix
  } catch (error) {
    if (!(error instanceof InputError) || job.options.format) throw error
    const format = job.sheets.length > 0 ? 'workbook' : 'delimited'
    throw new InputError(`${error.message} If it is a table of runs, say so (--input-format ${format}).`)
  }
}

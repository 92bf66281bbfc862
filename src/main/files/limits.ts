import { InputError } from '#shared/errors.ts'
import { whole } from '#shared/text.ts'

export const limits = {
  rows: { most: 10_000_000, of: 'rows', cure: 'Keep a sample of the rows, or one row per run.' },
  columns: { most: 5_000, of: 'columns', cure: 'Keep the columns that you want to analyse.' },
  cells: { most: 200_000_000, of: 'cells', cure: 'Keep fewer rows or columns.' },
  cellSize: { most: 1_000_000, of: 'characters in one cell', cure: 'Look for a quote that is never closed.' },
  lineSize: { most: 16_000_000, of: 'characters in one row', cure: 'Look for a quote that is never closed.' },
  nesting: { most: 32, of: 'levels of nesting', cure: 'Write flatter records.' },
  unpacked: { most: 4_000_000_000, of: 'bytes when unpacked', cure: 'Keep fewer rows or columns.' },
  /** Workbooks, JSON documents and matrices are held whole while they are read. */
  document: { most: 400_000_000, of: 'bytes when unpacked', cure: 'Save it as CSV, JSON Lines or Parquet.' },
  text: { most: 50_000_000, of: 'characters', cure: 'Check that it is the file that you meant.' },
}

export function checkLimit(limit: keyof typeof limits, count: number): void {
  const { most, of, cure } = limits[limit]
  if (count > most) throw new InputError(`It is past the limit of ${whole(most)} ${of}. ${cure}`)
}

import { asyncBufferFromFile, parquetMetadataAsync, parquetRead, parquetSchema } from 'hyparquet'
import { compressors } from 'hyparquet-compressors'
import type { Table } from '#shared/data/source.ts'
import { InputError, messageOf } from '#shared/errors.ts'
import type { ReadJob } from './job.ts'
import { checkLimit } from './limits.ts'
import { Records } from './records.ts'

const PREVIEW_ROWS = 2_000

async function fill(records: Records, job: ReadJob): Promise<void> {
  const file = await asyncBufferFromFile(job.path)
  const metadata = await parquetMetadataAsync(file)
  const names = parquetSchema(metadata).children.map(({ element }) => element.name)
  const all = Number(metadata.num_rows)
  checkLimit('rows', all)
  checkLimit('columns', names.length)
  checkLimit('cells', all * names.length)
  checkLimit(
    'unpacked',
    metadata.row_groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0),
  )
  const rows = job.preview ? Math.min(all, PREVIEW_ROWS) : all
  job.partial = rows < all
  records.table.expect((records.table.rows = rows))
  for (const [at, name] of names.entries()) {
    const chunks: {
      rowStart: number
      columnData: ArrayLike<unknown> & { slice(from: number, to: number): ArrayLike<unknown> }
    }[] = []
    await parquetRead({
      file,
      metadata,
      compressors,
      columns: [name],
      rowEnd: rows,
      onChunk: (chunk) => chunks.push(chunk),
    })
    for (const { rowStart, columnData } of chunks.sort((one, other) => one.rowStart - other.rowStart))
      records.addValues(name, rowStart, columnData.slice(0, Math.max(0, rows - rowStart)))
    job.progress(Math.round((rows * (at + 1)) / names.length), (at + 1) / names.length)
  }
}

export async function readParquet(job: ReadJob): Promise<Table> {
  job.understood.format = 'parquet'
  const records = new Records(job)
  try {
    await fill(records, job)
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError(`It is no readable Parquet file (${messageOf(error)}). Write it again, or as CSV.`)
  }
  return records.finish()
}

import {
  type AsyncBuffer,
  asyncBufferFromFile,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaTree,
} from 'hyparquet'
import { compressors } from 'hyparquet-compressors'
import type { Table } from '#shared/data/source/source.ts'
import { InputError, messageOf } from '#shared/errors.ts'
import { type Contents, wholeBytes } from '../contents.ts'
import type { ReadJob } from '../job.ts'
import { checkFiller, checkLimit, checkSize, LONGEST_LIST } from '../limits.ts'
import { Records } from '../records.ts'
import { distinctName, NeedsCount } from '../table.ts'
import { applyTypes, intervalCell } from './types.ts'

const PREVIEW_ROWS = 2_000
/** Lists with this many values in all are judged by their mean length, since unpacking them takes gigabytes. */
const MOST_UNPACKED_VALUES = 5_000_000

/** A column as it is stored: one for each innermost key. */
interface Leaf {
  path: string[]
  values: number
}

function leavesOf({ row_groups: groups }: FileMetaData): Leaf[] {
  const leaves: Leaf[] = []
  for (const { columns } of groups)
    columns.forEach(({ meta_data: chunk }, at) => {
      leaves[at] ??= { path: chunk?.path_in_schema ?? [], values: 0 }
      leaves[at].values += Number(chunk?.num_values ?? 0)
    })
  return leaves
}

/** hyparquet finds columns by name, so those that share one are renamed in the file's description. */
function distinctNames(metadata: FileMetaData, notes: string[]): string[] {
  const taken = new Set<string>()
  const leavesIn = ({ children }: SchemaTree): number =>
    children.reduce((sum, child) => sum + leavesIn(child), 0) || 1
  let leaf = 0
  for (const column of parquetSchema(metadata).children) {
    const name = (column.element.name = distinctName(column.element.name, taken, notes))
    for (const end = leaf + leavesIn(column); leaf < end; leaf++)
      for (const { columns } of metadata.row_groups) columns[leaf].meta_data!.path_in_schema[0] = name
  }
  return [...taken]
}

async function bufferOf(contents: Contents): Promise<AsyncBuffer> {
  if (contents.path) return asyncBufferFromFile(contents.path)
  return new Uint8Array(await wholeBytes(contents)).buffer
}

async function fill(file: AsyncBuffer, records: Records, job: ReadJob): Promise<void> {
  const metadata = await parquetMetadataAsync(file)
  checkLimit('columns', metadata.schema[0].num_children ?? 0)
  const names = distinctNames(metadata, job.notes)
  // hyparquet refuses intervals, but gives their bytes once they have no type.
  const intervals = parquetSchema(metadata)
    .children.map(({ element }) => element)
    .filter(({ converted_type: type }) => type === 'INTERVAL')
  for (const element of intervals) element.converted_type = undefined
  const all = Number(metadata.num_rows)
  checkSize(all, names.length)
  const leaves = leavesOf(metadata)
  const isLong = ({ values }: Leaf): boolean => values > Math.max(LONGEST_LIST * all, MOST_UNPACKED_VALUES)
  const kept = new Set(leaves.filter((leaf) => !isLong(leaf)).map(({ path }) => path[0]))
  const read = leaves.filter(({ path }) => kept.has(path[0]))
  const cells = read.reduce((sum, { values }) => sum + values, 0)
  checkSize(all, read.length)
  checkLimit('cells', cells)
  // A long list beside other keys of a record has to be unpacked with them.
  for (const { values } of read.filter(isLong)) checkFiller(values, file.byteLength)
  checkLimit(
    'unpacked',
    metadata.row_groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0),
  )
  const rows = job.preview ? Math.min(all, PREVIEW_ROWS) : all
  job.partial = rows < all
  const { table } = records
  // Lists become as many columns as their longest has values, which only reading them shows.
  if (cells === all * read.length) table.holdsAtMost(cells)
  table.expect((table.rows = rows))
  for (const [at, name] of names.entries()) {
    if (!kept.has(name)) {
      if (rows > 0) records.addHistory(name)
      continue
    }
    const chunks: {
      rowStart: number
      columnData: { slice(from: number, to: number): Iterable<unknown> }
    }[] = []
    await parquetRead({
      file,
      metadata,
      compressors,
      columns: [name],
      rowEnd: rows,
      onChunk: (chunk) => chunks.push(chunk),
    })
    const isInterval = intervals.some((element) => element.name === name)
    for (const { rowStart, columnData } of chunks.sort((one, other) => one.rowStart - other.rowStart)) {
      const values = columnData.slice(0, Math.max(0, rows - rowStart))
      records.addValues(name, rowStart, isInterval ? Array.from(values, intervalCell) : values)
    }
    job.progress(Math.round((rows * (at + 1)) / names.length), (at + 1) / names.length)
  }
  await applyTypes(records.columns, file, metadata)
}

export async function readParquet(contents: Contents, job: ReadJob): Promise<Table> {
  job.understood.format = 'parquet'
  const records = new Records(job)
  try {
    await fill(await bufferOf(contents), records, job)
  } catch (error) {
    if (error instanceof InputError || error instanceof NeedsCount) throw error
    throw new InputError(`It is no readable Parquet file (${messageOf(error)}). Write it again, or as CSV.`)
  }
  return records.finish()
}

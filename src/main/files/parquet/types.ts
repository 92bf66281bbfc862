/** What a Parquet file says of its columns beyond their values: the units of times, and the order of categories. */

import { type Field, tableFromIPC, Type } from '@uwdata/flechette'
import { type AsyncBuffer, type FileMetaData, parquetSchema, type SchemaTree } from 'hyparquet'
import { compressors } from 'hyparquet-compressors'
import { parquetHeader, readPage } from 'hyparquet/src/column.js'
import { distinctValues, FEW_LEVELS } from '#shared/data/columns/profile.ts'
import { cellText, type RawColumn } from '../column.ts'

/** By Arrow's number for a unit of time. */
const TICKS_PER_SECOND = [1, 1e3, 1e6, 1e9]
const TIME_UNITS = ['SECONDS', 'MILLIS', 'MICROS', 'NANOS']
/** A larger dictionary holds no category's levels. */
const LARGEST_DICTIONARY = 1 << 16
const DAY = 86_400

/** Parquet has no type for durations or ordered levels, so pandas, Polars and R add Arrow's description. */
function arrowFields({ key_value_metadata: entries }: FileMetaData): Field[] {
  const text = entries?.find(({ key }) => key === 'ARROW:schema')?.value
  return text ? tableFromIPC(new Uint8Array(Buffer.from(text, 'base64'))).schema.fields : []
}

/** Each row group has a dictionary, with the levels in their order. */
async function levelsOf(
  name: string,
  file: AsyncBuffer,
  { row_groups: groups }: FileMetaData,
): Promise<string[]> {
  const chunk = groups[0].columns.find(({ meta_data: own }) => own?.path_in_schema[0] === name)?.meta_data
  if (chunk?.type !== 'BYTE_ARRAY' || !chunk.dictionary_page_offset) return []
  const bytes = await file.slice(Number(chunk.dictionary_page_offset), Number(chunk.data_page_offset))
  const reader = { view: new DataView(bytes), offset: 0 }
  const header = parquetHeader(reader)
  if (header.uncompressed_page_size > LARGEST_DICTIONARY) return []
  const decoder = { ...chunk, element: { name }, compressors } as unknown as Parameters<typeof readPage>[2]
  const { data = [] } = readPage(reader, header, decoder, undefined, 0)
  return Array.from(data as Uint8Array[], (level) => cellText(Buffer.from(level).toString()).normalize())
}

/** An interval is three integers: months, days and milliseconds. A month counts 30 days, as in DuckDB. */
export function intervalCell(bytes: unknown): string | null {
  if (!(bytes instanceof Uint8Array)) return null
  const [months, days, milliseconds] = new Uint32Array(Uint8Array.from(bytes).buffer)
  return `${(30 * months + days) * DAY + milliseconds / 1000} s`
}

/** A setting of 0.1 is 0.10000000149 in single precision, which no filter or other file would match. */
function roundLevels({ values }: RawColumn): void {
  const levels = distinctValues(values, FEW_LEVELS) ?? []
  const short = new Map(levels.map((value) => [value, Number(value.toPrecision(6))]))
  if (levels.length > 0 && levels.every((value) => Math.fround(short.get(value)!) === value))
    values.forEach((value, row) => (values[row] = short.get(value) ?? NaN))
}

/** `columns` are those that were read, by their paths. */
export async function applyTypes(
  columns: Map<string, RawColumn>,
  file: AsyncBuffer,
  metadata: FileMetaData,
): Promise<void> {
  const apply = async ({ element, children, path }: SchemaTree, type?: Field['type']): Promise<void> => {
    for (const [at, child] of children.entries())
      await apply(child, type?.typeId === Type.Struct ? type.children[at]?.type : undefined)
    const column = columns.get(path.join('.'))
    if (!column) return
    const { logical_type: logical, converted_type: older } = element
    const timeUnit = logical?.type === 'TIME' ? logical.unit : /^TIME_(.*)/.exec(older ?? '')?.[1]
    const ticks =
      TICKS_PER_SECOND[type?.typeId === Type.Duration ? type.unit : TIME_UNITS.indexOf(timeUnit ?? '')]
    if (ticks) {
      column.unit = 's'
      column.values.forEach((value, row) => (column.values[row] = value / ticks))
    } else if (element.type === 'FLOAT') roundLevels(column)
    else if (type?.typeId === Type.Dictionary && type.ordered && path.length === 1)
      column.order = await levelsOf(element.name, file, metadata)
  }
  const fields = arrowFields(metadata)
  for (const [at, child] of parquetSchema(metadata).children.entries()) await apply(child, fields[at]?.type)
}

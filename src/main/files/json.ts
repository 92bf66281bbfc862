import type { Table } from '#shared/data/source.ts'
import { InputError, messageOf } from '#shared/errors.ts'
import { Grid } from './grid.ts'
import type { ReadJob } from './job.ts'
import { checkLimit } from './limits.ts'
import { cellOf, isRecord, Records } from './records.ts'
import { type Contents, lineBlocks, wholeText } from './stream.ts'
import { shortened } from './table.ts'

/** A string, or one of the bare words that Python writes for numbers that JSON lacks. */
const BARE_WORDS = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?Infinity|NaN)/g
const FENCE = /^\s*```\w*\s*$/gm
/** Past this share of lines that are no records, the file is not JSON Lines. */
const TOLERATED_LINES = 0.2

function parse(text: string): unknown {
  const mended = /Infinity|NaN/.test(text)
  return JSON.parse(mended ? text.replace(BARE_WORDS, (all, word) => (word ? `"${word}"` : all)) : text)
}

function recordIn(line: string): Record<string, unknown> | undefined {
  try {
    const value = parse(line)
    return isRecord(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** JSON Lines has a whole record on a line of its own, where a document's first line holds all of it or an opening. */
export function jsonFormatOf(start: string): 'json' | 'jsonl' | undefined {
  const lines = start
    .slice(0, 1 << 18)
    .split(/[\r\n]+/, 12)
    .filter((line) => line.trim() && !/^\s*(?:```|#|\/\/)/.test(line))
  const records = lines.filter((line) => line.trimStart().startsWith('{') && recordIn(line)).length
  if (lines.length > 1 && records >= lines.length / 2) return 'jsonl'
  return /^\s*(?:\{\s*["'}]|\[\s*[{[\]]|[{[]\s*\/[/*])/.test(lines.slice(0, 2).join('')) ? 'json' : undefined
}

export async function readJsonLines(
  pieces: AsyncIterable<string>,
  contents: Contents,
  job: ReadJob,
): Promise<Table> {
  job.understood.format = 'jsonl'
  const records = new Records(job)
  const { table } = records
  let number = 0
  let broken: { line: number; text: string; rows: number } | undefined
  let brokenLines = 0
  for await (const block of lineBlocks(pieces)) {
    job.partial = job.preview && table.rows > 0
    if (job.partial) break
    for (const text of block.replace(/\n$/, '').split('\n')) {
      number++
      if (/^\s*(?:$|```|#|\/\/)/.test(text)) continue
      const record = recordIn(text)
      if (record) records.add(record)
      else {
        if (broken) table.remark('Left out for not being a JSON record', broken.line)
        broken = { line: number, text, rows: table.rows }
        if (++brokenLines > 10 && brokenLines > TOLERATED_LINES * table.rows)
          throw new InputError(`Line ${number} and many before it are not JSON records: ${shortened(text)}.`)
      }
    }
    job.progress(table.rows, contents.done())
  }
  if (broken?.rows === table.rows && !broken.text.trimEnd().endsWith('}'))
    job.notes.push(`Line ${broken.line}, the last, is cut short and was left out: ${shortened(broken.text)}.`)
  else if (broken) table.remark('Left out for not being a JSON record', broken.line)
  return records.finish()
}

const isListOf = <Item>(value: unknown, isItem: (item: unknown) => item is Item): value is Item[] =>
  Array.isArray(value) && value.some(isItem) && value.every((item) => item === null || isItem(item))

/** The longest list of records in a document, such as the "results" beside a benchmark's details. */
function longestList(value: unknown, path: string[]): { path: string[]; list: Record<string, unknown>[] } {
  checkLimit('nesting', path.length)
  if (isListOf(value, isRecord)) return { path, list: value.filter(isRecord) }
  return Object.entries(isRecord(value) ? value : {})
    .map(([key, inner]) => longestList(inner, [...path, key]))
    .reduce((best, next) => (next.list.length > best.list.length ? next : best), { path, list: [] })
}

function fromRows(rows: unknown[][], job: ReadJob): Table {
  const cells = rows.map((row) =>
    row.map((value) => (isRecord(value) ? JSON.stringify(value) : cellOf(value))),
  )
  const grid = new Grid(cells.slice(0, 100), job)
  for (const row of cells) grid.add(row)
  return grid.finish()
}

function fromColumns(columns: [string, unknown[]][], job: ReadJob): Table {
  const records = new Records(job)
  const rows = columns[0][1].length
  const uneven = columns.find(([, values]) => values.length !== rows)
  if (uneven)
    throw new InputError(
      `Its lists "${columns[0][0]}" and "${uneven[0]}" differ in length, so they are not columns.`,
    )
  records.table.checkSize(rows)
  records.table.expect((records.table.rows = rows))
  for (const [name, values] of columns) records.addValues(name, 0, values)
  return records.finish()
}

function fromRecords(list: Record<string, unknown>[], job: ReadJob): Table {
  const records = new Records(job)
  list.forEach((record, row) => {
    records.add(record)
    if (row % 10_000 === 0) job.progress(row, row / list.length)
  })
  return records.finish()
}

/** Reads a list of records or of rows, records by name, and the layouts of pandas' to_json. */
function tableOf(document: unknown, job: ReadJob): Table {
  if (isListOf(document, Array.isArray)) return fromRows(document.filter(Array.isArray), job)
  if (isListOf(document, isRecord)) return fromRecords(document.filter(isRecord), job)
  if (!isRecord(document) || Object.keys(document).length === 0)
    throw new InputError('It holds no records. Sewall reads a list of objects, one for each run.')
  if (Array.isArray(document.columns) && isListOf(document.data, Array.isArray))
    return fromRows([document.columns, ...document.data.filter(Array.isArray)], {
      ...job,
      options: { ...job.options, headerLine: 1 },
    })
  const entries = Object.entries(document)
  const inner = entries.filter((entry): entry is [string, Record<string, unknown>] => isRecord(entry[1]))
  const keyed = inner.length === entries.length && inner.length > 1
  const { path, list } = longestList(document, [])
  if (list.length > (keyed ? inner.length : 1)) {
    job.notes.push(`The rows are the records under "${path.join('.')}".`)
    return fromRecords(list, job)
  }
  const lists = entries.filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]))
  if (lists.length > entries.length / 2 && !list.length) return fromColumns(lists, job)
  if (!keyed) return fromRecords(list.length ? list : [document], job)
  const index = Object.keys(inner[0][1])
  if (index.every((key) => /^\d+$/.test(key)))
    return fromColumns(
      inner.map(([name, values]) => [name, index.map((key) => values[key])]),
      job,
    )
  const keyName = inner.some(([, record]) => 'key' in record) ? 'record key' : 'key'
  return fromRecords(
    inner.map(([key, record]) => ({ [keyName]: key, ...record })),
    job,
  )
}

export async function readJson(pieces: AsyncIterable<string>, job: ReadJob): Promise<Table> {
  job.understood.format = 'json'
  const text = await wholeText(pieces, 'document')
  let document: unknown
  try {
    document = parse(text.includes('```') ? text.replace(FENCE, '') : text)
  } catch (error) {
    throw new InputError(`It is not valid JSON: ${messageOf(error).replace(/\s+/g, ' ')}. Mend it there.`)
  }
  return tableOf(document, job)
}

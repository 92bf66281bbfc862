import type { Table } from '#shared/data/source/source.ts'
import { listed } from '#shared/text.ts'
import type { Cell, RawColumn } from './column.ts'
import type { ReadJob } from './job.ts'
import { LongList } from './json-parser.ts'
import { checkLimit, LONGEST_LIST } from './limits.ts'
import { RawTable } from './table.ts'

/** A key's place in the nested records, which spares joining and looking up whole paths for each cell. */
interface Key {
  path: string
  column?: RawColumn
  below?: Map<string, Key>
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof LongList)
}

/** A typed value as a cell. Dates become ISO text. */
export function cellOf(value: unknown): Cell {
  if (value === null || value === undefined || typeof value === 'number') return value ?? null
  if (value instanceof Date) return value.toJSON()?.replace('T00:00:00.000Z', '') ?? null
  return typeof value === 'bigint' ? Number(value) : String(value)
}

/** Flattens nested records into a table: {"config": {"lr": 0.1}} fills the column config.lr. */
export class Records {
  readonly table: RawTable
  readonly #job: ReadJob
  readonly #root: Key = { path: '' }
  /** By their paths. */
  readonly columns = new Map<string, RawColumn>()
  readonly #histories = new Set<string>()
  #keys = 0

  constructor(job: ReadJob) {
    this.#job = job
    this.table = new RawTable(job)
  }

  add(record: Record<string, unknown>): void {
    this.#set(this.#root, this.table.nextRow(), record, 0)
    this.table.rows++
  }

  /** Fills one top-level key of rows that the table has room for. */
  addValues(name: string, firstRow: number, values: Iterable<unknown>): void {
    const key = this.#below(this.#root, name)
    let row = firstRow
    for (const value of values) this.#set(key, row++, value, 1)
  }

  /** Notes a key whose lists are too long to be columns. */
  addHistory(path: string): void {
    this.#histories.add(path)
  }

  finish(): Table {
    if (this.#histories.size)
      this.#job.notes.push(
        `Lists of more than ${LONGEST_LIST} values were left out: ${listed([...this.#histories].slice(0, 10))}.`,
      )
    const { columns } = this.table
    // A null in place of a nested record leaves an empty column beside those of its keys.
    const parents = new Set(columns.map(({ name }) => name.replace(/\.[^.]*$|^[^.]*$/, '')))
    const kept = columns.filter(
      ({ name, codes, values }) => !parents.has(name) || codes || !values.every(Number.isNaN),
    )
    columns.splice(0, columns.length, ...kept)
    return this.table.finish()
  }

  #below(parent: Key, name: string): Key {
    parent.below ??= new Map()
    let key = parent.below.get(name)
    if (!key) {
      checkLimit('keys', ++this.#keys)
      parent.below.set(name, (key = { path: parent === this.#root ? name : `${parent.path}.${name}` }))
    }
    return key
  }

  #set(key: Key, row: number, value: unknown, depth: number): void {
    if (typeof value !== 'object' || value === null || value instanceof Date) {
      key.column ??= this.columns.get(key.path)
      // "a.b" and {"a": {"b"}} share a column unless one record has both.
      if (!key.column || key.column.has(row))
        this.columns.set(key.path, (key.column = this.table.addColumn(key.path)))
      key.column.set(row, cellOf(value))
    } else if (
      ArrayBuffer.isView(value) ||
      value instanceof LongList ||
      (Array.isArray(value) && value.length > LONGEST_LIST)
    ) {
      this.addHistory(key.path)
    } else {
      checkLimit('nesting', depth + 1)
      for (const name of Object.keys(value))
        this.#set(this.#below(key, name), row, (value as Record<string, unknown>)[name], depth + 1)
    }
  }
}

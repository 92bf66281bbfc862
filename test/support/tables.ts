import { prepare } from '#shared/search/prepare.ts'
import type { Prepared } from '#shared/data/prepared.ts'
import { dataSettingsSchema, type DataSettings } from '#shared/data/columns/settings.ts'
import type { Column, Table } from '#shared/data/source/source.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'

export type Cells = Record<string, number | string | null>

/** A table of `count` rows. A column is text if any cell is; null is missing. */
export function tableOf(count: number, cellsOf: (row: number) => Cells): Table {
  const records = Array.from({ length: count }, (_, row) => cellsOf(row))
  const columns = Object.keys(records[0]).map((name): Column => {
    const cells = records.map((record) => record[name])
    if (!cells.some((cell) => typeof cell === 'string'))
      return {
        type: 'number',
        name,
        values: Float64Array.from(cells, (cell) => Number(cell ?? NaN)),
        unreadable: [],
      }
    const levels = [...new Set(cells.filter((cell) => cell !== null).map(String))]
    return {
      type: 'text',
      name,
      levels,
      codes: Int32Array.from(cells, (cell) => levels.indexOf(String(cell))),
    }
  })
  return { kind: 'table', rows: count, columns }
}

/** Comma-separated text, with every name and level quoted. */
export function csvOf({ rows, columns }: Table): string {
  const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`
  const cell = (column: Column, row: number) =>
    column.type === 'text' ? quoted(column.levels[column.codes[row]] ?? '') : String(column.values[row])
  const lines = Array.from({ length: rows }, (_, row) => columns.map((column) => cell(column, row)))
  return [columns.map(({ name }) => quoted(name)), ...lines].map((line) => `${line.join(',')}\n`).join('')
}

export function rolesOf(set: string[], ...outcomes: string[]): Knowledge {
  return [
    ...set.map((variable) => ({ kind: 'exogenous' as const, variable })),
    ...outcomes.map((variable) => ({ kind: 'outcome' as const, variable })),
  ]
}

export function settingsOf(settings: Partial<DataSettings> = {}): DataSettings {
  return dataSettingsSchema.parse(settings)
}

export function prepareTable(
  table: Table,
  knowledge: Knowledge = [],
  settings?: Partial<DataSettings>,
): Prepared {
  return prepare(table, settingsOf(settings), knowledge)
}

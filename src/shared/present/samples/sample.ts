import type { DataSettings } from '../../data/columns/settings.ts'
import type { Column, Source, Table } from '../../data/source/source.ts'
import type { Knowledge } from '../../knowledge/knowledge.ts'
import type { Model } from '../../graph/model.ts'

export interface SampleData {
  source: Source
  settings: DataSettings
  knowledge: Knowledge
  /** The model that simulated data follow. */
  truth?: Model
}

export interface Sample {
  id: string
  title: string
  description: string
  simulated: boolean
  load(): SampleData
}

/** A table from rows that share their keys. A column is text if its first cell is. */
export function tableOfRecords(records: readonly Record<string, number | string>[]): Table {
  const columns = Object.keys(records[0]).map((name): Column => {
    const cells = records.map((record) => record[name])
    if (typeof cells[0] === 'number')
      return { type: 'number', name, values: Float64Array.from(cells, Number), unreadable: [] }
    const levels = [...new Set(cells.map(String))].sort()
    return {
      type: 'text',
      name,
      levels,
      codes: Int32Array.from(cells, (cell) => levels.indexOf(String(cell))),
    }
  })
  return { kind: 'table', rows: records.length, columns }
}

export function rounded(value: number, decimals: number): number {
  return Number(value.toFixed(decimals))
}

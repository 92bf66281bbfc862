/** Data as they were read. A source never changes: settings say how to use it. */

export interface NumberColumn {
  type: 'number'
  name: string
  /** NaN where the cell is missing or unreadable. */
  values: Float64Array
  /** A unit that every cell carried, such as "ms" or "%". */
  unit?: string
  /** Cells that held something else, such as "timeout". Rows count from 0. */
  unreadable: { row: number; text: string }[]
}

export interface TextColumn {
  type: 'text'
  name: string
  /** Indices into `levels`; −1 where the cell is missing. */
  codes: Int32Array
  levels: string[]
}

export type Column = NumberColumn | TextColumn

/** Column names are distinct and not empty. */
export interface Table {
  kind: 'table'
  rows: number
  columns: Column[]
}

export interface PublishedMatrix {
  kind: 'matrix'
  rows: number
  names: string[]
  /** Row by row, as supplied: with the divisor n − 1. */
  covariance: Float64Array
}

export type Source = Table | PublishedMatrix

/** Data as they were read. A source never changes: settings say how to use it. */

export interface NumberColumn {
  type: 'number'
  name: string
  /** NaN where the cell is missing or unreadable. */
  values: Float64Array
  /** The unit of every value, such as "ms" or "%". */
  unit?: string
  /** Cells that held something else, such as "timeout". Rows count from 0. */
  unreadable: { row: number; text: string }[]
  written?: Written
  /** The column before another gave it its unit. */
  unconverted?: Column
}

/** The cells that were no plain numbers, as they were written. More rows may change what they mean. */
export interface Written {
  rows: Int32Array
  /** For each of `rows`, an index into `texts`. */
  codes: Int32Array
  texts: string[]
}

export interface TextColumn {
  type: 'text'
  name: string
  /** Indices into `levels`; −1 where the cell is missing. */
  codes: Int32Array
  levels: string[]
  /** The levels are in their order, as versions are. */
  ordered?: boolean
  /** A column of units, before they were made one. */
  unconverted?: Column
}

export type Column = NumberColumn | TextColumn

/** What the user said of the cells, which holds for appended rows too. */
export interface Declared {
  missingCodes?: string[]
  types?: { column: string; type: Column['type'] }[]
  /** Numbers such as −99 are values, however far they lie from the rest. */
  keepCodes?: boolean
}

/** Column names are distinct and not empty. */
export interface Table {
  kind: 'table'
  rows: number
  columns: Column[]
  declared?: Declared
  /** Where several files became one table, the column that names each row's file. */
  fileColumn?: string
}

export interface PublishedMatrix {
  kind: 'matrix'
  rows: number
  names: string[]
  /** Row by row, as supplied: with the divisor n − 1. */
  covariance: Float64Array
}

export type Source = Table | PublishedMatrix

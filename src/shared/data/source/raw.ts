/** A column's cells before their meaning is settled, and the ways between them and a column. */

import type { TextColumn, Written } from './source.ts'

/** Making a column of them uses them up. */
export interface Cells {
  name: string
  /** The plain numbers; NaN at empty cells and texts. */
  values: Float64Array
  /** 1 more than the index of each cell's text, or 0. Absent where there is no text. */
  codes?: Int32Array
  texts: string[]
  /** The unit of the plain numbers, where the file states one. */
  unit?: string
  /** The levels in order, where the file states one. */
  order?: string[]
}

/** Past this many spellings, only those of cells without a value are kept. */
const MOST_WRITTEN = 50_000

/** Turns the plain numbers that are `chosen` into texts. */
export function spell(
  cells: Cells,
  chosen: (value: number) => boolean,
  textOf: (value: number) => string = String,
): void {
  const { values, texts } = cells
  const codes = (cells.codes ??= new Int32Array(values.length))
  const known = new Map<number, number>()
  for (let row = 0; row < values.length; row++) {
    const value = values[row]
    if (codes[row] || Number.isNaN(value) || !chosen(value)) continue
    if (!known.has(value)) known.set(value, texts.push(textOf(value)))
    codes[row] = known.get(value)!
    values[row] = NaN
  }
}

function inOrder(column: TextColumn, order: string[]): TextColumn {
  const present = new Set(column.levels)
  const levels = [...new Set(order)].filter((level) => present.has(level))
  if (levels.length < present.size) return column
  const placeOf = new Map(levels.map((level, at) => [level, at]))
  const places = column.levels.map((level) => placeOf.get(level))
  return { ...column, codes: column.codes.map((code) => places[code] ?? -1), levels, ordered: true }
}

/** Every cell is a level, but for the `gaps`. */
export function asText(cells: Cells, gaps: string[] = []): TextColumn {
  const { name, order } = cells
  const before = cells.texts.length
  spell(cells, () => true)
  // An export puts an apostrophe before what a spreadsheet would take for a formula, and it is no part of the level.
  const isGuarded = (text: string): boolean =>
    text.startsWith("'") && !text.endsWith("'") && /^.[=+\-@]/.test(text)
  const texts = cells.texts.some(isGuarded)
    ? cells.texts.map((text) => (isGuarded(text) ? text.slice(1) : text))
    : cells.texts
  const codes = cells.codes!.slice()
  const levels: string[] = []
  const unplaced = -2
  const places = new Int32Array(texts.length + 1).fill(unplaced).fill(-1, 0, 1)
  // A number may have been read as a text in other rows.
  const twins =
    order || texts.length > before || texts !== cells.texts
      ? new Map(texts.map((text, at) => [text, at + 1]))
      : undefined
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row]
    if (places[code] === unplaced) {
      const text = texts[code - 1]
      const twin = twins?.get(text) ?? code
      if (places[twin] === unplaced) places[twin] = gaps.includes(text) ? -1 : levels.push(text) - 1
      places[code] = places[twin]
    }
    codes[row] = places[code]
  }
  const column: TextColumn = { type: 'text', name, codes, levels }
  return order ? inOrder(column, order) : column
}

/** Once `values` holds the texts' values too. `textOf` is given an index into the texts. */
export function writtenOf(
  { values, codes, texts }: Cells,
  textOf: (at: number) => string,
): Written | undefined {
  if (!codes) return undefined
  const keepsAll = texts.length <= MOST_WRITTEN
  const rows = new Int32Array(codes.length)
  let count = 0
  for (let row = 0; row < codes.length; row++)
    if (codes[row] > 0 && (keepsAll || Number.isNaN(values[row]))) rows[count++] = row
  const written: Written = { rows: rows.slice(0, count), codes: new Int32Array(count), texts: [] }
  const places = new Int32Array(texts.length + 1)
  for (let at = 0; at < count; at++) {
    const code = codes[rows[at]]
    written.codes[at] = (places[code] ||= written.texts.push(textOf(code - 1))) - 1
  }
  return count ? written : undefined
}

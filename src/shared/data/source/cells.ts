import type { Column, NumberColumn } from './source.ts'

/** Unreadable cells are in the order of their rows. */
function unreadableAt({ unreadable }: NumberColumn, row: number): string | undefined {
  let [low, high] = [0, unreadable.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (unreadable[middle].row < row) low = middle + 1
    else high = middle
  }
  return unreadable[low]?.row === row ? unreadable[low].text : undefined
}

/** A cell as text: empty where it is missing, and what it held where it is unreadable. */
export function cellAt(column: Column, row: number): string {
  if (column.type === 'text') return column.levels[column.codes[row]] ?? ''
  return Number.isNaN(column.values[row]) ? (unreadableAt(column, row) ?? '') : String(column.values[row])
}

/** The number of cells without a value, unreadable ones included. */
export function missingIn(column: Column): number {
  return column.type === 'text'
    ? column.codes.reduce((sum, code) => sum + Number(code < 0), 0)
    : column.values.reduce((sum, value) => sum + Number(Number.isNaN(value)), 0)
}

/** Sets a sheet's table apart from values that were typed far away from it. */

import { abridged, excerpt } from '#shared/text.ts'
import { cellText } from '../column.ts'
import { addressOf, type Cells } from './cells.ts'

/** This many empty lines or columns part one block of cells from the next. */
const GAP = { lines: 1_000, columns: 50 }

/** A stretch of lines or of columns with no gap in it. */
interface Block {
  first: number
  last: number
  /** The lines or columns that hold a value. */
  used: number
  cells: number
}

/** `places` has each cell's line, or each cell's column. */
function blocksOf(places: number[], gap: number): Block[] {
  const counts = new Int32Array(places.reduce((most, place) => Math.max(most, place), 0) + 1)
  for (const place of places) counts[place]++
  const blocks: Block[] = []
  counts.forEach((count, place) => {
    if (count === 0) return
    if (place - (blocks.at(-1)?.last ?? -Infinity) > gap)
      blocks.push({ first: place, last: place, used: 0, cells: 0 })
    const block = blocks.at(-1)!
    block.last = place
    block.used++
    block.cells += count
  })
  return blocks
}

/** A block is stray if it could fill no more than half of a line, or of a column, of the largest. */
function strayPlaces(places: number[], gap: number): Set<number> {
  const blocks = blocksOf(places, gap)
  const main = blocks.reduce((one, other) => (other.cells > one.cells ? other : one), blocks[0])
  const strays = new Set<number>()
  for (const block of blocks)
    if (block !== main && block.cells <= Math.max(1, main.cells / main.used / 2))
      for (let place = block.first; place <= block.last; place++) strays.add(place)
  return strays
}

/** Takes the strays out of `cells`, and tells `notes` of them. */
export function dropStrays(cells: Cells, notes: string[]): void {
  const { lines, columns, values } = cells
  const dropped: string[] = []
  for (const axis of ['lines', 'columns'] as const) {
    const strays = strayPlaces(cells[axis], GAP[axis])
    if (strays.size === 0) continue
    let kept = 0
    cells[axis].forEach((place, at) => {
      if (strays.has(place))
        dropped.push(`${excerpt(cellText(values[at]))} in ${addressOf(lines[at], columns[at])}`)
      else [lines[kept], columns[kept], values[kept++]] = [lines[at], columns[at], values[at]]
    })
    lines.length = columns.length = values.length = kept
  }
  if (dropped.length > 0) notes.push(`Left out for lying far from the table: ${abridged(dropped, 5)}.`)
}

/** Each column's place in a row from 0, with the gaps between blocks closed. The last is the width less 1. */
export function columnPlaces({ columns }: Cells): number[] {
  const places: number[] = []
  let next = 0
  for (const { first, last } of blocksOf(columns, GAP.columns))
    for (let column = first <= GAP.columns ? 1 : first; column <= last; column++) places[column] = next++
  return places
}

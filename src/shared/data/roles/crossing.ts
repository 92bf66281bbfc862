/** How the levels of columns with few values meet, which tells a planned design from chance. */
import { chiSquareTail } from '../../numeric/distributions.ts'
import { profileOf } from '../columns/profile.ts'
import { groupRows, groupSizes } from '../columns/rows.ts'

export interface Levels {
  /** Each row's level; −1 where it has none. */
  codes: Int32Array | Int8Array
  counts: Float64Array
}

const coded = new WeakMap<Float64Array, Levels>()

/** Of a column with at most `FEW_LEVELS` values, in their order. */
export function levelsOf(values: Float64Array): Levels {
  const known = coded.get(values)
  if (known) return known
  const distinct = profileOf(values).distinct!
  const levels = { codes: new Int8Array(values.length), counts: new Float64Array(distinct.length) }
  for (let row = 0; row < values.length; row++) {
    const code = distinct.indexOf(values[row])
    levels.codes[row] = code
    if (code >= 0) levels.counts[code]++
  }
  coded.set(values, levels)
  return levels
}

/** The combinations of several columns that occur. */
export function cellsOf(columns: readonly Float64Array[]): Levels {
  const grouping = groupRows(columns)
  return { codes: grouping.groups, counts: groupSizes(grouping) }
}

/** The rows at the commonest level over those at the rarest. */
export function unevenness({ counts }: Levels): number {
  return (
    counts.reduce((most, count) => Math.max(most, count)) /
    counts.reduce((least, count) => Math.min(least, count))
  )
}

export interface Crossing {
  chiSquare: number
  df: number
  /** Near 1 where the levels meet far more evenly than by chance, as in a factorial design. */
  p: number
  /** Every level of one meets every level of the other. */
  complete: boolean
}

/** Pearson's test of independence, on the first `rows` rows. */
export function crossing(one: Levels, other: Levels, rows: number = Infinity): Crossing {
  const width = other.counts.length
  const cells = new Float64Array(one.counts.length * width)
  const [across, down] = [new Float64Array(one.counts.length), new Float64Array(width)]
  let total = 0
  for (let row = 0; row < Math.min(rows, one.codes.length); row++) {
    const [first, second] = [one.codes[row], other.codes[row]]
    if (first < 0 || second < 0) continue
    cells[first * width + second]++
    across[first]++
    down[second]++
    total++
  }
  let [chiSquare, complete] = [0, true]
  cells.forEach((count, cell) => {
    const expected = (across[Math.floor(cell / width)] * down[cell % width]) / total
    if (!(expected > 0)) return
    chiSquare += (count - expected) ** 2 / expected
    complete &&= count > 0
  })
  const df = total > 0 ? (across.filter(Boolean).length - 1) * (down.filter(Boolean).length - 1) : 0
  return { chiSquare, df, p: df < 1 ? 0 : chiSquareTail(chiSquare, df), complete }
}

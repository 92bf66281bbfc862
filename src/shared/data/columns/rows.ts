/** Picking, grouping and sampling rows. */
import { profileOf } from './profile.ts'

/** The rows that pass a test. */
export function rowsWhere(count: number, passes: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(count)
  let kept = 0
  for (let row = 0; row < count; row++) if (passes(row)) rows[kept++] = row
  return kept === count ? rows : rows.slice(0, kept)
}

/** Whether an index is among a given share of them. Multiples of the golden ratio spread evenly, in step with no design. */
export function inSpreadSample(index: number, share: number): boolean {
  const turns = index * 0.618_033_988_749_895
  return turns - Math.floor(turns) < share
}

export function pick<Values extends Float64Array | Int32Array>(values: Values, rows: Int32Array): Values {
  const picked = values instanceof Int32Array ? new Int32Array(rows.length) : new Float64Array(rows.length)
  for (let index = 0; index < rows.length; index++) picked[index] = values[rows[index]]
  return picked as Values
}

export function hasMissing(values: Float64Array): boolean {
  return profileOf(values).missing > 0
}

/** The rows in which every column has a value. */
export function completeRows(columns: readonly Float64Array[]): Int32Array {
  const lacking = new Uint8Array(columns[0].length)
  for (const values of columns.filter(hasMissing))
    for (let row = 0; row < lacking.length; row++) if (Number.isNaN(values[row])) lacking[row] = 1
  return rowsWhere(lacking.length, (row) => lacking[row] === 0)
}

/** Rows sorted into groups, which count from 0 in the order of their first rows. */
export interface Grouping {
  groups: Int32Array
  count: number
}

/** Groups the rows that agree in every column. Missing values agree with each other. */
export function groupRows(columns: readonly (Float64Array | Int32Array)[]): Grouping {
  const rows = columns[0].length
  const groups = new Int32Array(rows)
  let count = Math.min(1, rows)
  for (const values of columns) {
    if (count === rows) break
    if (values instanceof Float64Array && allDiffer(values))
      return { groups: groups.map((_, row) => row), count: rows }
    const codes = new Map<number, number>()
    const split = new Map<number, number>()
    for (let row = 0; row < rows; row++)
      groups[row] = codeOf(split, codeOf(codes, values[row]) * count + groups[row])
    count = split.size
  }
  return { groups, count }
}

/** Sorting shows this far sooner than a table of a million values would. */
function allDiffer(values: Float64Array): boolean {
  if (profileOf(values).distinct) return false
  return values.toSorted().every((value, row, sorted) => row === 0 || value > sorted[row - 1])
}

function codeOf(codes: Map<number, number>, key: number): number {
  const known = codes.get(key)
  if (known !== undefined) return known
  codes.set(key, codes.size)
  return codes.size - 1
}

export function groupSizes({ groups, count }: Grouping): Float64Array {
  const sizes = new Float64Array(count)
  for (let row = 0; row < groups.length; row++) sizes[groups[row]]++
  return sizes
}

/** The mean of the values present in each group; NaN where there are none. */
export function groupMeans(values: Float64Array, { groups, count }: Grouping): Float64Array {
  const sums = new Float64Array(count)
  const counts = new Float64Array(count)
  for (let row = 0; row < values.length; row++)
    if (!Number.isNaN(values[row])) {
      sums[groups[row]] += values[row]
      counts[groups[row]]++
    }
  return sums.map((sum, group) => sum / counts[group])
}

/** The first row of each group. */
export function firstRows({ groups, count }: Grouping): Int32Array {
  const first = new Int32Array(count)
  for (let row = groups.length - 1; row >= 0; row--) first[groups[row]] = row
  return first
}

/** Whether a column has one value in each group. */
export function constantWithin(values: Float64Array, grouping: Grouping): boolean {
  const first = firstRows(grouping)
  return values.every((value, row) => Object.is(value, values[first[grouping.groups[row]]]))
}

/** About `most` of `count` rows, spread evenly. */
export function spreadSample(count: number, most: number): Int32Array {
  const rows: number[] = []
  for (let row = 0, share = most / count; row < count; row++) if (inSpreadSample(row, share)) rows.push(row)
  return Int32Array.from(rows)
}

/** Products of columns of which many, such as centred indicators, hold one value in most rows. */
import { dot, meanOf } from './vectors.ts'

/** A lookup takes as long as two or three products in whole columns, so it pays only if few rows differ. */
const MOST_DIFFERING = 0.3
const PROBES = 15

/** A column, with the rows that differ from its usual value if they are few. */
export class ProductColumn {
  readonly values: Float64Array
  private readonly usual: number
  private readonly differing: Int32Array | undefined
  private readonly excesses: Float64Array
  private total: number | undefined

  /** Its products are taken from `proxy`, which may differ from it by anything that is orthogonal to all the other columns. */
  constructor(values: Float64Array, proxy: Float64Array = values) {
    const probes = Float64Array.from(
      { length: PROBES },
      (_, at) => proxy[Math.floor((at * proxy.length) / PROBES)],
    )
    this.values = values
    this.usual = majorityOf(probes)
    const alike = probes.filter((value) => value === this.usual).length
    this.differing =
      alike > PROBES / 2 ? rowsOtherThan(proxy, this.usual, MOST_DIFFERING * proxy.length) : undefined
    this.excesses = pickLess(proxy, this.differing ?? new Int32Array(0), this.usual)
  }

  /** The sum of products, which is the same to the last digit from either side. */
  times(other: ProductColumn): number {
    const own = this.differing?.length ?? Infinity
    const theirs = other.differing?.length ?? Infinity
    if (own < theirs) return this.lookUp(other)
    if (theirs < own) return other.lookUp(this)
    return this.differing ? (this.lookUp(other) + other.lookUp(this)) / 2 : dot(this.values, other.values)
  }

  private lookUp(other: ProductColumn): number {
    const { excesses, usual } = this
    const [rows, theirs] = [this.differing!, other.values]
    let sum = 0
    for (let at = 0; at < rows.length; at++) sum += excesses[at] * theirs[rows[at]]
    return sum + usual * (other.total ??= meanOf(theirs) * theirs.length)
  }
}

/** The value that most rows have, if there is one (Boyer and Moore 1991). */
export function majorityOf(values: Float64Array): number {
  let usual = 0
  for (let row = 0, lead = 0; row < values.length; row++) {
    if (lead === 0) usual = values[row]
    lead += values[row] === usual ? 1 : -1
  }
  return usual
}

/** Undefined if there are more than `most`. */
export function rowsOtherThan(values: Float64Array, usual: number, most: number): Int32Array | undefined {
  const rows = new Int32Array(Math.floor(most))
  let count = 0
  for (let row = 0; row < values.length; row++) {
    if (values[row] === usual) continue
    if (count === rows.length) return undefined
    rows[count++] = row
  }
  return rows.slice(0, count)
}

function pickLess(values: Float64Array, rows: Int32Array, usual: number): Float64Array {
  const excesses = new Float64Array(rows.length)
  for (let at = 0; at < rows.length; at++) excesses[at] = values[rows[at]] - usual
  return excesses
}

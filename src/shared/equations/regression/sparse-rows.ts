/** A matrix in compressed sparse rows. Those of row r end at `ends[r]`, and their places ascend. */
export class SparseRows {
  private readonly width: number
  private readonly ends: Int32Array
  private readonly places: Int32Array
  private readonly entries: Float64Array

  constructor(columns: readonly Float64Array[]) {
    const n = columns[0].length
    const ends = new Int32Array(n)
    for (const column of columns) for (let row = 0; row < n; row++) if (column[row] !== 0) ends[row]++
    // Each row's count becomes its start, which moves on to its end as it is filled.
    let filled = 0
    for (let row = 0; row < n; row++) {
      const count = ends[row]
      ends[row] = filled
      filled += count
    }
    const [places, entries] = [new Int32Array(filled), new Float64Array(filled)]
    columns.forEach((column, place) => {
      for (let row = 0; row < n; row++) {
        if (column[row] === 0) continue
        places[ends[row]] = place
        entries[ends[row]++] = column[row]
      }
    })
    this.width = columns.length
    this.ends = ends
    this.places = places
    this.entries = entries
  }

  get meanLength(): number {
    return this.entries.length / this.ends.length
  }

  /** Xw. */
  combine(weights: Float64Array, into: Float64Array): Float64Array {
    const { ends, places, entries } = this
    for (let row = 0, at = 0; row < ends.length; row++) {
      let sum = 0
      for (const end = ends[row]; at < end; at++) sum += entries[at] * weights[places[at]]
      into[row] = sum
    }
    return into
  }

  /** Xᵀv. */
  dots(values: Float64Array): Float64Array {
    const { ends, places, entries } = this
    const sums = new Float64Array(this.width)
    for (let row = 0, at = 0; row < ends.length; row++)
      for (const end = ends[row], value = values[row]; at < end; at++) sums[places[at]] += entries[at] * value
    return sums
  }

  /** The lower triangle of XᵀWX. */
  products(weights: Float64Array): Float64Array {
    const { ends, places, entries, width } = this
    const sums = new Float64Array(width * width)
    for (let row = 0, start = 0; row < ends.length; start = ends[row++])
      for (let one = start, end = ends[row]; one < end; one++) {
        const weighted = weights[row] * entries[one]
        const line = places[one] * width
        for (let other = start; other <= one; other++) sums[line + places[other]] += weighted * entries[other]
      }
    return sums
  }

  /** The same for `count` sets of weights in one pass. Their sums lie side by side, and are added to four at a time. */
  manyProducts(weightsIn: (row: number, into: Float64Array) => void, count: number): Float64Array[] {
    const { ends, places, entries, width } = this
    const stride = 4 * Math.ceil(count / 4)
    const sums = new Float64Array(width * width * stride)
    const weights = new Float64Array(stride)
    for (let row = 0, start = 0; row < ends.length; start = ends[row++]) {
      weightsIn(row, weights)
      for (let set = 0; set < stride; set += 4)
        for (let one = start, end = ends[row]; one < end; one++) {
          const a = entries[one] * weights[set]
          const b = entries[one] * weights[set + 1]
          const c = entries[one] * weights[set + 2]
          const d = entries[one] * weights[set + 3]
          const line = places[one] * width * stride + set
          for (let other = start; other <= one; other++) {
            const entry = entries[other]
            const at = line + places[other] * stride
            sums[at] += a * entry
            sums[at + 1] += b * entry
            sums[at + 2] += c * entry
            sums[at + 3] += d * entry
          }
        }
    }
    return Array.from({ length: count }, (_, set) => {
      const own = new Float64Array(width * width)
      for (let cell = 0; cell < own.length; cell++) own[cell] = sums[cell * stride + set]
      return own
    })
  }
}

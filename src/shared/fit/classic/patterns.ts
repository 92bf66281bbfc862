/** Rows grouped by which values they lack, so that a step of EM costs one regression for each pattern. */
import { SINGULAR } from '../../numeric/flat.ts'
import { addColumns } from '../../numeric/vectors.ts'

const BLOCK = 32

/** The rows that lack the same variables. */
export interface Pattern {
  missing: number[]
  count: number
  /**
   * Vectors with the same cross-products as the rows, and never more than there are variables, plus one. Each
   * holds the standardised values, 0 where missing, and last a constant: 1 for a row that stands for itself.
   */
  vectors: Float64Array[]
}

/** Columns with gaps, on a standardised scale. Rows with no value at all are left out. */
export interface Patterns<Own extends Pattern = Pattern & { rows: number[] }> {
  size: number
  n: number
  patterns: Own[]
  /** The sum of the vectors' outer products. */
  crossProducts: Float64Array
}

export interface Normal {
  means: Float64Array
  covariance: Float64Array
}

/** Columns, with the origin and the unit of the scale on which they are worked. */
export interface ScaledColumns {
  columns: readonly Float64Array[]
  means: Float64Array
  sd: Float64Array
}

/** Writes a row as a `Pattern` vector. */
export function readRow(
  { columns, means, sd }: ScaledColumns,
  row: number,
  vector: Float64Array,
): Float64Array {
  for (let i = 0; i < columns.length; i++) vector[i] = (columns[i][row] - means[i]) / sd[i] || 0
  vector[columns.length] = 1
  return vector
}

export function patternsOf(data: ScaledColumns): Patterns {
  const size = data.columns.length
  const width = size + 1
  const found = new Map<string, Patterns['patterns'][number]>()
  for (let row = 0; row < data.columns[0].length; row++) {
    const missing: number[] = []
    for (let i = 0; i < size; i++) if (Number.isNaN(data.columns[i][row])) missing.push(i)
    if (missing.length === size) continue
    const key = missing.join()
    if (!found.has(key)) found.set(key, { missing, count: 0, rows: [], vectors: [] })
    found.get(key)!.rows.push(row)
  }
  const patterns = [...found.values()]
  const crossProducts = new Float64Array(width * width)
  const [places, vector] = [[...Array(width).keys()], new Float64Array(width)]
  for (const pattern of patterns) {
    const { rows } = pattern
    pattern.count = rows.length
    pattern.vectors =
      rows.length > width
        ? condensed(rows, (row) => readRow(data, row, vector), places)
        : rows.map((row) => readRow(data, row, new Float64Array(width)))
  }
  const vectors = patterns.flatMap((pattern) => pattern.vectors)
  // Row i of the sum is that of the vectors, each times its own i-th value. So few are taken at once that they stay in the cache.
  const weights = new Float64Array(BLOCK)
  for (let first = 0; first < vectors.length; first += BLOCK) {
    const block = vectors.slice(first, first + BLOCK)
    for (let i = 0; i < width; i++) {
      for (let at = 0; at < block.length; at++) weights[at] = block[at][i]
      addColumns(crossProducts.subarray(i * width, i * width + i + 1), weights, block)
    }
  }
  for (let i = 0; i < width; i++)
    for (let j = 0; j < i; j++) crossProducts[j * width + i] = crossProducts[i * width + j]
  return { size, n: patterns.reduce((sum, { rows }) => sum + rows.length, 0), patterns, crossProducts }
}

/**
 * The same gaps as a model sees them. Given the observed values, two gaps in a row are independent unless a chain of
 * missing neighbours joins them, and depend only on the neighbours' values (Lauritzen 1995). So each chain is a pattern
 * of its own, and scattered gaps make few of those. Only the moments of neighbours can be had from the result.
 */
export function patternsUnder(data: Patterns, neighbours: readonly (readonly number[])[]): Patterns<Pattern> {
  const found = new Map<string, Pattern>()
  const open = new Uint8Array(data.size)
  for (const { missing, count, vectors } of data.patterns) {
    for (const variable of missing) open[variable] = 1
    for (const first of missing) {
      if (!open[first]) continue
      const chain = [first]
      open[first] = 0
      for (const variable of chain)
        for (const other of neighbours[variable]) {
          if (open[other]) chain.push(other)
          open[other] = 0
        }
      const key = chain.sort((one, other) => one - other).join()
      if (!found.has(key)) found.set(key, { missing: chain, count: 0, vectors: [] })
      const pattern = found.get(key)!
      pattern.count += count
      for (const vector of vectors) pattern.vectors.push(vector)
    }
  }
  for (const pattern of found.values()) {
    const near = [...new Set(pattern.missing.flatMap((variable) => neighbours[variable])), data.size]
    if (pattern.vectors.length > near.length) pattern.vectors = condensed(pattern.vectors, (own) => own, near)
  }
  return { ...data, patterns: [...found.values()] }
}

/**
 * The columns of a Cholesky factor of the rows' cross-products at `places`, of which the constant's is last, so that
 * each later pass costs nothing per row.
 */
function condensed<Row>(
  rows: readonly Row[],
  vectorOf: (row: Row) => Float64Array,
  places: readonly number[],
): Float64Array[] {
  const width = places.length
  const products = new Float64Array(width * width)
  const values = new Float64Array(width)
  for (const row of rows) {
    const vector = vectorOf(row)
    for (let i = 0; i < width; i++) values[i] = vector[places[i]]
    addUpperProducts(products, values)
  }
  const vectors: Float64Array[] = []
  for (let i = 0; i < width; i++) {
    const vector = products.slice(i * width, (i + 1) * width)
    for (const earlier of vectors) for (let j = i; j < width; j++) vector[j] -= earlier[i] * earlier[j]
    const pivot = Math.sqrt(vector[i])
    if (vector[i] > SINGULAR * products[i * width + i]) vectors.push(vector.map((value) => value / pivot))
  }
  return vectors.map((vector) => {
    const whole = new Float64Array(places[width - 1] + 1)
    places.forEach((place, i) => (whole[place] = vector[i]))
    return whole
  })
}

/** Adds the upper triangle of the vector's outer product. */
export function addUpperProducts(products: Float64Array, vector: Float64Array): void {
  const width = vector.length
  for (let i = 0; i < width; i++) {
    const value = vector[i]
    if (value !== 0) for (let j = i; j < width; j++) products[i * width + j] += value * vector[j]
  }
}

import { deviationOf, meanOf } from '../data/columns/profile.ts'
import { randomSource } from '../numeric/random.ts'

/**
 * At most `most` rows that stand for all of them, whatever their order: every so many, once they are sorted by a fixed
 * mixture of the columns. Rows that tie agree in every column, so the first of them stands for the rest.
 */
export function spreadRows(columns: readonly Float64Array[], most: number): Int32Array {
  const count = columns[0].length
  const keys = new Float64Array(count)
  const random = randomSource(1)
  for (const column of columns) {
    const [mean, sd] = [meanOf(column), deviationOf(column) || 1]
    const [weight, gap] = [(1 + random.uniform()) / sd, random.uniform()]
    for (let row = 0; row < count; row++)
      keys[row] += Number.isNaN(column[row]) ? gap : weight * (column[row] - mean)
  }
  if (count <= most) return Int32Array.from(keys.keys()).sort((one, other) => keys[one] - keys[other])
  const sorted = keys.toSorted()
  const chosen = Array.from({ length: most }, (_, at) => sorted[Math.floor(((at + 0.5) * count) / most)])
  const rowOf = new Map(chosen.map((key) => [key, 0]))
  for (let row = count - 1; row >= 0; row--) if (rowOf.has(keys[row])) rowOf.set(keys[row], row)
  return Int32Array.from(chosen, (key) => rowOf.get(key)!)
}

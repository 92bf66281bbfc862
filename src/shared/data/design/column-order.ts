/** An order of the columns for steps that take them in turn, so that renaming a column changes no result. */
import { memo } from '../../memo.ts'
import { meanOf } from '../columns/profile.ts'

const known = memo<Float64Array, number>(1)

/** The columns' places, by kurtosis, which depends on neither their units nor the order of the rows. Equals keep their order. */
export function columnOrder(columns: readonly Float64Array[]): number[] {
  const keys = columns.map((values) => known(values, '', () => kurtosisOf(values)))
  return [...columns.keys()].sort((a, b) => keys[a] - keys[b])
}

/** Of the values that are there, without the last digits, which the order of the sums decides. */
function kurtosisOf(values: Float64Array): number {
  const mean = meanOf(values)
  let [count, second, fourth] = [0, 0, 0]
  for (let row = 0; row < values.length; row++) {
    const square = (values[row] - mean) * (values[row] - mean)
    if (Number.isNaN(square)) continue
    count++
    second += square
    fourth += square * square
  }
  return Math.fround((count * fourth) / (second * second)) || 0
}

import { groupMeans, type Grouping, groupRows } from './rows.ts'
import type { Reduction } from './settings.ts'
import type { Column } from './source.ts'

/** Groups rows by a column that names a unit. A row without a name is a unit of its own. */
export function groupByName(
  names: Float64Array | Int32Array,
  isMissing: (name: number) => boolean,
): Grouping {
  const loners = Int32Array.from(names, (name, row) => (isMissing(name) ? row : -1))
  return groupRows([names, loners])
}

/** One row for each run. Text always takes its last value, and so does a number unless told otherwise. */
export function reduceColumn(column: Column, runs: Grouping, reduction: Reduction = 'last'): Column {
  if (column.type === 'text') {
    const codes = new Int32Array(runs.count).fill(-1)
    column.codes.forEach((code, row) => {
      if (code >= 0) codes[runs.groups[row]] = code
    })
    return { ...column, codes }
  }
  const values = new Float64Array(runs.count).fill(NaN)
  const means = reduction === 'mean' ? groupMeans(column.values, runs) : undefined
  const varies = new Uint8Array(runs.count)
  column.values.forEach((value, row) => {
    if (Number.isNaN(value)) return
    const run = runs.groups[row]
    const kept = values[run]
    if (!Number.isNaN(kept) && value !== kept) varies[run] = 1
    const beaten = reduction === 'least' ? value > kept : reduction === 'greatest' && value < kept
    if (!beaten) values[run] = value
  })
  // Rounding in a mean must not turn one setting into several.
  if (means) for (let run = 0; run < runs.count; run++) if (varies[run]) values[run] = means[run]
  return { ...column, values }
}

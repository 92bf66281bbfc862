/** Logs in which each call of the logger wrote a row, so that training and validation figures never meet. */
import { missingIn } from '../source/cells.ts'
import type { NumberColumn, Table } from '../source/source.ts'
import { rowsInCommon } from './overlap.ts'
import { profileOf } from './profile.ts'
import { groupByName } from './reduce.ts'
import { type Grouping, groupMeans, groupRows, hasMissing } from './rows.ts'
import { wordsOf } from './words.ts'

export interface Staggered extends Grouping {
  /** The column whose every value gets one row. */
  per: string
}

/** Pairs are looked for among this many columns with gaps. */
const MOST_PAIRED = 60
const LEAST_MET = 3

/** The rows of each epoch, or else of each step, if two columns that share no row meet once those are joined. */
export function findStaggered({ columns, rows }: Table): Staggered | undefined {
  const numbers = columns.filter((column) => column.type === 'number')
  const counter = (pattern: RegExp): NumberColumn | undefined =>
    numbers.find(({ name, values }) => pattern.test(wordsOf(name).join(' ')) && profileOf(values).whole)
  const [epoch, step] = [/^epoch$/, /^(global )?step$/].map(counter)
  const per = epoch ?? step
  if (!per) return undefined
  const gapped = numbers
    .filter((column) => column !== epoch && column !== step && hasMissing(column.values))
    .slice(0, MOST_PAIRED)
    .map(({ values }) => values)
  const apart = gapped.flatMap((one, at) =>
    gapped.slice(0, at).flatMap((other) => (rowsInCommon(one, other) === 0 ? [[one, other]] : [])),
  )
  if (apart.length === 0) return undefined

  // Whatever every row holds, and many share, tells the runs apart: a file, an id, a setting.
  const ofRuns = columns
    .filter((column) => column !== epoch && column !== step && missingIn(column) === 0)
    .map((column) => (column.type === 'text' ? column.codes : column.values))
    .filter((values) => groupRows([values]).count <= rows / (2 * LEAST_MET))
  const runs = groupRows([new Int32Array(rows), ...ofRuns])
  const moments = epoch && step ? filledEpochs(epoch.values, step.values, runs) : per.values
  const joined = groupRows([runs.groups, groupByName(moments, Number.isNaN).groups])
  const means = new Map(gapped.map((values) => [values, groupMeans(values, joined)]))
  const meet = apart.some(([one, other]) => rowsInCommon(means.get(one)!, means.get(other)!) >= LEAST_MET)
  return meet ? { ...joined, per: per.name } : undefined
}

/** A row without an epoch, as a learning rate's has none, takes that of the next step of its run. */
function filledEpochs(epochs: Float64Array, steps: Float64Array, runs: Grouping): Float64Array {
  if (!hasMissing(epochs) || hasMissing(steps)) return epochs
  const unknown = (row: number): number => Number(Number.isNaN(epochs[row]))
  const backwards = Int32Array.from(steps.keys()).sort(
    (one, other) => steps[other] - steps[one] || unknown(one) - unknown(other),
  )
  const next = new Float64Array(runs.count).fill(NaN)
  const filled = epochs.slice()
  for (const row of backwards)
    if (unknown(row)) filled[row] = next[runs.groups[row]]
    else next[runs.groups[row]] = epochs[row]
  return filled
}

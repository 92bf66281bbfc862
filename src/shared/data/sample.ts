/** The complete, bounded sample of rows on which a search scores equations. */
import { byName } from '../text.ts'
import { sharedMoments } from './columns/moments.ts'
import { groupRows, hasMissing, pick, rowsWhere } from './columns/rows.ts'
import { columnOrder } from './design/column-order.ts'
import { fillGaps, type Filling } from './design/fill.ts'
import { canonicalOrder } from './design/row-order.ts'
import { standIns } from './design/stand-ins.ts'
import type { Moments } from './prepared.ts'
import { onScale } from './scales.ts'
import type { Traits } from './traits.ts'
import { memo } from '../memo.ts'

/** A search that needs the rows sees at most this many. A link that they cannot show has a correlation under 0.04. */
export const SEARCHED_ROWS = 10_000

/** The rows as a search sees them: without gaps, and with the variables in the order of their names, unless `asGiven`. */
export interface Sample {
  n: number
  traits: Traits[]
  /** In their own units. */
  columns: Float64Array[]
  /** Each variable on its scale, and for a category one column that stands in for it. */
  lines: Float64Array[]
  /** Of the lines. */
  moments: Moments
  /** For an outcome with gaps, the rows in which it has a value. It causes nothing, so it is judged on those alone. */
  ownRows: (Int32Array | undefined)[]
  /** Each row's unit, for the groupings that were given. */
  units: Map<string, Int32Array>
  /** For each pair, how many times over the filled gaps overstate the evidence for an arc. Undefined without gaps. */
  inflation?: Float64Array
}

export interface Sampled {
  traits: readonly Traits[]
  columns: readonly Float64Array[]
  units: ReadonlyMap<string, Int32Array>
  set: readonly string[]
  outcomes: readonly string[]
  /** The rows are in order of time, and must stay so. */
  ordered: boolean
  /** In place of `SEARCHED_ROWS`. */
  most?: number
  /** The variables stay in the order in which they are given. */
  asGiven?: boolean
}

/** The same columns in the same rows keep their filling while their scales are being chosen. */
const fillings = memo<object, Filling>(1)

/** Without the rows that `skipped` flags. */
export function sampleOf(given: Sampled, skipped?: Uint8Array): Sample {
  const places = [...given.traits.keys()]
  if (!given.asGiven) places.sort((a, b) => byName(given.traits[a].variable, given.traits[b].variable))
  const traits = places.map((place) => given.traits[place])
  const names = traits.map(({ variable }) => variable)
  const whole = places.map((place) => given.columns[place])
  const rows = searchedRows(
    whole,
    whole.filter((_, at) => !given.set.includes(names[at])),
    given,
    skipped,
  )
  const observed = rows ? whole.map((values) => pick(values, rows)) : whole
  const isOutcome = names.map((name) => given.outcomes.includes(name))

  const scaled = observed.map((values, at) => onScale(traits[at].scale, values))
  const gappedLines = standIns(traits, scaled, isOutcome)
  const filling = observed.some(hasMissing)
    ? fillings(given.columns, [...(rows ?? [])], () => fillGaps(gappedLines, isOutcome))
    : undefined
  const filled = (values: Float64Array, at: number): Float64Array =>
    filling?.donors[at] ? pick(values, filling.donors[at]) : values
  const lines = gappedLines.map(filled)
  return {
    n: lines[0].length,
    traits,
    columns: observed.map(filled),
    lines,
    moments: sharedMoments(names, lines),
    ownRows: observed.map((values, at) =>
      isOutcome[at] && hasMissing(values)
        ? rowsWhere(values.length, (row) => !Number.isNaN(values[row]))
        : undefined,
    ),
    units: new Map(
      [...given.units].map(([name, groups]) => [
        name,
        groupRows([rows ? pick(groups, rows) : groups]).groups,
      ]),
    ),
    inflation: filling?.inflation,
  }
}

/** Rows in order of time are kept in stretches of this many. Whole units are kept if this many of them would be. */
const STRETCH = 50
const LEAST_UNITS = 200

const orders = memo<object, Int32Array>(1)

type Thinning = Pick<Sampled, 'columns' | 'units' | 'ordered' | 'most'>

/** About `most` rows of a log that has more, chosen as a search's are. */
export function thinnedRows(thinning: Thinning): Int32Array {
  return searchedRows(thinning.columns, [], thinning)!
}

/**
 * Undefined for all of them as they stand. Runs that measured nothing say nothing, and a long log is thinned, by
 * whole units or stretches of time. What is random here and in filling gaps follows the values, not the file's order.
 */
function searchedRows(
  columns: readonly Float64Array[],
  measured: readonly Float64Array[],
  { units, ordered, most = SEARCHED_ROWS, columns: given }: Thinning,
  skipped?: Uint8Array,
): Int32Array | undefined {
  const count = columns[0].length
  const whole = count <= most && !columns.some(hasMissing)
  if (whole && !skipped?.includes(1)) return undefined
  const byValues = (): Int32Array => canonicalOrder(columnOrder(columns).map((at) => columns[at]))
  const order = ordered || whole ? rowsWhere(count, () => true) : orders(given, '', byValues)
  const empty = measured.length > 0 && measured.every(hasMissing)
  const rows = order.filter(
    (row) => !skipped?.[row] && (!empty || measured.some((values) => !Number.isNaN(values[row]))),
  )
  if (rows.length <= most) return rows
  const share = most / rows.length
  const kept = (index: number): boolean => Math.floor((index + 1) * share) > Math.floor(index * share)
  const groups = [...units.values()]
    .map((unit) => groupRows([pick(unit, rows)]))
    .find((each) => each.count * share >= LEAST_UNITS)
  const stretch = ordered ? STRETCH : 1
  return rows.filter((_, at) => kept(groups ? groups.groups[at] : Math.floor(at / stretch)))
}

/** Finds what missing values depend on: runs that failed, and columns that apply only at some levels of another. */
import { memo } from '../../memo.ts'
import { chiSquareTail } from '../../numeric/distributions.ts'
import { counted, listed, percent, whole } from '../../text.ts'
import { commaJoined, valueFlag } from '../flag.ts'
import { formulaName } from '../columns/formula.ts'
import { type FrameColumn, valueText } from '../columns/frame.ts'
import type { Notice } from '../prepared.ts'
import { presentValues, profileOf } from '../columns/profile.ts'
import { hasMissing, pick, rowsWhere, spreadSample } from '../columns/rows.ts'
import type { DataSettings } from '../columns/settings.ts'

/** A column with more distinct values is cut into quarters. */
const MOST_BINS = 12
const MOST_SORTED = 20_000
const LEAST_FAILURES = 3
/** The chance of seeing a pattern in values that are missing at random. */
const PATTERN_LEVEL = 0.01
/** Columns with gaps times columns that may explain them; past it, the rest are not examined. */
const MOST_PAIRS = 400

/** The rows at one level, or in one range, of a column, and how many of them lack another column's value. */
interface Bin {
  label(): string
  value: number
  rows: number
  missing: number
}

type Binned = Pick<FrameColumn, 'name' | 'values' | 'levels'>

interface Binning {
  /** The greatest value of each bin, and its rows. */
  tops: number[]
  rows: number[]
  /** For each row; −1 where it has no value. */
  binOf: Int8Array
}

/** Each column with gaps is held against many others. */
const binnings = memo<Float64Array, Binning>(2)
const gapRows = memo<Float64Array, Int32Array>(1)

function binsOf(by: Binned, gapped: Float64Array): Bin[] {
  const { values } = by
  const { distinct } = profileOf(values)
  const levelled = distinct !== undefined && (by.levels !== undefined || distinct.length <= MOST_BINS)
  const { tops, rows, binOf } = binnings(values, levelled, () =>
    binned(values, levelled ? distinct : quartilesOf(values)),
  )
  const bins = tops.map((value, bin): Bin => ({
    value,
    rows: rows[bin],
    missing: 0,
    label: () => {
      const text = valueText(by, value)
      if (levelled) return text
      const bounds = [
        bin > 0 && `above ${valueText(by, tops[bin - 1])}`,
        (bin === 0 || bin < tops.length - 1) && `at most ${text}`,
      ]
      return bounds.filter(Boolean).join(' and ')
    },
  }))
  for (const row of gapRows(gapped, '', () => rowsWhere(gapped.length, (at) => Number.isNaN(gapped[at]))))
    if (binOf[row] >= 0) bins[binOf[row]].missing++
  return bins
}

function binned(values: Float64Array, tops: number[]): Binning {
  const rows = tops.map(() => 0)
  const binOf = new Int8Array(values.length).fill(-1)
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue
    let bin = 0
    while (values[row] > tops[bin]) bin++
    rows[(binOf[row] = bin)]++
  }
  return { tops, rows, binOf }
}

function quartilesOf(values: Float64Array): number[] {
  const sorted = presentValues(pick(values, spreadSample(values.length, MOST_SORTED))).sort()
  const inner = [1, 2, 3].map((quarter) => sorted[Math.ceil((quarter * sorted.length) / 4) - 1])
  return [...new Set([...inner, profileOf(values).max])]
}

/** The p-value of the likelihood-ratio test that values go missing at one rate in every bin. */
function evenRateP(bins: readonly Bin[]): number {
  const logLikelihood = (missing: number, rows: number): number =>
    [missing, rows - missing].reduce(
      (sum, count) => sum + (count > 0 ? count * Math.log(count / rows) : 0),
      0,
    )
  const sum = (part: (bin: Bin) => number): number => bins.reduce((total, bin) => total + part(bin), 0)
  const pooled = logLikelihood(
    sum((bin) => bin.missing),
    sum((bin) => bin.rows),
  )
  return chiSquareTail(2 * (sum((bin) => logLikelihood(bin.missing, bin.rows)) - pooled), bins.length - 1)
}

/** A column that has values only at some levels of another, as momentum has only with SGD. */
export interface Condition {
  under: FrameColumn
  present: number[]
  absent: number[]
}

export function conditionOf(column: FrameColumn, others: readonly FrameColumn[]): Condition | undefined {
  const { missing } = profileOf(column.values)
  if (missing < LEAST_FAILURES) return undefined
  for (const under of others) {
    if ((profileOf(under.values).distinct?.length ?? Infinity) > MOST_BINS || under === column) continue
    const bins = binsOf(under, column.values)
    const absent = bins.filter((bin) => bin.missing === bin.rows)
    const explained = absent.reduce((sum, bin) => sum + bin.rows, 0)
    if (explained < 0.9 * missing || absent.length === bins.length || evenRateP(bins) > PATTERN_LEVEL)
      continue
    const present = bins.filter((bin) => !absent.includes(bin))
    return { under, present: present.map(({ value }) => value), absent: absent.map(({ value }) => value) }
  }
  return undefined
}

export function conditionText({ under, present }: Condition): string {
  const levels = present.map((value) => valueText(under, value))
  return `it exists only where ${under.name} is ${listed(levels, 'or')}`
}

/** Filling such a column in would invent runs that never were, so each group is offered by itself. */
export function conditionNotice(column: FrameColumn, condition: Condition, settings: DataSettings): Notice {
  const { under } = condition
  const offers = [condition.present, condition.absent].map((values) => {
    const keep = values.map((value) => under.levels?.[value] ?? String(value))
    const filter = { kind: 'levels' as const, column: under.column, keep }
    return {
      label: `Analyse the rows where ${under.name} is ${listed(keep, 'or')}`,
      flags: valueFlag('where', `${under.column}=${commaJoined(keep)}`),
      settings: { ...settings, filters: [...settings.filters, filter] },
    }
  })
  return {
    topic: 'conditional',
    text: `${column.name} is set aside, not filled in: ${conditionText(condition)}. To see its effect, analyse by group.`,
    // A filter sees the levels as they were read, which these no longer are.
    offers: settings.columns.some((own) => own.column === under.column && (own.transform ?? own.level))
      ? []
      : offers,
  }
}

/** The settings with a computed column that is 1 where `column` has no value, and that column's name. */
export function withFailed(
  settings: DataSettings,
  column: string,
  taken: readonly string[],
): { settings: DataSettings; name: string } {
  const name = taken.includes('failed') ? `${column} failed` : 'failed'
  const computed = [...settings.computed, { name, formula: `missing(${formulaName(column)})` }]
  return { settings: { ...settings, computed }, name }
}

/** Says which settings the gaps in `results` follow. Results with the same gaps share a notice. */
export function failureNotices(
  results: readonly FrameColumn[],
  set: readonly FrameColumn[],
  settings: DataSettings,
  taken: readonly string[],
): Notice[] {
  const families: FrameColumn[][] = []
  for (const column of results.filter(({ values }) => hasMissing(values))) {
    if (profileOf(column.values).missing < LEAST_FAILURES || families.length * set.length > MOST_PAIRS)
      continue
    const sameGaps = ([{ values }]: FrameColumn[]): boolean =>
      values.every((value, row) => Number.isNaN(value) === Number.isNaN(column.values[row]))
    const family = families.find(sameGaps)
    if (family) family.push(column)
    else families.push([column])
  }
  return families.flatMap((family) => {
    const [first] = family
    const patterns = unevenPatterns(set, first.values, families.length)
    if (patterns.length === 0) return []
    const failed = withFailed(settings, first.column, taken)
    const names = listed(family.map(({ name }) => name))
    return {
      topic: 'failed-runs',
      text:
        `${names} ${family.length === 1 ? 'is' : 'are'} missing in ${counted(profileOf(first.values).missing, 'row')}, ` +
        `and not at random: ${patterns.join('; ')}. If those runs failed, the results describe the others only.`,
      offers: [
        {
          label: `Analyse “${failed.name}” as an outcome`,
          flags: valueFlag('failed', first.column),
          settings: failed.settings,
          constraints: [{ kind: 'outcome', variable: failed.name }],
        },
      ],
    }
  })
}

/** Where, among the values of each of `set`, the gaps in `gapped` gather. `tests` is how many such columns are examined. */
export function unevenPatterns(set: readonly Binned[], gapped: Float64Array, tests: number): string[] {
  return set
    .map((by) => ({ by, bins: binsOf(by, gapped) }))
    .filter(({ bins }) => bins.length > 1 && evenRateP(bins) < PATTERN_LEVEL / (set.length * tests))
    .map(({ by, bins }) => patternText(by, bins))
}

function patternText(by: Binned, bins: readonly Bin[]): string {
  const worst = bins.reduce((one, other) =>
    other.missing / other.rows > one.missing / one.rows ? other : one,
  )
  const rest = bins.filter((bin) => bin !== worst)
  const rate = rest.reduce((sum, bin) => sum + bin.missing, 0) / rest.reduce((sum, bin) => sum + bin.rows, 0)
  return `${whole(worst.missing)} of the ${whole(worst.rows)} where ${by.name} is ${worst.label()}, against ${percent(rate)} elsewhere`
}

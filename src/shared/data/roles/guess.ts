import { chiSquareTail } from '../../numeric/distributions.ts'
import { byName, fixed, listed } from '../../text.ts'
import type { Frame, FrameColumn } from '../columns/frame.ts'
import { labelReason } from './identifiers.ts'
import { correlationOf, momentsOf } from '../columns/moments.ts'
import { FEW_LEVELS, profileOf } from '../columns/profile.ts'
import type { Role } from './roles.ts'
import { completeRows, hasMissing, pick } from '../columns/rows.ts'
import { wordsOf } from '../columns/words.ts'

export interface Guess {
  role: Role
  /** A clause: "its name starts with config". */
  why: string
}

const SETTING_PREFIX =
  /^(config|cfg|conf|params?|parameters?|hparams?|hyperparameters?|hp|args|settings?)[./_:]/i
/** The likeliest first. */
const RESULT_WORDS = (
  'outcome target y response result loss accuracy acc error auc f1 rmse perplexity score reward yield ' +
  'latency throughput runtime duration cost price salary'
).split(' ')
const SUMMARY_WORDS = /^(p50|p9\d+|mean|avg|average|median|min|max|best|final|last|std|sd|total|ms|sec)$/
const HELD_OUT = /^(val|valid|validation|test|eval)$/
const NEAR_COPY = 0.98
/** Enough for a column whose name differs only in the statistic, such as p99 beside the mean. */
const NEAR_NAMESAKE = 0.7
/** Crossing is judged among no more columns than this, and on no more rows times pairs. */
const MOST_CROSSED = 40
const MOST_COUNTED = 50_000_000
/** A near copy shows within this many rows. */
const MOST_ROWS = 20_000

const designs = new WeakMap<Frame, Map<FrameColumn, string>>()

/** The columns that look as if an experimenter chose their values, each with why. */
export function designedColumns(frame: Frame): Map<FrameColumn, string> {
  if (!designs.has(frame)) designs.set(frame, findDesigned(frame))
  return designs.get(frame)!
}

function findDesigned(frame: Frame): Map<FrameColumn, string> {
  const designed = new Map<FrameColumn, string>()
  const stepped: FrameColumn[] = []
  for (const column of frame.columns) {
    const { min, max, distinct, missing } = profileOf(column.values)
    const prefix = SETTING_PREFIX.exec(column.column)
    const few = distinct && distinct.length <= (frame.rows - missing) / 2
    if (!(min < max) || column.sources || !(prefix || few) || labelReason(column, frame)) continue
    if (prefix) designed.set(column, `its name starts with “${prefix[0]}”`)
    else if (!column.levels && isGrid(column, distinct!))
      designed.set(column, `it takes only ${distinct!.length} separate values`)
    if (few && stepped.length < MOST_CROSSED) stepped.push(column)
  }
  const even = stepped.filter((column) => !designed.has(column) && unevenness(column) <= 2)
  const crossings = new Map(
    even.map((column) => [
      column,
      stepped
        .filter((other) => other !== column)
        .map((other) => crossing(column, other, MOST_COUNTED / (even.length * stepped.length))),
    ]),
  )
  for (const [column, withOthers] of crossings) {
    const exact = withOthers.find(({ exactly }) => exactly)
    if (exact) designed.set(column, `its levels are fully crossed with those of ${exact.other.name}`)
    else if (unevenness(column) === 1) designed.set(column, 'each of its levels has the same number of rows')
  }
  // A random search is crossed only up to chance, as two unrelated measurements are; so other signs must exist.
  const anchors = [...designed.keys()].filter((column) => stepped.includes(column))
  for (const [column, withOthers] of crossings) {
    const withAnchors = withOthers.filter(({ other }) => anchors.includes(other))
    const free = withAnchors.length > 0 && withAnchors.every(({ p }) => p > 0.01)
    if (free && !designed.has(column))
      designed.set(
        column,
        `its few levels are crossed with ${listed(withAnchors.slice(0, 3).map(({ other }) => other.name))}`,
      )
  }
  return designed
}

interface Levels {
  /** Each row's place among the distinct values; 255 where it has none. */
  codes: Uint8Array
  counts: Float64Array
}

const coded = new WeakMap<Float64Array, Levels>()

function levelsOf({ values }: FrameColumn): Levels {
  const known = coded.get(values)
  if (known) return known
  const distinct = profileOf(values).distinct!
  const levels = { codes: new Uint8Array(values.length), counts: new Float64Array(distinct.length) }
  for (let row = 0; row < values.length; row++) {
    const code = distinct.indexOf(values[row])
    levels.codes[row] = code
    if (code >= 0) levels.counts[code]++
  }
  coded.set(values, levels)
  return levels
}

/** The rows at the commonest level over those at the rarest. */
function unevenness(column: FrameColumn): number {
  const { counts } = levelsOf(column)
  return Math.max(...counts) / Math.min(...counts)
}

/** Chosen values repeat and leave gaps between them, where counts and rounded measurements fill their range. */
function isGrid(column: FrameColumn, distinct: readonly number[]): boolean {
  const { counts } = levelsOf(column)
  if (counts.filter((count) => count === 1).length > 0.15 * counts.length) return false
  const isWhole = (value: number): boolean => Math.abs(value - Math.round(value)) < 1e-6
  let resolution = 1
  while (
    resolution > 1e-12 &&
    !distinct.every(
      (value) => isWhole(value / resolution) && (value === 0 || Math.abs(value) >= resolution / 2),
    )
  )
    resolution /= 10
  return (distinct.at(-1)! - distinct[0]) / resolution + 1 >= 2 * distinct.length
}

/** Pearson's test of independence. A factorial design is `exactly` crossed: far more even than chance would be. */
function crossing(
  column: FrameColumn,
  other: FrameColumn,
  rows: number,
): { other: FrameColumn; p: number; exactly: boolean } {
  const [one, two] = [column, other].map((each) => levelsOf(each).codes)
  const cells = new Float64Array(FEW_LEVELS * FEW_LEVELS)
  for (let row = 0; row < Math.min(rows, one.length); row++)
    if (one[row] < FEW_LEVELS && two[row] < FEW_LEVELS) cells[one[row] * FEW_LEVELS + two[row]]++
  const [across, down] = [new Float64Array(FEW_LEVELS), new Float64Array(FEW_LEVELS)]
  cells.forEach((count, cell) => {
    across[Math.floor(cell / FEW_LEVELS)] += count
    down[cell % FEW_LEVELS] += count
  })
  const total = across.reduce((sum, count) => sum + count, 0)
  let [chiSquare, empty] = [0, false]
  cells.forEach((count, cell) => {
    const expected = (across[Math.floor(cell / FEW_LEVELS)] * down[cell % FEW_LEVELS]) / total
    if (!(expected > 0)) return
    chiSquare += (count - expected) ** 2 / expected
    empty ||= count === 0
  })
  const df = total > 0 ? (across.filter(Boolean).length - 1) * (down.filter(Boolean).length - 1) : 0
  if (df < 1) return { other, p: 0, exactly: false }
  const p = chiSquareTail(chiSquare, df)
  return { other, p, exactly: p > 0.995 && !empty }
}

/** The column whose name sounds most like a result, whatever the columns' order; or else the last number. */
export function guessOutcome(measured: readonly FrameColumn[]): [FrameColumn, Guess] | undefined {
  const possible = measured.filter(({ kind }) => kind !== 'category')
  const named = (columns: readonly FrameColumn[]): FrameColumn | undefined =>
    RESULT_WORDS.flatMap((word) =>
      columns.filter(({ name }) => wordsOf(name).includes(word)).sort(byPlainness),
    ).at(0)
  const central = possible.filter(
    ({ name }) => !wordsOf(name).some((word) => /^(p9\d+|std|sd|min|max|train)$/.test(word)),
  )
  const result = named(central) ?? named(possible)
  if (result) return [result, { role: 'outcome', why: 'its name sounds like a result' }]
  const last = possible.findLast(({ kind }) => kind === 'number')
  return last && [last, { role: 'outcome', why: 'it is the last column of numbers' }]
}

/** A score on held-out data before others, then the shortest name. */
function byPlainness(one: FrameColumn, other: FrameColumn): number {
  const heldOut = ({ name }: FrameColumn): number => Number(wordsOf(name).some((word) => HELD_OUT.test(word)))
  return heldOut(other) - heldOut(one) || one.name.length - other.name.length || byName(one.name, other.name)
}

/** Why a column seems to be the outcome over again, if it does. */
export function nearCopy(column: FrameColumn, outcome: FrameColumn): string | undefined {
  if (column.kind !== 'number') return undefined
  let pair = [column, outcome].map(({ values }) => values.subarray(0, MOST_ROWS))
  if (pair.some(hasMissing)) {
    const rows = completeRows(pair)
    pair = pair.map((values) => pick(values, rows))
  }
  if (pair[0].length < 10) return undefined
  const r = correlationOf(momentsOf(['column', 'outcome'], pair))[1]
  const stem = ({ name }: FrameColumn): string =>
    wordsOf(name)
      .filter((word) => !SUMMARY_WORDS.test(word))
      .join(' ')
  const namesake = stem(column) === '' ? /^p(50|9\d+)/i.test(column.name) : stem(column) === stem(outcome)
  const least = namesake ? NEAR_NAMESAKE : NEAR_COPY
  return Math.abs(r) >= least ? `it is nearly a copy of ${outcome.name} (r = ${fixed(r, 3)})` : undefined
}

/** The test of conditional independence behind the checks of a model. */
import type { Prepared } from '../data/prepared.ts'
import { chiSquareTail, fTail } from '../numeric/distributions.ts'
import { cholesky } from '../numeric/flat.ts'
import { localScoreOf } from './score/index.ts'
import type { LocalScore } from './score/local-score.ts'

export interface DependenceTest {
  /** The partial correlation of the two, on their scales. */
  correlation: number
  /** The likelihood ratio, and its degrees of freedom. */
  chisq: number
  df: number
  p: number
}

/**
 * Whether `cause` adds to the equation of `effect` on `given`, with that equation's shapes, family, units and rows: an F
 * test for normal errors, and otherwise a likelihood ratio. Undefined if the data are too few or too collinear.
 */
export function dependenceTest(
  prepared: Prepared,
  effect: string,
  cause: string,
  given: readonly string[],
): DependenceTest | undefined {
  const local = localScoreOf(prepared).at('thorough')
  const { names, size, n, correlation, sample } = local.data
  const [to, from] = [effect, cause].map((name) => names.indexOf(name))
  const held = given.map((name) => names.indexOf(name)).sort((a, b) => a - b)
  const count = held.length + 2
  const factor = new Float64Array(count * count)
  if (!cholesky(correlation, size, [...held, from, to], factor)) return undefined
  // The factor's last row splits what the given variables leave into what the cause explains and the rest.
  const [shared, own] = [factor[count * count - 2], factor[count * count - 1]]
  const partial = shared / Math.hypot(shared, own)
  const ratio = local.isStraight(to, [...held, from])
    ? { gain: -n * Math.log(1 - partial ** 2), df: 1, rows: n, spare: n - count, normal: true }
    : likelihoodRatio(local, to, from, held)
  const { gain, df, rows, spare, normal } = ratio
  if (spare < 1) return undefined
  const chisq = Math.max(0, gain) / (sample?.inflation?.[from * size + to] ?? 1)
  const p = normal ? fTail((Math.expm1(chisq / rows) * spare) / df, df, spare) : chiSquareTail(chisq, df)
  return { correlation: partial, chisq, df, p }
}

function likelihoodRatio(
  local: LocalScore,
  to: number,
  from: number,
  held: readonly number[],
): { gain: number; df: number; rows: number; spare: number; normal: boolean } {
  const { columns, sample } = local.likelihoods!
  const { gram, targets, rough, exact, normal } = local.likelihoodOf(to)
  const { unit } = sample.traits[to]
  const [line] = columns.base(from)
  // What varies within units is tested within them, since two variables may well share their units' intercepts.
  const within = unit !== undefined && gram.layout.dependence !== undefined && gram.entry(line, line, 0) > 0
  const smaller = [...local.choose(to, held).columns, ...(within ? [columns.between(from, unit)] : [])]
  const shaped = local.at('listed').choose(
    to,
    [...held, from].sort((a, b) => a - b),
  ).columns
  const added = shaped.filter((column) => columns.sources[column].includes(from) && !smaller.includes(column))
  const gainBy = (misfit: typeof rough): number =>
    misfit(smaller) - misfit([...smaller, ...added], smaller.length)
  const { n, dependence } = gram.layout
  const rows = unit !== undefined && dependence && !within ? n - dependence.fineRows : n
  return {
    // Irregular errors can flatter least squares, so a dependence must show under both.
    gain: Math.min(gainBy(exact ?? rough), gainBy(exact ?? normal?.rough ?? rough)),
    df: added.length * targets.length,
    rows,
    spare: rows - smaller.length - added.length - 1,
    normal: !exact && targets.length === 1,
  }
}

/** Turns prepared data into the input of the local score. */
import { correlationOf, selectMoments } from '../../data/columns/moments.ts'
import type { Moments, Shaping } from '../../data/prepared.ts'
import type { Sample } from '../../data/sample.ts'
import { memo } from '../../memo.ts'
import { cholesky } from '../../numeric/flat.ts'
import { byName } from '../../text.ts'
import { LEAST_NOISE } from './projection.ts'

/** All that a local score needs, as plain data that can be sent to a thread. Indices follow the sample's, or the sorted names. */
export interface ScoreData {
  size: number
  names: string[]
  /** The rows that the score counts. */
  n: number
  /** Of the variables' lines. Positive definite, even where the data are singular. */
  correlation: Float64Array
  logVariances: Float64Array
  /** The charge for an arc with one coefficient, and for each further coefficient. */
  penalty: number
  columnCharge: number
  /** The user set the charge, so shapes pay for their coefficients and nothing for having been chosen. */
  flat: boolean
  /** Undefined where the correlations tell all. */
  sample?: Sample
  /** For each variable, the causes of each shape on its menu, ascending. */
  menus: number[][][]
  /** Flags the variables whose errors are far from normal. */
  irregular: Uint8Array
  wishes: { effect: number; causes: number[]; wanted: boolean }[]
  curves: boolean
  isSet: Uint8Array
  /** The number of variables that are not set, and at least 1. */
  measured: number
}

export function scoreDataOf(
  source: Moments,
  sample: Sample | undefined,
  shaping: Shaping | undefined,
  penalty?: number,
): ScoreData {
  const names = sample ? sample.moments.names : source.names.toSorted(byName)
  const indices = new Map(names.map((name, index) => [name, index]))
  const indicesOf = (some: readonly string[]): number[] =>
    some.map((name) => indices.get(name)!).sort((a, b) => a - b)
  const { n } = source
  const menus = new Map(shaping?.menus.map(({ variable, shapes }) => [variable, shapes]))
  const irregular = new Set(shaping?.menus.flatMap((menu) => (menu.irregular ? menu.variable : [])))
  return {
    size: names.length,
    names,
    n,
    ...linesOf(source, names),
    penalty: penalty === undefined ? Math.log(n) + 2 * Math.log(names.length) : penalty * Math.log(n),
    columnCharge: (penalty ?? 1) * Math.log(n),
    flat: penalty !== undefined,
    sample,
    menus: names.map((name) => (menus.get(name) ?? []).map(indicesOf)),
    irregular: Uint8Array.from(names, (name) => Number(irregular.has(name))),
    wishes: (shaping?.wishes ?? []).map(({ effect, causes, wanted }) => ({
      effect: indices.get(effect)!,
      causes: indicesOf(causes),
      wanted,
    })),
    curves: shaping?.curves ?? false,
    measured: Math.max(1, names.length - (shaping?.set.length ?? 0)),
    isSet: Uint8Array.from(names, (name) => Number(shaping?.set.includes(name))),
  }
}

/** Data are near singular if some variable keeps less than this share of its variance, given those before it. */
const NEAR_SINGULAR = 1e-7

type Lines = Pick<ScoreData, 'correlation' | 'logVariances'>

/** The test of singularity is most of the cost of a large score, and each edit of a model needs several. */
const knownLines = memo<Moments, Lines>(1)

function linesOf(source: Moments, names: string[]): Lines {
  return knownLines(source, '', () => {
    const size = names.length
    const moments = selectMoments(source, names)
    const correlation = correlationOf(moments)
    const indices = [...names.keys()]
    const factor = new Float64Array(size * size)
    const sound =
      cholesky(correlation, size, indices, factor) &&
      indices.every((at) => factor[at * size + at] ** 2 > NEAR_SINGULAR)
    for (let cell = 0; !sound && cell < correlation.length; cell++) correlation[cell] *= 1 - LEAST_NOISE
    for (const at of indices) correlation[at * (size + 1)] = 1
    return {
      correlation,
      logVariances: Float64Array.from(indices, (at) => Math.log(moments.covariance[at * size + at] || 1)),
    }
  })
}

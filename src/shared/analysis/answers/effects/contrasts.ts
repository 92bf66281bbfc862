/** An effect's size: the differences that it makes to the outcome. */
import { distinctValues } from '../../../data/columns/profile.ts'
import { pick } from '../../../data/columns/rows.ts'
import { fromScale, toScale } from '../../../data/scales.ts'
import { memo } from '../../../memo.ts'
import { everyChoice } from '../../../numeric/choices.ts'
import type { SettingValue } from '../aims.ts'
import { valueOf } from '../setting.ts'
import type { Coding } from './coding.ts'
import type { Margin, Margins } from './margins.ts'
import type { OutcomeFit } from './outcome-fit.ts'

/**
 * The change in the outcome as each of an effect's settings goes `from` one value `to` another. For an interaction it is
 * a difference of differences: how much the last setting's move changes what the others' do.
 */
export interface Contrast {
  from: SettingValue[]
  to: SettingValue[]
  effect: number
  lower: number | null
  upper: number | null
}

export interface Sizes {
  /** From the lowest value or the first level. An interaction of three or more settings has none. */
  contrasts: Contrast[]
  /** Between any values, and for a real effect the largest that is itself clear. Absent where the runs hold no pair to compare. */
  largest?: Contrast
  /** For a real interaction of two, what the first setting’s move in `largest` does at each end of the second’s. */
  sides?: [number, number]
  /** `largest` in the settings' own codes. */
  move?: [from: number, to: number][]
}

const MOST_VALUES = 12
const MOST_TRIED = 30
const INSET = 0.1
/** The largest contrast is sought among no more than about this many. */
const MOST_COMPARED = 20_000

/** The values at which a setting is compared: all of them where they are few, and otherwise `count` even quantiles. */
export function valuesToCompare({ setting, factor }: Coding, { runs }: OutcomeFit, count: number): number[] {
  return compared(setting, [runs.length, runs[runs.length >> 1], count], () => {
    const values = pick(setting.values, runs)
    const few = distinctValues(values, factor ? Infinity : count < 5 ? count : MOST_VALUES)
    if (few) return few
    values.sort()
    // No run need lie where two settings are both at their ends, so an interaction keeps clear of them.
    const inset = count < 5 ? INSET : 0
    const quantiles = (margin: number): number[] => [
      ...new Set(
        Array.from(
          { length: count },
          (_, at) =>
            values[Math.round((margin + (at * (1 - 2 * margin)) / (count - 1)) * (values.length - 1))],
        ),
      ),
    ]
    return quantiles(inset).length > 1 ? quantiles(inset) : quantiles(0)
  })
}

const compared = memo<Coding['setting'], number[]>(8)

/** `isLogged` says whether a combination has an estimate. An interaction's `margins` are on the outcome's scale. */
export function sizesOf(
  fit: OutcomeFit,
  of: Coding[],
  margins: Margins,
  df: number,
  isLogged: (values: number[]) => boolean,
  real: boolean,
): Sizes {
  const grids = of.map((coding) =>
    valuesToCompare(coding, fit, of.length === 1 ? 5 : of.length === 2 ? 3 : 2),
  )
  const marginAt = margins.over(of)
  const known = new Map<number, Margin | undefined>()
  const cell = (places: readonly number[]): Margin | undefined => {
    const key = places.reduce((sum, place, at) => sum * grids[at].length + place, 0)
    if (!known.has(key)) {
      const values = places.map((place, at) => grids[at][place])
      known.set(key, isLogged(values) ? marginAt(values) : undefined)
    }
    return known.get(key)
  }
  type Move = (readonly [number, number])[]
  const cornersOf = (move: Move): [Margin, number][] | undefined => {
    const corners = everyChoice(move.map(() => [0, 1])).map((ends): [Margin | undefined, number] => [
      cell(ends.map((end, at) => move[at][end])),
      ends.reduce((sign, end) => (end ? sign : -sign), 1),
    ])
    return corners.every((corner): corner is [Margin, number] => corner[0] !== undefined)
      ? corners
      : undefined
  }
  // On a bent scale, what an interaction adds is given at the outcome's mean.
  const inUnits = (size: number): number =>
    of.length === 1 || fit.scale.kind === 'identity'
      ? size
      : fromScale(fit.scale, toScale(fit.scale, fit.mean) + size) - fit.mean
  const contrastOf = (move: Move): Contrast | undefined => {
    const corners = cornersOf(move)
    if (!corners) return undefined
    const { value, lower, upper } = margins.ranged(corners, df)
    const [from, to] = [0, 1].map((end) =>
      move.map((ends, at) => valueOf(of[at].setting, grids[at][ends[end]])),
    )
    return {
      from,
      to,
      effect: inUnits(value),
      lower: lower === null ? null : inUnits(lower),
      upper: upper === null ? null : inUnits(upper),
    }
  }

  const fromFirst = grids.map((grid) => grid.slice(1).map((_, at) => [0, at + 1] as const))
  const pairs = grids.map((grid) =>
    grid.flatMap((_, to) => grid.slice(0, to).map((_value, from) => [from, to] as const)),
  )
  const count = pairs.reduce((product, { length }) => product * length, 2 ** (of.length - 1))
  const sizeOf = (move: Move): number =>
    Math.abs(cornersOf(move)?.reduce((sum, [{ value }, sign]) => sum + sign * value, 0) ?? NaN)
  const moves = everyChoice(count <= MOST_COMPARED ? pairs : fromFirst)
  const sizes = moves.map((each) => sizeOf(each) || 0)
  const ranked = [...moves.keys()].sort((one, other) => sizes[other] - sizes[one]).slice(0, MOST_TRIED)
  const isSure = ({ lower, upper }: Partial<Contrast> = {}): boolean => (lower ?? 0) * (upper ?? 0) > 0
  const move = moves[(real ? ranked.find((at) => isSure(contrastOf(moves[at]))) : undefined) ?? ranked[0]]
  const largest = contrastOf(move)
  return {
    contrasts: of.length > 2 ? [] : everyChoice(fromFirst).flatMap((each) => contrastOf(each) ?? []),
    ...(largest && {
      largest,
      move: move.map(([from, to], at): [number, number] => [grids[at][from], grids[at][to]]),
    }),
  }
}

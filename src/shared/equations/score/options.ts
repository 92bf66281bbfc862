import gammaln from '@stdlib/math-base-special-gammaln'
import { CURVE_SIZES } from '../knots.ts'
import type { TermColumns } from './columns.ts'
import type { ScoreData } from './data.ts'
import type { Option, Step } from './shapes.ts'

/** An interaction of large categories has more coefficients than it could earn. */
const MOST_IN_PRODUCT = 64
/** Past these many causes no interactions are tried, and past these many settings none of three. */
const MOST_FOR_PAIRS = 30
const MOST_FOR_TRIPLES = 7

/** Every curve and interaction of the causes, which ascend. */
export function everyShape({ isSet }: ScoreData, causes: readonly number[]): number[][] {
  const extended = (tuples: number[][], among: readonly number[]): number[][] =>
    tuples.flatMap((tuple) => among.filter((next) => next > tuple.at(-1)!).map((next) => [...tuple, next]))
  const curves = causes.map((cause) => [cause])
  if (causes.length > MOST_FOR_PAIRS) return curves
  const set = causes.filter((cause) => isSet[cause])
  const triples =
    set.length > MOST_FOR_TRIPLES
      ? []
      : extended(
          extended(
            set.map((cause) => [cause]),
            set,
          ),
          set,
        )
  return [...curves, ...extended(curves, causes), ...triples]
}

/** Those of `shapes` that the equation may take, and those that the user asked for. */
export function optionsOf(
  data: ScoreData,
  columns: TermColumns,
  effect: number,
  causes: readonly number[],
  shapes: readonly (readonly number[])[],
): Option[] {
  const { size, sample, columnCharge } = data
  const wishes = data.wishes.filter(
    (wish) => wish.effect === effect && wish.causes.every((cause) => causes.includes(cause)),
  )
  const overruled = (shape: readonly number[]): boolean =>
    wishes.some(({ causes: own, wanted }) =>
      wanted || own.length === 1
        ? String(own) === String(shape)
        : own.every((cause) => shape.includes(cause)),
    )
  const optionOf = (shape: readonly number[], forced: boolean): Option[] => {
    if (shape.reduce((count, cause) => count * columns.base(cause).length, 1) > MOST_IN_PRODUCT) return []
    const pairs = shape.length > 2 ? shape.map((_, left) => shape.toSpliced(left, 1)) : []
    const own =
      shape.length === 1
        ? columns.curve(shape[0])
        : [...pairs, shape].flatMap((each) => columns.product(each))
    const inflation = Math.max(...shape.map((cause) => sample!.inflation?.[cause * size + effect] ?? 1))
    const sizes = shape.length === 1 ? [...CURVE_SIZES, own.length] : [own.length]
    return own.length > 0
      ? [
          {
            causes: shape,
            columns: own,
            sizes,
            charge: columnCharge * inflation * columns.base(effect).length,
            forced,
          },
        ]
      : []
  }
  return [
    ...wishes.flatMap((wish) => (wish.wanted ? optionOf(wish.causes, true) : [])),
    ...(data.curves ? shapes.flatMap((shape) => (overruled(shape) ? [] : optionOf(shape, false))) : []),
  ]
}

/**
 * What an equation's shapes are charged: ln n for each coefficient; 2 ln p for being the equation that has any; twice the
 * logarithm of the number of ways to pick as many (the extended BIC of Chen and Chen 2008); and in small samples the
 * correction of Hurvich and Tsai (1989), without which enough shapes would fit anything.
 */
export function shapesCharge(
  { size, flat }: ScoreData,
  n: number,
  causes: number,
  lines: number,
  steps: readonly Step[],
): number {
  if (steps.length === 0) return 0
  const correction = (coefficients: number): number =>
    (2 * coefficients * (coefficients + 1)) / Math.max(0.5, n - coefficients - 1)
  const added = steps.reduce((count, { columns }) => count + columns.length, 0)
  const own = steps.reduce((sum, { option, columns }) => sum + option.charge * columns.length, 0)
  const picked = new Set(steps.map(({ option }) => option)).size
  const possible = Math.max(picked, (causes * (causes + 1)) / 2)
  const ways = gammaln(possible + 1) - gammaln(picked + 1) - gammaln(possible - picked + 1)
  return (
    own + correction(lines + added + 1) - correction(lines + 1) + (flat ? 0 : 2 * (Math.log(size) + ways))
  )
}

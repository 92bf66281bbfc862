/** How a setting or a count enters its effects' equations: as it is, by its logarithm, or as codes for a category. */
import { distinctValues, meanOf, profileOf } from '../../data/columns/profile.ts'
import { groupMeans, groupSizes } from '../../data/columns/rows.ts'
import { onScale, scalesFor } from '../../data/scales.ts'
import { AS_IT_IS, type Scale, type Traits } from '../../data/traits.ts'
import { LocalScore } from '../score/local-score.ts'
import { bestScored } from '../../numeric/least.ts'

/** Over a narrower range, a logarithm adds nothing to a curve. */
const LEAST_LOG_RATIO = 4
/** A sweep by ratios often has a zero for "off". Over a narrower range, the offset would decide the shape. */
const LEAST_RATIO_WITH_ZERO = 50
const MOST_EFFECTS = 5
/** What the other scale must gain: Akaike's charge. */
const SWITCH_CHARGE = 2

function logarithmFor({ kind, stated, family }: Traits, values: Float64Array): Scale | undefined {
  const { min, max, distinct } = profileOf(values)
  const wide = max >= LEAST_LOG_RATIO * min && (distinct?.length ?? 3) > 2
  if (kind !== 'number' || !wide || stated.includes('scale')) return undefined
  const log = scalesFor(values).find((scale) => scale.kind === 'log')
  if (!log?.offset || family === 'negative-binomial') return log
  return max > LEAST_RATIO_WITH_ZERO * log.offset && isSpacedBy(log, values) ? log : undefined
}

function isSpacedBy(scale: Scale, values: Float64Array): boolean {
  const lean = (spaced: Float64Array): number => {
    const { min, max } = profileOf(spaced)
    return Math.abs((meanOf(spaced) - min) / (max - min) - 0.5)
  }
  return lean(onScale(scale, values)) < lean(values) - 0.1
}

/** A setting starts on the scale by which its values were spaced. */
export function guessSetting(traits: Traits, values: Float64Array): Traits {
  const log = logarithmFor(traits, values)
  return log && isSpacedBy(log, values) ? { ...traits, scale: log } : traits
}

/** The scale on which its effects' equations score best. `values` are those of every row. */
export function chooseCauseScale(
  local: LocalScore,
  variable: number,
  values: Float64Array,
  parents: readonly number[][],
): Traits {
  const sample = local.data.sample!
  const traits = sample.traits[variable]
  const log = logarithmFor(traits, values)
  const effects = [...parents.keys()].filter((effect) => parents[effect].includes(variable))
  if (!log || effects.length === 0) return traits
  const tied = (effect: number): number =>
    Math.abs(local.data.correlation[effect * local.data.size + variable])
  const strongest = effects.sort((a, b) => tied(b) - tied(a)).slice(0, MOST_EFFECTS)
  const other = { ...traits, scale: traits.scale.kind === 'log' ? AS_IT_IS : log }
  const lines = sample.lines.with(variable, onScale(other.scale, sample.columns[variable]))
  const rescaled = new LocalScore({
    ...local.data,
    sample: { ...sample, traits: sample.traits.with(variable, other), lines },
  })
  return bestScored([traits, other], (each) =>
    strongest.reduce(
      (sum, effect) => {
        const listed = local.data.menus[effect].filter(
          (shape) =>
            String(shape) !== String(variable) && shape.every((cause) => parents[effect].includes(cause)),
        )
        const { misfit, charge } = (each === traits ? local : rescaled)
          .select(effect, parents[effect], [[variable], ...listed])
          .choice()
        return sum + misfit + charge
      },
      each === traits ? 0 : SWITCH_CHARGE,
    ),
  )
}

const CODES = { least: 4, most: 12 }
/** A move between two levels' means counts past this many standard errors. */
const CLEAR_MOVE = 3.5

/** A setting numbered 1, 2, 3… along which some result goes clearly up, down and up again holds codes, and no amounts. */
export function holdsCodes(traits: Traits, values: Float64Array, results: readonly Float64Array[]): boolean {
  const { min, max, whole, missing, distinct = [] } = profileOf(values)
  const count = distinct.length
  if (traits.kind !== 'number' || traits.stated.length > 0 || !whole || missing > 0) return false
  if (count < CODES.least || count > CODES.most || min < 0 || min > 1 || max - min + 1 !== count) return false
  const levels = { groups: new Int32Array(values).map((value) => value - min), count }
  const sizes = groupSizes(levels)
  return results.some((result) => {
    const means = groupMeans(result, levels)
    const variance = meanOf(result.map((value, row) => (value - means[levels.groups[row]]) ** 2))
    const moves = [...means.keys()].slice(1).flatMap((at) => {
      const move = means[at] - means[at - 1]
      return Math.abs(move) > CLEAR_MOVE * Math.sqrt(variance * (1 / sizes[at] + 1 / sizes[at - 1]))
        ? Math.sign(move)
        : []
    })
    return moves.filter((move, at) => at > 0 && move !== moves[at - 1]).length >= 2
  })
}

export function asCategory(traits: Traits, values: Float64Array): { traits: Traits; values: Float64Array } {
  const codes = distinctValues(values)!
  const indices = [...codes.keys()]
  return {
    traits: {
      ...traits,
      kind: 'category',
      families: ['multinomial'],
      scale: AS_IT_IS,
      levels: codes.map(String),
      values: indices,
    },
    values: values.map((value) => value - codes[0]),
  }
}

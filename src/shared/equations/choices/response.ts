/** Chooses a variable's family and scale by likelihood in its own units: first from its values alone, then given its causes. */
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile'
import { profileOf } from '../../data/columns/profile.ts'
import { cutOffs, withFamily } from '../../data/families.ts'
import { scalesFor, toScale } from '../../data/scales.ts'
import { AS_IT_IS, type FamilyName, isDiscrete, type Scale, type Traits } from '../../data/traits.ts'
import { covarianceOf } from '../../numeric/covariance.ts'
import { maximumLogl } from '../regression/index.ts'
import { jacobianOf } from '../score/likelihood.ts'
import type { LocalScore } from '../score/local-score.ts'
import { leastSquares } from '../score/projection.ts'
import { bestScored } from '../../numeric/least.ts'

/** Up to these many values are surely a rating, and up to these many may be one. */
const RATINGS = { sure: 7, possible: 12 }
/** Over a narrower range, a logarithm or a square root is as straight as the values. */
const LEAST_RATIO = 1.2
const SMALL_COUNT = 10
export const NEAR_CEILING = 0.9
/** While scales are compared, each cause has a curve of this size, so that no scale wins by standing in for one. */
const SLACK_CURVE = 3
const ROWS_FOR_EACH_TERM = 8

/** Every family and scale that suits a variable's values and what the user stated, the plainest first. */
export function candidatesFor(traits: Traits, values: Float64Array): Traits[] {
  const { kind, stated, families = [] } = traits
  const { distinct, whole, min, max, missing } = profileOf(values)
  const count = distinct?.length ?? Infinity
  const rated = families.includes('ordinal') && 3 * count <= values.length - missing
  // The density of a logarithm is no match for the chance of a small count, and would pass for a better fit.
  const small = whole && min >= 0 && 2 * values.filter((value) => value <= SMALL_COUNT).length > values.length
  const suitable = (): (FamilyName | false)[] => {
    if (stated.includes('family')) return [traits.family]
    if (kind === 'category') return ['multinomial']
    if (stated.includes('scale')) return [cutOffs(values) ? 'censored' : 'normal']
    if (count <= 2) return ['logistic']
    if (kind === 'ordered') return [families.includes('ordinal') ? 'ordinal' : 'normal']
    return [
      !(rated && count <= RATINGS.sure) && (cutOffs(values) ? 'censored' : 'normal'),
      families.includes('negative-binomial') && min <= SMALL_COUNT && 'negative-binomial',
      rated && count <= (whole ? RATINGS.possible : RATINGS.sure) && 'ordinal',
    ]
  }
  // Only values that come near a ceiling show that they have one.
  const bends = ({ kind: scale, top = 0 }: Scale): boolean =>
    scale === 'logit' ? max > NEAR_CEILING * top : scale === 'identity' || max > LEAST_RATIO * min
  const scales = stated.includes('scale')
    ? [traits.scale]
    : kind === 'number'
      ? scalesFor(values).filter(bends)
      : [AS_IT_IS]
  return suitable().flatMap((family) => {
    if (!family) return []
    const own = withFamily(traits, family, values)
    if (isDiscrete(own)) return own
    return (small && !stated.includes('scale') ? [AS_IT_IS] : scales).map((scale) => ({ ...own, scale }))
  })
}

/** The share of the values at each end that a first guess passes over, since they may be wild. */
const TRIMMED = 0.05
const QUANTILES = 100

/** Before any cause is known: the scale on which the middle quantiles lie most nearly as a normal distribution's. */
export function guessResponse(candidates: readonly Traits[], values: Float64Array, penalty: number): Traits {
  const continuous = candidates.filter((each) => !isDiscrete(each))
  const count = candidates.find(({ family }) => family === 'negative-binomial')
  if (continuous.length < 2) return count && profileOf(values).min === 0 ? count : candidates[0]
  const sorted = values.toSorted()
  const { lower, upper } = continuous[0].limits ?? {}
  const valueAt = (share: number): number => sorted[Math.floor(share * sorted.length)]
  const shares = Array.from(
    { length: QUANTILES },
    (_, at) => TRIMMED + ((1 - 2 * TRIMMED) * (at + 0.5)) / QUANTILES,
  ).filter((share) => valueAt(share) !== lower && valueAt(share) !== upper)
  const normal = Float64Array.from(shares, (share) => normalQuantile(share, 0, 1))
  return bestScored(continuous, ({ scale }) => {
    const { covariance } = covarianceOf([
      normal,
      Float64Array.from(shares, (share) => toScale(scale, valueAt(share))),
    ])
    const misfit = -values.length * Math.log(covariance[1] ** 2 / (covariance[0] * covariance[3]))
    return misfit + (scale.kind === 'identity' ? 0 : penalty / 2)
  })
}

/** Of a variable's effects, at most this many are tried as its causes. */
const MOST_TURNED = 2

/**
 * The family and scale that score best given the causes. A skewed cause that is taken for an effect leaves its skew to
 * the variable's scale, which then confirms the mistake. So a scale must also beat the others with such an arc turned.
 */
export function chooseResponse(
  candidates: readonly Traits[],
  local: LocalScore,
  variable: number,
  parents: readonly number[][],
  mayCause: Uint8Array,
): Traits {
  if (candidates.length === 1) return candidates[0]
  const { correlation, size } = local.data
  const own = bestGiven(candidates, local, variable, parents[variable])
  if (own.response.scale.kind === 'identity') return own.response
  const tied = (effect: number): number => Math.abs(correlation[effect * size + variable])
  const turned = [...parents.keys()]
    .filter((effect) => parents[effect].includes(variable) && mayCause[effect * size + variable])
    .sort((a, b) => tied(b) - tied(a))
    .slice(0, MOST_TURNED)
    .map((effect) => {
      const both = [...new Set([...parents[variable], ...parents[effect], effect])].sort((a, b) => a - b)
      const without = (...left: number[]): number[] => both.filter((cause) => !left.includes(cause))
      const { response, score } = bestGiven(candidates, local, variable, without(variable))
      const change = local.score(effect, without(variable, effect)) - local.score(effect, parents[effect])
      return { response, score: score + change }
    })
  return bestScored([own, ...turned], ({ score }) => score).response
}

/** A scale must earn an arc's charge, and each threshold a coefficient's. */
function bestGiven(
  candidates: readonly Traits[],
  local: LocalScore,
  variable: number,
  causes: readonly number[],
): { response: Traits; score: number } {
  const likelihoods = local.likelihoods!
  const { sample, columns } = likelihoods
  const { penalty, columnCharge } = local.data
  const traits = sample.traits[variable]
  const { gram } = likelihoods.of(variable, { ...traits, unit: undefined, serial: undefined })
  const { n } = gram.layout
  const { columns: chosen, charge } = local.at('rough').choose(variable, causes)
  const slack = [
    ...new Set([...chosen, ...causes.flatMap((cause) => columns.curve(cause).slice(0, SLACK_CURVE))]),
  ]
  const terms = local.data.curves && ROWS_FOR_EACH_TERM * slack.length <= n ? slack : chosen
  const observed = likelihoods.observed(variable)
  const { min } = profileOf(observed)
  const scored = candidates.map((response) => {
    const { family, scale, values = [] } = response
    const misfit =
      family === 'normal'
        ? leastSquares(gram, [columns.scaled(variable, scale)], terms).misfit +
          n * (1 + Math.log(2 * Math.PI))
        : -2 * maximumLogl({ response, observed, columns: terms.map(gram.valuesOf) })
    // Whole numbers that stay clear of zero are more often sizes than counts.
    const unusual =
      family === 'negative-binomial' ? min > 1 : !isDiscrete(response) && scale.kind !== 'identity'
    const charges = charge + (unusual ? penalty : 0) + columnCharge * Math.max(0, values.length - 3)
    const idle = terms.length - chosen.length
    return { response, score: misfit + jacobianOf(response, observed) + charges + idle }
  })
  return bestScored(scored, ({ score }) => score)
}

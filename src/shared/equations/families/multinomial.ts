/** Multinomial logistic regression, or the baseline-category logit model (Agresti 2013, chapter 8). */
import { dot } from '../../numeric/vectors.ts'
import { ABSENT, classesIn, classOf, fromChances } from './classes.ts'
import type { Extras, Family, Likelihood, Predictors } from './family.ts'

/**
 * A category. Each level but the first has a predictor: its log-odds against the first. The residual is how much less
 * likely the observed level is than a drawn one is on average.
 */
export function multinomial(values: readonly number[]): Family {
  function chances(
    eta: Predictors,
    _?: Extras,
    each: Float64Array = new Float64Array(values.length),
  ): Float64Array {
    each[0] = 0
    for (let place = 1; place < each.length; place++) each[place] = eta[place - 1]
    softmax(each)
    return each
  }
  return {
    predictors: values.length - 1,
    ...fromChances(values, chances),
    residual(value, eta) {
      const each = chances(eta)
      return dot(each, each) - each[classOf(values, value)]
    },
    likelihood: (observed) => likelihood(values, observed),
  }
}

/** Turns log-odds into chances in place, and returns the logarithm of what it divided them by. */
function softmax(each: Float64Array): number {
  let most = -Infinity
  let sum = 0
  for (let at = 0; at < each.length; at++) if (each[at] > most) most = each[at]
  for (let at = 0; at < each.length; at++) sum += each[at] = each[at] === most ? 1 : Math.exp(each[at] - most)
  for (let at = 0; at < each.length; at++) each[at] /= sum
  return most + Math.log(sum)
}

function likelihood(values: readonly number[], observed: Float64Array): Likelihood {
  const n = observed.length
  const { present, codes, counts } = classesIn(values, observed)
  const predictors = present.length - 1
  const scores = present.slice(1).map(() => new Float64Array(n))
  /** Row by row. */
  const chances = new Float64Array(n * predictors)
  const each = new Float64Array(present.length)
  const weights = (): Float64Array =>
    observed.map((_, row) => chances[row * predictors] * (1 - chances[row * predictors]))
  function weightsIn(row: number, into: Float64Array): void {
    const start = row * predictors
    for (let first = 0, cell = 0; first < predictors; first++) {
      const chance = chances[start + first]
      for (let second = 0; second < first; second++) into[cell++] = -chance * chances[start + second]
      into[cell++] = chance * (1 - chance)
    }
  }
  return {
    predictors,
    start: () => ({
      eta: counts.slice(1).map((count) => new Float64Array(n).fill(Math.log(count / counts[0]))),
      extras: [],
    }),
    at(eta) {
      let logl = 0
      for (let row = 0; row < n; row++) {
        each[0] = 0
        for (let at = 0; at < predictors; at++) each[at + 1] = eta[at][row]
        logl += each[codes[row]] - softmax(each)
        for (let at = 0; at < predictors; at++) {
          chances[row * predictors + at] = each[at + 1]
          scores[at][row] = (codes[row] === at + 1 ? 1 : 0) - each[at + 1]
        }
      }
      return { logl, scores, weights, weightsIn, extras: [], extraInformation: new Float64Array() }
    },
    report() {
      // Where the first level is absent, the first that is present serves as the reference.
      const lift = present[0] === 0 ? 0 : ABSENT
      const places = values.slice(1).map((_, at) => present.indexOf(at + 1))
      return {
        extras: [],
        predictors: places.map((place) => ({
          ...(place > 0 && { source: place - 1 }),
          offset: place < 0 ? lift - ABSENT : lift,
        })),
        gain: 1,
      }
    },
  }
}

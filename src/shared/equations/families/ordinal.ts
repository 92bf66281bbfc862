import { logisticCdf } from '../../numeric/distributions.ts'
import { ABSENT, classesIn, classOf, fromChances } from './classes.ts'
import type { Extras, Family, Likelihood, Predictors } from './family.ts'

/**
 * Proportional odds (McCullagh 1980): the log-odds of exceeding value k are the predictor less threshold k. The
 * residual is the chance of a lower value less that of a higher (Li and Shepherd 2012).
 */
export function ordinal(values: readonly number[]): Family {
  const threshold = (extras: Extras, place: number): number =>
    place < 0 ? -Infinity : place < values.length - 1 ? extras[place] : Infinity
  function chances(
    eta: Predictors,
    extras: Extras,
    each: Float64Array = new Float64Array(values.length),
  ): Float64Array {
    for (let place = 0, below = 0; place < each.length; place++) {
      const atMost = logisticCdf(threshold(extras, place) - eta[0])
      each[place] = atMost - below
      below = atMost
    }
    return each
  }
  return {
    predictors: 1,
    ...fromChances(values, chances),
    residual(value, eta, extras) {
      const place = classOf(values, value)
      return (
        logisticCdf(threshold(extras, place - 1) - eta[0]) - logisticCdf(eta[0] - threshold(extras, place))
      )
    },
    likelihood: (observed) => likelihood(values, observed),
  }
}

/**
 * The extras are the thresholds after the first, in which it is concave. A class's chance is the product of that of
 * exceeding its lower threshold, that of not exceeding its upper, and 1 − exp(−gap), which no subtraction can spoil.
 */
function likelihood(values: readonly number[], observed: Float64Array): Likelihood {
  const n = observed.length
  const { present, codes, counts } = classesIn(values, observed)
  const size = present.length - 2
  const scores = new Float64Array(n)
  const weights = new Float64Array(n)
  const extras = [2, 1].map((back) => ({
    index: codes.map((code) => (code >= back && code - back < size ? code - back : -1)),
    scores: new Float64Array(n),
    cross: new Float64Array(n),
  }))
  const [lower, upper] = extras
  return {
    predictors: 1,
    start() {
      const total = counts.reduce((sum, count) => sum + count)
      let below = 0
      const [first, ...rest] = counts
        .slice(0, -1)
        .map((count) => Math.log((below += count) / (total - below)))
      return { eta: [new Float64Array(n).fill(-first)], extras: rest.map((cut) => cut - first) }
    },
    at([eta], free) {
      const cuts = Float64Array.of(-Infinity, 0, ...free, Infinity)
      const gaps = Float64Array.from(counts, (_, code) => cuts[code + 1] - cuts[code])
      const pushes = gaps.map((gap) => 1 / Math.expm1(gap))
      const shrinks = gaps.map((gap) => Math.exp(-gap))
      const atCut = new Float64Array(cuts.length)
      // The log-likelihood so far is always `logl + log(product)`, which spares a logarithm for each row.
      let logl = counts.reduce((sum, count, code) => sum + count * Math.log(1 - shrinks[code]), 0)
      let product = 1
      for (let row = 0; row < n; row++) {
        const code = codes[row]
        const exceedsLower = code === 0 ? 1 : logisticCdf(eta[row] - cuts[code])
        const withinUpper = code > size ? 1 : logisticCdf(cuts[code + 1] - eta[row])
        const lowerWeight = exceedsLower * (1 - exceedsLower)
        const upperWeight = withinUpper * (1 - withinUpper)
        scores[row] = withinUpper - exceedsLower
        weights[row] = lowerWeight + upperWeight
        lower.scores[row] = exceedsLower - 1 - pushes[code]
        upper.scores[row] = 1 - withinUpper + pushes[code]
        lower.cross[row] = -lowerWeight
        upper.cross[row] = -upperWeight
        atCut[code] += lowerWeight
        atCut[code + 1] += upperWeight
        product *= exceedsLower * withinUpper
        if (product < 1e-30) {
          logl += Math.log(product)
          product = 1
        }
      }
      logl += Math.log(product)
      const bends = counts.map((count, code) => count * pushes[code] * (1 + pushes[code]))
      const extraInformation = new Float64Array(size * size)
      for (let at = 0; at < size; at++) {
        extraInformation[at * size + at] = atCut[at + 2] + bends[at + 1] + bends[at + 2]
        if (at > 0)
          extraInformation[at * size + at - 1] = extraInformation[(at - 1) * size + at] = -bends[at + 1]
      }
      return { logl, scores: [scores], weights: () => weights, extras, extraInformation }
    },
    report(free) {
      // An absent class between others has no width, and one at either end is out of reach.
      const cuts = [-ABSENT, 0, ...free, (free.at(-1) ?? 0) + ABSENT]
      const all = values.slice(1).map((_, place) => cuts[present.filter((other) => other <= place).length])
      return {
        extras: all.map((cut) => cut - all[0]),
        predictors: [{ source: 0, offset: 0 - all[0] }],
        gain: 1,
      }
    },
  }
}

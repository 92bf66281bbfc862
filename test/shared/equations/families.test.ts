import gammaln from '@stdlib/math-base-special-gammaln'
import { describe, expect, test } from 'vitest'
import { AS_IT_IS, type Scale } from '#shared/data/traits.ts'
import { familyOf } from '#shared/equations/families/index.ts'
import { negativeBinomialQuantile } from '#shared/numeric/counts.ts'
import { logNormalCdf, normalCdf, normalP, t95 } from '#shared/numeric/distributions.ts'
import { type Kind, KINDS } from '../../support/regressions.ts'

const ETA = [0.9, -0.4, 0.2]
const UNIFORMS = Array.from({ length: 20_000 }, (_, at) => (at + 0.5) / 20_000)
const average = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length

const onScale = (scale: Scale, limits?: { lower?: number; upper?: number }): Kind => ({
  response: { family: limits ? 'censored' : 'normal', scale, limits },
  extras: [0.9],
})
const SCALED = {
  'a logarithm with an offset': onScale({ kind: 'log', offset: 2 }),
  'a square root': onScale({ kind: 'sqrt' }),
  'a logit': onScale({ kind: 'logit' }),
  'a percentage with an offset': onScale({ kind: 'logit', top: 100, offset: 5 }),
  'a ceiling': onScale(AS_IT_IS, { upper: 1.2 }),
  'a square root with both limits': onScale({ kind: 'sqrt' }, { lower: 0.3, upper: 2 }),
  'a logit with a floor': onScale({ kind: 'logit' }, { lower: 0.6 }),
}

test.each(Object.entries<Kind>({ ...KINDS, ...SCALED }))('the mean is that of the draws: %s', (_, kind) => {
  const family = familyOf(kind.response)
  const draws = UNIFORMS.map((uniform) => family.draw(uniform, ETA, kind.extras))
  expect(draws.every((draw, at) => at === 0 || draw >= draws[at - 1])).toBe(true)
  expect(family.mean(ETA, kind.extras) / average(draws)).toBeCloseTo(1, 3)
})

test.each(Object.entries<Kind>(KINDS))('residuals average zero: %s', (_, { response, extras }) => {
  const family = familyOf(response)
  const residuals = UNIFORMS.map((uniform) => family.residual(family.draw(uniform, ETA, extras), ETA, extras))
  expect(average(residuals)).toBeCloseTo(0, 3)
})

test.each(['logistic', 'count', 'poisson', 'ordinal', 'multinomial', 'censored'] as const)(
  'a value is drawn as often as its likelihood says: %s',
  (name) => {
    const { response, extras } = KINDS[name]
    const family = familyOf(response)
    const draws = UNIFORMS.map((uniform) => family.draw(uniform, ETA, extras))
    for (const value of name === 'censored' ? [1, 5] : new Set(draws))
      expect(average(draws.map((draw) => Number(draw === value)))).toBeCloseTo(
        Math.exp(family.logLikelihood(value, ETA, extras)),
        3,
      )
  },
)

test('a mean stays within its range however far the predictor goes', () => {
  const ranges: [Kind, number, number][] = [
    [KINDS.logistic, 3, 7],
    [KINDS.ordinal, 1, 8],
    [KINDS.censored, 1, 5],
    [SCALED['a percentage with an offset'], 0, 100],
  ]
  for (const [{ response, extras }, least, most] of ranges)
    expect([-1e6, 1e6].map((eta) => familyOf(response).mean([eta], extras))).toEqual([least, most])
})

describe('counts', () => {
  const logChance = (count: number, mean: number, theta: number) =>
    theta === Infinity
      ? count * Math.log(mean) - mean - gammaln(count + 1)
      : gammaln(count + theta) -
        gammaln(theta) -
        gammaln(count + 1) +
        theta * Math.log(theta / (theta + mean)) +
        count * Math.log(mean / (theta + mean))

  test('have the textbook likelihood, which tends to Poisson’s', () => {
    const family = familyOf(KINDS.count.response)
    for (const count of [0, 1, 17, 5000]) {
      for (const theta of [0.05, 3, 400])
        expect(family.logLikelihood(count, [3], [theta])).toBeCloseTo(logChance(count, Math.exp(3), theta), 8)
      expect(family.logLikelihood(count, [3], [1e16])).toBeCloseTo(logChance(count, Math.exp(3), Infinity), 7)
    }
  })

  test.each([
    [650, 1e5],
    [650, Infinity],
    [2000, 0.4],
    [2000, 30],
    [2000, Infinity],
  ])('have exact quantiles at the mean %d and θ %d', (mean, theta) => {
    for (const chance of [0.001, 0.3, 0.99]) {
      let count = -1
      for (let sum = 0; sum < chance; sum += Math.exp(logChance(count, mean, theta))) count++
      expect(negativeBinomialQuantile(chance, mean, theta)).toBe(count)
    }
  })
})

test('the normal distribution function keeps its precision in the tail', () => {
  for (const z of [0.01, 0.5, 2, 4.9, 5.1, 9, 30]) expect(normalCdf(-z) / (normalP(z) / 2)).toBeCloseTo(1, 9)
  // R: pnorm(-100, log.p = TRUE)
  expect(logNormalCdf(-100)).toBeCloseTo(-5005.524208694, 7)
})

test('an interval reaches as far as R’s qt(0.975, df)', () => {
  expect([1, 5, 30, Infinity].map(t95)).toEqual(
    [12.7062047, 2.5705818, 2.0422725, 1.959964].map((value) => expect.closeTo(value, 6)),
  )
})

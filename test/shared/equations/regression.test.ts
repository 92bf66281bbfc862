/** What must hold of any fit. test/peers compares the figures themselves with R's. */
import { describe, expect, test } from 'vitest'
import { familyOf } from '#shared/equations/families/index.ts'
import type { Design, Parameters, Regression } from '#shared/equations/regression/design.ts'
import { fitRegression, maximumLogl } from '#shared/equations/regression/index.ts'
import { minimize } from '#shared/numeric/minimize.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { flatWeights, type Kind, KINDS, simulatedDesign, standardErrors } from '../../support/regressions.ts'

const kinds = Object.entries<Kind>(KINDS)
const near = (values: ArrayLike<number>, digits: number) =>
  Array.from(values, (value) => expect.closeTo(value, digits))

/** From the family's likelihood of one value, which shares no code with the fit's. */
function loglOf(
  design: Design,
  { weights, extras }: Parameters,
  rows = [...design.observed.keys()],
  shift = 0,
) {
  const family = familyOf(design.response)
  return rows.reduce((sum, row) => {
    const eta = weights.map((each) =>
      design.columns.reduce((total, column, term) => total + each[term + 1] * column[row], each[0] + shift),
    )
    return sum + family.logLikelihood(design.observed[row], eta, extras)
  }, 0)
}

function expectFinite(fit: Regression) {
  expect(
    [fit.logl, ...flatWeights(fit), ...fit.covariance].filter((value) => !Number.isFinite(value)),
  ).toEqual([])
  expect(fit.extras.filter(Number.isNaN)).toEqual([])
}

function keeping(design: Design, keep: (row: number) => boolean): Design {
  const kept = (column: Float64Array) => column.filter((_, row) => keep(row))
  return { response: design.response, observed: kept(design.observed), columns: design.columns.map(kept) }
}

describe.each(kinds)('%s', (_, kind) => {
  const design = simulatedDesign(kind)
  const fit = fitRegression(design)
  const [a, b, c] = design.columns

  test('the likelihood is that of the estimates, and the search gets the same', () => {
    const unbiased = kind.response.family === 'normal'
    const extras = unbiased ? [fit.extras[0] * Math.sqrt(fit.df[0] / fit.n)] : fit.extras
    expect(loglOf(design, { ...fit, extras })).toBeCloseTo(fit.logl, 5)
    expect(maximumLogl(design)).toBeCloseTo(fit.logl, 3)
  })

  test('a long log, whose fit starts from some of its rows, has the maximum of a short one that it repeats', () => {
    const copies = Math.ceil(17_000 / fit.n)
    const repeated = (column: Float64Array) =>
      Float64Array.from({ length: copies * fit.n }, (__, row) => column[Math.floor(row / copies)])
    const long = { ...design, observed: repeated(design.observed), columns: design.columns.map(repeated) }
    const other = fitRegression(long)
    expect(other.logl / copies).toBeCloseTo(fit.logl, 4)
    expect(flatWeights(other)).toEqual(near(flatWeights(fit), 4))
  })

  test('the units and origins of terms change nothing', () => {
    const other = fitRegression({ ...design, columns: [a.map((x) => x + 1e9), b.map((x) => x * 1e-9), c] })
    const statistics = (each: Regression) =>
      [1, 2, 3].map((at) => each.weights[0][at] / standardErrors(each)[at])
    expect(other.logl).toBeCloseTo(fit.logl, 4)
    expect(statistics(other)).toEqual(near(statistics(fit), 4))
  })

  test('a term that repeats earlier ones is dropped, and a nearly collinear one is kept', () => {
    const columns = [
      a,
      a.map(() => 0.1),
      b,
      a.map((x, row) => 0.3 * x - b[row]),
      a.map((x, row) => x + 1e-5 * c[row]),
    ]
    const other = fitRegression({ ...design, columns })
    expect([...other.aliased]).toEqual([0, 1, 0, 1, 0])
    expect([other.weights[0][2], other.weights[0][4], standardErrors(other)[4]]).toEqual([0, 0, 0])
    expect(other.logl).toBeCloseTo(fit.logl, 6)
  })

  test('a constant response, few rows and none give finite figures of the same shape', () => {
    const constant = (value: number) => ({ ...design, observed: design.observed.map(() => value) })
    const [least, most] = [Math.min(...design.observed), Math.max(...design.observed)]
    for (const odd of [
      constant(least),
      constant(most),
      keeping(design, (row) => row < 6),
      keeping(design, () => false),
    ])
      for (const structure of [
        {},
        { serial: true },
        { units: Int32Array.from(odd.observed, (_, row) => row % 3) },
      ]) {
        const other = fitRegression({ ...odd, ...structure }, { robust: 'auto' })
        expectFinite(other)
        expect([other.covariance.length, other.extras.length]).toEqual([
          fit.covariance.length,
          fit.extras.length,
        ])
        expect(maximumLogl(odd)).toBeGreaterThan(-Infinity)
      }
  })
})

describe('separation', () => {
  test.each(['logistic', 'count', 'ordinal', 'multinomial', 'censored'] as const)(
    'a level that is always at the lowest value leaves the other weights as they are without it: %s',
    (name) => {
      const design = simulatedDesign(KINDS[name])
      const least = Math.min(...design.observed)
      const observed = design.observed.map((value, row) => (row < 20 ? least : value))
      const columns = [...design.columns, observed.map((_, row) => Number(row < 20))]
      const rest = fitRegression(keeping(design, (row) => row >= 20))
      const fit = fitRegression({ ...design, observed, columns })
      expect(fit.converged).toBe(true)
      expect(fit.logl).toBeCloseTo(rest.logl, 4)
      expect([...fit.weights[0]].slice(0, 4)).toEqual(near(rest.weights[0], 4))
      expect(standardErrors(fit).slice(0, 4)).toEqual(near(standardErrors(rest).slice(0, 4), 4))
      for (const each of [fit, fitRegression({ ...design, observed, columns }, { robust: true })])
        expect(Math.abs(each.weights[0][4]) / standardErrors(each)[4]).toBeLessThan(1)
    },
  )

  test('a threshold on a cause is predicted perfectly', () => {
    const design = simulatedDesign(KINDS.logistic)
    const separated = { ...design, observed: design.columns[0].map((x) => (x > 0.2 ? 7 : 3)) }
    const fit = fitRegression(separated)
    expectFinite(fit)
    expect(fit).toMatchObject({ converged: true, logl: expect.closeTo(0, 4) })
    // The search ends within its own tolerance.
    expect(Math.abs(maximumLogl(separated))).toBeLessThan(0.02)
  })

  test('values that are all at one limit or the other have the likelihood of a probit', () => {
    const { response } = KINDS.censored
    const design = { response, observed: Float64Array.of(1, 5, 5, 5, 1, 5, 5, 5), columns: [] }
    const fit = fitRegression(design)
    expect(fit).toMatchObject({
      converged: true,
      logl: expect.closeTo(2 * Math.log(0.25) + 6 * Math.log(0.75), 6),
    })
    expect(loglOf(design, fit)).toBeCloseTo(fit.logl, 3)
  })

  test('a capped copy of a cause is fitted exactly', () => {
    const design = simulatedDesign(KINDS.censored)
    const observed = design.columns[0].map((x) => Math.min(5, Math.max(1, Math.exp(1 + x))))
    const fit = fitRegression({ ...design, observed })
    expect(fit.converged).toBe(true)
    expect([...fit.weights[0], ...fit.extras]).toEqual(near([1, 1, 0, 0, 0], 4))
  })
})

test.each(['ordinal', 'multinomial'] as const)(
  'classes that are absent from the rows have no chance: %s',
  (name) => {
    const design = simulatedDesign(KINDS[name])
    const { values } = KINDS[name].response
    for (const absent of [[0], [2], [values.length - 1], [0, 1]]) {
      const present = values.filter((_, place) => !absent.includes(place))
      const rows = keeping(design, (row) => present.includes(design.observed[row]))
      const fit = fitRegression(rows)
      expect(fit.logl).toBeCloseTo(
        fitRegression({ ...rows, response: { ...rows.response, values: present } }).logl,
        8,
      )
      expect(loglOf(rows, fit)).toBeCloseTo(fit.logl, 6)
    }
  },
)

test('counts in the millions, with a steep effect, give their θ', () => {
  const design = simulatedDesign(KINDS.count, { n: 1000 })
  const random = randomSource(5)
  const family = familyOf(design.response)
  const observed = design.columns[0].map((x) => family.draw(random.uniform(), [12 + 3 * x], [5]))
  const fit = fitRegression({ ...design, observed })
  expect(fit.converged).toBe(true)
  expect(fit.weights[0][1]).toBeCloseTo(3, 1)
  expect(fit.extras[0]).toBeCloseTo(5, 0)
})

describe('robust errors apply by themselves', () => {
  const errorsOf = (design: Design) => fitRegression(design, { robust: 'auto' }).errors

  test.each(kinds)('not where the family is right: %s', (_, kind) => {
    expect(errorsOf(simulatedDesign(kind))).toBe('standard')
  })

  test('where the spread grows with a cause', () => {
    expect(errorsOf({ ...simulatedDesign(KINDS.lognormal), response: KINDS.normal.response })).toBe('robust')
  })

  test('where counts have heavier tails than the negative binomial', () => {
    const design = simulatedDesign(KINDS.poisson, { n: 4000 })
    const observed = design.observed.map((count, row) => (row % 20 ? count : 15 * count))
    expect(errorsOf({ ...design, observed })).toBe('robust')
  })
})

describe('random intercepts', () => {
  /** Laplace's approximation with numerical modes and curvatures. */
  function laplace(design: Design, parameters: Parameters) {
    const units = Map.groupBy(design.observed.keys(), (row) => design.units![row])
    const sd = parameters.unitSd!
    return [...units.values()].reduce((sum, rows) => {
      const cost = (z: number) => (z * z) / 2 - loglOf(design, parameters, rows, sd * z)
      const mode = minimize(cost, -3, 3, 1)
      const curvature = (cost(mode - 1e-3) - 2 * cost(mode) + cost(mode + 1e-3)) / 1e-6
      return sum - cost(mode) - Math.log(curvature) / 2
    }, 0)
  }

  test.each(['logistic', 'count', 'ordinal', 'censored'] as const)(
    'maximise Laplace’s approximation: %s',
    (name) => {
      const design = simulatedDesign(KINDS[name], { n: 150, units: 12 })
      const fit = fitRegression(design)
      expect(fit.converged).toBe(true)
      expect(laplace(design, fit)).toBeCloseTo(fit.logl, 4)
      const nudges = (step: number): Partial<Parameters>[] => [
        { unitSd: fit.unitSd! + step },
        { extras: fit.extras.map((extra) => extra * (1 + step)) },
        // Along a column of the covariance, a weight moves by a share of its error while the others follow.
        { weights: [fit.weights[0].map((weight, at) => weight + step * fit.covariance[at])] },
      ]
      const [down, up] = [-1e-2, 1e-2].map((step) =>
        nudges(step).map((nudge) => laplace(design, { ...fit, ...nudge })),
      )
      expect(up).toEqual(near(down, 3))
    },
  )

  test('a value that is constant in each unit is fitted as the units’ own rows are', () => {
    const ofUnits = simulatedDesign(KINDS.normal, { n: 20 })
    const units = Int32Array.from({ length: 90 }, (_, row) => row % 20)
    const repeated = (column: Float64Array) => Float64Array.from(units, (unit) => column[unit])
    const fit = fitRegression({
      ...ofUnits,
      observed: repeated(ofUnits.observed),
      columns: ofUnits.columns.map(repeated),
      units,
    })
    const plain = fitRegression(ofUnits)
    const figures = (each: Regression) => [...flatWeights(each), ...standardErrors(each), ...each.df]
    expect([...figures(fit), fit.unitSd]).toEqual(near([...figures(plain), plain.extras[0]], 4))
  })

  test.each(['logistic', 'count', 'ordinal', 'censored'] as const)(
    'a value that is constant in each unit has finite estimates: %s',
    (name) => {
      const design = simulatedDesign(KINDS[name], { n: 200, units: 25 })
      const fit = fitRegression({
        ...design,
        observed: Float64Array.from(design.units!, (unit) => design.observed[unit]),
      })
      expectFinite(fit)
      expect(fit.converged).toBe(true)
      expect(fit.unitSd).toBeGreaterThan(0.3)
    },
  )

  test.each(['normal', 'logistic'] as const)('units keep their numbers, with some unused: %s', (name) => {
    const design = simulatedDesign(KINDS[name], { units: 10 })
    const { unitEffects } = fitRegression(design)
    const spread = fitRegression({ ...design, units: design.units!.map((unit) => 2 * unit + 1) })
    expect([...spread.unitEffects!]).toEqual([...unitEffects!].flatMap((effect) => [0, effect]))
  })

  test.each(['normal', 'logistic', 'censored'] as const)(
    'errors clustered by unit agree with the model’s where it is right: %s',
    (name) => {
      const design = simulatedDesign(KINDS[name], { n: 3000, units: 500 })
      const [standard, clustered] = [false, true].map((robust) => fitRegression(design, { robust }))
      expect(clustered.errors).toBe('clustered')
      const ratios = standardErrors(clustered).map((error, at) => error / standardErrors(standard)[at])
      expect(Math.max(...ratios.map((ratio) => Math.abs(ratio - 1)))).toBeLessThan(0.12)
    },
  )
})

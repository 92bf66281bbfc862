import { inverse, Matrix } from 'ml-matrix'
import { describe, expect, it } from 'vitest'
import { invert } from '#shared/numeric/flat.ts'
import { correlationOf } from '#shared/data/columns/moments.ts'
import { InputError } from '#shared/errors.ts'
import { correlationTable } from '#shared/fit/correlations.ts'
import {
  chiSquareTail,
  fTail,
  holmAdjusted,
  noncentralChiSquare,
  normalP,
} from '#shared/numeric/distributions.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import { fitModel } from '#shared/fit/fit.ts'
import { emMoments } from '#shared/fit/classic/missing.ts'
import { fitSchema } from '#shared/fit/result.ts'
import { fitGroup, groupDeviance } from '#shared/equations/ricf.ts'
import { modelSummary } from '#shared/present/summary.ts'
import { fitVerdict } from '#shared/present/verdict.ts'
import { toGraph } from '#shared/graph/graph.ts'
import { randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { expectNear, preparedOf, randomMixedModel, simulatedData } from '../../support/fits.ts'
import { modelOf } from '../../support/models.ts'

const ABOUT_Y = { outcomes: ['y'], knowledge: [], tentative: false }

const mediation = (rows: number, seed: number) =>
  simulatedData(rows, seed, {
    x: (_, random) => random.normal(),
    m: ({ x }, random) => 0.5 * x + random.normal(),
    y: ({ x, m }, random) => 0.4 * m + 0.2 * x + random.normal(),
  })

describe('distributions', () => {
  it('match R', () => {
    expectNear(chiSquareTail(18.1, 2), 0.000117391036919, 1e-9, 'pchisq', 0)
    expectNear(chiSquareTail(500_000, 499_000), 0.15841320248362, 1e-8, 'pchisq', 0)
    expectNear(fTail(3.2, 4, 17), 0.039402570364665, 1e-9, 'pf', 0)
    expectNear(noncentralChiSquare(30, 10, 12), 0.838191321999346, 1e-9, 'ncp', 0)
    expectNear(noncentralChiSquare(5200, 400, 5000), 0.081770736128475, 1e-8, 'ncp', 0)
    expectNear(normalP(-3.3), 0.000966848284768, 1e-9, 'pnorm', 0)
    expect(holmAdjusted([0.01, 0.04, 0.03, 0.005, 0.6])).toEqual([0.04, 0.09, 0.09, 0.025, 0.6])
  })
})

describe('maximum likelihood', () => {
  it('inverts as ml-matrix does', () => {
    const matrix = correlationOf(randomMixedModel(40, 1).data.summary.moments)
    const found = invert(matrix, 40)!
    inverse(Matrix.from1DArray(40, 40, matrix))
      .to1DArray()
      .forEach((value, at) => expect(found[at]).toBeCloseTo(value, 8))
    expect(invert(Float64Array.of(1, 1, 1, 1), 2)).toBeUndefined()
  })

  it('solves the likelihood equations on random models with correlated residuals', () => {
    for (let seed = 0; seed < 40; seed++) {
      const { model, data } = randomMixedModel(7, seed)
      const { normal, sample, solution } = estimateModel(model, data).classic!
      expect(solution.converged).toBe(true)
      const [implied, observed] = [normal.covariance, sample.correlation].map((flat) =>
        Matrix.from1DArray(7, 7, flat),
      )
      const precision = inverse(implied)
      const slope = precision.mmul(Matrix.sub(observed, implied)).mmul(precision)
      const residualise = Matrix.eye(7)
      solution.graph.parents.forEach((causes, to) =>
        causes.forEach((from, at) => residualise.set(to, from, -solution.weights[to][at])),
      )
      const totals = inverse(residualise)
      const byWeight = totals.transpose().mmul(slope).mmul(implied)
      const byCovariance = totals.transpose().mmul(slope).mmul(totals)
      for (let to = 0; to < 7; to++) {
        for (const from of solution.graph.parents[to]) expect(byWeight.get(to, from)).toBeCloseTo(0, 5)
        for (const from of [to, ...solution.graph.correlated[to]])
          expect(byCovariance.get(to, from)).toBeCloseTo(0, 5)
      }
    }
  })

  it('gives the same standardised model in units near 1e9 and 1e-9', () => {
    const { model, data } = randomMixedModel(5, 3)
    const [first, second, ...rest] = data.rows.columns
    const odd = preparedOf(model.variables, [
      first.map((value) => 1e9 + value),
      second.map((value) => 1e-9 * value),
      ...rest,
    ])
    const [plain, scaled] = [data, odd].map((each) => fitModel(model, each, { robust: true }))
    plain.coefficients.forEach((arc, at) => {
      expect(scaled.coefficients[at].standardized).toBeCloseTo(arc.standardized, 5)
      expect(scaled.coefficients[at].z).toBeCloseTo(arc.z!, 4)
    })
    expect(scaled.indices.chisq).toBeCloseTo(plain.indices.chisq!, 3)
  })

  it('leaves empty the indices that do not exist with more variables than rows', () => {
    const { names, columns, truth } = randomProblem(20, 2, 12, 1)
    for (const robust of [false, true]) {
      const fit = fitSchema.parse(fitModel(truth, preparedOf(names, columns), { robust }))
      expect(fit.indices).toMatchObject({ chisq: null, cfi: null, tli: null, rmsea: null, pvalue: null })
      expect(fit.indices.logl).toBeTypeOf('number')
      expect(fit.warnings.join()).toContain('more variables than rows')
    }
  })

  it('says that a fit with collinear causes did not converge, and never scores it', () => {
    const data = simulatedData(50, 1, {
      a: (_, random) => random.normal(),
      b: ({ a }) => 2 * a,
      y: ({ a }, random) => a + random.normal(),
    })
    const model = modelOf('a>y b>y')
    const fit = fitSchema.parse(fitModel(model, data))
    expect(fit).toMatchObject({ converged: false, indices: { chisq: null, aic: null } })
    expect(fit.coefficients.map(({ se }) => se)).toEqual([null, null])
    expect(modelSummary({ ...ABOUT_Y, fit, arcs: [], data: data.summary })).toEqual([
      expect.stringContaining('did not converge'),
    ])
    expect(groupDeviance(correlationOf(data.summary.moments), toGraph(model), [2])).toBe(Infinity)
  })

  it('gives no errors or likelihood where causes explain a variable exactly', () => {
    const data = simulatedData(50, 1, { a: (_, random) => random.normal(), y: ({ a }) => 2 * a })
    const { coefficients, indices } = fitSchema.parse(fitModel(modelOf('a>y'), data))
    expect([coefficients[0].estimate.toFixed(6), coefficients[0].se, indices.logl]).toEqual([
      '2.000000',
      null,
      null,
    ])
  })

  it('reports a group that runs out of sweeps', () => {
    const correlation = correlationOf(randomMixedModel(4, 2).data.summary.moments)
    const graph = toGraph(modelOf('a>c b>d c~d'))
    expect(fitGroup(correlation, graph, [2, 3], 1e-9, 1).converged).toBe(false)
    expect(fitGroup(correlation, graph, [2, 3]).converged).toBe(true)
  })

  it.each([
    ['x>m m>y y>x', 'cycle'],
    ['x>m x~m', 'two arcs'],
    ['x>x', 'itself'],
    ['x>other', '"other"'],
  ])('refuses %s', (arcs, reason) => {
    expect(() => fitModel(modelOf(arcs), mediation(20, 1))).toThrow(InputError)
    expect(() => fitModel(modelOf(arcs), mediation(20, 1))).toThrow(reason)
  })

  it('lists every effect up to 30 variables, and those on the outcomes beyond', () => {
    for (const size of [30, 31]) {
      const { names, columns } = randomProblem(size, 2, 100, 1)
      const chain = modelOf(
        names
          .slice(1)
          .map((name, at) => `${names[at]}>${name}`)
          .join(' '),
        names,
      )
      const { effects } = fitModel(chain, preparedOf(names, columns), { outcomes: [names[size - 1]] })
      expect(effects).toHaveLength(size === 30 ? (30 * 29) / 2 : 30)
    }
  })

  it('covers the true indirect effect 93 to 97 times in 100', () => {
    const trials = 3000
    let covered = 0
    for (let trial = 0; trial < trials; trial++) {
      const { effects } = fitModel(modelOf('x>m m>y x>y'), mediation(200, trial))
      const { indirect, indirectSe } = effects.find(({ from, to }) => from === 'x' && to === 'y')!
      if (Math.abs(indirect - 0.5 * 0.4) <= 1.96 * indirectSe!) covered++
    }
    expect(covered / trials).toBeGreaterThanOrEqual(0.93)
    expect(covered / trials).toBeLessThanOrEqual(0.97)
  })
})

describe('missing values', () => {
  it('match the closed form where only one variable has gaps', () => {
    const [x, , whole] = mediation(200, 4).rows.columns
    const y = whole.map((value, row) => (x[row] > 0.4 ? NaN : value))
    const all = preparedOf(['x'], [x]).summary.moments
    const kept = preparedOf(
      ['x', 'y'],
      [x, y].map((column) => column.filter((_, row) => x[row] <= 0.4)),
    ).summary.moments
    const slope = kept.covariance[1] / kept.covariance[0]
    const { means, covariance } = emMoments(['x', 'y'], [x, y])
    expect(means[1]).toBeCloseTo(kept.means[1] + slope * (all.means[0] - kept.means[0]), 6)
    expect(covariance[3]).toBeCloseTo(
      kept.covariance[3] + slope ** 2 * (all.covariance[0] - kept.covariance[0]),
      6,
    )
  })

  it('count only the rows that hold one of the model’s variables', () => {
    const [x, m, y] = mediation(100, 5).rows.columns
    const gapped = [m, y].map((column, at) => column.map((value, row) => (row < 10 + 10 * at ? NaN : value)))
    const [part, alone] = [preparedOf(['x', 'm', 'y'], [x, ...gapped]), preparedOf(['m', 'y'], gapped)].map(
      (data) => fitModel(modelOf('m>y'), data),
    )
    expect(part.n).toBe(90)
    expect(part.coefficients).toEqual(alone.coefficients)
  })

  it('are marked approximate when fitted without the rows', () => {
    const [x, m, y] = mediation(100, 5).rows.columns
    const { summary } = preparedOf(['x', 'm', 'y'], [x, m.map((value, row) => (row % 4 ? value : NaN)), y])
    expect(fitModel(modelOf('x>m m>y'), { summary })).toMatchObject({
      method: { errors: 'approximate' },
      indices: { logl: null },
    })
  })
})

describe('the 1993 estimator', () => {
  const data = simulatedData(150, 2, {
    x1: (_, random) => random.normal(),
    x2: ({ x1 }, random) => 0.3 * x1 + random.normal(),
    x3: ({ x2 }, random) => 0.6 * x2 + random.normal(),
    y: ({ x1, x2, x3 }, random) => 0.5 * x1 + 0.4 * x2 - 0.5 * x3 + random.normal(),
  })
  const correlation = correlationOf(data.summary.moments)
  const r = (one: number, other: number) => correlation[(one - 1) * 4 + other - 1]

  it('follows section 3 of the paper on its figure 2', () => {
    const model = modelOf('x1>y x2>y x3>y x2>x3')
    const beta = (own: number, other: number) => (r(own, 4) - r(other, 4) * r(2, 3)) / (1 - r(2, 3) ** 2)
    const fit = fitSchema.parse(fitModel(model, data, { estimator: 'cohen1993' }))
    ;[r(1, 4), beta(2, 3), beta(3, 2), r(2, 3)].forEach((value, at) =>
      expect(fit.coefficients[at].standardized).toBeCloseTo(value, 12),
    )
    const { variables, predicted, actual } = correlationTable(
      estimateModel(model, data, { estimator: 'cohen1993' }),
    )
    const [x1, x2, y] = ['x1', 'x2', 'y'].map((name) => variables.indexOf(name))
    expect(predicted[x2][y]).toBeCloseTo(beta(2, 3) + r(2, 3) * beta(3, 2), 12)
    expect([predicted[x1][x2], actual[x1][x2]]).toEqual([0, r(1, 2)])
  })

  it('gives way to maximum likelihood, and says so, where residuals correlate', () => {
    const fit = fitModel(modelOf('x1>y x2>x3 x3~y'), data, { estimator: 'cohen1993' })
    expect(fit.method?.estimator).toBe('ml')
    expect(fit.warnings.join()).toContain('1993 estimator')
  })
})

describe('the summary', () => {
  const data = mediation(400, 1)
  const model = modelOf('x>m m>y')
  const summaryWith = (marks: object) =>
    modelSummary({
      fit: fitModel(model, data),
      arcs: model.arcs.map((arc) => ({
        ...arc,
        decided: true,
        closeCall: false,
        mayBeHidden: false,
        required: false,
        support: 1,
        ...(arc.from === 'x' && marks),
      })),
      data: data.summary,
      ...ABOUT_Y,
    }).join(' ')

  it('does not let replicates hide a poor fit', () => {
    const { rows } = simulatedData(150, 3, {
      x: (_, random) => random.normal(),
      m: ({ x }, random) => x + random.normal(),
      y: ({ x }, random) => x + random.normal(),
    })
    const copies = rows.columns.map((column) =>
      Float64Array.from({ length: 30_000 }, (_, row) => column[row % 150]),
    )
    const fit = fitModel(
      model,
      preparedOf(
        ['x', 'm', 'y'],
        copies,
        Int32Array.from(copies[0].keys(), (row) => row % 150),
      ),
    )
    expect(fit.indices.rmsea).toBeLessThan(0.05)
    expect(fitVerdict(fit).grade).toBe('poor')
  })

  it('states decided effects as findings', () => {
    expect(summaryWith({})).toContain('It depends on m (raises it) and x (raises it indirectly).')
  })

  it.each([{ decided: false }, { closeCall: true }])(
    'does not state an effect through an arc with %o',
    (marks) => {
      expect(summaryWith(marks)).toContain('It depends on m (raises it). x may also affect it')
    },
  )
})

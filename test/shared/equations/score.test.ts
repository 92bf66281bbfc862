/** The local score, against likelihoods worked out from the rows with ml-matrix. */
import { CholeskyDecomposition, Matrix, solve } from 'ml-matrix'
import { describe, expect, test } from 'vitest'
import type { DataSettings } from '#shared/data/columns/settings.ts'
import { equationsOf } from '#shared/equations/choose.ts'
import { bareScore, localScoreOf } from '#shared/equations/score/index.ts'
import type { Random } from '#shared/numeric/random.ts'
import { type Experiment, levelOf, logistic, simulated } from '../../support/experiments.ts'
import { modelOf } from '../../support/models.ts'
import { prepareTable, rolesOf } from '../../support/tables.ts'

/** The equation of y on the causes, with the rows that have y. */
function scored({ table, knowledge }: Experiment, causes: string[], settings?: Partial<DataSettings>) {
  const prepared = prepareTable(table, knowledge, settings)
  const local = localScoreOf(prepared).at('thorough')
  const [effect, ...places] = ['y', ...causes.toSorted()].map((name) => local.data.names.indexOf(name))
  const all = (name: string) => [...prepared.rows!.columns[prepared.summary.variables.indexOf(name)]]
  const present = all('y').map(Number.isFinite)
  const model = modelOf(causes.map((cause) => `${cause}>y`).join(' '))
  return {
    ...local.choose(effect, places),
    score: local.score(effect, places),
    prepared,
    equation: equationsOf(model, prepared).find(({ variable }) => variable === 'y')!,
    column: (name: string) => all(name).filter((_, row) => present[row]),
  }
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0)
const times = (one: number[], other: number[]) => one.map((value, row) => value * other[row])
const is = (values: number[], level: number) => values.map((value) => Number(value === level))
const designOf = (rows: number, columns: number[][]) =>
  new Matrix([Array(rows).fill(1), ...columns]).transpose()

/** −2 log-likelihood of a regression whose errors have this covariance, up to a factor that is fitted. */
function normalDeviance(
  y: number[],
  columns: number[][],
  covariance?: (one: number, other: number) => number,
) {
  const n = y.length
  const root =
    covariance &&
    new CholeskyDecomposition(y.map((_, one) => y.map((__, other) => covariance(one, other))))
      .lowerTriangularMatrix
  const [design, response] = [designOf(n, columns), Matrix.columnVector(y)].map((own) =>
    root ? solve(root, own) : own,
  )
  const residuals = Matrix.sub(response, design.mmul(solve(design, response)))
  const logDeterminant = root ? 2 * sum(root.diag().map(Math.log)) : 0
  return n * (1 + Math.log((2 * Math.PI * residuals.dot(residuals)) / n)) + logDeterminant
}

const normalMisfit = (y: number[], columns: number[][]) => normalDeviance(y, columns) - normalDeviance(y, [])

/** The least value of a function with one dip, by ternary search. */
function least(cost: (at: number) => number, low: number, high: number): number {
  for (let step = 0; step < 20; step++) {
    const third = (high - low) / 3
    if (cost(low + third) < cost(high - third)) high -= third
    else low += third
  }
  return cost((low + high) / 2)
}

/** −2 log-likelihood of a multinomial logit, by Newton's method. With two levels it is a logistic regression. */
function logitDeviance(y: number[], columns: number[][]): number {
  const design = designOf(y.length, columns).to2DArray()
  const [width, others] = [design[0].length, Math.max(...y)]
  const weights = Matrix.zeros(width * others, 1)
  const chancesOf = (x: number[]) => {
    const odds = Array.from({ length: others }, (_, level) =>
      Math.exp(sum(x.map((value, at) => value * weights.get(level * width + at, 0)))),
    )
    return [1, ...odds].map((own) => own / (1 + sum(odds)))
  }
  for (let step = 0; step < 8; step++) {
    const [gradient, information] = [1, width * others].map((size) => Matrix.zeros(width * others, size))
    design.forEach((x, row) => {
      const [values, chances] = [x, chancesOf(x).slice(1)].map((own) => Matrix.columnVector(own))
      const misses = Matrix.columnVector(
        chances.to1DArray().map((chance, at) => Number(y[row] === at + 1) - chance),
      )
      const spread = Matrix.diag(chances.to1DArray()).sub(chances.mmul(chances.transpose()))
      gradient.add(misses.kroneckerProduct(values))
      information.add(spread.kroneckerProduct(values.mmul(values.transpose())))
    })
    weights.add(solve(information, gradient))
  }
  return -2 * sum(design.map((x, row) => Math.log(chancesOf(x)[y[row]])))
}

/** The natural cubic splines with these knots, in the truncated power basis (Hastie et al. 2009, section 5.2.1). */
function naturalSpline(x: number[], knots: number[]): number[][] {
  const last = knots.at(-1)!
  const cubic = (value: number, knot: number) =>
    (Math.max(0, value - knot) ** 3 - Math.max(0, value - last) ** 3) / (last - knot)
  return [
    x,
    ...knots.slice(0, -2).map((knot) => x.map((value) => cubic(value, knot) - cubic(value, knots.at(-2)!))),
  ]
}

const ROWS = 200
/** For an arc among three variables. */
const ARC_CHARGE = Math.log(ROWS) + 2 * Math.log(3)
const ROLES = rolesOf(['a', 'b'], 'y')

/** Two uniform settings, and what y makes of them. */
const surface = (yOf: (a: number, b: number, noise: number, row: number) => number | null) =>
  simulated(ROWS, ROLES, (random, row) => {
    const [a, b] = [4 * random.uniform() - 2, 4 * random.uniform() - 2]
    return { a, b, y: yOf(a, b, random.normal(), row) }
  })

describe('with independent normal errors, the misfit is that of least squares', () => {
  test('on lines, for an arc’s charge each', () => {
    const { misfit, score, column } = scored(
      surface((a, b, noise) => a - b + noise),
      ['a', 'b'],
    )
    expect(misfit).toBeCloseTo(normalMisfit(column('y'), ['a', 'b'].map(column)), 6)
    expect(score).toBeCloseTo(misfit + 2 * ARC_CHARGE, 6)
  })

  test('on a category, whose further coefficients cost ln n', () => {
    const log = simulated(ROWS, ROLES, (random, row) => ({
      a: 'PQRS'[row % 4],
      b: random.normal(),
      y: [0, 2, -1, 1][row % 4] + random.normal(),
    }))
    const { misfit, score, coefficients, column } = scored(log, ['a'])
    expect(misfit).toBeCloseTo(
      normalMisfit(
        column('y'),
        [0, 1, 2].map((level) => is(column('a'), level)),
      ),
      6,
    )
    expect([coefficients, score]).toEqual([3, expect.closeTo(misfit + ARC_CHARGE + 2 * Math.log(ROWS), 6)])
  })

  test('on a natural spline with the equation’s knots', () => {
    const { misfit, charge, equation, column } = scored(
      surface((a, b, noise) => 3 * Math.sin(2 * a) + b + noise),
      ['a', 'b'],
    )
    const knots = [...new Set(equation.terms.flatMap(({ factors }) => factors[0].knots ?? []))].sort(
      (one, other) => one - other,
    )
    expect(knots.length).toBeGreaterThan(3)
    expect(misfit).toBeCloseTo(
      normalMisfit(column('y'), [column('b'), ...naturalSpline(column('a'), knots)]),
      5,
    )
    expect(charge).toBeGreaterThanOrEqual(2 * ARC_CHARGE + (knots.length - 2) * Math.log(ROWS))
  })

  test('on a product, however it is centred', () => {
    const { misfit, column } = scored(
      surface((a, b, noise) => (a + 1) * (b + 1) + noise),
      ['a', 'b'],
    )
    const [a, b, y] = ['a', 'b', 'y'].map(column)
    expect(misfit).toBeCloseTo(normalMisfit(y, [a, b, times(a, b)]), 6)
  })

  test('on the rows in which the outcome has a value', () => {
    const { misfit, column } = scored(
      surface((a, _, noise, row) => (row % 3 ? a + noise : null)),
      ['a'],
    )
    expect(column('y')).toHaveLength(133)
    expect(misfit).toBeCloseTo(normalMisfit(column('y'), [column('a')]), 6)
  })

  test('on a scale, with the Jacobian in the score of the model without arcs', () => {
    const { misfit, equation, prepared, column } = scored(
      surface((a, _, noise) => Math.exp(a + 0.5 * noise)),
      ['a'],
    )
    const [a, b, logs] = [column('a'), column('b'), column('y').map(Math.log)]
    expect(equation.scale).toEqual({ kind: 'log' })
    expect(misfit).toBeCloseTo(normalMisfit(logs, [a]), 6)
    expect(bareScore(prepared)).toBeCloseTo(
      sum([a, b, logs].map((own) => normalDeviance(own, []))) + 2 * sum(logs),
      5,
    )
  })
})

describe('otherwise it is that of maximum likelihood', () => {
  test.each([
    ['logistic', (random, a) => Number(random.uniform() < logistic(1.5 * a))],
    ['multinomial', (random, a) => levelOf(random, { P: 0, Q: 1.5 * a, R: -a })],
  ] satisfies [string, (random: Random, a: number) => number | string][])(
    'for a %s outcome',
    (family, draw) => {
      const log = simulated(ROWS, ROLES, (random) => {
        const a = random.normal()
        return { a, b: random.normal(), y: draw(random, a) }
      })
      const { misfit, equation, column } = scored(log, ['a', 'b'])
      const [a, b, y] = ['a', 'b', 'y'].map(column)
      expect(equation.family).toBe(family)
      expect(misfit).toBeCloseTo(logitDeviance(y, [a, b]) - logitDeviance(y, []), 2)
    },
  )

  test('with a random intercept, and a cause’s mean in each unit', () => {
    const shared = (unit: number) => 2 * Math.sin(unit)
    const log = simulated(60, rolesOf(['a'], 'y'), (random, row) => {
      const [unit, a] = [row % 12, shared(row % 12) + random.normal()]
      return { unit, a, y: 2 * shared(unit) + 1.5 * Math.cos(5 * unit) - a + 0.5 * random.normal() }
    })
    const { misfit, equation, column } = scored(log, ['a'], { unit: { column: 'unit' }, curves: false })
    const [a, y] = ['a', 'y'].map(column)
    const means = a.map((_, row) => sum(a.filter((__, other) => other % 12 === row % 12)) / 5)
    const deviance = (columns: number[][]) =>
      least(
        (logRatio) =>
          normalDeviance(
            y,
            columns,
            (one, other) => Number(one === other) + Math.exp(logRatio) * Number(one % 12 === other % 12),
          ),
        -3,
        5,
      )
    expect(equation).toMatchObject({ unit: 'unit', terms: [{ kind: 'line' }, { kind: 'between' }] })
    expect(misfit).toBeCloseTo(deviance([a, means]) - deviance([]), 1)
  })

  test('with errors that carry over, but for the weight of the first and last rows', () => {
    let error = 0
    const log = simulated(80, rolesOf(['a'], 'y'), (random, trial) => {
      const a = random.normal()
      return { trial, a, y: a + (error = 0.8 * error + random.normal()) }
    })
    const { misfit, equation, column } = scored(log, ['a'])
    const deviance = (columns: number[][]) =>
      least(
        (carry) => normalDeviance(column('y'), columns, (one, other) => carry ** Math.abs(one - other)),
        0,
        0.99,
      )
    expect(equation.serial).toBe(true)
    expect(Math.abs(misfit - (deviance([column('a')]) - deviance([])))).toBeLessThan(1)
  })
})

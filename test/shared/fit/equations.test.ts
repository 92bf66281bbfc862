import { describe, expect, it } from 'vitest'
import { prepareRows, withValues } from '#shared/data/prepare-rows.ts'
import { traitsOf, type WithRows } from '#shared/data/prepared.ts'
import type { Traits } from '#shared/data/traits.ts'
import { lineTerm, productTerm } from '#shared/equations/terms.ts'
import { asWritten } from '#shared/equations/written.ts'
import { estimateModel, refit } from '#shared/fit/estimation.ts'
import { fitModel, fitOf } from '#shared/fit/fit.ts'
import { heldOutLogl } from '#shared/fit/held-out.ts'
import { likelihoodRatioIndices } from '#shared/fit/likelihood-ratio.ts'
import { responseOf } from '#shared/fit/response.ts'
import { coefficientsOfArc, fitSchema } from '#shared/fit/result.ts'
import { simulateRows } from '#shared/fit/simulate.ts'
import { wrightPaths } from '#shared/fit/wright.ts'
import { chiSquareTail } from '#shared/numeric/distributions.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { parseModel } from '#shared/present/formats/model-file.ts'
import {
  estimatedWith,
  expectNear,
  fixtureColumns,
  preparedOf,
  randomMixedModel,
  simulated,
  withTraits,
  YES_OR_NO,
} from '../../support/fits.ts'
import { modelOf } from '../../support/models.ts'

const fixture = fixtureColumns('skewed-clusters.csv')
const names = ['x', 'z', 'm', 'w', 'y']
const columns = names.map((name) => fixture.get(name)!)
const product = (data: WithRows, ...of: string[]) =>
  productTerm(
    of.map((name) => lineTerm(traitsOf(data.summary, name))),
    of.map(() => 0),
  )

describe('a small sample', () => {
  const data = withTraits({ names, columns: columns.map((column) => column.slice(0, 15)) })

  it('gets the errors, t tests and R² of lm, though no arcs join its causes', () => {
    const { coefficients, equations, method } = fitSchema.parse(fitOf(estimatedWith('m>y x>y z>y', data)))
    expect(method.classic).toBe(true)
    expect(coefficients[0].df).toBe(11)
    const expected = { estimate: 5.712529203, se: 2.936790349, p: 0.07775566552, lower: -0.7513027722 }
    for (const [name, value] of Object.entries(expected))
      expectNear(coefficients[0][name as keyof typeof expected], value, 1e-6, name)
    expectNear(equations[2].intercepts[0], 125.361279921, 1e-8)
    expectNear(equations[2].explained, 0.3331175712, 1e-8)
    expect(equations[2].rSquared).not.toBeCloseTo(equations[2].explained!, 2)
  })

  it('gets the confidence band of predict.lm', () => {
    const [{ curve, points }] = responseOf(estimatedWith('m>y', data), { from: 'm', to: 'y' }).lines
    const ends = [curve[0], curve.at(-1)!].flatMap(({ y, lower, upper }) => [y, lower, upper])
    ;[112.8515782, 92.8047459, 132.8984104, 154.1048904, 127.9103352, 180.2994456].forEach((value, at) =>
      expectNear(ends[at], value, 1e-6),
    )
    for (const { y, row } of points) expect(y).toBeCloseTo(columns[4][row], 8)
  })
})

describe('robust errors', () => {
  it('apply by themselves to an equation whose spread changes, and to no other', () => {
    const data = withTraits(
      simulated(600, 1, {
        x: (_, random) => random.normal(),
        m: ({ x }, random) => x + random.normal(),
        y: ({ x }, random) => x + Math.exp(x) * random.normal(),
      }),
    )
    const { equations, coefficients, effects } = fitOf(estimatedWith('x>m x>y', data))
    expect(equations.map(({ errors }) => errors)).toEqual(['standard', 'standard', 'robust'])
    const sandwich = fitModel(modelOf('x>y'), preparedOf(['x', 'm', 'y'], data.rows.columns), {
      robust: true,
    })
    expectNear(coefficients[1].se, sandwich.coefficients[0].se, 0.05, 'error', 0)
    expectNear(effects[1].totalSe, coefficients[1].se, 1e-10)
  })
})

describe('equations with shapes', () => {
  const data = withTraits({ names, columns })

  it('are tested by the likelihood ratio, which for straight lines is the classic one', () => {
    for (let seed = 0; seed < 10; seed++) {
      const { model, data: plain } = randomMixedModel(6, seed)
      const estimation = estimateModel(model, plain)
      const [found, expected] = [likelihoodRatioIndices(estimation)!, fitOf(estimation).indices]
      for (const index of ['chisq', 'df', 'cfi', 'tli', 'rmsea', 'logl', 'bic'] as const)
        expectNear(found[index], expected[index], 1e-6, index)
    }
  })

  it('are tested against the same equations with the unlinked variables added', () => {
    const arcs = 'x~z x>m z>m x>w z>w m>w x>y z>y m>y'
    const fit = fitSchema.parse(fitOf(estimatedWith(arcs, data, { y: [product(data, 'x', 'z')] })))
    // The residual sums of squares of lm, without and with w.
    expectNear(fit.indices.chisq, 480 * Math.log(312275.8 / 227300.74), 1e-6)
    expect(fit).toMatchObject({ method: { classic: false }, indices: { df: 1 } })
    expect(fit.arcs[6]).toMatchObject({ shapes: ['interaction'], interactsWith: ['z'], estimate: null })
    expect(coefficientsOfArc(fit, fit.arcs[7]).map(({ from }) => from)).toEqual(['z', 'x*z'])
  })

  it('are fitted together where their residuals correlate, as lavaan fits them', () => {
    const estimation = estimatedWith('x>m z>m m>y w>y x>w m~w x~z', data, { m: [product(data, 'x', 'z')] })
    const { coefficients } = fitOf(estimation)
    const expected = { 'x m': 0.554, 'z m': -0.017, 'x*z m': 0.03, 'x w': 0.171, 'm w': 0.284, 'm y': 13.218 }
    for (const [pair, value] of Object.entries(expected))
      expect(coefficients.find(({ from, to }) => `${from} ${to}` === pair)!.estimate).toBeCloseTo(value, 3)
    expect(wrightPaths(estimation, 'x', 'y').straightened).toBe(true)
  })
})

describe('a cause that predicts a yes-or-no perfectly', () => {
  it('is tested by the likelihood ratio', () => {
    const data = simulated(40, 1, { x: (_, __, row) => row % 2, ok: ({ x }) => x })
    const [{ p }] = fitOf(estimatedWith('x>ok', withTraits(data, { ok: YES_OR_NO }))).arcs
    expectNear(p, chiSquareTail(80 * Math.LN2, 1), 0.01, 'p', 0)
  })
})

describe('Shipley’s test', () => {
  const chain = (seed: number, direct: number) =>
    withTraits(
      simulated(300, seed, {
        x: (_, random) => random.normal(),
        ok: ({ x }, random) => Number(random.uniform() < 1 / (1 + Math.exp(-x))),
        y: ({ x, ok }, random) => ok + direct * x + random.normal(),
      }),
      { ok: YES_OR_NO },
    )
  const indicesOf = (seed: number, direct: number) =>
    fitOf(estimatedWith('x>ok ok>y', chain(seed, direct))).indices

  it('rejects a true model about one time in twenty, and finds a missing arc', () => {
    const rejected = Array.from({ length: 100 }, (_, seed) => indicesOf(seed, 0).pvalue! < 0.05).filter(
      Boolean,
    )
    expect(rejected.length).toBeGreaterThan(0)
    expect(rejected.length).toBeLessThan(12)
    expect(indicesOf(1, 0.5)).toMatchObject({ shipley: true, df: 2, cfi: null })
    expect(indicesOf(1, 0.5).pvalue).toBeLessThan(1e-6)
  })
})

describe('the surface of an equation', () => {
  const surfaceOf = (data: WithRows) => fitOf(estimatedWith('x>y', data)).equations[1].surface!

  it('is tested against replicates as anova does', () => {
    const data = withTraits({ names: ['x', 'y'], columns: [columns[0].map(Math.round), columns[2]] })
    expect(surfaceOf(data)).toMatchObject({
      against: 'replicates',
      passes: true,
      p: expect.closeTo(0.12611, 4),
    })
  })

  it.each([
    [0, true],
    [0.1, true],
    [1, false],
  ])('with a bend of %d passes: %s', (bend, passes) => {
    const data = simulated(3000, 1, {
      x: (_, random) => random.normal(),
      y: ({ x }, random) => x + bend * x * x + random.normal(),
    })
    expect(surfaceOf(withTraits(data))).toMatchObject({ against: 'flexible', passes })
  })

  it('fails for a chance that turns', () => {
    const data = simulated(500, 1, {
      x: (_, random) => random.normal(),
      y: ({ x }, random) => Number(Math.abs(x) + 0.3 * random.normal() < 0.7),
    })
    expect(surfaceOf(withTraits(data, { y: YES_OR_NO })).passes).toBe(false)
  })
})

describe('a category', () => {
  const category: Partial<Traits> = {
    kind: 'category',
    family: 'multinomial',
    levels: ['a', 'b', 'c'],
    values: [0, 1, 2],
  }
  const data = withTraits(
    {
      names: ['group', 'm', 'y'],
      columns: [fixture.get('group')!.map((level) => level - 1), columns[2], columns[4]],
    },
    { group: category },
  )

  it('is one arc, with the F test of its levels', () => {
    const { arcs, effects } = fitSchema.parse(fitOf(estimatedWith('group>y m>y', data)))
    expect(arcs[0]).toMatchObject({ shapes: ['category'], p: expect.closeTo(0.56579, 4) })
    expect(effects[0].parts!.map(({ term }) => term)).toEqual(['group=b', 'group=c'])
  })

  it('may be an effect, whose chances sum to 1', () => {
    const { coefficients, effects } = fitSchema.parse(fitOf(estimatedWith('m>group', data)))
    expect(coefficients.map(({ level }) => level)).toEqual(['b', 'c'])
    expect(effects[0].parts!.reduce((sum, { total }) => sum + total, 0)).toBeCloseTo(0, 12)
  })

  it.each([0, 2])(
    'loses a coefficient in rows that lack level %d, in classic path analysis too',
    (absent) => {
      const linear = { ...data, summary: { ...data.summary, linear: true } }
      const rows = Int32Array.from(columns[0].keys()).filter((row) => data.rows.columns[0][row] !== absent)
      const [own, classic] = [data, linear].map((whole) =>
        fitOf(refit(estimatedWith('group>y', whole), prepareRows(whole, rows))).coefficients.filter(
          ({ aliased }) => !aliased,
        ),
      )
      expect([own.length, classic.length]).toEqual([1, 1])
      expect(Math.abs(own[0].estimate)).toBeCloseTo(Math.abs(classic[0].estimate), 8)
    },
  )
})

describe('a model file', () => {
  const data = preparedOf(names, columns)
  const fitted = (text: string) => fitModel(asWritten(parseModel(text).model, data), data)

  it('has lavaan’s numbers for a product, which is not centred', () => {
    const { coefficients, indices, arcs } = fitSchema.parse(fitted('y ~ m + z + m:z\nm ~ x'))
    const expected = { m: [11.517, 0.823], z: [3.399, 1.028], 'm*z': [0.761, 0.638], x: [0.557, 0.054] }
    for (const [term, [estimate, se]] of Object.entries(expected))
      expect(coefficients.find(({ from, kind }) => from === term && kind === 'cause')).toMatchObject({
        estimate: expect.closeTo(estimate, 3),
        se: expect.closeTo(se, 3),
      })
    expect(indices).toMatchObject({ chisq: expect.closeTo(24.616, 3), df: 5 })
    expect(arcs.filter(({ kind }) => kind === 'cause')).toHaveLength(3)
  })

  it('gets no term that it does not name', () => {
    expect(fitted('y ~ x:z').coefficients.map(({ from }) => from)).toEqual(['x*z'])
  })

  it('cannot make a term an effect, or a variable its own cause', () => {
    expect(() => asWritten(modelOf('y>x*z'), data)).toThrow('only be a cause')
    expect(() => asWritten(modelOf('x*y>y'), data)).toThrow('cause of itself')
  })
})

describe('new rows', () => {
  it('have the likelihood of the fit, with correlated residuals', () => {
    const { model, data } = randomMixedModel(6, 3)
    const estimation = estimateModel(model, data)
    const total = heldOutLogl(estimation, data.rows).reduce(
      (sum, rows) => rows.reduce((a, b) => a + b, sum),
      0,
    )
    expectNear(total, fitOf(estimation).indices.logl, 1e-8)
  })

  it('are drawn from the equations, with their families, units and correlations', () => {
    const effects = simulated(100, 2, { u: (_, random) => random.normal() }).columns[0]
    const data = withTraits(
      simulated(1000, 1, {
        x: (_, random) => random.normal(),
        ok: ({ x }, random) => Number(random.uniform() < 1 / (1 + Math.exp(-x))),
        m: ({ x }, random) => x + random.normal(),
        w: ({ x, m }, random) => 0.6 * (m - x) + random.normal(),
        y: ({ ok }, random, row) => Math.exp(ok + effects[row % 100] + 0.5 * random.normal()),
      }),
      { ok: YES_OR_NO, y: { scale: { kind: 'log' }, unit: 'unit' } },
      Int32Array.from({ length: 1000 }, (_, row) => row % 100),
    )
    const first = estimatedWith('x>ok ok>y x>m x>w m~w', data)
    const second = refit(first, withValues(data, simulateRows(first, 8000, randomSource(3))))
    const [before, after] = [first, second].map((estimation) => fitOf(estimation))
    after.coefficients.forEach(({ estimate, se }, at) =>
      expect(Math.abs(estimate - before.coefficients[at].estimate)).toBeLessThan(3.5 * se!),
    )
    expect(second.equations.at(-1)!.unitSd).toBeCloseTo(first.equations.at(-1)!.unitSd!, 0.7)
    expect(second.prepared.summary.units[0].count).toBe(800)
  })
})

import { describe, expect, it } from 'vitest'
import { assess } from '#shared/analysis/assessment.ts'
import { absentArcs } from '#shared/analysis/checks/absent.ts'
import { impliedIndependences } from '#shared/analysis/checks/independence.ts'
import { modificationsOf } from '#shared/analysis/checks/modifications.ts'
import { hasPartialPlot, partialPlot, residualPlots } from '#shared/analysis/checks/plots.ts'
import { searchStability, stabilityOf } from '#shared/analysis/checks/stability.ts'
import { compareModels } from '#shared/analysis/compare/comparison.ts'
import { crossValidate } from '#shared/analysis/compare/cross-validation.ts'
import { levelScores } from '#shared/analysis/compare/level-scores.ts'
import { relationOf } from '#shared/analysis/compare/relation.ts'
import { prepareFor } from '#shared/analysis/given-model.ts'
import { fitGroups } from '#shared/analysis/groups.ts'
import { priceBeliefs } from '#shared/analysis/prices.ts'
import { testIndependences } from '#shared/analysis/refutation.ts'
import { runSearch } from '#shared/analysis/run-search.ts'
import { samplingSchema } from '#shared/analysis/simulate/request.ts'
import { runsNeeded } from '#shared/analysis/simulate/runs-needed.ts'
import { blueprintOf, simulate } from '#shared/analysis/simulate/simulation.ts'
import { traitsOf } from '#shared/data/prepared.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import { fitModel } from '#shared/fit/fit.ts'
import { type Arc, arcText } from '#shared/graph/model.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { scoreModel } from '#shared/search/score.ts'
import { soloWork } from '#shared/work.ts'
import { cause, independent, searchOptions } from '../../support/beliefs.ts'
import { compared } from '../../support/compared.ts'
import {
  MIXED_ARCS,
  MIXED_KNOWLEDGE,
  MIXED_SETTINGS,
  mixedModel,
  mixedTable,
} from '../../support/mixed-log.ts'
import { modelOf } from '../../support/models.ts'
import { prepareTable, rolesOf, settingsOf, tableOf } from '../../support/tables.ts'

const prepared = prepareTable(mixedTable(), MIXED_KNOWLEDGE, MIXED_SETTINGS)
const truth = mixedModel()
const texts = (arcs: Arc[]) => arcs.map(arcText).sort()

describe('a log with a binary mediator, a curve, a category and units', () => {
  it('gives a drawn model the score and the fit of the same model when it is found', async () => {
    const { result } = await runSearch(prepared, MIXED_KNOWLEDGE, searchOptions({ top: 2 }), soloWork())
    const [found] = result.models
    expect(texts(found.arcs)).toEqual(texts(truth.arcs))
    const drawn = assess(found, prepared, MIXED_KNOWLEDGE, {})
    expect(drawn.score).toBeCloseTo(found.score, 6)
    // Only a run has intervals over models.
    const withoutIntervals = (key: string, value: unknown) => (key === 'interval' ? undefined : value)
    expect(drawn.fit).toEqual(JSON.parse(JSON.stringify(found.fit, withoutIntervals)))
    expect(drawn.fit.equations.slice(3)).toMatchObject([{ family: 'logistic' }, { unit: 'machine' }])
  })

  it('shows the lack of a curve that has no correlation', () => {
    const lacking = mixedModel('dose>stalled plan>y stalled>y')
    expect(impliedIndependences(truth, prepared).rejected).toBe(0)
    expect(impliedIndependences(lacking, prepared).listed[0]).toMatchObject({
      between: ['dose', 'y'],
      adjustedP: expect.closeTo(0, 6),
    })
    const [addition] = modificationsOf(lacking, prepared, MIXED_KNOWLEDGE).additions
    expect([arcText(addition.arc), addition.df > 1]).toEqual(['dose → y', true])
    const [before, after] = [lacking, truth].map((model) => scoreModel(model, prepared, MIXED_KNOWLEDGE))
    expect(addition.scoreChange).toBeCloseTo(after - before, 6)

    const absent = absentArcs(lacking, prepared, MIXED_KNOWLEDGE)
    expect(absent.map(({ from }) => from)).toEqual(['dose', 'idle'])
    expect(absent[0].arc).toEqual(fitModel(truth, prepared).arcs[1])
    const beliefs = [independent('dose', 'y', 'stalled', 'plan'), independent('idle', 'y')]
    expect(testIndependences(prepared, beliefs).map(({ refuted }) => refuted)).toEqual([true, false])
  })

  it('prices a false ban at what the arc is worth', async () => {
    const ban = cause('forbidden', 'plan', 'y')
    const prices = await priceBeliefs(
      () => prepared,
      [...MIXED_KNOWLEDGE, ban],
      searchOptions({ method: 'exact' }),
      soloWork(),
    )
    const { price, added } = prices.at(-1)!
    const [before, after] = [mixedModel('dose>stalled dose>y stalled>y'), truth].map((model) =>
      scoreModel(model, prepared, MIXED_KNOWLEDGE),
    )
    expect([price, texts(added)]).toEqual([expect.closeTo(before - after, 6), ['plan → y']])
  })

  it('finds its arcs again in resampled machines, and in simulated logs', async () => {
    const options = searchOptions({ method: 'exact' })
    const stability = await searchStability(prepared, MIXED_KNOWLEDGE, options, 4, soloWork())
    expect(stability).toMatchObject({ unit: 'cluster', failed: 0 })
    expect(truth.arcs.map(({ from, to }) => stabilityOf(stability, from, to).linked)).toEqual([1, 1, 1, 1])
    const plan = { sizes: [8, 400], trials: 3 }
    const { arcs } = await runsNeeded(
      truth,
      prepared,
      { knowledge: MIXED_KNOWLEDGE, options },
      plan,
      soloWork(),
    )
    expect(arcs.map(({ linked }) => linked[1])).toEqual([1, 1, 1, 1])
    expect(Math.min(...arcs.map(({ linked }) => linked[0]))).toBeLessThan(1)
  })

  it('has residual plots for each family, and a partial plot for a straight arc alone', () => {
    const estimation = estimateModel(truth, prepared)
    expect(truth.arcs.map((arc) => hasPartialPlot(estimation, arc))).toEqual([false, false, false, true])
    expect(partialPlot(estimation, truth.arcs[3]).slope).toBeCloseTo(2, 0)
    const { againstFitted, againstNormal } = residualPlots(estimation, 'stalled')
    expect(againstFitted!.points.every(({ x }) => x > 0 && x < 1)).toBe(true)
    expect(againstNormal).toBeUndefined()
    const { trend } = residualPlots(estimation, 'y').againstFitted!
    expect(Math.max(...trend.map(({ y }) => Math.abs(y)))).toBeLessThan(0.5)
  })

  it('tests nested equations by their likelihoods, and cross-validates them by machine', () => {
    const [small, large] = [MIXED_ARCS, `${MIXED_ARCS} idle>stalled`].map((text) =>
      compared(text, prepared, MIXED_KNOWLEDGE),
    )
    const { kind, test } = relationOf(large, small)
    const { z } = large.fit.coefficients.find(({ from }) => from === 'idle')!
    expect([kind, test!.df, test!.chisq]).toEqual(['nested', 1, expect.closeTo(z! ** 2, 1)])

    const models = [truth, mixedModel('dose>y plan>y stalled>y'), mixedModel('dose>stalled plan>y stalled>y')]
    const held = crossValidate(
      models.map((model) => ({ model, prepared })),
      ['y'],
    )
    expect(held).toMatchObject({ folds: 10, byCluster: true, models: [{ behind: 0 }, {}, {}] })
    // The mutual information of `dose` and `stalled`, by numerical integration of the true chances.
    expect(held.models[1].behind).toBeCloseTo(0.169, 1)
    expect(held.models[0].rSquared[0].value).toBeGreaterThan(0.75)
    expect(held.models[2].rSquared[0].value).toBeLessThan(0.65)
  })

  it('finds the one coefficient that differs between groups', () => {
    const source = mixedTable(480, 1)
    const data = { source, settings: MIXED_SETTINGS, knowledge: MIXED_KNOWLEDGE }
    const { arcs, overall } = fitGroups(
      truth,
      { ...data, prepared: prepareTable(source, MIXED_KNOWLEDGE, MIXED_SETTINGS) },
      'site',
    )
    const differing = arcs.filter(({ test }) => test!.adjustedP < 0.05)
    expect(differing).toMatchObject([{ from: 'stalled', to: 'y' }])
    const [north, south] = differing[0].estimates.map((estimate) => estimate!)
    expect([north.estimate, south.estimate]).toEqual([expect.closeTo(2, 0), expect.closeTo(3, 0)])
    expect(differing[0].test!.chisq).toBeCloseTo(
      (south.estimate - north.estimate) ** 2 / (north.se! ** 2 + south.se! ** 2),
      6,
    )
    expect(overall!.p).toBeLessThan(0.001)
  })

  it('is simulated with its levels, its chances and its curve', async () => {
    const blueprint = blueprintOf(truth, prepared, MIXED_KNOWLEDGE, 'fitted', [])
    const { table, population } = simulate(blueprint, samplingSchema.parse({ rows: 1000 }))
    expect(population).toBeUndefined()
    expect(table.columns.filter(({ type }) => type === 'text')).toMatchObject([
      { name: 'plan', levels: ['eager', 'lazy', 'mixed'] },
      { name: 'stalled', levels: ['no', 'yes'] },
      { name: 'machine', levels: expect.objectContaining({ length: 50 }) },
    ])
    const again = prepareTable(table, MIXED_KNOWLEDGE, { unit: MIXED_SETTINGS.unit })
    const { result } = await runSearch(again, MIXED_KNOWLEDGE, searchOptions({ top: 1 }), soloWork())
    expect(texts(result.models[0].arcs)).toEqual(texts(truth.arcs))
    expect(result.models[0].fit.arcs.find(({ from, to }) => from === 'dose' && to === 'y')!.shapes).toEqual([
      'curve',
    ])
  })
})

describe('a skewed variable', () => {
  const random = randomSource(3)
  const source = tableOf(300, () => {
    const x = random.normal()
    return { x, y: 100 * Math.exp(x + 0.5 * random.normal()) }
  })
  const model = modelOf('x>y')

  it('has scores that compare across its scales, by the likelihood in its own units', () => {
    const [chosen, plain] = [false, true].map((linear) =>
      prepareTable(source, rolesOf(['x'], 'y'), { linear, keepWild: true }),
    )
    expect(traitsOf(chosen.summary, 'y').scale.kind).toBe('log')
    const entries = [chosen, plain].map((data) => ({ model, prepared: data }))
    const subjects = [chosen, plain].map((data) => compared('x>y', data))
    const { scores, pairs } = compareModels(subjects, levelScores(entries, []))
    const [onLogs, asItIs] = subjects.map(({ fit }) => 300 * Math.log(fit.equations[1].variance!.estimate))
    const jacobian = chosen.rows!.columns[1].reduce((sum, y) => sum + 2 * Math.log(y), 0)
    expect(scores[0]! - scores[1]!).toBeCloseTo(onLogs + jacobian - asItIs, 4)
    expect(pairs[0]).toMatchObject({ kind: 'rivals', test: undefined })
    expect(crossValidate(entries, []).models[1].behind).toBeGreaterThan(0.5)
  })

  it('has a range for an effect that hangs on an undecided arc', () => {
    const { fit } = assess(model, prepareTable(source), [], {})
    expect(fit.effects).toMatchObject([{ from: 'x', to: 'y', range: [0, fit.effects[0].total] }])
  })
})

it('refits the members of a class in which a cause has other causes', () => {
  const random = randomSource(5)
  const data = prepareTable(
    tableOf(2000, () => {
      const a = random.normal()
      const b = a + random.normal()
      return { a, b, y: random.uniform() < 1 / (1 + Math.exp(-a - b)) ? 'yes' : 'no' }
    }),
    rolesOf([], 'y'),
  )
  const [forward, backward] = ['a>b a>y b>y', 'b>a a>y b>y'].map((text) =>
    assess(modelOf(text), data, rolesOf([], 'y'), {}).fit.effects.find(
      ({ from, to }) => from === 'a' && to === 'y',
    )!,
  )
  expect(backward.total).toBeLessThan(0.8 * forward.total)
  for (const { range } of [forward, backward])
    expect(range).toEqual([expect.closeTo(backward.total, 6), expect.closeTo(forward.total, 6)])
})

it('does not compare a model in which a variable is counted with one in which it is a number', () => {
  const source = mixedTable()
  const [chosen, plain] = [false, true].map((linear) =>
    compared(
      MIXED_ARCS,
      prepareTable(source, MIXED_KNOWLEDGE, { ...MIXED_SETTINGS, linear }),
      MIXED_KNOWLEDGE,
    ),
  )
  expect(relationOf(chosen, plain)).toMatchObject({
    kind: 'incomparable',
    text: expect.stringContaining('stalled'),
  })
})

it('credits a written square with what it explains, and tests it', () => {
  const source = mixedTable()
  const settings = settingsOf({ unit: 'row' })
  const [straight, curved] = ['dose>y', 'dose>y dose^2>y'].map((text) => {
    const { model, prepared: data } = prepareFor(modelOf(text), source, settings, [])
    return { ...compared('dose>y', data), ...assess(model, data, [], {}) }
  })
  const [before, after] = [straight, curved].map(
    ({ fit }) => fit.equations.find(({ variable }) => variable === 'y')!.variance!.estimate,
  )
  const ratio = 480 * Math.log(before / after)
  expect(straight.score - curved.score).toBeCloseTo(ratio - Math.log(480) - 2 * Math.log(2), 6)
  expect(relationOf(straight, curved)).toMatchObject({
    kind: 'nested',
    test: { df: 1, chisq: expect.closeTo(ratio, 6) },
  })
})

it('states as true the correlation of two settings that are drawn from one row', () => {
  const random = randomSource(2)
  const knowledge = rolesOf(['a', 'b', 'c'], 'y')
  const source = tableOf(100, () => {
    const [a, c] = [random.normal(), random.normal()]
    return { a, b: a + c + random.normal(), c, y: a + random.normal() }
  })
  const blueprint = blueprintOf(
    modelOf('a~b b~c a>y'),
    prepareTable(source, knowledge),
    knowledge,
    'fitted',
    [],
  )
  const [resampled, exact] = [false, true].map((each) =>
    texts(simulate(blueprint, samplingSchema.parse({ exact: each })).truth.arcs),
  )
  expect(exact).toEqual(['a → y', 'a ↔ b', 'b ↔ c'])
  expect(resampled).toEqual([...exact, 'a ↔ c'].sort())
})

it('flags a wild run in a residual plot, and leaves it out of the trend', () => {
  const random = randomSource(4)
  const source = tableOf(200, (row) => {
    const x = random.normal()
    return { x, y: row === 5 ? 1e6 : x + random.normal() }
  })
  const estimation = estimateModel(modelOf('x>y'), prepareTable(source, rolesOf(['x'], 'y')))
  const { points, rows } = residualPlots(estimation, 'y').againstFitted!
  expect([points.filter(({ wild }) => wild).map(({ row }) => row), rows]).toEqual([[6], 199])
})

it.each([false, true])('has no estimate for a level that a group lacks (linear: %s)', (linear) => {
  const random = randomSource(6)
  const source = tableOf(240, (row) => {
    const plan = random.integer(row % 2 === 0 ? 3 : 2)
    return { site: row % 2 === 0 ? 'north' : 'south', plan: 'abc'[plan], y: plan + random.normal() }
  })
  const [settings, knowledge] = [settingsOf({ linear }), rolesOf(['site', 'plan'], 'y')]
  const data = { source, settings, knowledge, prepared: prepareTable(source, knowledge, settings) }
  expect(fitGroups(modelOf('plan>y'), data, 'site').arcs).toMatchObject([
    { from: 'plan=b', test: { df: 1 } },
    { from: 'plan=c', estimates: [{ estimate: expect.closeTo(2, 0) }, null], test: null },
  ])
})

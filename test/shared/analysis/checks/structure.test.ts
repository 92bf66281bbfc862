import { describe, expect, it } from 'vitest'
import { absentArcs } from '#shared/analysis/checks/absent.ts'
import { impliedIndependences } from '#shared/analysis/checks/independence.ts'
import { modificationsOf } from '#shared/analysis/checks/modifications.ts'
import { searchStability, stabilityOf } from '#shared/analysis/checks/stability.ts'
import { summaryOf } from '#shared/data/columns/moments.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import { fitModel } from '#shared/fit/fit.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { withArc, withoutArc } from '#shared/graph/edit.ts'
import { toGraph } from '#shared/graph/graph.ts'
import { areLinked } from '#shared/graph/link.ts'
import { arcText } from '#shared/graph/model.ts'
import { separated } from '#shared/graph/separation.ts'
import { searchOptionsSchema } from '#shared/search/options.ts'
import { randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { soloWork } from '#shared/work.ts'
import { createStopFlag, threadedWork } from '#main/engine/threads.ts'
import { preparedOf, randomMixedModel, simulatedData } from '../../../support/fits.ts'
import { modelOf } from '../../../support/models.ts'

const chainData = (rows: number, shortcut: number, seed = 1) =>
  simulatedData(rows, seed, {
    a: (_, random) => random.normal(),
    b: ({ a }, random) => 0.8 * a + random.normal(),
    c: ({ b }, random) => 0.8 * b + random.normal(),
    noise: (_, random) => random.normal(),
    y: ({ a, c }, random) => 0.8 * c + shortcut * a + random.normal(),
  })
const chain = modelOf('a>b b>c c>y', ['a', 'b', 'c', 'noise', 'y'])
const known: Knowledge = [
  { kind: 'outcome', variable: 'y' },
  { kind: 'exogenous', variable: 'a' },
]

describe('implied independences', () => {
  it('hold exactly in the model’s own covariances, for every pair that any set separates', () => {
    let untested = 0
    for (let seed = 0; seed < 60; seed++) {
      const { model, data } = randomMixedModel(6, seed)
      const graph = toGraph(model)
      const { covariance, means } = estimateModel(model, data).classic!.normal
      const found = impliedIndependences(model, {
        summary: summaryOf({ names: model.variables, n: 300, means, covariance }),
      })
      for (const { correlation } of found.listed) expect(correlation).toBeCloseTo(0, 9)
      let separable = 0
      for (let one = 0; one < 6; one++)
        for (let other = 0; other < one; other++) {
          const rest = [0, 1, 2, 3, 4, 5].filter((variable) => variable !== one && variable !== other)
          const sets = Array.from({ length: 16 }, (_, bits) => rest.filter((__, at) => bits & (1 << at)))
          if (!areLinked(graph, one, other) && sets.some((given) => separated(graph, one, other, given)))
            separable++
        }
      expect([found.tested, found.untested]).toEqual([separable, 15 - model.arcs.length - separable])
      untested += found.untested
    }
    expect(untested).toBeGreaterThan(0)
  })

  it('reject the one that a missing arc breaks', () => {
    const { listed } = impliedIndependences(chain, chainData(300, 0.5))
    expect(listed[0]).toMatchObject({ between: ['a', 'y'], given: ['c'] })
    expect(listed[0].adjustedP).toBeLessThan(0.001)
  })

  it('raise a false alarm for a true model about 5 times in 100', () => {
    const alarms = Array.from(
      { length: 600 },
      (_, seed) => impliedIndependences(chain, chainData(40, 0, seed)).rejected > 0,
    )
    expect(alarms.filter(Boolean).length / 600).toBeCloseTo(0.05, 1.4)
  })
})

describe('absent arcs', () => {
  const data = chainData(300, 0.5)

  it('have the estimates that adding them gives, unless the knowledge rules them out', () => {
    const absent = absentArcs(chain, data, [
      ...known,
      { kind: 'forbidden', from: 'b', to: 'y', arc: 'cause' },
    ])
    expect(absent.map(({ from }) => from)).toEqual(['a', 'noise'])
    expect(absent[0].coefficients).toEqual([
      fitModel(modelOf('a>b b>c c>y a>y', chain.variables), data).coefficients[3],
    ])
    const separate = absentArcs(chain, data, [...known, { kind: 'neverAffects', from: 'noise', to: 'y' }])
    expect(separate.map(({ from }) => from)).toEqual(['a', 'b'])
  })

  it('are the same in a large model, where only the outcome’s equation is refitted', () => {
    const { names, columns, truth } = randomProblem(45, 2, 500, 1)
    const large = preparedOf(names, columns)
    const to = truth.arcs.find((arc) => !truth.arcs.some(({ from }) => from === arc.to))!.to
    const absent = absentArcs(truth, large, [{ kind: 'outcome', variable: to }])
    expect(absent).toHaveLength(44 - truth.arcs.filter((arc) => arc.to === to).length)
    const whole = fitModel(
      withArc(truth, { from: absent[0].from, to, kind: 'cause' }),
      large,
    ).coefficients.at(-1)!
    expect(absent[0].coefficients[0].estimate).toBeCloseTo(whole.estimate, 10)
    expect(absent[0].coefficients[0].se! / whole.se!).toBeCloseTo(1, 1)
  })
})

describe('arcs to add or remove', () => {
  it('change the χ² by just what they say', () => {
    for (let seed = 0; seed < 10; seed++) {
      const { model, data } = randomMixedModel(6, seed)
      const { additions, weakest, strongest } = modificationsOf(model, data, [])
      const chisq = (of: typeof model) => fitModel(of, data).indices.chisq!
      expect(additions.length * weakest.length).toBeGreaterThan(0)
      for (const { arc, ...change } of additions)
        expect(chisq(model) - chisq(withArc(model, arc))).toBeCloseTo(change.chisq, 3)
      for (const { arc, ...change } of [...weakest, ...strongest])
        expect(chisq(withoutArc(model, arc)) - chisq(model)).toBeCloseTo(change.chisq, 3)
    }
  })

  it('put the missing arc and the needless one first, within the knowledge', () => {
    const data = chainData(300, 0.5)
    const model = modelOf('a>b b>c c>y noise>y')
    const free = modificationsOf(model, data, known)
    expect(
      [free.additions[0], free.weakest[0]].map(({ arc, scoreChange }) => [arcText(arc), scoreChange < 0]),
    ).toEqual([
      ['a → y', true],
      ['noise → y', true],
    ])
    const bound = modificationsOf(model, data, [
      ...known,
      { kind: 'forbidden', from: 'a', to: 'y', arc: 'cause' },
      { kind: 'required', from: 'noise', to: 'y', arc: 'cause' },
    ])
    const named = Object.values(bound).flatMap((list: typeof bound.additions) =>
      list.map(({ arc }) => arcText(arc)),
    )
    expect(named.filter((name) => name === 'a → y' || name === 'noise → y')).toEqual([])
  })
})

describe('stability', () => {
  const options = searchOptionsSchema.parse({ method: 'exact' })
  const data = chainData(200, 0.2)

  it('tells strong arcs from a marginal one, and directions that knowledge decides from those it does not', async () => {
    const result = await searchStability(data, known, options, 40, soloWork())
    expect(stabilityOf(result, 'b', 'a')).toMatchObject({ linked: 1, forward: 0, backward: 1 })
    expect(stabilityOf(result, 'a', 'y').linked).toBeGreaterThan(0)
    expect(stabilityOf(result, 'a', 'y').linked).toBeLessThan(0.9)
    const unknown = await searchStability(chainData(200, 0), [], options, 20, soloWork())
    expect(stabilityOf(unknown, 'a', 'b').undecided).toBeGreaterThan(0.5)
  })

  it('is the same on two threads, reports progress, and keeps what it has when stopped', async () => {
    const flag = createStopFlag()
    const reports: number[] = []
    const work = threadedWork<number>(flag, (done) => reports.push(done))
    expect(await searchStability(data, known, { ...options, threads: 2 }, 24, work)).toEqual(
      await searchStability(data, known, options, 24, soloWork()),
    )
    expect(reports).toEqual([1 / 3, 2 / 3, 1])
    const stopping = threadedWork<number>(flag, () => Atomics.store(flag, 0, 1))
    expect((await searchStability(data, known, options, 100, stopping)).samples).toBe(8)
  })
})

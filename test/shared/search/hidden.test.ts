import { describe, expect, it } from 'vitest'
import type { DataSummary } from '#shared/data/prepared.ts'
import { fitModel } from '#shared/fit/fit.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { causalOrder, emptyGraph, type Graph } from '#shared/graph/graph.ts'
import { changedGraph, type Link } from '#shared/graph/link.ts'
import { arcText } from '#shared/graph/model.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { findModels } from '#shared/search/find.ts'
import { searchHidden } from '#shared/search/hidden/index.ts'
import { movesBetween } from '#shared/search/climb/moves.ts'
import { newLedger, ScoredGraph } from '#shared/search/climb/scored-graph.ts'
import type { SearchOptions } from '#shared/search/options.ts'
import { buildProblem } from '#shared/search/problem.ts'
import { scoreGraph } from '#shared/search/score.ts'
import { soloWork } from '#shared/work.ts'
import { dataFrom, randomData, randomKnowledge, searchOptions, unlessRefused } from '../../support/beliefs.ts'
import { Judge } from '../../support/judge.ts'
import { modelOf } from '../../support/models.ts'
import { prepareTable, rolesOf, tableOf } from '../../support/tables.ts'

const search = (data: DataSummary, knowledge: Knowledge = [], options: Partial<SearchOptions> = {}) =>
  findModels({ summary: data }, knowledge, searchOptions(options))
const confounded = (seed = 1) => dataFrom('x>a y>b a~b', ['x', 'y', 'a', 'b'], 1000, 0.7, seed)

describe('the search for hidden common causes', () => {
  it.each([
    ['a rounded total', 200, ['a', 'b', 'c', 'y', 'total']],
    ['as many columns as rows', 4, ['a', 'b', 'c', 'y']],
  ])('does not mistake %s for residuals that correlate perfectly', async (_, rows, names) => {
    for (let seed = 1; seed <= 10; seed++) {
      const random = randomSource(seed)
      const table = tableOf(rows, () => {
        const [a, c] = [random.normal(), random.normal()]
        const b = 0.7 * a + random.normal()
        const cells = Object.entries({ a, b, c, y: b + c + random.normal(), total: a + b })
        const kept = cells.filter(([name]) => names.includes(name))
        return Object.fromEntries(kept.map(([name, value]) => [name, Number(value.toFixed(3))]))
      })
      const knowledge = rolesOf([], 'y')
      const prepared = prepareTable(table, knowledge, { linear: seed % 2 === 0 })
      const [{ arcs }] = (await findModels(prepared, knowledge, searchOptions())).models
      const fit = fitModel({ variables: names, arcs }, prepared)
      expect(fit.converged).toBe(true)
      expect(
        fit.coefficients.filter((arc) => arc.kind === 'correlation' && arc.standardized! ** 2 > 0.9999),
      ).toEqual([])
    }
  })

  it('finds one where causes alone name a false cause', async () => {
    const [auto, exact] = [await search(confounded()), await search(confounded(), [], { method: 'exact' })]
    expect(auto.models[0].arcs.map(arcText)).toEqual(['a ↔ b', 'x → a', 'y → b'])
    expect(auto.search).toMatchObject({ optimal: false, stages: ['exact', 'hidden'] })
    expect(exact.models[0].arcs.map(({ kind }) => kind)).toEqual(Array(4).fill('cause'))
  })

  it('keeps the proof of the first stage when it finds none', async () => {
    const { search: report } = await search(dataFrom('a>c b>c c>d', ['a', 'b', 'c', 'd']))
    expect(report.optimal).toBe(true)
  })

  it('leaves a forbidden correlation arc out', async () => {
    const { models } = await search(confounded(), [
      { kind: 'forbidden', from: 'a', to: 'b', arc: 'correlation' },
    ])
    expect(models.flatMap(({ arcs }) => arcs.map(arcText))).not.toContain('a ↔ b')
  })

  it('reaches the best of all 4⁶ ways to join four variables', async () => {
    const pairs = [0, 1, 2, 3].flatMap((to) => Array.from({ length: to }, (_, from) => [from, to]))
    const graphs = pairs
      .reduce<Graph[]>(
        (partial, [from, to]) => {
          const links: Link[] = [
            { from, to, kind: 'cause' },
            { from: to, to: from, kind: 'cause' },
            { from, to, kind: 'correlation' },
          ]
          return partial.flatMap((graph) => [graph, ...links.map((link) => changedGraph(graph, [], [link]))])
        },
        [emptyGraph(4)],
      )
      .filter(causalOrder)
    for (const text of ['x>a y>b a~b', 'x~y y~a a~b', 'x>a a>b b>y a~y', 'x>y y>a a>b']) {
      const { problem, models } = await search(dataFrom(text, ['x', 'a', 'b', 'y'], 400))
      expect(models[0].score, text).toBeCloseTo(
        Math.min(...graphs.map((graph) => scoreGraph(problem, graph))),
        3,
      )
    }
  })

  it('finds one among 40 variables', async () => {
    const names = Array.from({ length: 34 }, (_, index) => `v${index}`)
    const chain = names.slice(1).map((name, index) => `${names[index]}>${name}`)
    const data = dataFrom(
      `x>a w>a y>b z>b a~b ${chain.join(' ')}`,
      ['w', 'x', 'y', 'z', 'a', 'b', ...names],
      2000,
    )
    const { models } = await search(data)
    expect(models[0].arcs.filter(({ kind }) => kind === 'correlation').map(arcText)).toEqual(['a ↔ b'])
  })

  it('does not rank a hidden cause that wins only by a chance cancellation', async () => {
    const rankings = []
    for (let seed = 1; seed <= 20; seed++) rankings.push(await search(randomData(10, 4, 1000, seed)))
    const misled = rankings.filter(({ models }) => models[0].arcs.some(({ kind }) => kind === 'correlation'))
    expect(misled.length).toBeLessThanOrEqual(2)
  })

  it('also climbs from a model that the user gives', async () => {
    const data = dataFrom('x>a y>b a~b', ['x', 'y', 'a', 'b'], 1000)
    const start = modelOf('x>a y>b a~b').arcs
    const [plain, started] = [await search(data), await search(data, [], { start })]
    expect(started.search.explored).toBeGreaterThan(plain.search.explored)
    expect(started.models[0].score).toBeCloseTo(plain.models[0].score, 6)
  })

  it('returns the first stage’s result once it is stopped', async () => {
    const { problem, found } = await search(confounded(), [], { method: 'exact' })
    expect(
      await searchHidden(
        problem,
        found,
        searchOptions(),
        soloWork(() => true),
      ),
    ).toBe(found)
  })

  it('keeps a score equal to the one from scratch through random moves', () => {
    const problem = buildProblem(
      { summary: randomData(7, 3, 300, 5) },
      [{ kind: 'likely', from: 'X1', to: 'X2', probability: 0.9 }],
      {},
    )
    const scored = new ScoredGraph(problem, problem.fixed, newLedger())
    const random = randomSource(3)
    for (let step = 0; step < 300; step++) {
      const one = random.integer(7)
      const moves = movesBetween(problem, scored.graph, one, (one + 1 + random.integer(6)) % 7)
      const move = moves[random.integer(moves.length)]
      const change = scored.change(move)
      if (change === Infinity) continue
      scored.edit(move)
      scored.score += change
      expect(causalOrder(scored.graph)).toBeDefined()
      expect(scored.score).toBeCloseTo(scoreGraph(problem, scored.graph), 5)
    }
  })
})

it.each(['auto', 'fbd', 'stepwise'] as const)(
  '%s honours random knowledge, and finds a model wherever exact does',
  async (method) => {
    const missed: number[] = []
    let judged = 0
    for (let seed = 0; seed < 60; seed++) {
      const data = randomData(5, 2, 300, seed)
      const stated = randomKnowledge(data, seed)
      const knowledge: Knowledge = stated.some(({ kind, off }) => kind === 'outcome' && !off)
        ? stated
        : [...stated, { kind: 'outcome', variable: 'X4' }]
      if (!(await unlessRefused(() => search(data, knowledge, { method: 'exact', top: 1 })))) continue
      const ranking = await unlessRefused(() => search(data, knowledge, { method }))
      if (!ranking) missed.push(seed)
      const judge = new Judge(data.moments, knowledge)
      expect(ranking?.models.flatMap(({ arcs }) => judge.faults(arcs)) ?? [], `seed ${seed}`).toEqual([])
      judged++
    }
    expect(judged).toBeGreaterThan(35)
    expect(missed).toEqual([])
  },
)

describe('where the outcome’s errors are not independent', () => {
  const bestArcs = async (errors: string, hidden: boolean, seed: number) => {
    const { normal, integer } = randomSource(seed)
    let carried = 0
    const table = tableOf(1000, (row) => {
      const [a, b, own] = [integer(2), normal(), normal()]
      const m = 2 * a + own
      const serial = errors === 'follow the last run'
      carried = serial ? 0.6 * carried + normal() : row % 10 === 0 ? 1.5 * normal() : carried
      const y = 0.8 * (hidden ? own : m) + 0.5 * b + carried + (serial ? 0 : normal())
      const place = serial
        ? { started: new Date(1.7e12 + 6e5 * row).toISOString() }
        : { subject: `s${Math.floor(row / 10)}` }
      return { ...place, a, b, m, y }
    })
    const knowledge = rolesOf(['a', 'b'], 'y')
    const prepared = prepareTable(table, knowledge)
    const { serial, unit } = prepared.summary.traits.find(({ variable }) => variable === 'y')!
    expect(serial || unit).toBeTruthy()
    const [{ arcs }] = (await findModels(prepared, knowledge, searchOptions({}))).models
    return arcs
      .filter(({ from, to }) => [from, to].includes('y') || to === 'm')
      .map(arcText)
      .sort()
  }

  it.each(['follow the last run', 'agree within subjects'])(
    'a mediator is no hidden cause if they %s',
    async (errors) => {
      for (const seed of [1, 2, 3])
        expect(await bestArcs(errors, false, seed)).toEqual(['a → m', 'b → y', 'm → y'])
    },
  )

  it('a hidden cause is found if they follow the last run', async () => {
    for (const seed of [1, 2, 3])
      expect(await bestArcs('follow the last run', true, seed)).toEqual(['a → m', 'b → y', 'm ↔ y'])
  })
})

import { describe, expect, it } from 'vitest'
import type { DataSummary } from '#shared/data/prepared.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { arcCount, toArcs } from '#shared/graph/graph.ts'
import { wrightConnected } from '#shared/knowledge/heuristics.ts'
import { hasLink, linksOf } from '#shared/graph/link.ts'
import { Evaluation, measure, type Measurer } from '#shared/search/papers/best-first/evaluation.ts'
import { Frontier } from '#shared/search/papers/best-first/frontier.ts'
import { Incremental } from '#shared/search/papers/best-first/incremental.ts'
import {
  type BestFirstOptions,
  bestFirstOptionsSchema,
  modelWeightSchema,
  type Weights,
  weightSchema,
} from '#shared/search/papers/best-first/options.ts'
import { ModificationQueue } from '#shared/search/papers/best-first/queue.ts'
import { exploredGraph } from '#shared/search/explored.ts'
import { findModels } from '#shared/search/find.ts'
import { buildProblem } from '#shared/search/problem.ts'
import { scoreGraph } from '#shared/search/score.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { dataFrom, randomData, randomKnowledge, searchOptions, unlessRefused } from '../../support/beliefs.ts'
import { curvedData } from '../../support/curved.ts'
import { allCauseModels, ancestors, Judge } from '../../support/judge.ts'

const outcome = (variable: string): Knowledge => [{ kind: 'outcome', variable }]
const search = (data: DataSummary, knowledge: Knowledge, bestFirst: Partial<BestFirstOptions> = {}) =>
  findModels(
    { summary: data },
    knowledge,
    searchOptions({ method: 'best-first', bestFirst: bestFirstOptionsSchema.parse(bestFirst) }),
  )
const textOf = (arcs: { from: string; to: string; kind: string }[]) =>
  arcs
    .map(({ from, to, kind }) => from + (kind === 'cause' ? '>' : '~') + to)
    .sort()
    .join(' ')
const bestOf = async (...given: Parameters<typeof search>) => textOf((await search(...given)).models[0].arcs)

describe('the presets', () => {
  // Every variable has a direct effect on Y, but most of A's goes by way of B and C. An arc counts each time it is written.
  const data = dataFrom('A>B A>B A>B B>C B>C B>C A>Y B>Y C>Y C>Y C>Y', ['A', 'B', 'C', 'Y'], 2000, 0.35)

  it('regression: all point at the outcome, and all correlate', async () => {
    expect(await bestOf(data, outcome('Y'), { preset: 'regression' })).toBe('A>Y A~B A~C B>Y B~C C>Y')
  })

  it('flat: the same without the correlations', async () => {
    expect(await bestOf(data, outcome('Y'), { preset: 'flat' })).toBe('A>Y B>Y C>Y')
  })

  it('layered: variables stand between the first causes and the outcome', async () => {
    expect(await bestOf(data, outcome('Y'), { preset: 'layered' })).toBe('A>B B>C C>Y')
  })

  it("give way to the user's weights and priors", async () => {
    expect(await bestOf(data, outcome('Y'), { preset: 'flat', weights: { arcs: 100 } })).toBe('')
    const unlikely: Knowledge = [...outcome('Y'), { kind: 'likely', from: 'A', to: 'Y', probability: 0.001 }]
    expect(await bestOf(data, unlikely, { preset: 'flat' })).toBe('B>Y C>Y')
  })
})

describe('the explored models', async () => {
  const data = randomData(4, 2, 100, 1)
  const { problem, found } = await search(data, outcome('X3'))
  const log = found.log!
  const graphs = Array.from(log.scores, (_, row) => exploredGraph(log, row))
  const texts = graphs.map((graph) => textOf(toArcs(graph, problem.names)))

  it('start from the outcome alone, and each adds one arc to an earlier one', () => {
    expect(texts[0]).toBe('')
    graphs.slice(1).forEach((graph, at) => {
      const origin = graphs[log.origins[at + 1]]
      expect(log.origins[at + 1]).toBeLessThanOrEqual(at)
      expect(linksOf(origin).filter((link) => hasLink(graph, link))).toHaveLength(arcCount(graph) - 1)
    })
  })

  it('keep the three syntactic rules, and have the right scores', () => {
    const judge = new Judge(data.moments, outcome('X3'))
    graphs.forEach((graph, row) => {
      const connected = wrightConnected(graph, problem.outcomes)
      expect(judge.faults(toArcs(graph, problem.names))).toEqual([])
      expect(linksOf(graph).every(({ from, to }) => connected[from] && connected[to])).toBe(true)
      expect(log.scores[row]).toBeCloseTo(scoreGraph(problem, graph), 6)
    })
  })

  it('hold every model whose causes all lead to the outcome, and none twice', () => {
    const leading = allCauseModels(problem.names).filter((arcs) =>
      arcs.every(({ to }) => to === 'X3' || ancestors(arcs, ['X3']).has(to)),
    )
    expect(texts.filter((text) => !text.includes('~')).sort()).toEqual(leading.map(textOf).sort())
    expect(new Set(texts).size).toBe(texts.length)
    expect(texts).toContain('X0>X3 X0~X1')
  })
})

it('stops by each of its rules', async () => {
  const data = randomData(6, 3, 200, 2)
  const evaluations = async (rule: Partial<BestFirstOptions>) => [
    ...(await search(data, outcome('X0'), rule)).found.log!.evaluations,
  ]
  expect(await evaluations({ maxModels: 37 })).toHaveLength(37)
  const patient = await evaluations({ patience: 25, leastGain: 0 })
  expect(patient.length - 1 - patient.indexOf(Math.max(...patient))).toBe(25)
  const acceptable = Math.max(...patient) - 0.05
  const content = await evaluations({ acceptable })
  expect(content.findIndex((value) => value >= acceptable)).toBe(content.length - 1)
})

it('honours random knowledge wherever some model can', async () => {
  for (let seed = 1; seed <= 25; seed++) {
    const data = randomData(5, 2, 200, seed)
    const knowledge = randomKnowledge(data, seed)
    if (
      !(await unlessRefused(() =>
        findModels({ summary: data }, knowledge, searchOptions({ method: 'exact', top: 1 })),
      ))
    )
      continue
    const { problem, found } = await search(data, knowledge, { patience: 100 })
    const judge = new Judge(data.moments, knowledge)
    for (const { graph } of found.candidates.slice(0, 20))
      expect(judge.faults(toArcs(graph, problem.names))).toEqual([])
  }
})

it.each([
  [
    'two outcomes and a prior',
    { summary: randomData(9, 3, 200, 1) },
    [
      ...outcome('X0'),
      ...outcome('X5'),
      { kind: 'likely', from: 'X1', to: 'X0', probability: 0.9 },
    ] as Knowledge,
  ],
  ['no outcome', { summary: randomData(6, 3, 200, 2) }, []],
  ['a category', curvedData(true).prepared, curvedData(true).knowledge],
])('measures modifications incrementally as it would from scratch, with %s', (_, prepared, knowledge) => {
  const problem = buildProblem(prepared, knowledge)
  const weights = Object.fromEntries(weightSchema.options.map((name) => [name, 0.1])) as Weights
  const incremental = new Incremental(problem, weights)
  let compared = 0
  let worst = 0
  const checked: Measurer = {
    reset: (graph) => incremental.reset(graph),
    aim: (target) => incremental.aim(target),
    modified(graph, sources, correlates) {
      const [quick, whole] = [
        incremental.modified(graph, sources, correlates),
        measure(problem, weights, graph),
      ]
      for (const name of modelWeightSchema.options)
        worst = Math.max(worst, Math.abs(quick[name] - whole[name]))
      compared++
      return quick
    },
  }
  const frontier = new Frontier(problem, problem.fixed, checked, new Evaluation(problem, weights))
  do {
    checked.reset(frontier.graph)
    frontier.expand(() => false)
  } while (compared < 3000 && frontier.advance())
  expect(compared).toBeGreaterThan(500)
  expect(worst).toBeLessThan(1e-9)
})

it('keeps the best modifications when the queue is full', () => {
  const queue = new ModificationQueue(128)
  const random = randomSource(1)
  const priorities = Array.from({ length: 1000 }, () => random.integer(300))
  for (const priority of priorities) queue.add(priority, 0, priority)
  expect(queue.length).toBeLessThanOrEqual(128)
  const taken = Array.from({ length: 64 }, () => queue.take() && queue.arc)
  expect(taken).toEqual(priorities.sort((a, b) => b - a).slice(0, 64))
})

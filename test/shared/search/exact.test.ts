import { expect, test } from 'vitest'
import { selectMoments, summaryOf } from '#shared/data/columns/moments.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { toArcs } from '#shared/graph/graph.ts'
import { type Arc, arcText } from '#shared/graph/model.ts'
import { exactMemory, searchExact } from '#shared/search/exact/index.ts'
import { findModels } from '#shared/search/find.ts'
import { buildProblem } from '#shared/search/problem.ts'
import { scoreGraph } from '#shared/search/score.ts'
import { soloWork } from '#shared/work.ts'
import {
  independent,
  randomData,
  randomKnowledge,
  searchOptions,
  unlessRefused,
} from '../../support/beliefs.ts'
import { allCauseModels, Judge, pattern } from '../../support/judge.ts'

const exact = searchOptions({ method: 'exact' })

/** The first `top` classes with a member that honours the knowledge, best first, each with all such members. */
function bruteForce(judge: Judge, fixed: Arc[], penalty: number, top: number) {
  const models = allCauseModels(judge.names)
    .map((arcs) => ({ arcs: [...fixed, ...arcs], score: judge.score(arcs, penalty) }))
    .sort((a, b) => a.score - b.score)
  const classes = new Map<string, { score: number; members: Arc[][] }>()
  let cutoff = Infinity
  for (const { arcs, score } of models) {
    // Priors part the members of a class by no more than this.
    if (score > cutoff + 40) break
    const key = pattern(arcs)
    if ((classes.size >= top && !classes.has(key)) || judge.faults(arcs).length > 0) continue
    if (!classes.has(key)) classes.set(key, { score, members: [] })
    classes.get(key)!.members.push(arcs)
    if (classes.size === top) cutoff = Math.min(cutoff, score)
  }
  return [...classes].map(([key, value]) => ({ key, ...value }))
}

async function expectBruteForce(variables: number, seed: number) {
  const data = randomData(variables, 1 + (seed % 3), 60 + 40 * (seed % 5), seed)
  const knowledge = seed % 10 === 0 ? [] : randomKnowledge(data, seed, false)
  const judge = new Judge(data.moments, knowledge)
  const label = `seed ${seed}: ${JSON.stringify(knowledge)}`
  const penalty = Math.log(data.moments.n) + 2 * Math.log(variables)
  const problem = await unlessRefused(() => buildProblem({ summary: data }, knowledge))
  const { models = [], search } =
    (await unlessRefused(() => findModels({ summary: data }, knowledge, exact))) ?? {}
  const fixed = problem
    ? toArcs(problem.fixed, problem.names).filter(({ kind }) => kind === 'correlation')
    : []
  const expected = bruteForce(judge, fixed, penalty, 10)
  expect(search?.optimal ?? false, label).toBe(expected.length > 0)
  expect(
    models.map(({ arcs }) => pattern(arcs)),
    label,
  ).toEqual(expected.map(({ key }) => key))
  models.forEach(({ arcs, score }, rank) => {
    expect(judge.faults(arcs), label).toEqual([])
    expect(judge.score(arcs, penalty), label).toBeCloseTo(expected[rank].score, 6)
    expect(score - models[0].score, label).toBeCloseTo(expected[rank].score - expected[0].score, 6)
    const shared = (arc: Arc) =>
      expected[rank].members.every((member) => member.map(arcText).includes(arcText(arc)))
    expect(
      arcs.map(({ decided }) => decided),
      label,
    ).toEqual(arcs.map(shared))
  })
}

test.for([
  [2, 20],
  [3, 100],
  [4, 100],
  [5, 8],
])(
  'on %i variables, the top ten classes and their decided arcs are those of brute force',
  { timeout: 600_000 },
  async ([variables, trials]) => {
    for (let seed = 0; seed < trials * Number(process.env.SEWALL_TRIALS ?? 1); seed++)
      await expectBruteForce(variables, seed)
  },
)

test('beyond brute force, each score is that of its model, and a longer ranking extends a shorter one', async () => {
  const data = randomData(14, 3, 300, 5)
  const short = await findModels({ summary: data }, [], exact)
  const long = await findModels({ summary: data }, [], searchOptions({ method: 'exact', top: 200 }))
  expect(long.models).toHaveLength(200)
  expect(long.models.slice(0, 10).map(({ arcs }) => pattern(arcs))).toEqual(
    short.models.map(({ arcs }) => pattern(arcs)),
  )
  for (const { graph, score } of long.models) expect(scoreGraph(long.problem, graph)).toBeCloseTo(score, 6)
})

test('shuffled columns give the same models in the same order', async () => {
  const data = randomData(8, 2, 200, 3)
  const shuffled = summaryOf(selectMoments(data.moments, data.variables.toReversed()))
  const [one, other] = await Promise.all(
    [data, shuffled].map((summary) => findModels({ summary }, [], exact)),
  )
  expect(other.models.map(({ arcs }) => arcs)).toEqual(one.models.map(({ arcs }) => arcs))
})

test('the memory limit admits 24 variables and refuses 25 before allocating', async () => {
  expect(exactMemory(buildProblem({ summary: randomData(24, 2, 50, 1) }, []))).toBeLessThanOrEqual(2 ** 31)
  await expect(findModels({ summary: randomData(25, 2, 50, 1) }, [], exact)).rejects.toThrow(
    /25 variables needs 4 GB, and its limit is 2 GB/,
  )
  await expect(findModels({ summary: randomData(80, 2, 100, 1) }, [], exact)).rejects.toThrow(
    /more memory than any computer has/,
  )
})

test('a search that is stopped part way reports progress and returns a model that it does not call optimal', async () => {
  const shares: number[] = []
  const work = {
    ...soloWork(() => shares.length > 8),
    report: ({ done }: { done?: number }) => void shares.push(done ?? 0),
  }
  const { search, models } = await findModels({ summary: randomData(22, 3, 300, 1) }, [], exact, work)
  expect(search).toMatchObject({ stopped: true, optimal: false })
  expect(models[0].arcs.length).toBeGreaterThan(10)
  expect(Math.max(...shares)).toBeGreaterThan(0)
})

test('when branching outruns its budget, the best model found comes back unproven', () => {
  const data = randomData(10, 6, 1000, 2)
  const knowledge: Knowledge = [
    independent('X1', 'X2'),
    independent('X3', 'X4'),
    { kind: 'range', heuristic: 'arcs', max: 15 },
  ]
  const problem = buildProblem({ summary: data }, knowledge)
  const found = searchExact(problem, exact, soloWork(), 1e6)
  expect(found.optimal).toBe(false)
  expect(found.warnings).toEqual([expect.stringContaining('best found')])
  expect(new Judge(data.moments, knowledge).faults(toArcs(found.candidates[0].graph, problem.names))).toEqual(
    [],
  )
})

/** The searches on data whose equations are more than straight lines. */
import { describe, expect, test } from 'vitest'
import { randomOrder } from '#shared/analysis/simulate/random-model.ts'
import { toArcs } from '#shared/graph/graph.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { type Random, randomSource } from '#shared/numeric/random.ts'
import { findModels } from '#shared/search/find.ts'
import { buildProblem, type Problem } from '#shared/search/problem.ts'
import { scoreGraph, scoreModel } from '#shared/search/score.ts'
import { graphIn } from '#shared/search/setting.ts'
import { randomData, randomKnowledge, searchOptions, unlessRefused } from '../../support/beliefs.ts'
import { arcsOf, bestFound, levelOf, logistic, poisson, simulated } from '../../support/experiments.ts'
import { allCauseModels, Judge } from '../../support/judge.ts'
import { experimentLog, FURTHER_KINDS, judge, KINDS, knowledgeOf, tableOf } from '../../support/logs.ts'
import { type Cells, prepareTable, rolesOf } from '../../support/tables.ts'

const TRIALS = 6 * Number(process.env.SEWALL_TRIALS ?? 1)

const PROBLEMS: Record<string, (random: Random) => Cells> = {
  curved(random) {
    const [X0, X1] = [4 * random.uniform() - 2, random.normal()]
    const X2 = X0 ** 2 + 0.3 * X1 + 0.7 * random.normal()
    return { X0, X1, X2, X3: Math.tanh(2 * X0) + 0.5 * X1 * X2 + 0.7 * random.normal() }
  },
  mixed(random) {
    const X0 = random.normal()
    const X1 = Number(random.uniform() < logistic(1.5 * X0))
    const X2 = poisson(random, Math.exp(0.5 + 0.3 * X0 + 0.7 * X1))
    return { X0, X1, X2, X3: levelOf(random, { P: 0, Q: X0, R: 0.5 * X2 - 1.5 }) }
  },
}

/** The best score of any model of causes that honours the knowledge. */
function bruteForce(problem: Problem, referee: Judge): number {
  const fixed = toArcs(problem.fixed, problem.names).filter(({ kind }) => kind === 'correlation')
  const models = allCauseModels(problem.names).map((arcs) => [...fixed, ...arcs])
  return Math.min(
    ...models.flatMap((arcs) =>
      referee.faults(arcs).length > 0 ? [] : scoreGraph(problem, graphIn(problem, arcs)),
    ),
  )
}

test.for(Object.keys(PROBLEMS))(
  'on %s data and under random knowledge, exact and order reach the best model of brute force',
  { timeout: 600_000 },
  async (kind) => {
    const regrets: number[] = []
    let solved = 0
    for (let seed = 0; seed < TRIALS; seed++) {
      const { table } = simulated(150, [], PROBLEMS[kind], seed)
      // The independent check knows the R² of straight lines only.
      const knowledge: Knowledge = (
        seed < 2 ? [] : randomKnowledge(randomData(4, 2, 50, seed), seed, false)
      ).filter((one) => one.kind !== 'range' || !/rSquared|Correlation/i.test(one.heuristic))
      const label = `seed ${seed}: ${JSON.stringify(knowledge)}`
      const prepared = prepareTable(table, knowledge)
      const problem = await unlessRefused(() => buildProblem(prepared, knowledge))
      if (!problem) continue
      const referee = new Judge(prepared.summary.moments, knowledge)
      const listed = bruteForce(problem, referee)
      for (const method of ['exact', 'order'] as const) {
        const ranking = await unlessRefused(() => findModels(prepared, knowledge, searchOptions({ method })))
        expect(ranking !== undefined, label).toBe(listed < Infinity)
        if (!ranking) continue
        const { found, models } = ranking
        expect(Math.min(...found.candidates.map(({ score }) => score)), `${method}, ${label}`).toBeCloseTo(
          listed,
          2,
        )
        // With every shape tried. The menus are found without knowledge that binds whole models.
        if (!problem.bindsModels) regrets.push(models[0].score - bruteForce(ranking.problem, referee))
        for (const { arcs, score } of models) {
          expect(referee.faults(arcs), label).toEqual([])
          expect(scoreModel({ variables: problem.names, arcs }, prepared, knowledge), label).toBeCloseTo(
            score,
            2,
          )
        }
        solved++
      }
    }
    expect(solved).toBeGreaterThan(TRIALS)
    expect(Math.max(...regrets)).toBeCloseTo(0, 2)
  },
)

test('a hidden cause is usually found among curved effects', async () => {
  let found = 0
  for (let seed = 1; seed <= 10; seed++) {
    const log = simulated(
      600,
      rolesOf(['x', 'z']),
      (random) => {
        const [x, z, hidden] = [4 * random.uniform() - 2, 4 * random.uniform() - 2, random.normal()]
        return {
          x,
          z,
          a: x * x + hidden + 0.7 * random.normal(),
          b: 2 * Math.tanh(2 * z) + hidden + 0.7 * random.normal(),
        }
      },
      seed,
    )
    found += Number(arcsOf(await bestFound(log)).join() === 'a ↔ b,x → a,z → b')
  }
  expect(found).toBeGreaterThanOrEqual(7)
})

type Log = ReturnType<typeof experimentLog>
const foundIn = (log: Log) => bestFound({ table: tableOf(log), knowledge: knowledgeOf(log) })

describe('the result does not depend on', () => {
  test.for(['gaps', 'diverged, moderated, peaked', 'drifting'])(
    'the order of the rows or the columns: %s',
    async (kind) => {
      const log = experimentLog(kind, 200, 1)
      const y = log.columns[log.names.indexOf('y')].map((value) => Number(value) || 0)
      const orders = [
        randomOrder(200, randomSource(1)),
        [...y.keys()].sort((one, other) => y[one] - y[other]),
      ]
      const expected = await foundIn(log)
      for (const order of orders) {
        const columns = log.columns.map((values) => Array.from(order, (row) => values[row])).reverse()
        const found = await foundIn({ ...log, names: log.names.toReversed(), columns })
        expect(arcsOf(found)).toEqual(arcsOf(expected))
        expect(found.score).toBeCloseTo(expected.score, 2)
        expect(found.equations).toEqual(expected.equations)
        expect(
          found.prepared.summary.wildRows.map((row) => order[row]).sort((one, other) => one - other),
        ).toEqual(expected.prepared.summary.wildRows)
      }
    },
  )

  test('unrelated columns that are nearly empty', async () => {
    const log = experimentLog('linear', 3000, 1)
    const random = randomSource(2)
    const sparse = (has: (row: number) => boolean) =>
      Array.from({ length: 3000 }, (_, row) => (has(row) ? random.normal() : NaN))
    const expected = arcsOf(await foundIn(log))
    for (const more of [
      [sparse((row) => row % 50 === 0)],
      [0, 1, 2].map(() => sparse(() => random.uniform() < 0.08)),
    ]) {
      const found = await foundIn({
        ...log,
        names: [...log.names, ...more.map((_, at) => `spare${at}`)],
        columns: [...log.columns, ...more],
      })
      expect(found.prepared.summary.variables).toContain('spare0')
      expect(arcsOf(found)).toEqual(expected)
    }
  })
})

test.for(Object.keys({ ...KINDS, ...FURTHER_KINDS }))(
  'simulated logs of about 13 arcs get few errors: %s',
  async (kind) => {
    const seeds = kind in KINDS ? [1, 2, 3] : [1]
    let errors = 0
    for (const seed of seeds) {
      const log = experimentLog(kind, 300, seed)
      errors += judge(await foundIn(log), log.arcs).errors
    }
    expect(errors / seeds.length).toBeLessThanOrEqual(2.5)
  },
)

import { expect, test } from 'vitest'
import { findConflict } from '#shared/knowledge/conflicts.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { toArcs } from '#shared/graph/graph.ts'
import type { Arc } from '#shared/graph/model.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { findModels } from '#shared/search/find.ts'
import { methodSchema } from '#shared/search/options.ts'
import { scoreModel } from '#shared/search/score.ts'
import { brokenConstraints } from '#shared/search/setting.ts'
import { randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { randomData, randomKnowledge, searchOptions, unlessRefused } from '../../support/beliefs.ts'
import { Judge } from '../../support/judge.ts'

const TRIALS = 30 * Number(process.env.SEWALL_TRIALS ?? 1)

/** Random data of 3 to 7 variables with a random mix of knowledge, and an outcome, which some methods need. */
function trial(seed: number) {
  const data = randomData(3 + (seed % 5), 1 + (seed % 3), 200, 1000 + seed)
  const drawn = randomKnowledge(data, 1000 + seed)
  const withOutcome = data.variables.map((variable): Knowledge => [...drawn, { kind: 'outcome', variable }])
  const hasOutcome = drawn.some(({ kind, off }) => kind === 'outcome' && !off)
  return {
    data,
    knowledge: hasOutcome ? drawn : (withOutcome.find((one) => !findConflict(one, data.variables)) ?? drawn),
  }
}

test.for(methodSchema.options)(
  '%s returns no model that breaks any knowledge',
  { timeout: 600_000 },
  async (method) => {
    let answered = 0
    for (let seed = 0; seed < TRIALS; seed++) {
      const { data, knowledge } = trial(seed)
      const ranking = await unlessRefused(() =>
        findModels({ summary: data }, knowledge, searchOptions({ method, top: 5 })),
      )
      if (!ranking) continue
      answered++
      const judge = new Judge(data.moments, knowledge)
      const label = `seed ${seed}: ${JSON.stringify(knowledge)}`
      // The ranking checks again, so the method's own candidates are judged too.
      for (const { graph } of [...ranking.found.candidates, ...ranking.models])
        expect(judge.faults(toArcs(graph, ranking.problem.names)), label).toEqual([])
      for (const { arcs, score } of ranking.models)
        expect(
          scoreModel({ variables: data.variables, arcs }, { summary: data }, knowledge),
          label,
        ).toBeCloseTo(score, 3)
    }
    expect(answered).toBeGreaterThan(0.7 * TRIALS)
  },
)

test('the one check agrees with the independent one on random models', () => {
  const random = randomSource(2)
  const verdicts = new Set<boolean>()
  for (let seed = 0; seed < 10 * TRIALS; seed++) {
    const { data, knowledge } = trial(seed)
    const { variables, arcs: causes } = randomProblem(
      data.variables.length,
      2,
      3,
      seed + (seed % 2 ? 8919 : 0),
    ).truth
    const arcs = causes.map((arc): Arc => (random.uniform() < 0.15 ? { ...arc, kind: 'correlation' } : arc))
    const sound = new Judge(data.moments, knowledge).faults(arcs).length === 0
    verdicts.add(sound)
    expect(
      brokenConstraints({ variables, arcs }, { summary: data }, knowledge).length === 0,
      `seed ${seed}`,
    ).toBe(sound)
  }
  expect(verdicts.size).toBe(2)
})

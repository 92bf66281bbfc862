import { Matrix, solve } from 'ml-matrix'
import { describe, expect, it } from 'vitest'
import { correlationOf } from '#shared/data/columns/moments.ts'
import type { DataSummary } from '#shared/data/prepared.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { arcText } from '#shared/graph/model.ts'
import { traceFbd } from '#shared/search/papers/fbd/index.ts'
import { clusteredThreshold, omegaOf } from '#shared/search/papers/fbd/omega.ts'
import { findModels } from '#shared/search/find.ts'
import { buildProblem } from '#shared/search/problem.ts'
import { cause, dataFrom, randomData, searchOptions } from '../../support/beliefs.ts'

const OUTCOME: Knowledge = [{ kind: 'outcome', variable: 'y' }]

/** m carries most of a's effect on y. */
const mediated = dataFrom('a>m b>m a>y m>y', ['a', 'b', 'm', 'n', 'y'], 2000, 0.9)

function trace(data: DataSummary, knowledge: Knowledge = [], threshold?: number) {
  return traceFbd(buildProblem({ summary: data }, [...OUTCOME, ...knowledge], {}), {
    threshold,
    leastBeta: 0.05,
  }).variables
}

function verdicts(...args: Parameters<typeof trace>) {
  return Object.fromEntries(trace(...args)[0].candidates.map(({ name, verdict }) => [name, verdict]))
}

async function arcs(data: DataSummary, knowledge: Knowledge, options: object) {
  const { models } = await findModels({ summary: data }, [...OUTCOME, ...knowledge], searchOptions(options))
  return models[0].arcs.map(arcText)
}

describe('ω', () => {
  it('is the share of r that is not direct, and does not exist for an r of about zero', () => {
    expect(omegaOf(0.8, 0.2, 100)).toBeCloseTo(0.75)
    expect(omegaOf(0.01, 0.2, 100)).toBeNull()
  })

  it.each([
    [[0.05, -0.1, 0.7, 0.9], 0.4],
    [[0.1, 0.8, 40], 0.45],
    [[0, 0.02, 0.1], 0.25],
    [[0], 0.5],
  ])('clusters %j at %f', (omegas, threshold) => {
    expect(clusteredThreshold(omegas)).toBeCloseTo(threshold)
  })
})

describe('FBD', () => {
  it('traces the r, β and ω of a regression on every candidate', () => {
    const r = Matrix.from1DArray(5, 5, correlationOf(mediated.moments))
    const betas = solve(r.subMatrix(0, 3, 0, 3), r.subMatrix(0, 3, 4, 4))
    const { candidates } = trace(mediated)[0]
    ;['a', 'b', 'm'].forEach((name, at) =>
      expect(candidates.find((candidate) => candidate.name === name)).toMatchObject({
        r: expect.closeTo(r.get(at, 4), 10),
        beta: expect.closeTo(betas.get(at, 0), 10),
        omega: expect.closeTo(1 - betas.get(at, 0) / r.get(at, 4), 10),
      }),
    )
  })

  it('names the filter that drops each candidate, at any threshold', () => {
    expect(verdicts(mediated, [], 0.35)).toEqual({ m: 'kept', a: 'omega', b: 'omega', n: 'uncorrelated' })
    expect(verdicts(mediated, [], 2)).toEqual({ m: 'kept', a: 'kept', b: 'beta', n: 'uncorrelated' })
  })

  it('never prunes a set variable by ω', () => {
    expect(verdicts(mediated, [{ kind: 'exogenous', variable: 'a' }], 0.35).a).toBe('kept')
  })

  it('works backwards from the outcome to a whole model', async () => {
    expect(await arcs(mediated, [], { method: 'fbd', fbd: { threshold: 0.7 } })).toEqual([
      'a → m',
      'b → m',
      'a → y',
      'm → y',
    ])
    const [, , ofA] = trace(mediated, [], 0.7)
    expect(ofA.candidates.find(({ name }) => name === 'm')).toMatchObject({ verdict: 'cycle', beta: null })
  })

  it('says where the knowledge decided', () => {
    const few = { kind: 'range', heuristic: 'arcs', max: 2 } as const
    const knowledge = [cause('required', 'n', 'y'), cause('forbidden', 'b', 'y'), few]
    expect(verdicts(mediated, knowledge, 2)).toEqual({
      n: 'required',
      m: 'kept',
      a: 'knowledge',
      b: 'forbidden',
    })
  })

  it('bounds its regressions with more variables than rows', () => {
    const data = randomData(60, 2, 30, 1)
    const [{ candidates }] = traceFbd(
      buildProblem({ summary: data }, [{ kind: 'outcome', variable: 'X1' }], {}),
      {
        leastBeta: 0.05,
      },
    ).variables
    expect(candidates.filter(({ beta }) => Number.isFinite(beta))).toHaveLength(15)
    expect(candidates.filter(({ verdict }) => verdict === 'crowded')).toHaveLength(44)
  })
})

describe('stepwise regression', () => {
  it('keeps the outcome’s predictors only, and lets them correlate', async () => {
    expect(await arcs(mediated, [], { method: 'stepwise' })).toEqual(['a ↔ m', 'a → y', 'm → y'])
  })

  it('admits a predictor exactly when its F is over the bar', async () => {
    const data = dataFrom('a>y', ['a', 'y'], 50, 0.4)
    const r = correlationOf(data.moments)[1]
    const f = (48 * r ** 2) / (1 - r ** 2)
    expect(await arcs(data, [], { method: 'stepwise', stepwise: { fToEnter: f - 0.01 } })).toEqual(['a → y'])
    expect(await arcs(data, [], { method: 'stepwise', stepwise: { fToEnter: f + 0.01 } })).toEqual([])
  })

  it('removes a predictor that later ones make needless', async () => {
    const data = dataFrom('a>s b>s c>s a>y b>y c>y', ['a', 'b', 'c', 's', 'y'], 2000, 2)
    expect(await arcs(data, [], { method: 'stepwise' })).toEqual(['a → y', 'b → y', 'c → y'])
  })
})

it.each(['fbd', 'stepwise'] as const)('%s asks for an outcome', async (method) => {
  await expect(findModels({ summary: mediated }, [], searchOptions({ method }))).rejects.toThrow(
    'works backwards from an outcome',
  )
})

/** What is known of real experiments, which their equations must show. */
import { expect, test } from 'vitest'
import { traitsOf } from '#shared/data/prepared.ts'
import { fromScale } from '#shared/data/scales.ts'
import type { NumberColumn, Table } from '#shared/data/source/source.ts'
import { type Equation, shapesOf } from '#shared/equations/equation.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import { fittedValues } from '#shared/fit/predictions.ts'
import { responseOf } from '#shared/fit/response.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { covarianceOf } from '#shared/numeric/covariance.ts'
import { buildProblem } from '#shared/search/problem.ts'
import { scoreGraph } from '#shared/search/score.ts'
import { graphIn } from '#shared/search/setting.ts'
import { bestFound } from '../support/experiments.ts'
import { readPaths } from '../support/reading.ts'
import { realData } from '../support/shared.ts'
import { rolesOf } from '../support/tables.ts'
import { extremesOf } from '../support/curved.ts'

/** The best model of a file, over the named columns or all. */
async function analysed(name: string, knowledge: Knowledge, columns?: string[]) {
  const whole = (await readPaths([realData(name)])).source as Table
  const table = {
    ...whole,
    columns: whole.columns.filter((column) => columns?.includes(column.name) ?? true),
  }
  const found = await bestFound({ table, knowledge })
  const { prepared, arcs } = found
  return {
    ...found,
    table,
    estimated: () => estimateModel({ variables: prepared.summary.variables, arcs }, prepared, {}),
  }
}

/** The causes and the interactions in an equation. */
const effectsIn = ({ terms }: Equation) => [...new Set(terms.map(({ of }) => of.toSorted().join('*')))].sort()

test(
  'Algerian fires: with the weather set, ISI has the causes FFMC and Ws alone',
  { timeout: 120_000 },
  async () => {
    const { arcs } = await analysed(
      'algerian-forest-fires.mixed.maximum.2.txt',
      rolesOf(['Temperature', 'RH', 'Ws', 'Rain']),
    )
    expect(
      arcs.flatMap(({ from, to, kind }) => (kind === 'cause' && to === 'ISI' ? from : [])).sort(),
    ).toEqual(['FFMC', 'Ws'])
  },
)

test('yacht: the predicted resistance is positive, and rises with the speed', async () => {
  const hull = ['cent-boy', 'prismatic', 'len-disp', 'beam-draught', 'len-beam']
  const { estimated, prepared } = await analysed(
    'yacht.hydrodynamics.continuous.txt',
    rolesOf([...hull, 'froude'], 'res-resist'),
  )
  const estimation = estimated()
  const [{ curve }] = responseOf(estimation, { from: 'froude', to: 'res-resist', total: true }).lines
  expect(curve.length).toBeGreaterThan(10)
  expect(curve.filter(({ y }, at) => y <= (curve[at - 1]?.y ?? 0))).toEqual([])
  const { scale } = traitsOf(prepared.summary, 'res-resist')
  const { fitted } = fittedValues(estimation, 'res-resist')
  expect(Math.min(...fitted.map((value) => fromScale(scale, value)))).toBeGreaterThan(0)
})

test.each([
  ['with every column set', ['cent-boy', 'prismatic', 'len-disp', 'beam-draught', 'len-beam', 'froude']],
  ['with the speed alone set', ['froude']],
])('yacht, %s: no hull is wild, and no curve swings out between the tested values', async (_, set) => {
  const { estimated, prepared } = await analysed(
    'yacht.hydrodynamics.continuous.txt',
    rolesOf(set, 'res-resist'),
  )
  expect(prepared.summary.wildRows).toEqual([])
  // The mean resistance is 10.5, and no hull's is under 8 or over 14.
  const { lowest, highest } = extremesOf(
    responseOf(estimated(), { from: 'cent-boy', to: 'res-resist' }).lines[0],
  )
  expect(lowest.y).toBeGreaterThan(8)
  expect(highest.y).toBeLessThan(14)
})

test('chick weights: the chicks are the units though nobody says so, and predictions stay near the diets’ means', async () => {
  const { estimated, prepared } = await analysed(
    'experiments/chickweight.csv',
    rolesOf(['Time', 'Diet'], 'weight'),
  )
  expect(traitsOf(prepared.summary, 'weight').unit).toBe('Chick')
  const { highest } = extremesOf(
    responseOf(estimated(), { from: 'Diet', to: 'weight', total: true }).lines[0],
  )
  // The diets' means run from 103 to 143.
  expect(highest.y).toBeGreaterThan(120)
  expect(highest.y).toBeLessThan(160)
})

test('Step Law: the wild runs are those that diverged, and the best learning rate is in the known range', async () => {
  const [set, loss] = [['N', 'D', 'lr', 'bs'], 'smooth loss']
  const { table, prepared, estimated } = await analysed('experiments/steplaw_dense.csv', rolesOf(set, loss), [
    ...set,
    loss,
  ])
  const { values } = table.columns.find(({ name }) => name === loss) as NumberColumn
  expect(prepared.summary.wildRows).toHaveLength(181)
  expect(prepared.summary.wildRows).toEqual([...values.keys()].filter((row) => values[row] > 4))
  const { lowest } = extremesOf(responseOf(estimated(), { from: 'lr', to: loss, total: true }).lines[0])
  expect(lowest.x).toBeGreaterThan(0.00098)
  expect(lowest.x).toBeLessThan(0.0078)
})

test('arylation: the ligand and the solvent interact', async () => {
  const set = ['Base_SMILES', 'Ligand_SMILES', 'Solvent_SMILES', 'Concentration', 'Temp_C']
  const { equations } = await analysed('experiments/arylation.csv', rolesOf(set, 'yield'), [...set, 'yield'])
  expect(effectsIn(equations.get('yield')!)).toContain('Ligand_SMILES*Solvent_SMILES')
})

test('reactor: the half fraction has exactly its five effects', async () => {
  const { equations } = await analysed('experiments/reactor_half.csv', rolesOf([...'ABCDE'], 'y'))
  expect(effectsIn(equations.get('y')!)).toEqual(['B', 'B*D', 'D', 'D*E', 'E'])
})

test('helicopters: the flight time has a curved surface, close to the full one of second order', async () => {
  const { equations, estimated } = await analysed(
    'experiments/heli.csv',
    rolesOf(['block', 'x1', 'x2', 'x3', 'x4'], 'ave', 'logSD'),
  )
  for (const cause of ['x1', 'x2', 'x3'])
    expect(shapesOf(equations.get('ave')!, cause).shapes).toEqual(['curve', 'interaction'])
  const { observed, fitted } = fittedValues(estimated(), 'ave')
  const { covariance } = covarianceOf([observed, fitted])
  expect(covariance[1] ** 2 / (covariance[0] * covariance[3])).toBeGreaterThan(0.9)
})

test(
  'myocardial infarction: on yes-or-no data, no arc of the best model costs more than it gains',
  { timeout: 120_000 },
  async () => {
    const { prepared, arcs } = await analysed('myocardial.txt', [])
    const problem = buildProblem(prepared, [])
    const scoreOf = (kept: typeof arcs) => scoreGraph(problem, graphIn(problem, kept))
    const best = scoreOf(arcs)
    expect(arcs.length).toBeGreaterThan(100)
    expect(arcs.filter((arc) => scoreOf(arcs.filter((other) => other !== arc)) < best - 0.01)).toEqual([])
  },
)

/** What is known of the real experiment logs is what `advise` says of them. */
import { expect, test } from 'vitest'
import { sewall, sewallJson } from '../support/cli.ts'
import { realData } from '../support/shared.ts'

function advise(name: string, ...flags: string[]) {
  const found = sewallJson('advise', realData(`experiments/${name}`), '--no-routes', ...flags)
  const first = found.effects.filter(({ outcome }) => outcome === found.effects[0].outcome)
  const real = first.flatMap(({ of, verdict, block }) => (verdict === 'real' && !block ? of.join(':') : []))
  return {
    ...found,
    real: real.sort(),
    by: Object.fromEntries(first.map((effect) => [effect.of.join(':'), effect])),
  }
}

test('npk: N, K and the blocks have aov’s p-values', () => {
  const { by } = advise('npk.csv', '--set', 'block,N,P,K', '--maximize', 'yield')
  expect([by.N.p, by.K.p, by.block.p]).toEqual([0.004, 0.029, 0.016].map((p) => expect.closeTo(p, 3)))
})

test.each(['reactor.csv', 'reactor_half.csv'])('%s has its five effects', (name) => {
  const { real, best } = advise(name, '--set', 'A,B,C,D,E', '--maximize', 'y')
  expect([real, best.configuration]).toEqual([
    ['B', 'B:D', 'D', 'D:E', 'E'],
    expect.objectContaining({ B: 1, D: 1, E: -1 }),
  ])
})

test('toothgrowth: the supplement does nothing at the highest dose', () => {
  const { stdout } = sewall(
    'advise',
    realData('experiments/toothgrowth.csv'),
    '--set',
    'supp,dose',
    '--outcome',
    'len',
    '--statistics',
  )
  expect(stdout).toContain('makes −5.93 where dose is 1, and +0.0800 where it is 2')
  expect(stdout).toMatch(/supp × dose .* 0\.022/)
})

test('framing: the treatment’s effect is treated less control, whatever the diagram holds', () => {
  const { routes } = sewallJson(
    'advise',
    realData('experiments/framing.csv'),
    '--knowledge',
    realData('experiments/framing.knowledge.json'),
    '--columns',
    'treat,emo,p_harm',
  )
  const [effect, lower, upper] = [0.107, -0.023, 0.237].map((value) => expect.closeTo(value, 3))
  expect(routes[0].total).toEqual({ from: 0, to: 1, effect, lower, upper })
  expect(routes[0].through.map(({ mediator }) => mediator)).toContain('emo')
})

test('heli: the second-order surface explains 95.5%', () => {
  expect(
    advise('heli.csv', '--set', 'block,x1,x2,x3,x4', '--maximize', 'ave').outcomes.ave.explained,
  ).toBeCloseTo(0.955, 2)
})

test('chickweight: diet 3 is best, judged by the chicks', () => {
  const { best, by } = advise('chickweight.csv', '--set', 'Time,Diet', '--maximize', 'weight')
  expect([best.configuration.Diet, by.Diet.errorDf < 50]).toEqual([3, true])
})

test('storm-I: one configuration is best on both, and three settings interact', () => {
  const { best, by, tradeOffs } = advise('storm-I.csv', '--accept-roles')
  expect([best.configuration, tradeOffs.length]).toEqual([
    expect.objectContaining({ Spout: 1, Split: 2, Count: 12 }),
    1,
  ])
  expect(by['Spout:Split:Count'].share).toBeCloseTo(0.087, 2.5)
})

test('arylation: the shares, and a best ligand that is not the best on average', () => {
  const { by, best, bestRuns } = advise('arylation.csv', '--accept-roles')
  expect(
    ['Ligand_SMILES', 'Ligand_SMILES:Solvent_SMILES', 'Solvent_SMILES'].map((name) => by[name].share),
  ).toEqual([0.476, 0.143, 0.082].map((share) => expect.closeTo(share, 3)))
  const { from, to, effect } = by.Ligand_SMILES.largest
  expect(best.configuration.Ligand_SMILES).toBe(bestRuns[0].configuration.Ligand_SMILES)
  expect(best.configuration.Ligand_SMILES).not.toBe(effect > 0 ? to : from)
})

test('x264: the best configuration is among the best logged, and its indicators stay one of each', () => {
  const { best, bestRuns } = advise('x264.csv', '--accept-roles')
  const { ref_1, ref_5, ref_9 } = best.configuration
  expect([best.wasRun, ref_1 + ref_5 + ref_9]).toEqual([true, 1])
  expect(best.predicted['Performance-'].value / bestRuns[0].results['Performance-']).toBeLessThan(1.01)
})

test('Step Law: the diverged runs are wild, the best learning rate is in the known range, and larger models are better', () => {
  const { best, by, outcomes } = advise(
    'steplaw_dense.csv',
    '--set',
    'N,D,lr,bs',
    '--minimize',
    'smooth loss',
  )
  expect(outcomes['smooth loss'].wildRows).toHaveLength(181)
  expect([
    best.configuration.lr >= 0.00097,
    best.configuration.lr <= 0.0079,
    by.N.contrasts.at(-1).effect < 0,
  ]).toEqual([true, true, true])
})

test('jmh: ojAlgo is fastest from a dimension of 20', () => {
  const bestAt = (dim: number) =>
    advise('jmh.csv', '--accept-roles', '--fix', `Param: dim=${dim}`).best.configuration['Param: lib']
  expect(bestAt(20)).toBe('ojAlgo')
  expect(sewall('advise', realData('experiments/jmh.csv'), '--accept-roles').stdout).toContain(
    'ojAlgo from Param: dim = 20.',
  )
})

test('optuna_grader: temperature dominates', () => {
  expect(advise('optuna_grader.csv', '--accept-roles').effects[0]).toMatchObject({
    of: ['params_temperature'],
    verdict: 'real',
  })
})

/** The proposed roles of real logs, against those that their sources give. */
import { expect, test } from 'vitest'
import { readPaths } from '../support/reading.ts'
import { proposed } from '../support/roles.ts'
import { realData } from '../support/shared.ts'
import { rolesOf } from '../support/tables.ts'

const read = async (name: string) => (await readPaths([realData(name)])).source
const list = (names: string) => names.split(',').filter(Boolean)

const STORM = 'Throughput+,Latency-'

/** The file, its settings and its outcomes. */
const EXPERIMENTS: [string, string, string, object?][] = [
  ['steplaw_dense.csv', 'lr,bs,D,N', 'smooth loss', { derived: ['loss'], better: ['lower'] }],
  ['chinchilla.csv', '', 'loss', { measured: ['Model Size', 'Training FLOP'] }],
  [
    'optuna_grader.csv',
    'params_augment_percent,params_embedding_dim,params_hidden_dim,params_learning_rate,params_temperature',
    'value,duration',
    { measured: [], better: [undefined, 'lower'] },
  ],
  [
    'cv_results.csv',
    'param_max_depth,param_n_estimators',
    'mean_test_score',
    { measured: [], better: ['higher'] },
  ],
  ['jmh.csv', 'Param: dim,Param: lib', 'Score', { measured: [], better: ['higher'] }],
  ['storm-I.csv', 'Spout,Split,Count,Buffer_size,Heap', STORM, { better: ['higher', 'lower'] }],
  ['storm-A.csv', 'Spout_wait,Spliters,Counters', STORM],
  ['storm-K.csv', 'Spouts,Max_spout,Spout_wait,Spliters,Counters,Netty_min_wait', STORM],
  [
    'x264.csv',
    'no_8x8dct,no_cabac,no_deblock,no_fast_pskip,no_mbtree,no_mixed_refs,no_weightb,rc_lookahead,ref',
    'Performance-',
    { categories: ['rc_lookahead', 'ref'], better: ['lower'] },
  ],
  [
    'arylation.csv',
    'Base_SMILES,Ligand_SMILES,Solvent_SMILES,Concentration,Temp_C',
    'yield',
    { ignored: ['entry'] },
  ],
  ['reactor.csv', 'A,B,C,D,E', 'y'],
  ['reactor_half.csv', 'A,B,C,D,E', 'y'],
  ['heli.csv', 'block,x1,x2,x3,x4', 'ave,logSD', { blocks: ['block'] }],
  ['npk.csv', 'block,N,P,K', 'yield', { blocks: ['block'], categories: ['block'] }],
  ['toothgrowth.csv', 'supp,dose', 'len'],
  ['chickweight.csv', 'Time,Diet', 'weight', { categories: ['Diet'], ignored: ['Chick'] }],
  ['sachs_interventions.txt', 'cd3_cd28,icam2,aktinhib,g0076,psitect,u0126,ly,pma,b2camp', ''],
]

test.each(EXPERIMENTS)(
  '%s has the settings %s and the outcomes %s',
  async (name, set, outcomes, more = {}) => {
    expect(proposed(await read(`experiments/${name}`))).toMatchObject({
      set: list(set),
      outcomes: list(outcomes),
      ...more,
    })
  },
)

test('framing has its randomised factors, and nothing says which of its answers is the outcome', async () => {
  expect(proposed(await read('experiments/framing.csv'))).toMatchObject({
    set: ['tone', 'eth', 'treat'],
    outcomes: [],
  })
})

test.each([
  [
    'yacht.hydrodynamics.continuous.txt',
    'cent-boy,prismatic,len-disp,beam-draught,len-beam,froude',
    'res-resist',
  ],
  ['airfoil-self-noise.continuous.txt', 'Frequency,Attack,Chord,Velocity', 'Pressure'],
  ['hitters.txt', '', 'Salary'],
  ['sachs.2005.continuous.txt', '', ''],
])('%s has the settings %s and the outcomes %s', async (name, set, outcomes) => {
  expect(proposed(await read(name))).toMatchObject({ set: list(set), outcomes: list(outcomes) })
})

test('the cars were not designed, and their origin is a code', async () => {
  expect(proposed(await read('auto-mpg.txt'))).toMatchObject({
    set: [],
    outcomes: [],
    categories: ['origin'],
  })
})

test('the smoothed loss stays out once the loss is ranked', async () => {
  const ranked = { columns: [{ column: 'loss', transform: 'rank' as const }] }
  const log = await read('experiments/steplaw_dense.csv')
  expect(proposed(log, rolesOf([], 'loss'), ranked).derived).toEqual(['smooth loss'])
})

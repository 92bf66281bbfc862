/** Simulated exports in the layouts of the tools that Sewall knows. */
import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { frameOf } from '#shared/data/columns/frame.ts'
import type { Table } from '#shared/data/source/source.ts'
import { TOOLS } from '#shared/data/tools/tools.ts'
import { type Random, randomSource } from '#shared/numeric/random.ts'
import { readPaths, scratchReader } from '../../support/reading.ts'
import { proposed } from '../../support/roles.ts'
import { type Cells, csvOf, prepareTable, rolesOf, settingsOf, tableOf } from '../../support/tables.ts'

const { read } = scratchReader()
const fixture = async (name: string) =>
  (await readPaths([resolve(import.meta.dirname, '../../fixtures/cases', name)])).source as Table

type Row<Value = Cells> = (at: number, u: Random['uniform']) => Value
const ROWS = 24
function records<Value>(row: Row<Value>, count = ROWS): Value[] {
  const random = randomSource(1)
  return Array.from({ length: count }, (_, at) => row(at, () => random.uniform()))
}
function csv(row: Row, count = ROWS): string {
  const all = records(row, count)
  return csvOf(tableOf(count, (at) => all[at]))
}
const size = (at: number) => 8 ** (1 + (at % 4))
const either = (at: number, ...two: string[]) => two[Math.floor(at / 4) % 2]
const day = (at: number) => `2026-01-${String(at + 1).padStart(2, '0')} 10:00:00`

const EXPORTS: [string, string, object][] = [
  [
    'Optuna',
    csv((at, u) => ({
      number: at,
      values_loss: u(),
      values_1: u(),
      datetime_start: day(at),
      params_x: u(),
      user_attrs_epochs: u(),
      'system_attrs_nsga2:generation': at >> 3,
      state: 'COMPLETE',
    })),
    {
      set: ['params_x'],
      outcomes: ['values_loss', 'values_1'],
      measured: ['user_attrs_epochs'],
      better: ['lower', undefined],
    },
  ],
  [
    'Weights & Biases',
    csv((at, u) => ({
      Name: `sweep-${at}`,
      State: 'finished',
      Created: day(at),
      Runtime: 60 + u(),
      Sweep: 'x1',
      _wandb: null,
      alpha: u(),
      mixup: u(),
      warmup: u(),
      grad_norm: u(),
      train_loss: u(),
      val_loss: u(),
    })),
    { set: ['alpha', 'mixup', 'warmup'], outcomes: ['val_loss'], measured: ['grad_norm', 'train_loss'] },
  ],
  [
    'Weights & Biases',
    JSON.stringify(
      records((at, u) => ({
        name: `run-${at}`,
        config: { gamma: u() },
        summary: { _runtime: u(), _step: at, episode_return: u() },
      })),
    ),
    { set: ['config.gamma'], outcomes: ['summary.episode_return'], measured: [] },
  ],
  [
    'MLflow',
    csv((at, u) => ({
      run_id: `f${at}e`,
      experiment_id: 1,
      status: 'FINISHED',
      start_time: day(at),
      'metrics.rmse': u(),
      'metrics.bias': u(),
      'params.alpha': u(),
      'tags.mlflow.user': either(at, 'a', 'b'),
    })),
    { set: ['params.alpha'], outcomes: ['metrics.rmse'], measured: ['metrics.bias'], better: ['lower'] },
  ],
  [
    'MLflow',
    csv((at, u) => ({
      'Start Time': day(at),
      Duration: `${(1 + u()).toFixed(1)}s`,
      'Run ID': `f${at}e`,
      Name: null,
      'Source Type': 'LOCAL',
      User: 'a',
      Status: 'FINISHED',
      alpha: u(),
      l1_ratio: u(),
      mae: u(),
      rmse: u(),
    })),
    { set: ['alpha', 'l1_ratio'], outcomes: ['rmse'], measured: ['mae'] },
  ],
  [
    'Ray Tune',
    csv((at, u) => ({
      mean_accuracy: u(),
      timestamp: 1.7e9 + at,
      done: at % 2,
      training_iteration: 2 ** (at % 3),
      trial_id: `a_${at}`,
      time_this_iter_s: u(),
      time_total_s: u(),
      pid: 100 + 3 * at,
      iterations_since_restore: 2 ** (at % 3),
      'config/beta': u(),
      logdir: `d${at}`,
    })),
    { set: ['config/beta'], outcomes: ['mean_accuracy'], measured: [], better: ['higher'] },
  ],
  [
    'scikit-learn',
    csv((at, u) => ({
      mean_fit_time: u(),
      std_fit_time: u(),
      param_svc__C: u(),
      params: `{${at}}`,
      split0_test_neg_log_loss: -u(),
      mean_test_neg_log_loss: -u(),
      rank_test_neg_log_loss: at + 1,
      mean_test_f1: u(),
      std_test_f1: u(),
    })),
    {
      set: ['param_svc__C'],
      outcomes: ['mean_test_neg_log_loss', 'mean_test_f1'],
      measured: [],
      better: ['higher', 'higher'],
    },
  ],
  [
    'JMH',
    csv((at, u) => ({
      Benchmark: `a.B.${either(at >> 1, 'one', 'two')}${at % 2 ? ':gc.count' : ''}`,
      Mode: 'avgt',
      Threads: 1,
      Samples: 5,
      Score: u(),
      'Score Error (99.9%)': u(),
      Unit: at % 2 ? 'counts' : 'ns/op',
      'Param: n': size(at >> 1),
    })),
    { rows: 12, set: ['Benchmark', 'Param: n'], outcomes: ['Score'], measured: [], better: ['lower'] },
  ],
  [
    'JMH',
    JSON.stringify(
      records((at, u) => ({
        benchmark: 'a.B.run',
        mode: 'thrpt',
        forks: 1 + (at % 2),
        params: { n: String(size(at)) },
        primaryMetric: {
          score: u(),
          scoreError: u(),
          scoreConfidence: [u(), u()],
          scorePercentiles: { '50.0': u() },
          scoreUnit: 'ops/s',
          rawData: [[u(), u()]],
        },
      })),
    ),
    { set: ['params.n'], outcomes: ['primaryMetric.score'], measured: [], better: ['higher'] },
  ],
  [
    'Google Benchmark',
    csv(
      (at, u) => ({
        name: `BM_${either(at >> 2, 'min', 'sum')}/${size(at >> 2)}/repeats:2/threads:${1 + (at >> 5)}${['', '', '_mean', '_stddev'][at % 4]}`,
        iterations: Math.round(1e6 * u()),
        real_time: u(),
        cpu_time: u(),
        time_unit: 'ns',
        bytes_per_second: u(),
        label: null,
      }),
      64,
    ),
    {
      rows: 32,
      set: ['benchmark', 'arg 1', 'threads'],
      outcomes: ['real_time'],
      measured: [],
      better: ['lower'],
    },
  ],
  [
    'Google Benchmark',
    JSON.stringify({
      context: { num_cpus: 2 },
      benchmarks: records((at, u) => ({
        name: `BM_a/n:${size(at >> 1)}/k:${at >> 3}_${at % 2 ? 'stddev' : 'mean'}`,
        family_index: 0,
        per_family_instance_index: at >> 1,
        run_type: 'aggregate',
        threads: 1,
        iterations: 3,
        real_time: u(),
        cpu_time: u(),
        misses: u(),
      })),
    }),
    { rows: 12, set: ['n', 'k'], outcomes: ['real_time'], measured: ['misses'] },
  ],
  [
    'hyperfine',
    JSON.stringify({
      results: records(
        (at, u) => ({
          command: `${either(at, 'gzip', 'zstd')} -${1 + (at % 4)} f`,
          mean: u(),
          stddev: u(),
          median: u(),
          user: u(),
          times: [u(), u()],
          exit_codes: [0, 0],
          parameters: { level: String(1 + (at % 4)) },
        }),
        8,
      ),
    }),
    { set: ['parameters.level', 'program'], outcomes: ['mean'], measured: [] },
  ],
  [
    'hyperfine',
    csv((at, u) => ({
      Command: `make -j ${1 + (at % 4)} N=${size(at >> 2)}`,
      'Mean [s]': `${u().toFixed(2)} ± 0.01`,
      'Min [s]': u(),
      Relative: u(),
    })),
    { set: ['j', 'N'], outcomes: ['Mean [s]'], measured: [], better: ['lower'] },
  ],
  [
    'pytest-benchmark',
    JSON.stringify({
      benchmarks: records(
        (at, u) => ({
          name: `test_${either(at, 'a', 'b')}[${size(at)}]`,
          params: { n: size(at) },
          param: String(size(at)),
          options: { min_rounds: 5 },
          stats: { min: u(), mean: u(), rounds: at, iqr: u(), ops: u() },
        }),
        8,
      ),
    }),
    { set: ['params.n', 'test'], outcomes: ['stats.mean'], measured: [], better: ['lower'] },
  ],
  [
    'pytest-benchmark',
    csv((at, u) => ({
      name: 't.py::test_a',
      'param:n': size(at),
      min: u(),
      max: u(),
      mean: u(),
      stddev: u(),
      iqr: u(),
      outliers: `${at};1`,
      ops: u(),
      rounds: at,
    })),
    { set: ['param:n'], outcomes: ['mean'], measured: [] },
  ],
  [
    'NetLogo’s BehaviorSpace',
    '"BehaviorSpace results (NetLogo 6.4.0)"\n"Fire.nlogo"\n"burn"\n"01/15/2026 12:34:56:789 -0500"\n"min-pxcor","max-pxcor","min-pycor","max-pycor"\n"-1","1","-1","1"\n' +
      csv((at, u) => ({
        '[run number]': at + 1,
        density: u(),
        'movement-cost': u(),
        '[step]': Math.round(200 * u()),
        'burned-trees': u(),
      })),
    { set: ['density', 'movement-cost'], outcomes: ['burned-trees'], measured: ['[step]'] },
  ],
  [
    'JMH',
    'Benchmark   (n)  Mode  Cnt  Score   Error  Units\n' +
      records((at, u) => `Sort.${either(at, 'a', 'b')}  ${size(at)}  avgt  5  ${u()} ± ${u()}  us/op`).join(
        '\n',
      ),
    { rows: ROWS, set: ['Benchmark', '(n)'], outcomes: ['Score'], derived: ['Error'], better: ['lower'] },
  ],
  [
    'Google Benchmark',
    'Running ./sort\nLoad Average: 0.1, 0.2, 0.3\n------\nBenchmark   Time   CPU   Iterations UserCounters...\n------\n' +
      records(
        (at, u) =>
          `BM_sort<int, ${either(at, 'a', 'b')}>/${size(at)}   ${u()} ns   ${u()} ns   ${100 + at} n=${at}k/s`,
      ).join('\n'),
    { rows: ROWS, set: ['benchmark', 'arg 1'], outcomes: ['real_time'], measured: [] },
  ],
  [
    'Minitab',
    csv((at, u) => ({
      StdOrder: at + 1,
      RunOrder: ((7 * at) % ROWS) + 1,
      CenterPt: Number(at < 16),
      Blocks: 1 + ((at >> 2) % 2),
      heat: at < 16 ? 150 + 50 * (at % 2) : 175,
      speed: at < 16 ? 10 + 10 * (at & 2) : 20,
      gloss: u(),
    })),
    { set: ['Blocks', 'heat', 'speed'], blocks: ['Blocks'], outcomes: ['gloss'], measured: [] },
  ],
]

test.each(EXPORTS)('an export of %s has its roles (%#)', async (tool, text, roles) => {
  expect(proposed((await read(text)).source)).toMatchObject({ tool, ...roles })
})

test('every tool is tried', () => {
  expect(new Set([...EXPORTS.map(([tool]) => tool), 'Lightning'])).toEqual(
    new Set(TOOLS.map(({ name }) => name)),
  )
})

const valuesOf = (table: Table, name: string) => {
  const { values, levels } = frameOf(table, settingsOf()).columns.find((column) => column.name === name)!
  return Array.from(values, (value) => (Number.isNaN(value) ? null : (levels?.[value] ?? value)))
}

test('an empty setting is None, unless it follows another setting; and that one is still proposed as set', () => {
  const table = tableOf(ROWS, (at) => ({
    param_depth: [2, 8, null][at % 3],
    param_weight: at % 2 ? 'balanced' : null,
    param_kernel: either(at, 'linear', 'rbf'),
    param_gamma: either(at, 'linear', 'rbf') === 'rbf' ? at / 8 : null,
    mean_test_score: Math.sin(at),
  }))
  expect(valuesOf(table, 'param_depth').slice(0, 3)).toEqual(['2', '8', 'None'])
  expect(valuesOf(table, 'param_weight').slice(0, 2)).toEqual(['None', 'balanced'])
  expect(valuesOf(table, 'param_gamma').slice(3, 5)).toEqual([null, 0.5])
  expect(proposed(table).set).toEqual(['param_depth', 'param_weight', 'param_kernel', 'param_gamma'])
  expect(proposed(table, rolesOf(['param_gamma'], 'mean_test_score')).set).toContain('param_gamma')
})

test('a pruned trial has no result, and one that failed before its settings were drawn makes no level', () => {
  const table = tableOf(ROWS, (at) => ({
    value: at % 8 === 0 ? null : at,
    duration: at + 1,
    params_n: at % 8 === 0 ? null : at % 3,
    state: ['FAIL', 'PRUNED'][at % 8] ?? 'COMPLETE',
  }))
  expect(valuesOf(table, 'value').slice(0, 3)).toEqual([null, null, 2])
  expect(valuesOf(table, 'duration').slice(0, 3)).toEqual([1, 2, 3])
  expect(valuesOf(table, 'params_n').slice(0, 3)).toEqual([null, 1, 2])
  expect(frameOf(table, settingsOf()).notes.join()).toContain('stopped 3 runs early')
})

test('hyperfine’s parameters are set and its mean is the outcome; the other figures stay out until they are named', async () => {
  const log = await fixture('hyperfine.csv')
  expect(proposed(log)).toMatchObject({
    set: ['parameter_size', 'parameter_threads'],
    outcomes: ['mean'],
    measured: [],
  })
  const { variables, notices } = prepareTable(log, rolesOf([], 'mean')).summary
  expect(variables).toEqual(['mean', 'parameter_size', 'parameter_threads'])
  expect(notices.map(({ text }) => text).join()).toContain(
    '6 columns are set aside as parts, spreads or ranks',
  )
  expect(proposed(log, rolesOf([], 'median'))).toMatchObject({ outcomes: ['median'], measured: [] })
})

test('Lightning’s log has one row for each epoch, with the validation columns', async () => {
  const log = await fixture('lightning.csv')
  expect(proposed(log)).toMatchObject({ tool: 'Lightning', rows: 24, set: ['epoch'], outcomes: ['val_loss'] })
  const { variables, incomplete } = prepareTable(log).summary
  expect([variables, incomplete]).toEqual([['epoch', 'val_loss', 'val_acc', 'train_loss'], false])
})

test('without tidying, a log keeps its rows and columns', async () => {
  const settings = { tidy: false }
  expect(proposed(await fixture('lightning.csv'), [], settings)).toMatchObject({ tool: undefined, rows: 48 })
  expect(prepareTable(await fixture('hyperfine.csv'), [], settings).summary.variables).toContain('stddev')
})

test('several runs’ steps, learning rates and validations join by run and epoch, in any order of the rows', () => {
  const blank = { rate: null, train: null, val: null }
  const rows = ['a', 'b'].flatMap((run, offset) =>
    [0, 1, 2, 3].flatMap((epoch): Cells[] => [
      { run, ...blank, epoch: null, step: 10 * epoch, rate: epoch + 0.5 },
      { run, ...blank, epoch, step: 10 * epoch + 4, train: 9 },
      { run, ...blank, epoch, step: 10 * epoch + 9, train: epoch + offset },
      { run, ...blank, epoch, step: 10 * epoch + 9, val: 2 * epoch + offset },
    ]),
  )
  for (const order of [rows, rows.toReversed()]) {
    const { columns, rows: count } = frameOf(
      tableOf(order.length, (at) => order[at]),
      settingsOf(),
    )
    const joined = Array.from({ length: count }, (_, row) => columns.map(({ values }) => values[row]).join())
    const expected = [0, 1].flatMap((run) =>
      [0, 1, 2, 3].map((epoch) =>
        [run, epoch + 0.5, epoch + run, 2 * epoch + run, epoch, 10 * epoch + 9].join(),
      ),
    )
    expect(joined.sort()).toEqual(expected)
  }
})

test('a log whose columns exist only under some setting keeps its rows', () => {
  const table = tableOf(40, (row) => ({
    optimizer: row % 2 ? 'sgd' : 'adam',
    epoch: row >> 1,
    momentum: row % 2 ? 0.9 : null,
    beta: row % 2 ? null : 0.99,
  }))
  expect(frameOf(table, settingsOf()).rows).toBe(40)
})

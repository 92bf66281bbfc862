import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadTable } from '#main/cli/load.ts'
import type { Table } from '#shared/data/source/source.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { App } from '../e2e/support.ts'
import { type Measured, population, ranking, regret } from '../support/answers.ts'
import { KINDS } from '../support/logs.ts'
import { realData } from '../support/shared.ts'
import { csvOf, tableOf } from '../support/tables.ts'
import { type Bench, mean, median, medianSeconds } from './bench.ts'

export const title = 'The answers'

/** The priors were chosen on seeds below 100. */
const FIRST_SEED = 1001

/** Optuna 4.8's regret and a random forest's rank correlation, each over 20 starts, by the same procedure. */
const TABLES = [
  { name: 'arylation', outcome: 'yield', better: 'higher', optuna: 1.14, forest: 0.77 },
  { name: 'storm-A', outcome: 'Latency-', better: 'lower', optuna: 0.6, forest: 0.83 },
  { name: 'storm-I', outcome: 'Latency-', better: 'lower', optuna: 0.27, forest: 0.99 },
  { name: 'storm-K', outcome: 'Latency-', better: 'lower', optuna: 0.18, forest: 0.98 },
  { name: 'x264', outcome: 'Performance-', better: 'lower', optuna: 0.28, forest: 0.98 },
] as const

const seeds = (count: number) => Array.from({ length: count }, (_, at) => FIRST_SEED + at)

export async function run(bench: Bench) {
  await waits(bench)
  await choosing(bench)
  coverage(bench)
}

function coverage(bench: Bench) {
  const [logs, short, long] = bench.full ? [10, 10, 3] : [2, 4, 1]
  const all: ReturnType<ReturnType<typeof population>>[] = []
  const rows = Object.keys(KINDS).map((kind) => {
    const trials = seeds(logs).flatMap((seed) => {
      const trial = population(kind, 50_000, seed)
      const some = (count: number, size: number) =>
        Array.from({ length: count }, (_, at) => ({ size, ...trial(size, at < count / 3) }))
      return [...some(short, 200), ...some(long, 2000)]
    })
    all.push(...trials)
    const percent = (figure: 'effects' | 'runs', size: number) =>
      100 * mean(trials.flatMap((each) => (each.size === size ? (each[figure] ?? []) : [])))
    return {
      kind,
      cells: [percent('effects', 200), percent('effects', 2000), percent('runs', 200), percent('runs', 2000)],
    }
  })
  bench.table(
    ['Kind', 'Effects covered at 200 rows (%)', 'At 2,000', 'New runs covered at 200 rows', 'At 2,000'],
    rows.map(({ kind, cells }) => [kind, ...cells]),
  )
  const cells = rows.flatMap((row) => row.cells)
  bench.target('the least coverage', Math.min(...cells), { atLeast: 92, unit: '%' })
  bench.target('the greatest', Math.max(...cells), { atMost: 98, unit: '%' })
  bench.target(
    `an inert setting is called real, in ${all.length} logs`,
    100 * mean(all.map(({ inert }) => inert)),
    { atMost: 7, unit: '%' },
  )
}

async function choosing(bench: Bench) {
  const rows = []
  for (const { name, outcome, better, optuna, forest } of TABLES) {
    const table = (await loadTable(realData(`experiments/${name}.csv`))).source as Table
    const set = table.columns
      .map((column) => column.name)
      .filter((column) => !/[+-]$|^entry$|^yield$/.test(column))
    const measured: Measured = { table, set, outcome, better }
    const over = (figure: typeof regret) =>
      mean(seeds(bench.full ? 40 : 5).map((seed) => figure(measured, seed)))
    rows.push({ name, regret: over(regret), optuna, ranking: over(ranking), forest })
  }
  bench.table(
    ['Table', 'Regret (%)', 'Optuna’s', 'Rank correlation', 'A random forest’s'],
    rows.map(Object.values),
  )
  const average = (figure: Exclude<keyof (typeof rows)[number], 'name'>) =>
    mean(rows.map((row) => row[figure]))
  bench.target('mean regret over Optuna’s', average('regret') / average('optuna'), { atMost: 0.5, unit: '×' })
  bench.target('the worst such ratio', Math.max(...rows.map((row) => row.regret / row.optuna)), {
    atMost: 1,
    unit: '×',
  })
  bench.target('mean rank correlation', average('ranking'), { atLeast: average('forest') })
}

function sweepFile(bench: Bench, rows: number, results: boolean) {
  const { uniform, normal, integer } = randomSource(FIRST_SEED + rows)
  const table = tableOf(rows, () => {
    const x = Array.from({ length: 7 }, () => Number(uniform().toFixed(5)))
    const [batch, cache, mode] = [16 * 2 ** integer(4), integer(2), integer(4)]
    const loss = Math.exp(
      3 * (x[0] - 0.3) ** 2 +
        x[1] * x[2] +
        0.3 * Math.sin(6 * x[3]) +
        0.2 * cache +
        0.3 * Number(mode === 2) +
        0.2 * normal(),
    )
    const settings = [...x, batch, cache, 'abcd'[mode]].map((value, at) => [`params_s${at}`, value])
    return { ...Object.fromEntries(settings), ...(results && { loss }) }
  })
  const path = join(bench.folder, `sweep-${rows}-${results}.csv`)
  writeFileSync(path, csvOf(table))
  return path
}

async function waits(bench: Bench) {
  const [usual, large, candidates] = [
    sweepFile(bench, 2000, true),
    sweepFile(bench, 100_000, true),
    sweepFile(bench, 100_000, false),
  ]
  const set = Array.from({ length: 10 }, (_, at) => `params_s${at}`).join()
  const advise = (...flags: string[]) =>
    median(
      [1, 2, 3].map(
        () => bench.sewall(['advise', ...flags, '--set', set, '--minimize', 'loss', '--next', '5']).seconds,
      ),
    )
  bench.target('`sewall advise`, whole process: 2,000 runs of 10 settings', advise(usual), {
    atMost: 1,
    unit: 's',
  })
  bench.target('100,000 runs', advise(large), { atMost: 5, unit: 's' })
  bench.target('2,000 runs and 100,000 candidates', advise(usual, '--candidates', candidates), {
    atMost: 5,
    unit: 's',
  })
  if (process.platform === 'linux' && !process.env.DISPLAY)
    return bench.unmeasured('the page', 'there is no display; use xvfb-run')
  for (const [path, rows, atMost] of [
    [usual, '2,000', 1],
    [large, '100,000', 5],
  ] as const) {
    const app = await App.launch(join(bench.folder, `answers-${rows}`), path)
    const button = (name: string) => app.page.getByRole('button', { name, exact: true })
    try {
      await button('Import').click()
      await button('Confirm roles and search').click({ trial: true })
      await app.page.waitForFunction(() => !document.querySelector('[role=progressbar]'))
      const ready = () =>
        app.page.waitForFunction(
          () =>
            document.querySelector('table[aria-label^=Runs]') && document.querySelector('.answer-cards svg'),
        )
      bench.target(
        `the whole page, from the click: ${rows} runs`,
        await medianSeconds(() => button('Confirm roles and search').click().then(ready), 1),
        { atMost, unit: 's' },
      )
    } finally {
      await app.quit()
    }
  }
}

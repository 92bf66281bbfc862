import { spawnSync } from 'node:child_process'
import { appendFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { describeExtreme, EXTREMES, MOST_MEGABYTES } from '../support/extremes.ts'
import { type Bench, median } from './bench.ts'

export const title = 'Reading: from CSV to covariances'

const COLUMNS = 20
const ROWS_AT_ONCE = 20_000
const PANDAS = `
import sys, time, pandas
start = time.perf_counter()
pandas.read_csv(sys.argv[1])
print(time.perf_counter() - start)`

/** Simulated runs with nine significant digits, as in the search benchmarks. */
function writeLog(path: string, rows: number) {
  const { names, columns } = randomProblem(COLUMNS, 2, rows, 1)
  writeFileSync(path, `${names.join(',')}\n`)
  for (let start = 0; start < rows; start += ROWS_AT_ONCE) {
    const line = (_: unknown, at: number) =>
      `${columns.map((column) => column[start + at].toPrecision(9)).join(',')}\n`
    appendFileSync(path, Array.from({ length: Math.min(ROWS_AT_ONCE, rows - start) }, line).join(''))
  }
}

/** `sewall describe` is timed as a whole process, start-up and covariances included; pandas only while it reads. */
function measure(bench: Bench, rows: number, hasPandas: boolean) {
  const path = join(bench.folder, `log-${rows}.csv`)
  writeLog(path, rows)
  const turns = Array.from({ length: bench.full ? 5 : 3 }, () => ({
    sewall: bench.sewall(['describe', path, '--json']),
    pandas: hasPandas ? bench.process('python3', ['-c', PANDAS, path]) : undefined,
  }))
  if (turns.some(({ sewall }) => JSON.parse(sewall.stdout).rowsUsed !== rows))
    throw new Error('Rows were lost.')
  const megabytes = statSync(path).size / 1e6
  rmSync(path)
  return {
    rows,
    megabytes,
    seconds: median(turns.map(({ sewall }) => sewall.seconds)),
    peak: Math.max(...turns.map(({ sewall }) => sewall.peakMegabytes)),
    pandas: hasPandas ? median(turns.map(({ pandas }) => Number(pandas!.stdout))) : undefined,
  }
}

/** Each file is read or refused by one whole `sewall describe`. */
function measureExtremes(bench: Bench) {
  const runs = EXTREMES.map((extreme) => ({ ...extreme, ...describeExtreme(extreme, bench.folder) }))
  const crashed = runs.find(({ status }) => status !== 0 && status !== 2)
  if (crashed) throw new Error(`${crashed.name}:\n${crashed.stderr}`)
  bench.table(
    ['File', 'Result', 'Time (s)', 'CPU (s)', 'Peak (MB)'],
    runs.map(({ name, status, seconds, cpuSeconds, megabytes }) => [
      name,
      status ? 'refused' : 'read',
      seconds,
      cpuSeconds,
      megabytes,
    ]),
  )
  const slowest = Math.max(...runs.filter(({ counted }) => !counted).map(({ seconds }) => seconds))
  bench.target('slowest extreme file, apart from those past the limit on cells', slowest, {
    atMost: 2,
    unit: 's',
  })
  const peak = Math.max(...runs.map(({ megabytes }) => megabytes))
  bench.target('peak memory on an extreme file', peak, { atMost: MOST_MEGABYTES, unit: 'MB' })
}

export function run(bench: Bench) {
  const hasPandas = spawnSync('python3', ['-c', 'import pandas']).status === 0
  const [small, large] = [100_000, 1_000_000].map((rows) => measure(bench, rows, hasPandas))
  bench.table(
    [`Rows × ${COLUMNS} columns`, 'File (MB)', 'Sewall (s)', 'Peak (MB)', 'pandas, reading only (s)'],
    [small, large].map(({ rows, megabytes, seconds, peak, pandas }) => [
      rows,
      megabytes,
      seconds,
      peak,
      pandas,
    ]),
  )
  const against = "1,000,000 rows to covariances, against pandas' read_csv"
  if (large.pandas) bench.target(against, large.seconds / large.pandas, { atMost: 1.5, unit: '×' })
  else bench.unmeasured(against, 'python3 with pandas is not on the PATH')
  bench.target('peak memory at 1,000,000 rows', large.peak, { atMost: 600, unit: 'MB' })
  bench.target('time for ten times the rows', large.seconds / small.seconds, { atMost: 10, unit: '×' })
  measureExtremes(bench)
}

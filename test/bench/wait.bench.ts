import { once } from 'node:events'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { createStopFlag, threadedWork } from '#main/engine/threads.ts'
import { searchOrder } from '#shared/search/order/index.ts'
import { buildProblem } from '#shared/search/problem.ts'
import { App } from '../e2e/support.ts'
import { realData } from '../support/shared.ts'
import { randomData, searchOptions } from '../support/beliefs.ts'
import { type Bench, median, medianSeconds } from './bench.ts'
import { BenchProblem, judgeSearch } from './problems.ts'
import { COLUMNS, DIAGRAM, shown } from './sessions.bench.ts'

export const title = 'What the user waits for'

export async function run(bench: Bench): Promise<void> {
  stages(bench)
  await inWindow(bench)
  await stopping(bench)
  const [data, knowledge] = ['continuous', 'knowledge'].map((part) =>
    realData(`airfoil-self-noise.${part}.txt`),
  )
  const times = Array.from(
    { length: 7 },
    () => bench.sewall(['search', data, '--outcome', 'Pressure', '--knowledge', knowledge]).seconds,
  )
  bench.target('`sewall search` on the airfoil data, whole process', median(times), {
    atMost: 0.4,
    unit: 's',
  })
}

/** Each stage is the difference between two commands, or the time that the search itself reports. */
function stages(bench: Bench): void {
  const start = median([1, 2, 3].map(() => bench.sewall(['search', '--help']).seconds))
  const rows = [
    { variables: 50, degree: 8, rows: 1000, seed: 1001 },
    { variables: 200, degree: 8, rows: 1000, seed: 1001 },
    { variables: 1000, degree: 4, rows: 2000, seed: 1001 },
  ].map((shape) => {
    const problem = new BenchProblem(bench, shape)
    const read = bench.sewall(['describe', problem.file]).seconds
    const whole = bench.sewall(['search', problem.file, '--json'])
    const { search } = JSON.parse(whole.stdout)
    const stored = bench.sewall([
      'search',
      problem.file,
      '--json',
      '--session',
      join(bench.folder, `wait-${shape.variables}.sewall`),
    ])
    const storing =
      stored.seconds - JSON.parse(stored.stdout).search.seconds - (whole.seconds - search.seconds)
    const { errors } = judgeSearch(problem, whole)
    return {
      whole,
      cells: [
        shape.variables,
        start,
        read - start,
        search.seconds,
        whole.seconds - read - search.seconds,
        whole.seconds,
        Math.max(0, storing),
        whole.peakMegabytes,
        errors,
      ],
    }
  })
  bench.table(
    [
      'Variables',
      'Start (s)',
      'Reading, covariances',
      'Search',
      'Marking, fitting, printing ten',
      'Whole',
      'More with --session',
      'Peak MB',
      'Errors',
    ],
    rows.map(({ cells }) => cells),
  )
  const { seconds, peakMegabytes } = rows[2].whole
  bench.target('1,000 variables, degree 4, 2,000 rows, defaults, whole process', seconds, {
    atMost: 60,
    unit: 's',
  })
  bench.target('its peak memory', peakMegabytes, { atMost: 1500, unit: 'MB' })
}

async function inWindow(bench: Bench): Promise<void> {
  if (process.platform === 'linux' && !process.env.DISPLAY)
    return bench.unmeasured('the wait in the window', 'there is no display; use xvfb-run')
  const rows: number[][] = []
  for (const variables of [50, 200]) {
    const { file } = new BenchProblem(bench, { variables, degree: 8, rows: 1000, seed: 1001 })
    const app = await App.launch(join(bench.folder, 'wait-user-data'))
    const press = async (name: string, awaited: string): Promise<number> => {
      const button = app.page.getByRole('button', { name, exact: true })
      await button.click({ trial: true })
      return medianSeconds(() => button.click().then(() => shown(app, awaited)), 1)
    }
    try {
      await app.open(file)
      const [read, drawn] = [await press('Import', COLUMNS), await press('Confirm roles and search', DIAGRAM)]
      const [{ search }] = (await app.call('loadSession', undefined)).runs
      rows.push([variables, read, search.seconds, drawn - search.seconds, drawn])
    } finally {
      await app.quit()
    }
  }
  bench.table(
    [
      'Variables, in the window',
      'Import (s)',
      'Search',
      'Fitting, storing, drawing',
      'From the click to the diagram',
    ],
    rows,
  )
}

/** Another thread raises the flag at several moments of a long search, as the app's main process does. */
async function stopping(bench: Bench): Promise<void> {
  const raise = `
    const { workerData: { flag, at }, parentPort } = require('node:worker_threads')
    setTimeout(() => { Atomics.store(flag, 0, 1); parentPort.postMessage(Date.now()) }, Math.max(0, at - Date.now()))`
  const delays: number[] = []
  for (const [variables, degree, rows] of [
    [60, 20, 150],
    [500, 8, 1000],
  ]) {
    const problem = buildProblem({ summary: randomData(variables, degree, rows, 1001) }, [])
    for (const after of [150, 400, 900]) {
      const flag = createStopFlag()
      const raised = once(
        new Worker(raise, { eval: true, workerData: { flag, at: Date.now() + after } }),
        'message',
      )
      await searchOrder(
        problem,
        searchOptions({ restarts: 1e9 }),
        threadedWork(flag, () => {}),
      )
      const ended = Date.now()
      delays.push(ended - (await raised)[0])
    }
  }
  bench.target('the order search’s longest delay in stopping', Math.max(...delays), {
    atMost: 200,
    unit: 'ms',
  })
}

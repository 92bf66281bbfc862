import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { App } from '../e2e/support.ts'
import { realData } from '../support/shared.ts'
import { type Bench, figure, medianSeconds, type Timed } from './bench.ts'
import { DIAGRAM, shown } from './sessions.bench.ts'
import { clean, type Shape, SHAPES, writeShape } from './shapes.ts'

export const title = 'Awkward logs beside clean ones'

/** A job may take so many times as long as on a clean log of as many cells, or this many seconds if that is more. */
const ALLOWED = { times: 5, seconds: 3 }
/** A clean log is no wider, since width is a difficulty of its own. */
const WIDEST_CLEAN = 125

export async function run(bench: Bench): Promise<void> {
  const logs = new Logs(bench)
  searches(bench, logs)
  realSearches(bench, logs)
  otherJobs(bench, logs)
  await inWindow(bench, logs)
}

class Logs {
  private readonly bench: Bench
  private readonly paths = new Map<string, string>()
  private readonly times = new Map<string, number>()

  constructor(bench: Bench) {
    this.bench = bench
  }

  file(shape: Shape, rows = shape.rows) {
    const key = `${shape.name} ${rows} ${shape.header.length}`
    if (!this.paths.has(key))
      this.paths.set(key, writeShape(shape, rows, join(this.bench.folder, `shape-${this.paths.size}.csv`)))
    return this.paths.get(key)!
  }

  cleanLike(rows: number, width: number) {
    const narrower = Math.min(width, WIDEST_CLEAN)
    return this.file(clean(Math.round((rows * width) / narrower), narrower))
  }

  /** The seconds of a command on a clean log of as many cells. */
  cleanSeconds(rows: number, width: number, command = 'search', flags: string[] = []) {
    const args = [command, this.cleanLike(rows, width), ...flags]
    if (!this.times.has(String(args))) this.times.set(String(args), this.bench.sewall(args).seconds)
    return this.times.get(String(args))!
  }
}

function judge(bench: Bench, what: string, seconds: number, cleanSeconds: number) {
  bench.target(what, seconds, { atMost: Math.max(ALLOWED.seconds, ALLOWED.times * cleanSeconds), unit: 's' })
}

function searches(bench: Bench, logs: Logs) {
  const rows = Object.values(SHAPES).map((shape) => {
    const width = shape.header.length
    const [usual, large] = (bench.full ? [shape.rows, 10 * shape.rows] : [shape.rows]).map((count) => {
      const timed: Timed = bench.sewall(['search', logs.file(shape, count), ...shape.flags])
      const cleanSeconds = logs.cleanSeconds(count, width)
      judge(bench, `${shape.name}, ${count} rows`, timed.seconds, cleanSeconds)
      return { ...timed, cleanSeconds }
    })
    if (large) {
      const growth = Math.max(large.seconds / usual.seconds, large.peakMegabytes / usual.peakMegabytes)
      bench.target('its time and memory for ten times the rows', growth, { atMost: 10, unit: '×' })
    }
    const cells = [usual, large].flatMap((own) => [own?.seconds, own?.cleanSeconds, own?.peakMegabytes])
    return [shape.name, `${shape.rows.toLocaleString('en-US')} × ${width}`, ...cells]
  })
  bench.table(['Log', 'Size', 'Seconds', 'Clean', 'MB', 'Ten times the rows', 'Clean', 'MB'], rows)
}

/** The slowest of the real logs, with their rows and columns. No roles are given, which leaves every arc open. */
const REAL: [string, number, number][] = [
  ['myocardial.txt', 1700, 124],
  ['sachs.2005.continuous.txt', 7466, 11],
  ['residential-building.continuous.txt', 372, 109],
  ['hitters.txt', 322, 20],
  ['algerian-forest-fires.mixed.maximum.2.txt', 244, 15],
  ['experiments/steplaw_dense.csv', 1911, 13],
]

function realSearches(bench: Bench, logs: Logs) {
  const rows = REAL.map(([name, count, width]) => {
    const { seconds } = bench.sewall(['search', realData(name)])
    const cleanSeconds = logs.cleanSeconds(count, width)
    judge(bench, name, seconds, cleanSeconds)
    return [name, `${count.toLocaleString('en-US')} × ${width}`, seconds, cleanSeconds]
  })
  bench.table(['Real log', 'Size', 'Seconds', 'Clean'], rows)
}

function otherJobs(bench: Bench, logs: Logs) {
  const seconds = (...args: string[]) => bench.sewall(args).seconds
  judge(
    bench,
    '`describe` on the myocardial data',
    seconds('describe', realData('myocardial.txt')),
    logs.cleanSeconds(1700, 124),
  )

  const [twenty, more] = [20, 21].map((width) => logs.cleanLike(1000, width))
  const opposed = join(bench.folder, 'opposed.json')
  writeFileSync(opposed, JSON.stringify(opposedKnowledge()))
  judge(
    bench,
    '40 beliefs that the data oppose',
    seconds('search', twenty, '--knowledge', opposed),
    logs.cleanSeconds(1000, 20),
  )
  const trials = ['--trials', bench.full ? '40' : '5']
  bench.target(
    '`runs-needed` at 20 variables over 21',
    seconds('runs-needed', twenty, ...trials) / seconds('runs-needed', more, ...trials),
    { atMost: 2, unit: '×' },
  )

  const { replicated } = SHAPES
  const [long, resampled] = [
    [logs.file(replicated), ...replicated.flags],
    ['--bootstrap', '200'],
  ]
  const bootstrapped = seconds('search', ...long, ...resampled)
  judge(
    bench,
    '`--bootstrap 200` with gaps and replicates',
    bootstrapped,
    logs.cleanSeconds(replicated.rows, replicated.header.length, 'search', resampled),
  )
  bench.target(
    'that bootstrap on one thread, over two',
    seconds('search', ...long, ...resampled, '--threads', '1') / bootstrapped,
    { atLeast: 1.3, unit: '×' },
  )
  const session = join(bench.folder, 'cliffs.sewall')
  seconds('search', logs.cleanLike(bench.full ? 1_000_000 : 100_000, 13), '--session', session)
  judge(bench, 'exporting a table from a long session', seconds('export', session, '--format', 'csv'), 0)

  const repeated = ['--prices', '--stability', '1000', '--bootstrap', '1000']
  const limited = [
    [twenty, '--knowledge', opposed, ...repeated],
    [realData('myocardial.txt')],
    [logs.file(SHAPES.curved), ...repeated],
    [logs.file(SHAPES.categories)],
    [...long, ...repeated],
  ].map((args) => seconds('search', ...args, '--time-limit', '3') - 3)
  bench.target('the longest overrun of `--time-limit 3`', Math.max(...limited), { atMost: 1, unit: 's' })

  for (const restarts of ['20000', '100000']) {
    const wide = [
      'search',
      logs.cleanLike(1000, 100),
      '--method',
      'order',
      '--restarts',
      restarts,
      '--linear',
    ]
    const [one, two] = ['1', '2'].map((threads) => seconds(...wide, '--threads', threads))
    bench.target(`an order search of ${figure(one)} s on one thread, over two`, one / two, {
      atLeast: 1.3,
      unit: '×',
    })
  }
}

/** In the clean log, causes come before their effects. Here later variables affect earlier ones, and neighbours are independent. */
function opposedKnowledge() {
  const name = (at: number) => `m${at}`
  const first = Array.from({ length: 10 }, (_, at) => at)
  const later = first.map((at) => name(10 + at))
  return {
    affects: first.flatMap((at) =>
      [19 - at, 10 + ((at + 7) % 10)].map((from) => ({ from: name(from), to: name(at) })),
    ),
    independent: first.flatMap((at) => [
      { between: [name(at), name((at + 1) % 10)], given: later },
      { between: [later[at], later[(at + 1) % 10]], given: [] },
    ]),
  }
}

/** With the roles that Sewall proposes. */
async function inWindow(bench: Bench, logs: Logs) {
  if (process.platform === 'linux' && !process.env.DISPLAY)
    return bench.unmeasured('awkward logs in the window', 'there is no display; use xvfb-run')
  let launches = 0
  const wait = async (path: string) => {
    const app = await App.launch(join(bench.folder, `cliffs-${launches++}`), path)
    try {
      const button = app.page.getByRole('button', { name: 'Import', exact: true })
      await button.click({ trial: true })
      return await medianSeconds(async () => {
        await button.click()
        await app.confirmRolesForDiagram()
        await shown(app, DIAGRAM)
      }, 1)
    } finally {
      await app.quit()
    }
  }
  const { gaps, categories, settings30, textSettings, replicated, curved } = SHAPES
  for (const shape of bench.full
    ? [gaps, categories, settings30, textSettings, replicated, curved]
    : [curved]) {
    const cleanSeconds = await wait(logs.cleanLike(shape.rows, shape.header.length))
    judge(
      bench,
      `in the window, from Import to the diagram: ${shape.name}`,
      await wait(logs.file(shape)),
      cleanSeconds,
    )
  }
}

/** The real app in real Electron, so it needs a display: on a server, run it under `xvfb-run`. */
import { appendFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Bridge } from '#shared/tasks/protocol.ts'
import { App } from '../e2e/support.ts'
import { simulatedLog } from '../support/sessions.ts'
import { type Bench, figure, median } from './bench.ts'

export const title = 'Launch, sessions and stalls'

/** Notes the longest gap between the ticks of a 5 ms timer. */
const WATCH = `{
  let last = performance.now()
  globalThis.longestGap = 0
  setInterval(() => {
    globalThis.longestGap = Math.max(globalThis.longestGap, performance.now() - last)
    last = performance.now()
  }, 5)
}`
const TAKE_GAP = '[globalThis.longestGap, (globalThis.longestGap = 0)][0]'

export const COLUMNS = 'option[value=outcome]'
export const DIAGRAM = '.diagram-stage .node'

export async function run(bench: Bench): Promise<void> {
  if (process.platform === 'linux' && !process.env.DISPLAY)
    return bench.unmeasured('launch, reopening and stalls', 'there is no display; use xvfb-run')
  const withApp = async <Value>(drive: (app: App) => Promise<Value>): Promise<Value> => {
    const app = await App.launch(join(bench.folder, 'user-data'))
    return drive(app).finally(() => app.quit())
  }

  const launches: number[] = []
  for (let repeat = 0; repeat < 5; repeat++) {
    const start = Date.now()
    launches.push(((await withApp(firstPaint)) - start) / 1000)
  }
  bench.target('launch to a usable window, debugger attached, median of 5', median(launches), {
    atMost: 1.5,
    unit: 's',
  })
  bench.note(
    `A sample's search from the page and back, saved: ${figure(await withApp(roundTrip))} ms, median of 21`,
  )

  const log = join(bench.folder, 'million.csv')
  const block = simulatedLog(20, 100_000)
  writeFileSync(log, block)
  for (let copy = 1; copy < 10; copy++) appendFileSync(log, block.slice(block.indexOf('\n') + 1))
  const session = join(bench.folder, 'million.sewall')
  const steps: [string, number, number, number][] = []

  await withApp(async (app) => {
    const step = await stepper(app, steps)
    const button = (name: string) => app.page.getByRole('button', { name, exact: true })
    await step('import, to the columns', async () => {
      await app.open(log)
      await button('Import').click()
      await shown(app, COLUMNS)
    })
    await step('search, to the diagram', async () => {
      await app.confirmRolesForDiagram()
      await shown(app, DIAGRAM)
    })
    await step('Save As', () => app.saveAs(session))
  })
  await withApp(async (app) => {
    const step = await stepper(app, steps)
    await step('reopen, to the diagram', async () => {
      await app.open(session)
      await shown(app, DIAGRAM)
    })
    bench.target('reopening 1,000,000 × 20', steps.at(-1)![1], { atMost: 1, unit: 's' })
    await step('then load every row, for the Data page', async () => {
      await app.menu('data')
      await shown(app, COLUMNS)
    })
  })

  bench.note(`The session of 1,000,000 × 20 takes ${figure(statSync(session).size / 2 ** 20)} MB`)
  bench.table(['Step', 'Seconds', 'Longest stall of the main process (ms)', 'Of the page (ms)'], steps)
  bench.target('longest stall of the main process', Math.max(...steps.map((row) => row[2])), {
    atMost: 100,
    unit: 'ms',
  })
  bench.target('longest stall of the page', Math.max(...steps.map((row) => row[3])), {
    atMost: 100,
    unit: 'ms',
  })
}

/** Looks on every frame, where a locator would look less and less often. */
export async function shown({ page }: App, selector: string): Promise<void> {
  await page.waitForFunction((wanted) => document.querySelector(wanted), selector, { timeout: 120_000 })
}

/** The page draws nothing until its session has loaded, so its first content can be used. */
function firstPaint({ page }: App): Promise<number> {
  return page.evaluate(
    () =>
      new Promise<number>((resolve) =>
        new PerformanceObserver((list) => {
          const [paint] = list.getEntriesByName('first-contentful-paint')
          if (paint) resolve(performance.timeOrigin + paint.startTime)
        }).observe({ type: 'paint', buffered: true }),
      ),
  )
}

async function roundTrip(app: App): Promise<number> {
  await app.openSample()
  const [{ request }] = (await app.call('loadSession', undefined)).runs
  const times = await app.page.evaluate(async ({ data, options }) => {
    const { sewall } = globalThis as unknown as { sewall: Bridge }
    const milliseconds: number[] = []
    for (let repeat = 0; repeat < 21; repeat++) {
      // A new note makes new knowledge, as an edit does, so that nothing comes from a cache.
      data.knowledge[0].note = String(repeat)
      const start = performance.now()
      const reply = await sewall.call('search', { jobId: String(repeat), request: { data, options } })
      if (!reply.ok) throw new Error(reply.message)
      milliseconds.push(performance.now() - start)
    }
    return milliseconds
  }, request)
  return median(times)
}

/** The function times a step, and adds a row with the longest stalls during it. */
async function stepper(app: App, steps: [string, number, number, number][]) {
  const inBoth = (code: string) =>
    Promise.all([app.electron.evaluate<number>(code), app.page.evaluate<number>(code)])
  await inBoth(WATCH)
  return async (name: string, action: () => Promise<unknown>) => {
    await inBoth(TAKE_GAP)
    const start = performance.now()
    await action()
    steps.push([name, (performance.now() - start) / 1000, ...(await inBoth(TAKE_GAP))])
  }
}

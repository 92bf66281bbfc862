/** Drawing is timed in real Electron, so it needs a display: on a server, run it under `xvfb-run`. */
import { join } from 'node:path'
import type { Locator, Page } from '@playwright/test'
import { Session } from '#main/session/session.ts'
import { layOut } from '#shared/present/diagram/layout.ts'
import { sceneOf } from '#shared/present/diagram/scene.ts'
import { App } from '../e2e/support.ts'
import { randomFigure, wideSession } from '../support/figures.ts'
import { type Bench, median, medianSeconds } from './bench.ts'

export const title = 'Drawing'

/** Variables, and the mean number of arcs at each. */
const MODELS = [
  [10, 3],
  [30, 4],
  [30, 8],
  [200, 4],
  [1000, 4],
]

export async function run(bench: Bench): Promise<void> {
  const geometry = []
  for (const [size, degree] of MODELS.slice(0, 4)) {
    const figure = randomFigure(size, degree, 1)
    const layout = layOut(figure)
    const times = [
      await medianSeconds(() => layOut(figure)),
      await medianSeconds(() => sceneOf(figure, layout)),
    ]
    geometry.push([size, figure.arcs.length, ...times.map((seconds) => 1000 * seconds)])
  }
  bench.table(['Variables', 'Arcs', 'Layout (ms)', 'Arcs and labels (ms)'], geometry)
  if (process.platform === 'linux' && !process.env.DISPLAY)
    return bench.unmeasured('drawing in the window', 'there is no display; use xvfb-run')

  const rows: number[][] = []
  for (const [size, degree] of MODELS) {
    const path = join(bench.folder, `${size}-${degree}.sewall`)
    wideSession(path, size, degree)
    rows.push([size, degree, ...(await inWindow(bench, path))])
  }
  bench.table(
    [
      'Variables',
      'Degree',
      'First drawing (ms)',
      'Next model (ms)',
      'Show all (ms)',
      'Frame while zooming all (ms)',
    ],
    rows,
  )
  const small = rows.filter(([size]) => size <= 30)
  bench.target(
    'slowest drawing of up to 30 variables, from the click to the frame',
    Math.max(...small.flatMap((row) => row.slice(2, 4))),
    { atMost: 200, unit: 'ms' },
  )
}

/** The session opens on its list of runs, so that the first drawing is timed alone, with nothing warmed up. */
async function inWindow(bench: Bench, path: string): Promise<number[]> {
  const session = new Session(path)
  const workspace = session.workspace()
  session.saveWorkspace({ ...workspace, view: { ...workspace.view, tabs: { models: 'runs' } } })
  session.close()
  const app = await App.launch(join(bench.folder, 'user-data'), path)
  try {
    const { page } = app
    await page.locator('.model-title').waitFor()
    await page.waitForTimeout(1000)
    const first = await timeClick(page.getByRole('tab', { name: 'Diagram' }))
    await page.waitForTimeout(1000)
    const next = await timeClick(page.locator('.model-card > button').nth(1))
    await page.waitForTimeout(1000)
    const all = page.getByRole('button', { name: 'Show all' })
    const whole = (await all.count()) > 0 ? await timeClick(all) : 0
    await page.waitForTimeout(1000)
    return [first, next, whole, median(await zoomFrames(page))]
  } finally {
    await app.quit()
  }
}

/** Until the diagram that follows the click has been painted. */
function timeClick(target: Locator): Promise<number> {
  return target.evaluate(async (element: HTMLElement) => {
    const start = performance.now()
    element.click()
    do await new Promise((drawn) => setTimeout(drawn))
    while (document.querySelector('.diagram[aria-busy=true]'))
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))
    if (!document.querySelector('.scene .node')) throw new Error('Nothing was drawn.')
    return performance.now() - start
  })
}

function zoomFrames(page: Page): Promise<number[]> {
  return page.locator('.scene > svg').evaluate(async (svg) => {
    const { x, y, width, height } = svg.getBoundingClientRect()
    const frames: number[] = []
    for (let frame = 0; frame < 30; frame++) {
      const start = performance.now()
      svg.dispatchEvent(
        new WheelEvent('wheel', {
          deltaY: -20,
          clientX: x + width / 2,
          clientY: y + height / 2,
          bubbles: true,
        }),
      )
      await new Promise(requestAnimationFrame)
      frames.push(performance.now() - start)
    }
    return frames
  })
}

/** The real app in real Electron, so it needs a display: on a server, run it under `xvfb-run`. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { openLog } from '../e2e/knowledge-log.ts'
import { App } from '../e2e/support.ts'
import { type Bench, figure, median } from './bench.ts'

export const title = 'Live knowledge'

const EDITS = 11

/** Sets `shown` to the time from the next key to the first frame of the diagram of a new run. */
const WATCH = `void (globalThis.shown = new Promise((resolve) => {
  const preview = document.querySelector('.preview')
  const before = preview.dataset.run
  let pressed
  document.addEventListener('keydown', (event) => (pressed = event.timeStamp), { capture: true, once: true })
  const observer = new MutationObserver(() => {
    if (!preview.dataset.run || preview.dataset.run === before) return
    if (preview.querySelector('.diagram[aria-busy=true]')) return
    observer.disconnect()
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)))
  })
  observer.observe(preview, { attributes: true, subtree: true })
}))`

export async function run(bench: Bench): Promise<void> {
  const what = 'an edit on 12 variables, from the key to the new diagram'
  if (process.platform === 'linux' && !process.env.DISPLAY)
    return bench.unmeasured(what, 'there is no display; use xvfb-run')
  const app = await App.launch(join(bench.folder, 'knowledge-user-data'))
  const file = (name: string, content: string) => {
    writeFileSync(join(bench.folder, name), content)
    return join(bench.folder, name)
  }
  const times: number[] = []
  try {
    const { page } = app
    await openLog(app, file, 'twelve', 12)
    await page.getByRole('button', { name: 'Show the best model' }).click()
    await app.confirmRolesForDiagram()
    await page.locator('.model-title').waitFor()
    await app.menu('knowledge')
    await page.locator('.preview[data-run]').waitFor()
    await page.getByRole('tab', { name: 'Grid' }).click()
    await page.getByRole('grid').focus()
    // Each edit requires one more effect of the first variable, so most of them change the diagram.
    for (let edit = 0; edit < EDITS; edit++) {
      await page.waitForTimeout(600)
      await page.evaluate(WATCH)
      await page.keyboard.press('r')
      times.push(await page.evaluate<number>('globalThis.shown'))
      await page.keyboard.press('ArrowRight')
    }
  } finally {
    await app.quit()
  }
  bench.target(`${what}, median of ${EDITS}`, median(times), { atMost: 150, unit: 'ms' })
  bench.note(`The first edit took ${figure(times[0])} ms, and the slowest ${figure(Math.max(...times))} ms`)
}

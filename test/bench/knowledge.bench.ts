/** The real app in real Electron, so it needs a display: on a server, run it under `xvfb-run`. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { openLog } from '../e2e/knowledge-log.ts'
import { App } from '../e2e/support.ts'
import { type Bench, figure, median } from './bench.ts'

export const title = 'Live knowledge'

const EDITS = 11

/** Sets `shown` to the times from the next key to the first frames of the new diagram, and of the same with its probabilities. */
const WATCH = `{
  const preview = document.querySelector('.preview')
  const before = preview.dataset.run
  const isWhole = () => preview.dataset.run && preview.dataset.run !== before
  let pressed
  document.addEventListener('keydown', (event) => (pressed = event.timeStamp), { capture: true, once: true })
  const frameWhen = (holds) => new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!holds() || preview.querySelector('.diagram[aria-busy=true]')) return
      observer.disconnect()
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)))
    })
    observer.observe(preview, { attributes: true, subtree: true })
  })
  void (globalThis.shown = Promise.all([() => isWhole() || 'early' in preview.dataset, isWhole].map(frameWhen)))
}`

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
  const whole: number[] = []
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
      const [drawn, weighed] = await page.evaluate<number[]>('globalThis.shown')
      times.push(drawn)
      whole.push(weighed)
      await page.keyboard.press('ArrowRight')
    }
  } finally {
    await app.quit()
  }
  bench.target(`${what}, median of ${EDITS}`, median(times), { atMost: 150, unit: 'ms' })
  bench.note(`With its probabilities and the other models: ${figure(median(whole))} ms`)
  bench.note(`The first edit took ${figure(times[0])} ms, and the slowest ${figure(Math.max(...times))} ms`)
}

/** Rewrites docs/images from the built app and its simulated samples. It needs a display. */
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { App } from '../test/e2e/support.ts'

const ROOT = resolve(import.meta.dirname, '..')
const SETTLE_MS = 1200

const folder = mkdtempSync(join(tmpdir(), 'sewall-screenshots-'))
execFileSync(process.execPath, [join(ROOT, 'out/main/cli.js'), 'sample', 'fires', '--to', folder])

async function shoot(app: App, name: string, scheme: 'light' | 'dark' = 'light'): Promise<void> {
  await app.theme(scheme)
  await app.page.mouse.move(0, 0)
  await app.page.waitForTimeout(SETTLE_MS)
  await app.page.screenshot({ path: join(ROOT, 'docs/images', `${name}.png`) })
}

async function withApp(name: string, files: string[], drive: (app: App) => Promise<void>): Promise<void> {
  const app = await App.launch(join(folder, name), ...files)
  await app.resize(1360, 780)
  await drive(app).finally(() => app.quit())
}

await withApp('log', [join(folder, 'fires.csv')], async (app) => {
  await app.page.getByRole('button', { name: 'Import', exact: true }).click()
  const roles = {
    windSpeed: 'set',
    thinkSpeed: 'set',
    firstPlan: 'set',
    plans: 'measured',
    finishTime: 'outcome',
  }
  for (const [column, role] of Object.entries(roles))
    await app.page.getByLabel(`Role of ${column}`, { exact: true }).selectOption(role)
  await shoot(app, 'roles')
  await app.page.getByRole('button', { name: 'Confirm roles and search' }).click()
  await app.page.getByRole('radio', { name: 'Lower' }).click()
  await app.page.getByRole('button', { name: 'Show in the diagram' }).first().waitFor()
  await shoot(app, 'first-answers')
  await app.page.getByRole('button', { name: 'What to run next' }).click()
  await shoot(app, 'next-runs')
})

await withApp('sample', [], async (app) => {
  await app.openSample()
  await shoot(app, 'model')
  await app.menu('knowledge')
  await app.page.getByRole('tab', { name: 'List' }).click()
  await shoot(app, 'knowledge')
  await app.menu('compare')
  await shoot(app, 'compare', 'dark')
})

await withApp('sweep', [], async (app) => {
  await app.page.getByRole('button', { name: /hyperparameter sweep/ }).click()
  await app.page.getByRole('button', { name: /^learningRate → trainLoss/ }).press('Enter')
  await app.page.getByRole('img', { name: /^trainLoss against learningRate/ }).click()
  await shoot(app, 'curve')
  await app.menu('answers')
  await app.page.getByRole('button', { name: 'Export these runs…' }).waitFor()
  await shoot(app, 'answers')
})

rmSync(folder, { recursive: true })

import { execFile } from 'node:child_process'
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type { Page } from '@playwright/test'
import { simulatedLog } from '../support/sessions.ts'
import { ELECTRON_ONLY, expect, ROOT, test } from './support.ts'

const sewall = (...args: string[]) =>
  promisify(execFile)(process.execPath, [join(ROOT, 'out/main/cli.js'), ...args])

/** Each variable and arc, as a screen reader hears it. */
async function diagramOf(page: Page) {
  await page.locator('[data-variable]').first().waitFor()
  return page
    .locator('[data-key][role=button]')
    .evaluateAll((marks) => marks.map((mark) => mark.ariaLabel).sort())
}

test(
  'a draft survives a crash, gets a name, and reopens as it was left',
  ELECTRON_ONLY,
  async ({ launch, file }) => {
    let app = await launch()
    await app.screenshot('welcome')
    await app.expectAccessible()
    await app.openSample()
    const diagram = await diagramOf(app.page)
    await app.kill()

    app = await launch()
    await app.page.getByRole('button', { name: /^Fighting forest fires.*Draft/ }).click()
    expect(await diagramOf(app.page)).toEqual(diagram)
    expect(await app.titles()).toEqual([expect.stringContaining('(draft)')])

    await test.step('Save As adds the extension, and asks before that replaces a file', async () => {
      file('study.sewall', 'something else')
      await app.chooseSavePath(file('study'))
      await app.call('saveAs', undefined)
      expect(readFileSync(file('study.sewall'), 'utf8')).toBe('something else')
      await app.answerMessages('Replace')
      await app.menu('save')
      await expect(app.page.getByRole('heading', { level: 1 })).toHaveText('study')
      expect(readdirSync(file('user-data/untitled'))).toEqual([])
    })

    await test.step('the last change before quitting is there, in a session opened by argument', async () => {
      await app.page.getByRole('tab', { name: 'Runs' }).click()
      await app.quit()
      app = await launch(file('study.sewall'))
      await expect(app.page.getByRole('tab', { name: 'Runs' })).toHaveAttribute('aria-selected', 'true')
      await app.page.getByRole('tab', { name: 'Diagram' }).click()
      expect(await diagramOf(app.page)).toEqual(diagram)
    })

    await test.step('a second window has its own session, and one session gets one window', async () => {
      const second = await app.newWindow(() => app.menu('new'))
      await second.getByRole('button', { name: /^study/ }).click()
      await app.openSample(second)
      await app.menu('recent-0')
      expect(await app.titles()).toEqual([expect.stringContaining('(draft)'), 'study – Sewall'])
      await second.close()
    })

    await test.step('a closed draft is kept until the user deletes it', async () => {
      const drafts = async () => (await app.call('loadSession', undefined)).recent
      await expect.poll(drafts).toMatchObject([{ unsaved: true }])
      const [{ token }] = await drafts()
      expect(await app.call('discardRecent', { token })).toHaveLength(1)
      await app.answerMessages('Delete')
      expect(await app.call('discardRecent', { token })).toEqual([])
      expect(readdirSync(file('user-data/untitled'))).toEqual([])
    })
  },
)

test(
  "the command line's sessions and data files open in a running Sewall",
  ELECTRON_ONLY,
  async ({ launch, file }) => {
    const log = file('trials.csv', simulatedLog(4, 200))
    const session = file('trials.sewall')
    await sewall('search', log, '--session', session)
    await sewall(
      'search',
      log,
      '--session',
      session,
      '--columns',
      readFileSync(log, 'utf8').split(',', 3).join(),
    )
    const app = await launch()
    const open = (path: string) => sewall('open', path, `--user-data-dir=${file('user-data')}`)

    await test.step('a session opens on its latest run, without its log', async () => {
      rmSync(log)
      await open(session)
      await expect(app.page.locator('[data-variable]')).toHaveCount(3)
      await app.menu('search')
      await expect.poll(async () => (await app.call('loadSession', undefined)).runs).toHaveLength(3)
      expect(await app.titles()).toEqual(['trials – Sewall'])
    })

    await test.step('while it is open, the command can read it but not write it', async () => {
      const refused = await sewall(
        'search',
        file('more.csv', simulatedLog(4, 50)),
        '--session',
        session,
      ).catch((error) => error)
      expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('is open in another Sewall') })
      expect(JSON.parse((await sewall('export', session, '--format', 'json')).stdout).variables).toHaveLength(
        3,
      )
    })

    await test.step('a data file gets a new window, and a preview', async () => {
      const page = await app.newWindow(() => open(file('more.csv')))
      await expect(page.getByRole('dialog')).toContainText('more.csv')
    })
  },
)

test('a session of the first format shows its models and its comparison', async ({ launch, file }) => {
  const app = await launch(file('old.sewall', readFileSync(join(ROOT, 'test/fixtures/format-1.sewall'))))
  await expect(app.page.getByRole('heading', { name: 'Our best' })).toBeVisible()
  await expect(app.page.locator('[data-variable]')).toHaveCount(6)
  await app.menu('compare')
  await expect(app.page.locator('[data-variable=finishTime]')).toHaveCount(3)
})

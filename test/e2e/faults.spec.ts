import { copyFileSync, readFileSync, renameSync, truncateSync } from 'node:fs'
import { readRun, recordRun } from '#main/session/record.ts'
import { analysed, integrityOf, simulatedLog, withSqlite } from '../support/sessions.ts'
import { type App, ELECTRON_ONLY, expect, test } from './support.ts'

const runCount = async (app: App) => (await app.call('loadSession', undefined)).runs.length

async function expectSearchWorks(app: App) {
  const before = await runCount(app)
  await app.page.getByRole('button', { name: 'Search', exact: true }).click()
  await expect.poll(() => runCount(app)).toBe(before + 1)
}

async function enginePid(app: App) {
  const find = () =>
    app.inMain(
      ({ app: electron }) => electron.getAppMetrics().find(({ name }) => name === 'Sewall engine')?.pid,
    )
  await expect.poll(find).toBeDefined()
  return (await find())!
}

/** Starts a search that would go on for hours, beside the session's own. */
async function startEndlessSearch(app: App) {
  const { token } = await app.call('offerText', { name: 'wide.csv', text: simulatedLog(40, 200) })
  const { sourceId } = await app.call('importFiles', { jobId: 'wide', tokens: [token], options: {} })
  await app.page.evaluate('sewall.listen((event) => (document.body.dataset.progress = event.jobId))')
  const request = {
    data: { sourceId, settings: {}, knowledge: [] },
    options: { method: 'order', restarts: 1e6, top: 1 },
  }
  const outcome = app.call('search', { jobId: 'endless', request } as never).catch((error: Error) => error)
  expect(await Promise.race([app.page.locator('[data-progress=endless]').waitFor(), outcome])).toBeUndefined()
  await app.page.evaluate('delete document.body.dataset.progress')
  return { outcome }
}

test('the window outlives its engine', ELECTRON_ONLY, async ({ launch, file }) => {
  await recordRun(file('study.sewall'), await analysed())
  const app = await launch(file('study.sewall'))

  await test.step('a stopped search is kept as a run', async () => {
    const { outcome } = await startEndlessSearch(app)
    await app.call('stop', { jobId: 'endless' })
    expect(await outcome).toMatchObject({ id: 2, search: { stopped: true } })
  })

  await test.step('the engine is killed during a search', async () => {
    const { outcome } = await startEndlessSearch(app)
    process.kill(await enginePid(app), 'SIGKILL')
    expect(String(await outcome)).toContain('The engine stopped unexpectedly')
    await expectSearchWorks(app)
  })

  await test.step('the engine runs out of memory during an import', async () => {
    // The next engine gets a small heap, which a million distinct texts overflow.
    await app.inMain(({ utilityProcess }) => {
      const { fork } = utilityProcess
      utilityProcess.fork = (path, args, options) =>
        fork(path, args, { ...options, execArgv: ['--js-flags=--max-old-space-size=48'] })
    })
    const { outcome } = await startEndlessSearch(app)
    process.kill(await enginePid(app), 'SIGKILL')
    await outcome
    const text = `id,x\n${Array.from({ length: 1_000_000 }, (_, row) => `a-rather-long-name-for-run-${row},1`).join('\n')}`
    await app.chooseFiles(file('texts.csv', text))
    await app.page.evaluate(
      "sewall.listen((event) => event.kind === 'files' && (globalThis.token = event.files[0].token))",
    )
    await app.call('open', {})
    const tokens = [await app.page.evaluate<string>('token')]
    await expect(app.call('importFiles', { jobId: 'texts', tokens, options: {} })).rejects.toThrow(
      /memory. Your session is safe/,
    )
    await app.page.keyboard.press('Escape')
    await expectSearchWorks(app)
  })

  await test.step('the whole app is killed during a search', async () => {
    await startEndlessSearch(app)
    await app.kill()
    expect(integrityOf(file('study.sewall'))).toBe('ok')
    expect((await readRun(file('study.sewall'))).run.id).toBe(4)
  })
})

test(
  'files that cannot be opened or written end in a message, and nothing is lost',
  ELECTRON_ONLY,
  async ({ launch, file }) => {
    const path = file('study.sewall')
    await recordRun(path, await analysed())
    for (const name of ['cut', 'newer']) copyFileSync(path, file(`${name}.sewall`))
    truncateSync(file('cut.sewall'), 50_000)
    withSqlite(file('newer.sewall'), (database) => database.pragma('user_version = 99'))
    withSqlite(file('theirs.sewall'), (database) => database.exec('CREATE TABLE songs (title)'))
    const app = await launch(file('cut.sewall'))
    const alert = app.page.getByRole('alert')
    await expect(alert).toContainText('"cut.sewall" is damaged')

    for (const [name, message] of [
      ['newer', 'saved by a newer Sewall'],
      ['theirs', "another program's database"],
    ]) {
      const before = readFileSync(file(`${name}.sewall`))
      await app.open(file(`${name}.sewall`))
      await expect(alert).toContainText(message)
      expect(readFileSync(file(`${name}.sewall`)).equals(before)).toBe(true)
    }

    await test.step('an export cannot replace the open session', async () => {
      await app.open(path)
      await app.page.locator('[data-variable]').first().waitFor()
      await app.chooseSavePath(path)
      await expect(app.call('saveFile', { name: 'table.csv', content: 'a' })).rejects.toThrow(
        'is open in another',
      )
    })

    await test.step('a change that cannot be saved is shown so, and closing offers to save it elsewhere', async () => {
      renameSync(path, file('moved.sewall'))
      await app.menu('lab')
      await expect(alert).toContainText('Not saved')
      const close = () => app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close())
      await close()
      expect(await app.titles()).toHaveLength(1)
      await app.chooseSavePath(file('rescued.sewall'))
      await app.answerMessages('Save As…')
      await Promise.all([app.electron.waitForEvent('close'), close()])
      expect(await readRun(file('rescued.sewall'))).toMatchObject({
        run: { id: 1 },
        workspace: { view: { page: 'lab' } },
      })
    })
  },
)

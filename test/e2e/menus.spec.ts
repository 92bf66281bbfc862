import { mkdirSync, readFileSync, rmSync } from 'node:fs'
import type { Bridge } from '#shared/tasks/protocol.ts'
import { type App, ELECTRON_ONLY, expect, ROOT, test } from './support.ts'

/** A key as the system delivers it, which unlike Playwright's own reaches the native menu. */
async function pressShortcut(app: App, keyCode: string, ...extra: 'shift'[]) {
  await app.inMain(
    ({ BrowserWindow }, key) => {
      const [{ webContents }] = BrowserWindow.getAllWindows()
      const modifiers = [process.platform === 'darwin' ? 'meta' : 'control', ...key.extra] as const
      for (const type of ['keyDown', 'keyUp'] as const)
        webContents.sendInputEvent({ type, keyCode: key.keyCode, modifiers: [...modifiers] })
    },
    { keyCode, extra },
  )
}

test('shortcuts, undo and redo, the clipboard, files and PDF', ELECTRON_ONLY, async ({ launch, file }) => {
  const app = await launch()
  const { page } = app
  await app.openSample()
  const redo = () =>
    process.platform === 'win32' ? pressShortcut(app, 'y') : pressShortcut(app, 'z', 'shift')

  await test.step('shortcuts change the page', async () => {
    for (const [key, name] of [
      ['1', 'Data'],
      ['2', 'Knowledge'],
      ['4', 'Compare'],
      ['5', 'Lab'],
      ['3', 'Models'],
    ]) {
      await pressShortcut(app, key)
      await expect(page.getByRole('main', { name })).toBeVisible()
    }
  })

  await test.step('in a text field, Undo and Redo act on the text alone', async () => {
    await pressShortcut(app, 'f')
    const field = page.getByLabel('Find a variable').and(page.locator('input'))
    await field.pressSequentially('w')
    for (const [action, text] of [
      [() => app.menu('undo'), ''],
      [() => app.menu('redo'), 'w'],
      [() => pressShortcut(app, 'z'), ''],
      [redo, 'w'],
    ] as const) {
      await action()
      await expect(field).toHaveValue(text)
    }
    await field.blur()
  })

  await test.step('elsewhere they act on the workspace', async () => {
    await pressShortcut(app, 'z')
    await expect(page.getByRole('heading', { name: 'Try a sample' })).toBeVisible()
    await redo()
    await expect(page.locator('[data-variable=finishTime]')).toBeVisible()
  })

  await test.step('shortcuts search, open, save and export, and the dialogs suggest names', async () => {
    await pressShortcut(app, 'Enter')
    await expect(page.getByText(/^Run 2/)).toBeVisible()
    const asked = await app.electron.evaluateHandle(({ dialog }) => {
      const names: string[] = []
      const cancel = (name: string) => (names.push(name), { canceled: true, filePaths: [], filePath: '' })
      dialog.showOpenDialog = async () => cancel('open')
      dialog.showSaveDialog = async (...args: unknown[]) =>
        cancel((args.at(-1) as Electron.SaveDialogOptions).defaultPath!.split(/[\\/]/).at(-1)!)
      return names
    })
    const exporting = async (name: string) => {
      await pressShortcut(app, 'e')
      await page.getByRole('menuitem', { name, exact: true }).click()
    }
    const savingKnowledge = async () => {
      await pressShortcut(app, '2')
      await page.getByRole('button', { name: 'Sets' }).click()
      await page.getByRole('menuitem', { name: 'Rename…' }).click()
      await page.getByRole('textbox', { name: 'Name' }).fill('ours/theirs')
      await page.keyboard.press('Enter')
      await page.getByRole('button', { name: 'Save to a file' }).click()
      await page.getByRole('menuitem', { name: 'Sewall’s JSON…' }).click()
    }
    for (const [action, name] of [
      [() => pressShortcut(app, 'o'), /^open$/],
      [() => pressShortcut(app, 'i'), /^open$/],
      [() => pressShortcut(app, 's'), /^Fighting forest fires.*\.sewall$/],
      [() => pressShortcut(app, 's', 'shift'), /^Fighting forest fires.*\.sewall$/],
      [() => exporting('SVG…'), /^Fighting forest fires.* Model 1\.svg$/],
      [savingKnowledge, /^ours-theirs\.knowledge\.json$/],
    ] as const) {
      await asked.evaluate((names) => void names.splice(0))
      await action()
      await expect.poll(() => asked.jsonValue()).toEqual([expect.stringMatching(name)])
    }
    await pressShortcut(app, 'a', 'shift')
    await expect(page.getByRole('main', { name: 'Answers' })).toBeVisible()
  })

  await test.step('an error covers nothing, and goes by itself', async () => {
    await page.clock.install()
    await app.chooseFiles(file('model.txt', 'no model'))
    await pressShortcut(app, 'e')
    await page.getByRole('menuitem', { name: 'Import a model…' }).click()
    const error = page.getByRole('alert').filter({ hasText: 'model.txt' })
    const [below, main] = [await error.boundingBox(), await page.getByRole('main').boundingBox()]
    expect(below!.y).toBeGreaterThanOrEqual(main!.y + main!.height)
    await page.clock.fastForward(30_000)
    await expect(error).toHaveCount(0, { timeout: 2000 })
  })

  await test.step('text and pictures reach the clipboard', async () => {
    await app.call('copy', { text: 'a → b' })
    expect(await app.clipboardText()).toBe('a → b')
    const icon = [...readFileSync(`${ROOT}/resources/icon.png`)]
    await page.evaluate(
      (bytes) =>
        (globalThis as unknown as { sewall: Bridge }).sewall.call('copy', { png: Uint8Array.from(bytes) }),
      icon,
    )
    await app.inMain(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(
        "addEventListener('paste', (event) => { event.stopPropagation(); document.body.dataset.pasted = event.clipboardData.files[0].type }, true)",
      ),
    )
    await pressShortcut(app, 'v')
    await expect(page.locator('body')).toHaveAttribute('data-pasted', 'image/png')
  })

  await test.step('a file is read, and another replaced, where the user says', async () => {
    await app.chooseFiles(file('knowledge.json', '\ufeff{}'))
    expect(await app.call('openText', { title: 'Knowledge' })).toEqual({ name: 'knowledge.json', text: '{}' })
    await app.chooseSavePath(file('table.csv', 'an older and longer table'))
    expect(await app.call('saveFile', { name: 'table.csv', content: 'a,b\n' })).toBe('table.csv')
    expect(readFileSync(file('table.csv'), 'utf8')).toBe('a,b\n')
  })

  await test.step('a PDF has the size that its page asks for', async () => {
    await app.chooseSavePath(file('figure.pdf'))
    await app.call('savePdf', {
      name: 'figure.pdf',
      html: '<style>@page { size: 5in 2in }</style><p>A figure',
    })
    expect(readFileSync(file('figure.pdf'), 'latin1')).toMatch(/^%PDF[^]*MediaBox \[0 0 360 144\]/)
    expect(await app.titles()).toHaveLength(1)
  })

  await test.step('a dropped file is offered for import', async () => {
    const devtools = await page.context().newCDPSession(page)
    const data = { items: [], files: [file('dropped.csv', 'a,b\n1,2\n3,5\n')], dragOperationsMask: 1 }
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await devtools.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data })
    await expect(page.getByRole('dialog')).toContainText('dropped.csv')
  })
})

test(
  'dialogs start in the folder last used, after a restart too',
  ELECTRON_ONLY,
  async ({ launch, file }) => {
    for (const folder of ['logs', 'beliefs', 'reports']) mkdirSync(file(folder))
    /** Where an open dialog and a save dialog start. */
    const starts = async (app: App) => {
      const seen = await app.electron.evaluateHandle(({ dialog }) => {
        const paths: unknown[] = []
        dialog.showOpenDialog = dialog.showSaveDialog = async (...args: unknown[]) => {
          paths.push((args.at(-1) as Electron.OpenDialogOptions).defaultPath)
          return { canceled: true, filePaths: [], filePath: '' }
        }
        return paths
      })
      await app.call('open', {})
      await app.call('saveFile', { name: 'table.csv', content: '' })
      return seen.jsonValue()
    }
    const within = (folder: string) => [file(folder), file(`${folder}/table.csv`)]

    let app = await launch(file('logs/log.csv', 'a,b\n1,2\n3,5\n'))
    expect(await starts(app)).toEqual(within('logs'))
    await app.chooseFiles(file('beliefs/known.json', '{}'))
    await app.call('openText', { title: 'Knowledge' })
    expect(await starts(app)).toEqual(within('beliefs'))
    await app.chooseSavePath(file('reports/table.csv'))
    await app.call('saveFile', { name: 'table.csv', content: 'a' })
    await app.quit()

    app = await launch()
    expect(await starts(app)).toEqual(within('reports'))
    rmSync(file('reports'), { recursive: true })
    expect(await starts(app)).toEqual([undefined, 'table.csv'])
  },
)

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
      ['2', 'Knowledge'],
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

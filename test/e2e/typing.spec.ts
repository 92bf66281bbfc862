import type { Page } from '@playwright/test'
import { readRun, recordRun } from '#main/session/record.ts'
import { analysed } from '../support/sessions.ts'
import { type App, ELECTRON_ONLY, expect, test } from './support.ts'

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
const status = (page: Page) => page.locator('[data-saving]')

async function typeColumnName(app: App, column: string, name: string) {
  await app.menu('data')
  await app.page.getByRole('main', { name: 'Data' }).getByRole('button', { name: column }).click()
  await app.page.getByRole('tabpanel', { name: 'Column', exact: true }).getByLabel(/^Name/).fill(name)
}

test('what is typed is saved, or the bar says that it is not', async ({ launch, file }) => {
  const path = file('study.sewall')
  await recordRun(path, await analysed())
  const app = await launch(path)
  const { page } = app
  const onDisk = async () => {
    await expect(status(page)).toHaveText('Saved')
    return (await readRun(path)).workspace
  }

  await test.step('a note on a model is saved key by key, outlives Escape, and is one step to undo', async () => {
    await button(page, 'Name and note').click()
    await page.getByLabel('Name', { exact: true }).pressSequentially('Our best')
    await page.getByLabel('Note', { exact: true }).pressSequentially('Ask the\ncrew')
    expect((await onDisk()).contents.labels).toMatchObject([{ name: 'Our best', note: 'Ask the\ncrew' }])
    await page.keyboard.press('Escape')
    await expect(page.getByRole('complementary')).toContainText('Ask the crew')
    await button(page, 'Undo label a model').click()
    await expect(page.getByRole('complementary')).not.toContainText('Ask')
    await expect(page.getByRole('heading', { name: 'Our best' })).toBeVisible()
    await button(page, 'Redo label a model').click()
    await expect(page.getByRole('complementary')).toContainText('Ask the crew')
  })

  await test.step('a number outlives the closing of its form', async () => {
    await button(page, 'Search settings').click()
    await page.getByLabel('Seed').fill('77')
    await expect(status(page)).toHaveText('Editing…')
    await page.keyboard.press('Escape')
    expect((await onDisk()).view.options.seed).toBe(77)
    await button(page, 'Search settings').click()
    await page.getByLabel('Seed').fill('7,5')
    await page.keyboard.press('Escape')
    await expect(page.getByText('Seed is unchanged. It must be a whole number.')).toBeVisible()
  })

  await test.step('a note on a belief', async () => {
    await app.menu('knowledge')
    await page.getByRole('tab', { name: 'List' }).click()
    const note = page.getByLabel(/^Note on:/).first()
    await note.fill('Unique')
    await page.getByLabel('Filter the beliefs').fill('unique')
    await note.clear()
    await note.pressSequentially('By design ')
    await page.keyboard.press('Escape')
    await expect(note).toHaveValue('By design')
    expect((await onDisk()).contents.knowledgeSets[0].constraints[0].note).toBe('By design')
  })

  await test.step('a form with a note in it waits for its own buttons', async () => {
    await button(page, 'Edit').first().click()
    await page.getByLabel('Note', { exact: true }).fill('By the protocol')
    await page.keyboard.press('Escape')
    for (const command of ['models', 'search', 'save']) await app.menu(command)
    await expect(page.getByText('Finish or cancel it first')).toBeVisible()
    await app.screenshot('held-form')
    await expect(status(page)).toHaveText('Editing…')
    await button(page, 'Save').click()
    expect((await onDisk()).contents.knowledgeSets[0].constraints[0].note).toBe('By the protocol')
  })

  await test.step('a column’s name waits until it is whole, and Save or another page finishes it', async () => {
    const renames = async () =>
      (await onDisk()).contents.dataSets[0].settings.columns.map(({ rename }) => rename)
    await typeColumnName(app, 'windSpeed', 'wind')
    await expect(status(page)).toHaveText('Editing…')
    await app.menu('save')
    expect(await renames()).toContain('wind')
    await typeColumnName(app, 'fireline', 'line')
    await app.menu('lab')
    expect(await renames()).toContain('line')
  })
})

test(
  'closing the window, or quitting, keeps what is being typed',
  ELECTRON_ONLY,
  async ({ launch, file }) => {
    const path = file('study.sewall')
    await recordRun(path, await analysed())
    const closing = await launch(path)
    await typeColumnName(closing, 'windSpeed', 'wind')
    await Promise.all([
      closing.electron.waitForEvent('close'),
      closing.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close()),
    ])
    const quitting = await launch(path)
    await test.step('a dialog with words in it is asked about', async () => {
      await quitting.menu('knowledge')
      await button(quitting.page, 'Add a belief').click()
      await quitting.page.getByLabel('Note', { exact: true }).fill('Half a thought')
      await expect(status(quitting.page)).toHaveText('Editing…')
      const asked = await quitting.inMain(
        ({ BrowserWindow, dialog }) =>
          new Promise((resolve) => {
            dialog.showMessageBox = async (...args: unknown[]) => {
              resolve((args.at(-1) as Electron.MessageBoxOptions).message)
              return { response: 1, checkboxChecked: false }
            }
            BrowserWindow.getAllWindows()[0].close()
          }),
      )
      expect(asked).toContain('not saved')
      await button(quitting.page, 'Cancel').click()
    })
    await typeColumnName(quitting, 'fireline', 'line')
    await quitting.quit()
    const { columns } = (await readRun(path)).workspace.contents.dataSets[0].settings
    expect(columns.flatMap(({ rename }) => rename ?? [])).toEqual(['wind', 'line'])
  },
)

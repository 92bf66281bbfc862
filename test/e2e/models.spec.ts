import type { Page } from '@playwright/test'
import { expect, test } from './support.ts'

const cards = (page: Page) => page.getByRole('list', { name: 'Ranked models' }).getByRole('listitem')

async function searchWith(page: Page, method: string) {
  await page.getByRole('button', { name: 'Search settings' }).click()
  await page.getByLabel('Method').selectOption(method)
  await page.getByRole('button', { name: 'Search with these settings' }).click()
}

test('a sample opens on its ranked models, which can be labelled, explored and run again', async ({
  launch,
}) => {
  const app = await launch()
  const { page } = app
  const runs = page.getByRole('list', { name: 'Runs' }).getByRole('listitem')
  await app.screenshot('welcome')
  await app.expectAccessible()

  await page.getByRole('button', { name: /fire/i }).dblclick()
  await expect(cards(page)).toHaveCount(10)
  await expect(page.getByLabel('Data set', { exact: true })).toHaveCount(0)
  await app.screenshot('models')
  await app.expectAccessible()

  await test.step('a contradicted belief is in view until it is put away', async () => {
    const note = page.getByRole('note').filter({ hasText: /windSpeed.*thinkSpeed/ })
    await expect(note).toBeVisible()
    await note.getByRole('button', { name: 'Put this note away' }).click()
    await expect(note).toHaveCount(0)
  })

  await test.step('name, star and annotate', async () => {
    await cards(page).nth(1).getByRole('button').click()
    await page.getByRole('button', { name: 'Star', exact: true }).click()
    await page.getByRole('button', { name: 'Name and note' }).click()
    await page.getByLabel('Name', { exact: true }).fill('<b>Ours</b>')
    await page.getByLabel('Note', { exact: true }).fill('Fits the field reports.')
    await page.keyboard.press('Escape')
    await expect(cards(page).nth(1)).toContainText('<b>Ours</b>')
    await expect(cards(page).nth(1).getByRole('img', { name: 'Starred' })).toBeVisible()
    await expect(page.getByRole('complementary')).toContainText('Fits the field reports.')
  })

  await test.step('undoing a drawn model takes it out of the comparison', async () => {
    await page.getByRole('button', { name: 'Edit a copy' }).click()
    await page.getByRole('checkbox', { name: 'Compare My model 1' }).press('Space')
    await expect(page.locator('.rail-count')).toHaveText('1')
    await page.getByRole('button', { name: 'Undo add a model' }).click()
    await expect(page.locator('.rail-count')).toHaveCount(0)
  })

  await test.step('the explored models of best-first sort, and show their steps', async () => {
    await searchWith(page, 'best-first')
    await expect(page.getByText(/^Run 2/)).toBeVisible()
    await page.getByRole('tab', { name: 'Explored models' }).click()
    const table = page.getByRole('grid', { name: 'Explored models' })
    await expect(page.getByRole('list', { name: 'Steps to this model' })).toContainText('Start')
    await app.screenshot('explored')
    await app.expectAccessible()
    expect(Number(await table.getAttribute('aria-rowcount'))).toBeGreaterThan(100)
    expect(await table.getByRole('row').count()).toBeLessThan(40)
    await table.getByRole('button', { name: 'Found' }).click()
    await expect(table.getByRole('row').nth(1).getByRole('gridcell').first()).toHaveText('1')
    await table.getByRole('row').nth(3).click()
    await table.press('ArrowDown')
    await expect(page.getByRole('heading', { name: 'Explored model 4' })).toBeVisible()
  })

  await test.step('a run keeps its knowledge, and gives the same result again', async () => {
    await page.getByRole('tab', { name: 'Runs' }).click()
    await page.getByRole('button', { name: /^Run 1/ }).click()
    await expect(page.getByRole('tabpanel').first()).toContainText('independent')
    await app.screenshot('runs')
    await app.expectAccessible()
    await page.getByRole('button', { name: 'Run again' }).click()
    await expect(page.getByText(/^Run 3/)).toBeVisible()
    const [first, again] = await Promise.all([1, 3].map((runId) => app.call('loadRun', { runId })))
    expect(again.models).toEqual(first.models)

    await page.getByRole('tab', { name: 'Runs' }).click()
    await page.getByRole('button', { name: 'Delete…' }).click()
    await page.getByRole('button', { name: 'Delete', exact: true }).dblclick()
    await expect(runs).toHaveCount(2)
    await expect(page.getByRole('alert')).toHaveCount(0)
  })

  await test.step('a double click searches once, and the spare runs go together', async () => {
    await page.getByRole('button', { name: 'Search', exact: true }).dblclick()
    await expect(page.getByText(/^Run [34] ·/)).toBeVisible()
    await page.getByRole('tab', { name: 'Runs' }).click()
    await expect(runs).toHaveCount(3)
    await expect(page.getByText('Stopped early')).toHaveCount(0)
    await page.getByRole('button', { name: 'Delete the others…' }).click()
    await page.getByRole('button', { name: 'Delete', exact: true }).click()
    // Run 1 has the starred model.
    await expect(runs).toHaveText([/^Run [34]/, /^Run 1/])
  })
})

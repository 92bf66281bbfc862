import { expect, test } from './support.ts'

test('best-first searches with the preset, the weights and the stopping rule that the user sets', async ({
  launch,
}) => {
  const app = await launch()
  const { page } = app
  await app.openSample()
  await page.getByRole('button', { name: 'Search settings' }).click()
  await page.getByLabel('Method').selectOption('best-first')
  await page.getByLabel('Preset').selectOption('flat')

  await page.getByText('When to stop').click()
  await page.getByLabel('Models in all').fill('40')
  await page.keyboard.press('Tab')
  await page.getByText('Weights of a model').click()
  await expect(page.getByLabel('Weight of Parsimony')).toHaveValue('1')
  await page.getByLabel('Weight of Size').fill('0.002')
  await page.keyboard.press('Tab')
  await expect(page.getByLabel('Preset')).toHaveValue('')
  await app.screenshot('best-first-settings')
  await app.expectAccessible()

  await page.getByRole('button', { name: 'Search with these settings' }).click()
  await expect(page.getByText(/^Run 2/)).toBeVisible()
  const { request, search, models } = await app.call('loadRun', { runId: 2 })
  expect(request.options.bestFirst).toMatchObject({ preset: 'flat', weights: { size: 0.002 } })
  expect(search.explored).toBe(40)
  const effects = models[0].arcs.filter(({ kind }) => kind === 'cause').map(({ to }) => to)
  expect(new Set(effects)).toEqual(new Set(['finishTime']))
})

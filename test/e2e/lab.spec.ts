import { readFileSync } from 'node:fs'
import { expect, test } from './support.ts'

test('the Lab simulates, scores and runs a study, starting from an empty session', async ({
  launch,
  file,
}) => {
  const app = await launch()
  const { page } = app
  const fill = async (label: string, value: string) => {
    await page.getByRole('textbox', { name: label, exact: true }).fill(value)
    await page.keyboard.press('Enter')
  }
  const stat = (label: string) => page.locator('.stats > div', { hasText: label }).locator('dd')
  await app.menu('lab')

  await test.step('a study runs beside the paper’s figures, and can be stopped', async () => {
    await page.getByRole('tab', { name: 'Studies' }).click()
    await fill('Seeds', '50')
    await page.getByRole('button', { name: 'Run the study' }).click()
    await expect(page.getByText(/^[1-9][\d,]* of [\d,]+ searches$/)).toBeVisible()
    await page.getByRole('button', { name: 'Stop the trials' }).click()
    await expect(page.getByText(/^Stopped after/)).toBeVisible()
    await app.screenshot('lab-study-stopped')

    await page.getByLabel('Study', { exact: true }).selectOption('hidden-causes')
    await fill('Seeds', '1')
    for (const method of ['auto', 'exact', 'order', 'best-first'])
      await page.getByRole('group', { name: 'Methods' }).getByText(method, { exact: true }).click()
    await page.getByRole('button', { name: 'Run the study' }).click()
    const table = page.getByRole('table', { name: 'Causes of the outcome' })
    await expect(table.getByRole('row', { name: /^fbd/ })).toContainText(/9\d\.\d%/)
    await expect(table.getByRole('row', { name: /^1994 paper: fbd/ })).toContainText('88%82%')
    await app.expectAccessible()
    await app.screenshot('lab-study')
    await page.getByRole('button', { name: 'Copy the table' }).first().click()
    await page.getByRole('menuitem', { name: 'Copy as Markdown' }).click()
    await expect.poll(() => app.clipboardText()).toContain('| 1994 paper: fbd | 88% | 82% |')
  })

  await test.step('a refusal shows beside its settings', async () => {
    await page.getByRole('tab', { name: 'Simulate' }).click()
    await page.getByText('Exactly the model’s correlations').click()
    await fill('Rows', '4')
    await page.getByRole('button', { name: 'Simulate and open' }).click()
    await expect(page.getByRole('alert')).toContainText('at least 7 rows')
  })

  await test.step('simulated data open with their truth, which a search of exact data recovers', async () => {
    await fill('Rows', '5000')
    await fill('Seed', '3')
    await expect(page.getByLabel('The true model')).toContainText('X5')
    await app.expectAccessible()
    await app.screenshot('lab-simulate')
    await page.getByRole('button', { name: 'Simulate and open' }).click()
    await expect(page.getByRole('definition').filter({ hasText: '5,000' }).first()).toBeVisible()
    await app.menu('search')
    await expect(page.getByRole('tab', { name: 'Explored models' })).toBeVisible()
    await app.menu('lab')
    await page.getByRole('tab', { name: 'Score against the truth' }).click()
    await expect(stat('Class distance')).toHaveText('0')
    await app.expectAccessible()
    await app.screenshot('lab-score')
    await app.chooseSavePath(file('true.json'))
    await page.getByRole('button', { name: 'Export', exact: true }).click()
    await page.getByRole('menuitem', { name: 'The true model' }).click()
    await page.getByRole('menuitem', { name: 'Sewall JSON…' }).click()
    await expect(page.getByRole('status').filter({ hasText: 'true.json' })).toBeVisible()
    expect(Object.keys(JSON.parse(readFileSync(file('true.json'), 'utf8')))).toEqual(['variables', 'arcs'])
  })

  await test.step('a found model does not replace the truth unasked', async () => {
    await page.getByRole('button', { name: 'Take this model as the truth' }).dblclick()
    await page
      .getByRole('dialog', { name: 'Replace the true model?' })
      .getByRole('button', { name: 'Cancel' })
      .click()
    await expect(page.getByRole('button', { name: 'Undo set the true model' })).toHaveCount(0)
  })

  await test.step('another truth comes from a file, and undo brings the first back', async () => {
    await app.chooseFiles(file('truth.txt', 'Y ~ X1 + X2 + X3 + X4 + X5'))
    await page.getByRole('button', { name: 'Open a model file…' }).click()
    await expect(stat('Class distance')).not.toHaveText('0')
    await expect(page.getByText('Missed:')).toBeVisible()
    await app.menu('undo')
    await expect(stat('Class distance')).toHaveText('0')
  })
})

test('a sample gives recovery curves, and FBD’s threshold redraws its model', async ({ launch }) => {
  const app = await launch()
  const { page } = app
  await app.openSample()

  await test.step('recovery curves rise with the number of runs', async () => {
    await app.menu('lab')
    await page.getByRole('tab', { name: 'How many runs do I need?' }).click()
    await page.getByLabel('Numbers of runs').fill('20, 50, 100, 200, 1000')
    await page.getByRole('textbox', { name: 'Simulated logs of each size' }).fill('12')
    await page.keyboard.press('Enter')
    await page.getByRole('button', { name: 'Run the trials' }).click()
    await expect(page.getByRole('img', { name: /^How often/ })).toHaveCount(8, { timeout: 20_000 })
    const cells = page.getByRole('row', { name: /^plans → finishTime/ }).getByRole('cell')
    await expect(cells.nth(0)).not.toHaveText('100%')
    await expect(cells.nth(4)).toHaveText('100%')
    await app.expectAccessible()
    await app.screenshot('lab-runs')
    await page.getByRole('button', { name: 'Search settings' }).click()
    await page.getByLabel('Method').selectOption('stepwise')
    await page.keyboard.press('Escape')
    await expect(page.getByText('current search settings: Stepwise regression')).toBeVisible()
    await expect(page.getByRole('img', { name: /^How often/ })).toHaveCount(0)
  })

  await test.step('a fitted model can be simulated with a variable left out', async () => {
    await page.getByRole('tab', { name: 'Simulate' }).click()
    await page.getByRole('radio', { name: 'One of mine' }).click()
    await page.getByRole('group', { name: 'Leave unmeasured' }).getByText('windSpeed').click()
    await expect(page.getByText('windSpeed will be left out of the log.')).toBeVisible()
    await app.screenshot('lab-simulate-fitted')
  })

  await test.step('the slider changes FBD’s choices without a new run', async () => {
    await page.getByRole('button', { name: 'Search settings' }).click()
    await page.getByLabel('Method').selectOption('fbd')
    await expect(page.getByRole('textbox', { name: 'Threshold on |ω|' })).toHaveAttribute(
      'placeholder',
      'By clustering',
    )
    await page.getByRole('button', { name: 'Search with these settings' }).click()
    await page.getByRole('tab', { name: 'FBD’s choices' }).click()
    const plans = page
      .getByRole('table', { name: 'Causes of finishTime' })
      .getByRole('row', { name: /^plans/ })
    const arc = page.getByLabel('FBD’s model at this threshold').getByLabel(/^plans → finishTime/)
    await expect(plans).toContainText('over the threshold')
    await expect(arc).toHaveCount(0)
    await app.expectAccessible()
    await app.screenshot('fbd')
    await page.getByRole('slider', { name: 'Threshold on |ω|' }).fill('0.8')
    await expect(plans).toContainText('Kept')
    await expect(arc).toHaveCount(1)
    expect((await app.call('loadSession', undefined)).runs).toHaveLength(2)
    await page.getByRole('button', { name: 'Keep as a run' }).click()
    await expect
      .poll(async () => (await app.call('loadSession', undefined)).runs.at(-1)!.request.options.fbd.threshold)
      .toBe(0.8)
  })
})

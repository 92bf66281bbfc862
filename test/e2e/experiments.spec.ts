import { existsSync, readFileSync } from 'node:fs'
import type { Page } from '@playwright/test'
import { parseModel } from '#shared/present/formats/model-file.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { csvOf, tableOf } from '../support/tables.ts'
import { type App, expect, test } from './support.ts'

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true })
const note = (page: Page, text: string | RegExp) => page.getByRole('note').filter({ hasText: text })

async function choose(app: App, item: string) {
  await app.menu('export')
  await app.page
    .getByRole('menuitem', { name: item, exact: true })
    .and(app.page.locator(':not([aria-disabled])'))
    .click()
}

test('the sweep shows its sweet spot, and every result can be taken out', async ({ launch, file }) => {
  const app = await launch()
  const { page } = app
  await page.getByRole('button', { name: /hyperparameter sweep/ }).click()
  const saved = async (item: string, name: string) => {
    await app.chooseSavePath(file(name))
    await choose(app, item)
    await expect.poll(() => existsSync(file(name))).toBe(true)
    return readFileSync(file(name))
  }

  await test.step('the inspector draws the curve and the interaction', async () => {
    await page.getByRole('button', { name: /^learningRate → trainLoss.*curved/ }).press('Enter')
    await expect(
      page.getByRole('img', { name: /^trainLoss against learningRate. lowest \S+ at learningRate = 0\.001/ }),
    ).toBeVisible()
    await app.screenshot('response-curve')
    await app.expectAccessible()
    await page.getByRole('button', { name: /^dropout → validationLoss/ }).press('Enter')
    await expect(
      page.getByRole('img', {
        name: /^validationLoss against dropout.* is large: lowest \S+ at dropout = 0\.4.* is small: lowest \S+ at dropout = 0,/,
      }),
    ).toBeVisible()
    await app.screenshot('interaction')
  })

  await test.step('the diagram leaves as SVG, PNG and PDF, and by the clipboard', async () => {
    await button(page, 'Export').click()
    await app.screenshot('export-menu')
    await app.expectAccessible()
    await page.keyboard.press('Escape')
    expect(String(await saved('SVG…', 'diagram.svg'))).toMatch(/^<svg[^]*validationLoss/)
    const png = await saved('PNG…', 'diagram.png')
    expect(png.subarray(1, 4).toString()).toBe('PNG')
    const pdf = (await saved('PDF…', 'diagram.pdf')).toString('latin1')
    expect(pdf.match(/\/Type \/Page\b/g)).toHaveLength(1)
    await choose(app, 'Copy to the clipboard')
    await expect(page.getByText('The diagram is on the clipboard.')).toBeVisible()
  })

  await test.step('the report is HTML or PDF', async () => {
    const html = String(await saved('Report as HTML…', 'report.html'))
    expect(html).toContain('What drives validationLoss?')
    expect(html).toContain('configuration is the unit of evidence')
    const pdf = (await saved('Report as PDF…', 'report.pdf')).toString('latin1')
    expect(pdf.match(/\/Type \/Page\b/g)!.length).toBeGreaterThan(2)
  })

  await test.step('a table is previewed, copied and saved', async () => {
    await choose(app, 'Tables…')
    await expect(page.getByRole('dialog')).toContainText('log(learningRate)~1')
    await app.screenshot('export-table')
    await app.expectAccessible()
    await page.getByRole('radio', { name: 'LaTeX' }).click()
    await button(page, 'Copy').click()
    await expect.poll(() => app.clipboardText()).toContain('log(learningRate)\\textasciitilde{}1 &')
    await app.chooseSavePath(file('fit.csv'))
    await choose(app, 'Tables…')
    await page.getByLabel('Table', { exact: true }).selectOption('fit')
    await button(page, 'Save…').click()
    await expect(page.getByRole('dialog')).toBeHidden()
    expect(readFileSync(file('fit.csv'), 'utf8')).toContain('Rows,360')
  })

  await test.step('each model file holds the same model, and comes back as a drawn one', async () => {
    const arcsIn = (text: Buffer) =>
      parseModel(String(text))
        .model.arcs.map((arc) => JSON.stringify(arc))
        .sort()
    const arcs = arcsIn(await saved('Sewall JSON…', 'model.json'))
    expect(String(await saved('R script…', 'model.R'))).toContain('lmer(')
    expect(arcsIn(await saved('DAGitty…', 'model.dagitty'))).toEqual(arcs)
    expect(arcsIn(await saved('Tetrad…', 'model.txt'))).toEqual(arcs)
    expect(String(await saved('Graphviz DOT…', 'model.dot'))).toContain('"learningRate" -> "trainLoss"')

    await app.chooseFiles(file('latent.txt', 'f =~ trainLoss + validationLoss'))
    await choose(app, 'Import a model…')
    await expect(page.getByText(/latent\.txt: .*latent variable/)).toBeVisible()
    await app.chooseFiles(file('our theory.txt', 'validationLoss ~ dropout + workers + dropout:workers'))
    await choose(app, 'Import a model…')
    await expect(page.getByText(/Sewall added dropout ↔ workers/)).toBeVisible()
    await expect(page.locator('[data-variable]')).toHaveCount(3)
    expect(String(await saved('lavaan script…', 'theory.R'))).toContain('library(lavaan)')

    await page.locator('[data-variable=validationLoss]').press('Enter')
    await button(page, 'Change the equation').click()
    await button(page, 'Let Sewall choose the equations').click()
    await expect(page.locator('.equation-facts')).toContainText('an intercept for each configuration')
  })
})

test('a log of steps is reduced to runs, given a computed column, and its failures analysed', async ({
  launch,
  file,
}) => {
  const random = randomSource(3)
  const log = tableOf(480, (row) => {
    const run = Math.floor(row / 4)
    const [batch, workers] = [2 ** (4 + (run % 4)), 1 + (Math.floor(run / 4) % 3)]
    const failed = batch === 128 && run % 5 > 0
    const seconds = 20 - 3 * workers + random.normal()
    const loss = failed ? null : 3 - 0.5 * (row % 4) + 0.01 * batch + 0.1 * random.normal()
    return {
      run_id: `r${run}`,
      epoch: row % 4,
      'config.batch': batch,
      'config.workers': workers,
      seconds,
      loss,
    }
  })
  const app = await launch(file('steps.csv', csvOf(log)))
  const { page } = app
  await button(page, 'Import').click()

  await expect(note(page, 'the 480 rows come from 120 runs')).toBeVisible()
  await app.screenshot('design-notices')
  await button(page, 'Reduce to one row per run').click()
  await expect(page.getByLabel('One row per run', { exact: true })).toHaveValue('column:run_id')
  await page
    .getByRole('group', { name: 'The value that each run keeps' })
    .getByLabel('seconds')
    .selectOption('mean')

  await button(page, 'Add a computed column').click()
  await page.getByLabel('Name', { exact: true }).fill('speed')
  await page.getByLabel('Formula').fill('config.batch / secs')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('There is no column "secs"')
  await app.screenshot('computed-column')
  await app.expectAccessible()
  await page.getByLabel('Formula').fill('config.batch / seconds')
  await button(page, 'Add column').dblclick()
  await expect(button(page, 'Remove speed')).toHaveCount(1)
  await expect(note(page, 'is a definition, not a finding')).toBeVisible()
  await app.screenshot('design-panel')
  await app.expectAccessible()
  for (const [name, next] of [
    ['seconds', 'time'],
    ['time', 'wall time'],
  ]) {
    await button(page, new RegExp(`^${name} Number`)).click()
    await page.getByRole('textbox', { name: /^Name/ }).fill(next)
    await page.keyboard.press('Enter')
  }
  await expect(button(page, 'speed = config.batch / "wall time"')).toBeAttached()
  await page.getByRole('tab', { name: 'Data set' }).click()
  await button(page, 'Remove speed').click()

  await expect(note(page, '24 of the 30 where config.batch is 128')).toBeVisible()
  await button(page, 'Analyse “failed” as an outcome').click()
  await expect(page.getByLabel('Role of failed', { exact: true })).toHaveValue('outcome')
  await app.confirmRolesForDiagram()
  await expect(page.getByRole('button', { name: /^config.batch → failed/ })).toBeAttached()

  // The table counts the arcs that the diagram shows, and not those between terms.
  const drawn = await page.locator('.arc').count()
  await page.getByRole('tab', { name: 'Explored models' }).click()
  await expect(page.getByRole('row', { selected: true }).getByRole('gridcell').nth(2)).toHaveText(
    String(drawn),
  )
  await page.getByRole('tab', { name: 'Diagram' }).click()

  await app.menu('data')
  await page.getByText('Look for curves and interactions').click()
  await app.menu('models')
  await expect(page.getByRole('button', { name: /^config.batch → failed, \+/ })).toBeAttached()
})

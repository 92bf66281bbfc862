import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { randomSource } from '#shared/numeric/random.ts'
import { expect, test } from './support.ts'

/** A simulated sweep as a German spreadsheet would save it. */
function sweep(runs: number, first: number = 0): string {
  const random = randomSource(first)
  const rows = Array.from({ length: runs }, (_, at) => {
    const run = first + at
    const [size, load] = [run % 3, 1 + (Math.floor(run / 3) % 4)]
    const queue = 5 + load + random.normal()
    const latency = run === 7 ? 'timeout' : `${(20 + 3 * queue - 2 * size + random.normal()).toFixed(2)} ms`
    const heat = run === 2 ? -99 : (40 + random.normal()).toFixed(1)
    return [`run-${run}`, 2, ['small', 'medium', 'large'][size], load, heat, queue.toFixed(2), latency].join(
      ';',
    )
  })
  return `Sweep of May\n\nid;version;size;load;heat;queue;latency\n${rows.join('\n').replaceAll('.', ',')}\n`
}

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true })
const tab = (page: Page, name: string) => page.getByRole('tab', { name, exact: true }).click()
const column = (page: Page, name: string) => button(page, new RegExp(`^${name} `))
const stat = (page: Page, label: string) =>
  page.locator('.stats > div', { has: page.getByText(label, { exact: true }) }).locator('dd')
const role = (page: Page, name: string) => page.getByLabel(`Role of ${name}`, { exact: true })
const activeCell = (page: Page) => page.locator('[role=gridcell][aria-selected=true]')

async function fill(page: Page, label: string, text: string) {
  await page.getByLabel(label, { exact: true }).fill(text)
  await page.keyboard.press('Enter')
}

test('a log is previewed, adjusted, given roles and searched', async ({ launch, file }) => {
  const app = await launch(file('sweep.csv', sweep(120)))
  const { page } = app

  await test.step('the preview shows each guess', async () => {
    await expect(page.getByLabel('Separator')).toHaveValue(';')
    await expect(page.getByLabel('Decimal mark')).toHaveValue('comma')
    await expect(page.getByLabel('Header line')).toHaveValue('3')
    await expect(page.getByRole('dialog')).toContainText('"timeout" in row 8')
    await expect(page.getByRole('dialog')).toContainText('-99 lies far from the other values')
    await app.screenshot('import')
    await app.expectAccessible()
    await page.getByText('Keep codes such as −99 as numbers').click()
    await expect(page.getByRole('cell', { name: '-99' })).toBeVisible()
    await button(page, 'Import').click()
  })

  await test.step('roles are guessed, and a column that was set aside comes back', async () => {
    await expect(role(page, 'load')).toHaveValue('set')
    await expect(role(page, 'latency')).toHaveValue('outcome')
    await expect(page.getByRole('listitem').filter({ hasText: 'version' })).toContainText('constant')
    await app.screenshot('data-columns')
    await button(page, 'Bring back id').click()
    await expect(button(page, 'Bring back id')).toBeHidden()
    await app.menu('undo')
    await expect(button(page, 'Bring back id')).toBeVisible()
  })

  await test.step('missing codes, transforms and filters leave the original values', async () => {
    await column(page, 'heat').click()
    await page.getByLabel('Scale', { exact: true }).selectOption('log')
    await expect(page.getByRole('complementary')).toContainText('without a logarithm')
    await fill(page, 'Codes that mean missing', '-99')
    await expect(stat(page, 'Missing')).toHaveText('1')
    await expect(stat(page, 'Mean')).toHaveText(/^3\.6[89]/)
    await expect(page.getByRole('img', { name: 'Histogram of heat, before its scale' })).toContainText('40')
    await fill(page, 'From', '3,000')
    await expect(page.getByRole('alert')).toHaveText(/"3,000" may be 3000 or 3\./)
    await app.screenshot('data-mistyped')
    await fill(page, 'From', '2,5')
    await expect(page.getByLabel('From', { exact: true })).toHaveValue('2.5')
    await fill(page, 'From', '300e-1')
    await tab(page, 'Data set')
    await expect(stat(page, 'Rows kept')).toHaveText('119')
    await tab(page, 'Table')
    await expect(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '120')
    await page.getByRole('radio', { name: 'As read' }).click()
    await expect(page.getByRole('gridcell', { name: '-99' })).toBeVisible()
    await button(page, /^Remove the filter: heat is at least 30/).click()
    await tab(page, 'Columns')
  })

  await test.step('levels are ordered or picked', async () => {
    await column(page, 'size').click()
    await page.getByLabel('Type', { exact: true }).selectOption('level')
    await page.getByLabel('Level that counts as 1').selectOption('small')
    await expect(stat(page, 'Mean')).toHaveText('0.3333')
    await page.getByLabel('Type', { exact: true }).selectOption('ordered')
    const order = page.locator('ol.data-list > li')
    await expect(order).toHaveText(['small', 'medium', 'large'])
    for (const [level, expected] of [
      ['large', ['small', 'large', 'medium']],
      ['medium', ['small', 'medium', 'large']],
    ] as const) {
      await button(page, `Move ${level} up`).click()
      await expect(order).toHaveText([...expected])
    }
    await app.expectAccessible()
  })

  await test.step('an unreadable cell leads to its row', async () => {
    await column(page, 'latency').click()
    await button(page, 'Row 8').click()
    await expect(activeCell(page)).toHaveText('timeout')
    await app.screenshot('data-table')
    await app.expectAccessible()
  })

  await test.step('the heat map opens a scatter plot', async () => {
    await tab(page, 'Correlations')
    await expect(page.getByTitle('latency and queue')).toHaveText(/^0\.[89]/)
    await app.screenshot('data-correlations')
    await app.expectAccessible()
    await page.getByTitle('latency and queue').click()
    await expect(page.getByRole('dialog').locator('circle')).toHaveCount(119)
    await page.keyboard.press('Escape')
  })

  await test.step('knowledge follows a new name, and confirming searches', async () => {
    await tab(page, 'Columns')
    await role(page, 'latency').selectOption('measured')
    await expect(page.getByText('There is no outcome yet.')).toBeVisible()
    await app.screenshot('data-question')
    await page.getByLabel('Which column is the outcome?').selectOption('latency')
    await fill(page, 'Name', 'queue')
    await expect(page.getByRole('alert')).toContainText('Another column')
    await fill(page, 'Name', '<b>delay')
    await expect(role(page, '<b>delay')).toHaveValue('outcome')
    await app.confirmRolesForDiagram()
    await expect(
      page.getByRole('main', { name: 'Models' }).locator('svg text', { hasText: '<b>delay' }).first(),
    ).toBeVisible()
    const { workspace } = await app.call('loadSession', undefined)
    expect(workspace.contents.knowledgeSets[0].constraints).toEqual([
      { kind: 'outcome', variable: '<b>delay' },
      { kind: 'exogenous', variable: 'size' },
      { kind: 'exogenous', variable: 'load' },
    ])
  })

  await test.step('more runs are appended', async () => {
    await app.menu('data')
    await tab(page, 'Data set')
    await app.chooseFiles(file('more.csv', sweep(24, 120).replace('latency', '<b>delay')))
    await button(page, 'Add data').click()
    await page.getByRole('menuitem', { name: 'Append runs' }).click()
    await expect(page.getByLabel('Import as')).toHaveValue('append')
    await expect(page.getByRole('dialog')).toContainText('"<b>delay" is taken as the column')
    await app.screenshot('import-append')
    await button(page, 'Import').click()
    await expect(stat(page, 'Rows read')).toHaveText('144')
    await expect(role(page, '<b>delay')).toHaveValue('outcome')
  })
})

test('pasted text, a matrix and a workbook become data sets of one session', async ({ launch }) => {
  const app = await launch()
  const { page } = app

  await test.step('an ambiguous number is asked about', async () => {
    await page.getByText('What drives your outcome').click()
    await app.paste('a\tb\n1,234\t2\n17\t1\n2,500\t7\n')
    await expect(page.getByRole('alert')).toContainText('"1,234" in the column "a" is ambiguous')
    await expect(button(page, 'Import')).toBeDisabled()
    await page.getByLabel('Decimal mark').selectOption('point')
    await expect(page.getByRole('cell', { name: '2500' })).toBeVisible()
    await button(page, 'Import').click()
    await expect(stat(page, 'Rows read')).toHaveText('3')
  })

  await test.step('a matrix asks for its sample size, and says why it has no rows', async () => {
    await app.paste('x y z\n1\n.5 1\n.2 .4 1\n')
    await expect(page.getByRole('alert')).toContainText('sample size')
    await page.getByLabel('Sample size').fill('200')
    await page.getByLabel('Standard deviations').fill('2, 3, 4')
    await expect(page.getByRole('cell', { name: '4.8' })).toBeVisible()
    await button(page, 'Import').click()
    await expect(stat(page, 'Cases')).toHaveText('200')
    await tab(page, 'Table')
    await expect(page.getByText('No rows to show')).toBeVisible()
    await tab(page, 'Correlations')
    await page.getByTitle('z and y: 0.40').click()
    await expect(page.getByRole('dialog')).toContainText('no points to plot')
    await page.keyboard.press('Escape')
  })

  await test.step('a sheet is chosen, and a data set removed and brought back', async () => {
    await app.open(join(import.meta.dirname, '../main/files/fixtures/runs.xlsx'))
    await page.getByLabel('Sheet').selectOption('Correlations')
    await expect(page.getByLabel('Format')).toHaveValue('matrix')
    await page.getByLabel('Sheet').selectOption('Runs')
    await button(page, 'Import').click()
    const dataSets = page.getByRole('combobox', { name: 'Data set' }).getByRole('option')
    await expect(dataSets).toHaveText(['Pasted table', 'Pasted table (2)', 'runs, Runs'])
    await button(page, 'Remove this data set').click()
    await expect(dataSets).toHaveCount(2)
    await app.menu('undo')
    await expect(dataSets).toHaveCount(3)
  })
})

test('a million rows import, scroll and sort, and an import can be cancelled', async ({ launch, file }) => {
  const rows = Array.from({ length: 1_000_000 }, (_, row) => `${row / 2},${(row * 7919) % 1000}\n`)
  const app = await launch(file('long.csv', `half,rest\n${rows.join('')}`))
  const { page } = app
  await expect(page.getByText('previewed from the start')).toBeVisible()
  // Both presses happen in the page, so that the import cannot finish between them.
  await page.evaluate(async () => {
    const press = (name: string) =>
      [...document.querySelectorAll('button')].find((each) => each.textContent === name)!.click()
    press('Import')
    await new Promise((resolve) => setTimeout(resolve))
    press('Cancel')
  })
  await expect(page.getByText('previewed from the start')).toBeVisible()
  expect((await app.call('loadSession', undefined)).workspace.contents.dataSets).toEqual([])

  await button(page, 'Import').click()
  await expect(stat(page, 'Rows read')).toHaveText('1,000,000', { timeout: 30_000 })
  await tab(page, 'Table')
  const grid = page.getByRole('grid')
  await grid.evaluate((element) => element.scrollTo(0, element.scrollHeight))
  await expect(page.getByRole('rowheader', { name: '1,000,000' })).toBeInViewport()
  await fill(page, 'Go to row', '654321')
  await expect(activeCell(page)).toHaveText('327160')
  await grid.press('ArrowDown')
  await expect(activeCell(page)).toHaveText('327160.5')
  expect(await page.getByRole('row').count()).toBeLessThan(40)
  await page.getByRole('columnheader', { name: 'half' }).click()
  await grid.press('Enter')
  await grid.press('ArrowDown')
  await expect(activeCell(page)).toHaveText('499999.5')
  await button(page, 'Leave out row 1,000,000').click()
  await expect(stat(page, 'Rows kept')).toHaveText('999,999')
})

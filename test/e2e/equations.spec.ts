import { existsSync, readFileSync } from 'node:fs'
import type { Locator, Page } from '@playwright/test'
import { randomSource } from '#shared/numeric/random.ts'
import { csvOf, tableOf } from '../support/tables.ts'
import { expect, test } from './support.ts'

const button = (within: Page | Locator, name: string | RegExp) => within.getByRole('button', { name })

/** Simulated: latency is log-normal and least at a load of 5, it decides the route, and three runs hung. */
function serverLog(): string {
  const random = randomSource(7)
  return csvOf(
    tableOf(300, (row) => {
      const [load, cache] = [10 * random.uniform(), 4 * random.uniform()]
      const delay = 0.08 * (load - 5) ** 2 - 0.4 * cache + 0.2 * random.normal()
      const odds = [1, Math.exp(2.5 * delay), Math.exp(-2.5 * delay)]
      const draw = random.uniform() * (odds[0] + odds[1] + odds[2])
      const route = draw < odds[0] ? 'direct' : draw < odds[0] + odds[1] ? 'backup' : 'express'
      return { load, cache, latency: row % 100 === 40 ? 1e7 : 50 * Math.exp(delay), route }
    }),
  )
}

test('each variable shows its equation, and every choice can be overruled', async ({ launch, file }) => {
  const app = await launch(file('server.csv', serverLog()))
  const { page } = app
  const panel = page.getByRole('complementary', { name: 'Inspector' })
  const mark = (name: RegExp) => button(page.locator('.diagram'), name)
  const fact = (label: string) => panel.locator('.equation-facts > div', { hasText: label }).locator('dd')
  await page.getByRole('button', { name: 'Import', exact: true }).click()
  for (const [name, role] of Object.entries({
    load: 'set',
    cache: 'set',
    latency: 'measured',
    route: 'outcome',
  }))
    await page.getByLabel(`Role of ${name}`, { exact: true }).selectOption(role)
  await app.confirmRolesForDiagram()

  await test.step('the diagram marks scales and families, and the summary counts the wild runs', async () => {
    await expect(mark(/^latency, logarithmic scale, R² 0\.9/)).toBeVisible()
    await expect(mark(/^route, outcome, unordered levels/)).toBeVisible()
    await expect(page.getByRole('list', { name: 'Legend' })).toContainText('Logarithmic scale')
    await expect(panel).toContainText('3 wild runs (rows 41, 141 and 241)')
    await panel.getByRole('tab', { name: 'Details' }).click()
    await expect(panel).toContainText('Fisher’s C')
  })

  await test.step('an arc shows its curve with a band, and the wild runs as crosses', async () => {
    await mark(/^load → latency.*curved/).press('Enter')
    const plot = panel.getByRole('img', { name: /^latency against load/ })
    await expect(plot).toHaveAccessibleName(/lowest \S+ at load = (4\.[5-9]|5\.[0-4]|5,)/)
    await expect(plot.locator('.band path')).toHaveCount(1)
    await expect(plot.locator('.wild-runs path')).toHaveCount(3)
    await app.screenshot('equations-curve')
    await mark(/^latency → route/).press('Enter')
    await expect(panel.getByRole('list', { name: 'The lines’ values of route' })).toContainText('express')
  })

  await test.step('a model that lavaan cannot express leaves as an R script', async () => {
    await app.chooseSavePath(file('model.R'))
    await app.menu('export')
    await page.getByRole('menuitem', { name: 'R script…', exact: true }).click()
    await expect
      .poll(() => existsSync(file('model.R')) && readFileSync(file('model.R'), 'utf8'))
      .toContain('multinom(')
  })

  await test.step('an overrule searches again, and the variable stays selected', async () => {
    await mark(/^latency,/).press('Enter')
    await expect(fact('Shapes')).toHaveText('curve in load')
    await button(panel, 'Change the equation').click()
    await panel.getByLabel('Shape of cache').selectOption('Curve')
    await expect(fact('Shapes')).toHaveText(/curves in (?=.*load)(?=.*cache).*Your choice/)
    await app.screenshot('equations-variable')
    await app.expectAccessible()
    await app.menu('undo')
    await expect(fact('Shapes')).toHaveText('curve in load')
  })

  await test.step('a drawn model is refitted by an overrule, and takes an arc into a category', async () => {
    await button(page, 'Edit a copy').click()
    await panel.getByLabel('Scale', { exact: true }).selectOption('sqrt')
    await expect(mark(/^latency, square-root scale/)).toBeVisible()
    await expect(panel.getByRole('heading', { name: 'My model 1' })).toBeVisible()
    await app.menu('undo')
    await expect(mark(/^latency, logarithmic scale/)).toBeVisible()
    await mark(/^cache,/).press('Enter')
    await mark(/^route,/).press('c')
    await expect(mark(/^cache → route, joint strength/)).toBeAttached()
    await expect(panel).toContainText('The effect of cache on route differs by level')
    await button(panel, 'Delete this model').click()
  })

  await test.step('the Data page has the same choices, and one switch for classic path analysis', async () => {
    await app.menu('data')
    await button(page, /^latency Number/).click()
    await expect(page.getByLabel('Scale', { exact: true }).locator('option:checked')).toHaveText(
      'Sewall’s choice (logarithm)',
    )
    await page.getByLabel('Role of route', { exact: true }).selectOption('ignored')
    await app.switchClassic()
    await app.menu('models')
    await expect(mark(/^latency(, R²|$)/)).toBeVisible()
    await expect(mark(/curved/)).toHaveCount(0)
  })
})

test('correlations among settings are counted, and drawn only on request', async ({ launch, file }) => {
  const matrix = '500\na b c d y\n1\n.4 1\n.4 .4 1\n.4 .4 .4 1\n.6 .5 .4 .3 1\n'
  const { page } = await launch(file('design.cov.txt', matrix))
  await button(page.getByRole('dialog'), 'Import').click()
  for (const name of 'abcdy')
    await page.getByLabel(`Role of ${name}`, { exact: true }).selectOption(name === 'y' ? 'outcome' : 'set')
  await button(page, 'Confirm roles and search').click()
  const correlations = page.locator('.arc[aria-label*="↔"]')
  await expect(page.getByRole('list', { name: 'Legend' })).toContainText(
    '6 correlations among settings not drawn',
  )
  await expect(correlations).toHaveCount(0)
  await button(page, 'Show the correlations among settings').click()
  await expect(correlations).toHaveCount(6)
})

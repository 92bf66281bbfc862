import { randomProblem } from '#shared/analysis/simulate/random-model.ts'
import type { App } from './support.ts'

/** Imports a simulated log of the variables X0, X1…, and opens the Knowledge page on it. */
export async function openLog(
  app: App,
  file: (name: string, content: string) => string,
  name: string,
  variables: number,
) {
  const { names, columns } = randomProblem(variables, 3, 400, 1)
  const rows = Array.from(columns[0], (_, row) => columns.map((column) => column[row].toFixed(5)).join())
  await app.chooseFiles(file(`${name}.csv`, [names.join(), ...rows].join('\n')))
  await app.menu('add-data')
  await app.page
    .getByRole('dialog')
    .getByRole('button', { name: /^Import/ })
    .click()
  await app.page.getByRole('dialog').waitFor({ state: 'hidden' })
  await app.menu('knowledge')
  await app.page
    .locator('.chip')
    .nth(variables - 1)
    .waitFor()
}

import { existsSync, readFileSync } from 'node:fs'
import { realData } from '../support/shared.ts'
import { expect, test } from './support.ts'

test('a real log goes from import to a next batch, and its results come back', async ({ launch, file }) => {
  // Every configuration of this table was measured, so it can play the apparatus.
  const [header, ...all] = readFileSync(realData('experiments/storm-I.csv'), 'utf8').trim().split(/\r?\n/)
  const keyOf = (line: string) => line.split(',').slice(0, 5).map(Number).join()
  const app = await launch(file('storm.csv', [header, ...all.filter((_, row) => row % 17 === 3)].join('\n')))
  const { page } = app
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const answer = (name: string) => page.getByRole('region', { name, exact: true })
  await button('Import').click()
  await button('Confirm roles and search').click()

  await test.step('it lands on what matters, and what to set follows the goals', async () => {
    await expect(answer('What matters')).toContainText(/What matters.* for Throughput\+: Count \(\d/)
    await expect(
      answer('What matters')
        .getByRole('img', { name: /^Throughput\+ against Count/ })
        .first(),
    ).toBeVisible()
    await expect(answer('What to set')).toContainText(
      /For higher Throughput\+ and lower Latency-.* Spout = 1/,
    )
    await app.screenshot('answers')
    await page.getByLabel('Fix a setting').selectOption('Heap')
    await page.getByLabel('Heap', { exact: true }).selectOption('2048')
    await page
      .getByRole('group', { name: 'Goal for Throughput+' })
      .getByRole('radio', { name: 'Either' })
      .click()
    await expect(answer('What to set')).toContainText(/For lower Latency-, set .* Heap = 2048/)
    await app.expectAccessible()
  })

  await test.step('the next batch leaves as CSV', async () => {
    await app.chooseSavePath(file('next.csv'))
    await button('Export these runs…').click()
    await expect.poll(() => existsSync(file('next.csv'))).toBe(true)
  })
  const [columns, ...batch] = readFileSync(file('next.csv'), 'utf8').trim().split('\r\n')
  expect([columns, batch.length]).toEqual(['Spout,Split,Count,Buffer_size,Heap', 5])

  await test.step('appending its results updates the page, and shows how the predictions fared', async () => {
    const results = batch.map((line) => all.find((run) => keyOf(run) === keyOf(line))!)
    await app.chooseFiles(file('results.csv', [header, ...results].join('\n')))
    await button('Append their results…').click()
    await button('Import').click()
    await expect(page.getByText('69 runs of 5 settings')).toBeVisible()
    await expect(answer('New runs')).toContainText(
      /\d of the 5 new values of Latency- lies? within the 95% intervals/,
    )
  })

  await test.step('a table of candidates confines the advice, and another file is predicted', async () => {
    await app.chooseFiles(
      file('few.csv', 'Spout,Split,Count,Buffer_size,Heap\n3,1,1,262000,2048\n2,3,24,262000,2048\n'),
    )
    await button('Predict a file…').click()
    await button('Import').click()
    await expect(answer('New runs')).toContainText('1 of the 2 runs lies beyond what was tested (Count)')
    await button('Choose a table of candidates…').click()
    await button('Import').click()
    await expect(answer('What to run next').getByRole('row')).toHaveCount(3)
  })
})

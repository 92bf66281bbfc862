import { expect, test } from './support.ts'

test('an empty window offers the samples, and the engine answers', async ({ launch }) => {
  const app = await launch()
  await expect(app.page.getByRole('heading', { name: 'Try a sample' })).toBeVisible()
  await app.screenshot('welcome')
  await app.expectAccessible()
  const sample = await app.call('task', { jobId: 'sample', name: 'openSample', input: { id: 'fires' } })
  expect(sample).toHaveProperty('sourceId')
})

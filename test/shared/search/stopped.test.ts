import { expect, test } from 'vitest'
import { rankedSubject } from '#shared/analysis/subject.ts'
import { runSearch } from '#shared/analysis/run-search.ts'
import { dataSettingsSchema } from '#shared/data/columns/settings.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { findings } from '#shared/present/summary.ts'
import { findModels } from '#shared/search/find.ts'
import { searchOptionsSchema } from '#shared/search/options.ts'
import { prepare } from '#shared/search/prepare.ts'
import { soloWork } from '#shared/work.ts'
import { simulated } from '../../support/experiments.ts'
import { rolesOf } from '../../support/tables.ts'

const settings = dataSettingsSchema.parse({})
const options = searchOptionsSchema.parse({})
const offsets = Array.from({ length: 40 }, (_, unit) => randomSource(unit + 1).normal())

/** Five replicates of each value of x, which agree in y. */
const { table, knowledge } = simulated(200, rolesOf(['x'], 'y'), (random, row) => {
  const x = row % 40
  const m = 0.1 * x + random.normal()
  return { x, m, y: m + 2 * offsets[x] + 0.3 * random.normal() }
})

test('wherever a stop cuts the choice of equations, replicates that agree are not called independent', () => {
  let asked = 0
  prepare(table, settings, knowledge, () => ++asked < 0)
  const notes = [0, 0.25, 0.5, 0.75, 0.9, 0.97, 1].map((share) => {
    let left = share * asked
    const { notices } = prepare(table, settings, knowledge, () => left-- <= 0).summary
    return notices.find(({ topic }) => topic === 'replicates')!.text
  })
  expect(notes[0]).toContain('ended before it had tested')
  expect(notes.at(-1)).toContain('the residuals of y agree')
  expect(notes.join()).not.toContain('independent')
})

test.each(['exact', 'order'] as const)(
  '%s, stopped at once, keeps the model of the equations’ choice',
  async (method) => {
    const prepared = prepare(table, settings, knowledge)
    const { models, search } = await findModels(
      prepared,
      knowledge,
      { ...options, method },
      soloWork(() => true),
    )
    expect(search.explored).toBeGreaterThan(0)
    expect(models[0].arcs).toContainEqual(expect.objectContaining({ from: 'm', to: 'y' }))
  },
)

test('a model that lacks sure links does not speak for the data', async () => {
  const { result } = await runSearch(prepare(table, settings, knowledge), knowledge, options, soloWork())
  const best = rankedSubject(result, { data: { settings, knowledge }, options })
  const empty = { ...best, arcs: [], fit: { ...best.fit, arcs: [], effects: [] } }
  expect(findings(empty)).toEqual(['This model has no cause of y, though the data do show links to it.'])
  expect(findings({ ...empty, links: [] })).toEqual(['The data do not establish what drives y.'])
  expect(findings({ ...empty, outcomes: [] })).toEqual([
    'The model has no arcs, though the data do show links.',
  ])
})

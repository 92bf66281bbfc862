import { expect, it } from 'vitest'
import { withColumn } from '#shared/data/columns/settings.ts'
import type { DataRef } from '#shared/data/prepared.ts'
import { fitOptionsSchema } from '#shared/fit/result.ts'
import { prepare } from '#shared/search/prepare.ts'
import { tasks } from '#shared/tasks/index.ts'
import type { Task, TaskContext } from '#shared/tasks/task.ts'
import { soloWork } from '#shared/work.ts'
import { MIXED_KNOWLEDGE, MIXED_SETTINGS, mixedModel, mixedTable } from '../../support/mixed-log.ts'
import { extremesOf } from '../../support/curved.ts'

const source = mixedTable()
const data: DataRef = { sourceId: 'log', settings: MIXED_SETTINGS, knowledge: MIXED_KNOWLEDGE }
const input = { data, model: mixedModel(), options: fitOptionsSchema.parse({}) }

const context: TaskContext = {
  ...soloWork(),
  source: async () => source,
  prepared: async ({ settings, knowledge }) => prepare(source, settings, knowledge),
  addSource: async () => 'added',
}

/** As the engine runs it: the input is checked, and the output crosses to another process. */
async function ask<Input, Output>(task: Task<Input, Output>, given: Input): Promise<Output> {
  return structuredClone(await task.run(task.input.parse(given), context))
}

it('tells the Data page what was settled for each variable', async () => {
  expect((await ask(tasks.dataNotices, data)).chosen).toMatchObject({
    traits: [{ variable: 'dose' }, { kind: 'category' }, {}, { family: 'logistic' }, { unit: 'machine' }],
    units: [{ name: 'machine', count: 24 }],
  })
  expect((await ask(tasks.dataCorrelations, data)).names).toEqual(['dose', 'idle', 'stalled', 'y'])
})

it('answers what-if and draws a response in the variables’ own units', async () => {
  const { changes } = await ask(tasks.whatIf, { ...input, variable: 'dose', value: 1.5 })
  const { typical, change } = changes.find(({ variable }) => variable === 'stalled')!
  expect(typical! + change!).toBeCloseTo(1 / (1 + Math.exp(-1.8)), 1)
  const { lines } = await ask(tasks.response, { ...input, from: 'dose', to: 'y' })
  expect(extremesOf(lines[0]).lowest.x).toBeCloseTo(0, 0)
})

it('imports a plain model as a drawn one, and one with terms as it is written', async () => {
  const [plain, written] = await Promise.all(
    ['stalled ~ dose\ny ~ dose + stalled', 'y ~ dose + idle + dose:idle'].map(async (text) => {
      const { model } = await ask(tasks.importModel, { data, text })
      return ask(tasks.assessment, { ...input, model })
    }),
  )
  expect(plain.written).toBeUndefined()
  expect(plain.fit.equations.map(({ family }) => family)).toContain('logistic')
  expect(written.fit.method.classic).toBe(true)
  expect(written.fit.coefficients.flatMap(({ from, kind }) => (kind === 'cause' ? from : [])).sort()).toEqual(
    ['dose', 'dose*idle', 'idle'],
  )
})

it('scores models level, and exports the equations to R', async () => {
  const model = await ask(tasks.assessment, input)
  const models = [input.model, mixedModel('dose>y')].map((each) => ({ data, model: each }))
  const [best, other] = await ask(tasks.levelScores, { models })
  expect(best).toBeCloseTo(model.score, 8)
  expect(other).toBeGreaterThan(best! + 100)
  const subject = { ...input, model, name: 'Model 1' }
  expect(await ask(tasks.rScript, subject)).toMatchObject({
    lavaan: false,
    text: expect.stringContaining('binomial'),
  })
  expect((await ask(tasks.exportDetails, subject)).rowsRead).toBe(480)
})

it('carries a drawn model over to renamed columns, without those that are left out', async () => {
  const renamed = withColumn(MIXED_SETTINGS, { column: 'stalled', rename: 'stuck' })
  const settings = withColumn(renamed, { column: 'idle', use: 'ignored' })
  const carry = (to: typeof settings) =>
    ask(tasks.carryModel, { ...input, data: { ...data, settings: to }, drawnUnder: MIXED_SETTINGS })
  const { model, lost } = await carry(settings)
  expect([lost, model.variables]).toEqual([['idle'], ['dose', 'plan', 'stuck', 'y']])
  expect(model.arcs).toContainEqual({ from: 'stuck', to: 'y', kind: 'cause' })
  expect(await carry(MIXED_SETTINGS)).toEqual({ model: input.model, lost: [] })
})

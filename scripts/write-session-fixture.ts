/**
 * `node scripts/write-session-fixture.ts` writes test/fixtures/format-N.sewall for the present format, with a
 * little of everything that a session can hold. Run it once for each new format: a fixture stands for users'
 * files, so a released one is never written again.
 */
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { recordRun } from '#main/session/record.ts'
import { migrations } from '#main/session/schema.ts'
import { Session } from '#main/session/session.ts'
import { prepareFor } from '#shared/analysis/given-model.ts'
import { dataSettingsSchema } from '#shared/data/columns/settings.ts'
import { dataSetSchema, type ModelRef } from '#shared/present/workspace.ts'
import { serviceLog } from '../test/support/service.ts'
import { analysed, searched } from '../test/support/sessions.ts'

const path = join(import.meta.dirname, `../test/fixtures/format-${migrations.length}.sewall`)
if (existsSync(path)) throw new Error(`${path} exists already.`)

await recordRun(path, await analysed('blau-duncan', { method: 'fbd' }))
await recordRun(path, await analysed('sweep', { top: 1 }))
await recordRun(path, await searched('service', serviceLog(150), { top: 2 }))
await recordRun(path, await analysed('fires', { method: 'best-first', top: 1 }))
const fires = await analysed('fires', { method: 'exact', top: 2 })
const run = await recordRun(path, fires)

const session = new Session(path)
const { contents, view } = session.workspace()
const sourceId = await session.addSource({
  kind: 'table',
  rows: 3,
  columns: [
    {
      type: 'number',
      name: '遅延',
      unit: 'ms',
      values: Float64Array.of(1.5, NaN, -99),
      unreadable: [{ row: 1, text: 'timeout' }],
    },
    { type: 'text', name: '__proto__', levels: ['<b>', '=1+1'], codes: Int32Array.of(1, -1, 0) },
  ],
})
const settings = dataSettingsSchema.parse({
  columns: [
    {
      column: '遅延',
      rename: 'delay',
      transform: 'log',
      missingCodes: ['-99'],
      family: 'normal',
      intercepts: false,
    },
    { column: '__proto__', kind: 'ordered', levels: ['=1+1', '<b>'] },
  ],
  filters: [{ kind: 'rows', drop: [2] }],
  missing: 'listwise',
  shapes: [{ effect: '遅延', causes: ['__proto__'], wanted: false }],
  keepWild: true,
  time: 'none',
})
const pair = { from: '__proto__', to: 'delay' }
contents.knowledgeSets.push({
  id: 'every kind',
  name: 'Every kind',
  constraints: [
    { kind: 'outcome', variable: 'delay' },
    { kind: 'exogenous', variable: '__proto__' },
    { kind: 'tiers', tiers: [{ variables: ['__proto__'], forbidWithin: true }] },
    { kind: 'required', arc: 'cause', ...pair, note: 'By design' },
    { kind: 'forbidden', arc: 'correlation', ...pair },
    { kind: 'affects', ...pair },
    { kind: 'neverAffects', ...pair, off: true },
    { kind: 'likely', probability: 0.9, ...pair },
    { kind: 'independent', between: ['__proto__', 'delay'], given: [], off: true },
    { kind: 'range', heuristic: 'arcs', max: 8 },
    { kind: 'connected' },
  ],
})
contents.dataSets.push(
  dataSetSchema.parse({
    id: 'awkward',
    name: 'awkward',
    sourceId,
    settings,
    knowledgeSetId: 'every kind',
    rolesConfirmed: false,
  }),
)
contents.drawnModels.push({
  id: 'sketch',
  data: run.request.data,
  model: { variables: run.data.variables, arcs: [{ from: 'fireline', to: 'finishTime', kind: 'cause' }] },
})
const file = {
  variables: ['windSpeed^2', 'fireline'],
  arcs: [{ from: 'windSpeed^2', to: 'fireline', kind: 'cause' as const }],
}
contents.drawnModels.push({
  id: 'imported',
  data: run.request.data,
  model: prepareFor(file, fires.source, fires.settings, fires.knowledge).model,
})
const best: ModelRef = { kind: 'ranked', runId: run.id, index: 0 }
contents.labels.push({ model: best, name: 'Our best', starred: true, note: 'Wind acts through the plans.' })
view.compared = [best, { kind: 'explored', runId: run.id, index: 1 }, { kind: 'drawn', id: 'sketch' }]
view.positions = [{ variable: 'windSpeed', x: -40, y: 20 }]
view.coefficients = 'raw'
session.saveWorkspace({ contents, view })
session.close()

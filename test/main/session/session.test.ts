import { readFileSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { readRun, recordRun } from '#main/session/record.ts'
import { formatOf, migrate, migrations } from '#main/session/schema.ts'
import { Session } from '#main/session/session.ts'
import { methodSchema } from '#shared/search/options.ts'
import { scratchFiles } from '../../support/cli.ts'
import { analysed, integrityOf, simulatedTable, withSqlite } from '../../support/sessions.ts'

const file = scratchFiles()
const fires = await analysed()

test('data, knowledge, a run and its explored models are all there after reopening', async () => {
  await recordRun(file('whole.sewall'), fires)
  const session = new Session(file('whole.sewall'))
  const { contents, view } = session.workspace()
  expect(await session.source(contents.dataSets[0].sourceId)).toEqual(fires.source)
  expect(contents.knowledgeSets[0].constraints).toEqual(fires.knowledge)
  expect(await session.run(1)).toEqual({ ...session.runs()[0], ...fires.output.result })
  expect(await session.explored(1)).toEqual(fires.output.explored)
  expect(view).toMatchObject({ page: 'models', runId: 1, dataSetId: contents.dataSets[0].id })
  session.close()
  withSqlite(file('whole.sewall'), (database) => {
    expect(database.pragma('journal_mode', { simple: true })).toBe('delete')
    expect(
      database
        .prepare("SELECT name FROM pragma_table_list WHERE NOT strict AND name NOT GLOB 'sqlite_*'")
        .all(),
    ).toEqual([])
  })
})

test.each(methodSchema.options)(
  'a run of %s on curves and categories reads back the same',
  async (method) => {
    const analysis = await analysed('sweep', { method, top: 2, restarts: 1, bestFirst: { maxModels: 300 } })
    const { id } = await recordRun(file('methods.sewall'), analysis)
    const session = new Session(file('methods.sewall'), 'read')
    expect(await session.run(id)).toEqual({ ...session.runs().at(-1), ...analysis.output.result })
    expect(await session.explored(id)).toEqual(analysis.output.explored)
    session.close()
  },
)

test('adding runs keeps what the user made, stores the same data once, and shows the latest', async () => {
  const path = file('added.sewall')
  await recordRun(path, fires)
  const session = new Session(path)
  const made = session.workspace()
  const note = `'); DROP TABLE runs; -- <b>__proto__</b> 日本語`
  made.contents.labels.push({ model: { kind: 'ranked', runId: 1, index: 0 }, name: note, note })
  session.saveWorkspace(made)
  session.close()

  await recordRun(path, fires)
  expect((await readRun(path)).workspace.contents).toEqual(made.contents)
  await recordRun(path, { ...fires, knowledge: [] })
  const { run, workspace, source } = await readRun(path)
  expect(workspace.contents.dataSets.map(({ name }) => name)).toEqual(['fires', 'fires 2'])
  expect(workspace.contents.labels).toEqual(made.contents.labels)
  expect(workspace.view).toMatchObject({ runId: 3, dataSetId: workspace.contents.dataSets[1].id })
  expect(run.request.data.knowledge).toEqual([])
  expect(await source()).toEqual(fires.source)
  expect(withSqlite(path, (database) => database.prepare('SELECT id FROM sources').all())).toHaveLength(1)
})

test("a deleted run's number is not used again, and what pointed to it is dropped", async () => {
  const path = file('deleted.sewall')
  await recordRun(path, fires)
  const session = new Session(path)
  await session.deleteRun(1)
  expect(session.workspace().view).not.toHaveProperty('model')
  await expect(session.run(1)).rejects.toThrow('no run 1')
  session.close()
  expect((await recordRun(path, fires)).id).toBe(2)
})

test('tidying gives back the space of unused data and of an interrupted import, and no more', async () => {
  const path = file('tidy.sewall')
  const run = await recordRun(path, fires)
  const before = statSync(path).size
  const session = new Session(path)
  await session.addSource(simulatedTable(3, 200_000))
  session.addChunk('interrupted', 0, new Uint8Array(2 ** 20))
  expect(statSync(path).size).toBeGreaterThan(before + 5e6)
  await session.tidy()
  expect(statSync(path).size).toBe(before)
  expect(await session.run(1)).toEqual(run)
  expect(await session.source(run.request.data.sourceId)).toEqual(fires.source)
  session.close()
})

test('Save As replaces an existing file, keeps changes made meanwhile, and leaves the original', async () => {
  await recordRun(file('first.sewall'), fires)
  const session = new Session(file('first.sewall'))
  await session.addSource(simulatedTable(3, 200_000))
  const saving = session.saveAs(file('second.sewall', 'an older file'))
  const workspace = session.workspace()
  await new Promise((resolve) => setTimeout(resolve, 1))
  session.saveWorkspace({ ...workspace, view: { ...workspace.view, hideBelow: 0.25 } })
  await saving
  await session.deleteRun(1)
  expect(session.isAt(file('second.sewall'))).toBe(true)
  expect(session.workspace().view.hideBelow).toBe(0.25)
  session.close()
  expect(integrityOf(file('second.sewall'))).toBe('ok')
  expect((await readRun(file('first.sewall'))).run.id).toBe(1)
})

test('Save As onto an open session or into a missing folder changes nothing', async () => {
  const [one, other] = ['one.sewall', 'other.sewall'].map((name) => Session.openOrCreate(file(name)))
  await expect(one.saveAs(other.path)).rejects.toThrow('is open in another Sewall window')
  await expect(one.saveAs(file('nowhere/copy.sewall'))).rejects.toThrow('folder was not found')
  await one.saveAs(one.path)
  for (const session of [one, other]) {
    expect(session.hasSource(await session.addSource(fires.source))).toBe(true)
    session.close()
  }
})

test('a workspace that could not be opened again is not saved', async () => {
  await recordRun(file('guarded.sewall'), fires)
  const session = new Session(file('guarded.sewall'))
  const good = session.workspace()
  expect(() => session.saveWorkspace({ ...good, contents: { ...good.contents, knowledgeSets: [] } })).toThrow(
    'the knowledge of "fires" is missing',
  )
  expect(session.workspace()).toEqual(good)
  session.close()
})

test('a migration that fails leaves the format before it, byte for byte', async () => {
  const path = file('migrated.sewall')
  await recordRun(path, fires)
  const before = readFileSync(path)
  withSqlite(path, (database) => {
    expect(() => migrate(database, [...migrations, 'DELETE FROM runs; SELECT missing()'])).toThrow('missing')
    expect(readFileSync(path).equals(before)).toBe(true)
    migrate(database, [...migrations, 'ALTER TABLE runs ADD COLUMN note TEXT'])
    expect(formatOf(database)).toBe(migrations.length + 1)
    expect(database.prepare('SELECT id, note FROM runs').all()).toEqual([{ id: 1, note: null }])
  })
})

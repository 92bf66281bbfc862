import { type ChildProcess, fork } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { Engine } from '#main/engine/client.ts'
import { share, unshared } from '#main/engine/sharing.ts'
import { Session } from '#main/session/session.ts'
import { defaultSettings } from '#shared/data/columns/settings.ts'
import { InputError } from '#shared/errors.ts'
import { searchOptionsSchema } from '#shared/search/options.ts'
import { scratchFiles } from '../../support/cli.ts'
import { analysed, simulatedLog, simulatedTable } from '../../support/sessions.ts'

const file = scratchFiles()
const session = Session.openOrCreate(file('engine.sewall'))
const progress = new EventEmitter()
let child: ChildProcess

const engine = new Engine(
  () => {
    const started = (child = fork(join(import.meta.dirname, 'forked.ts'), {
      serialization: 'advanced',
      execArgv: [],
    }))
    return {
      postMessage: (message) => started.send(message as object),
      listen: (listener) => started.on('message', listener),
      onExit: (listener) => started.once('exit', listener),
      kill: () => started.kill(),
    }
  },
  () => session,
  (orderId) => progress.emit(orderId),
)
afterAll(() => {
  engine.close()
  session.close()
})

const fires = await analysed()
const small = {
  data: {
    sourceId: await session.addSource(fires.source),
    settings: fires.settings,
    knowledge: fires.knowledge,
  },
  options: fires.options,
}
const endless = {
  data: {
    sourceId: await session.addSource(simulatedTable(40, 300)),
    settings: defaultSettings(),
    knowledge: [],
  },
  options: searchOptionsSchema.parse({ method: 'order', restarts: 1_000_000, threads: 1, top: 1 }),
}

test('a search on stored data gives what a direct call gives', async () => {
  expect((await engine.run('search', small)).result.models).toEqual(fires.output.result.models)
})

test('tasks and other searches are answered during a search, which can be stopped and kept', async () => {
  const searching = engine.run('search', endless, 'endless')
  await Promise.race([once(progress, 'endless'), searching])
  expect(await engine.run('task', { name: 'openSample', input: { id: 'sweep' } })).toHaveProperty('sourceId')
  expect((await engine.run('search', small)).result.search.stopped).toBe(false)
  engine.stop('endless')
  const run = await session.addRun(endless, await searching)
  expect(run.search.stopped).toBe(true)
  expect(run.models[0].arcs.length).toBeGreaterThan(20)
})

test('an import is stored in the session, and appending leaves the first source as it was', async () => {
  const paths = [file('log.csv', simulatedLog(3, 100_000))]
  const first = await engine.run('import', { paths, options: {} })
  const appendTo = { sourceId: first.sourceId, settings: defaultSettings(), name: 'log' }
  const both = await engine.run('import', { paths, options: {}, appendTo })
  expect((await session.source(first.sourceId)).rows).toBe(100_000)
  expect((await session.source(both.sourceId)).rows).toBe(200_000)
})

test('a cancelled import, bad input and an unknown task fail as input errors', async () => {
  const importing = engine.run('import', { paths: [file('log.csv')], options: {} }, 'cancelled')
  engine.stop('cancelled')
  await expect(importing).rejects.toThrow(InputError)
  await expect(engine.run('import', { paths: [file('absent.csv')], options: {} })).rejects.toThrow(InputError)
  await expect(engine.run('task', { name: 'constructor', input: {} })).rejects.toThrow('no task called')
  await expect(engine.run('task', { name: 'openSample', input: { id: 7 } })).rejects.toThrow(InputError)
})

test('after a crash, what was running fails in plain words and the next search works', async () => {
  const searching = engine.run('search', endless, 'doomed')
  await Promise.race([once(progress, 'doomed'), searching])
  child.kill('SIGKILL')
  await expect(searching).rejects.toThrow('The engine stopped unexpectedly')
  expect((await engine.run('search', small)).result.models).toEqual(fires.output.result.models)
})

test('a column is moved to shared memory once, and a copy leaves without changing the original', () => {
  const column = Float64Array.of(1, 2, 3)
  const shared = share({ one: column, all: [column] })
  expect(shared.one.buffer).toBeInstanceOf(SharedArrayBuffer)
  expect(shared.all[0]).toBe(shared.one)
  const { all } = unshared(shared)
  expect(all[0].buffer).toBeInstanceOf(ArrayBuffer)
  expect([...all[0]]).toEqual([1, 2, 3])
  expect(shared.all[0]).toBe(shared.one)
})

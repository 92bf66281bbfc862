import { copyFileSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { pack, unpack } from '#main/session/packing.ts'
import { recordRun } from '#main/session/record.ts'
import { TABLES } from '#main/session/rows.ts'
import type { NumberColumn, Table } from '#shared/data/source/source.ts'
import { InputError } from '#shared/errors.ts'
import type { Explored } from '#shared/search/explored.ts'
import type { RunResult } from '#shared/analysis/run.ts'
import { scratchFiles } from '../../support/cli.ts'
import { analysed, readWhole, snapshotOf, withSqlite } from '../../support/sessions.ts'

const file = scratchFiles()
await recordRun(file('good.sewall'), await analysed('fires', { method: 'exact', top: 2 }))
const good = readFileSync(file('good.sewall'))

async function expectRefused(path: string, message: string | RegExp) {
  const before = snapshotOf(path)
  const error = await readWhole(path).catch((thrown) => thrown)
  expect(error).toBeInstanceOf(InputError)
  expect(error.message).toMatch(message)
  expect(snapshotOf(path)).toEqual(before)
}

/** A stranger's file need not carry checksums, so what lies behind them is checked too. */
const unchecked = withSqlite(file('unchecked.sewall', good), (database) => {
  for (const table of TABLES) database.exec(`UPDATE ${table} SET checksum = NULL`)
  return database.serialize()
})

function altered(sql: string) {
  const path = file('altered.sewall', unchecked)
  withSqlite(path, (database) => database.pragma('foreign_keys = OFF') && database.exec(sql))
  return path
}

function repacked<Value>(owner: string, change: (value: Value) => unknown) {
  const path = file('repacked.sewall', unchecked)
  withSqlite(path, (database) => {
    const bytes = database.prepare(`SELECT bytes FROM chunks WHERE owner = (SELECT ${owner})`).pluck().get()
    const value = unpack(Uint8Array.from(bytes as Uint8Array)) as Value
    change(value)
    database.prepare(`UPDATE chunks SET bytes = ? WHERE owner = (SELECT ${owner})`).run(...pack(value))
  })
  return path
}

describe('refused, and left unchanged', () => {
  test.each([0.01, 0.3, 0.5, 0.99, 0.99999])('a session cut to %f of its length', async (share) => {
    await expectRefused(file('cut.sewall', good.subarray(0, Math.floor(good.length * share))), 'is damaged')
  })

  test.each(['', 'a,b\n1,2\n'])('a file that holds %j', async (content) => {
    await expectRefused(file('text.sewall', content), 'not a Sewall session')
  })

  test("someone else's database, with a write-ahead log that it has yet to merge", async () => {
    withSqlite(file('theirs.db'), (database) => {
      database.exec('PRAGMA journal_mode = WAL; CREATE TABLE runs (x); INSERT INTO runs VALUES (1)')
      for (const ending of ['', '-wal'])
        copyFileSync(file(`theirs.db${ending}`), file(`theirs.sewall${ending}`))
    })
    await expectRefused(file('theirs.sewall'), "another program's database")
  })

  test.each([
    ['PRAGMA user_version = 99', 'saved by a newer Sewall'],
    ['PRAGMA user_version = 0', "its tables are not Sewall's"],
    ['CREATE TRIGGER t AFTER UPDATE ON workspace BEGIN DELETE FROM runs; END', "its tables are not Sewall's"],
    ['DELETE FROM workspace', 'its workspace cannot be read'],
    ["UPDATE workspace SET json = '{'", 'its workspace cannot be read'],
    ["UPDATE workspace SET json = json_set(json, '$.view.page', 7)", 'view.page'],
    ['DELETE FROM sources', 'the data of "fires" are missing'],
    ["UPDATE runs SET header = json_set(header, '$.request.options.top', 1e9)", 'options.top'],
    ["UPDATE runs SET header = json_set(header, '$.request.data.sourceId', 'x')", 'its data are missing'],
    ['UPDATE runs SET ranked_count = 50', 'run 1 has lost models'],
    ['UPDATE chunks SET position = 5', 'part of its contents is missing'],
    ['UPDATE chunks SET bytes = substr(bytes, 1, length(bytes) - 8)', 'cannot be read'],
  ])('%s', async (sql, message) => {
    await expectRefused(altered(sql), message)
  })

  test.each<[string, (table: Table) => unknown]>([
    ['wrong number of rows', (table) => table.rows++],
    ['a name is repeated', ({ columns }) => (columns[1].name = columns[0].name)],
    [
      'cell out of range',
      ({ columns }) => (columns[0] as NumberColumn).unreadable.push({ row: 1e6, text: '' }),
    ],
    [
      'cell out of range',
      ({ columns, rows }) =>
        columns.push({ type: 'text', name: 't', levels: [], codes: new Int32Array(rows) }),
    ],
  ])('data: %s', async (message, change) => {
    await expectRefused(repacked('chunks FROM sources', change), message)
  })

  test.each<[string, (result: RunResult) => unknown]>([
    ['not a variable of the model', ({ models }) => (models[0].arcs[0].from = 'nobody')],
    ['an arc is repeated', ({ models }) => (models[0].arcs[1] = models[0].arcs[0])],
    ['a fit does not match', ({ models }) => models[0].fit.arcs.pop()],
    ['moments do not match', ({ data }) => (data.moments.covariance = new Float64Array(1))],
    [
      'causes form a cycle',
      ({ models: [model], data: { moments } }) =>
        (model.arcs = [0, 1, 2].map((index) => ({
          ...model.arcs[0],
          kind: 'cause',
          from: moments.names[index],
          to: moments.names[(index + 1) % 3],
        }))),
    ],
  ])('a run: %s', async (message, change) => {
    await expectRefused(repacked('result_chunks FROM runs', change), message)
  })

  test.each<[string, (explored: Explored) => unknown]>([
    ['an arc is out of range', ({ arcs }) => (arcs[0] = 1e6)],
    ['comes from a later one', ({ origins }) => (origins[0] = 0)],
    ['causes form a cycle', ({ arcs }) => arcs.fill(0)],
    ['do not match its models', ({ starts }) => (starts[0] = -5)],
  ])('explored models: %s', async (message, change) => {
    await expectRefused(repacked('explored_chunks FROM runs', change), message)
  })
})

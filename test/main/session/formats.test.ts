import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { unpack } from '#main/session/packing.ts'
import { recordRun } from '#main/session/record.ts'
import { Session } from '#main/session/session.ts'
import { scratchFiles } from '../../support/cli.ts'
import { analysed, withSqlite } from '../../support/sessions.ts'

const file = scratchFiles()
const fixture = readFileSync(new URL('../../fixtures/format-1.sewall', import.meta.url))

/** What the file holds, read past the schemas. Each of its values fits in one chunk. */
const stored = withSqlite(file('raw.sewall', fixture), (database) => {
  const rows = (table: string) => database.prepare(`SELECT * FROM ${table}`).all() as Record<string, string>[]
  const value = (owner: string) =>
    unpack(
      Uint8Array.from(
        database.prepare('SELECT bytes FROM chunks WHERE owner = ?').pluck().get(owner) as Buffer,
      ),
    ) as object
  return {
    workspace: JSON.parse(rows('workspace')[0].json),
    sources: rows('sources').map(({ id, chunks }) => ({ id, source: value(chunks) })),
    runs: rows('runs').map((row) => ({
      run: { id: row.id, ...JSON.parse(row.header), ...value(row.result_chunks) },
      explored: value(row.explored_chunks),
    })),
  }
})

test('a session of the first format opens whole: fields may have been added, but none is lost', async () => {
  const session = new Session(file('whole.sewall', fixture))
  await session.tidy()
  expect([stored.sources.length, stored.runs.length]).toEqual([4, 4])
  expect(session.workspace()).toMatchObject(stored.workspace)
  for (const { id, source } of stored.sources) expect(await session.source(id)).toMatchObject(source)
  for (const { run, explored } of stored.runs) {
    expect(await session.run(run.id)).toMatchObject(run)
    expect(await session.explored(run.id)).toMatchObject(explored)
  }

  const { contents, view } = session.workspace()
  expect(contents.dataSets.map(({ name }) => name)).toEqual(['blau-duncan', 'sweep', 'fires', 'awkward'])
  expect(contents.labels).toMatchObject([{ name: 'Our best', starred: true }])
  expect(view.compared).toHaveLength(3)
  expect(await session.source(contents.dataSets[3].sourceId)).toMatchObject({
    columns: [
      { name: '遅延', values: Float64Array.of(1.5, NaN, -99), unreadable: [{ row: 1, text: 'timeout' }] },
      { name: '__proto__', codes: Int32Array.of(1, -1, 0) },
    ],
  })
  session.close()
})

test('it takes a new run', async () => {
  expect((await recordRun(file('added.sewall', fixture), await analysed())).id).toBe(5)
})

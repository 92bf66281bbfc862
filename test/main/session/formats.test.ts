import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { unpack } from '#main/session/packing.ts'
import { readRun, recordRun } from '#main/session/record.ts'
import { TABLES } from '#main/session/rows.ts'
import { formatOf, migrations } from '#main/session/schema.ts'
import { Session } from '#main/session/session.ts'
import type { Run } from '#shared/analysis/run.ts'
import type { Effect } from '#shared/fit/result.ts'
import { scratchFiles } from '../../support/cli.ts'
import { analysed, readWhole, snapshotOf, withSqlite } from '../../support/sessions.ts'

const file = scratchFiles()
const fixtureOf = (format: number) =>
  readFileSync(new URL(`../../fixtures/format-${format}.sewall`, import.meta.url))
const FORMATS = migrations.map((_, at) => at + 1)

/** What the file holds, read past the schemas. Each of its values fits in one chunk. */
const storedIn = (fixture: Buffer) =>
  withSqlite(file('raw.sewall', fixture), (database) => {
    const rows = (table: string) =>
      database.prepare(`SELECT * FROM ${table}`).all() as Record<string, string>[]
    const value = (owner: string) =>
      unpack(
        Uint8Array.from(
          database.prepare('SELECT bytes FROM chunks WHERE owner = ?').pluck().get(owner) as Buffer,
        ),
      ) as Record<string, never>
    return {
      workspace: JSON.parse(rows('workspace')[0].json),
      sources: rows('sources').map(({ id, chunks }) => ({ id, source: value(chunks) })),
      runs: rows('runs').map((row) => ({
        run: { id: row.id, ...JSON.parse(row.header), ...value(row.result_chunks) },
        explored: value(row.explored_chunks),
      })),
    }
  })

test.each(FORMATS)('a session of format %i opens whole, with nothing lost', async (format) => {
  const fixture = fixtureOf(format)
  const stored = storedIn(fixture)
  const session = new Session(file('whole.sewall', fixture))
  await session.tidy()
  const { format: _, ...workspace } = stored.workspace
  expect([stored.sources.length, stored.runs.length]).toEqual(format < 3 ? [4, 4] : [5, 5])
  expect(session.workspace()).toMatchObject(workspace)
  for (const { id, source } of stored.sources) expect(await session.source(id)).toMatchObject(source)
  for (const { run, explored } of stored.runs) {
    const { format: written, ...held } = run
    const [read, models] = [await session.run(run.id), await session.explored(run.id)]
    const { scores, evaluations, origins } = explored
    const names = run.data.variables.toSorted()
    expect(models).toMatchObject(written ? explored : { scores, evaluations, origins, names })
    const { data: _data, models: _models, ...header } = held
    expect(read).toMatchObject(written ? held : header)
    if (!written) expectUpgraded(read, held)
  }

  const { contents, view } = session.workspace()
  expect(contents.dataSets.map(({ name }) => name)).toEqual([
    'blau-duncan',
    'sweep',
    ...(format < 3 ? [] : ['service']),
    'fires',
    'awkward',
  ])
  expect(contents.labels).toMatchObject([{ name: 'Our best', starred: true }])
  expect(view.compared).toHaveLength(3)
  expect(await session.source(contents.dataSets.at(-1)!.sourceId)).toMatchObject({
    columns: [
      { name: '遅延', values: Float64Array.of(1.5, NaN, -99), unreadable: [{ row: 1, text: 'timeout' }] },
      { name: '__proto__', codes: Int32Array.of(1, -1, 0) },
    ],
  })
  session.close()
})

/** Every figure of a run over terms has its place in the run over variables. */
function expectUpgraded(read: Run, { models, data }: ReturnType<typeof storedIn>['runs'][number]['run']) {
  expect(read.request.data.settings.linear).toBe(true)
  expect(read.data).toMatchObject({ variables: data.variables, notices: data.notices, implied: data.implied })
  expect(read.models).toHaveLength(models.length)
  for (const [rank, { fit, written, ...model }] of read.models.entries()) {
    const { arcs, fit: before, ...scores } = models[rank]
    expect(model).toMatchObject(scores)
    expect(arcs).toMatchObject(written!.arcs)
    expect(data.terms).toMatchObject(written!.terms.map(({ name, of }) => ({ name, of })))
    expect(fit).toMatchObject({ n: before.n, coefficients: before.arcs, indices: before.indices })
    for (const { variable, variance, rSquared } of fit.equations)
      expect(before.variances).toContainEqual({ ...variance, variable, rSquared })
    const effects = fit.effects.flatMap(({ from, to, total, parts = [{ term: from, total }] }) =>
      parts.map((part) => `${part.term} ${to} ${part.total}`),
    )
    expect(new Set(effects)).toEqual(
      new Set(before.effects.map(({ from, to, total }: Effect) => `${from} ${to} ${total}`)),
    )
  }
}

test('the fixture of format 3 holds equations that are not normal', async () => {
  const { run } = await readRun(file('families.sewall', fixtureOf(3)), 3)
  expect(run.models[0].fit.equations.map(({ family }) => family)).toEqual(
    expect.arrayContaining(['logistic', 'negative-binomial']),
  )
})

test.each(FORMATS)('a session of format %i takes a new run', async (format) => {
  expect((await recordRun(file('added.sewall', fixtureOf(format)), await analysed())).id).toBe(
    format < 3 ? 5 : 6,
  )
})

test('a reader leaves an older format as it is, and can go on in a copy', async () => {
  const path = file('read.sewall', fixtureOf(1))
  expect((await (await readRun(path)).source()).rows).toBeGreaterThan(100)
  const session = new Session(path, 'read')
  await session.saveAs(file('copy.sewall'))
  session.saveWorkspace(session.workspace())
  session.close()
  expect(readFileSync(path).equals(fixtureOf(1))).toBe(true)
  expect(withSqlite(file('copy.sewall'), formatOf)).toBe(migrations.length)
})

test('an older session that is refused is not upgraded', () => {
  const path = file('refused.sewall', fixtureOf(1))
  withSqlite(path, (database) => database.exec("UPDATE workspace SET json = '{'"))
  const before = snapshotOf(path)
  expect(() => new Session(path)).toThrow('is damaged')
  expect(snapshotOf(path)).toEqual(before)
})

test('what format 1 stored gets its checksums', async () => {
  const path = file('upgraded.sewall', fixtureOf(1))
  const before = await readWhole(path)
  const session = new Session(path)
  await session.tidy()
  session.close()
  expect(await readWhole(path)).toEqual(before)
  withSqlite(path, (database) => {
    for (const table of TABLES)
      expect(database.prepare(`SELECT 1 FROM ${table} WHERE checksum IS NULL`).all()).toEqual([])
  })
})

import { readdirSync, readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import Sqlite from 'better-sqlite3'
import type { Analysis } from '#main/session/record.ts'
import { Session } from '#main/session/session.ts'
import { prepare } from '#shared/search/prepare.ts'
import type { Table } from '#shared/data/source/source.ts'
import { sampleNamed } from '#shared/present/samples/index.ts'
import type { SampleData } from '#shared/present/samples/sample.ts'
import { searchOptionsSchema, settingsFor } from '#shared/search/options.ts'
import { runSearch } from '#shared/analysis/run-search.ts'
import { randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { soloWork } from '#shared/work.ts'

/** A sample, searched. */
export function analysed(id = 'fires', choices: object = { method: 'exact' }): Promise<Analysis> {
  return searched(id, sampleNamed(id).load(), choices)
}

export async function searched(name: string, data: SampleData, choices: object = {}): Promise<Analysis> {
  const { source, settings, knowledge } = data
  const options = searchOptionsSchema.parse(choices)
  const prepared = prepare(source, settingsFor(settings, options), knowledge)
  const output = await runSearch(prepared, knowledge, options, soloWork())
  return { name, source, settings, knowledge, options, output }
}

export function simulatedTable(variables: number, rows: number, seed = 1): Table {
  const { names, columns } = randomProblem(variables, Math.min(4, variables - 1), rows, seed)
  return {
    kind: 'table',
    rows,
    columns: columns.map((values, index) => ({ type: 'number', name: names[index], values, unreadable: [] })),
  }
}

/** The same table as CSV, to three decimals. */
export function simulatedLog(variables: number, rows: number): string {
  const { names, columns } = randomProblem(variables, Math.min(4, variables - 1), rows, 1)
  const line = (_: unknown, row: number) => columns.map((values) => values[row].toFixed(3)).join(',')
  return `${names.join(',')}\n${Array.from({ length: rows }, line).join('\n')}\n`
}

/** All that a session holds, as a window would read it. */
export async function readWhole(path: string) {
  const session = new Session(path)
  try {
    const workspace = session.workspace()
    const sources = []
    for (const { sourceId } of workspace.contents.dataSets) sources.push(await session.source(sourceId))
    const runs = []
    for (const { id } of session.runs()) runs.push([await session.run(id), await session.explored(id)])
    return { workspace, sources, runs }
  } finally {
    session.close()
  }
}

/** Opens a file as any other program would. */
export function withSqlite<Value>(path: string, action: (database: Sqlite.Database) => Value): Value {
  const database = new Sqlite(path)
  try {
    return action(database)
  } finally {
    database.close()
  }
}

export function integrityOf(path: string) {
  return withSqlite(path, (database) => database.pragma('integrity_check', { simple: true }))
}

/** A file's bytes and its neighbours' names, to show that nothing was touched. */
export function snapshotOf(path: string) {
  return { bytes: readFileSync(path).toString('base64'), beside: readdirSync(dirname(path)).sort() }
}

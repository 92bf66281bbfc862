/** Sessions as the command line writes and reads them. Import this lazily: it loads SQLite. */
import { createHash, randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import type { DataSettings } from '#shared/data/columns/settings.ts'
import type { Source } from '#shared/data/source/source.ts'
import { InputError } from '#shared/errors.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { type SearchOptions, settingsFor } from '#shared/search/options.ts'
import type { Run, SearchOutput } from '#shared/analysis/run.ts'
import { dataSetSchema, type Workspace } from '#shared/present/workspace.ts'
import { checkCreatable } from './connection.ts'
import { pack } from './packing.ts'
import { Session } from './session.ts'

export interface Analysis {
  /** What to call the data set. */
  name: string
  source: Source
  notes?: string[]
  /** As the user gave them. The run keeps those that its method used. */
  settings: DataSettings
  knowledge: Knowledge
  options: SearchOptions
  output: SearchOutput
}

/** Fails as `recordRun` would, so that a long search need not be run first. */
export function checkRecordable(path: string): void {
  if (existsSync(path)) new Session(path).close()
  else checkCreatable(path)
}

/** Adds a run to a new or existing session, which will open on it. Nothing that is there changes but the view. */
export async function recordRun(path: string, analysis: Analysis): Promise<Run> {
  const { source, settings, knowledge, options, output } = analysis
  const session = Session.openOrCreate(path)
  try {
    const sourceId = fingerprint(source)
    // A stored copy that is damaged is replaced, which mends the earlier runs on it too.
    if (!(await session.source(sourceId).catch(() => undefined))) await session.addSource(source, sourceId)
    const workspace = session.workspace()
    const dataSetId = placeDataSet(workspace, sourceId, analysis)
    session.saveWorkspace(workspace)
    const data = { sourceId, settings: settingsFor(settings, options), knowledge }
    const run = await session.addRun({ data, options }, output)
    const model = { kind: 'ranked', runId: run.id, index: 0 } as const
    workspace.view = { ...workspace.view, page: 'models', dataSetId, runId: run.id, model, options }
    session.saveWorkspace(workspace)
    await session.addMissingChecksums()
    return run
  } finally {
    session.close()
  }
}

/** The latest run, or the one numbered `id`. It works while a window has the session open. */
export async function readRun(
  path: string,
  id?: number,
): Promise<{ run: Run; workspace: Workspace; source(sourceId?: string): Promise<Source> }> {
  return reading(path, async (session) => {
    const runId = id ?? session.runs().at(-1)?.id
    if (runId === undefined) throw new InputError('The session has no runs yet. Search first.')
    const run = await session.run(runId)
    const source = (sourceId: string = run.request.data.sourceId): Promise<Source> =>
      reading(path, (again) => again.source(sourceId))
    return { run, workspace: session.workspace(), source }
  })
}

async function reading<Value>(path: string, read: (session: Session) => Promise<Value>): Promise<Value> {
  const session = new Session(path, 'read')
  try {
    return await read(session)
  } finally {
    session.close()
  }
}

/** The same data get the same id, so that many searches of one log store it once. */
function fingerprint(source: Source): string {
  const hash = createHash('sha256')
  for (const chunk of pack(source)) hash.update(chunk)
  return hash.digest('hex').slice(0, 32)
}

/** Finds a data set with just these data, settings and knowledge, or adds one. */
function placeDataSet({ contents }: Workspace, sourceId: string, analysis: Analysis): string {
  const { name, notes, settings, knowledge } = analysis
  const same = (stored: unknown, given: unknown): boolean =>
    isDeepStrictEqual(stored, JSON.parse(JSON.stringify(given)))
  const found = contents.dataSets.find(
    (dataSet) =>
      dataSet.sourceId === sourceId &&
      same(dataSet.settings, settings) &&
      same(contents.knowledgeSets.find(({ id }) => id === dataSet.knowledgeSetId)?.constraints, knowledge),
  )
  if (found) return found.id

  const taken = new Set(contents.dataSets.map((dataSet) => dataSet.name))
  let unique = name
  for (let count = 2; taken.has(unique); count++) unique = `${name} ${count}`
  const [id, knowledgeSetId] = [randomUUID(), randomUUID()]
  contents.knowledgeSets.push({ id: knowledgeSetId, name: unique, constraints: knowledge })
  contents.dataSets.push(
    dataSetSchema.parse({
      id,
      name: unique,
      sourceId,
      settings,
      knowledgeSetId,
      rolesConfirmed: true,
      notes,
    }),
  )
  return id
}

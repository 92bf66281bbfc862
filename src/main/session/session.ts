import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Source } from '#shared/data/source/source.ts'
import { InputError } from '#shared/errors.ts'
import type { Explored } from '#shared/search/explored.ts'
import {
  type Run,
  type RunHeader,
  runHeaderSchema,
  type RunRequest,
  type SearchOutput,
} from '#shared/analysis/run.ts'
import type { Workspace } from '#shared/present/workspace.ts'
import { type Access, createSessionFile } from './connection.ts'
import { damaged, ReadOnlyError } from './faults.ts'
import { CHUNK_BYTES, gather, pack, unpack } from './packing.ts'
import { putRow, type Rows } from './rows.ts'
import { isStamped, migrate, stamped } from './schema.ts'
import { SessionFile } from './session-file.ts'
import { upgradeExplored, upgradeHeader, upgradeResult } from './upgrade/run.ts'
import { upgradeWorkspace } from './upgrade/workspace.ts'
import { checked, invalid, validExplored, validResult, validSource, validWorkspace } from './validate.ts'

type RunRow = Rows['runs']

/**
 * One `.sewall` file. Large values are stored as chunks, a short transaction each, and count only once a row of
 * `sources` or `runs` names them. So a kill leaves at most some chunks without an owner, which `tidy` removes.
 */
export class Session extends SessionFile {
  /** A workspace of an older format takes its data to read, so it is read once. */
  private upgraded?: { json: string; workspace: Workspace }

  /** Only one writer at a time can have a file open. It is checked, and only a writer then upgrades its format. */
  constructor(path: string, access: Access = 'write') {
    super(path, access)
    try {
      this.workspace()
      this.runs()
      this.rows('sources')
      if (access === 'write') this.write(migrate)
    } catch (error) {
      this.close()
      throw error
    }
  }

  static openOrCreate(path: string): Session {
    if (!existsSync(path)) createSessionFile(path)
    return new Session(path)
  }

  /** A session that cannot be changed where it is goes on in a copy. */
  static async openOrCopy(path: string, copyPath: string): Promise<Session> {
    try {
      return new Session(path)
    } catch (error) {
      if (!(error instanceof ReadOnlyError)) throw error
    }
    const session = new Session(path, 'read')
    await session.saveAs(copyPath).catch((error) => {
      session.close()
      throw error
    })
    return session
  }

  workspace(): Workspace {
    const json = this.rows('workspace')[0]?.json
    const workspace = this.parseWorkspace(json)
    if (isStamped(json)) return workspace
    if (this.upgraded?.json !== json)
      this.upgraded = { json, workspace: upgradeWorkspace(workspace, (id) => this.sourceNow(id)) }
    return this.parseWorkspace(JSON.stringify(this.upgraded.workspace))
  }

  /** Refuses what could not be opened again. */
  saveWorkspace(workspace: Workspace): void {
    const json = stamped(workspace)
    this.parseWorkspace(json)
    this.write((database) => putRow(database, 'workspace', { id: 1, json }))
  }

  isEmpty(): boolean {
    const { contents } = this.workspace()
    return (
      Object.values(contents).every((list) => list.length === 0) &&
      this.all('SELECT 1 FROM runs').length === 0
    )
  }

  hasSource(id: string): boolean {
    return this.all('SELECT 1 FROM sources WHERE id = ?', id).length > 0
  }

  async addSource(source: Source, id: string = randomUUID()): Promise<string> {
    const owner = randomUUID()
    let position = 0
    for (const chunk of pack(source)) this.addChunk(owner, position++, chunk)
    this.finishSource(id, owner)
    return id
  }

  finishSource(id: string, owner: string): void {
    this.write((database) => putRow(database, 'sources', { id, chunks: owner }))
  }

  /** Where a source's chunks are, for the engine to fetch one by one. */
  findSource(id: string): { owner: string; size: number } {
    const [row] = this.rows('sources', 'WHERE id = ?', id)
    if (!row) throw new InputError('These data are not in the session.')
    return { owner: row.chunks, size: this.sizeOf(row.chunks) }
  }

  async source(id: string): Promise<Source> {
    const bytes = await this.bytesOf(this.findSource(id).owner)
    return checked('a data set', () => validSource(unpack(bytes)))
  }

  /** Oldest first. */
  runs(): RunHeader[] {
    return this.rows('runs', 'ORDER BY id').map((row) => this.headerOf(row))
  }

  /** A small run takes one transaction. Returns the run as it will be read back. */
  async addRun(request: RunRequest, { result, explored }: SearchOutput): Promise<Run> {
    const owners = [randomUUID(), randomUUID()]
    const resultChunks = [...pack(result)]
    const count = explored.scores.length
    // Each step takes tens of milliseconds for ten models of 20 variables.
    await nextTurn()
    const size = resultChunks.reduce((sum, chunk) => sum + chunk.length, 0)
    const bytes = await gather(new ArrayBuffer(size), (position) => resultChunks[position])
    const stored = await checked('the new run', () => validResult(unpack(bytes), count))
    await nextTurn()

    const tails: Rows['chunks'][] = []
    for (const [index, chunks] of [resultChunks, pack(explored)].entries()) {
      let position = 0
      for (const chunk of chunks) {
        if (chunk.length < CHUNK_BYTES) tails.push({ owner: owners[index], position, bytes: chunk })
        else {
          await nextTurn()
          this.addChunk(owners[index], position++, chunk)
        }
      }
    }
    const header = stamped({ finishedAt: new Date().toISOString(), request, search: stored.search })
    const readBack = this.headerOf({ id: 0, header, source_id: request.data.sourceId })
    // The number of a deleted run is not used again.
    const [{ id }] = this.all<{ id: number }>(`SELECT 1 + coalesce(max(id), 0) AS id
      FROM (SELECT id FROM runs UNION SELECT seq FROM sqlite_sequence WHERE name = 'runs')`)
    this.write((database) => {
      for (const tail of tails) putRow(database, 'chunks', tail)
      putRow(database, 'runs', {
        id,
        source_id: request.data.sourceId,
        header,
        ranked_count: stored.models.length,
        explored_count: count,
        result_chunks: owners[0],
        explored_chunks: owners[1],
      })
    })
    return { ...readBack, ...stored, id }
  }

  async run(id: number): Promise<Run> {
    const row = this.runRow(id)
    const bytes = await this.bytesOf(row.result_chunks)
    const header = this.headerOf(row)
    const result = await checked(`run ${id}`, async () => {
      const stored = unpack(bytes)
      const { settings } = header.request.data
      return validResult(
        isStamped(row.header) ? stored : await upgradeResult(stored, settings),
        row.explored_count,
      )
    })
    if (result.models.length !== row.ranked_count) throw damaged(`run ${id} has lost models`, this.path)
    return { ...header, ...result }
  }

  async explored(id: number): Promise<Explored> {
    const row = this.runRow(id)
    const bytes = await this.bytesOf(row.explored_chunks)
    const what = `what run ${id} explored`
    const explored = await checked(what, () => validExplored(unpack(bytes), row.explored_count))
    if (isStamped(row.header)) return explored
    const { settings } = this.headerOf(row).request.data
    const result = await this.bytesOf(row.result_chunks)
    return checked(what, () => upgradeExplored(explored, unpack(result), settings))
  }

  async deleteRun(id: number): Promise<void> {
    const row = this.runRow(id)
    this.write((database) => database.prepare('DELETE FROM runs WHERE id = ?').run(id))
    await this.dropChunks([row.result_chunks, row.explored_chunks])
  }

  /** Removes data that nothing mentions. Call it on opening only: later, undo or an import may need them. */
  async tidy(): Promise<void> {
    const unused = `FROM sources WHERE id NOT IN (SELECT source_id FROM runs)
      AND instr((SELECT json FROM workspace), id) = 0`
    if (this.all(`SELECT 1 ${unused}`).length > 0) this.write((database) => database.exec(`DELETE ${unused}`))
    const strays = `SELECT DISTINCT owner FROM chunks EXCEPT SELECT chunks FROM sources
      EXCEPT SELECT result_chunks FROM runs EXCEPT SELECT explored_chunks FROM runs`
    await this.dropChunks(this.all<{ owner: string }>(strays).map(({ owner }) => owner))
    await this.addMissingChecksums()
  }

  private parseWorkspace(json: string): Workspace {
    const sources = this.all<{ id: string }>('SELECT id FROM sources')
    const runs = this.all<{ id: number; ranked: number; explored: number }>(
      'SELECT id, ranked_count AS ranked, explored_count AS explored FROM runs',
    )
    try {
      const sourceIds = new Set(sources.map(({ id }) => id))
      return validWorkspace(JSON.parse(json), sourceIds, new Map(runs.map((run) => [run.id, run])))
    } catch (error) {
      throw invalid('its workspace', error)
    }
  }

  private runRow(id: number): RunRow {
    const [row] = this.rows('runs', 'WHERE id = ?', id)
    if (!row) throw new InputError(`The session has no run ${id}.`)
    return row
  }

  private headerOf(row: Pick<RunRow, 'id' | 'header' | 'source_id'>): RunHeader {
    try {
      const header = runHeaderSchema.parse({ ...JSON.parse(row.header), id: row.id })
      if (Number.isNaN(Date.parse(header.finishedAt))) throw new Error('its date is not one')
      if (header.request.data.sourceId !== row.source_id || !this.hasSource(row.source_id))
        throw new Error('its data are missing')
      return isStamped(row.header) ? header : upgradeHeader(header, (id) => this.sourceNow(id))
    } catch (error) {
      throw invalid(`run ${row.id}`, error)
    }
  }

  /** In one turn, which only an upgrade may take. */
  private sourceNow(id: string): Source {
    const { owner, size } = this.findSource(id)
    const bytes = new Uint8Array(size)
    for (let position = 0; position * CHUNK_BYTES < size; position++)
      bytes.set(this.chunk(owner, position), position * CHUNK_BYTES)
    try {
      return validSource(unpack(bytes))
    } catch (error) {
      throw invalid('a data set', error)
    }
  }
}

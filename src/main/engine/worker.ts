/** The entry of a worker thread, which carries out the engine's orders. */
import { parentPort } from 'node:worker_threads'
import { z } from 'zod'
import { prepare } from '#shared/search/prepare.ts'
import type { DataRef, Prepared } from '#shared/data/prepared.ts'
import type { Source } from '#shared/data/source/source.ts'
import { InputError } from '#shared/errors.ts'
import { withoutNotes } from '#shared/knowledge/edit.ts'
import { runSearch } from '#shared/analysis/run-search.ts'
import { Schedule } from '#shared/analysis/schedule.ts'
import { tasks } from '#shared/tasks/index.ts'
import type { Task, TaskContext } from '#shared/tasks/task.ts'
import { Cache } from './cache.ts'
import { CACHED, explainMemory, type Order, STOPPED, type StoreCalls, type WorkerCalls } from './calls.ts'
import { Channel } from './channel.ts'
import { isRaised } from './claims.ts'
import { share, unshared } from './sharing.ts'
import { threadedWork } from './threads.ts'

const PROGRESS_MS = 100

const taskTable = new Map(Object.entries(tasks) as [string, Task<unknown, unknown, unknown>][])
const sources = new Cache<Source>(CACHED.sources)
const prepared = new Cache<Prepared>(CACHED.prepared)
const store = new Channel<StoreCalls>(
  {
    postMessage: (message) => parentPort!.postMessage(message),
    listen: (listener) => parentPort!.on('message', listener),
  },
  {
    longTasks: () => [...taskTable].flatMap(([name, { long }]) => (long ? [name] : [])),
    run,
  } satisfies WorkerCalls,
)

async function run(order: Order, stopFlag: Int32Array): Promise<unknown> {
  if (order.kind !== 'search' && isRaised(stopFlag)) throw new InputError(STOPPED)
  const progress = throttled((latest) => store.tell('progress', order.id, unshared(latest)))
  try {
    return unshared(
      await carryOut(order, {
        ...threadedWork(stopFlag, progress.report),
        source: sourceOf,
        prepared: preparedOf,
        addSource: (source) => store.call('addSource', share(source), stopFlag),
      }),
    )
  } catch (error) {
    throw explainMemory(error)
  } finally {
    progress.cancel()
  }
}

async function carryOut({ kind, input }: Order, context: TaskContext<unknown>): Promise<unknown> {
  if (kind === 'search') {
    const schedule = new Schedule(input.options)
    const data = await preparedOf(input.data, schedule.choosing(context))
    return runSearch(data, input.data.knowledge, input.options, context, schedule)
  }
  if (kind === 'task') {
    const task = taskTable.get(input.name)
    if (!task) throw new InputError(`There is no task called "${input.name}".`)
    const parsed = task.input.safeParse(input.input)
    if (!parsed.success)
      throw new InputError(`The input of ${input.name} is not valid. ${z.prettifyError(parsed.error)}`)
    return task.run(parsed.data, context)
  }
  const { previewFiles, readFiles, readText } = await import('../files/read.ts')
  if (kind === 'text') return readText(input.path)
  const { paths, options, appendTo } = input
  const earlier = appendTo && { ...appendTo, source: await sourceOf(appendTo.sourceId) }
  if (kind === 'preview') return previewFiles(paths, options, earlier)
  const { source, notes } = await readFiles(paths, options, context, earlier)
  if (context.stopped()) throw new InputError(STOPPED)
  return { sourceId: await context.addSource(source), notes }
}

function sourceOf(id: string): Promise<Source> {
  return sources.get(id, () => store.call('source', id))
}

/** Data whose equations were cut short serve one search, and are not kept. */
async function preparedOf(data: DataRef, stopped?: () => boolean): Promise<Prepared> {
  const key = JSON.stringify([data.sourceId, data.settings, withoutNotes(data.knowledge)])
  let cut = false
  const value = await prepared.get(key, async () => {
    const found = await store.call('findPrepared', key)
    if (found) return found
    const source = await sourceOf(data.sourceId)
    const made = share(prepare(source, data.settings, data.knowledge, stopped && (() => (cut ||= stopped()))))
    if (!cut) store.tell('keepPrepared', key, made)
    return made
  })
  if (cut) prepared.forget(key)
  return value
}

/** Passes on the first report of each stage, then at most one in each interval. The timer catches one that nothing follows. */
function throttled(send: (progress: unknown) => void): { report(progress: unknown): void; cancel(): void } {
  let sentAt = -Infinity
  let latest: unknown
  let timer: NodeJS.Timeout | undefined
  const flush = (): void => {
    clearTimeout(timer)
    timer = undefined
    sentAt = performance.now()
    send(latest)
  }
  return {
    report(progress) {
      const starts = stageOf(progress) !== stageOf(latest)
      latest = progress
      if (starts || performance.now() - sentAt >= PROGRESS_MS) flush()
      else timer ??= setTimeout(flush, PROGRESS_MS)
    },
    cancel: () => clearTimeout(timer),
  }
}

function stageOf(progress: unknown): string | undefined {
  return (progress as { stage?: string } | undefined)?.stage
}

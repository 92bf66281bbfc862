/**
 * The engine has three layers. The main process (`client.ts`) calls the dispatcher (`dispatcher.ts`), which is
 * the utility process's own thread. The dispatcher computes nothing, so that it can always raise a stop flag; it
 * hands each order to a worker thread (`worker.ts`), and holds the data that the workers share.
 */
import type { Prepared } from '#shared/data/prepared.ts'
import type { Preview, ReadOptions } from '#shared/data/columns/reading.ts'
import type { Source } from '#shared/data/source/source.ts'
import type { DataSet } from '#shared/present/workspace.ts'
import { InputError } from '#shared/errors.ts'
import type { RunRequest, SearchOutput } from '#shared/analysis/run.ts'

interface FilesInput {
  paths: string[]
  options: ReadOptions
  appendTo?: Pick<DataSet, 'sourceId' | 'settings' | 'name'>
}

export interface OrderInputs {
  search: RunRequest
  import: FilesInput
  preview: FilesInput
  text: { path: string }
  task: { name: string; input: unknown }
}

export interface OrderOutputs {
  search: SearchOutput
  import: { sourceId: string; notes: string[] }
  preview: Preview
  text: string
  task: unknown
}

export type OrderKind = keyof OrderInputs
export type Order = { [Kind in OrderKind]: { id: string; kind: Kind; input: OrderInputs[Kind] } }[OrderKind]

/** What the main process asks of the dispatcher. */
export interface DispatcherCalls {
  run(order: Order): Promise<unknown>
  stop(orderId: string): void
}

/** What the dispatcher asks of the main process, which alone touches the session. */
export interface HostCalls {
  progress(orderId: string, progress: unknown): void
  findSource(id: string): { owner: string; size: number }
  chunk(owner: string, position: number): Uint8Array
  addChunk(owner: string, position: number, bytes: Uint8Array): void
  finishSource(id: string, owner: string): void
  dropChunks(owners: string[]): Promise<void>
}

/** What the dispatcher asks of a worker. */
export interface WorkerCalls {
  longTasks(): string[]
  run(order: Order, stopFlag: Int32Array): Promise<unknown>
}

/** What a worker asks of the dispatcher. Columns travel in shared memory. */
export interface StoreCalls {
  progress(orderId: string, progress: unknown): void
  source(id: string): Promise<Source>
  addSource(source: Source, stopFlag: Int32Array): Promise<string>
  findPrepared(key: string): Promise<Prepared> | undefined
  keepPrepared(key: string, prepared: Prepared): void
}

/** How many of each are kept in memory. A source can take gigabytes; prepared data mostly share its columns. */
export const CACHED = { sources: 2, prepared: 4 } as const

export const STOPPED = 'Stopped before it finished.'
const OUT_OF_MEMORY =
  'Sewall ran out of memory. Your session is safe. Use fewer columns or rows, or a quicker method, and try again.'

/** A thread's full heap or a refused allocation becomes advice. Any other error passes unchanged. */
export function explainMemory<Thrown>(error: Thrown): Thrown | InputError {
  const exhausted =
    error instanceof Error &&
    /reaching memory limit|allocation failed|could not allocate memory/i.test(error.message)
  return exhausted ? new InputError(OUT_OF_MEMORY) : error
}

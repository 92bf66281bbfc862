/** Runs jobs on worker threads, for the engine and the command line alike. */
import { availableParallelism } from 'node:os'
import { dirname, extname, join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { Worker } from 'node:worker_threads'
import { InputError, messageOf } from '#shared/errors.ts'
import type { Job, Team, Work } from '#shared/work.ts'
import { type Assignment, type Batch, claim, isOver, isRaised, type Reply } from './claims.ts'

const here = fileURLToPath(import.meta.url)
const THREAD_FILE = join(dirname(here), `thread${extname(here)}`)

/** About what it takes for a thread to start and for its code to be compiled. Shorter work gains nothing by one. */
const WARM_UP_MILLISECONDS = 250
/** Inputs that are shorter than this lose more to messages, and to waiting for each other, than a second thread gains. */
const LEAST_SHARED_MILLISECONDS = 3

/** A flag in shared memory. `Atomics.store(flag, 0, 1)`, on any thread, stops the work that holds it. */
export function createStopFlag(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4))
}

/** Work whose teams use worker threads. A team's job must be listed in jobs.ts. */
export function threadedWork<Progress>(
  stopFlag: Int32Array,
  report: (progress: Progress) => void,
): Work<Progress> {
  return {
    stopped: () => isRaised(stopFlag),
    report,
    team: (job, setup, threads = availableParallelism(), deadline = Infinity) =>
      new ThreadTeam(job, setup, threads, { stopFlag, deadline }),
  }
}

interface Pending<Output> {
  has(index: number): boolean
  receive(index: number, output: Output): void
  fail(error: unknown): void
}

/**
 * The calling thread is one of the team and never waits for another to start, so short work costs no more than
 * it would alone. The others start when there are first inputs enough for them.
 */
class ThreadTeam<Setup, Input, Output> implements Team<Input, Output> {
  private readonly run: (input: Input) => Output | Promise<Output>
  private readonly assignment: Assignment
  private readonly threads: number
  private readonly workers: Worker[] = []
  private readonly pending = new Map<number, Pending<Output>>()
  private readonly oftenBrief: boolean
  private readonly aloneUntil: number
  /** Until then, the other threads are still compiling, and run several times slower. */
  private coldUntil = 0
  private batches = 0
  /** The inputs that the calling thread has answered, and the milliseconds that they took. */
  private answered = 0
  private spent = 0

  constructor(
    job: Job<Setup, Input, Output>,
    setup: Setup,
    threads: number,
    stops: Pick<Assignment, 'stopFlag' | 'deadline'>,
  ) {
    this.assignment = { job: job.name, setup, ...stops }
    this.run = job.start(setup, () => isOver(this.assignment))
    this.threads = Math.min(threads, job.mostThreads ?? threads)
    this.oftenBrief = job.oftenBrief ?? false
    this.aloneUntil = performance.now() + (job.oftenBrief ? WARM_UP_MILLISECONDS : 0)
  }

  map(inputs: readonly Input[], onDone?: (index: number) => void): Promise<Output[]> {
    const batch: Batch<Input> = {
      id: this.batches++,
      inputs,
      claimed: new Int32Array(new SharedArrayBuffer(4)),
    }
    const brief = this.oftenBrief && this.spent < LEAST_SHARED_MILLISECONDS * this.answered
    const others =
      brief || performance.now() < this.aloneUntil ? 0 : Math.min(this.threads, inputs.length) - 1
    return new Promise<Output[]>((resolve, reject) => {
      const outputs: Output[] = []
      let missing = inputs.length
      const pending: Pending<Output> = {
        has: (index) => index in outputs,
        receive(index, output) {
          if (index in outputs) return
          outputs[index] = output
          onDone?.(index)
          if (--missing === 0) resolve(outputs)
        },
        fail(error) {
          Atomics.store(batch.claimed, 0, inputs.length)
          reject(error)
        },
      }
      if (missing === 0) return resolve(outputs)
      this.pending.set(batch.id, pending)
      for (let at = 0; at < others; at++) (this.workers[at] ??= this.startWorker()).postMessage(batch)
      this.takePart(batch, pending).catch(pending.fail)
    }).finally(() => this.pending.delete(batch.id))
  }

  close(): void {
    for (const worker of this.workers.splice(0)) void worker.terminate()
  }

  private async takePart(batch: Batch<Input>, pending: Pending<Output>): Promise<void> {
    const answer = async (index: number): Promise<void> => {
      const started = performance.now()
      const output = await this.run(batch.inputs[index])
      this.spent += performance.now() - started
      this.answered++
      // Lets this thread hear messages and signals, a request to stop among them.
      await setImmediate()
      pending.receive(index, output)
    }
    for (let index = claim(batch); index !== undefined; index = claim(batch)) await answer(index)
    // It is quicker to redo a short input than to wait for a cold thread, and the output is the same.
    for (let index = 0; this.oftenBrief && index < batch.inputs.length; index++)
      if (!pending.has(index) && performance.now() < this.coldUntil) await answer(index)
  }

  private startWorker(): Worker {
    this.coldUntil = performance.now() + WARM_UP_MILLISECONDS
    const worker = new Worker(THREAD_FILE, { workerData: this.assignment })
    worker.on('message', (reply: Reply<Output>) => {
      const pending = this.pending.get(reply.id)
      if ('index' in reply) pending?.receive(reply.index, reply.output)
      else pending?.fail(reply.isInputError ? new InputError(messageOf(reply.error)) : reply.error)
    })
    worker.on('error', (error) => this.pending.forEach((pending) => pending.fail(error)))
    return worker
  }
}

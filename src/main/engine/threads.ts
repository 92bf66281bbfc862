/** Runs jobs on worker threads, for the engine and the command line alike. */
import { availableParallelism } from 'node:os'
import { dirname, extname, join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { Worker } from 'node:worker_threads'
import { InputError, messageOf } from '#shared/errors.ts'
import type { Job, Team, Work } from '#shared/work.ts'
import { type Assignment, type Batch, Claimant, isOver, isRaised, type Reply } from './claims.ts'

const here = fileURLToPath(import.meta.url)
const THREAD_FILE = join(dirname(here), `thread${extname(here)}`)

/** About what it takes for a thread to start and for its code to be compiled. Shorter work gains nothing by one. */
const WARM_UP_MILLISECONDS = 250
/** A batch with less than this left to do loses more to messages, and to waiting for each other, than a second thread gains. */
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
  receive(first: number, outputs: readonly Output[]): void
  fail(error: unknown): void
}

/**
 * The calling thread is one of the team and never waits for another to start, so short work costs no more than
 * it would alone. The others start when there are first inputs enough for them.
 */
class ThreadTeam<Setup, Input, Output> implements Team<Input, Output> {
  private readonly claimant: Claimant<Input, Output>
  private readonly assignment: Assignment
  private readonly threads: number
  private readonly workers: Worker[] = []
  private readonly pending = new Map<number, Pending<Output>>()
  private readonly oftenBrief: boolean
  private readonly aloneUntil: number
  /** Until then, the other threads are still compiling, and run several times slower. */
  private coldUntil = 0
  private batches = 0

  constructor(
    job: Job<Setup, Input, Output>,
    setup: Setup,
    threads: number,
    stops: Pick<Assignment, 'stopFlag' | 'deadline'>,
  ) {
    this.assignment = { job: job.name, setup, ...stops }
    this.claimant = new Claimant(job.start(setup, () => isOver(this.assignment)))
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
    return new Promise<Output[]>((resolve, reject) => {
      const outputs: Output[] = []
      let missing = inputs.length
      const pending: Pending<Output> = {
        has: (index) => index in outputs,
        receive(first, arrived) {
          arrived.forEach((output, at) => {
            if (first + at in outputs) return
            outputs[first + at] = output
            onDone?.(first + at)
            if (--missing === 0) resolve(outputs)
          })
        },
        fail(error) {
          Atomics.store(batch.claimed, 0, inputs.length)
          reject(error)
        },
      }
      if (missing === 0) return resolve(outputs)
      this.pending.set(batch.id, pending)
      this.takePart(batch, pending).catch(pending.fail)
    }).finally(() => this.pending.delete(batch.id))
  }

  close(): void {
    for (const worker of this.workers.splice(0)) void worker.terminate()
  }

  private async takePart(batch: Batch<Input>, pending: Pending<Output>): Promise<void> {
    for (let shared = false; ;) {
      shared ||= this.share(batch)
      const answer = await this.claimant.next(batch)
      if (!answer) break
      // Lets this thread hear messages and signals, a request to stop among them.
      await setImmediate()
      pending.receive(answer.first, answer.outputs)
    }
    // It is quicker to redo a short input than to wait for a cold thread, and the output is the same.
    for (let index = 0; this.oftenBrief && index < batch.inputs.length; index++)
      if (!pending.has(index) && performance.now() < this.coldUntil)
        pending.receive(index, [await this.claimant.run(batch.inputs[index])])
  }

  /** Calls in the other threads, if enough of the batch is left. */
  private share(batch: Batch<Input>): boolean {
    const left = batch.inputs.length - Atomics.load(batch.claimed, 0)
    const brief = this.oftenBrief && left * this.claimant.pace < LEAST_SHARED_MILLISECONDS
    if (brief || performance.now() < this.aloneUntil) return false
    for (let at = 1; at < Math.min(this.threads, left); at++)
      (this.workers[at - 1] ??= this.startWorker()).postMessage(batch)
    return true
  }

  private startWorker(): Worker {
    this.coldUntil = performance.now() + WARM_UP_MILLISECONDS
    const worker = new Worker(THREAD_FILE, { workerData: this.assignment })
    worker.on('message', (reply: Reply<Output>) => {
      const pending = this.pending.get(reply.id)
      if ('outputs' in reply) pending?.receive(reply.first, reply.outputs)
      else pending?.fail(reply.isInputError ? new InputError(messageOf(reply.error)) : reply.error)
    })
    worker.on('error', (error) => this.pending.forEach((pending) => pending.fail(error)))
    return worker
  }
}

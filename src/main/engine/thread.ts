/** The entry of a worker thread: see threads.ts. */

import { on } from 'node:events'
import { parentPort, workerData } from 'node:worker_threads'
import { InputError } from '#shared/errors.ts'
import { type Assignment, type Batch, Claimant, isOver, type Reply } from './claims.ts'
import { jobs } from './jobs.ts'

async function serve(assignment: Assignment): Promise<void> {
  const port = parentPort!
  const reply = (message: Reply): void => port.postMessage(message)
  const run = (await jobs[assignment.job]()).start(assignment.setup as never, () => isOver(assignment))
  const claimant = new Claimant(run)
  for await (const [batch] of on(port, 'message') as AsyncIterable<[Batch<never>]>) {
    try {
      for (let answer; (answer = await claimant.next(batch));) reply({ id: batch.id, ...answer })
    } catch (error) {
      reply({ id: batch.id, error, isInputError: error instanceof InputError })
    }
  }
}

void serve(workerData)

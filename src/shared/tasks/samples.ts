import { z } from 'zod'
import { sampleNamed } from '../present/samples/index.ts'
import { task } from './task.ts'

/** Stores a sample's data in the session, and returns all else that a data set needs. */
export const openSample = task({
  input: z.object({ id: z.string() }),
  async run({ id }, context) {
    const sample = sampleNamed(id)
    const { source, ...rest } = sample.load()
    const name = sample.simulated ? `${sample.title} (simulated)` : sample.title
    return { name, sourceId: await context.addSource(source), ...rest }
  },
})

import { dataRefSchema } from '../data/prepared.ts'
import { task } from './task.ts'

/** The moments, on which the window refits a model while the user edits it. */
export const summarize = task({
  input: dataRefSchema,
  run: async (data, context) => (await context.prepared(data)).summary,
})

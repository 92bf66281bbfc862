import { dataRefSchema } from '../data/prepared.ts'
import { task } from './task.ts'

/** All that is known of the data but their rows. Where that is all a fit needs, the window refits a model on it while the user edits. */
export const summarize = task({
  input: dataRefSchema,
  run: async (data, context) => (await context.prepared(data)).summary,
})

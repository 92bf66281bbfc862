import { z } from 'zod'
import { dataRefSchema } from '../data/prepared.ts'
import { fitModel } from '../fit/fit.ts'
import { fitOptionsSchema } from '../fit/result.ts'
import { outcomesOf } from '../knowledge/knowledge.ts'
import { modelSchema } from '../model/model.ts'
import { task } from './task.ts'

const subjectSchema = z.object({ data: dataRefSchema, model: modelSchema, options: fitOptionsSchema })

/** The fit with the rows at hand, which missing values, clusters and robust errors need. */
export const fit = task({
  input: subjectSchema,
  async run({ data, model, options }, context) {
    return fitModel(model, await context.prepared(data), { ...options, outcomes: outcomesOf(data.knowledge) })
  },
})

import { z } from 'zod'
import { crossValidate as validate } from '../analysis/compare/cross-validation.ts'
import { dataRefSchema } from '../data/prepared.ts'
import { modelSchema } from '../graph/model.ts'
import { task } from './task.ts'

export const crossValidate = task({
  input: z.object({
    data: dataRefSchema,
    models: z.array(modelSchema).min(1),
    outcomes: z.array(z.string()),
  }),
  long: true,
  async run({ data, models, outcomes }, context) {
    return validate(models, await context.prepared(data), outcomes, () => context.stopped())
  },
})

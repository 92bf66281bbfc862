/** What the rows say against a model. */

import { z } from 'zod'
import { absentArcs } from '../analysis/checks/absent.ts'
import { impliedIndependences } from '../analysis/checks/independence.ts'
import { modificationsOf } from '../analysis/checks/modifications.ts'
import { modelNotices } from '../analysis/checks/notices.ts'
import { partialPlot, residualPlots } from '../analysis/checks/plots.ts'
import { searchStability, STABILITY_SAMPLES } from '../analysis/checks/stability.ts'
import { fitGroups, groupingColumns } from '../analysis/groups.ts'
import { runRequestSchema } from '../analysis/run.ts'
import { dataRefSchema } from '../data/prepared.ts'
import { arcSchema } from '../graph/model.ts'
import { estimated, fitInputSchema, modelInputSchema, preparedFor, searchedData } from './estimated.ts'
import { task, type TaskContext } from './task.ts'

export const absentCauses = task({
  input: fitInputSchema.extend({ into: z.array(z.string()).optional() }),
  long: true,
  async run(input, context) {
    const { data, model, options, into } = input
    return absentArcs(model, await preparedFor(input, context), data.knowledge, { ...options, into }, () =>
      context.stopped(),
    )
  },
})

export const structureChecks = task({
  input: modelInputSchema,
  long: true,
  async run(input, context) {
    const prepared = await preparedFor(input, context)
    return {
      independences: impliedIndependences(input.model, prepared, undefined, () => context.stopped()),
      modifications: modificationsOf(input.model, prepared, input.data.knowledge, undefined, () =>
        context.stopped(),
      ),
    }
  },
})

export const rowChecks = task({
  input: fitInputSchema,
  long: true,
  async run(input, context) {
    const { data, model, options } = input
    return modelNotices(model, await preparedFor(input, context), data.settings, options)
  },
})

export const arcPlot = task({
  input: fitInputSchema.extend({ arc: arcSchema }),
  run: async (input, context) => partialPlot(await estimated(input, context), input.arc),
})

export const variablePlots = task({
  input: fitInputSchema.extend({ variable: z.string() }),
  run: async (input, context) => residualPlots(await estimated(input, context), input.variable),
})

export const groupColumns = task({
  input: dataRefSchema,
  run: async ({ sourceId, settings }, context) => groupingColumns(await context.source(sourceId), settings),
})

export const groupFits = task({
  input: fitInputSchema.extend({ column: z.string() }),
  long: true,
  async run(input, context) {
    const { data, model, options, column } = input
    const [source, prepared] = [await context.source(data.sourceId), await preparedFor(input, context)]
    return fitGroups(model, { ...data, source, prepared }, column, options)
  },
})

export const stability = task({
  input: runRequestSchema.extend({ samples: z.int().min(1).max(STABILITY_SAMPLES.most) }),
  long: true,
  async run({ data, options, samples }, context: TaskContext<number>) {
    const prepared = await context.prepared(searchedData({ data, options }))
    return searchStability(prepared, data.knowledge, options, samples, context)
  },
})

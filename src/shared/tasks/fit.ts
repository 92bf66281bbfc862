import { z } from 'zod'
import { absentArcs } from '../analysis/checks/absent.ts'
import { modificationsOf } from '../analysis/checks/modifications.ts'
import { impliedIndependences } from '../analysis/checks/independence.ts'
import { modelNotices } from '../analysis/checks/notices.ts'
import { partialPlot, residualPlots } from '../analysis/checks/plots.ts'
import { searchStability, STABILITY_SAMPLES } from '../analysis/checks/stability.ts'
import { memo } from '../memo.ts'
import { dataRefSchema, type Prepared } from '../data/prepared.ts'
import { bootstrapModel, MAX_RESAMPLES } from '../fit/bootstrap.ts'
import { correlationTable } from '../fit/correlations.ts'
import { type Estimation, estimateModel } from '../fit/classic/estimation.ts'
import { fitGroups, groupingColumns } from '../analysis/groups.ts'
import { fitOptionsSchema } from '../fit/result.ts'
import { effectRoutes } from '../fit/routes.ts'
import { leverOf } from '../fit/what-if.ts'
import { wrightPaths } from '../fit/wright.ts'
import { outcomesOf } from '../knowledge/knowledge.ts'
import { arcSchema, modelSchema } from '../graph/model.ts'
import { assess } from '../analysis/assessment.ts'
import { runRequestSchema } from '../analysis/run.ts'
import { type TaskContext, task } from './task.ts'

const subjectSchema = z.object({ data: dataRefSchema, model: modelSchema, options: fitOptionsSchema })
/** A model, its data and how to fit it: what each of the inspector's questions is about. */
export type Subject = z.infer<typeof subjectSchema>

const pairSchema = subjectSchema.extend({ from: z.string(), to: z.string() })

const estimations = memo<Prepared, Estimation>(2)

async function estimated(
  { data, model, options }: Subject,
  context: Pick<TaskContext, 'prepared'>,
): Promise<Estimation> {
  const prepared = await context.prepared(data)
  return estimations(prepared, [model, options], () => estimateModel(model, prepared, options))
}

/** For a model that is too large to fit in the window, or whose missing values, clusters or robust errors need rows. */
export const assessment = task({
  input: subjectSchema.extend({ penalty: z.number().optional() }),
  run: async ({ data, model, options, penalty }, context) =>
    assess(model, await context.prepared(data), data.knowledge, { ...options, penalty }),
})

export const pairPaths = task({
  input: pairSchema,
  run: async (input, context) => wrightPaths(await estimated(input, context), input.from, input.to),
})

export const pairEffect = task({
  input: pairSchema,
  run: async (input, context) => effectRoutes(await estimated(input, context), input.from, input.to),
})

/** Intervals for one effect and its routes, and for every arc. */
export const pairBootstrap = task({
  input: pairSchema.extend({ samples: z.int().min(1).max(MAX_RESAMPLES), seed: z.int() }),
  long: true,
  async run({ samples, seed, ...input }, context: TaskContext<number>) {
    const estimation = await estimated(input, context)
    const effect = effectRoutes(estimation, input.from, input.to)
    const routes = effect.routes.map(({ variables }) => variables)
    return bootstrapModel(estimation, { samples, seed, effects: [effect], routes }, context)
  },
})

export const lever = task({
  input: subjectSchema.extend({ variable: z.string() }),
  async run(input, context) {
    return leverOf(
      await estimated(input, context),
      (await context.prepared(input.data)).summary,
      input.data.settings,
      input.variable,
    )
  },
})

export const predictedCorrelations = task({
  input: subjectSchema,
  run: async (input, context) =>
    correlationTable(await estimated(input, context), outcomesOf(input.data.knowledge)),
})

export const absentCauses = task({
  input: subjectSchema.extend({ into: z.array(z.string()).optional() }),
  long: true,
  async run({ data, model, options, into }, context) {
    return absentArcs(model, await context.prepared(data), data.knowledge, { ...options, into }, () =>
      context.stopped(),
    )
  },
})

export const structureChecks = task({
  input: subjectSchema.omit({ options: true }),
  long: true,
  async run({ data, model }, context) {
    const { summary } = await context.prepared(data)
    return {
      independences: impliedIndependences(model, summary),
      modifications: modificationsOf(model, summary, data.knowledge),
    }
  },
})

export const rowChecks = task({
  input: subjectSchema,
  long: true,
  async run({ data, model, options }, context) {
    return modelNotices(model, await context.prepared(data), data.settings, data.knowledge, options)
  },
})

export const arcPlot = task({
  input: subjectSchema.omit({ options: true }).extend({ arc: arcSchema }),
  run: async ({ data, model, arc }, context) => partialPlot(model, await context.prepared(data), arc),
})

export const variablePlots = task({
  input: subjectSchema.omit({ options: true }).extend({ variable: z.string() }),
  run: async ({ data, model, variable }, context) =>
    residualPlots(model, await context.prepared(data), variable),
})

export const groupColumns = task({
  input: dataRefSchema,
  run: async ({ sourceId, settings }, context) => groupingColumns(await context.source(sourceId), settings),
})

export const groupFits = task({
  input: subjectSchema.extend({ column: z.string() }),
  long: true,
  async run({ data, model, options, column }, context) {
    const [source, prepared] = [await context.source(data.sourceId), await context.prepared(data)]
    return fitGroups(model, { ...data, source, prepared }, column, options)
  },
})

export const stability = task({
  input: runRequestSchema.extend({ samples: z.int().min(1).max(STABILITY_SAMPLES.most) }),
  long: true,
  async run({ data, options, samples }, context: TaskContext<number>) {
    return searchStability(await context.prepared(data), data.knowledge, options, samples, context)
  },
})

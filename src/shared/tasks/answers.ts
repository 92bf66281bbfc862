/** What the Answers page asks. */
import { z } from 'zod'
import { aimsSchema, type SettingValue } from '../analysis/answers/aims.ts'
import { applicableAims, poolOf, reportedAnswers } from '../analysis/answers/answers.ts'
import { batchOf } from '../analysis/answers/choose/batch.ts'
import { adviceOf } from '../analysis/answers/choose/best.ts'
import { effectsOn } from '../analysis/answers/effects/index.ts'
import { type Experiment, experimentOf, experimentOrLack } from '../analysis/answers/experiment.ts'
import { laterRunsOf, otherRunsOf } from '../analysis/answers/other-runs.ts'
import { predictRuns } from '../analysis/answers/predict.ts'
import { routesOf } from '../analysis/answers/routes.ts'
import { valueOf } from '../analysis/answers/setting.ts'
import { profileOf } from '../data/columns/profile.ts'
import { type DataRef, dataRefSchema } from '../data/prepared.ts'
import type { Table } from '../data/source/source.ts'
import { linkProbabilitySchema } from '../graph/probability.ts'
import { estimated, fitInputSchema } from './estimated.ts'
import { task, type TaskContext } from './task.ts'

/** What the controls need of an experiment. */
export interface Outline {
  runs: number
  settings: { name: string; choices?: SettingValue[]; range: [number, number] }[]
  outcomes: { name: string; better?: 'lower' | 'higher' }[]
  /** Something was measured along the way. */
  mediated: boolean
  notes: string[]
}

async function experimentFor(
  { sourceId, settings, knowledge }: DataRef,
  context: TaskContext,
): Promise<Experiment> {
  return experimentOf(await context.source(sourceId), settings, knowledge)
}

function outlineOf({ sourceRows, settings, outcomes, measured, notes }: Experiment): Outline {
  return {
    runs: sourceRows.length,
    settings: settings.map((setting) => {
      const { min, max } = profileOf(setting.values)
      return {
        name: setting.name,
        choices: setting.tested?.map((value) => valueOf(setting, value)),
        range: [min, max],
      }
    }),
    outcomes: outcomes.map(({ name, better }) => ({ name, better })),
    mediated: measured.length > 0,
    notes,
  }
}

/** For data that are no experiment, a sentence on why. */
export const settingEffects = task({
  input: dataRefSchema,
  long: true,
  async run({ sourceId, settings, knowledge }, context) {
    const experiment = experimentOrLack(await context.source(sourceId), settings, knowledge)
    if (typeof experiment === 'string') return experiment
    return {
      outline: outlineOf(experiment),
      effects: experiment.outcomes.map((outcome) => effectsOn(experiment, outcome, true)),
    }
  },
})

const adviceInputSchema = z.object({
  data: dataRefSchema,
  aims: aimsSchema,
  candidates: z.string().optional(),
  links: z.array(linkProbabilitySchema).optional(),
})

export const advice = task({
  input: adviceInputSchema,
  long: true,
  async run({ data, candidates, links, ...input }, context) {
    const experiment = await experimentFor(data, context)
    const aims = applicableAims(input.aims, experiment)
    const pool = poolOf(
      experiment,
      aims,
      candidates === undefined ? undefined : await context.source(candidates),
    )
    return { advice: adviceOf(pool), batch: batchOf(pool, aims, links) }
  },
})

export const settingRoutes = task({
  input: fitInputSchema,
  long: true,
  run: async (input, context) =>
    routesOf(await experimentFor(input.data, context), await estimated(input, context)),
})

/** Of the runs in another source. If they were `appended`, that source holds the data's own rows first. */
export const predictions = task({
  input: z.object({ data: dataRefSchema, sourceId: z.string(), appended: z.boolean() }),
  long: true,
  async run({ data, sourceId, appended }, context) {
    const [experiment, source] = await Promise.all([experimentFor(data, context), context.source(sourceId)])
    return predictRuns(
      experiment,
      appended
        ? laterRunsOf(experiment, source as Table, 'The appended runs')
        : otherRunsOf(experiment, source, 'The runs to predict'),
    )
  },
})

/** All the answers at once, for the report on one model. */
export const answersToReport = task({
  input: adviceInputSchema.extend(fitInputSchema.shape).partial({ aims: true }),
  long: true,
  async run({ aims, candidates, links, ...input }, context) {
    const diagram = { estimation: await estimated(input, context), links }
    const table = candidates === undefined ? undefined : await context.source(candidates)
    return reportedAnswers(await context.source(input.data.sourceId), input.data, diagram, aims, table)
  },
})

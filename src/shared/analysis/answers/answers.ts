/** All that the Answers page says of a log, for the terminal and the report, which want it at once. */
import type { Estimation } from '../../fit/estimated.ts'
import type { LinkProbability } from '../../graph/probability.ts'
import type { Source } from '../../data/source/source.ts'
import { type Aims, aimsSchema } from './aims.ts'
import { type Batch, batchOf } from './choose/batch.ts'
import { type Advice, adviceOf } from './choose/best.ts'
import { Pool } from './choose/pool.ts'
import { effectsOn, type OutcomeEffects } from './effects/index.ts'
import { type Experiment, experimentOrLack } from './experiment.ts'
import { otherRunsOf } from './other-runs.ts'
import { routesOf, type SettingRoutes } from './routes.ts'
import type { DataRef } from '../../data/prepared.ts'

export interface Answers {
  effects: OutcomeEffects[]
  /** Absent without a diagram. */
  routes?: SettingRoutes[]
  advice: Advice
  batch: Batch
  notes: string[]
}

/** A fitted model of the same data, with the probabilities of the search that found it. */
export interface Diagram {
  estimation: Estimation
  links?: readonly LinkProbability[]
}

export function poolOf(
  experiment: Experiment,
  aims: Pick<Aims, 'goals' | 'fixed' | 'seed'>,
  candidates?: Source,
): Pool {
  return new Pool(experiment, aims, candidates && otherRunsOf(experiment, candidates, 'The candidates'))
}

export function answersOf(
  experiment: Experiment,
  aims: Aims,
  { candidates, diagram, plotted }: { candidates?: Source; diagram?: Diagram; plotted?: boolean } = {},
): Answers {
  const pool = poolOf(experiment, aims, candidates)
  return {
    effects: experiment.outcomes.map((outcome) => effectsOn(experiment, outcome, plotted)),
    routes: diagram && routesOf(experiment, diagram.estimation),
    advice: adviceOf(pool),
    batch: batchOf(pool, aims, diagram?.links),
    notes: experiment.notes,
  }
}

/** Aims outlive a change of roles, so those of what is no longer an outcome or a setting are passed over. */
export function applicableAims(aims: Aims, { outcomes, settings }: Experiment): Aims {
  return {
    ...aims,
    goals: aims.goals.filter(({ outcome }) => outcomes.some(({ name }) => name === outcome)),
    fixed: aims.fixed.filter(({ setting }) => settings.some(({ name }) => name === setting)),
  }
}

/** What the report of a model opens with, if its data are an experiment. */
export function reportedAnswers(
  source: Source,
  { settings, knowledge }: Pick<DataRef, 'settings' | 'knowledge'>,
  diagram: Diagram,
  aims: Aims = aimsSchema.parse({}),
  candidates?: Source,
): Answers | undefined {
  const experiment = experimentOrLack(source, settings, knowledge)
  if (typeof experiment === 'string') return undefined
  return answersOf(experiment, applicableAims(aims, experiment), { candidates, diagram, plotted: true })
}

import { z } from 'zod'
import { heuristicSchema } from '../../../knowledge/knowledge.ts'

/** A model's evaluation weighs the heuristics and the priors. */
export const modelWeightSchema = z.enum([...heuristicSchema.options, 'prior'])
export type ModelWeight = z.infer<typeof modelWeightSchema>

/** A modification's weighs the correlation of the pair that it links, and the error and evaluation that result. */
export const stepWeightSchema = z.enum(['stepCorrelation', 'stepError', 'stepEvaluation'])

export const weightSchema = z.enum([...modelWeightSchema.options, ...stepWeightSchema.options])
export type Weight = z.infer<typeof weightSchema>
export type Weights = Record<Weight, number>

export const presetSchema = z.enum(['layered', 'flat', 'regression'])
export type Preset = z.infer<typeof presetSchema>

/** The record of the models that have been visited then takes under 200 MB. */
export const MOST_MODELS = 4_000_000
export const MOST_WEIGHT = 1000

export const bestFirstOptionsSchema = z.object({
  preset: presetSchema.default('layered'),
  /** In place of the preset's. */
  weights: z.partialRecord(weightSchema, z.number().min(-MOST_WEIGHT).max(MOST_WEIGHT)).default({}),
  /** Stops at the first model with this evaluation. */
  acceptable: z.number().optional(),
  /** Stops after this many models without a gain of `leastGain`. Without it, the number falls as variables grow. */
  patience: z.int().min(1).optional(),
  leastGain: z.number().min(0).default(0.0001),
  maxModels: z.int().min(1).max(MOST_MODELS).default(100_000),
})
export type BestFirstOptions = z.infer<typeof bestFirstOptionsSchema>

const COMMON = { prior: 0.02, stepCorrelation: 0.02, stepError: 0.1, stepEvaluation: 1 }

/** The three behaviours of Cohen et al. (1993, section 7). The paper gives no numbers, so these are our own. */
const PRESETS: Record<Preset, Partial<Weights>> = {
  layered: { correlationError: 1, parsimony: 0.2, rSquared: 0.3, size: 0.01 },
  flat: { rSquared: 1, parsimony: 1, size: 0.01 },
  regression: { rSquared: 1, correlationError: 0.1, attenuation: -0.2 },
}

export function weightsOf({ preset, weights }: Pick<BestFirstOptions, 'preset' | 'weights'>): Weights {
  const chosen: Partial<Weights> = { ...COMMON, ...PRESETS[preset] }
  return Object.fromEntries(
    weightSchema.options.map((name) => [name, weights[name] ?? chosen[name] ?? 0]),
  ) as Weights
}

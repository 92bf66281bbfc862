/** What a search says of itself: its progress, its stages, and whether its result is proven. */
import { z } from 'zod'
import type { DataSummary } from '../data/prepared.ts'
import type { Fit } from '../fit/result.ts'
import type { Model } from '../graph/model.ts'
import { methodSchema } from './options.ts'

export const searchReportSchema = z.object({
  method: methodSchema,
  /** The methods that ran, in order: `auto` picks them. */
  stages: z.array(z.string()),
  optimal: z.boolean(),
  /** Among what the first model is proven best, if it is. */
  among: z.string().optional(),
  /** How the links' probabilities came about. Hidden common causes are sampled in either case. */
  averaging: z.enum(['summed', 'sampled']).optional(),
  stopped: z.boolean(),
  explored: z.number(),
  /** The search alone. */
  seconds: z.number(),
  /** The whole run, from the command or the click. Runs saved by release 0.1.0 have none. */
  waited: z.number().optional(),
})
export type SearchReport = z.infer<typeof searchReportSchema>

/** The best model so far, with as much as is known of what its diagram shows. */
export interface Leader extends Model {
  /** Once the search is over, so that no other model will take its place. */
  data?: Pick<DataSummary, 'variables' | 'traits' | 'implied'>
  tentative?: boolean
  fit?: Pick<Fit, 'arcs' | 'equations'>
}

export interface SearchProgress {
  stage: string
  explored: number
  done?: number
  /** It holds until a later report has another. */
  best?: { score: number; model: Leader }
}

import { z } from 'zod'
import { dataRefSchema, dataSummarySchema } from '../data/prepared.ts'
import { fitSchema } from '../fit/result.ts'
import { type Model, markedArcSchema } from '../graph/model.ts'
import type { Explored } from '../search/explored.ts'
import { methodSchema, searchOptionsSchema } from '../search/options.ts'

export const runRequestSchema = z.object({ data: dataRefSchema, options: searchOptionsSchema })
export type RunRequest = z.infer<typeof runRequestSchema>

/** A class, through its best member. Its variables are the run's `data.moments.names`; `fit.arcs` follows `arcs`. */
export const rankedModelSchema = z.object({
  score: z.number(),
  evaluation: z.number().optional(),
  exploredRow: z.int().optional(),
  arcs: z.array(markedArcSchema),
  fit: fitSchema,
})
export type RankedModel = z.infer<typeof rankedModelSchema>

export const searchReportSchema = z.object({
  method: methodSchema,
  /** The methods that ran, in order: `auto` picks them. */
  stages: z.array(z.string()),
  optimal: z.boolean(),
  stopped: z.boolean(),
  explored: z.number(),
  /** The search alone. */
  seconds: z.number(),
})
export type SearchReport = z.infer<typeof searchReportSchema>

export const runResultSchema = z.object({
  data: dataSummarySchema,
  search: searchReportSchema,
  /** Best first. */
  models: z.array(rankedModelSchema),
  /** Nothing is set and there are no tiers, so no direction is to be relied on. */
  tentative: z.boolean(),
  warnings: z.array(z.string()),
})
export type RunResult = z.infer<typeof runResultSchema>

/** What a list of runs shows, and all that is needed to run one again. */
export const runHeaderSchema = z.object({
  /** Counts from 1 within a session. */
  id: z.int(),
  /** ISO 8601. */
  finishedAt: z.string(),
  request: runRequestSchema,
  search: searchReportSchema,
})
export type RunHeader = z.infer<typeof runHeaderSchema>

export const runSchema = runHeaderSchema.extend(runResultSchema.shape)
export type Run = z.infer<typeof runSchema>

export interface SearchOutput {
  result: RunResult
  explored: Explored
}

export interface SearchProgress {
  stage: string
  explored: number
  done?: number
  best?: { score: number; model: Model }
}

/** What formats 1 and 2 stored of a run's result. Their models' nodes were terms, and all of their fits classic. */
import { z } from 'zod'
import { dataSummarySchema, momentsSchema } from '#shared/data/prepared.ts'
import { estimateSchema, fitIndicesSchema, fitMethodSchema } from '#shared/fit/result.ts'
import { arcSchema, markedArcSchema } from '#shared/graph/model.ts'

const figure = z.number().nullable()

const termSchema = z.object({
  name: z.string(),
  kind: z.enum(['plain', 'indicator', 'log', 'square', 'product']),
  of: z.array(z.string()).min(1),
  formula: z.string().optional(),
  /** Of the variables after any transform. A plain term has none. */
  factors: z
    .array(
      z.object({
        variable: z.string(),
        log: z.boolean().optional(),
        level: z.int().optional(),
        centre: z.number(),
      }),
    )
    .optional(),
})
export type StoredTerm = z.infer<typeof termSchema>

const summarySchema = dataSummarySchema
  .pick({ variables: true, hasRows: true, incomplete: true, clusters: true, implied: true, notices: true })
  .extend({
    terms: z.array(termSchema),
    /** Of the terms. */
    moments: momentsSchema,
    /** After any transform. */
    domains: z
      .array(
        z.object({
          variable: z.string(),
          min: z.number(),
          max: z.number(),
          levels: z.array(z.string()).optional(),
        }),
      )
      .default([]),
  })
export type StoredSummary = z.infer<typeof summarySchema>

const effectSchema = z.object({
  from: z.string(),
  to: z.string(),
  direct: z.number(),
  indirect: z.number(),
  total: z.number(),
  indirectSe: figure,
  totalSe: figure,
  standardizer: z.number(),
  range: z.tuple([z.number(), z.number()]).optional(),
})

/** Its nodes are all the terms of its data, and `fit.arcs` follows `arcs`. */
export const storedModelSchema = z.object({
  score: z.number(),
  evaluation: z.number().optional(),
  exploredRow: z.int().optional(),
  arcs: z.array(markedArcSchema),
  fit: z.object({
    n: z.number(),
    converged: z.boolean(),
    method: fitMethodSchema
      .omit({ classic: true })
      .default({ estimator: 'ml', errors: 'standard', incomplete: false }),
    arcs: z.array(arcSchema.extend(estimateSchema.shape)),
    variances: z.array(estimateSchema.extend({ variable: z.string(), rSquared: figure })),
    indices: fitIndicesSchema,
    effects: z.array(effectSchema),
    warnings: z.array(z.string()),
  }),
})
export type StoredModel = z.infer<typeof storedModelSchema>

export const storedResultSchema = z.looseObject({ data: summarySchema, models: z.array(z.unknown()) })

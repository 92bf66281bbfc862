import { z } from 'zod'
import { constraintSchema } from '../knowledge/knowledge.ts'
import { dataSettingsSchema } from './columns/settings.ts'

export const float64Schema = z.custom<Float64Array>((value) => value instanceof Float64Array)

export const momentsSchema = z.object({
  names: z.array(z.string()),
  n: z.number(),
  means: float64Schema,
  /** Row by row; the maximum-likelihood estimate, with the divisor n. */
  covariance: float64Schema,
})
export type Moments = z.infer<typeof momentsSchema>

/** A variable's value, its logarithm, or 1 at one of its levels and 0 elsewhere; less `centre`. */
export const factorSchema = z.object({
  variable: z.string(),
  log: z.boolean().optional(),
  /** An index into the variable's levels. */
  level: z.int().optional(),
  centre: z.number(),
})
export type Factor = z.infer<typeof factorSchema>

/** One numeric way in which a variable enters equations. A plain variable is one term of its own name. */
export const termSchema = z.object({
  name: z.string(),
  kind: z.enum(['plain', 'indicator', 'log', 'square', 'product']),
  /** The variables that it comes from: two for a product. */
  of: z.array(z.string()),
  /** The other terms that an equation must hold if it holds this one: sibling indicators and lower terms. */
  needs: z.array(z.string()),
  /** How it is computed from the variables; for a plain term, from the file's columns, if it is not one of them. */
  formula: z.string().optional(),
  /** Unless it is plain, it is the product of these. */
  factors: z.array(factorSchema).optional(),
})
export type Term = z.infer<typeof termSchema>

/** The range in which a variable was observed. Where it has `levels`, its values are indices into them. */
export const domainSchema = z.object({
  variable: z.string(),
  min: z.number(),
  max: z.number(),
  levels: z.array(z.string()).optional(),
})
export type Domain = z.infer<typeof domainSchema>

/** Something that the user should know of the data, with the changes that would act on it. */
export const noticeSchema = z.object({
  topic: z.string(),
  text: z.string(),
  offers: z
    .array(
      z.object({
        label: z.string(),
        /** How to accept it on the command line. */
        flags: z.string().optional(),
        /** The whole of the settings once it is accepted. */
        settings: dataSettingsSchema.optional(),
        /** Constraints to add. */
        constraints: z.array(constraintSchema).optional(),
      }),
    )
    .default([]),
})
export type Notice = z.infer<typeof noticeSchema>

/** All that a search needs of the data, and a fit of complete, independent rows. Its size does not grow with the rows. */
export const dataSummarySchema = z.object({
  /** The columns in use, in the source's order. Knowledge and diagrams speak of these. */
  variables: z.array(z.string()),
  /** In the order of `moments.names`. */
  terms: z.array(termSchema),
  /** `n` is the number of rows used. With missing values these are the EM estimates. */
  moments: momentsSchema,
  /** What the score sees, where it differs: with missing values or replicates, `n` is the evidence. */
  scoreMoments: momentsSchema.optional(),
  /** One for each variable, where there are rows. */
  domains: z.array(domainSchema).optional(),
  hasRows: z.boolean(),
  incomplete: z.boolean(),
  /** The number of units, where rows are not independent. */
  clusters: z.int().optional(),
  /** Constraints that the data themselves impose: categories have no causes, definitions are no findings. */
  implied: z.array(constraintSchema),
  notices: z.array(noticeSchema),
})
export type DataSummary = z.infer<typeof dataSummarySchema>

export interface Rows {
  /** One per term; NaN where missing. */
  columns: Float64Array[]
  /** Each row's place in the source. */
  sourceRows: Int32Array
  /** Each row's unit, from 0, where rows are not independent. */
  clusters?: Int32Array
}

/** A source under its settings and knowledge. A published matrix has no rows. */
export interface Prepared {
  summary: DataSummary
  rows?: Rows
}

/** Names prepared data: the same reference always gives the same result. */
export const dataRefSchema = z.object({
  sourceId: z.string(),
  settings: dataSettingsSchema,
  knowledge: z.array(constraintSchema),
})
export type DataRef = z.infer<typeof dataRefSchema>

import { z } from 'zod'
import { arcSchema } from '../graph/model.ts'

export const fitOptionsSchema = z.object({
  estimator: z.enum(['ml', 'cohen1993']).default('ml'),
  /** Robust standard errors and a scaled χ², as lavaan's MLR. */
  robust: z.boolean().default(false),
})
export type FitOptions = z.infer<typeof fitOptionsSchema>

/** A figure that does not exist is null, never NaN. */
const figure = z.number().nullable()

export const estimateSchema = z.object({
  estimate: z.number(),
  se: figure,
  z: figure,
  p: figure,
  lower: figure,
  upper: figure,
  standardized: z.number(),
})
export type Estimate = z.infer<typeof estimateSchema>

export const fitIndicesSchema = z.object({
  chisq: figure,
  df: z.number(),
  pvalue: figure,
  cfi: figure,
  tli: figure,
  rmsea: figure,
  rmseaLower: figure,
  rmseaUpper: figure,
  srmr: figure,
  logl: figure,
  aic: figure,
  bic: figure,
})
export type FitIndices = z.infer<typeof fitIndicesSchema>

/** In the data's units. */
export const effectSchema = z.object({
  from: z.string(),
  to: z.string(),
  direct: z.number(),
  indirect: z.number(),
  total: z.number(),
  indirectSe: figure,
  totalSe: figure,
  /** Multiplies any of these into standard deviations. */
  standardizer: z.number(),
  /** The least and greatest total effect over the class, where it depends on an undecided arc. */
  range: z.tuple([z.number(), z.number()]).optional(),
})
export type Effect = z.infer<typeof effectSchema>

export const fitMethodSchema = z.object({
  estimator: fitOptionsSchema.shape.estimator.unwrap(),
  /** `approximate` errors come from the moments alone, where exact ones need the rows. */
  errors: z.enum(['standard', 'robust', 'clustered', 'approximate', 'none']),
  /** Rows with missing values count, by full-information maximum likelihood. */
  incomplete: z.boolean(),
  clusters: z.int().optional(),
  /** What the χ² was divided by, with robust or clustered errors. */
  scaling: z.number().optional(),
  /** The likelihood-ratio χ² before that. */
  unscaledChisq: z.number().optional(),
})
export type FitMethod = z.infer<typeof fitMethodSchema>

export const fitSchema = z.object({
  /** Rows used. */
  n: z.number(),
  converged: z.boolean(),
  /** How it was fitted. Without this, by maximum likelihood on complete rows, with standard errors. */
  method: fitMethodSchema.optional(),
  /** In the model's order. */
  arcs: z.array(arcSchema.extend(estimateSchema.shape)),
  /** Residual variances in the model's order, with R² for each variable that has causes. */
  variances: z.array(estimateSchema.extend({ variable: z.string(), rSquared: figure })),
  indices: fitIndicesSchema,
  effects: z.array(effectSchema),
  warnings: z.array(z.string()),
})
export type Fit = z.infer<typeof fitSchema>

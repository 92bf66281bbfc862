import { z } from 'zod'
import { arcKindSchema } from '../graph/model.ts'

/** The 1993 paper's measures of a whole model, which `range` constraints bound. */
export const heuristicSchema = z.enum([
  'rSquared',
  'adjustedRSquared',
  'correlationError',
  'parsimony',
  'linkCorrelation',
  'size',
  'arcs',
  'variables',
  'attenuation',
  'bandwidth',
])
export type Heuristic = z.infer<typeof heuristicSchema>

export const tierSchema = z.object({ variables: z.array(z.string()), forbidWithin: z.boolean() })
export type Tier = z.infer<typeof tierSchema>

const stated = z.object({ note: z.string().optional(), off: z.boolean().optional() })
const directed = stated.extend({ from: z.string(), to: z.string() })

/** One belief. It names variables, never terms. A constraint that is `off` binds nothing. */
export const constraintSchema = z.discriminatedUnion('kind', [
  stated.extend({ kind: z.literal('outcome'), variable: z.string() }),
  stated.extend({ kind: z.literal('exogenous'), variable: z.string() }),
  stated.extend({ kind: z.literal('tiers'), tiers: z.array(tierSchema) }),
  directed.extend({ kind: z.literal('required'), arc: arcKindSchema, definition: z.boolean().optional() }),
  directed.extend({ kind: z.literal('forbidden'), arc: arcKindSchema }),
  directed.extend({ kind: z.literal('affects') }),
  directed.extend({ kind: z.literal('neverAffects') }),
  directed.extend({ kind: z.literal('likely'), probability: z.number().gt(0).lt(1) }),
  stated.extend({
    kind: z.literal('independent'),
    between: z.tuple([z.string(), z.string()]),
    given: z.array(z.string()),
  }),
  stated.extend({
    kind: z.literal('range'),
    heuristic: heuristicSchema,
    min: z.number().optional(),
    max: z.number().optional(),
  }),
  stated.extend({ kind: z.literal('connected') }),
])
export type Constraint = z.infer<typeof constraintSchema>
export type ConstraintOf<Kind extends Constraint['kind']> = Extract<Constraint, { kind: Kind }>

export type Knowledge = Constraint[]

/** The constraints of one kind that are switched on. */
export function active<Kind extends Constraint['kind']>(
  knowledge: Knowledge,
  kind: Kind,
): ConstraintOf<Kind>[] {
  return knowledge.filter(
    (constraint): constraint is ConstraintOf<Kind> => constraint.kind === kind && !constraint.off,
  )
}

export function outcomesOf(knowledge: Knowledge): string[] {
  return [...new Set(active(knowledge, 'outcome').map(({ variable }) => variable))]
}

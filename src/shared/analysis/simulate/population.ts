import { z } from 'zod'
import type { Moments } from '../../data/prepared.ts'
import type { Fit } from '../../fit/result.ts'
import { arcSchema } from '../../graph/model.ts'

/** A model with the numbers that it takes to draw data from it. */
export const populationSchema = z.object({
  variables: z.array(z.string()),
  /** A cause's weight is its coefficient, and a correlation arc's is the correlation of the two residuals. */
  arcs: z.array(arcSchema.extend({ weight: z.number() })),
  /** Each residual's standard deviation, in the order of `variables`. */
  noise: z.array(z.number()),
  means: z.array(z.number()),
})
export type Population = z.infer<typeof populationSchema>

/** The population that a classic fit of straight lines estimates, on the variables' scales. */
export function fittedPopulation(fit: Fit, moments: Moments): Population {
  const variables = fit.equations.map(({ variable }) => variable)
  const noise = fit.equations.map(({ variance }) => Math.sqrt(Math.max(0, variance!.estimate)))
  const noiseOf = new Map(variables.map((name, index) => [name, noise[index]]))
  const meanOf = new Map(moments.names.map((name, index) => [name, moments.means[index]]))
  return {
    variables,
    arcs: fit.coefficients.map(({ from, to, kind, estimate }) => ({
      from,
      to,
      kind,
      weight: kind === 'cause' ? estimate : estimate / (noiseOf.get(from)! * noiseOf.get(to)!),
    })),
    noise,
    means: variables.map((name) => meanOf.get(name) ?? 0),
  }
}

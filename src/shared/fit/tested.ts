import { fTail, normalP, t95 } from '../numeric/distributions.ts'
import type { Estimate } from './result.ts'

export type Tested = Omit<Estimate, 'standardized'>

export type Scale = 'raw' | 'standardized'

/** An effect in the data's units and in standard deviations, each with its delta-method interval. */
export type TestedEffect = Record<Scale, Tested>

/** An estimate with its test and 95% interval: by the t distribution if `df` is finite, and otherwise the normal. */
export function tested(estimate: number, se: number | null, df: number = Infinity): Tested {
  if (se === null || !(se > 0) || se === Infinity || !(df > 0))
    return { estimate, se: null, z: null, p: null, lower: null, upper: null }
  const z = estimate / se
  const reach = t95(df) * se
  const test = df === Infinity ? { p: normalP(z) } : { df, p: fTail(z * z, 1, df) }
  return { estimate, se, z, ...test, lower: estimate - reach, upper: estimate + reach }
}

import { reachable } from '../../graph/graph.ts'
import { type Estimation, impliedSd } from './estimation.ts'
import { placeOfArc } from './parameters.ts'
import type { Effect } from '../result.ts'
import { standardError } from './sampling.ts'
import { totalEffects, weightOf } from './solution.ts'

/** Up to this many variables, a fit lists the effects on all of them; beyond it, those on the outcomes. */
export const ALL_EFFECTS_UP_TO = 30

/** The effects on each target of every variable with a directed path to it, with delta-method errors. */
export function effectsOn(estimation: Estimation, targets: readonly number[]): Effect[] {
  const { solution, sample, parameters, sampling } = estimation
  if (targets.length === 0) return []
  const size = sample.names.length
  const totals = totalEffects(solution)
  const gradient = new Float64Array(parameters.list.length)
  return targets.flatMap((to) => {
    const ancestors = reachable(solution.graph.parents, solution.graph.parents[to])
    return solution.order
      .filter((from) => ancestors[from])
      .map((from): Effect => {
        const unit = sample.sd[to] / sample.sd[from]
        const inUnits = (se: number | null): number | null => (se === null ? null : se * unit)
        const direct = weightOf(solution, from, to)
        const totalSe = standardError(sampling, totalGradient(estimation, totals, from, to, gradient))
        const isCause = solution.graph.parents[to].includes(from)
        if (isCause) gradient[placeOfArc(parameters, 'weight', from, to)] = 0
        return {
          from: sample.names[from],
          to: sample.names[to],
          direct: direct * unit,
          indirect: (totals[to * size + from] - direct) * unit,
          total: totals[to * size + from] * unit,
          indirectSe: inUnits(isCause ? standardError(sampling, gradient) : totalSe),
          totalSe: inUnits(totalSe),
          standardizer: impliedSd(estimation, from) / impliedSd(estimation, to) / unit,
        }
      })
  })
}

/** Writes a total effect's gradient: for each arc, the effect that reaches its tail times the effect of its head. */
export function totalGradient(
  { solution, parameters }: Estimation,
  totals: Float64Array,
  from: number,
  to: number,
  gradient: Float64Array,
): Float64Array {
  const size = solution.order.length
  gradient.fill(0)
  for (let head = 0; head < size; head++) {
    const onward = totals[to * size + head]
    if (onward === 0) continue
    const causes = solution.graph.parents[head]
    for (let at = 0; at < causes.length; at++)
      gradient[parameters.firstWeight[head] + at] = onward * totals[causes[at] * size + from]
  }
  return gradient
}

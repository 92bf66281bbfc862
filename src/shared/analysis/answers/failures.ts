/** Where runs fail: the chance that one gives no result, or a wild one. */
import { rowsWhere } from '../../data/columns/rows.ts'
import { AS_IT_IS } from '../../data/traits.ts'
import { memo } from '../../memo.ts'
import { dot } from '../../numeric/vectors.ts'
import { screenOutcome } from './effects/screening.ts'
import type { Experiment } from './experiment.ts'
import type { Outcome } from './outcome.ts'
import type { Axis } from './surface/axes.ts'
import { luckyRuns } from './surface/outcome-surface.ts'
import { Surface } from './surface/surface.ts'
import { scaleWarp } from './surface/warp.ts'

/** Fewer failures than this show no region. */
const LEAST_FAILURES = 2

const failures = memo<Experiment, Surface | undefined>(2)

/** Flags the runs that gave no value of one of these outcomes, or a wild one that is no gain. */
function failedRuns(
  experiment: Experiment,
  watched: readonly { outcome: Outcome; sign?: number }[],
): Float64Array {
  const failed = new Float64Array(experiment.sourceRows.length)
  for (const { outcome, sign = 0 } of watched) {
    const { values } = outcome
    const lucky = luckyRuns(experiment, outcome, sign)
    for (const run of rowsWhere(values.length, (row) => Number.isNaN(values[row]))) failed[run] = 1
    for (const run of screenOutcome(experiment, outcome).wild) if (!lucky.includes(run)) failed[run] = 1
  }
  return failed
}

/** The chance of failure as a surface, where enough runs failed. */
export function failureSurface(
  experiment: Experiment,
  watched: Parameters<typeof failedRuns>[1],
  axes: Axis[],
): Surface | undefined {
  return failures(experiment, [watched.map(({ outcome, sign }) => [outcome.name, sign]), axes], () => {
    const failed = failedRuns(experiment, watched)
    const count = dot(failed, failed)
    return count >= LEAST_FAILURES && count < failed.length
      ? new Surface(experiment.settings, axes, failed, scaleWarp(AS_IT_IS, failed))
      : undefined
  })
}

export function failureChance({ warped }: Surface, score: number): number {
  return Math.min(1, Math.max(0, warped.warp.from(score)))
}

/** Each run as the others predict it. */
import { rowsWhere, spreadSample } from '../../../data/columns/rows.ts'
import { memo } from '../../../memo.ts'
import type { Setting } from '../setting.ts'
import type { Normal, Process } from './process.ts'
import type { Estimate, Surface } from './surface.ts'

const MOST_RUNS = 1000
/** A kernel that has seen so few configurations flatters them, so it is learned again without each of these folds. */
const RELEARNED = { most: 120, folds: 5 }
/** Fewer configurations than this are levels to compare, and no sample of a surface. */
const LEAST_SAMPLED = 10

export interface HeldOut {
  /** Whole configurations were held out, and not single runs. */
  whole: boolean
  /** `run` is a place among the surface's runs. */
  runs: (Estimate & { run: number })[]
}

/** Where some configurations have not been run, it is those that the surface is asked about, so repeats are held out together. */
export function holdOut(surface: Surface, settings: readonly Setting[]): HeldOut {
  const { grouping, sizes, warped } = surface
  const { count, groups } = grouping
  const possible = settings.reduce((product, { tested }) => product * (tested?.length ?? Infinity), 1)
  const whole = count >= LEAST_SAMPLED && count < possible
  const folds = memo<Surface, Process>(RELEARNED.folds)
  const processFor = (point: number): Process => {
    if (count > RELEARNED.most || (!whole && surface.runs.length >= 2 * count)) return surface.process
    const fold = point % RELEARNED.folds
    return folds(surface, fold, () =>
      surface.learnedFrom(rowsWhere(count, (other) => other % RELEARNED.folds !== fold)),
    )
  }
  const others = new Map<number, Normal>()
  const runs = Array.from(spreadSample(groups.length, MOST_RUNS), (run) => {
    const point = groups[run]
    const process = processFor(point)
    if (!others.has(point)) others.set(point, process.without(point))
    const left = whole ? 0 : sizes[point] - 1
    const mean = left > 0 ? (warped.means[point] * sizes[point] - warped.scores[run]) / left : 0
    return { run, ...surface.given(process, others.get(point)!, mean, left) }
  })
  return { whole, runs }
}

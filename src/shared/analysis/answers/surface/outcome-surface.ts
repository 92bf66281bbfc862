/** Which of an outcome's runs its surface is fitted to, and on what scale. */
import { profileOf } from '../../../data/columns/profile.ts'
import { pick, spreadSample } from '../../../data/columns/rows.ts'
import { AS_IT_IS } from '../../../data/traits.ts'
import { leastSquares, normalLogl, unexplained } from '../../../equations/regression/least-squares.ts'
import { bestScored } from '../../../numeric/least.ts'
import { steadyValues } from '../effects/outcome-fit.ts'
import { judgingBasis, MOST_JUDGED, screenOutcome } from '../effects/screening.ts'
import type { Experiment, Outcome } from '../experiment.ts'
import type { Axis } from './axes.ts'
import { Surface } from './surface.ts'
import { scaleWarp, scoresWarp, type Warp } from './warp.ts'

/** The wild runs that lie on the better side, where `sign` is 1 for higher and −1 for lower. They may be what is sought. */
export function luckyRuns(experiment: Experiment, outcome: Outcome, sign: number): Int32Array {
  const { wild, mean } = screenOutcome(experiment, outcome)
  return wild.filter((run) => sign * (outcome.values[run] - mean) > 0)
}

/** Wild runs are left out, unless they are lucky or the surface is `ranked`: on normal scores, which no run bends. */
export function outcomeSurface(
  experiment: Experiment,
  outcome: Outcome,
  axes: readonly Axis[],
  sign: number,
  ranked: boolean,
): Surface {
  const { wild, runs, scale } = screenOutcome(experiment, outcome)
  const values = steadyValues(experiment, outcome).slice()
  const lucky = luckyRuns(experiment, outcome, sign)
  if (!ranked) for (const run of wild) if (!lucky.includes(run)) values[run] = NaN
  const present = values.filter((value) => !Number.isNaN(value))
  const surfaceOn = (warp: Warp): Surface => new Surface(experiment.settings, axes, values, warp)
  if (profileOf(outcome.values).distinct?.length === 2 || (profileOf(present).distinct?.length ?? 3) <= 2)
    return surfaceOn(scaleWarp(AS_IT_IS, present))
  if (ranked || lucky.length > 0) return surfaceOn(scoresWarp(present))

  const judged = pick(runs, spreadSample(runs.length, MOST_JUDGED))
  const [own, basis] = [pick(values, judged), judgingBasis(experiment, outcome, judged)]
  // By Akaike's criterion, in the outcome's own units.
  const misfitOf = (warp: Warp): number => {
    const fit = leastSquares(
      { response: { family: 'normal', scale: AS_IT_IS }, observed: own.map(warp.to), columns: [] },
      basis,
    )
    const stretch = own.reduce((sum, value) => sum + warp.logSlope(value), 0)
    return (
      (warp.parameters * own.length) / present.length - normalLogl(unexplained(fit), own.length) - stretch
    )
  }
  return surfaceOn(bestScored([scaleWarp(scale, present), scoresWarp(present)], misfitOf))
}

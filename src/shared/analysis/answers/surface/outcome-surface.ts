/** Which of an outcome's runs its surface is fitted to, and on what scale. */
import { presentValues, profileOf } from '../../../data/columns/profile.ts'
import { constantWithin, pick, spreadSample } from '../../../data/columns/rows.ts'
import { AS_IT_IS } from '../../../data/traits.ts'
import {
  leastSquares,
  normalLogl,
  residualDf,
  unexplained,
} from '../../../equations/regression/least-squares.ts'
import { bestScored } from '../../../numeric/least.ts'
import { fitOutcome } from '../effects/outcome-fit.ts'
import { judgingBasis, MOST_JUDGED, screenOutcome } from '../effects/screening.ts'
import type { Experiment } from '../experiment.ts'
import type { Outcome } from '../outcome.ts'
import type { Axis } from './axes.ts'
import { Surface } from './surface.ts'
import { scaleWarp, scoresWarp, type Warp } from './warp.ts'
import { fromScale, toScale } from '../../../data/scales.ts'
import { groupsOf } from '../../../equations/regression/sampling.ts'
import { addScaled } from '../../../numeric/vectors.ts'
import { type Setting, varies } from '../setting.ts'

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
  const present = presentValues(values)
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
      (warp.parameters * own.length) / present.length -
      (residualDf(fit) / own.length) * (normalLogl(unexplained(fit), own.length) + stretch)
    )
  }
  return surfaceOn(bestScored([scaleWarp(scale, present), scoresWarp(present)], misfitOf))
}

/** An outcome in every run, less what its block, its subject and the drift added. A wild run stays as it was. */
function steadyValues(experiment: Experiment, outcome: Outcome): Float64Array {
  if (
    experiment.blocks.length === 0 &&
    !experiment.time &&
    !experiment.units.some(({ kind }) => kind !== 'configuration')
  )
    return outcome.values
  const { runs, scale, terms, allowances, columns, regression, unit } = fitOutcome(experiment, outcome)
  const unsteady = new Set(
    [
      ...terms.filter(({ of }) => of[0].setting.block),
      ...allowances.filter(({ kind }) => kind === 'drift'),
    ].flatMap((part) => part.columns),
  )
  const added = new Float64Array(runs.length)
  columns.forEach(
    (column, at) => unsteady.has(column) && addScaled(added, regression.weights[0][at + 1], column),
  )
  const units = unit && groupsOf(pick(unit.groups, runs))
  const isWithin = ({ values }: Setting): boolean =>
    !constantWithin(pick(values, runs), { groups: units!.of, count: units!.sizes.length })
  // Where a setting is constant within units, their luck is what it must be told from.
  const paired = units && unit.kind !== 'configuration' && experiment.settings.filter(varies).every(isWithin)
  if (paired) units.of.forEach((own, at) => (added[at] += regression.unitEffects![own]))
  if (unsteady.size === 0 && !paired) return outcome.values
  const values = outcome.values.slice()
  runs.forEach((run, at) => (values[run] = fromScale(scale, toScale(scale, values[run]) - added[at])))
  return values
}

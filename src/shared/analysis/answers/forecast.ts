/** An outcome's surface in the user's units, with intervals that its held-out runs have calibrated. */
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile'
import { pick } from '../../data/columns/rows.ts'
import { memo } from '../../memo.ts'
import { covarianceOf } from '../../numeric/covariance.ts'
import { fTail, t95 } from '../../numeric/distributions.ts'
import { dot } from '../../numeric/vectors.ts'
import { screenOutcome } from './effects/screening.ts'
import type { Experiment } from './experiment.ts'
import { isChance, limitsOf, type Outcome, outcomeText } from './outcome.ts'
import type { Axis } from './surface/axes.ts'
import { type HeldOut, holdOut } from './surface/held-out.ts'
import type { Estimate, Surface } from './surface/surface.ts'
import { luckyRuns, outcomeSurface } from './surface/outcome-surface.ts'

/** What one run is expected to give, and where it will lie 95 times in 100. */
export interface Predicted {
  value: number
  lower: number
  upper: number
}

/** How the surface did on runs that it had not seen. */
export interface Trust {
  outcome: string
  label: string
  chance: boolean
  /** It predicts better than the mean, and clearly so. */
  trusted: boolean
  /** The share of the variance that it predicts, on the scale on which it was fitted. */
  rSquared: number
  /** The median distance from prediction to result. */
  miss: number
  /** Whole configurations were held out, and not single runs. */
  whole: boolean
  /** `row` is a place in the source, from 0. */
  points: { row: number; predicted: number; actual: number; wild?: true }[]
}

/** A mean over a normal distribution is taken at these, which split it into equal parts. */
const NODES = Array.from({ length: 15 }, (_, at) => normalQuantile((at + 0.5) / 15, 0, 1))
/** From this many held-out runs, their own quantiles set the intervals (Lei et al. 2018). Before, a t distribution's do. */
const LEAST_FOR_QUANTILES = 79

const forecasts = memo<Outcome, Forecast>(3)

/** `sign` and `ranked` are as for `outcomeSurface`. */
export function forecastOf(
  experiment: Experiment,
  outcome: Outcome,
  axes: Axis[],
  sign: number = 0,
  ranked: boolean = false,
): Forecast {
  const key = [axes, ranked || luckyRuns(experiment, outcome, sign).length]
  return forecasts(
    outcome,
    key,
    () => new Forecast(experiment, outcome, outcomeSurface(experiment, outcome, axes, sign, ranked)),
  )
}

export class Forecast {
  readonly outcome: Outcome
  readonly surface: Surface
  private readonly experiment: Experiment
  private readonly limits: [number, number]
  private known: {
    heldOut?: HeldOut
    reach?: [number, number]
    trust?: Trust
    doubt?: number
    floor?: number
  } = {}

  constructor(experiment: Experiment, outcome: Outcome, surface: Surface) {
    this.experiment = experiment
    this.outcome = outcome
    this.limits = limitsOf(outcome)
    this.surface = surface
  }

  /** The mean of the runs that scatter about this. */
  valueOf({ mean, scatter }: Pick<Estimate, 'mean' | 'scatter'>): number {
    const { warp } = this.surface.warped
    if (scatter === 0) return this.within(warp.from(mean))
    return this.within(
      NODES.reduce((sum, node) => sum + warp.from(mean + node * Math.sqrt(scatter)), 0) / NODES.length,
    )
  }

  predicted(estimate: Estimate): Predicted {
    const sd = Math.sqrt(Math.max(estimate.variance + estimate.scatter, this.floor))
    const value = this.valueOf(estimate)
    const [lower, upper] = this.reach.map((reach) =>
      this.within(this.surface.warped.warp.from(estimate.mean + reach * sd)),
    )
    return { value, lower: Math.min(lower, value), upper: Math.max(upper, value) }
  }

  /** The surface is less sure here than it was of any run that it held out. */
  isFar({ variance }: Estimate): boolean {
    return variance > 2 * (this.known.doubt ??= Math.max(...this.heldOut.runs.map((run) => run.variance)))
  }

  get trust(): Trust {
    return (this.known.trust ??= this.judged())
  }

  private within(value: number): number {
    return Math.min(this.limits[1], Math.max(this.limits[0], value))
  }

  private get heldOut(): HeldOut {
    return (this.known.heldOut ??= holdOut(this.surface, this.experiment.settings))
  }

  /**
   * Where nothing was repeated, a surface may pass through every run and take no scatter to be left. Only the held-out
   * runs test that, so no prediction counts as surer than the surest quarter of theirs.
   */
  private get floor(): number {
    if (this.surface.runs.length > this.surface.grouping.count) return 0
    const { runs } = this.heldOut
    return (this.known.floor ??= Float64Array.from(
      runs,
      ({ variance, scatter }) => variance + scatter,
    ).sort()[runs.length >> 2])
  }

  /** In standard deviations. The misses are those of the results as logged, so they hold what blocks and drift add. */
  private get reach(): [number, number] {
    if (this.known.reach) return this.known.reach
    const { runs, warped } = this.surface
    const misses = Float64Array.from(
      this.heldOut.runs,
      ({ run, mean, variance, scatter }) =>
        (warped.warp.to(this.outcome.values[runs[run]]) - mean) / Math.sqrt(variance + scatter) || 0,
    ).sort()
    const n = misses.length
    const [beyond, spread] = [Math.round(0.025 * (n + 1)), t95(n - 1) * Math.sqrt(dot(misses, misses) / n)]
    return (this.known.reach =
      n >= LEAST_FOR_QUANTILES ? [misses[beyond - 1], misses[n - beyond]] : [-spread, spread])
  }

  private judged(): Trust {
    const { surface, outcome, heldOut } = this
    const places = Int32Array.from(heldOut.runs, ({ run }) => run)
    const [actual, predicted] = [
      pick(surface.warped.scores, places),
      Float64Array.from(heldOut.runs, ({ mean }) => mean),
    ]
    const { covariance } = covarianceOf([actual, predicted])
    const independent = heldOut.whole ? new Set(pick(surface.grouping.groups, places)).size : places.length
    const gaps = actual.map((score, at) => score - predicted[at])
    // The mean, too, must do without the run that it predicts.
    const rSquared =
      1 - dot(gaps, gaps) / gaps.length / (covariance[0] * (independent / (independent - 1)) ** 2) || 0
    const shared = covariance[1] ** 2 / (covariance[0] * covariance[3])
    const p =
      shared >= 1 ? 0 : fTail(((independent - 2) * shared) / (1 - shared), 1, Math.max(1, independent - 2))
    const wild = new Set(screenOutcome(this.experiment, outcome).wild)
    const points = heldOut.runs.map((estimate) => {
      const run = surface.runs[estimate.run]
      return {
        row: this.experiment.sourceRows[run],
        predicted: this.valueOf(estimate),
        actual: outcome.values[run],
        ...(wild.has(run) && { wild: true as const }),
      }
    })
    const misses = Float64Array.from(points, (point) => Math.abs(point.predicted - point.actual)).sort()
    return {
      outcome: outcome.name,
      label: outcomeText(outcome),
      chance: isChance(outcome),
      trusted: rSquared > 0 && covariance[1] > 0 && p / 2 < 0.05,
      rSquared,
      miss: misses[misses.length >> 1],
      whole: heldOut.whole && surface.runs.length > surface.grouping.count,
      points,
    }
  }
}

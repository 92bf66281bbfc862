/** Other runs as the log's surfaces predict them. Nothing is fitted to those runs. */
import { centred, dot } from '../../numeric/vectors.ts'
import { type Setup, setupOf } from './choose/proposal.ts'
import type { Experiment } from './experiment.ts'
import { failureChance, failureSurface } from './failures.ts'
import { forecastOf, type Predicted } from './forecast.ts'
import { type OtherRuns, outsideOf } from './other-runs.ts'
import { axesOf } from './surface/axes.ts'
import { isChance } from './outcome.ts'

export interface PredictedRun {
  /** Its place in its file, from 0. */
  row: number
  setup: Setup
  /** For each outcome; none where the row lacks a setting. */
  predicted: (Predicted & { outcome: string; chance: boolean; actual?: number })[]
  /** The settings that lie beyond what was tested. */
  outside: string[]
  /** Each setting is within its range, but no logged run is near the whole. */
  far: boolean
  failure: number
}

/** How the predictions of one outcome fared. */
export interface Check {
  outcome: string
  n: number
  /** One less the squared misses over the variance of these runs. Null where they do not vary. */
  rSquared: number | null
  /** The share of the runs that lie within their intervals. */
  covered: number
}

export interface Predictions {
  runs: PredictedRun[]
  checks: Check[]
  /** The outcomes whose surfaces predict the log's own runs no better than their mean. */
  untrusted: string[]
}

/** Estimates are let go in batches, since each holds two vectors. */
const BATCH = 2000

export function predictRuns(experiment: Experiment, other: OtherRuns): Predictions {
  const { settings, outcomes } = experiment
  const { configurations, results } = other
  const axes = axesOf(settings)
  const forecasts = outcomes.map((outcome) => forecastOf(experiment, outcome, axes))
  const failure = failureSurface(
    experiment,
    outcomes.map((outcome) => ({ outcome })),
    axes,
  )
  const runs: PredictedRun[] = []
  for (let first = 0; first < configurations.length; first += BATCH) {
    const own = configurations.slice(first, first + BATCH)
    const estimates = forecasts.map(({ surface }) => surface.estimates(own))
    const failures = failure?.means(own)
    own.forEach((configuration, at) => {
      const whole = !configuration.some(Number.isNaN)
      const outside = whole ? outsideOf(settings, configuration) : []
      const predicted = (whole ? forecasts : []).map((forecast, target) => {
        const actual = results.get(forecast.outcome)?.[first + at] ?? NaN
        return {
          outcome: forecast.outcome.name,
          chance: isChance(forecast.outcome),
          ...forecast.predicted(estimates[target][at]),
          ...(!Number.isNaN(actual) && { actual }),
        }
      })
      runs.push({
        row: other.tableRows[first + at] - other.first,
        setup: setupOf(other.settings, configuration),
        predicted,
        outside,
        far:
          whole &&
          outside.length === 0 &&
          forecasts.some((forecast, target) => forecast.isFar(estimates[target][at])),
        failure: failures && whole ? failureChance(failure!, failures[at]) : 0,
      })
    })
  }
  return {
    runs,
    checks: outcomes.flatMap(({ name }, target) =>
      checkOf(
        name,
        runs.flatMap(({ predicted }) => predicted.at(target) ?? []),
      ),
    ),
    untrusted: forecasts.flatMap(({ trust }) => (trust.trusted ? [] : trust.outcome)),
  }
}

function checkOf(outcome: string, all: PredictedRun['predicted']): Check | [] {
  const known = all.flatMap(({ actual, ...predicted }) =>
    actual === undefined ? [] : { actual, ...predicted },
  )
  if (known.length === 0) return []
  const [deviations, misses] = [
    centred(Float64Array.from(known, ({ actual }) => actual)),
    Float64Array.from(known, ({ actual, value }) => actual - value),
  ]
  const total = dot(deviations, deviations)
  return {
    outcome,
    n: known.length,
    rSquared: total > 0 ? 1 - dot(misses, misses) / total : null,
    covered:
      known.filter(({ actual, lower, upper }) => actual >= lower && actual <= upper).length / known.length,
  }
}

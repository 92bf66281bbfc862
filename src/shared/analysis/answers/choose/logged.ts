/** The best runs that were made. */
import { rowsWhere, spreadSample } from '../../../data/columns/rows.ts'
import { leastOf } from '../../../numeric/least.ts'
import { screenOutcome } from '../effects/screening.ts'
import { configurationAt } from '../surface/axes.ts'
import { frontOf, shortfallFrom, thinned } from './front.ts'
import { type Pool, topOf } from './pool.ts'
import { type Setup, setupOf } from './proposal.ts'
import type { Target } from './targets.ts'

export interface LoggedRun {
  /** Its place in the source, from 0. */
  row: number
  setup: Setup
  results: { outcome: string; value: number | null }[]
  wild: boolean
}

export interface LoggedBest {
  /** Within the bounds and with the fixed values, the best first. */
  bestRuns: LoggedRun[]
  /** With two or more goals, a sample of the runs by the first two. */
  cloud?: { x: number; y: number; row: number }[]
}

const MOST = { runs: 5, cloud: 1000 }

export function loggedBest({ experiment, space, targets }: Pool, directed: readonly Target[]): LoggedBest {
  if (directed.length === 0) return { bestRuns: [] }
  const { settings, outcomes, sourceRows } = experiment
  const complete = rowsWhere(sourceRows.length, (run) =>
    targets.every(({ outcome }) => !Number.isNaN(outcome.values[run])),
  )
  const runs = [...complete].filter(
    (run) =>
      targets.every(({ outcome, breach }) => breach(outcome.values[run]) === 0) &&
      (space.fixed.size === 0 || space.keepsFixed(configurationAt(settings, run))),
  )
  if (runs.length === 0) return { bestRuns: [] }
  const gainsOf = (run: number): number[] =>
    directed.map(({ sign, outcome, forecast }) => sign * forecast.surface.warped.warp.to(outcome.values[run]))
  const front = directed.length > 1 ? frontOf(runs, gainsOf) : [leastOf(runs, (run) => -gainsOf(run)[0])]
  const shortfall = shortfallFrom(front.map(gainsOf))
  const wild = new Set(targets.flatMap(({ outcome }) => [...screenOutcome(experiment, outcome).wild]))
  const bestRuns = topOf(
    Float64Array.from(runs, (run) => -shortfall(gainsOf(run))),
    MOST.runs,
  ).map((at): LoggedRun => {
    const run = runs[at]
    const results = outcomes.map(({ name, values }) => ({
      outcome: name,
      value: Number.isNaN(values[run]) ? null : values[run],
    }))
    return {
      row: sourceRows[run],
      setup: setupOf(settings, configurationAt(settings, run)),
      results,
      wild: wild.has(run),
    }
  })
  if (directed.length === 1) return { bestRuns }
  const tame = Array.from(spreadSample(complete.length, MOST.cloud), (at) => complete[at]).filter(
    (run) => !wild.has(run),
  )
  const [x, y] = directed.map(({ outcome }) => outcome.values)
  return {
    bestRuns,
    cloud: [...new Set([...tame, ...thinned(front, MOST.cloud)])].map((run) => ({
      x: x[run],
      y: y[run],
      row: sourceRows[run],
    })),
  }
}

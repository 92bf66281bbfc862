/** What to set: the best whole configuration, the trade-offs among several goals, and the best runs that were made. */
import { rowsWhere, spreadSample } from '../../../data/columns/rows.ts'
import { leastOf } from '../../../numeric/least.ts'
import type { Goal } from '../aims.ts'
import { screenOutcome } from '../effects/screening.ts'
import type { Trust } from '../forecast.ts'
import { configurationAt } from '../surface/axes.ts'
import type { Estimate } from '../surface/surface.ts'
import { frontOf, shortfallFrom, thinned } from './front.ts'
import { type Merit, type Pool, topOf, type Weighed } from './pool.ts'
import { type Proposal, proposalOf, type Setup, setupOf } from './proposal.ts'
import { isBounded, type Target } from './targets.ts'

export interface LoggedRun {
  /** Its place in the source, from 0. */
  row: number
  setup: Setup
  results: { outcome: string; value: number | null }[]
  wild: boolean
}

export interface Advice {
  /** One for each outcome. */
  goals: Goal[]
  trust: Trust[]
  best?: Proposal
  /** Why there is none: no outcome has a direction, none of those is predicted, or nothing keeps to the bounds. */
  lack?: 'goal' | 'trust' | 'bounds'
  /** Within the bounds and with the fixed values, the best first. */
  bestRuns: LoggedRun[]
  /** With two or more goals, the configurations of which none is expected to beat another on all. */
  tradeOffs: Proposal[]
  /** With two or more goals, a sample of the runs by the first two. */
  cloud?: { x: number; y: number; row: number }[]
  /** Some configurations were passed over because runs fail there. */
  avoidsFailures: boolean
}

/** A configuration is judged by its lower quartile, so that none wins by being little known (Picheny et al. 2013). */
const CAUTION = 0.674
/** In standard deviations of a result. Breaking a bound, or lying far from every run, outweighs any gain. */
const COST = { breach: 1000, far: 10, failure: 2 }
const MOST = { runs: 5, tradeOffs: 12, cloud: 1000 }

export function adviceOf(pool: Pool): Advice {
  const { experiment, targets, others } = pool
  const all = experiment.outcomes.map((outcome) =>
    [...targets, ...others].find((target) => target.outcome === outcome)!,
  )
  const directed = targets.filter(({ sign }) => sign !== 0)
  const trusted = directed.filter(({ forecast }) => forecast.trust.trusted)
  const advice = {
    goals: all.map(({ goal }) => goal),
    trust: all.map(({ forecast }) => forecast.trust),
    ...loggedBest(pool, directed),
    tradeOffs: [],
    avoidsFailures: false,
  }
  if (trusted.length === 0) return { ...advice, lack: directed.length === 0 ? 'goal' : 'trust' }

  const merits = weightingsOf(targets, trusted).map((weights) => meritOf(targets, weights, CAUTION))
  const isFar = (estimates: readonly Estimate[]): boolean =>
    trusted.some((target) => target.forecast.isFar(estimates[targets.indexOf(target)]))
  const staying = merits.map(
    (merit): Merit =>
      (each) =>
        merit(each) - COST.far * Number(isFar(each.estimates)),
  )
  const explored = pool.explore(merits, staying, trusted.length > 1 ? 1 : 2)
  const near = explored.filter(({ estimates }) => !isFar(estimates))
  const keeping = (among: Weighed[], caution: number): Weighed[] =>
    among.filter(({ estimates }) => breachOf(targets, estimates, caution) === 0)
  const feasible = [keeping(near, CAUTION), keeping(near, 0), keeping(explored, 0)].find(
    ({ length }) => length > 0,
  )
  const avoidsFailures = pool
    .failures(thinned(pool.sample, MOST.cloud))
    .some((failure) => !pool.isSafe(failure))
  if (!feasible) return { ...advice, avoidsFailures, lack: 'bounds' }
  const gainsOf = ({ estimates, failure }: Weighed): number[] =>
    trusted.map(
      (target) => gainOf(target, estimates[targets.indexOf(target)], CAUTION) - COST.failure * failure,
    )
  // Caution picks the front, and what is shown of it must be a front too.
  const front = frontOf(frontOf(feasible, gainsOf), ({ estimates }) =>
    trusted.map((target) => target.sign * target.forecast.valueOf(estimates[targets.indexOf(target)])),
  )
  const shortfall = shortfallFrom(front.map(gainsOf))
  const best = leastOf(front, (each) => shortfall(gainsOf(each)))
  // What another configuration gains is no trade-off while it is less than one run's luck.
  const rivals = (other: Weighed): boolean =>
    gainsOf(other).some(
      (gain, at) =>
        gain - gainsOf(best)[at] > Math.sqrt(best.estimates[targets.indexOf(trusted[at])].scatter),
    )
  const shown = new Set([...(front.some(rivals) ? thinned(front, MOST.tradeOffs) : []), best])
  return {
    ...advice,
    avoidsFailures,
    best: proposalOf(pool, best.configuration),
    tradeOffs:
      trusted.length > 1
        ? front.flatMap((each) => (shown.has(each) ? proposalOf(pool, each.configuration) : []))
        : [],
  }
}

/** A weight for each target: the chosen ones alike, each of them alone, and for two goals some mixtures between. */
export function weightingsOf(targets: readonly Target[], chosen: readonly Target[]): number[][] {
  const leaning = (favoured: Target, share: number): number[] =>
    targets.map((target) =>
      target === favoured ? share : chosen.includes(target) ? (1 - share) / (chosen.length - 1) : 0,
    )
  const shares = chosen.length === 1 ? [] : chosen.length === 2 ? [0.98, 0.75] : [0.98]
  return [
    leaning(chosen[0], 1 / chosen.length),
    ...shares.flatMap((share) => chosen.map((target) => leaning(target, share))),
  ]
}

export function meritOf(targets: readonly Target[], weights: readonly number[], caution: number): Merit {
  return ({ estimates, failure }) =>
    targets.reduce(
      (sum, target, at) => sum + (weights[at] && weights[at] * gainOf(target, estimates[at], caution)),
      0,
    ) -
    COST.breach * breachOf(targets, estimates, caution) -
    COST.failure * failure
}

function gainOf({ sign }: Target, { mean, variance }: Estimate, caution: number): number {
  return sign * mean - caution * Math.sqrt(variance)
}

export function breachOf(
  targets: readonly Target[],
  estimates: readonly Estimate[],
  caution: number,
): number {
  return targets.reduce((sum, { goal, forecast, breach }, at) => {
    if (!isBounded(goal)) return sum
    const { mean, variance, scatter } = estimates[at]
    const ends = (variance === 0 ? [0] : [-caution, caution]).map((step) =>
      breach(forecast.valueOf({ mean: mean + step * Math.sqrt(variance), scatter })),
    )
    return sum + Math.max(...ends)
  }, 0)
}

function loggedBest(
  { experiment, space, targets }: Pool,
  directed: readonly Target[],
): Pick<Advice, 'bestRuns' | 'cloud'> {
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

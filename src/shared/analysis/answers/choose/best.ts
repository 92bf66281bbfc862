/** What to set: the best whole configuration, and the trade-offs among several goals. */
import { leastOf } from '../../../numeric/least.ts'
import type { Goal } from '../aims.ts'
import type { Trust } from '../forecast.ts'
import type { Estimate } from '../surface/surface.ts'
import { frontOf, shortfallFrom, thinned } from './front.ts'
import type { Merit, Pool, Weighed } from './pool.ts'
import { type Proposal, proposalOf } from './proposal.ts'
import type { Target } from './targets.ts'
import { outsideOf } from '../other-runs.ts'
import { type LoggedBest, loggedBest } from './logged.ts'
import { breachOf, COST, gainOf, meritOf, weightingsOf } from './merit.ts'

export interface Advice extends LoggedBest {
  /** One for each outcome. */
  goals: Goal[]
  trust: Trust[]
  best?: Proposal
  /** Why there is none: no outcome has a direction, none of those is predicted, or nothing keeps to the bounds. */
  lack?: 'goal' | 'trust' | 'bounds'
  /** With two or more goals, the configurations of which none is expected to beat another on all. */
  tradeOffs: Proposal[]
  /** Some configurations were passed over because runs fail there. */
  avoidsFailures: boolean
  /** The settings whose value makes next to no difference to the best. */
  idle: string[]
}

/** A configuration is judged by its lower quartile, so that none wins by being little known (Picheny et al. 2013). */
const CAUTION = 0.674
const MOST = { tradeOffs: 12, checked: 1000 }

export function adviceOf(pool: Pool): Advice {
  const { experiment, targets, all } = pool
  const directed = targets.filter(({ sign }) => sign !== 0)
  const trusted = directed.filter(({ forecast }) => forecast.trust.trusted)
  const advice = {
    goals: all.map(({ goal }) => goal),
    trust: all.map(({ forecast }) => forecast.trust),
    ...loggedBest(pool, directed),
    tradeOffs: [],
    avoidsFailures: false,
    idle: [],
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
  const fixed = new Set([...pool.space.fixed.keys()].map((at) => experiment.settings[at].name))
  const near = explored.filter(
    ({ estimates, configuration }) =>
      !isFar(estimates) && outsideOf(experiment.settings, configuration).every((name) => fixed.has(name)),
  )
  const keeping = (among: Weighed[], caution: number): Weighed[] =>
    among.filter(({ estimates }) => breachOf(targets, estimates, caution) === 0)
  const feasible = [keeping(near, CAUTION), keeping(near, 0), keeping(explored, 0)].find(
    ({ length }) => length > 0,
  )
  const avoidsFailures = pool
    .failures(thinned(pool.sample, MOST.checked))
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
  const gainsOn = (one: Weighed, other: Weighed): boolean =>
    gainsOf(one).some(
      (gain, at) =>
        gain - gainsOf(other)[at] > Math.sqrt(best.estimates[targets.indexOf(trusted[at])].scatter),
    )
  const distinct = [best]
  for (const each of front) if (distinct.every((kept) => gainsOn(each, kept))) distinct.push(each)
  const shown = new Set([
    ...thinned(
      front.filter((each) => distinct.includes(each)),
      MOST.tradeOffs,
    ),
    best,
  ])
  return {
    ...advice,
    avoidsFailures,
    best: proposalOf(pool, best.configuration),
    idle: idleAt(pool, best),
    tradeOffs:
      trusted.length > 1
        ? front.flatMap((each) => (shown.has(each) ? proposalOf(pool, each.configuration) : []))
        : [],
  }
}

/** No value of it moves any target by more than this share of one run's scatter. */
const IDLE = 0.5

function idleAt({ space, targets }: Pool, { configuration, estimates }: Weighed): string[] {
  return space.settings.flatMap(({ name }, at) => {
    const others = space.variantsOf(configuration, at)
    const isFlat = ({ forecast: { surface } }: Target, target: number): boolean => {
      const means = surface.means([configuration, ...others])
      return Math.max(...means) - Math.min(...means) < IDLE * Math.sqrt(estimates[target].scatter)
    }
    return others.length > 1 && targets.every(isFlat) ? name : []
  })
}

/**
 * A batch of runs that is likeliest to beat the best so far: each has the greatest expected improvement (Jones et al. 1998)
 * once those before it are believed to turn out as predicted (Ginsbourger et al. 2010). With several goals, the runs take
 * turns among mixtures of them (Knowles 2006). Where runs scatter, the improvement is Huang et al.'s (2006) augmented one.
 */
import {
  LOG_ROOT_TWO_PI,
  logNormalCdf,
  millsRatio,
  normalCdf,
  normalDensity,
} from '../../../numeric/distributions.ts'
import { leastOf } from '../../../numeric/least.ts'
import { dot } from '../../../numeric/vectors.ts'
import { type Configuration, pointsOf } from '../surface/axes.ts'
import { covariance, type Points } from '../surface/kernel.ts'
import type { Estimate } from '../surface/surface.ts'
import { breachOf, meritOf, weightingsOf } from './merit.ts'
import type { Merit, Pool, Weighed } from './pool.ts'
import { isBounded, type Target } from './targets.ts'

const LEAST_VARIANCE = 1e-9
/** A configuration whose chance of keeping to the bounds is less is tried only if all are so. */
const LEAST_HOPE = 0.1
/** Two runs of a batch differ in a level, or by this share of some setting's range. */
const LEAST_GAP = 0.05

/**
 * Where the log's own repeats disagree, one more repeat may tell more than a new configuration, and the two compete.
 * Otherwise a configuration that was run is proposed again only once there is no other.
 */
export function improvingRuns(pool: Pool, count: number): Configuration[] {
  const { targets } = pool
  const scatters = targets.some(({ forecast }) => forecast.surface.warped.within > 0)
  const weightings = weightingsOf(
    targets,
    targets.filter(({ sign }) => sign !== 0),
  ).slice(0, count)
  const plain = weightings.map((weights) => meritOf(targets, weights, 0))
  const records = weightings.map((weights, at) => {
    const logged = pool.weigh(pool.bestLogged(plain[at]))
    const within = logged.filter(({ estimates }) => breachOf(targets, estimates, 0) === 0)
    const gains = (within.length > 0 ? within : logged).map(
      ({ estimates }) => mixed(targets, weights, estimates).mean,
    )
    // While no run keeps to the bounds, any that does is an improvement.
    return gains.length === 0 ? 0 : within.length > 0 ? Math.max(...gains) : Math.min(...gains)
  })
  const merits = weightings.map((weights, at): Merit => ({ estimates, failure }) => {
    const gain = mixed(targets, weights, estimates)
    return (
      logImprovement(gain, records[at]) +
      (scatters ? logWorthOfRun(gain) : 0) +
      logChanceWithin(targets, estimates) +
      Math.log1p(-failure)
    )
  })
  const fresh = pool.explore(
    plain,
    merits,
    weightings.length > 1 ? 1 : 3,
    (configuration) => scatters || !pool.wasRun(configuration),
  )
  const open = fresh.length > 0 ? fresh : pool.explore(plain, [], 0)
  const hopeful = open.filter(({ estimates }) => logChanceWithin(targets, estimates) > Math.log(LEAST_HOPE))
  const choices = hopeful.length > 0 ? hopeful : open
  const believer = new Believer(targets, choices, scatters)
  const points = pointsOf(
    targets[0].forecast.surface.axes,
    choices.map(({ configuration }) => configuration),
  )
  let left = new Set(choices.keys())
  const batch: Configuration[] = []
  while (batch.length < count && left.size > 0) {
    const turn = batch.length % weightings.length
    const pick = leastOf(
      [...left],
      (at) => -merits[turn]({ estimates: believer.estimates[at], failure: choices[at].failure }),
    )
    batch.push(choices[pick].configuration)
    left.delete(pick)
    const apart = [...left].filter((at) => !areAlike(points, at, pick))
    if (!pool.space.all && apart.length >= count - batch.length) left = new Set(apart)
    if (left.size === 0 && (scatters || fresh.length === 0) && !pool.space.candidates)
      choices.forEach((_, at) => left.add(at))
    believer.believe(pick)
    if (breachOf(targets, choices[pick].estimates, 0) === 0)
      weightings.forEach(
        (weights, at) =>
          (records[at] = Math.max(records[at], mixed(targets, weights, choices[pick].estimates).mean)),
      )
  }
  return batch
}

function areAlike({ width, coordinates }: Points, one: number, other: number): boolean {
  for (let axis = 0; axis < width; axis++)
    if (Math.abs(coordinates[one * width + axis] - coordinates[other * width + axis]) >= LEAST_GAP)
      return false
  return true
}

/** A mixture of goals: its mean, that mean's standard error, and the standard deviation of one run about it. */
interface Mixed {
  mean: number
  sd: number
  luck: number
}

function mixed(
  targets: readonly Target[],
  weights: readonly number[],
  estimates: readonly Estimate[],
): Mixed {
  let [mean, variance, scatter] = [0, 0, 0]
  targets.forEach(({ sign }, at) => {
    mean += weights[at] * sign * estimates[at].mean
    variance += weights[at] ** 2 * estimates[at].variance
    scatter += weights[at] ** 2 * estimates[at].scatter
  })
  return { mean, sd: Math.sqrt(Math.max(variance, LEAST_VARIANCE)), luck: Math.sqrt(scatter) }
}

/** One more run says little of a mean that is already better known than a run's luck. */
function logWorthOfRun({ sd, luck }: Mixed): number {
  return Math.log1p(-luck / Math.hypot(sd, luck))
}

/** As a logarithm, which still ranks configurations where the improvement itself underflows (Ament et al. 2023). */
function logImprovement({ mean, sd }: Mixed, record: number): number {
  const z = (mean - record) / sd
  if (z > -1) return Math.log(sd * (normalDensity(z) + z * normalCdf(z)))
  const tail = z > -1e4 ? Math.log1p(z * millsRatio(-z)) : -2 * Math.log(-z)
  return Math.log(sd) - (z * z) / 2 - LOG_ROOT_TWO_PI + tail
}

function logChanceWithin(targets: readonly Target[], estimates: readonly Estimate[]): number {
  return targets.reduce((sum, { goal, forecast }, at) => {
    if (!isBounded(goal)) return sum
    const { mean, variance } = estimates[at]
    const room = (bound: number | undefined, side: number): number => {
      if (bound === undefined) return 0
      const score = forecast.surface.warped.warp.to(bound)
      return logNormalCdf(
        (side * ((Number.isFinite(score) ? score : -1e3) - mean)) /
          Math.sqrt(Math.max(variance, LEAST_VARIANCE)),
      )
    }
    return sum + room(goal.atMost, 1) + room(goal.atLeast, -1)
  }, 0)
}

/** The choices' estimates once some of them have been run: with a run's luck if runs scatter, or else exactly. Their means stay, and their variances shrink. */
class Believer {
  readonly estimates: Estimate[][]
  private readonly targets: readonly Target[]
  private readonly choices: readonly Weighed[]
  private readonly scatters: boolean
  /** For each target, and each run that is believed, what it tells of each choice. */
  private readonly told: Float64Array[][]

  constructor(targets: readonly Target[], choices: readonly Weighed[], scatters: boolean) {
    this.scatters = scatters
    this.targets = targets
    this.choices = choices
    this.estimates = choices.map(({ estimates }) =>
      estimates.map(({ mean, variance, scatter }) => ({ mean, variance, scatter })),
    )
    this.told = targets.map(() => [])
  }

  believe(pick: number): void {
    const { choices, estimates } = this
    this.targets.forEach(({ forecast: { surface } }, target) => {
      const points = pointsOf(
        surface.axes,
        choices.map(({ configuration }) => configuration),
      )
      const own = choices[pick].estimates[target].belief
      const { variance, scatter } = estimates[pick][target]
      const luck = this.scatters ? scatter : 0
      const spread = Math.sqrt(
        luck +
          Math.max(
            LEAST_VARIANCE,
            this.told[target].reduce((rest, earlier) => rest - earlier[pick] ** 2, own.variance),
          ),
      )
      const tells = Float64Array.from(choices, (choice, at) => {
        const { features, doubts } = choice.estimates[target].belief
        const shared =
          covariance(surface.process.kernel, points, at, points, pick) -
          dot(features, own.features) +
          dot(doubts, own.doubts)
        return (
          this.told[target].reduce((rest, earlier) => rest - earlier[at] * earlier[pick], shared) / spread
        )
      })
      this.told[target].push(tells)
      tells.forEach(
        (tell, at) =>
          (estimates[at][target].variance = Math.max(0, estimates[at][target].variance - tell * tell)),
      )
      estimates[pick][target].variance = luck && (variance * luck) / (variance + luck)
    })
  }
}

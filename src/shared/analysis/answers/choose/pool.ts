/** The configurations among which Sewall chooses, each with what the surfaces expect of it. */
import { spreadSample } from '../../../data/columns/rows.ts'
import { randomSource } from '../../../numeric/random.ts'
import type { Aims } from '../aims.ts'
import type { Experiment } from '../experiment.ts'
import { failureChance, failureSurface } from '../failures.ts'
import type { OtherRuns } from '../other-runs.ts'
import { axesOf, type Configuration, configurationAt, keyOf } from '../surface/axes.ts'
import type { Belief } from '../surface/process.ts'
import type { Estimate, Surface } from '../surface/surface.ts'
import { Space } from './space.ts'
import { isBounded, type Target, targetsOf } from './targets.ts'

export interface Weighed {
  configuration: Configuration
  /** For each of the pool's targets. */
  estimates: (Estimate & { belief: Belief })[]
  /** The chance that a run of it fails. */
  failure: number
}

export type Merit = (weighed: Pick<Weighed, 'failure'> & { estimates: Estimate[] }) => number

/** Configurations times the square of a surface's pivots: what bounds the time of weighing them in full. */
const WORK = 1.5e7
const WEIGHED = { least: 300, most: 5000 }
/** The best logged runs are always among those weighed. */
const BEST_LOGGED = 40
const MOST_RANKED = 200
const MOST_PASSED = 5000
/** A configuration is avoided where its chance of failure exceeds the safest one's by this. */
const MOST_ADDED_RISK = 0.2

export class Pool {
  readonly experiment: Experiment
  readonly space: Space
  /** The outcomes that have a direction or a bound. */
  readonly targets: Target[]
  /** One for each outcome. */
  readonly all: Target[]
  readonly sample: Configuration[]
  private readonly aims: Pick<Aims, 'goals' | 'fixed' | 'seed'>
  private readonly failure?: Surface
  private readonly weighed = new Map<number, Weighed>()
  private quick?: { means: Float64Array[]; failures: Float64Array; safest: number }
  private logged?: Set<number>

  constructor(
    experiment: Experiment,
    aims: Pick<Aims, 'goals' | 'fixed' | 'seed'>,
    candidates?: OtherRuns,
    ranked: boolean = false,
  ) {
    this.experiment = experiment
    this.aims = aims
    this.space = new Space(experiment, aims.fixed, candidates)
    const axes = axesOf(
      experiment.settings,
      ranked ? candidates?.configurations.filter((each) => !each.some(Number.isNaN)) : [],
    )
    const all = targetsOf(experiment, aims.goals, axes, ranked)
    this.targets = all.filter(({ sign, goal }) => sign !== 0 || isBounded(goal))
    this.all = all
    this.failure = failureSurface(experiment, this.targets.length > 0 ? this.targets : all, axes)
    this.sample = this.space.sample(randomSource(aims.seed))
  }

  /**
   * The pool in which to look for a better result. A short log says little of which scale suits it, and a wrong one sends
   * the search after noise, so it goes by ranks.
   */
  exploring(): Pool {
    return this.experiment.sourceRows.length > MOST_RANKED
      ? this
      : new Pool(this.experiment, this.aims, this.space.candidates, true)
  }

  wasRun(configuration: Configuration): boolean {
    const { settings, sourceRows } = this.experiment
    this.logged ??= new Set(Array.from(sourceRows, (_, run) => keyOf(configurationAt(settings, run))))
    return this.logged.has(keyOf(configuration))
  }

  failures(configurations: readonly Configuration[]): Float64Array {
    const { failure } = this
    return failure
      ? failure.means(configurations).map((score) => failureChance(failure, score))
      : new Float64Array(configurations.length)
  }

  isSafe(failure: number): boolean {
    return failure <= this.screened.safest + MOST_ADDED_RISK
  }

  weigh(configurations: readonly Configuration[]): Weighed[] {
    const keys = configurations.map(keyOf)
    const fresh = [
      ...new Map(
        keys.flatMap((key, at) => (this.weighed.has(key) ? [] : [[key, configurations[at]] as const])),
      ),
    ]
    const unseen = fresh.map(([, configuration]) => configuration)
    const estimates = this.targets.map(({ forecast }) => forecast.surface.estimates(unseen))
    const failures = this.failures(unseen)
    fresh.forEach(([key, configuration], at) =>
      this.weighed.set(key, {
        configuration,
        estimates: estimates.map((own) => own[at]),
        failure: failures[at],
      }),
    )
    return keys.map((key) => this.weighed.get(key)!)
  }

  /** The logged configurations whose runs had the most merit. */
  bestLogged(merit: Merit): Configuration[] {
    const {
      configurations,
      grouping: { groups, count },
      runs,
    } = this.targets.find(({ sign }) => sign !== 0)!.forecast.surface
    const values = this.targets.map(
      ({ outcome, forecast }) =>
        (run: number): number =>
          forecast.surface.warped.warp.to(outcome.values[run]),
    )
    const merits = new Float64Array(count).fill(-Infinity)
    runs.forEach((run, at) => {
      const own = merit({
        estimates: values.map((score) => ({ mean: score(run), variance: 0, scatter: 0 })),
        failure: 0,
      })
      if (own > merits[groups[at]] && this.space.keepsFixed(configurations[groups[at]]))
        merits[groups[at]] = own
    })
    return topOf(merits, BEST_LOGGED).map((at) => configurations[at])
  }

  /**
   * Weighs in full those with the most merit at a first look, an even sample of the rest and the best that were run, and
   * climbs from the best by each of `climbed`. Returns those of them that are safe.
   */
  explore(
    first: readonly Merit[],
    climbed: readonly Merit[],
    starts: number,
    wanted: (configuration: Configuration) => boolean = () => true,
  ): Weighed[] {
    const { sample, space, targets } = this
    const { means, failures } = this.screened
    const pivots = targets.reduce((sum, { forecast }) => sum + forecast.surface.process.pivots.count ** 2, 0)
    const count = Math.min(WEIGHED.most, Math.max(WEIGHED.least, Math.floor(WORK / pivots)))
    const places = new Set(spreadSample(sample.length, sample.length <= count ? count : count / 3))
    for (const merit of sample.length <= count ? [] : first) {
      const merits = failures.map((failure, at) =>
        this.isSafe(failure)
          ? merit({ estimates: means.map((own) => ({ mean: own[at], variance: 0, scatter: 0 })), failure })
          : -Infinity,
      )
      const share = Math.ceil((2 * count) / 3 / first.length)
      // Those that are not wanted are at most the logged ones.
      const ranked = topOf(merits, share + Math.min(this.experiment.sourceRows.length, MOST_PASSED))
      for (const at of ranked.filter((place) => wanted(sample[place])).slice(0, share)) places.add(at)
    }
    const logged = first.flatMap((merit) => this.bestLogged(merit)).filter((each) => space.holds(each))
    const met = new Set(this.weigh([...Array.from(places, (at) => sample[at]), ...logged]))
    for (const merit of space.all ? [] : climbed) {
      const safely = (weighed: Weighed): number => (this.isSafe(weighed.failure) ? merit(weighed) : -Infinity)
      const known = [...met]
      for (const start of topOf(Float64Array.from(known, safely), starts))
        space.climb(known[start].configuration, (tried) => {
          const weighed = this.weigh(tried)
          for (const each of weighed) met.add(each)
          return weighed.map(safely)
        })
    }
    return [...met].filter(({ configuration, failure }) => this.isSafe(failure) && wanted(configuration))
  }

  private get screened(): NonNullable<Pool['quick']> {
    if (this.quick) return this.quick
    const failures = this.failures(this.sample)
    const means = this.targets.map(({ forecast }) => forecast.surface.means(this.sample))
    return (this.quick = {
      means,
      failures,
      safest: failures.reduce((least, own) => Math.min(least, own), 1),
    })
  }
}

/** The places of the greatest merits, the greatest first. */
export function topOf(merits: Float64Array, count: number): number[] {
  const [least = -Infinity] = merits.toSorted().subarray(-Math.min(count, merits.length))
  const places: number[] = []
  merits.forEach((merit, at) => merit >= least && merit > -Infinity && places.push(at))
  return places.sort((one, other) => merits[other] - merits[one]).slice(0, count)
}

/**
 * One result as a smooth function of the settings, with its uncertainty: a Gaussian process on a warped scale.
 * The runs of a repeated configuration enter by their mean (Binois et al. 2018).
 */
import {
  firstRows,
  groupMeans,
  type Grouping,
  groupRows,
  groupSizes,
  pick,
  rowsWhere,
  spreadSample,
} from '../../../data/columns/rows.ts'
import type { Setting } from '../setting.ts'
import { type Axis, type Configuration, configurationAt, keyOf, pointsOf } from './axes.ts'
import { pickPoints, type Points } from './kernel.ts'
import { type Block, learn } from './learn.ts'
import { type Belief, type Normal, Process } from './process.ts'
import type { Warp } from './warp.ts'

/** A surface is fitted to an even sample of at most this many configurations. */
const MOST_CONFIGURATIONS = 20_000
/** The kernel is learned from up to this many blocks of this many configurations. */
const LEARNED = { blocks: 4, size: 100 }
/** With fewer repeats than this, their scatter is too ill known to use, and each run stands by itself. */
const LEAST_REPEATS = 5

/** The mean result of a configuration, on the surface's scale. */
export interface Estimate extends Normal {
  /** The variance of one run about that mean. */
  scatter: number
}

/** The results on the surface's scale. */
interface Warped {
  warp: Warp
  scores: Float64Array
  means: Float64Array
  /** The variance among the runs of one configuration; 0 where none repeats. */
  within: number
}

export class Surface {
  readonly axes: readonly Axis[]
  /** The runs that it is fitted to, by their places in the experiment, and the configuration of each. */
  readonly runs: Int32Array
  readonly grouping: Grouping
  readonly sizes: Float64Array
  readonly configurations: Configuration[]
  readonly warped: Warped
  readonly process: Process
  private readonly points: Points
  private readonly places: Map<number, number>

  /** A run without a value is left out. */
  constructor(settings: readonly Setting[], axes: readonly Axis[], all: Float64Array, warp: Warp) {
    this.axes = axes
    ;({ runs: this.runs, grouping: this.grouping } = fittedRuns(settings, all))
    this.sizes = groupSizes(this.grouping)
    this.configurations = Array.from(firstRows(this.grouping), (row) =>
      configurationAt(settings, this.runs[row]),
    )
    this.places = new Map(this.configurations.map((configuration, at) => [keyOf(configuration), at]))
    this.points = pointsOf(axes, this.configurations)

    const scores = pick(all, this.runs).map(warp.to)
    const { groups, count } = this.grouping
    const means = groupMeans(scores, this.grouping)
    const squares = scores.reduce((sum, score, run) => sum + (score - means[groups[run]]) ** 2, 0)
    this.warped = { warp, scores, means, within: squares / Math.max(1, scores.length - count) }

    const sample = spreadSample(count, LEARNED.blocks * LEARNED.size)
    const parts = Math.min(LEARNED.blocks, Math.ceil(sample.length / LEARNED.size))
    const blocks = Array.from({ length: parts }, (_, part) =>
      this.blockOf(sample.filter((_row, at) => at % parts === part)),
    )
    this.process = new Process(this.blockOf(), learn(blocks))
  }

  /** Of the smooth surface alone, and quickly. */
  means(configurations: readonly Configuration[]): Float64Array {
    const points = pointsOf(this.axes, configurations)
    return new Float64Array(points.count).map((_, row) => this.process.meanAt(points, row))
  }

  /** A configuration that was run keeps what its own runs say beyond the smooth surface. */
  estimates(configurations: readonly Configuration[]): (Estimate & { belief: Belief })[] {
    const { process, warped, sizes } = this
    const points = pointsOf(this.axes, configurations)
    return configurations.map((configuration, row) => {
      const belief = process.beliefAt(points, row)
      const own = this.places.get(keyOf(configuration))
      if (own === undefined) return { ...this.given(process, belief, 0, 0), belief }
      return { ...this.given(process, process.without(own, belief), warped.means[own], sizes[own]), belief }
    })
  }

  /** What the other configurations say of one, joined with the mean of `count` runs of its own. */
  given({ kernel }: Process, others: Normal, mean: number, count: number): Estimate {
    const { within } = this.warped
    // Only repeats tell a configuration's own quirk from the luck of one run.
    const repeats = this.runs.length > this.grouping.count
    const [variance, scatter] = repeats
      ? [others.variance + kernel.nugget, within]
      : [others.variance, kernel.nugget]
    const trust = count === 0 ? 0 : variance / (variance + scatter / count)
    return { mean: others.mean + trust * (mean - others.mean), variance: (1 - trust) * variance, scatter }
  }

  /** The process under a kernel that was learned from only some of the configurations. */
  learnedFrom(configurations: Int32Array): Process {
    return new Process(this.blockOf(), learn([this.blockOf(configurations)]))
  }

  private blockOf(rows?: Int32Array): Block {
    const { means, within } = this.warped
    const noise = this.sizes.map((size) => within / size)
    if (!rows) return { points: this.points, targets: means, noise }
    return { points: pickPoints(this.points, rows), targets: pick(means, rows), noise: pick(noise, rows) }
  }
}

function fittedRuns(
  settings: readonly Setting[],
  all: Float64Array,
): { runs: Int32Array; grouping: Grouping } {
  const groupingOf = (runs: Int32Array): Grouping =>
    groupRows(settings.map(({ values }) => pick(values, runs)))
  let runs = rowsWhere(all.length, (run) => !Number.isNaN(all[run]))
  let grouping = groupingOf(runs)
  if (grouping.count > MOST_CONFIGURATIONS) {
    const kept = new Set(spreadSample(grouping.count, MOST_CONFIGURATIONS))
    const { groups } = grouping
    runs = runs.filter((_, at) => kept.has(groups[at]))
    grouping = groupingOf(runs)
  }
  const alone = runs.length - grouping.count < LEAST_REPEATS
  return { runs, grouping: alone ? { groups: runs.map((_, at) => at), count: runs.length } : grouping }
}

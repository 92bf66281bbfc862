/** The changes of a cause over which its effects are measured, such as from one quartile or level to another. */
import { presentValues, profileOf } from '../data/columns/profile.ts'
import { traitsOf } from '../data/prepared.ts'
import { fromScale, onScale } from '../data/scales.ts'
import { AS_IT_IS, type Traits } from '../data/traits.ts'
import { memo } from '../memo.ts'
import { meanOf } from '../numeric/vectors.ts'
import { partitionAt, varianceOf } from './column-summaries.ts'
import { columnsOf } from './design.ts'
import { combined, type Derived, type Estimation, equationOf } from './estimated.ts'
import { intervene, type Route, type Scenario, type Target, targetsOf } from './intervene.ts'

/** A number's values are summed up by the means of this many equal shares of them. */
const SHARES = 5

/** One move of a cause, and what it is measured on. */
export interface Contrast {
  from: string
  low: number
  high: number
  /** What the change is divided by: the length of the move, or 1 between two levels of a category. */
  step: number
  /** The cause's name, or the indicator of the level that it moves to. */
  term: string
  target: Target
}

/** How a variable's logged values are spread. */
export interface Distribution {
  /** In its own units; for a category, over the indicators of all its levels. */
  sd: number
  sdOnScale: number
  /** Its quartiles, or its range where those tie. */
  between: [number, number]
  /** A few values that stand for all, each with its share of the runs. */
  points: { value: number; share: number }[]
  /** Makes up for the spread that the points lack. */
  stretch: number
}

const distributions = memo<object, Distribution>(1000)

export function distributionOf({ prepared: { summary, rows } }: Estimation, variable: string): Distribution {
  return distributions(rows!, variable, () =>
    newDistribution(traitsOf(summary, variable), columnsOf(summary, rows!)(variable)),
  )
}

/** The moves of one cause, which share the scenarios that they need. */
export class Moves {
  readonly estimation: Estimation
  readonly from: string
  private readonly scenarios = new Map<number, Scenario>()

  constructor(estimation: Estimation, from: string) {
    this.estimation = estimation
    this.from = from
  }

  at(value: number): Scenario {
    if (!this.scenarios.has(value))
      this.scenarios.set(value, intervene(this.estimation, new Map([[this.from, value]])))
    return this.scenarios.get(value)!
  }

  /** A number between its quartiles, or each level of a category against its first; only those that have an estimate. */
  contrasts(to: string): Contrast[] {
    const { estimation, from } = this
    const { kind, levels } = traitsOf(estimation.prepared.summary, from)
    const { between, points } = distributionOf(estimation, from)
    const targets = targetsOf(estimation, to)
    const values = kind === 'category' ? points.map(({ value }) => value) : [...new Set(between)]
    const [low, ...highs] = values.filter((value) => Number.isFinite(this.at(value).mean(targets[0])))
    return highs.flatMap((high) => {
      const move =
        kind === 'category' ? { step: 1, term: `${from}=${levels![high]}` } : { step: high - low, term: from }
      return targets.map((target) => ({ from, low, high, ...move, target }))
    })
  }

  /** The change in the target for each step, along `arcs` or by every route. Its gradient is empty without `errors`. */
  effect({ low, high, step, target }: Contrast, errors: boolean, arcs?: Route['arcs']): Derived {
    const reference = this.at(low)
    const moved = arcs
      ? intervene(this.estimation, new Map([[this.from, high]]), { arcs, reference })
      : this.at(high)
    const measure = (scenario: Scenario): Derived =>
      errors ? scenario.estimate(target) : { value: scenario.mean(target), gradient: new Map() }
    return combined([measure(moved), 1 / step], [measure(reference), -1 / step])
  }

  /**
   * The standard deviation of the response over the cause's values, in those of `to`, on its scale if it is normal. It is that of the mean response,
   * unless the cause `interacts`: its effects may then cancel in the mean, so the variance is taken within each run.
   */
  strength(to: string, interacts: boolean): number {
    const { points, stretch } = distributionOf(this.estimation, this.from)
    const { family, scale } = equationOf(this.estimation, to)
    const { sd, sdOnScale } = distributionOf(this.estimation, to)
    let variance = 0
    for (const target of targetsOf(this.estimation, to)) {
      const known = points.filter(({ value }) => Number.isFinite(meanOf(this.at(value).byRun(target))))
      const responses = known.map(({ value }) => {
        const values = onScale(family === 'normal' ? scale : AS_IT_IS, this.at(value).byRun(target))
        return interacts ? values : Float64Array.of(meanOf(values))
      })
      variance += varianceOver(responses, known)
    }
    const strength = (stretch * Math.sqrt(variance)) / (family === 'normal' ? sdOnScale : sd)
    return Number.isFinite(strength) ? strength : 0
  }
}

function newDistribution({ kind, scale }: Traits, column: Float64Array): Distribution {
  const { min, max, missing, distinct } = profileOf(column)
  const count = column.length - missing
  const ranks = [Math.floor((count - 1) / 4), Math.ceil((3 * (count - 1)) / 4)]
  const cuts = Array.from({ length: SHARES + 1 }, (_, at) => Math.round((at * count) / SHARES))
  const parted = presentValues(column)
  partitionAt(parted, [...ranks, ...cuts])
  const [lower, upper] = ranks.map((rank) => parted[rank])
  const between: [number, number] = lower < upper ? [lower, upper] : [min, max]
  const scaled = onScale(scale, parted)
  const sd = Math.sqrt(varianceOf(parted))
  const sdOnScale = scaled === parted ? sd : Math.sqrt(varianceOf(scaled))
  if (kind === 'category' || (distinct && distinct.length <= SHARES)) {
    const counts = new Map<number, number>()
    for (const value of parted) counts.set(value, (counts.get(value) ?? 0) + 1)
    const points = Array.from(counts, ([value, runs]) => ({ value, share: runs / count })).sort(
      (one, other) => one.value - other.value,
    )
    const mixed = Math.sqrt(points.reduce((sum, { share }) => sum + share * (1 - share), 0))
    return { sd: kind === 'category' ? mixed : sd, sdOnScale, between, points, stretch: 1 }
  }
  const means = Array.from({ length: SHARES }, (_, at) => {
    const part = scaled.subarray(cuts[at], cuts[at + 1])
    return { value: meanOf(part), share: part.length / count }
  })
  return {
    sd,
    sdOnScale,
    between,
    points: means.map(({ value, share }) => ({ value: fromScale(scale, value), share })),
    stretch:
      sdOnScale /
      Math.sqrt(
        varianceOver(
          means.map(({ value }) => Float64Array.of(value)),
          means,
        ),
      ),
  }
}

/** The variance from one point's responses to another's, averaged over the runs. */
function varianceOver(responses: readonly Float64Array[], points: Distribution['points']): number {
  const whole = points.reduce((sum, { share }) => sum + share, 0)
  const runs = responses[0]?.length ?? 0
  let squares = 0
  for (let run = 0; run < runs; run++) {
    let mean = 0
    for (let at = 0; at < points.length; at++) mean += (points[at].share * responses[at][run]) / whole
    for (let at = 0; at < points.length; at++) squares += points[at].share * (responses[at][run] - mean) ** 2
  }
  return squares / (whole * runs)
}

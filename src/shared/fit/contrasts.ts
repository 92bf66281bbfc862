import { deviationOf, meanOf } from '../data/columns/profile.ts'
import { traitsOf } from '../data/prepared.ts'
import { fromScale, onScale } from '../data/scales.ts'
import type { Traits } from '../data/traits.ts'
import { memo } from '../memo.ts'
import { columnsOf } from './design.ts'
import { combined, type Derived, type Estimation } from './estimated.ts'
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

  /** The standard deviation of the mean response over the cause's values, in those of `to`. */
  strength(to: string): number {
    const { points, stretch } = distributionOf(this.estimation, this.from)
    const variance = targetsOf(this.estimation, to).reduce(
      (sum, target) =>
        sum + varianceOver(points.map(({ value, share }) => ({ value: this.at(value).mean(target), share }))),
      0,
    )
    return (stretch * Math.sqrt(variance)) / distributionOf(this.estimation, to).sd || 0
  }
}

function newDistribution({ kind, scale }: Traits, column: Float64Array): Distribution {
  const sorted = column.filter((value) => !Number.isNaN(value)).sort()
  const count = sorted.length
  const quartiles: [number, number] = [
    sorted[Math.floor((count - 1) / 4)],
    sorted[Math.ceil((3 * (count - 1)) / 4)],
  ]
  const between: [number, number] = quartiles[0] < quartiles[1] ? quartiles : [sorted[0], sorted[count - 1]]
  const firsts = new Int32Array(count).map((_, row) => row).filter((row) => sorted[row] !== sorted[row - 1])
  const sd = deviationOf(sorted) * Math.sqrt(1 - 1 / count)
  if (kind === 'category' || firsts.length <= SHARES) {
    const points = Array.from(firsts, (row, at) => ({
      value: sorted[row],
      share: ((firsts[at + 1] ?? count) - row) / count,
    }))
    const mixed = Math.sqrt(points.reduce((sum, { share }) => sum + share * (1 - share), 0))
    return { sd: kind === 'category' ? mixed : sd, between, points, stretch: 1 }
  }
  const scaled = onScale(scale, sorted)
  const means = Array.from({ length: SHARES }, (_, at) => {
    const part = scaled.subarray(Math.round((at * count) / SHARES), Math.round(((at + 1) * count) / SHARES))
    return { value: meanOf(part), share: part.length / count }
  })
  return {
    sd,
    between,
    points: means.map(({ value, share }) => ({ value: fromScale(scale, value), share })),
    stretch: deviationOf(scaled) * Math.sqrt((1 - 1 / count) / varianceOver(means)),
  }
}

/** Over the points that have a value. */
function varianceOver(all: Distribution['points']): number {
  const points = all.filter(({ value }) => Number.isFinite(value))
  const average = (measure: (value: number) => number): number =>
    points.reduce((sum, { value, share }) => sum + share * measure(value), 0) /
    points.reduce((sum, { share }) => sum + share, 0)
  const mean = average((value) => value)
  return average((value) => (value - mean) ** 2)
}

/**
 * A Gaussian process given its targets. It works through pivots that a pivoted Cholesky factorisation picks, as Snelson
 * and Ghahramani's (2006) sparse process does. In a small log every point is a pivot, and it is then exact.
 */
import { spreadSample } from '../../../data/columns/rows.ts'
import { cholesky, solveLower, solveUpper } from '../../../numeric/flat.ts'
import { dot, dotAt, weightedProducts } from '../../../numeric/vectors.ts'
import { covariance, type Kernel, pickPoints, type Points } from './kernel.ts'
import type { Block } from './learn.ts'

/** Points times the square of the pivots: what bounds the time. */
const WORK = 6e7
const LEAST_PIVOTS = 120
/** Pivots are picked among this many times as many points. */
const PIVOT_CHOICE = 3
/** A point that the pivots give to within this share of the results' variance adds nothing. */
const REDUNDANT = 1e-7

export interface Normal {
  mean: number
  variance: number
}

/** The smooth surface at one point. */
export interface Belief extends Normal {
  /** The part of `variance` that the pivots do not reach. */
  rest: number
  /** The covariance of two points is their kernel's, less the product of their `features`, plus that of their `doubts`. */
  features: Float64Array
  doubts: Float64Array
}

export class Process {
  readonly kernel: Kernel
  readonly pivots: Points
  private readonly block: Block
  /** Cholesky factors of the pivots' covariance, and of the precision of the features' weights. */
  private readonly prior: Float64Array
  private readonly posterior: Float64Array
  /** The mean is the sum of these, each times the covariance with its pivot. */
  private readonly pulls: Float64Array

  constructor(block: Block, kernel: Kernel) {
    const { points, targets, noise } = block
    this.block = block
    this.kernel = kernel
    ;({ pivots: this.pivots, factor: this.prior } = pivotsOf(points, kernel))
    const size = this.pivots.count
    const columns = Array.from({ length: size }, () => new Float64Array(points.count))
    const precisions = noise.map((own, row) => {
      const features = this.featuresOf(points, row)
      for (let at = 0; at < size; at++) columns[at][row] = features[at]
      return 1 / (own + kernel.nugget + this.restOf(features, points, row))
    })
    const precision = weightedProducts(columns, precisions)
    for (let at = 0; at < size; at++) precision[at * (size + 1)] += 1
    this.posterior = new Float64Array(size * size)
    cholesky(precision, size, [...columns.keys()], this.posterior)
    const weighed = targets.map((target, row) => target * precisions[row])
    this.pulls = Float64Array.from(columns, (column) => dot(column, weighed))
    solveLower(this.posterior, size, this.pulls)
    solveUpper(this.posterior, size, this.pulls)
    solveUpper(this.prior, size, this.pulls)
  }

  /** Much quicker than `beliefAt`. */
  meanAt(points: Points, row: number): number {
    const { kernel, pivots, pulls } = this
    let mean = 0
    for (let at = 0; at < pulls.length; at++) mean += pulls[at] * covariance(kernel, points, row, pivots, at)
    return mean
  }

  beliefAt(points: Points, row: number): Belief {
    const features = this.covariances(points, row)
    const mean = dot(features, this.pulls)
    solveLower(this.prior, features.length, features)
    const doubts = features.slice()
    solveLower(this.posterior, doubts.length, doubts)
    const rest = this.restOf(features, points, row)
    return { mean, variance: rest + dot(doubts, doubts), rest, features, doubts }
  }

  /** At one of its own points, as if that point's target were unknown. */
  without(row: number, { mean, variance, rest }: Belief = this.beliefAt(this.block.points, row)): Normal {
    const { targets, noise } = this.block
    const scatter = rest + this.kernel.nugget + noise[row]
    const leverage = Math.min((variance - rest) / scatter, 1 - 1e-12)
    const odds = leverage / (1 - leverage)
    return { mean: mean - odds * (targets[row] - mean), variance: rest + odds * scatter }
  }

  private covariances(points: Points, row: number): Float64Array {
    const values = new Float64Array(this.pivots.count)
    for (let at = 0; at < values.length; at++)
      values[at] = covariance(this.kernel, points, row, this.pivots, at)
    return values
  }

  private featuresOf(points: Points, row: number): Float64Array {
    const features = this.covariances(points, row)
    solveLower(this.prior, features.length, features)
    return features
  }

  private restOf(features: Float64Array, points: Points, row: number): number {
    return Math.max(0, covariance(this.kernel, points, row, points, row) - dot(features, features))
  }
}

/** Each pivot is the point of which those before it say least. */
function pivotsOf(all: Points, kernel: Kernel): { pivots: Points; factor: Float64Array } {
  const most = Math.min(all.count, Math.max(LEAST_PIVOTS, Math.floor(Math.sqrt(WORK / all.count))))
  const points = pickPoints(all, spreadSample(all.count, PIVOT_CHOICE * most))
  const rows = new Float64Array(points.count * most)
  const left = new Float64Array(points.count).map((_, row) => covariance(kernel, points, row, points, row))
  const chosen: number[] = []
  for (let pivot = 0; chosen.length < most && left[pivot] > REDUNDANT;) {
    const [step, root, current] = [chosen.push(pivot) - 1, Math.sqrt(left[pivot]), pivot]
    rows[current * most + step] = root
    left[current] = 0
    for (let row = 0; row < points.count; row++) {
      if (left[row] <= 0) continue
      const shared =
        covariance(kernel, points, row, points, current) - dotAt(rows, row * most, rows, current * most, step)
      left[row] -= (rows[row * most + step] = shared / root) ** 2
      if (left[row] > left[pivot]) pivot = row
    }
  }
  const factor = new Float64Array(chosen.length ** 2)
  chosen.forEach((row, at) => factor.set(rows.subarray(row * most, row * most + at + 1), at * chosen.length))
  return { pivots: pickPoints(points, chosen), factor }
}

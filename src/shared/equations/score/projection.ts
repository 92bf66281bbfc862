import type { Gram } from './strata.ts'

/** A term must keep this share of its variance apart from those before it, or its coefficient means nothing. */
const LEAST_PIVOT = 1e-9
/** Every variable is credited with this share of its variance as noise, so that an exact formula has a finite score. */
export const LEAST_NOISE = 1e-8

/**
 * Least squares by a Cholesky factor that grows and shrinks one term at a time. Each term that is tried keeps its row of
 * the factor, so trying it again costs only the terms that have entered since.
 */
export class Projection {
  /** The terms that have entered, in order. */
  readonly entered: number[] = []
  private readonly gram: Gram
  private readonly ratio: number
  private readonly targets: readonly number[]
  private readonly rows = new Map<number, number[]>()
  private readonly factor: number[][] = []
  private readonly pivots: number[] = []
  /** For each depth, the rows that reach it. */
  private readonly reaching: number[][][] = []

  constructor(gram: Gram, ratio: number, targets: readonly number[]) {
    this.gram = gram
    this.ratio = ratio
    this.targets = targets
  }

  /** False, and nothing changes, if the terms so far explain it. */
  enter(column: number): boolean {
    const left = this.left(column)
    if (!(left > LEAST_PIVOT * this.gram.entry(column, column, this.ratio))) return false
    this.push(column, left)
    return true
  }

  /** Takes out all but the first `depth` terms. */
  retreat(depth: number): void {
    while (this.entered.length > depth) {
      this.entered.pop()
      this.factor.pop()
      this.pivots.pop()
      for (const row of this.reaching.pop()!) row.pop()
    }
  }

  /** The log-determinant of the sums of squares that the terms leave of the targets. */
  logResidual(): number {
    const { targets, gram, ratio } = this
    const depth = this.entered.length
    let sum = 0
    for (let at = 0; at < targets.length; at++) {
      const whole = gram.entry(targets[at], targets[at], ratio)
      if (whole === 0) continue
      const left = Math.max(this.left(targets[at]), LEAST_NOISE * whole)
      sum += Math.log(left / gram.layout.n)
      if (at < targets.length - 1) this.push(targets[at], left)
    }
    this.retreat(depth)
    return sum
  }

  private push(column: number, left: number): void {
    this.entered.push(column)
    this.factor.push(this.rows.get(column)!)
    this.pivots.push(Math.sqrt(left))
    this.reaching.push([])
  }

  /** The sum of squares that the terms leave of a column. */
  private left(column: number): number {
    const { gram, ratio, entered, factor, pivots } = this
    let row = this.rows.get(column)
    if (row === undefined) this.rows.set(column, (row = []))
    for (let depth = row.length; depth < entered.length; depth++) {
      const earlier = factor[depth]
      let sum = gram.entry(column, entered[depth], ratio)
      for (let at = 0; at < depth; at++) sum -= row[at] * earlier[at]
      row.push(sum / pivots[depth])
      this.reaching[depth].push(row)
    }
    let left = gram.entry(column, column, ratio)
    for (let at = 0; at < row.length; at++) left -= row[at] * row[at]
    return left
  }
}

export function projected(
  gram: Gram,
  ratio: number,
  targets: readonly number[],
  columns: readonly number[],
): Projection {
  const projection = new Projection(gram, ratio, targets)
  for (const column of columns) projection.enter(column)
  return projection
}

const GOLDEN = (Math.sqrt(5) - 1) / 2
const NARROWINGS = 18

/** −2 log-likelihood under normal errors, less n(1 + ln 2π), at the ratio that is best for these terms. */
export function leastSquares(
  gram: Gram,
  targets: readonly number[],
  columns: readonly number[],
): { misfit: number; ratio: number } {
  const { n, dependence } = gram.layout
  if (!dependence) return { misfit: n * projected(gram, 0, targets, columns).logResidual(), ratio: 0 }
  const at = (logRatio: number): { misfit: number; ratio: number } => {
    const ratio = Math.exp(logRatio)
    const misfit = n * projected(gram, ratio, targets, columns).logResidual()
    return { misfit: misfit + targets.length * dependence.logDeterminant(ratio), ratio }
  }
  let [low, high] = dependence.bounds
  let [lower, upper] = [at(high - GOLDEN * (high - low)), at(low + GOLDEN * (high - low))]
  for (let step = 0; step < NARROWINGS; step++)
    if (lower.misfit < upper.misfit) {
      high = Math.log(upper.ratio)
      ;[lower, upper] = [at(high - GOLDEN * (high - low)), lower]
    } else {
      low = Math.log(lower.ratio)
      ;[lower, upper] = [upper, at(low + GOLDEN * (high - low))]
    }
  return lower.misfit < upper.misfit ? lower : upper
}

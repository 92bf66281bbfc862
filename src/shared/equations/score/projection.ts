import type { Gram } from './strata.ts'
import { leastBetween } from '../../numeric/minimize.ts'
import { dotAt } from '../../numeric/vectors.ts'

/** A term must keep this share of its variance apart from those before it, or its coefficient means nothing. */
const LEAST_PIVOT = 1e-9
/** Every variable is credited with this share of its variance as noise, so that an exact formula has a finite score. */
export const LEAST_NOISE = 1e-8

/**
 * Least squares by a Cholesky factor that grows and shrinks one term at a time. Each term that is tried keeps its row of
 * the factor, so trying it again costs only the terms that have entered since.
 */
class Projection {
  /** How many terms have entered. Lowering it takes the last ones out. */
  depth = 0
  private gram!: Gram
  private ratio = 0
  private targets: readonly number[] = []
  /** A term that has been tried has a slot: its row of the factor, how much of that is valid, and its own sum of squares. */
  private slots = 0
  private slotOf = new Int32Array(0)
  private columns = new Int32Array(0)
  private lengths = new Int32Array(0)
  private wholes = new Float64Array(0)
  private rows = new Float64Array(0)
  private stride = 0
  /** For each depth: the slot that entered, the inverse of its pivot, and when it entered. */
  private entered = new Int32Array(0)
  private inverses = new Float64Array(0)
  private stamps = new Float64Array(0)
  /** When each slot's row was last extended. Its entries for terms that entered later are stale. */
  private extended = new Float64Array(0)
  private clock = 0

  start(gram: Gram, ratio: number, targets: readonly number[]): void {
    this.gram = gram
    this.ratio = ratio
    this.targets = targets
    this.depth = this.slots = 0
  }

  /** False, and nothing changes, if the terms so far explain it. */
  enter(column: number): boolean {
    const slot = this.slot(column)
    const left = this.left(slot)
    if (!(left > LEAST_PIVOT * this.wholes[slot])) return false
    this.push(slot, left)
    return true
  }

  /** The terms that have entered since this depth. */
  since(depth: number): number[] {
    return Array.from(this.entered.subarray(depth, this.depth), (slot) => this.columns[slot])
  }

  /** The first target's coefficients on the terms that have entered. */
  weights(): Float64Array {
    const target = this.slot(this.targets[0])
    this.left(target)
    const { rows, stride, entered, depth } = this
    const weights = rows.slice(target * stride, target * stride + depth)
    for (let level = depth - 1; level >= 0; level--) {
      weights[level] *= this.inverses[level]
      for (let at = 0; at < level; at++) weights[at] -= rows[entered[level] * stride + at] * weights[level]
    }
    return weights
  }

  /** The log-determinant of the sums of squares that the terms leave of the targets. */
  logResidual(): number {
    const { targets, depth } = this
    let sum = 0
    for (let at = 0; at < targets.length; at++) {
      const slot = this.slot(targets[at])
      if (this.wholes[slot] === 0) continue
      const left = Math.max(this.left(slot), LEAST_NOISE * this.wholes[slot])
      sum += Math.log(left / this.gram.layout.n)
      if (at < targets.length - 1) this.push(slot, left)
    }
    this.depth = depth
    return sum
  }

  private push(slot: number, left: number): void {
    if (this.depth === this.stride) this.grow(this.columns.length, 2 * this.stride)
    this.entered[this.depth] = slot
    this.inverses[this.depth] = 1 / Math.sqrt(left)
    this.stamps[this.depth++] = ++this.clock
  }

  /** The sum of squares that the terms leave of a slot's term. */
  private left(slot: number): number {
    const { rows, stride, entered, depth, columns } = this
    const own = slot * stride
    let valid = Math.min(this.lengths[slot], depth)
    while (valid > 0 && this.stamps[valid - 1] > this.extended[slot]) valid--
    for (let level = valid; level < depth; level++) {
      const earlier = entered[level] * stride
      const sum = this.gram.entry(columns[slot], columns[entered[level]], this.ratio)
      rows[own + level] = (sum - dotAt(rows, own, rows, earlier, level)) * this.inverses[level]
    }
    this.lengths[slot] = depth
    this.extended[slot] = this.clock
    return this.wholes[slot] - dotAt(rows, own, rows, own, depth)
  }

  private slot(column: number): number {
    const known = column < this.slotOf.length ? this.slotOf[column] : this.slots
    if (known < this.slots && this.columns[known] === column) return known
    if (column >= this.slotOf.length) this.slotOf = longer(this.slotOf, 2 * column + 64)
    if (this.slots === this.columns.length) this.grow(2 * this.slots + 64, Math.max(16, this.stride))
    const slot = (this.slotOf[column] = this.slots++)
    this.columns[slot] = column
    this.lengths[slot] = 0
    this.wholes[slot] = this.gram.entry(column, column, this.ratio)
    return slot
  }

  private grow(slots: number, stride: number): void {
    const rows = new Float64Array(slots * stride)
    for (let slot = 0; slot < this.slots; slot++)
      rows.set(this.rows.subarray(slot * this.stride, (slot + 1) * this.stride), slot * stride)
    this.rows = rows
    this.stride = stride
    ;[this.columns, this.lengths] = [longer(this.columns, slots), longer(this.lengths, slots)]
    ;[this.wholes, this.extended] = [longer(this.wholes, slots), longer(this.extended, slots)]
    ;[this.entered, this.inverses, this.stamps] = [
      longer(this.entered, stride),
      longer(this.inverses, stride),
      longer(this.stamps, stride),
    ]
  }
}
export type { Projection }

function longer<Values extends Int32Array | Float64Array>(values: Values, length: number): Values {
  const grown = values instanceof Int32Array ? new Int32Array(length) : new Float64Array(length)
  grown.set(values)
  return grown as Values
}

const workspace = new Projection()

/** The regression of the targets on these terms. It holds until the next call, which reuses its arrays. */
export function projected(
  gram: Gram,
  ratio: number,
  targets: readonly number[],
  columns: readonly number[],
): Projection {
  workspace.start(gram, ratio, targets)
  for (let at = 0; at < columns.length; at++) workspace.enter(columns[at])
  return workspace
}

/** In the ratio's logarithm. */
const RATIO_TOLERANCE = 0.003

/** −2 log-likelihood under normal errors, less n(1 + ln 2π), at the ratio that is best for these terms. */
export function leastSquares(
  gram: Gram,
  targets: readonly number[],
  columns: readonly number[],
): { misfit: number; ratio: number } {
  const { dependence } = gram.layout
  if (!dependence) return { misfit: misfitAt(gram, 0, targets, columns), ratio: 0 }
  const cost = (logRatio: number): number => misfitAt(gram, Math.exp(logRatio), targets, columns)
  const { at, value } = leastBetween(cost, ...dependence.bounds, RATIO_TOLERANCE)
  return { misfit: value, ratio: Math.exp(at) }
}

/** −2 log-likelihood at one ratio of the layout's, but for a constant. */
export function misfitAt(
  gram: Gram,
  ratio: number,
  targets: readonly number[],
  columns: readonly number[],
): number {
  const { n, dependence } = gram.layout
  return (
    n * projected(gram, ratio, targets, columns).logResidual() +
    targets.length * (dependence?.logDeterminant(ratio) ?? 0)
  )
}

/** Sums of products under each kind of errors, so that the score can treat units and time by least squares. */
import { constantWithin, groupMeans, type Grouping, groupRows, groupSizes } from '../../data/columns/rows.ts'
import { centred, dot, meanOf } from '../../numeric/vectors.ts'
import { ProductColumn } from '../../numeric/nearly-constant.ts'
import { PairTable } from '../../numeric/pair-table.ts'

/**
 * How one equation's rows count. Where errors are not independent, generalised least squares splits each column into a
 * fine part and a coarse one, and sums the products of the first with `ratio` times those of the second.
 */
export interface Layout {
  n: number
  split(values: Float64Array): [fine: Float64Array, coarse?: Float64Array]
  /** The fine part is the column less something that is orthogonal to every fine part. */
  projects?: boolean
  dependence?: {
    /** The range of the ratio's logarithm. */
    bounds: [number, number]
    /** What the errors' correlations add to −2 log-likelihood. */
    logDeterminant(ratio: number): number
    /** The rows that the fine parts are worth. */
    fineRows: number
  }
}

export function independentRows(n: number): Layout {
  return { n, split: (values) => [centred(values)] }
}

/** Weighted least squares, which is one step of Newton's method in another family. */
export function weightedRows(weights: Float64Array): Layout {
  const roots = weights.map(Math.sqrt)
  const total = weights.length * meanOf(weights)
  return {
    n: weights.length,
    split(values) {
      const mean = dot(values, weights) / total
      const scaled = new Float64Array(values.length)
      for (let row = 0; row < values.length; row++) scaled[row] = roots[row] * (values[row] - mean)
      return [scaled]
    },
  }
}

/** A random intercept: deviations within units, and the units' means. What is measured once in each unit has only those. */
export function rowsInUnits(groups: Int32Array, response: Float64Array): Layout {
  const units: Grouping = groupRows([groups])
  if (constantWithin(response, units))
    return { n: units.count, split: (values) => [centred(groupMeans(values, units))] }
  // These weights are exact for units of one size, and otherwise where units and rows vary alike.
  const sizes = groupSizes(units)
  const shrunk = sizes.map((size) => size / (1 + size))
  const weights = shrunk.map((weight) => (weight * groups.length) / (units.count * meanOf(shrunk)))
  const uneven = sizes.reduce((sum, size, unit) => sum + Math.log(size / weights[unit]), 0)
  return {
    n: groups.length,
    projects: true,
    split(values) {
      const deviations = centred(values)
      const total = dot(deviations, deviations)
      const means = groupMeans(deviations, units)
      for (let row = 0; row < groups.length; row++) deviations[row] -= means[units.groups[row]]
      const mean = dot(means, weights) / groups.length
      const parts = [deviations, means.map((own, unit) => (own - mean) * Math.sqrt(weights[unit]))]
      const [fine, coarse] = parts.map((part) => (dot(part, part) < 1e-20 * total ? part.fill(0) : part))
      return [fine, coarse]
    },
    dependence: {
      bounds: [-18, 0],
      logDeterminant: (ratio) => uneven - units.count * Math.log(ratio),
      fineRows: groups.length - units.count,
    },
  }
}

/** First-order autoregression with the carry φ: differences, and levels at the ratio (1 − φ)² / φ. */
export function rowsInTime(n: number): Layout {
  return {
    n,
    split: (values) => [values.subarray(1).map((value, row) => value - values[row]), centred(values)],
    dependence: {
      bounds: [-2 * Math.log(n), 7],
      logDeterminant(ratio) {
        const carry = 1 / (1 + ratio / 2 + Math.sqrt(ratio + (ratio * ratio) / 4))
        return n * Math.log(carry) - Math.log(1 - carry * carry)
      },
      fineRows: n - 1,
    },
  }
}

/** The sums of products of terms under one layout, each worked out once. With them a fit needs no pass over the rows. */
export class Gram {
  readonly layout: Layout
  /** A term in the rows that count. */
  readonly valuesOf: (column: number) => Float64Array
  private readonly parts: ProductColumn[][] = []
  private readonly sums = [new PairTable(), new PairTable()]

  constructor(valuesOf: (column: number) => Float64Array, layout: Layout) {
    this.valuesOf = valuesOf
    this.layout = layout
  }

  entry(one: number, other: number, ratio: number): number {
    return ratio === 0 ? this.sum(0, one, other) : this.sum(0, one, other) + ratio * this.sum(1, one, other)
  }

  /** A term's fine part, which for independent rows is the term less its mean. */
  centred(column: number): Float64Array {
    return this.partsOf(column)[0].values
  }

  private sum(part: 0 | 1, one: number, other: number): number {
    const known = this.sums[part].get(one, other)
    if (!Number.isNaN(known)) return known
    return this.sums[part].set(one, other, this.partsOf(one)[part].times(this.partsOf(other)[part]))
  }

  private partsOf(column: number): ProductColumn[] {
    if (this.parts[column]) return this.parts[column]
    const values = this.valuesOf(column)
    const [fine, coarse] = this.layout.split(values)
    const proxy = this.layout.projects && fine.some((value) => value !== 0) ? values : fine
    return (this.parts[column] = [
      new ProductColumn(fine, proxy),
      ...(coarse ? [new ProductColumn(coarse)] : []),
    ])
  }
}

/** Arithmetic on terms over all the runs of a scenario: the inner loops of `intervene`. */
import { toScale } from '../data/scales.ts'
import type { Scale } from '../data/traits.ts'
import { type Factor, factorValue, spline } from '../equations/terms.ts'
import { addColumns, dot, meanOf } from '../numeric/vectors.ts'

/** A term in every run, left as a product so that nothing is stored: a number, from the variables that are set, times columns. */
export interface TermValue {
  times: number
  columns: Float64Array[]
}

export function productOf(factors: readonly (number | Float64Array)[]): TermValue {
  const product: TermValue = { times: 1, columns: [] }
  for (const factor of factors)
    if (typeof factor === 'number') product.times *= factor
    else product.columns.push(factor)
  return product
}

/** The sums `start` plus the terms at `places`, each times its weight in a `form` that begins with the intercept. */
export function withTerms(
  start: Float64Array,
  form: Float64Array,
  terms: readonly TermValue[],
  places: readonly number[],
): Float64Array {
  const sums = start.slice()
  const [weights, singles]: [number[], Float64Array[]] = [[], []]
  let constant = 0
  for (const at of places) {
    const { times, columns } = terms[at]
    const weight = form[at + 1] * times
    if (weight === 0) continue
    if (columns.length === 0) constant += weight
    else if (columns.length === 2) addProduct(sums, weight, columns[0], columns[1])
    else {
      weights.push(weight)
      singles.push(multiplied(columns))
    }
  }
  if (constant !== 0) shift(sums, constant)
  addColumns(sums, weights, singles)
  return sums
}

/** The mean of the term times the values. */
export function meanProduct(values: Float64Array, { times, columns }: TermValue): number {
  if (times === 0) return 0
  return times * (columns.length === 0 ? meanOf(values) : dot(values, multiplied(columns)) / values.length)
}

/**
 * Gives any factor of one variable at each of these values. An intervention meets the same values in many terms and
 * scenarios, so each factor is computed once, and the scale once for all of them.
 */
export function factorsAt(values: Float64Array): (factor: Factor) => Float64Array {
  const columns = new Map<string, Float64Array>()
  let scaled: Float64Array | undefined
  const uncentred = (factor: Factor): Float64Array =>
    beyondScale(factor, factor.scale ? (scaled ??= rescaled(factor.scale, values)) : values)
  return (factor) => {
    const [bare, whole] = keysOf(factor)
    if (!columns.has(bare)) columns.set(bare, uncentred(factor))
    if (!columns.has(whole)) columns.set(whole, shift(columns.get(bare)!.slice(), -factor.centre))
    return columns.get(whole)!
  }
}

const keys = new WeakMap<Factor, [string, string]>()

/** What tells a factor from the others of its variable, without its centre and with it. */
function keysOf(factor: Factor): [string, string] {
  if (!keys.has(factor)) keys.set(factor, [JSON.stringify({ ...factor, centre: 0 }), JSON.stringify(factor)])
  return keys.get(factor)!
}

function multiplied(columns: readonly Float64Array[]): Float64Array {
  if (columns.length === 1) return columns[0]
  const product = columns[0].slice()
  for (const column of columns.slice(1))
    for (let run = 0; run < product.length; run++) product[run] *= column[run]
  return product
}

/** A factor without its centre. Each loop below is a function of its own, so that each is compiled once and stays so. */
function beyondScale(factor: Factor, scaled: Float64Array): Float64Array {
  const { level, log, knots } = factor
  if (!log && level === undefined) return knots ? splineColumn(scaled, knots[0], knots[1], knots[2]) : scaled
  const rest = { ...factor, scale: undefined, centre: 0 }
  return scaled.map((value) => factorValue(rest, value))
}

function splineColumn(values: Float64Array, lower: number, knot: number, upper: number): Float64Array {
  const column = new Float64Array(values.length)
  for (let run = 0; run < column.length; run++) column[run] = spline(values[run], lower, knot, upper)
  return column
}

/** Unlike `onScale` it remembers nothing, since these values last for one scenario. */
function rescaled(scale: Scale, values: Float64Array): Float64Array {
  const column = new Float64Array(values.length)
  for (let run = 0; run < column.length; run++) column[run] = toScale(scale, values[run])
  return column
}

function shift(values: Float64Array, by: number): Float64Array {
  for (let run = 0; run < values.length; run++) values[run] += by
  return values
}

function addProduct(sums: Float64Array, weight: number, first: Float64Array, second: Float64Array): void {
  for (let run = 0; run < sums.length; run++) sums[run] += weight * first[run] * second[run]
}

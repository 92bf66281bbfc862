/** One strength and one test for each arc, however many coefficients stand behind it. */
import type { WithRows } from '../data/prepared.ts'
import { isDiscrete } from '../data/traits.ts'
import { shapesOf } from '../equations/equation.ts'
import { maximumLogl } from '../equations/regression/index.ts'
import type { Shape } from '../equations/terms.ts'
import type { Arc } from '../graph/model.ts'
import { memo } from '../memo.ts'
import { chiSquareTail, fTail } from '../numeric/distributions.ts'
import { cholesky, solveLower } from '../numeric/flat.ts'
import { type Row, tableOf } from './coefficients.ts'
import { designOf } from './design.ts'
import { type EstimatedEquation, type Estimation, weightCovariance } from './estimated.ts'
import { type ArcFit, jointStrength } from './result.ts'

/** A weight whose error is this many log-odds, or log-counts, for a standard deviation of its term has no finite maximum. */
const SEPARATED = 10

/** Under separation Wald's p-value is too large, so one that is this small needs no refit to improve on it. */
const PLAIN = 1e-12

const fullLogls = memo<EstimatedEquation, number>(1)
const causeFits = memo<EstimatedEquation, ArcFit>(Infinity)

/** Each of the model's arcs, over all of its terms. */
export function arcFits(estimation: Estimation): ArcFit[] {
  const equations = new Map(estimation.equations.map((equation) => [equation.variable, equation]))
  const { byArc } = tableOf(estimation)
  return estimation.model.arcs.map(({ from, to, kind }, at) =>
    kind === 'cause'
      ? causeFits(equations.get(to)!, from, () =>
          causeFit(estimation, { from, to, kind }, equations.get(to)!, byArc[at]),
        )
      : correlationFit({ from, to, kind }, byArc[at]),
  )
}

/** The shapes of a cause's arc, which has no one coefficient either if it points into a category. */
export function arcShapes(
  equation: EstimatedEquation,
  cause: string,
): Pick<ArcFit, 'shapes' | 'interactsWith'> {
  const { shapes, interactsWith } = shapesOf(equation, cause)
  const into: Shape[] = equation.family === 'multinomial' ? ['category'] : []
  return { shapes: [...new Set([...into, ...shapes])], interactsWith }
}

function causeFit(estimation: Estimation, arc: Arc, equation: EstimatedEquation, all: Row[]): ArcFit {
  const shaped = arcShapes(equation, arc.from)
  // A cause's mean in each unit only absorbs what differs between units, and is no part of its effect.
  const rows = all.filter(
    ({ weight, coefficient }) => equation.terms[weight!.term].kind !== 'between' && !coefficient.aliased,
  )
  if (rows.length === 0) return { ...arc, ...shaped, strength: 0, estimate: null, p: null }
  const [{ coefficient }] = rows
  const straight = shaped.shapes.length === 0
  const separated = isSeparated(equation, rows)
  const wald = straight ? coefficient.p : waldP(equation, rows)
  const p =
    separated && (wald ?? 1) > PLAIN ? likelihoodRatioP(estimation, equation, arc.from, rows.length) : wald
  const size = straight
    ? { strength: coefficient.standardized, estimate: coefficient.estimate }
    : { strength: jointStrength(sheaf(equation, rows)), estimate: null }
  return { ...arc, ...shaped, ...size, p, ...(separated && { separated }) }
}

/** Where a cause predicts some values perfectly, its error outgrows its weight, and Wald's test sees nothing. */
function isSeparated(equation: EstimatedEquation, rows: Row[]): boolean {
  return (
    isDiscrete(equation) &&
    rows.some(
      ({ coefficient: { se }, weight }) => (se ?? Infinity) * equation.termSd[weight!.term] > SEPARATED,
    )
  )
}

/** The likelihood ratio against the equation without the cause, on the same rows, which it takes as independent. */
function likelihoodRatioP(
  { prepared }: Estimation,
  equation: EstimatedEquation,
  cause: string,
  df: number,
): number {
  const { response, observed, sparse } = designOf(prepared as WithRows, equation)
  const columns = sparse!()
  const isOther = (_: unknown, at: number): boolean =>
    equation.terms[at].kind === 'between' || !equation.terms[at].of.includes(cause)
  const loglOn = (some: readonly Float64Array[]): number => maximumLogl({ response, observed, columns: some })
  const full = equation.unit === undefined ? equation.logl : fullLogls(equation, '', () => loglOn(columns))
  return chiSquareTail(2 * (full - loglOn(columns.filter(isOther))), df)
}

/** With a category at either end, the largest of its correlations, and Bonferroni's bound on their p-values. */
function correlationFit(arc: Arc, rows: Row[]): ArcFit {
  const coefficients = rows.map(({ coefficient }) => coefficient)
  const [{ standardized, estimate, p }] = coefficients
  if (coefficients.length === 1)
    return { ...arc, shapes: [], interactsWith: [], strength: standardized, estimate, p }
  const least = Math.min(...coefficients.map((coefficient) => coefficient.p ?? Infinity))
  return {
    ...arc,
    shapes: ['category'],
    interactsWith: [],
    strength: Math.max(...coefficients.map((coefficient) => Math.abs(coefficient.standardized))),
    estimate: null,
    p: least === Infinity ? null : Math.min(1, least * coefficients.length),
  }
}

/**
 * The standard deviation of the terms' summed contribution, in standard deviations of the effect: Heise's (1972) sheaf
 * coefficient, which has no sign. For a category, it is that of the level whose odds change most.
 */
function sheaf({ terms, termCovariance, sd }: EstimatedEquation, rows: Row[]): number {
  const variances = sd.map(() => 0)
  for (const one of rows)
    for (const other of rows)
      if (one.weight!.predictor === other.weight!.predictor)
        variances[one.weight!.predictor] +=
          one.coefficient.estimate *
          other.coefficient.estimate *
          termCovariance[one.weight!.term * terms.length + other.weight!.term]
  return Math.max(...variances.map((variance, at) => Math.sqrt(variance) / sd[at] || 0))
}

/** Wald's test that all the weights are zero: an F test where they have degrees of freedom. */
function waldP(equation: EstimatedEquation, rows: Row[]): number | null {
  const count = rows.length
  const places = rows.map(({ weight }) => weight!.place)
  const covariance = Float64Array.from(
    places.flatMap((i) => places.map((j) => weightCovariance(equation, i, equation, j))),
  )
  const factor = new Float64Array(count * count)
  if (!cholesky(covariance, count, [...places.keys()], factor)) return null
  const whitened = Float64Array.from(rows, ({ coefficient }) => coefficient.estimate)
  solveLower(factor, count, whitened)
  const chisq = whitened.reduce((sum, value) => sum + value * value, 0)
  const df = Math.min(...rows.map(({ weight }) => equation.df[weight!.term]))
  return df === Infinity ? chiSquareTail(chisq, count) : df > 0 ? fTail(chisq / count, count, df) : null
}

/** Lenth's (1989) error for a design that leaves none: most of its effects are taken to be noise, and their typical size is its own. */
import { project } from '../../../equations/regression/basis.ts'
import type { Regression } from '../../../equations/regression/design.ts'
import {
  fitLeastSquares,
  type LeastSquares,
  residualDf,
  weightCovariance,
} from '../../../equations/regression/least-squares.ts'
import { type Design, estimable } from './design.ts'

const LEAST_CONTRASTS = 6

export interface PseudoError {
  variance: number
  df: number
}

function median(sorted: Float64Array): number {
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

export function pseudoError(
  { terms, basis }: Design,
  plain: LeastSquares,
  results: Float64Array,
): PseudoError | undefined {
  const ofBlocks = terms.reduce(
    (count, term) => count + (term.of[0].setting.block ? estimable(terms, basis, term) : 0),
    0,
  )
  const left = residualDf(plain)
  const contrasts = [
    ...project(basis.vectors, results.slice()).subarray(1 + ofBlocks),
    ...Array<number>(left).fill(Math.sqrt(plain.squares / left)),
  ]
  if (contrasts.length < LEAST_CONTRASTS) return undefined
  const sizes = Float64Array.from(contrasts, Math.abs).sort()
  const first = 1.5 * median(sizes)
  const error = 1.5 * median(sizes.filter((size) => size <= 2.5 * first))
  return { variance: Math.max(error * error, plain.floor), df: sizes.length / 3 }
}

export function withPseudoError(fit: LeastSquares, { variance, df }: PseudoError): Regression {
  const regression = fitLeastSquares(fit, false)
  return {
    ...regression,
    extras: [Math.sqrt(variance)],
    covariance: weightCovariance(fit.basis, variance),
    df: regression.df.fill(df),
  }
}

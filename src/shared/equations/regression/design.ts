/** What a regression takes and what it returns, whichever way it is fitted. */
import type { Response } from '../../data/traits.ts'

/** One equation's complete rows. */
export interface Design {
  response: Pick<Response, 'family' | 'scale' | 'values' | 'limits'>
  /** In the variable's own units. */
  observed: Float64Array
  /** One for each term. The intercept is implied. */
  columns: readonly Float64Array[]
  /** The same, but that some differ by earlier terms so as to be zero in most rows, which is quicker to fit. */
  sparse?(): readonly Float64Array[]
  /** Each row's unit, from 0 and perhaps with some unused, for a random intercept. */
  units?: Int32Array
  /** The rows are in order of time, and each one's error carries over into the next. */
  serial?: boolean
}

/** The numbers that turn an equation's terms into predictions. */
export interface Parameters {
  /**
   * For each linear predictor, its intercept and then one weight for each term; 0 for an aliased term. A multinomial
   * has a predictor for every level but the first, and any other family has one.
   */
  weights: Float64Array[]
  /**
   * The family's own: the residual standard deviation on the scale (`normal`, `censored`), θ (`negative-binomial`, and
   * +∞ for Poisson), or the thresholds (`ordinal`), of which the first is 0 because the predictor has an intercept.
   */
  extras: number[]
  /** The random intercept's standard deviation. */
  unitSd?: number
  /** The correlation of each error with the last. */
  carry?: number
}

export interface Regression extends Parameters {
  n: number
  /** On the response's scale, with no Jacobian, as R's `logLik` of the maximum-likelihood fit. */
  logl: number
  converged: boolean
  /** Flags each term that these rows cannot tell from the intercept and the terms before it. */
  aliased: Uint8Array
  /** Of all the weights, predictor after predictor, row by row. An aliased term's cells are 0. */
  covariance: Float64Array
  errors: 'standard' | 'robust' | 'clustered'
  /** For each term, the degrees of freedom of its t test; +∞ for a normal test. */
  df: Float64Array
  /** Each unit's predicted intercept. */
  unitEffects?: Float64Array
}

/** Errors that do not rest on the family's variance: always, never, or where a test clearly calls for them. */
export type Robust = boolean | 'auto'

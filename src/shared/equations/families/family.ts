/** The interface that every family implements: its likelihood, and what it predicts from a linear predictor. */

/** One row's linear predictors. Only a multinomial has more than one. */
export type Predictors = ArrayLike<number>

/** The family's own parameters, as `Parameters.extras` describes them. */
export type Extras = readonly number[]

/** How a variable's values scatter about its linear predictors. Every value is in the variable's own units. */
export interface Family {
  /** The number of linear predictors. */
  predictors: number
  /** The logarithm of a value's chance, or of its density on the variable's scale, with no Jacobian. */
  logLikelihood(value: number, eta: Predictors, extras: Extras): number
  /** Within the scale's range and the limits. That of a category is the mean of its codes, so prefer its `chances`. */
  mean(eta: Predictors, extras: Extras): number
  /** For the families that have `values`: the chance of each. */
  chances?(eta: Predictors, extras: Extras, into?: Float64Array): Float64Array
  /** The inverse of the distribution function, at a number strictly between 0 and 1. */
  draw(uniform: number, eta: Predictors, extras: Extras): number
  /** For plots. Under the model its mean is zero, whatever the predictors. */
  residual(value: number, eta: Predictors, extras: Extras): number
  /** What Newton's method maximises. The normal family has none, since least squares fits it. */
  likelihood?(observed: Float64Array): Likelihood
}

/** The log-likelihood of some rows, in working parameters that the family chooses for ease of maximising. */
export interface Likelihood {
  /** Fewer than the family's where a class is absent from the rows. */
  predictors: number
  /** A first guess at each row's predictors and at the extras. `fitted` gives a column's least-squares fit. */
  start(fitted: (values: Float64Array) => Float64Array): { eta: Float64Array[]; extras: number[] }
  /** The next call overwrites the arrays of the result. Impossible extras give a `logl` of NaN or −∞. */
  at(eta: readonly Float64Array[], extras: Float64Array): Slopes
  report(extras: Float64Array): Report
}

/** A log-likelihood with its first derivatives (scores) and the negatives of its second (information). */
export interface Slopes {
  logl: number
  /** By each predictor, in each row. */
  scores: Float64Array[]
  /** Each row's information for the first predictor. */
  weights(): Float64Array
  /** Where there can be several predictors: one row's information for each with itself and those before it. */
  weightsIn?(row: number, into: Float64Array): void
  /** Only families with one predictor have extras. A row depends on at most one for each of these. */
  extras: ExtraSlopes[]
  /** Among the extras, summed over the rows, row by row. */
  extraInformation: Float64Array
  /** The same with the expected information, where that is the convention for standard errors. */
  expected?(): Slopes
}

export interface ExtraSlopes {
  /** The extra on which each row depends, or −1. */
  index: Int32Array
  scores: Float64Array
  /** The information for that extra and the predictor. */
  cross: Float64Array
}

/** The way back from working parameters: a predictor of the family is `offset + gain ×` a working one. */
export interface Report {
  extras: number[]
  /** For each of the family's predictors. Without a `source`, it is its offset alone. */
  predictors: { source?: number; offset: number }[]
  gain: number
  /** The derivative of the gain's logarithm by the first extra, where it depends on that. */
  gainSlope?: number
}

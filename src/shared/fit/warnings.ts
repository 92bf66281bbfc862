import { abridged } from '../text.ts'
import { arcFits } from './arcs.ts'
import { COHEN_LIMIT } from './classic/cohen.ts'
import type { Classic } from './classic/estimation.ts'
import { MAX_INCOMPLETE_VARIABLES, saturatedLogl } from './classic/sample.ts'
import { coefficientsOf } from './coefficients.ts'
import type { Estimation } from './estimated.ts'
import type { ChiSquareTest } from './indices.ts'

const EMPTY_ERRORS =
  'Some standard errors are left empty: a variable’s causes explain it exactly, the data do not pin an estimate down, or the model has too many parameters.'

/** What the user should know of a model that was fitted whole. */
export function classicWarnings(estimation: Estimation, classic: Classic, test: ChiSquareTest): string[] {
  const { prepared, options } = estimation
  const { sample, solution, method } = classic
  const likelihood = method.estimator === 'ml' && solution.converged
  const sandwich = method.errors === 'robust' || method.errors === 'clustered'
  const warnings: [boolean, string][] = [
    [
      !solution.converged,
      'The fit did not converge, so these estimates are not to be relied on. Remove a correlation arc, or a cause that others determine.',
    ],
    [
      options.estimator === 'cohen1993' && method.estimator === 'ml',
      `${COHEN_LIMIT}, so this model is fitted by maximum likelihood.`,
    ],
    [
      options.robust === true && !prepared.summary.hasRows,
      'Robust errors need rows, and these data are a matrix, so the errors are the standard ones.',
    ],
    [
      sample.approximate && prepared.rows !== undefined,
      `With missing values in more than ${MAX_INCOMPLETE_VARIABLES} variables, the fit is to the EM covariance, and its errors are approximate.`,
    ],
    [
      likelihood && saturatedLogl(sample) === Infinity,
      'Some variables determine others, or there are more variables than rows, so there is no test of overall fit.',
    ],
    [likelihood && lacksErrors(estimation), EMPTY_ERRORS],
    [
      sandwich && test.df > 0 && Number.isFinite(test.chisq) && test.scaling === undefined,
      'The χ² could not be scaled for these data, so it treats the rows as independent and normal.',
    ],
    [
      method.clusters !== undefined && method.clusters < 20,
      `With only ${method.clusters} units of evidence, clustered errors tend to be too small.`,
    ],
  ]
  return warnings.flatMap(([applies, text]) => (applies ? [text] : []))
}

/** What the user should know of equations that were fitted one by one. */
export function equationWarnings(estimation: Estimation): string[] {
  const separated = arcFits(estimation).filter((arc) => arc.separated)
  const warnings = estimation.equations.flatMap(({ variable, terms, aliased, converged }) => {
    const sure = separated.flatMap(({ from, to }) => (to === variable ? from : []))
    const lost = terms.filter((_, at) => aliased[at]).map(({ name }) => name)
    const texts = [
      !converged &&
        `The equation of ${variable} did not converge, so its coefficients are not to be relied on. Its causes may separate its values perfectly.`,
      converged &&
        sure.length > 0 &&
        `Some values of ${variable} follow from ${abridged(sure)} without exception. So those coefficients have no finite size, and their errors mean nothing; the predictions and the arcs’ tests hold.`,
      lost.length > 0 &&
        `The rows that have ${variable} cannot tell ${abridged(lost)} from the rest of its equation, so there is no estimate for ${lost.length === 1 ? 'it' : 'them'}.`,
    ]
    return texts.filter((text) => text !== false)
  })
  return estimation.converged && lacksErrors(estimation) ? [...warnings, EMPTY_ERRORS] : warnings
}

function lacksErrors(estimation: Estimation): boolean {
  return coefficientsOf(estimation).some(({ se, aliased }) => se === null && !aliased)
}

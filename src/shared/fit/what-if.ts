import type { DataSummary, Domain, Term } from '../data/prepared.ts'
import { factorValue } from '../data/term-columns.ts'
import { InputError } from '../errors.ts'
import { childrenOf, reachable } from '../model/graph.ts'
import { totalGradient } from './effects.ts'
import type { Estimation } from './estimation.ts'
import { tested } from './fit.ts'
import type { Effect } from './result.ts'
import { standardError } from './sampling.ts'
import { totalEffects } from './solution.ts'

/** How a model responds to one variable: all that is needed to predict any move of it, without the data. */
export interface Lever {
  variable: string
  /** Where a move starts: the mean, or the first level. */
  baseline: number
  sd: number
  /** The range in which it was observed. */
  domain?: Domain
  /** The terms that move with it. In a product, `partner` is the other factor's mean. */
  terms: (Term & { partner: number })[]
  /** Each variable that it affects, in causal order. */
  responses: {
    variable: string
    mean: number
    sd: number
    /** The total effect of each term, and their sampling covariances. */
    slopes: number[]
    covariance: number[][] | null
  }[]
}

export interface PredictedChange {
  variable: string
  mean: number
  sd: number
  /** In its own units. */
  change: number
  lower: number | null
  upper: number | null
  /** The least and greatest change over the class, where it depends on an undecided arc. */
  range?: [number, number]
}

export function leverOf(estimation: Estimation, data: DataSummary, variable: string): Lever {
  const { model, sample, solution } = estimation
  const size = model.variables.length
  const moved = data.terms.filter(({ name, of }) => of.includes(variable) && model.variables.includes(name))
  if (moved.length === 0) throw new InputError(`"${variable}" is not a variable of the model.`)
  const sources = moved.map(({ name }) => model.variables.indexOf(name))
  const affected = reachable(childrenOf(solution.graph), sources)
  const totals = totalEffects(solution)
  const domain = data.domains?.find((other) => other.variable === variable)
  const own = model.variables.indexOf(variable)
  return {
    variable,
    baseline: domain?.levels || own < 0 ? (domain?.min ?? 0) : sample.means[own],
    sd: sample.sd[own] ?? 1,
    domain,
    terms: moved.map((term) => ({ ...term, partner: partnerMean(term, variable, data) })),
    responses: solution.order
      .filter((to) => affected[to] && !sources.includes(to))
      .map((to) => {
        const units = sources.map((from) => sample.sd[to] / sample.sd[from])
        const gradients = sources.map((from, at) =>
          totalGradient(estimation, totals, from, to, new Float64Array(estimation.parameters.list.length)).map((slope) => slope * units[at]),
        )
        return {
          variable: model.variables[to],
          mean: sample.means[to],
          sd: sample.sd[to],
          slopes: sources.map((from, at) => totals[to * size + from] * units[at]),
          covariance: covariances(estimation, gradients),
        }
      }),
  }
}

/**
 * The changes to expect from setting the variable to `value` rather than to `start`. Curves and levels are
 * followed; the other variable of an interaction stays as it was in the data. `effects` supplies the ranges.
 */
export function whatIf(lever: Lever, start: number, value: number, effects: readonly Effect[] = []): PredictedChange[] {
  const moves = lever.terms.map((term) => termValue(term, lever.variable, value) - termValue(term, lever.variable, start))
  if (!moves.every(Number.isFinite))
    throw new InputError(`${lever.variable} enters by its logarithm, so its value must be above 0.`)
  const dot = (values: number[]): number => values.reduce((sum, other, at) => sum + other * moves[at], 0)
  return lever.responses.map(({ variable, mean, sd, slopes, covariance }) => {
    const { estimate, lower, upper } = tested(dot(slopes), covariance && Math.sqrt(dot(covariance.map(dot))))
    const ranges = lever.terms.map(({ name }) => effects.find(({ from, to }) => from === name && to === variable)?.range)
    const ends = (pickEnd: typeof Math.min): number =>
      moves.reduce((sum, move, at) => sum + pickEnd(...(ranges[at] ?? [slopes[at]]).map((slope) => slope * move)), 0)
    const range: PredictedChange['range'] = ranges.some(Boolean) ? [ends(Math.min), ends(Math.max)] : undefined
    return { variable, mean, sd, change: estimate, lower, upper, range }
  })
}

/** The value lies beyond those observed, where the model has no evidence. */
export function extrapolates({ domain }: Lever, value: number): boolean {
  return domain !== undefined && (value < domain.min || value > domain.max)
}

function termValue({ factors, partner }: Lever['terms'][number], variable: string, value: number): number {
  const own = factors?.filter((factor) => factor.variable === variable)
  return own ? own.reduce((product, factor) => product * factorValue(factor, value), partner) : value
}

function partnerMean({ factors }: Term, variable: string, { terms, moments }: DataSummary): number {
  const partner = factors?.find((factor) => factor.variable !== variable)
  if (!partner) return 1
  const alone = terms.findIndex(({ name, factors: [only, second] = [] }) =>
    only
      ? !second && only.variable === partner.variable && only.log === partner.log && only.level === partner.level
      : name === partner.variable && !partner.log && partner.level === undefined,
  )
  return alone < 0 ? 0 : moments.means[alone] - partner.centre
}

/** From the variances of sums, which is all that the delta method gives. */
function covariances({ sampling, solution }: Estimation, gradients: Float64Array[]): number[][] | null {
  const variance = (gradient: Float64Array): number => (standardError(sampling, gradient) ?? NaN) ** 2
  const own = gradients.map(variance)
  const matrix = gradients.map((one, i) =>
    gradients.map((other, j) => {
      if (i === j || own[i] === 0 || own[j] === 0) return i === j ? own[i] : 0
      // Terms can differ in scale by many orders, so each gradient is first given a variance of 1.
      const [first, second] = [Math.sqrt(own[i]), Math.sqrt(own[j])]
      return (variance(one.map((slope, at) => slope / first + other[at] / second)) / 2 - 1) * first * second
    }),
  )
  return solution.converged && matrix.flat().every(Number.isFinite) ? matrix : null
}

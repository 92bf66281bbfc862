import { deviationsOf } from '../data/columns/moments.ts'
import type { DataSummary, Domain, Term } from '../data/prepared.ts'
import type { DataSettings, Transform } from '../data/columns/settings.ts'
import { factorValue } from '../equations/term-columns.ts'
import { InputError } from '../errors.ts'
import { childrenOf, reachable } from '../graph/graph.ts'
import { factorMean } from './response.ts'
import { significant } from '../text.ts'
import { totalGradient } from './classic/effects.ts'
import type { Estimation } from './classic/estimation.ts'
import { tested } from './fit.ts'
import type { Effect } from './result.ts'
import { standardError } from './classic/sampling.ts'
import { totalEffects } from './classic/solution.ts'
import { labelOf, toFitted, toOwn, transformOf } from './units.ts'

/** How a model responds to one variable: all that is needed to predict any move of it, without the data. */
export interface Lever {
  variable: string
  transform?: Transform
  /** Where a move starts, in its own units: the mean on the fitted scale, or the first level. */
  baseline: number
  /** The rise from there that is one standard deviation. */
  sd: number
  /** The range in which it was observed, in its own units. */
  domain?: Domain
  /** The terms that move with it. In a product, `partner` is the other factor's mean. */
  terms: (Term & { mean: number; partner: number })[]
  /** Each variable that it affects, in causal order, on the fitted scale. */
  responses: {
    variable: string
    transform?: Transform
    mean: number
    sd: number
    /** The total effect of each term, and their sampling covariances. */
    slopes: number[]
    covariance: number[][] | null
  }[]
}

/** In the variable's own units: a logarithm or a square root is undone. */
export interface PredictedChange {
  variable: string
  /** Its name, or "rank(name)" where the units are ranks. */
  label: string
  /** Its predicted value at the lever's baseline. */
  typical: number
  sd: number
  change: number
  lower: number | null
  upper: number | null
  /** The least and greatest change over the class, where it depends on an undecided arc. */
  range?: [number, number]
}

export function leverOf(
  estimation: Estimation,
  data: DataSummary,
  settings: DataSettings,
  variable: string,
): Lever {
  const { model, sample, solution, parameters } = estimation
  const size = model.variables.length
  const moved = data.terms.filter(({ name, of }) => of.includes(variable) && model.variables.includes(name))
  if (moved.length === 0) throw new InputError(`"${variable}" is not a variable of the model.`)
  const sources = moved.map(({ name }) => model.variables.indexOf(name))
  const affected = reachable(childrenOf(solution.graph), sources)
  const totals = totalEffects(solution)
  const domain = data.domains?.find((other) => other.variable === variable)
  const transform = transformOf(variable, settings)
  const own = data.moments.names.indexOf(variable)
  // A model may hold only a variable's logarithm, and then has no mean of the variable itself.
  const [start, sd] =
    own < 0 || domain?.levels
      ? [domain!.levels ? domain!.min : (domain!.min + domain!.max) / 2, (domain!.max - domain!.min) / 4]
      : [data.moments.means[own], deviationsOf(data.moments)[own]]
  return {
    variable,
    transform,
    baseline: toOwn(start, transform),
    sd: toOwn(start + sd, transform) - toOwn(start, transform),
    domain: domain && { ...domain, min: toOwn(domain.min, transform), max: toOwn(domain.max, transform) },
    terms: moved.map((term, at) => ({
      ...term,
      mean: sample.means[sources[at]],
      partner: partnerMean(term, variable, data),
    })),
    responses: solution.order
      .filter((to) => affected[to] && !sources.includes(to))
      .map((to) => {
        const units = sources.map((from) => sample.sd[to] / sample.sd[from])
        const gradients = sources.map((from, at) =>
          totalGradient(estimation, totals, from, to, new Float64Array(parameters.list.length)).map(
            (slope) => slope * units[at],
          ),
        )
        return {
          variable: model.variables[to],
          transform: transformOf(model.variables[to], settings),
          mean: sample.means[to],
          sd: sample.sd[to],
          slopes: sources.map((from, at) => totals[to * size + from] * units[at]),
          covariance: covariances(estimation, gradients),
        }
      }),
  }
}

/**
 * The changes to expect from setting the variable to `value` rather than to its baseline. Curves and levels are
 * followed; the other variable of an interaction stays as it was in the data. `effects` supplies the ranges.
 */
export function whatIf(lever: Lever, value: number, effects: readonly Effect[] = []): PredictedChange[] {
  const refusal = refusalOf(lever, value)
  if (refusal) throw new InputError(refusal)
  const moves = lever.terms.map(
    (term) => termValue(lever, term, value) - termValue(lever, term, lever.baseline),
  )
  const dot = (values: number[]): number => values.reduce((sum, other, at) => sum + other * moves[at], 0)
  const ranged = effects.filter(({ from, range }) => range && lever.terms.some(({ name }) => name === from))
  return lever.responses.map(({ variable, transform, mean, sd, slopes, covariance }) => {
    const start = lever.terms.reduce(
      (sum, term, at) => sum + slopes[at] * (termValue(lever, term, lever.baseline) - term.mean),
      mean,
    )
    const typical = toOwn(start, transform)
    const own = (change: number): number => (transform ? toOwn(start + change, transform) - typical : change)
    const { estimate, lower, upper } = tested(dot(slopes), covariance && Math.sqrt(dot(covariance.map(dot))))
    const ranges = lever.terms.map(
      ({ name }) => ranged.find(({ from, to }) => from === name && to === variable)?.range,
    )
    const end = (pickEnd: typeof Math.min): number =>
      own(
        moves.reduce(
          (sum, move, at) => sum + pickEnd(...(ranges[at] ?? [slopes[at]]).map((slope) => slope * move)),
          0,
        ),
      )
    return {
      variable,
      label: labelOf({ variable, transform }),
      typical,
      sd: own(sd),
      change: own(estimate),
      lower: lower === null ? null : own(lower),
      upper: upper === null ? null : own(upper),
      range: ranges.some(Boolean) ? [end(Math.min), end(Math.max)] : undefined,
    }
  })
}

/** Why the variable cannot take this value, if it cannot. */
export function refusalOf(lever: Lever, value: number): string | undefined {
  if (lever.terms.every((term) => Number.isFinite(termValue(lever, term, value)))) return undefined
  return `${lever.variable} enters by a logarithm or a square root, which ${significant(value, 3)} does not have. Give a larger value.`
}

/** The value lies beyond those observed, where the model has no evidence. */
export function extrapolates({ domain }: Lever, value: number): boolean {
  // The margin covers the rounding in undoing a transform.
  const margin = domain ? 1e-9 * (domain.max - domain.min) : 0
  return domain !== undefined && (value < domain.min - margin || value > domain.max + margin)
}

function termValue(
  { variable, transform }: Lever,
  { factors, partner }: Lever['terms'][number],
  value: number,
): number {
  const fitted = toFitted(value, transform)
  const own = factors?.filter((factor) => factor.variable === variable)
  return own ? own.reduce((product, factor) => product * factorValue(factor, fitted), partner) : fitted
}

function partnerMean({ factors }: Term, variable: string, data: DataSummary): number {
  const partner = factors?.find((factor) => factor.variable !== variable)
  return partner ? factorMean(partner, data) : 1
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

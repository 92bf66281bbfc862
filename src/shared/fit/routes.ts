import { directedPaths, type Path } from '../graph/paths.ts'
import { totalGradient } from './classic/effects.ts'
import { type Estimation, impliedSd } from './classic/estimation.ts'
import { tested } from './fit.ts'
import { placeOfArc } from './classic/parameters.ts'
import type { Estimate } from './result.ts'
import { standardError } from './classic/sampling.ts'
import { totalEffects, weightOf } from './classic/solution.ts'
import { causeFirst, type NamedPath, namedPath, PATHS_LISTED, weightedGraph } from './wright.ts'

export type Scale = 'raw' | 'standardized'

/** An effect in the data's units and in standard deviations, each with its delta-method interval. */
export type TestedEffect = Record<Scale, Omit<Estimate, 'standardized'>>

export interface EffectRoutes {
  from: string
  to: string
  direct: TestedEffect
  indirect: TestedEffect
  total: TestedEffect
  /** The strongest directed paths, the direct arc among them. None where neither variable affects the other. */
  routes: (NamedPath & TestedEffect)[]
  /** The routes that are not listed, together. */
  remainder?: { count: number } & TestedEffect
}

/** A function of the parameters, with its gradient. */
interface Derived {
  value: number
  gradient: Float64Array
}

/** The effect of whichever of the two variables is the cause on the other, route by route. */
export function effectRoutes(
  estimation: Estimation,
  one: string,
  other: string,
  limit: number = PATHS_LISTED,
): EffectRoutes {
  const { model, sample, solution, parameters, sampling } = estimation
  const [from, to] = causeFirst(estimation, one, other)
  const weighted = weightedGraph(estimation)
  const { strongest, count } = directedPaths(weighted, from, to, limit)
  const totals = totalEffects(solution)
  const ratio = impliedSd(estimation, from) / impliedSd(estimation, to)
  const logRatio = less(logSd(estimation, totals, from), logSd(estimation, totals, to))
  const inScale = (value: number, gradient: Float64Array, unit: number): TestedEffect[Scale] => {
    const se = solution.converged ? standardError(sampling, gradient) : null
    return tested(value * unit, se === null ? null : se * unit)
  }
  const test = ({ value, gradient }: Derived): TestedEffect => ({
    raw: inScale(value, gradient, sample.sd[to] / sample.sd[from]),
    standardized: inScale(
      value,
      gradient.map((slope, at) => slope + value * logRatio.gradient[at]),
      ratio,
    ),
  })
  const zero: Derived = { value: 0, gradient: new Float64Array(parameters.list.length) }
  const total = {
    value: totals[to * model.variables.length + from],
    gradient: totalGradient(estimation, totals, from, to, zero.gradient.slice()),
  }
  const direct = solution.graph.parents[to].includes(from)
    ? productOf(estimation, [{ from, to, kind: 'cause' }])
    : zero
  const products = strongest.map(({ links }) => productOf(estimation, links))
  return {
    from: model.variables[from],
    to: model.variables[to],
    direct: test(direct),
    indirect: test(less(total, direct)),
    total: test(total),
    routes: strongest.map((path, at) => ({
      ...namedPath(model.variables, weighted, path),
      ...test(products[at]),
    })),
    remainder:
      count > strongest.length
        ? { count: count - strongest.length, ...test(products.reduce(less, total)) }
        : undefined,
  }
}

function productOf({ solution, parameters }: Estimation, links: Path['links']): Derived {
  const weights = links.map(({ from, to }) => weightOf(solution, from, to))
  const without = (skipped: number): number =>
    weights.reduce((product, weight, at) => (at === skipped ? product : product * weight), 1)
  const gradient = new Float64Array(parameters.list.length)
  links.forEach(({ from, to }, at) => (gradient[placeOfArc(parameters, 'weight', from, to)] = without(at)))
  return { value: without(-1), gradient }
}

/** The log of a variable's implied standard deviation: standardising by it adds to an effect's uncertainty. */
function logSd({ parameters, normal }: Estimation, totals: Float64Array, variable: number): Derived {
  const row = variable * normal.means.length
  const variance = normal.covariance[row + variable]
  const gradient = Float64Array.from(parameters.list, ({ kind, from, to }) => {
    if (kind === 'intercept') return 0
    const partner =
      kind === 'weight' ? normal.covariance[row + from] : totals[row + from] / (from === to ? 2 : 1)
    return (totals[row + to] * partner) / variance
  })
  return { value: Math.log(variance) / 2, gradient }
}

function less(one: Derived, other: Derived): Derived {
  return {
    value: one.value - other.value,
    gradient: one.gradient.map((slope, at) => slope - other.gradient[at]),
  }
}

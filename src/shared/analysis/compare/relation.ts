import { selectMoments } from '../../data/columns/moments.ts'
import { chiSquareTail } from '../../numeric/distributions.ts'
import type { Fit } from '../../fit/result.ts'
import { impliedCovariance, solve } from '../../fit/classic/solution.ts'
import { equivalent, genericCovariance } from '../../graph/equivalence.ts'
import { arcCount, causalOrder, type Graph, toGraph } from '../../graph/graph.ts'
import { areLinked, hasLink, linksOf } from '../../graph/link.ts'
import { counted, fixed, listed, pValue, whole } from '../../text.ts'
import type { Compared } from './compared.ts'

export interface LikelihoodRatio {
  chisq: number
  df: number
  p: number
  /** By Satorra and Bentler's (2001) difference of scaled χ², for robust or clustered fits. */
  scaled: boolean
}

export interface Relation {
  between: [string, string]
  /** Rivals share their data, but neither is a special case of the other. */
  kind: 'same' | 'equivalent' | 'nested' | 'rivals' | 'incomparable'
  /** What follows and why, in plain words. */
  text: string
  /** Only for nested models, and only where it is valid. */
  test?: LikelihoodRatio
}

export const RELATION_LABELS: Record<Relation['kind'], string> = {
  same: 'The same',
  equivalent: 'Equivalent',
  nested: 'Nested',
  rivals: 'Not nested',
  incomparable: 'Not comparable',
}

export function relationOf(one: Compared, other: Compared): Relation {
  const relation = (kind: Relation['kind'], text: string, test?: LikelihoodRatio): Relation => ({
    between: [one.name, other.name],
    kind,
    text,
    test,
  })
  const obstacle = whyIncomparable(one, other)
  if (obstacle)
    return relation(
      'incomparable',
      `${obstacle} Their scores and likelihoods cannot be compared, so there is no test.`,
    )
  const { variables } = one.model
  const [small, large] = [one, other]
    .map((each) => ({ ...each, graph: toGraph({ variables, arcs: each.model.arcs }) }))
    .sort((a, b) => arcCount(a.graph) - arcCount(b.graph))
  const extra = arcCount(large.graph) - arcCount(small.graph)
  if (extra === 0 && isPartOf(small.graph, large.graph)) return relation('same', 'They have the same arcs.')
  if (extra === 0 && equivalent(small.graph, large.graph))
    return relation(
      'equivalent',
      'They fit any data equally, so no test can choose between them. Only knowledge or an experiment can.',
    )
  if (extra === 0 || !isNested(small.graph, large.graph))
    return relation(
      'rivals',
      'Neither is a special case of the other, so a likelihood-ratio test would not be valid. Go by the scores and the cross-validated fit.',
    )
  const nesting = `${small.name} is a special case of ${large.name}, which has ${counted(extra, 'more coefficient')}.`
  const test = likelihoodRatio(small.fit, large.fit)
  if (typeof test === 'string') return relation('nested', `${nesting} There is no test, because ${test}.`)
  const figures = `${test.scaled ? 'scaled ' : ''}Δχ² = ${fixed(test.chisq)}, df = ${test.df}, p ${test.p < 0.001 ? '' : '= '}${pValue(test.p)}`
  const verdict =
    test.p < 0.05 ? 'fits better than chance would explain' : 'fits no better than chance would explain'
  return relation('nested', `${nesting} ${large.name} ${verdict} (likelihood-ratio test: ${figures}).`, test)
}

/** Likelihoods compare only on the same values of the same terms. */
export function whyIncomparable(one: Compared, other: Compared): string | undefined {
  const unshared = [onlyIn(one, other), onlyIn(other, one)].filter((text) => text !== undefined)
  if (unshared.length > 0) return `They have different variables: ${unshared.join('; ')}.`
  if (one.fit.n !== other.fit.n)
    return `They were fitted to different rows: ${whole(one.fit.n)} and ${whole(other.fit.n)}.`
  if (!sameValues(one, other))
    return 'They were fitted to different values: other rows, or another transform of a column.'
  return undefined
}

function onlyIn({ name, model }: Compared, other: Compared): string | undefined {
  const others = new Set(other.model.variables)
  const own = model.variables.filter((variable) => !others.has(variable))
  const named = own.length > 4 ? [...own.slice(0, 3), `${whole(own.length - 3)} more`] : own
  return own.length > 0 ? `only ${name} has ${listed(named)}` : undefined
}

function sameValues({ data, model }: Compared, other: Compared): boolean {
  if (data === other.data) return true
  const size = model.variables.length
  const [first, second] = [data, other.data].map(({ moments }) => selectMoments(moments, model.variables))
  const sd = (index: number): number => Math.sqrt(first.covariance[index * size + index])
  const near = (a: number, b: number, unit: number): boolean => Math.abs(a - b) <= 1e-7 * unit
  return (
    first.means.every((mean, i) => near(mean, second.means[i], sd(i) + 1e-7 * Math.abs(mean))) &&
    first.covariance.every((value, at) =>
      near(value, second.covariance[at], sd(at % size) * sd(Math.floor(at / size))),
    )
  )
}

function isPartOf(small: Graph, large: Graph): boolean {
  return linksOf(small).every((link) => hasLink(large, link))
}

/**
 * Arcs may point other ways and the models still be nested. They are if the larger can reproduce exactly what the
 * smaller implies (Bentler and Satorra's nesting test), tried here for generic values of its parameters.
 */
function isNested(small: Graph, large: Graph): boolean {
  if (isPartOf(small, large)) return true
  if (!linksOf(small).every(({ from, to }) => areLinked(large, from, to))) return false
  const generic = solve(genericCovariance(small.parents.length, 1), small, causalOrder(small)!)
  return solve(impliedCovariance(generic), large, causalOrder(large)!).deviance - generic.deviance < 1e-9
}

/** The test, or why there is none. */
function likelihoodRatio(small: Fit, large: Fit): LikelihoodRatio | string {
  const fits = [small, large]
  const errors = fits.map(({ method }) => method?.errors ?? 'standard')
  if (!fits.every(({ converged }) => converged)) return 'a fit did not converge'
  if (fits.some(({ method }) => method?.estimator === 'cohen1993'))
    return 'the 1993 estimator has no likelihood'
  if (errors.includes('approximate')) return 'a fit is only approximate'
  if (small.indices.chisq === null || large.indices.chisq === null) return 'these data allow no χ²'
  if (errors[0] !== errors[1]) return 'they were fitted with different kinds of standard error'
  const scaled = errors[0] === 'robust' || errors[0] === 'clustered'
  const df = small.indices.df - large.indices.df
  const unscaled = ({ method, indices }: Fit): number => method?.unscaledChisq ?? indices.chisq!
  const trace = ({ method, indices }: Fit): number =>
    indices.df === 0 ? 0 : indices.df * (method?.scaling ?? NaN)
  const scaling = scaled ? (trace(small) - trace(large)) / df : 1
  if (!(scaling > 0)) return 'the difference in χ² cannot be scaled for these data'
  const chisq = Math.max(0, unscaled(small) - unscaled(large)) / scaling
  return { chisq, df, p: chiSquareTail(chisq, df), scaled }
}

/** Arcs worth adding or removing. Each change is refitted, where a modification index would approximate it. */
import type { Prepared } from '../../data/prepared.ts'
import { residualWith } from '../../equations/ricf.ts'
import { InputError } from '../../errors.ts'
import { solve } from '../../fit/classic/solution.ts'
import { causalOrder, emptyGraph, type Graph, groupOf } from '../../graph/graph.ts'
import { areLinked, changedGraph, type Link } from '../../graph/link.ts'
import { type Arc, type Model, pairKey } from '../../graph/model.ts'
import { brokenBy } from '../../knowledge/check.ts'
import type { Knowledge } from '../../knowledge/knowledge.ts'
import { chiSquareTail } from '../../numeric/distributions.ts'
import { regress } from '../../numeric/flat.ts'
import { groupMisfit, groupScore, HIDDEN_CHARGE } from '../../search/score.ts'
import { type Neighbourhood, neighbourhoodOf, possibleCauses } from './candidates.ts'

/** Adding or removing one arc with all of its terms, weighed by the search's own score. */
export interface Modification {
  arc: Arc
  /** The likelihood-ratio χ² between the models with and without it. */
  chisq: number
  df: number
  p: number
  /** Below 0, the changed model scores better. */
  scoreChange: number
}

export interface Modifications {
  /** Those that would improve the score most come first. */
  additions: Modification[]
  /** Those that the model would miss least. */
  weakest: Modification[]
  /** Those that it would miss most, of the rest. */
  strongest: Modification[]
}

const LISTED = 5
/** This many additions are refitted, after a screening by least squares. That is blind to curves, which need a wider net. */
const REFITTED = { linear: 60, shaped: 400 }
/** Within larger groups, each removal of a correlation arc would take a long refit. */
const LARGEST_GROUP = 25

/** Only changes that the knowledge allows. */
export function modificationsOf(
  model: Model,
  prepared: Prepared,
  knowledge: Knowledge,
  limit: number = LISTED,
  stopped: () => boolean = () => false,
): Modifications {
  const near = neighbourhoodOf(model, prepared, knowledge)
  const { setting, graph } = near
  const broken = new Set(brokenBy(setting, graph))
  const firstAllowed = (changes: Weighed[]): Modification[] => {
    const allowed = new Map<string, Modification>()
    for (const { changed, ...change } of changes) {
      if (allowed.size === limit) break
      const key = pairKey(change.arc.from, change.arc.to)
      if (!allowed.has(key) && brokenBy(setting, changed).every((constraint) => broken.has(constraint)))
        allowed.set(key, change)
    }
    return [...allowed.values()]
  }
  const weigh = (link: Link, change: 'add' | 'remove'): Weighed[] => {
    if (stopped()) throw new InputError('The checks were stopped.')
    return weighed(near, link, change)
  }
  const byScore = (one: Weighed, other: Weighed): number => one.scoreChange - other.scoreChange
  const additions = screened(near, REFITTED[prepared.summary.linear ? 'linear' : 'shaped']).flatMap((link) =>
    weigh(link, 'add'),
  )
  const removals = model.arcs.flatMap(({ from, to, kind }) => {
    const link = { from: setting.names.indexOf(from), to: setting.names.indexOf(to), kind }
    return kind === 'correlation' && groupOf(graph, link.to).length > LARGEST_GROUP
      ? []
      : weigh(link, 'remove')
  })
  const weakest = firstAllowed(removals.sort(byScore))
  const rest = removals.filter(({ arc }) => !weakest.some((change) => change.arc === arc))
  return {
    additions: firstAllowed(additions.sort(byScore)),
    weakest,
    strongest: firstAllowed(rest.reverse()),
  }
}

interface Weighed extends Modification {
  changed: Graph
}

/** Only the groups of correlated residuals that the arc touches are refitted. Empty if either fit does not converge. */
function weighed({ setting, graph }: Neighbourhood, link: Link, change: 'add' | 'remove'): Weighed[] {
  const changed = change === 'add' ? changedGraph(graph, [], [link]) : changedGraph(graph, [link])
  const [small, large] = change === 'add' ? [graph, changed] : [changed, graph]
  const touched = groupOf(large, link.to)
  const [before, after] = [small, large].map((of) => {
    const sum = { misfit: 0, parameters: 0, score: 0 }
    for (const member of touched) {
      const group = groupOf(of, member)
      if (group[0] !== member) continue
      const { misfit, parameters } = groupMisfit(setting, of, group)
      sum.misfit += misfit
      sum.parameters += parameters
      sum.score += groupScore(setting, of, group)
    }
    return sum
  })
  const gain = before.score - after.score
  if (!Number.isFinite(gain)) return []
  // A cause can take over from another's curve, which leaves the larger model with no more coefficients.
  const [chisq, df] = [
    Math.max(0, before.misfit - after.misfit),
    Math.max(1, after.parameters - before.parameters),
  ]
  const arc = { from: setting.names[link.from], to: setting.names[link.to], kind: link.kind }
  return [
    { arc, chisq, df, p: chiSquareTail(chisq, df), scoreChange: change === 'add' ? -gain : gain, changed },
  ]
}

/** The most promising additions: a cause by its partial correlation, a correlation arc by that of the residuals. */
function screened(near: Neighbourhood, most: number): Link[] {
  const { setting, graph, variables } = near
  const { correlation, size, n, rules } = setting
  const apart = { ...emptyGraph(size), parents: graph.parents }
  const { groups, weights } = solve(correlation, apart, causalOrder(graph)!)
  const variance = (variable: number): number => groups[variable].residuals[0]
  const residualCorrelation = (one: number, other: number): number =>
    graph.parents[other].reduce(
      (rest, cause, at) =>
        rest - weights[other][at] * residualWith(correlation, apart, groups[one], 0, cause),
      residualWith(correlation, apart, groups[one], 0, other),
    ) / Math.sqrt(variance(one) * variance(other))
  let best: { link: Link; change: number }[] = []
  variables.forEach((to, place) => {
    for (const from of possibleCauses(near, to)) {
      const left = regress(correlation, size, to, [...graph.parents[to], from])
      if (left !== undefined)
        best.push({ link: { from, to, kind: 'cause' }, change: n * Math.log(left / variance(to)) })
    }
    for (const from of variables.slice(0, place)) {
      if (!rules.mayCorrelate[from * size + to] || areLinked(graph, from, to)) continue
      const change = HIDDEN_CHARGE + n * Math.log(1 - residualCorrelation(from, to) ** 2)
      if (!Number.isNaN(change)) best.push({ link: { from, to, kind: 'correlation' }, change })
    }
    best = best.sort((one, other) => one.change - other.change).slice(0, most)
  })
  return best.map(({ link }) => link)
}

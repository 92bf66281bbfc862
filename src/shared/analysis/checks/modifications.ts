import { regress } from '../../numeric/flat.ts'
import type { DataSummary } from '../../data/prepared.ts'
import { chiSquareTail } from '../../numeric/distributions.ts'
import { groupDeviance, groupOf, residualWith } from '../../equations/ricf.ts'
import { solve } from '../../fit/classic/solution.ts'
import { brokenBy } from '../../knowledge/check.ts'
import type { Knowledge } from '../../knowledge/knowledge.ts'
import { withArc } from '../../graph/edit.ts'
import { arcCount, causalOrder, emptyGraph, type Graph } from '../../graph/graph.ts'
import { areLinked, changedGraph } from '../../graph/link.ts'
import { type Arc, type Model, pairKey } from '../../graph/model.ts'
import { collapseArcs } from '../../equations/terms.ts'
import { groupCharge, HIDDEN_CHARGE } from '../../search/score.ts'
import { graphIn } from '../../search/setting.ts'
import { type Neighbourhood, neighbourhoodOf, possibleCauses } from './candidates.ts'

/** Adding or removing one arc between variables, weighed on the evidence that the score counts. */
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
/** This many additions are refitted, after a screening by least squares. */
const REFITTED = 60
/** Within larger groups, each removal of a correlation arc would take a long refit. */
const LARGEST_GROUP = 25

/** Only changes that the knowledge allows. */
export function modificationsOf(
  model: Model,
  data: DataSummary,
  knowledge: Knowledge,
  limit: number = LISTED,
): Modifications {
  const near = neighbourhoodOf(model, data, knowledge)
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
  const byScore = (one: Weighed, other: Weighed): number => one.scoreChange - other.scoreChange
  const additions = screened(near).flatMap((arc) =>
    weighed(near, arc, graphIn(setting, withArc(model, arc, data.terms).arcs)),
  )
  const indices = new Map(setting.names.map((name, index) => [name, index]))
  const removals = collapseArcs(model.arcs, data.terms).flatMap(({ from, to, kind, parts }) => {
    const links = parts.map((part) => ({ from: indices.get(part.from)!, to: indices.get(part.to)!, kind }))
    if (kind === 'correlation' && groupOf(graph, links[0].to).length > LARGEST_GROUP) return []
    return weighed(
      near,
      { from, to, kind },
      changedGraph(graph, links),
      links.map((link) => link.to),
    )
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

/** Only the groups that hold a `touched` term are refitted. Empty if either fit does not converge. */
function weighed({ setting, graph }: Neighbourhood, arc: Arc, changed: Graph, touched?: number[]): Weighed[] {
  const ends = touched ?? setting.rules.variables.get(arc.to)!.own
  const members = new Set(ends.flatMap((term) => [...groupOf(graph, term), ...groupOf(changed, term)]))
  const deviance = (of: Graph): number =>
    [...members].reduce((sum, member) => {
      const group = groupOf(of, member)
      return group[0] === member ? sum + setting.n * groupDeviance(setting.correlation, of, group) : sum
    }, 0)
  const change = deviance(changed) - deviance(graph)
  if (!Number.isFinite(change)) return []
  const df = Math.abs(arcCount(changed) - arcCount(graph))
  const chisq = Math.abs(change)
  const charge = groupCharge(setting, changed, [...members]) - groupCharge(setting, graph, [...members])
  return [{ arc, chisq, df, p: chiSquareTail(chisq, df), scoreChange: change + charge, changed }]
}

/** The most promising additions: a cause by its partial correlation, a correlation arc by that of the residuals. */
function screened(near: Neighbourhood): Arc[] {
  const { setting, graph, variables } = near
  const { correlation, size, n, penalty, rules } = setting
  const apart = { ...emptyGraph(size), parents: graph.parents }
  const { groups, weights } = solve(correlation, apart, causalOrder(graph)!)
  const variance = (term: number): number => groups[term].residuals[0]
  const residualCorrelation = (one: number, other: number): number =>
    graph.parents[other].reduce(
      (rest, cause, at) =>
        rest - weights[other][at] * residualWith(correlation, apart, groups[one], 0, cause),
      residualWith(correlation, apart, groups[one], 0, other),
    ) / Math.sqrt(variance(one) * variance(other))
  let best: { arc: Arc; change: number }[] = []
  variables.forEach(({ name: to, terms: heads }, place) => {
    for (const { name: from, terms } of possibleCauses(near, heads[0])) {
      const left = regress(correlation, size, heads[0], [...graph.parents[heads[0]], ...terms])
      if (left !== undefined)
        best.push({
          arc: { from, to, kind: 'cause' },
          change: n * Math.log(left / variance(heads[0])) + penalty * terms.length,
        })
    }
    for (const { name: from, terms } of variables.slice(0, place)) {
      const pairs = terms.flatMap((one) => heads.map((other) => [one, other]))
      if (
        pairs.some(([one, other]) => !rules.mayCorrelate[one * size + other] || areLinked(graph, one, other))
      )
        continue
      const change = pairs.reduce(
        (sum, [one, other]) => sum + penalty + n * Math.log(1 - residualCorrelation(one, other) ** 2),
        HIDDEN_CHARGE,
      )
      if (!Number.isNaN(change)) best.push({ arc: { from, to, kind: 'correlation' }, change })
    }
    best = best.sort((one, other) => one.change - other.change).slice(0, REFITTED)
  })
  return best.map(({ arc }) => arc)
}

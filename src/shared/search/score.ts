/** The score of a whole model: the sum of its local scores, with the charges for arcs and priors. Lower is better. */
import type { Prepared } from '../data/prepared.ts'
import { correlatedMisfit } from '../equations/score/correlated.ts'
import { bareScore } from '../equations/score/index.ts'
import { correlatedGroups, type Graph, groupOf } from '../graph/graph.ts'
import type { Model } from '../graph/model.ts'
import type { Knowledge } from '../knowledge/knowledge.ts'
import { graphIn, type Setting, settingOf } from './setting.ts'
import { sameList } from '../numeric/sorted-list.ts'

/** What a correlation arc costs beyond a coefficient, unless it joins exogenous variables. */
export const HIDDEN_CHARGE = 3

/** Causes are fitted in their effect's own family if least squares puts them within this share of a charge of fewer causes. */
export const SHORTLISTED = 0.5

/** The data clearly prefer a model that scores this much better than another: by odds of 20 to 1. */
export const CLEAR_GAP = 6

/** A setting whose arcs among exogenous variables are fixed. */
export interface Based extends Setting {
  /** The score of the model with just those arcs. */
  baseScore: number
}

/** The score of a search's model. */
export function scoreGraph(problem: Based, graph: Graph): number {
  let score = problem.baseScore
  for (const members of correlatedGroups(graph))
    if (!problem.rules.exogenous[members[0]]) score += groupScore(problem, graph, members)
  return score
}

/** The score of any model, over all the data's variables. It is +∞ if the fit does not converge. */
export function scoreModel(
  model: Model,
  prepared: Prepared,
  knowledge: Knowledge,
  options: { penalty?: number } = {},
): number {
  const setting = settingOf(prepared, knowledge, options)
  const graph = graphIn(setting, model.arcs)
  return correlatedGroups(graph).reduce(
    (sum, members) => sum + groupScore(setting, graph, members),
    bareScore(prepared),
  )
}

/** How much worse another graph scores. Only the groups in which the two differ are scored. */
export function scoreChange(setting: Setting, before: Graph, after: Graph): number {
  const changed = [...before.parents.keys()].filter(
    (variable) =>
      !sameList(before.parents[variable], after.parents[variable]) ||
      !sameList(before.correlated[variable], after.correlated[variable]),
  )
  return scoreAround(setting, after, changed) - scoreAround(setting, before, changed)
}

/** The share of the score of the groups that hold these variables. */
export function scoreAround(setting: Setting, graph: Graph, variables: readonly number[]): number {
  const groups = new Map(
    variables.map((variable) => groupOf(graph, variable)).map((members) => [members[0], members]),
  )
  return [...groups.values()].reduce((sum, members) => sum + groupScore(setting, graph, members), 0)
}

/** What its causes add to the score: the local score, with the charges that belong to pairs. */
export function familyScore(
  { local, size, pairCharge }: Pick<Setting, 'local' | 'size' | 'pairCharge'>,
  to: number,
  causes: readonly number[],
): number {
  let score = local.score(to, causes)
  if (pairCharge) for (const from of causes) score += pairCharge[from * size + to]
  return score
}

/** What the arcs into and within one group of correlated residuals add to the score. */
export function groupScore(
  setting: Setting,
  graph: Graph,
  members: readonly number[],
  onFit?: (sweeps: number) => void,
): number {
  let score = members.length > 1 ? correlatedMisfit(setting.local, graph, members, onFit) : 0
  for (const to of members) {
    score += familyScore(setting, to, graph.parents[to])
    for (const from of graph.correlated[to]) if (from < to) score += correlationCharge(setting, from, to)
  }
  return score
}

/** The same arcs' share of −2 log-likelihood, and their number of coefficients. */
export function groupMisfit(
  { local }: Setting,
  graph: Graph,
  members: readonly number[],
): { misfit: number; parameters: number } {
  let misfit = members.length > 1 ? correlatedMisfit(local, graph, members) : 0
  let parameters = 0
  for (const to of members) {
    const choice = local.choose(to, graph.parents[to])
    misfit += choice.misfit
    parameters += choice.coefficients
    for (const from of graph.correlated[to]) if (from < to) parameters += local.width(from) * local.width(to)
  }
  return { misfit, parameters }
}

/** What the same arcs are charged as arcs, whatever their shapes. */
export function groupCharge(setting: Setting, graph: Graph, members: readonly number[]): number {
  const { size, penalty, pairCharge } = setting
  let charge = 0
  for (const to of members) {
    for (const from of graph.parents[to]) charge += penalty + (pairCharge?.[from * size + to] ?? 0)
    for (const from of graph.correlated[to]) if (from < to) charge += correlationCharge(setting, from, to)
  }
  return charge
}

export function correlationCharge(setting: Setting, one: number, other: number): number {
  const { local, rules } = setting
  const further = local.data.columnCharge * (local.width(one) * local.width(other) - 1)
  const hidden = rules.exogenous[one] && rules.exogenous[other] ? 0 : HIDDEN_CHARGE
  return (setting.penalty + further + hidden) * inflationOf(setting, one, other)
}

/** How many times over filled gaps overstate the evidence for an arc. */
export function inflationOf({ local, size }: Setting, one: number, other: number): number {
  return local.data.sample?.inflation?.[one * size + other] ?? 1
}

/** Some correlation arc is not between exogenous variables. */
export function hasHiddenCause({ rules }: Setting, graph: Graph): boolean {
  return graph.correlated.some((others, variable) => others.length > 0 && !rules.exogenous[variable])
}

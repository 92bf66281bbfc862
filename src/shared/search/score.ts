import type { DataSummary } from '../data/prepared.ts'
import { correlatedGroups, groupDeviance } from '../equations/ricf.ts'
import type { Knowledge } from '../knowledge/knowledge.ts'
import type { Graph } from '../graph/graph.ts'
import type { Model } from '../graph/model.ts'
import type { Problem } from './problem.ts'
import { graphIn, type Setting, settingOf } from './setting.ts'

/** What a correlation arc costs beyond a coefficient, unless it joins exogenous variables. */
export const HIDDEN_CHARGE = 3

/**
 * What a correlation arc of a curve or product term costs: Akaike's charge. It only follows the arc between the
 * two variables, which pays in full, so that screening a curve does not hide that two settings covary.
 */
const FOLLOWING_CHARGE = 2

/** The score of a search's model, whose arcs among exogenous variables are those of `problem.fixed`. */
export function scoreGraph(problem: Problem, graph: Graph): number {
  let score = problem.baseScore
  for (const members of correlatedGroups(graph))
    if (!problem.exogenous[members[0]]) score += groupScore(problem, graph, members)
  return score
}

/** The score of any model, over all the data's variables. It is +∞ if the fit does not converge. */
export function scoreModel(
  model: Model,
  data: DataSummary,
  knowledge: Knowledge,
  options: { penalty?: number } = {},
): number {
  const setting = settingOf(data, knowledge, options)
  const graph = graphIn(setting, model.arcs)
  return correlatedGroups(graph).reduce(
    (sum, members) => sum + groupScore(setting, graph, members),
    setting.emptyScore,
  )
}

/** What the arcs into and within one group of correlated residuals add to the score. */
export function groupScore(setting: Setting, graph: Graph, members: readonly number[]): number {
  return setting.n * groupDeviance(setting.correlation, graph, members) + groupCharge(setting, graph, members)
}

export function groupCharge(setting: Setting, graph: Graph, members: readonly number[]): number {
  const { size, penalty, priorCharge } = setting
  let charge = 0
  for (const to of members) {
    for (const from of graph.parents[to]) charge += penalty + (priorCharge?.[from * size + to] ?? 0)
    for (const from of graph.correlated[to]) if (from < to) charge += correlationCharge(setting, from, to)
  }
  return charge
}

export function correlationCharge(setting: Setting, one: number, other: number): number {
  if (shareVariable(setting, one, other)) return 0
  const isHigher = (term: number): boolean => !['plain', 'indicator'].includes(setting.terms[term].kind)
  if (isHigher(one) || isHigher(other)) return Math.min(setting.penalty, FOLLOWING_CHARGE)
  const { exogenous } = setting.rules
  return setting.penalty + (exogenous[one] && exogenous[other] ? 0 : HIDDEN_CHARGE)
}

/** Some correlation arc is not between exogenous variables. */
export function hasHiddenCause({ rules }: Setting, graph: Graph): boolean {
  return graph.correlated.some((others, term) => others.length > 0 && !rules.exogenous[term])
}

/** Terms that come from one column correlate by construction. */
export function shareVariable({ terms }: Setting, one: number, other: number): boolean {
  return terms[one].of.some((name) => terms[other].of.includes(name))
}

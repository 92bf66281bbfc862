import type { DataSummary } from '../data/prepared.ts'
import { causalOrder, directedPath, type Graph, reachable } from '../graph/graph.ts'
import { heuristicValue, wrightConnected } from './heuristics.ts'
import { changedGraph, type Link, linksOf } from '../graph/link.ts'
import type { Model } from '../graph/model.ts'
import { connectingWalk } from '../graph/separation.ts'
import { graphIn, type Setting, settingOf } from '../search/setting.ts'
import type { Constraint, ConstraintOf, Knowledge } from './knowledge.ts'
import { bindsModels, type Rules } from './rules.ts'

/** Beyond this many separate offending paths, a breach is not measured further. */
const MOST_PATHS = 12

/** A bound is met to within rounding, so that equivalent models fall on the same side of it. */
const ROUNDING = 1e-9

/** The constraints that a model breaks, those that the data impose among them. */
export function brokenConstraints(model: Model, data: DataSummary, knowledge: Knowledge): Constraint[] {
  const setting = settingOf(data, knowledge)
  return brokenBy(setting, graphIn(setting, model.arcs))
}

export function brokenBy(setting: Setting, graph: Graph): Constraint[] {
  return setting.rules.constraints.filter((constraint) => breach(setting, graph, constraint) > 0)
}

/** The graph is a valid model, whose equations are closed under `needs`, and it breaks no constraint. */
export function honours(setting: Setting, graph: Graph): boolean {
  const { needs, constraints } = setting.rules
  return (
    graph.parents.every((causes) =>
      causes.every((cause) => needs[cause].every((term) => causes.includes(term))),
    ) &&
    causalOrder(graph) !== undefined &&
    constraints.every((constraint) => breach(setting, graph, constraint) === 0)
  )
}

/**
 * How far an acyclic graph is from the constraints that bind whole models: 0 if it honours them, and otherwise
 * a measure that falls as it gets nearer. A search that keeps to `mayCause`, `mayCorrelate` and `fixed` honours the rest.
 */
export function violation(setting: Setting, graph: Graph): number {
  let sum = 0
  for (const constraint of setting.rules.constraints)
    if (bindsModels(constraint)) sum += breach(setting, graph, constraint)
  return sum
}

/** The one check of a model against a constraint: 0 if it holds. */
export function breach(setting: Setting, graph: Graph, constraint: Constraint): number {
  const { rules, outcomes } = setting
  const terms = (name: string): number[] => rules.variables.get(name)?.all ?? []
  switch (constraint.kind) {
    case 'likely':
      return 0
    case 'outcome':
      return count(graph.parents, (causes) =>
        causes.some((cause) => terms(constraint.variable).includes(cause)),
      )
    case 'exogenous':
      return count(
        terms(constraint.variable),
        (term) => graph.parents[term].length > 0 || confounded(rules, graph, term),
      )
    case 'tiers':
      return tiersBreach(rules, graph, constraint)
    case 'required':
      return hasArc(rules, graph, constraint) ? 0 : 1
    case 'forbidden':
      if (hasArc(rules, graph, constraint)) return 1
      return constraint.arc === 'cause'
        ? count(terms(constraint.to), (term) => confounded(rules, graph, term))
        : 0
    case 'affects': {
      const ancestors = reachable(graph.parents, terms(constraint.to))
      return terms(constraint.from).some((term) => ancestors[term]) ? 0 : 1
    }
    case 'neverAffects':
    case 'independent':
      return countOffending(rules, graph, constraint)
    case 'range': {
      const value = heuristicValue(constraint.heuristic, graph, setting)
      const excess = Math.max((constraint.min ?? value) - value, value - (constraint.max ?? value))
      return excess > ROUNDING ? excess : 0
    }
    case 'connected':
      return outcomes.length === 0 ? 0 : unconnectedTerms(setting, graph).length
  }
}

function hasArc(
  { variables }: Rules,
  graph: Graph,
  { from, to, arc }: ConstraintOf<'required' | 'forbidden'>,
): boolean {
  const [lists, part] =
    arc === 'cause' ? ([graph.parents, 'all'] as const) : ([graph.correlated, 'own'] as const)
  return variables
    .get(to)!
    [part].some((term) => lists[term].some((other) => variables.get(from)![part].includes(other)))
}

/** A path that breaks the constraint. Every model that keeps all its arcs breaks it too. */
export function offendingPath(
  { variables }: Rules,
  graph: Graph,
  constraint: ConstraintOf<'neverAffects' | 'independent'>,
): Link[] | undefined {
  const own = (name: string): number[] => variables.get(name)!.own
  if (constraint.kind === 'independent') {
    const [one, other] = constraint.between
    const given = constraint.given.flatMap((name) => variables.get(name)!.all)
    // A product is known once both its factors are, and then it is listed twice.
    const known = given.filter((term, at) => given.indexOf(term) !== at).concat(constraint.given.flatMap(own))
    return connectingWalk(graph, own(one), own(other), known)
  }
  for (const from of own(constraint.from)) {
    const path = directedPath(graph, from, variables.get(constraint.to)!.anchor)
    if (path && path.length > 1) return path.slice(1).map((to, at) => ({ from: path[at], to, kind: 'cause' }))
  }
  return undefined
}

/** One term of each variable that has no path to an outcome. */
export function unconnectedTerms({ rules, outcomes }: Setting, graph: Graph): number[] {
  const connected = wrightConnected(graph, outcomes)
  return [...rules.variables.values()].flatMap(({ own, anchor }) =>
    own.some((term) => connected[term]) ? [] : anchor,
  )
}

/** The number of offending paths that share no cause: at least so many arcs must go. */
function countOffending(
  rules: Rules,
  graph: Graph,
  constraint: ConstraintOf<'neverAffects' | 'independent'>,
): number {
  let rest = graph
  for (let paths = 0; paths < MOST_PATHS; paths++) {
    const path = offendingPath(rules, rest, constraint)
    if (!path) return paths
    const causes = path.filter(({ kind }) => kind === 'cause')
    rest = changedGraph(rest, causes.length > 0 ? causes : path)
  }
  return MOST_PATHS
}

function tiersBreach(rules: Rules, graph: Graph, { tiers }: ConstraintOf<'tiers'>): number {
  const tierOf = new Int32Array(rules.size).fill(-1)
  tiers.forEach(({ variables }, tier) => {
    for (const name of variables) for (const term of rules.variables.get(name)?.all ?? []) tierOf[term] = tier
  })
  const against = ({ from, to, kind }: Link): boolean =>
    kind === 'cause' &&
    tierOf[to] >= 0 &&
    (tierOf[from] > tierOf[to] || (tierOf[from] === tierOf[to] && tiers[tierOf[to]].forbidWithin))
  return (
    count(linksOf(graph), against) +
    count([...tierOf.keys()], (term) => tierOf[term] >= 0 && confounded(rules, graph, term))
  )
}

/** An exogenous term shares a hidden cause with a measured one. */
function confounded({ exogenous }: Rules, { correlated }: Graph, term: number): boolean {
  return exogenous[term] === 1 && correlated[term].some((other) => !exogenous[other])
}

function count<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  return items.reduce((sum, item) => sum + Number(test(item)), 0)
}

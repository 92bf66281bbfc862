import type { DataSummary } from '../data/prepared.ts'
import { honours } from '../knowledge/check.ts'
import type { Knowledge } from '../knowledge/knowledge.ts'
import { active } from '../knowledge/knowledge.ts'
import { requiredGraph } from '../knowledge/rules.ts'
import { equivalent, patternKey } from '../graph/equivalence.ts'
import type { Graph } from '../graph/graph.ts'
import { hasLink, type Link, linksOf, reversed } from '../graph/link.ts'
import type { MarkedArc, Model } from '../graph/model.ts'
import { byName } from '../text.ts'
import { ClassView } from './class-view.ts'
import { CLOSE_CALL, weakLinks } from './close-calls.ts'
import type { Candidate, Found } from './method.ts'
import type { Problem } from './problem.ts'
import { groupCharge } from './score.ts'
import { anchorsOf, variableGraph } from './variable-graph.ts'
import { graphIn, type Setting, settingOf } from './setting.ts'

/** Scores closer than this are tied: rounding alone can part them by more than 1e-9. */
const TIE = 1e-6

export interface RankedClass extends Candidate {
  view: ClassView
}

/**
 * Each class once, best first, through its best member. Where a method has its own evaluation, which differs
 * among members, its order and its members stay. Nothing that breaks the knowledge or did not converge is ranked.
 */
export function rankClasses(problem: Problem, candidates: readonly Candidate[], top: number): RankedClass[] {
  const evaluated = candidates.some(({ evaluation }) => evaluation !== undefined)
  const sound = candidates.filter(({ score }) => Number.isFinite(score))
  const patterns = new Map<string, Graph[]>()
  const classes: (RankedClass & { key: string })[] = []
  for (const candidate of evaluated ? sound : sound.sort((a, b) => a.score - b.score)) {
    if (classes.length >= top && (evaluated || candidate.score > classes[top - 1].score + TIE)) break
    const diagram = variableGraph(problem, candidate.graph)
    const key = patternKey(diagram)
    const alike = patterns.get(key) ?? []
    if (alike.some((other) => equivalent(other, diagram)) || !honours(problem, candidate.graph)) continue
    patterns.set(key, [...alike, diagram])
    const view = new ClassView(problem, candidate.graph)
    classes.push({ ...(evaluated ? candidate : asMember(problem, candidate, view.bestMember())), view, key })
  }
  if (evaluated) return classes
  return classes
    .sort((a, b) => (Math.abs(a.score - b.score) > TIE ? a.score - b.score : byName(a.key, b.key)))
    .slice(0, top)
}

/** Members of a class differ in score by their priors alone. */
function asMember(problem: Problem, candidate: Candidate, graph: Graph): Candidate {
  const charge = (member: Graph): number =>
    problem.priorCharge ? groupCharge(problem, member, [...member.parents.keys()]) : 0
  return { ...candidate, graph, score: candidate.score + (charge(graph) - charge(candidate.graph)) }
}

/** For each class, its arcs in the order of `toArcs`, with what the whole ranking says of them. */
export function markClasses(
  problem: Problem,
  classes: readonly RankedClass[],
  doubted: Found['doubted'] = [],
): MarkedArc[][] {
  if (classes.length === 0) return []
  const best = classes.reduce((one, other) => (other.score < one.score ? other : one))
  const weights = classes.map(({ score }) => Math.exp((best.score - score) / 2))
  const total = weights.reduce((sum, weight) => sum + weight)
  const required = requiredGraph(problem.rules)
  const diagrams = classes.map(({ graph }) => variableGraph(problem, graph))
  const weak = weakLinks(problem, best)
  return classes.map((ranked) =>
    linksOf(ranked.graph).map((link) => {
      const arc = markedArc(problem, ranked.view, required, link)
      // The arcs among exogenous terms are in every model. A cause is weighed as the diagram draws it, whatever its terms.
      if (link.kind === 'correlation' && problem.exogenous[link.from]) return arc
      const drawn = anchorsOf(problem, link.from).map((from) => ({ ...link, from }))
      let against = 0
      classes.forEach((other, at) => {
        if (drawn.every((one) => holds(diagrams[at], other.view, one, arc.decided))) return
        against += weights[at]
        arc.closeCall ||= other.score <= best.score + CLOSE_CALL
      })
      arc.closeCall ||= drawn.some((one) => weak(one, arc.decided))
      const doubt = doubted.find(
        ({ from, to }) => (from === link.from && to === link.to) || (from === link.to && to === link.from),
      )
      arc.closeCall ||= doubt !== undefined
      arc.mayBeHidden ||= link.kind === 'cause' && doubt?.mayBeHidden === true
      arc.support = Math.max(0, 1 - against / total)
      return arc
    }),
  )
}

/** The class neither lacks the arc nor reverses it. An undecided arc has no direction to reverse. */
function holds(graph: Graph, view: ClassView, link: Link, decided: boolean): boolean {
  if (hasLink(graph, link)) return true
  const causes = [link, reversed(link)].map((end): Link => ({ ...end, kind: 'cause' }))
  if (link.kind === 'correlation')
    return causes.some((cause) => hasLink(graph, cause) && view.mayBeHidden(cause))
  return hasLink(graph, causes[1]) && !(decided && view.decided(causes[1]))
}

/** Marks one model's arcs, in its own order. With no ranking to compare, nothing is a close call. */
export function markArcs(model: Model, data: DataSummary, knowledge: Knowledge): MarkedArc[] {
  const setting = settingOf(data, knowledge)
  const view = new ClassView(setting, graphIn(setting, model.arcs))
  const required = requiredGraph(setting.rules)
  const indices = new Map(setting.names.map((name, index) => [name, index]))
  return model.arcs.map(({ from, to, kind }) =>
    markedArc(setting, view, required, { from: indices.get(from)!, to: indices.get(to)!, kind }),
  )
}

function isDefinition({ rules, terms }: Setting, { from, to }: Link): boolean {
  return active(rules.constraints, 'required').some(
    (one) =>
      one.definition &&
      [one.from, one.to].every((name) => [from, to].some((term) => terms[term].of.includes(name))),
  )
}

function markedArc(setting: Setting, view: ClassView, required: Graph, link: Link): MarkedArc {
  const { names } = setting
  return {
    from: names[link.from],
    to: names[link.to],
    kind: link.kind,
    decided: view.decided(link),
    mayBeHidden: view.mayBeHidden(link),
    closeCall: false,
    support: 1,
    ...(isDefinition(setting, link) && { definition: true }),
    required:
      link.kind === 'cause'
        ? anchorsOf(setting, link.from).every((from) => hasLink(required, { ...link, from }))
        : hasLink(required, link),
  }
}

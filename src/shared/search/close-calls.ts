import { honours } from '../knowledge/check.ts'
import { active } from '../knowledge/knowledge.ts'
import { constraintsText } from '../knowledge/sentence.ts'
import { equivalent } from '../equations/equivalent.ts'
import type { Graph } from '../graph/graph.ts'
import { addLink, changedGraph, hasLink, type Link, removeLink, reversed } from '../graph/link.ts'
import { fixed } from '../text.ts'
import { ClassView } from './class-view.ts'
import type { Candidate } from './method.ts'
import type { Problem } from './problem.ts'
import { inflationOf, scoreAround } from './score.ts'

/** A class within this many points of the best is a rival to it: its weight is over a twentieth of the best's. */
export const CLOSE_CALL = 6

/**
 * Tells whether dropping or reversing an arc of the best model alone gives a rival. Such a class may lie
 * beyond the end of a short ranking, and the arc is a close call all the same.
 */
export function weakLinks(problem: Problem, { graph }: Candidate): (link: Link, decided: boolean) => boolean {
  const { size, exogenous, mayCause } = problem
  const answers = new Map<string, boolean>()
  // One scratch graph takes each change in turn, so that a test costs two regressions whatever the model's size.
  const scratch = changedGraph(graph, [])
  const rival = (removed: Link[], added: Link[]): Graph | undefined => {
    const { from, to, kind } = removed[0]
    const ends = kind === 'cause' && added.length === 0 ? [to] : [from, to]
    const before = scoreAround(problem, scratch, ends)
    for (const link of removed) removeLink(scratch, link)
    for (const link of added) addLink(scratch, link)
    const near = scoreAround(problem, scratch, ends) - before <= CLOSE_CALL * inflationOf(problem, from, to)
    const changed = near && honours(problem, scratch) ? changedGraph(scratch, []) : undefined
    for (const link of added) removeLink(scratch, link)
    for (const link of removed) addLink(scratch, link)
    return changed
  }
  const test = (link: Link, decided: boolean): boolean => {
    if (!hasLink(graph, link) || hasLink(problem.fixed, link)) return false
    if (rival([link], [])) return true
    if (link.kind !== 'cause' || !decided || exogenous[link.from] || !mayCause[link.to * size + link.from])
      return false
    const turned = rival([link], [reversed(link)])
    return (
      turned !== undefined &&
      !equivalent(graph, turned) &&
      new ClassView(problem, turned).decided(reversed(link))
    )
  }
  return (link, decided) => {
    const own = hasLink(graph, link) ? link : reversed(link)
    const key = `${own.from} ${own.to} ${own.kind} ${decided}`
    if (!answers.has(key)) answers.set(key, test(own, decided))
    return answers.get(key)!
  }
}

/** A caution for each required cause that the user stated and the best model would score better without. */
export function unearnedRequirements(problem: Problem, graph: Graph): string[] {
  const { variables, constraints } = problem.rules
  return active(constraints, 'required').flatMap((constraint) => {
    if (constraint.arc !== 'cause' || !problem.knowledge.includes(constraint)) return []
    const link: Link = {
      from: variables.get(constraint.from)!,
      to: variables.get(constraint.to)!,
      kind: 'cause',
    }
    const cost =
      scoreAround(problem, graph, [link.to]) - scoreAround(problem, changedGraph(graph, [link]), [link.to])
    if (!(cost >= 0.05)) return []
    return `The data do not call for ${constraintsText([constraint])}: the arc costs the best model ${fixed(cost, 1)} points.`
  })
}

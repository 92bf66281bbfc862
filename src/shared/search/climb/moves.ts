import type { Graph } from '../../graph/graph.ts'
import type { Link } from '../../graph/link.ts'
import type { Problem } from '../problem.ts'

export interface Edit extends Link {
  add: boolean
}

/** Edits that lead from one valid model to another. Removals come first. */
export type Move = Edit[]

/** The terms that `causes` lacks if it is to hold `term`. */
export function termsToAdd({ needs }: Problem, causes: readonly number[], term: number): number[] {
  if (needs[term].length === 0) return [term]
  const wanted = new Set([term])
  for (const member of wanted) for (const need of needs[member]) wanted.add(need)
  return [...wanted].filter((member) => !causes.includes(member))
}

/** The terms that leave `causes` when `term` does. */
export function termsToRemove({ needs }: Problem, causes: readonly number[], term: number): number[] {
  const leaving = [term]
  for (const gone of leaving)
    for (const cause of causes)
      if (needs[cause].includes(gone) && !leaving.includes(cause)) leaving.push(cause)
  return leaving
}

/**
 * Every change to the arc between two terms that the pairwise knowledge allows: add, remove, reverse or
 * retype it. The caller checks for cycles.
 */
export function movesBetween(problem: Problem, graph: Graph, one: number, other: number): Move[] {
  const { size, exogenous, mayCause, mayCorrelate, maxParents } = problem
  if (exogenous[one] && exogenous[other]) return []
  const clearing = clearPair(problem, graph, one, other)
  if (!clearing) return []
  const moves: Move[] = clearing.length > 0 ? [clearing] : []
  const addCause = (from: number, to: number): void => {
    if (!mayCause[from * size + to] || graph.parents[to].includes(from)) return
    const terms = termsToAdd(problem, graph.parents[to], from)
    if (graph.parents[to].length + terms.length > maxParents) return
    if (terms.every((term) => mayCause[term * size + to]))
      moves.push([...clearing, ...terms.map((term): Edit => ({ add: true, kind: 'cause', from: term, to }))])
  }
  addCause(one, other)
  addCause(other, one)
  if (mayCorrelate[one * size + other] && !graph.correlated[one].includes(other))
    moves.push([...clearing, { add: true, kind: 'correlation', from: one, to: other }])
  return moves
}

/** The removals that leave the pair without an arc, or undefined if the knowledge requires it. */
function clearPair(problem: Problem, graph: Graph, one: number, other: number): Move | undefined {
  const { fixed } = problem
  if (graph.correlated[one].includes(other))
    return fixed.correlated[one].includes(other)
      ? undefined
      : [{ add: false, kind: 'correlation', from: one, to: other }]
  const [from, to] = graph.parents[one].includes(other) ? [other, one] : [one, other]
  if (!graph.parents[to].includes(from)) return []
  const terms = termsToRemove(problem, graph.parents[to], from)
  if (terms.some((term) => fixed.parents[to].includes(term))) return undefined
  return terms.map((term) => ({ add: false, kind: 'cause', from: term, to }))
}

export function addsCorrelation(move: Move): boolean {
  return move.some(({ add, kind }) => add && kind === 'correlation')
}

import type { Graph } from '../graph/graph.ts'
import type { Setting } from './setting.ts'

/** The anchors of the variables that a term comes from: two for a product. */
export function anchorsOf({ terms, rules }: Setting, term: number): number[] {
  return terms[term].of.map((name) => rules.variables.get(name)!.anchor)
}

/**
 * The diagram that a graph of terms draws, with each variable at its anchor. A ranking lists each class of
 * diagrams once, through its best choice of terms, so classes are told apart on this graph.
 */
export function variableGraph(setting: Setting, graph: Graph): Graph {
  const { variableOf } = setting
  if (!variableOf) return graph
  const isAnchor = (term: number): boolean => variableOf[term] === term
  return {
    parents: graph.parents.map((causes) =>
      [...new Set(causes.flatMap((term) => anchorsOf(setting, term)))].sort((a, b) => a - b),
    ),
    correlated: graph.correlated.map((others, term) => (isAnchor(term) ? others.filter(isAnchor) : [])),
  }
}

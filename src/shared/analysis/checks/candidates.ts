import type { DataSummary } from '../../data/prepared.ts'
import { violation } from '../../knowledge/check.ts'
import type { Knowledge } from '../../knowledge/knowledge.ts'
import { childrenOf, type Graph, reachable } from '../../graph/graph.ts'
import { areLinked } from '../../graph/link.ts'
import type { Model } from '../../graph/model.ts'
import { graphIn, type Setting, settingOf } from '../../search/setting.ts'

/** A model among its data and knowledge, by the setting's indices: what is needed to weigh changes to it. */
export interface Neighbourhood {
  setting: Setting
  graph: Graph
  /** The model's variables, each with those of its own terms that the model holds. */
  variables: { name: string; terms: number[] }[]
  /** The changed graph is no further from the constraints that bind whole models. */
  keepsKnowledge(changed: Graph): boolean
}

export function neighbourhoodOf(model: Model, data: DataSummary, knowledge: Knowledge): Neighbourhood {
  const setting = settingOf(data, knowledge)
  const graph = graphIn(setting, model.arcs)
  const present = new Set(model.variables)
  const before = violation(setting, graph)
  return {
    setting,
    graph,
    variables: [...setting.rules.variables]
      .map(([name, { own }]) => ({ name, terms: own.filter((term) => present.has(setting.names[term])) }))
      .filter(({ terms }) => terms.length > 0),
    keepsKnowledge: (changed) => violation(setting, changed) <= before,
  }
}

/** The variables that have no arc with a term, and that could cause it without a cycle or a forbidden arc. */
export function possibleCauses(
  { setting, graph, variables }: Neighbourhood,
  to: number,
): Neighbourhood['variables'] {
  const effects = reachable(childrenOf(graph), [to])
  return variables.filter(({ terms }) =>
    terms.every(
      (from) =>
        setting.rules.mayCause[from * setting.size + to] && !effects[from] && !areLinked(graph, from, to),
    ),
  )
}

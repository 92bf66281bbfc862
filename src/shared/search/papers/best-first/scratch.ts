import { childrenOf, type Graph, reachable } from '../../../graph/graph.ts'
import type { Problem } from '../../problem.ts'
import { measure, type Measurer } from './evaluation.ts'
import type { Weights } from './options.ts'

/** Measures each model from nothing, as the paper did. It serves where a required correlation arc may join variables with causes. */
export function fromScratch(problem: Problem, weights: Weights): Measurer {
  let children: number[][] = []
  return {
    reset(graph: Graph) {
      children = childrenOf(graph)
      return measure(problem, weights, graph)
    },
    aim: (target) => reachable(children, [target]),
    modified: (graph) => measure(problem, weights, graph),
  }
}

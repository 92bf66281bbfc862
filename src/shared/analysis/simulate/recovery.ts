import { toGraph } from '../../graph/graph.ts'
import { linksOf } from '../../graph/link.ts'
import { type Model, pairKey } from '../../graph/model.ts'
import { Orientation } from '../../graph/orientation.ts'

/**
 * The structural Hamming distance: the pairs on which two equivalence classes differ. A pair is absent,
 * correlated, linked in an undecided direction, or a cause one way or the other.
 */
export function classDistance(one: Model, other: Model): number {
  const [first, second] = [pairStates(one), pairStates(other)]
  const pairs = new Set([...first.keys(), ...second.keys()])
  return [...pairs].filter((pair) => first.get(pair) !== second.get(pair)).length
}

function pairStates(model: Model): Map<string, string> {
  const names = model.variables
  const graph = toGraph(model)
  const orientation = new Orientation(graph)
  return new Map(
    linksOf(graph).map((link) => [
      pairKey(names[link.from], names[link.to]),
      link.kind === 'correlation'
        ? 'correlated'
        : orientation.isOpen(link)
          ? 'undecided'
          : `causes ${names[link.to]}`,
    ]),
  )
}

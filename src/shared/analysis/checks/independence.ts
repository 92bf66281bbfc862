/** Tests the conditional independences that a model implies (Shipley 2000), adjusted as by Holm (1979). */
import type { Prepared } from '../../data/prepared.ts'
import { type DependenceTest, dependenceTest } from '../../equations/dependence.ts'
import { InputError } from '../../errors.ts'
import { holmAdjusted } from '../../numeric/distributions.ts'
import { causalOrder, type Graph, reachable, toGraph } from '../../graph/graph.ts'
import { areLinked } from '../../graph/link.ts'
import type { Model } from '../../graph/model.ts'

export interface ImpliedIndependence extends Pick<DependenceTest, 'correlation' | 'p'> {
  between: [string, string]
  given: string[]
  /** By Holm's method, over all the independences tested. */
  adjustedP: number
}

export interface Independences {
  tested: number
  /** Those with an adjusted p-value under 0.05. */
  rejected: number
  /** Pairs without an arc that nothing separates, or that the data are too few or too collinear to test. */
  untested: number
  /** The most doubtful first. */
  listed: ImpliedIndependence[]
}

const INDEPENDENCES_LISTED = 200

/**
 * One independence for each pair without an arc, each tested in the equation of the later variable. With causes
 * alone, they imply all the others.
 */
export function impliedIndependences(
  model: Model,
  prepared: Prepared,
  limit: number = INDEPENDENCES_LISTED,
  stopped: () => boolean = () => false,
): Independences {
  const names = model.variables
  const graph = toGraph(model)
  const order = causalOrder(graph)!
  const ancestors = order.map((_, variable) => reachable(graph.parents, [variable]))
  const tests: Omit<ImpliedIndependence, 'adjustedP'>[] = []
  let untested = 0
  order.forEach((other, position) => {
    for (const one of order.slice(0, position)) {
      if (stopped()) throw new InputError('The tests were stopped.')
      if (areLinked(graph, one, other)) continue
      const held = separator(
        graph,
        other,
        (variable) => ancestors[one][variable] + ancestors[other][variable] > 0,
      )
      const given = held.map((variable) => names[variable])
      const test = held.includes(one) ? undefined : dependenceTest(prepared, names[other], names[one], given)
      if (test)
        tests.push({ between: [names[one], names[other]], given, correlation: test.correlation, p: test.p })
      else untested++
    }
  })
  tests.sort((a, b) => a.p - b.p || Math.abs(b.correlation) - Math.abs(a.correlation))
  const adjusted = holmAdjusted(tests.map(({ p }) => p))
  return {
    tested: tests.length,
    rejected: adjusted.filter((p) => p < 0.05).length,
    untested,
    listed: tests.slice(0, limit).map((test, at) => ({ ...test, adjustedP: adjusted[at] })),
  }
}

/**
 * The later variable's Markov blanket among the pair's ancestors: those that correlation arcs
 * connect to it, and all their causes. If it holds the earlier variable, then nothing separates the two.
 */
function separator(
  { parents, correlated }: Graph,
  later: number,
  isAncestor: (variable: number) => boolean,
): readonly number[] {
  if (correlated[later].length === 0) return parents[later]
  const members = new Set([later])
  for (const member of members)
    for (const other of correlated[member]) if (isAncestor(other)) members.add(other)
  const blanket = new Set([...members].flatMap((member) => [member, ...parents[member]]))
  blanket.delete(later)
  return [...blanket]
}

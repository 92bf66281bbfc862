import { cholesky } from '../../numeric/flat.ts'
import { correlationOf, selectMoments } from '../../data/columns/moments.ts'
import type { DataSummary } from '../../data/prepared.ts'
import { fTail, holmAdjusted } from '../../numeric/distributions.ts'
import { causalOrder, type Graph, reachable, toGraph } from '../../graph/graph.ts'
import { areLinked } from '../../graph/link.ts'
import type { Model } from '../../graph/model.ts'

export interface IndependenceTest {
  /** The partial correlation. */
  correlation: number
  p: number
}

export interface ImpliedIndependence extends IndependenceTest {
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
 * The t test of a partial correlation between terms, on the evidence that the score counts, so that replicates
 * and missing values do not overstate it. Undefined if the data are too few or too collinear.
 */
export function independenceTest(
  data: DataSummary,
  one: string,
  other: string,
  given: readonly string[] = [],
): IndependenceTest | undefined {
  const names = [...given, one, other]
  const moments = selectMoments(data.scoreMoments ?? data.moments, names)
  return testLastTwo(correlationOf(moments), names.length, moments.n, [...names.keys()])
}

/** One independence for each pair without an arc, each tested. With causes alone, they imply all the others. */
export function impliedIndependences(
  model: Model,
  data: DataSummary,
  limit: number = INDEPENDENCES_LISTED,
): Independences {
  const names = model.variables
  const graph = toGraph(model)
  const order = causalOrder(graph)!
  const moments = selectMoments(data.scoreMoments ?? data.moments, names)
  const correlation = correlationOf(moments)
  const ancestors = order.map((_, variable) => reachable(graph.parents, [variable]))
  const tests: (IndependenceTest & { one: number; other: number; given: readonly number[] })[] = []
  let untested = 0
  order.forEach((other, position) => {
    for (const one of order.slice(0, position)) {
      if (areLinked(graph, one, other)) continue
      const given = separator(
        graph,
        other,
        (variable) => ancestors[one][variable] + ancestors[other][variable] > 0,
      )
      const test = given.includes(one)
        ? undefined
        : testLastTwo(correlation, names.length, moments.n, [...given, one, other])
      if (test) tests.push({ one, other, given, correlation: test.correlation, p: test.p })
      else untested++
    }
  })
  tests.sort((a, b) => a.p - b.p || Math.abs(b.correlation) - Math.abs(a.correlation))
  const adjusted = holmAdjusted(tests.map(({ p }) => p))
  return {
    tested: tests.length,
    rejected: adjusted.filter((p) => p < 0.05).length,
    untested,
    listed: tests.slice(0, limit).map(({ one, other, given, ...test }, at) => ({
      between: [names[one], names[other]],
      given: given.map((variable) => names[variable]),
      ...test,
      adjustedP: adjusted[at],
    })),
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

function testLastTwo(
  correlation: Float64Array,
  size: number,
  n: number,
  indices: number[],
): IndependenceTest | undefined {
  const count = indices.length
  const df = n - count
  const factor = new Float64Array(count * count)
  if (df < 1 || !cholesky(correlation, size, indices, factor)) return undefined
  // The factor's last row splits what the given variables leave into what the other explains and the rest.
  const [shared, own] = [factor[count * count - 2], factor[count * count - 1]]
  return { correlation: shared / Math.hypot(shared, own), p: fTail(df * (shared / own) ** 2, 1, df) }
}

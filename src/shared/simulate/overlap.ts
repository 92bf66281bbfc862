import { causalOrder, toGraph } from '../model/graph.ts'
import { type Arc, type Model, pairKey } from '../model/model.ts'
import { classDistance } from './recovery.ts'

/** Cohen et al. (1993), section 6.2, define their two scores once as recall and once as precision. */
export interface Overlap {
  shared: number
  inTruth: number
  inFound: number
  /** The share of the truth that was found; null if the truth has none. */
  recall: number | null
  /** The share of what was found that is true; null if none was found. */
  precision: number | null
}

export interface TruthScore {
  /** Arcs of the same kind and direction. */
  links: Overlap
  /** Linked pairs, whatever the kind and direction. */
  pairs: Overlap
  /** Directed paths to an outcome. */
  paths: Overlap
  classDistance: number
}

/** Without outcomes, a path may end at any variable. */
export function scoreAgainstTruth(found: Model, truth: Model, outcomes: readonly string[]): TruthScore {
  return {
    links: sharedLinks(found, truth),
    pairs: sharedBy(({ from, to }) => pairKey(from, to), found, truth),
    paths: sharedPaths(found, truth, outcomes),
    classDistance: classDistance(found, truth),
  }
}

export function sharedLinks(found: Model, truth: Model): Overlap {
  return sharedBy(arcKey, found, truth)
}

/** A path is in both models exactly when it is a path of their common arcs, so none has to be listed. */
export function sharedPaths(found: Model, truth: Model, outcomes: readonly string[]): Overlap {
  const foundArcs = new Set(found.arcs.map(arcKey))
  const common = { ...truth, arcs: truth.arcs.filter((arc) => foundArcs.has(arcKey(arc))) }
  return overlap(pathCount(common, outcomes), pathCount(truth, outcomes), pathCount(found, outcomes))
}

export function sameArcs(one: Model, other: Model): boolean {
  return one.arcs.length === other.arcs.length && sharedLinks(one, other).shared === one.arcs.length
}

function arcKey({ from, to, kind }: Arc): string {
  return kind === 'cause' ? JSON.stringify([from, to, kind]) : pairKey(from, to)
}

function sharedBy(key: (arc: Arc) => string, found: Model, truth: Model): Overlap {
  const foundKeys = new Set(found.arcs.map(key))
  return overlap(
    truth.arcs.filter((arc) => foundKeys.has(key(arc))).length,
    truth.arcs.length,
    foundKeys.size,
  )
}

function pathCount(model: Model, outcomes: readonly string[]): number {
  const graph = toGraph(model)
  const ending = new Float64Array(model.variables.length)
  let count = 0
  for (const to of causalOrder(graph) ?? []) {
    for (const from of graph.parents[to]) ending[to] += 1 + ending[from]
    if (outcomes.length === 0 || outcomes.includes(model.variables[to])) count += ending[to]
  }
  return count
}

function overlap(shared: number, inTruth: number, inFound: number): Overlap {
  return {
    shared,
    inTruth,
    inFound,
    recall: inTruth > 0 ? shared / inTruth : null,
    precision: inFound > 0 ? shared / inFound : null,
  }
}

import { copyGraph, type Graph } from '../../../graph/graph.ts'
import { wrightConnected } from '../../../knowledge/heuristics.ts'
import { insertInOrder, remove } from '../../../numeric/sorted-list.ts'
import type { Problem } from '../../problem.ts'
import type { Evaluation, Measurer } from './evaluation.ts'
import { doubled, ModificationQueue } from './queue.ts'
import { Visited } from './visited.ts'

/** How far a graph is from the constraints that more arcs could still meet. */
export type Shortfall = (graph: Graph) => number

/**
 * The states and the one operator of the 1993 search. A model is stored as the model that it came from and the arc
 * that was added: `from * size + to` for a cause, and its bitwise complement for a correlation arc.
 */
export class Frontier {
  /** The model last visited. */
  readonly graph: Graph
  readonly queue = new ModificationQueue()
  private readonly problem: Problem
  private readonly measurer: Measurer
  private readonly evaluation: Evaluation
  private readonly shortfall: Shortfall | undefined
  private readonly visited: Visited
  /** For each model that has been expanded: where it came from, and its signature. */
  private origins = new Int32Array(1024)
  private arcs = new Int32Array(1024)
  private signatures = new Float64Array(1024)
  private expanded = 0
  private signature = 1
  /** The arcs of `graph` beyond the first model's. */
  private readonly added: number[] = []
  private readonly isOutcome: Uint8Array
  /** Flags the outcomes and their ancestors. */
  private readonly leads: Uint8Array

  constructor(
    problem: Problem,
    start: Graph,
    measurer: Measurer,
    evaluation: Evaluation,
    shortfall?: Shortfall,
  ) {
    this.problem = problem
    this.graph = copyGraph(start)
    this.measurer = measurer
    this.evaluation = evaluation
    this.shortfall = shortfall
    this.visited = new Visited(problem.size ** 2)
    this.isOutcome = Uint8Array.from(problem.names, (_, term) => Number(problem.outcomes.includes(term)))
    this.leads = new Uint8Array(problem.size)
  }

  /** Applies the best modification that leads to a new model. False if there is none. */
  advance(): boolean {
    const { queue, visited } = this
    while (queue.take()) {
      if (visited.has(visited.extended(this.signatures[queue.origin], queue.arc))) continue
      while (this.added.length > 0) this.unlink(this.added.pop()!)
      this.signature = 1
      this.rebuild(queue.origin)
      this.apply(queue.arc)
      visited.add(this.signature)
      return true
    }
    return false
  }

  /** Queues every legal modification of the model, after `measurer.reset`. The nth model expanded is the origin n. */
  expand(stopped: () => boolean): void {
    const { size, outcomes, exogenous } = this.problem
    const { leads } = this
    if (this.expanded === this.origins.length) {
      this.origins = doubled(this.origins)
      this.arcs = doubled(this.arcs)
      this.signatures = doubled(this.signatures)
    }
    this.origins[this.expanded] = this.queue.origin
    this.arcs[this.expanded] = this.queue.arc
    this.signatures[this.expanded++] = this.signature
    for (let variable = 0; variable < size; variable++) leads[variable] = outcomes.length === 0 ? 1 : 0
    for (let at = 0; at < outcomes.length; at++) this.flagAncestors(outcomes[at])
    for (let target = 0; target < size; target++)
      if (!exogenous[target] && !(size > 16 && stopped())) this.aimAt(target)
  }

  /**
   * The three syntactic rules: no source is a descendant of the target, both ends are left with a path to an
   * outcome by Wright's rules, and `mayCause` lets no outcome be a cause.
   */
  private aimAt(target: number): void {
    const { size, outcomes, mayCause, mayCorrelate, maxParents, fixed } = this.problem
    const { graph, leads, isOutcome } = this
    const causes = graph.parents[target]
    const correlated = graph.correlated[target]
    // An arc ends at a variable that does not lead to an outcome only where the knowledge may call for one.
    if (leads[target] === 0 && !this.shortfall && causes.length === 0) return
    const connected = leads[target] === 1 ? undefined : wrightConnected(graph, outcomes)
    const takesCauses = correlated.length === fixed.correlated[target].length
    const correlates = leads[target] === 1 && causes.length === 0 && isOutcome[target] === 0
    if (!takesCauses && !correlates) return
    const barred = this.measurer.aim(target)
    for (let at = 0; at < causes.length; at++) barred[causes[at]] = 1
    for (let at = 0; at < correlated.length; at++) barred[correlated[at]] = 1
    for (let source = 0; source < size; source++) {
      if (barred[source] === 1) continue
      if (takesCauses && mayCause[source * size + target] === 1 && (!connected || connected[source] === 1))
        if (causes.length < maxParents) this.offer(source * size + target, source)
      const once = leads[source] === 0 || source < target
      if (correlates && once && graph.parents[source].length === 0 && isOutcome[source] === 0)
        if (mayCorrelate[source * size + target] === 1) this.offer(~pairOf(source, target, size), source)
    }
  }

  private offer(arc: number, source: number): void {
    const { correlation } = this.problem
    if (this.visited.has(this.visited.extended(this.signature, arc))) return
    this.link(arc)
    const measures = this.measurer.modified(this.graph, source, arc < 0)
    const priority =
      this.evaluation.ofModification(measures, correlation[arc < 0 ? ~arc : arc]) -
      (this.shortfall?.(this.graph) ?? 0)
    this.unlink(arc)
    if (Number.isFinite(priority)) this.queue.add(priority, this.expanded - 1, arc)
  }

  private rebuild(model: number): void {
    if (model === 0) return
    this.rebuild(this.origins[model])
    this.apply(this.arcs[model])
  }

  private apply(arc: number): void {
    this.link(arc)
    this.added.push(arc)
    this.signature = this.visited.extended(this.signature, arc)
  }

  private link(arc: number): void {
    const { size } = this.problem
    const { parents, correlated } = this.graph
    if (arc >= 0) return insertInOrder(parents[arc % size], (arc / size) | 0)
    insertInOrder(correlated[~arc % size], (~arc / size) | 0)
    insertInOrder(correlated[(~arc / size) | 0], ~arc % size)
  }

  private unlink(arc: number): void {
    const { size } = this.problem
    const { parents, correlated } = this.graph
    if (arc >= 0) return remove(parents[arc % size], (arc / size) | 0)
    remove(correlated[~arc % size], (~arc / size) | 0)
    remove(correlated[(~arc / size) | 0], ~arc % size)
  }

  private flagAncestors(variable: number): void {
    if (this.leads[variable] === 1) return
    this.leads[variable] = 1
    const causes = this.graph.parents[variable]
    for (let at = 0; at < causes.length; at++) this.flagAncestors(causes[at])
  }
}

function pairOf(one: number, other: number, size: number): number {
  return Math.min(one, other) * size + Math.max(one, other)
}

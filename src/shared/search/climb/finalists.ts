import { copyGraph, type Graph } from '../../graph/graph.ts'
import type { Candidate } from '../method.ts'
import type { Problem } from '../problem.ts'
import { HIDDEN_CHARGE } from '../score.ts'
import { classKey } from '../../graph/equivalence.ts'
import { arcCode } from '../../graph/link.ts'
import { classesTie } from '../setting.ts'

/** Likelihoods that differ by less than this are taken to be equal. */
const SAME_FIT = 1e-3

interface Entry extends Candidate {
  links: number
  /** Its class, where the members of one do not tie. */
  key?: string
  /** The score without the charges that equivalent models can differ in. */
  misfit: number
}

/**
 * The best models met, one for each class. Models with the same key, or the same links and likelihood, count as one
 * class here; the ranking applies the full test to the few that remain.
 */
export class Finalists {
  private readonly problem: Problem
  private readonly limit: number
  private entries: Entry[] = []

  constructor(problem: Problem, limit: number) {
    this.problem = problem
    this.limit = limit
  }

  /** Best first. */
  get all(): readonly Candidate[] {
    return this.entries
  }

  /** The score that a model must be under to be worth offering. */
  get bar(): number {
    return this.entries.length < this.limit ? Infinity : this.entries[this.limit - 1].score - SAME_FIT
  }

  /** `admitted` is asked last, for it may be slow. */
  offer(graph: Graph, score: number, admitted: () => boolean): void {
    const { size, priorCharge } = this.problem
    let links = 0
    let misfit = score
    for (let to = 0; to < size; to++) {
      for (const from of graph.parents[to]) {
        links ^= arcCode(Math.min(from, to) * size + Math.max(from, to))
        misfit -= priorCharge?.[from * size + to] ?? 0
      }
      for (const from of graph.correlated[to]) {
        if (from > to) continue
        links ^= arcCode(from * size + to)
        misfit -= HIDDEN_CHARGE
      }
    }
    const key = classesTie(this.problem) ? undefined : classKey(graph)
    const twin = this.entries.find(
      (entry) =>
        (key !== undefined && entry.key === key) ||
        (entry.links === links && Math.abs(entry.misfit - misfit) < SAME_FIT),
    )
    if ((twin && twin.score < score + SAME_FIT) || !admitted()) return
    this.entries = [
      ...this.entries.filter((entry) => entry !== twin),
      { graph: copyGraph(graph), score, links, key, misfit },
    ]
      .sort((a, b) => a.score - b.score)
      .slice(0, this.limit)
  }
}

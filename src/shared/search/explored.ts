import { z } from 'zod'
import { float64Schema, type Term } from '../data/prepared.ts'
import { emptyGraph, type Graph } from '../graph/graph.ts'
import { pairKey } from '../graph/model.ts'
import { collapseArcs } from '../equations/terms.ts'

/** A run keeps at most this many explored models, and this many arcs over all of them. */
export const EXPLORED_LIMITS = { models: 100_000, arcs: 5_000_000 } as const

const int32Schema = z.custom<Int32Array>((value) => value instanceof Int32Array)

/** The models that a run explored, a column to an array, so that 100,000 of them store and sort quickly. */
export const exploredSchema = z.object({
  names: z.array(z.string()),
  scores: float64Schema,
  /** Best-first's evaluation; NaN for other methods. */
  evaluations: float64Schema,
  /** The row of the model that one more arc turned into this one, or −1. */
  origins: int32Schema,
  /** Row i has the arcs from `starts[i]` up to `starts[i + 1]`. */
  starts: int32Schema,
  /** `from * names.length + to` for a cause, and its bitwise complement for a correlation arc. */
  arcs: int32Schema,
})
export type Explored = z.infer<typeof exploredSchema>

export class ExploredLog {
  private readonly names: string[]
  private readonly scores: number[] = []
  private readonly evaluations: number[] = []
  private readonly origins: number[] = []
  private readonly starts: number[] = [0]
  private readonly arcs: number[] = []

  constructor(names: string[]) {
    this.names = names
  }

  get full(): boolean {
    return this.scores.length >= EXPLORED_LIMITS.models || this.arcs.length >= EXPLORED_LIMITS.arcs
  }

  /** Returns the model's row, or −1 if the log is full. */
  add(graph: Graph, score: number, evaluation: number = NaN, origin: number = -1): number {
    if (this.full) return -1
    const size = this.names.length
    for (let to = 0; to < size; to++) {
      for (const from of graph.parents[to]) this.arcs.push(from * size + to)
      for (const from of graph.correlated[to]) if (from < to) this.arcs.push(~(from * size + to))
    }
    this.starts.push(this.arcs.length)
    this.evaluations.push(evaluation)
    this.origins.push(origin)
    return this.scores.push(score) - 1
  }

  finish(): Explored {
    return {
      names: this.names,
      scores: Float64Array.from(this.scores),
      evaluations: Float64Array.from(this.evaluations),
      origins: Int32Array.from(this.origins),
      starts: Int32Array.from(this.starts),
      arcs: Int32Array.from(this.arcs),
    }
  }
}

function endsOf(code: number, size: number): [from: number, to: number] {
  const pair = code < 0 ? ~code : code
  return [Math.floor(pair / size), pair % size]
}

/** Each model's arcs between variables, as its diagram shows them. */
export function arcCounts({ names, scores, starts, arcs }: Explored, terms: readonly Term[]): Float64Array {
  if (terms.every(({ kind }) => kind === 'plain'))
    return scores.map((_, row) => starts[row + 1] - starts[row])
  // An arc between variables is counted once in a row, by noting the last row that had it.
  const marks = new Map<string, { row: number }>()
  const drawnAs = new Map<number, { row: number }[]>()
  const marksOf = (code: number): { row: number }[] => {
    const [from, to] = endsOf(code, names.length).map((index) => names[index])
    const own = terms.filter(({ name }) => name === from || name === to)
    const found = collapseArcs([{ from, to, kind: code < 0 ? 'correlation' : 'cause' }], own).map((arc) => {
      const key = arc.kind + pairKey(arc.from, arc.to)
      if (!marks.has(key)) marks.set(key, { row: -1 })
      return marks.get(key)!
    })
    drawnAs.set(code, found)
    return found
  }
  return scores.map((_, row) => {
    let count = 0
    for (let at = starts[row]; at < starts[row + 1]; at++)
      for (const mark of drawnAs.get(arcs[at]) ?? marksOf(arcs[at])) {
        if (mark.row !== row) count++
        mark.row = row
      }
    return count
  })
}

export function exploredGraph({ names, starts, arcs }: Explored, row: number): Graph {
  const graph = emptyGraph(names.length)
  for (const code of arcs.subarray(starts[row], starts[row + 1])) {
    const [from, to] = endsOf(code, names.length)
    if (code >= 0) graph.parents[to].push(from)
    else {
      graph.correlated[to].push(from)
      graph.correlated[from].push(to)
    }
  }
  return graph
}

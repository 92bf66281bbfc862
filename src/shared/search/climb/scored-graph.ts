import { copyGraph, groupOf, type Graph } from '../../graph/graph.ts'
import { insertInOrder, remove, toggled } from '../../numeric/sorted-list.ts'
import type { Problem } from '../problem.ts'
import { familyScore, groupScore, scoreGraph, SHORTLISTED } from '../score.ts'
import type { Edit, Move } from './moves.ts'
import { arcCode } from '../../graph/link.ts'

/** What the graphs of one search share. `spent` counts work in units of about a microsecond. */
export interface Ledger {
  /** Each group's share of the score, by the sum of its members' signatures. */
  groups: Map<number, number>
  spent: number
  scored: number
}

export function newLedger(): Ledger {
  return { groups: new Map(), spent: 0, scored: 0 }
}

/**
 * A graph that keeps its score as it is edited. The likelihood factors over the groups that correlation arcs
 * connect, so a move refits only the groups that it touches, and each distinct group is fitted once.
 */
export class ScoredGraph {
  readonly graph: Graph
  score: number
  private readonly problem: Problem
  private readonly ledger: Ledger
  /** The sum of the codes of each variable and of the arcs that end at it. */
  private readonly signatures: Float64Array
  private readonly visits: Int32Array
  private visit = 0

  constructor(problem: Problem, start: Graph, ledger: Ledger) {
    const { size } = problem
    this.problem = problem
    this.ledger = ledger
    this.graph = copyGraph(start)
    this.score = scoreGraph(problem, start)
    this.visits = new Int32Array(size)
    this.signatures = Float64Array.from({ length: size }, (_, to) => {
      let signature = arcCode(to * size + to)
      for (const from of start.parents[to]) signature += arcCode(from * size + to)
      for (const from of start.correlated[to]) signature += arcCode(~(from * size + to))
      return signature
    })
  }

  /** What the move would add to the score: +∞ if it makes a cycle or a model that cannot be fitted. */
  change(move: Move): number {
    const before = this.shareOf(move)
    this.edit(move)
    const change = this.closesCycle(move) ? Infinity : this.shareOf(move) - before
    this.undo(move)
    this.ledger.scored++
    this.ledger.spent++
    return Number.isNaN(change) ? Infinity : change
  }

  /** The move only adds a cause, and least squares finds that so idle that it need not be fitted in its own family. */
  isIdle([{ add, kind, from, to }, further]: Move): boolean {
    const { local, size, pairCharge, penalty } = this.problem
    const { parents, correlated } = this.graph
    if (further || !add || kind !== 'cause' || correlated[to].length > 0) return false
    if (!local.isFitted(to)) return false
    const rough = { local: local.at('rough'), size, pairCharge }
    const more = toggled(parents[to], from)
    this.ledger.spent += rough.local.cost(to, more)
    return familyScore(rough, to, more) - familyScore(rough, to, parents[to]) >= SHORTLISTED * penalty
  }

  /** Leaves `score` to the caller, who knows the change. */
  edit(move: Move): void {
    for (const edit of move) this.set(edit, edit.add)
  }

  undo(move: Move): void {
    for (let at = move.length - 1; at >= 0; at--) this.set(move[at], !move[at].add)
  }

  private set({ kind, from, to }: Edit, present: boolean): void {
    const { size } = this.problem
    const sign = present ? 1 : -1
    if (kind === 'cause') {
      setMember(this.graph.parents[to], from, present)
      this.signatures[to] += sign * arcCode(from * size + to)
    } else {
      setMember(this.graph.correlated[to], from, present)
      setMember(this.graph.correlated[from], to, present)
      this.signatures[to] += sign * arcCode(~(from * size + to))
      this.signatures[from] += sign * arcCode(~(to * size + from))
    }
  }

  /** Only the last edit can add a cause that has causes of its own. */
  private closesCycle(move: Move): boolean {
    const { add, kind, from, to } = move[move.length - 1]
    if (!add || kind !== 'cause') return false
    const visit = ++this.visit
    const pending = [from]
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      if (next === to) return true
      this.ledger.spent += 0.02
      for (const cause of this.graph.parents[next]) {
        if (this.visits[cause] !== visit) pending.push(cause)
        this.visits[cause] = visit
      }
    }
    return false
  }

  /** The share of the score of the groups whose equations the move changes. */
  private shareOf(move: Move): number {
    this.visit++
    let share = 0
    for (const { kind, from, to } of move)
      share += this.groupShare(to) + (kind === 'correlation' ? this.groupShare(from) : 0)
    return share
  }

  /** Nothing for a group that this visit has counted. */
  private groupShare(variable: number): number {
    if (this.visits[variable] === this.visit) return 0
    const members = groupOf(this.graph, variable)
    let key = 0
    for (const member of members) {
      this.visits[member] = this.visit
      key += this.signatures[member]
    }
    let share = this.ledger.groups.get(key)
    if (share === undefined) this.ledger.groups.set(key, (share = this.fit(members)))
    return share
  }

  private fit(members: number[]): number {
    const { problem, graph, ledger } = this
    const sweepCost = correlatedCost(problem, graph, members)
    if (sweepCost === Infinity) return Infinity
    // Nearly collinear variables take hundreds of sweeps, so the budget counts them.
    let sweeps = 1
    const score = groupScore(problem, graph, members, (taken) => (sweeps = 4 + taken))
    ledger.spent += sweeps * sweepCost
    for (const to of members) ledger.spent += problem.local.cost(to, graph.parents[to])
    return score
  }
}

/** What one pass of a group's fit takes, in the ledger's units: +∞ where there are too few rows to fit it. */
export function correlatedCost(problem: Problem, graph: Graph, members: readonly number[]): number {
  let cost = 0
  for (const to of members) {
    const regressors = graph.parents[to].length + graph.correlated[to].length
    if (members.length > 1 && regressors > problem.maxParents) return Infinity
    cost += 0.5 + (regressors * (regressors + members.length ** 2)) / 100 + regressors ** 3 / 3000
  }
  // With no more rows than the variables involved, the residuals can be made to correlate perfectly.
  if (members.length > 1 && problem.size >= problem.n) {
    const involved = new Set(members.flatMap((member) => [member, ...graph.parents[member]]))
    if (involved.size >= problem.n) return Infinity
  }
  return cost
}

/** Keeps the list in ascending order. */
function setMember(list: number[], member: number, present: boolean): void {
  if (present) insertInOrder(list, member)
  else remove(list, member)
}

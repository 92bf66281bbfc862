/** Greedy search over whole graphs, one arc at a time (Heckerman, Geiger and Chickering 1995). */
import { violation } from '../../knowledge/check.ts'
import { arcCount, type Graph } from '../../graph/graph.ts'
import type { Problem } from '../problem.ts'
import { type Move, movesBetween } from './moves.ts'
import { type Ledger, ScoredGraph } from './scored-graph.ts'

/** A gain below this is rounding, or a step to an equivalent model. */
const LEAST_GAIN = 1e-4

export interface ClimbRules {
  ledger: Ledger
  /** The variables that a variable may gain an arc with. */
  partners(variable: number): readonly number[]
  allows?(move: Move): boolean
  halted(): boolean
  /** Sees every neighbour that is scored. `climb.after(move, …)` looks at it. */
  onScored?(climb: Climb, move: Move, change: number): void
}

interface Step {
  move: Move
  change: number
  violation: number
}

/** Hill climbing that can be taken back. It first lowers the violation of the knowledge, then the score. */
export class Climb {
  /** 0 where the graph honours the knowledge. */
  violation: number
  private readonly problem: Problem
  private readonly rules: ClimbRules
  private readonly scored: ScoredGraph
  private readonly violationCost: number
  /** The steps since the last `keep`, each with the violation before it. */
  private journal: Step[] = []

  constructor(problem: Problem, start: Graph, rules: ClimbRules) {
    this.problem = problem
    this.rules = rules
    this.scored = new ScoredGraph(problem, start, rules.ledger)
    this.violationCost = 5 + arcCount(start)
    this.violation = this.currentViolation()
  }

  get graph(): Graph {
    return this.scored.graph
  }

  get score(): number {
    return this.scored.score
  }

  /** The variables that the variable has an arc from, or may gain one with. */
  partners(variable: number): number[] {
    const { parents, correlated } = this.graph
    return [...new Set([...this.rules.partners(variable), ...parents[variable], ...correlated[variable]])]
  }

  moves(one: number, other: number): Move[] {
    const moves = movesBetween(this.problem, this.graph, one, other)
    return this.rules.allows ? moves.filter(this.rules.allows) : moves
  }

  change(move: Move): number {
    const change = this.scored.change(move)
    if (change < Infinity) this.rules.onScored?.(this, move, change)
    return change
  }

  /** Looks at the graph as the move would leave it. */
  after<Result>(move: Move, look: (graph: Graph) => Result): Result {
    this.scored.edit(move)
    const result = look(this.graph)
    this.scored.undo(move)
    return result
  }

  violationAfter(move: Move): number {
    return this.problem.bindsModels ? this.after(move, () => this.currentViolation()) : 0
  }

  take(move: Move, change: number, reached: number = this.violationAfter(move)): void {
    this.journal.push({ move, change, violation: this.violation })
    this.scored.edit(move)
    this.scored.score += change
    this.violation = reached
  }

  keep(): void {
    this.journal = []
  }

  takeBack(): void {
    for (const step of this.journal.reverse()) {
      this.scored.undo(step.move)
      this.scored.score -= step.change
      this.violation = step.violation
    }
    this.journal = []
  }

  /** Improves the arcs at `starts`, then at each variable that a step touches. The pairs of `held` stay as they are. */
  descend(starts: Iterable<number>, held: readonly Move[] = []): void {
    const pending = new Set(starts)
    for (const variable of pending) {
      if (this.rules.halted()) return
      pending.delete(variable)
      const step = this.bestStep(variable, held)
      if (!step) continue
      this.take(step.move, step.change, step.violation)
      for (const { from, to } of step.move) pending.add(to).add(from)
    }
  }

  private bestStep(variable: number, held: readonly Move[]): Step | undefined {
    if (this.problem.exogenous[variable] && this.violation === 0) return undefined
    const others = new Set(this.partners(variable))
    for (const [{ from, to }] of held)
      if (variable === from || variable === to) others.delete(from + to - variable)

    let best: Step | undefined
    let [leastViolation, leastChange] = [this.violation, -LEAST_GAIN]
    for (const other of others)
      for (const move of this.rules.halted() ? [] : this.moves(variable, other)) {
        const change = this.violation === 0 && this.scored.isIdle(move) ? Infinity : this.change(move)
        if (change === Infinity || (leastViolation === 0 && change >= leastChange)) continue
        const reached = this.violationAfter(move)
        if (reached > leastViolation || (reached === leastViolation && change >= leastChange)) continue
        best = { move, change, violation: reached }
        leastViolation = reached
        leastChange = change
      }
    return best
  }

  private currentViolation(): number {
    if (!this.problem.bindsModels) return 0
    this.rules.ledger.spent += this.violationCost
    return violation(this.problem, this.graph)
  }
}

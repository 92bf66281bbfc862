/** The last stage of the order search. */
import { violation } from '../../knowledge/check.ts'
import { arcCount, type Graph } from '../../graph/graph.ts'
import { changedGraph, linksOf, reversed } from '../../graph/link.ts'
import { type Random, randomSource } from '../../numeric/random.ts'
import { sameList } from '../../numeric/sorted-list.ts'
import { Climb, type ClimbRules } from './climb.ts'
import { Finalists } from './finalists.ts'
import { addsCorrelation, type Move } from './moves.ts'
import { partnersOf } from './partners.ts'
import { restart } from './restart.ts'
import { newLedger } from './scored-graph.ts'
import type { Candidate } from '../method.ts'
import type { Problem } from '../problem.ts'
import { repair } from './repair.ts'
import { scoreGraph } from '../score.ts'

/** In the ledger's units, for steering and for listing each. */
const BUDGET = { base: 400_000, perArc: 600, perClass: 5000 }
/** Restarts of the climb under constraints, for each variable. */
const RESTARTS = 12
/** Up to this many variables, the neighbours of several members of each class are listed. */
const SMALL = 30
const MEMBERS = 4

/**
 * Turns the order search's models into a ranking. That search sees one equation at a time, so constraints on
 * whole models and required correlation arcs are dealt with here, by a climb that scores and checks whole models.
 */
export class Finish {
  private readonly problem: Problem
  private readonly top: number
  private readonly finalists: Finalists
  private readonly ledger = newLedger()
  private readonly random: Random
  private readonly stopped: () => boolean
  private limit = 0

  constructor(problem: Problem, top: number, seed: number, stopped: () => boolean) {
    this.problem = problem
    this.top = top
    this.finalists = new Finalists(problem, top)
    this.random = randomSource(seed)
    this.stopped = stopped
  }

  get explored(): number {
    return this.ledger.scored
  }

  get candidates(): Candidate[] {
    return this.finalists.all.map(({ graph, score }) => ({ graph, score }))
  }

  /** Returns whether the model honours the knowledge. */
  offer(graph: Graph, score: number = scoreGraph(this.problem, graph)): boolean {
    const honoured = this.honours(graph)
    if (honoured && score < this.finalists.bar) this.finalists.offer(graph, score, () => true)
    return honoured
  }

  /** Offers a model near this one that honours the knowledge, if one is found. */
  mend(graph: Graph): Graph | undefined {
    const mended = repair(this.problem, graph, this.stopped)
    if (mended) this.offer(mended.graph, mended.score)
    return mended?.graph
  }

  /** From each start in turn: mends what it breaks, then climbs, with restarts, among the models that break nothing. */
  steer(starts: readonly Graph[], report: () => void): void {
    const variables = [...this.problem.names.keys()]
    for (const [at, start] of starts.entries()) {
      if (this.stopped() || (at > 0 && this.problem.size > SMALL && this.finalists.all.length > 0)) break
      const mended = this.mend(start)
      if (!mended) continue
      const limit = this.ledger.spent + BUDGET.base / starts.length + BUDGET.perArc * arcCount(start)
      // Least squares can mislead far on yes-or-no data, so whatever it costs, the best model is taken to a peak of its own score.
      this.limit = at === 0 && !this.problem.bindsModels ? Infinity : limit
      const rules = this.rules(start)
      const climb = new Climb(this.problem, mended, rules)
      climb.descend(variables)
      this.limit = limit
      for (let left = RESTARTS * variables.length; left > 0 && !rules.halted(); left--)
        restart(climb, variables, this.random)
      report()
    }
  }

  /** Fills the ranking with the models that are one arc away from those in it, until it holds none that is unexamined. */
  listNeighbours(): void {
    const { finalists, problem } = this
    if (finalists.all.length === 0) return
    const start = finalists.all[0].graph
    const { onScored, ...rules } = this.rules(start)
    this.limit =
      this.ledger.spent + BUDGET.base + BUDGET.perArc * arcCount(start) + BUDGET.perClass * this.top
    // Where better models are near, a climb reaches them far sooner than the listing would.
    const descent = new Climb(problem, start, rules)
    descent.descend(problem.names.keys())
    this.offer(descent.graph, descent.score)
    const first = finalists.all[0].graph
    const examined = new Set<Candidate>()
    /** The least that a change at each variable added to the first model's score. */
    const cheapest = new Float64Array(problem.size).fill(-Infinity)
    for (let next: Candidate | undefined = finalists.all[0]; next && !rules.halted();) {
      for (const graph of this.members(next.graph)) {
        const climb = new Climb(problem, graph, rules)
        const scored: { move: Move; change: number }[] = []
        graph.parents.forEach((causes, variable) => {
          const untouched = problem.size > SMALL && sameList(causes, first.parents[variable])
          if (rules.halted() || (untouched && climb.score + cheapest[variable] >= finalists.bar)) return
          const own = climb.partners(variable).flatMap((other) =>
            (rules.halted() ? [] : climb.moves(variable, other)).map((move) => ({
              move,
              change: climb.change(move),
            })),
          )
          scored.push(...own.filter(({ change }) => change < Infinity))
          if (graph === first)
            cheapest[variable] = Math.min(
              ...own.map(({ change }) => change).filter((change) => Math.abs(change) > 1e-4),
            )
        })
        // An offer passes over the whole model, so the best come first, and close the ranking to the rest.
        for (const { move, change } of scored.sort((a, b) => a.change - b.change))
          onScored!(climb, move, change)
      }
      examined.add(next)
      next = finalists.all.find((finalist) => !examined.has(finalist))
    }
  }

  /** The graph, then a few equivalent ones: each reverses an arc whose ends have the same other causes. */
  private members(graph: Graph): Graph[] {
    const { size, mayCause, fixed } = this.problem
    const members = [graph]
    while (size <= SMALL && members.length < MEMBERS) {
      const last = members.at(-1)!
      const covered = linksOf(last).filter(
        ({ from, to, kind }) =>
          kind === 'cause' &&
          mayCause[to * size + from] &&
          !fixed.parents[to].includes(from) &&
          sameList(
            last.parents[from],
            last.parents[to].filter((cause) => cause !== from),
          ),
      )
      const turned = covered
        .map((link) => changedGraph(last, [link], [reversed(link)]))
        .filter(
          (other) =>
            !members.some(({ parents }) =>
              parents.every((causes, at) => sameList(causes, other.parents[at])),
            ),
        )
      if (turned.length === 0) break
      members.push(turned[this.random.integer(turned.length)])
    }
    return members
  }

  private rules(near: Graph): ClimbRules {
    const { finalists, problem } = this
    const variables = [...problem.names.keys()]
    return {
      ledger: this.ledger,
      partners:
        problem.size <= SMALL
          ? (variable) => variables.filter((other) => other !== variable)
          : partnersOf(problem, near),
      allows: (move) => !addsCorrelation(move),
      halted: () => this.ledger.spent > this.limit || this.stopped(),
      onScored: (climb, move, change) => {
        const score = climb.score + change
        if (score < finalists.bar)
          climb.after(move, (graph) => finalists.offer(graph, score, () => this.honours(graph)))
      },
    }
  }

  private honours(graph: Graph): boolean {
    if (!this.problem.bindsModels) return true
    this.ledger.spent += 5 + arcCount(graph)
    return violation(this.problem, graph) === 0
  }
}

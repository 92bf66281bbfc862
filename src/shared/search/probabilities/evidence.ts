/** Scores the parts of a model under the prior, by the Bayesian information criterion (Schwarz 1978), and counts the work. */
import { correlatedMisfit } from '../../equations/score/correlated.ts'
import { type Graph, groupOf } from '../../graph/graph.ts'
import { arcCode } from '../../graph/link.ts'
import { correlatedCost } from '../climb/scored-graph.ts'
import type { Problem } from '../problem.ts'
import { correlationCharge, familyScore, HIDDEN_CHARGE, SHORTLISTED } from '../score.ts'
import { PointsTable } from './points-table.ts'
import { type Prior, strengthPoints } from './prior.ts'

/** Of a correlated group's fit. Its own count depends on the order of the names, so no budget may use it. */
const USUAL_SWEEPS = 10

/** Names one variable with one set of causes. Adding or removing a cause adds or subtracts that arc's code. */
export function signatureOf(size: number, to: number, causes: readonly number[]): number {
  let signature = arcCode(to * size + to)
  for (let at = 0; at < causes.length; at++) signature += arcCode(causes[at] * size + to)
  return signature
}

/** The points of each part of a model under the prior. Each is worked out once. */
export class Evidence {
  /** The work done, in units of about a microsecond. */
  spent = 0
  /** By signature: what `rough` and `family` have returned. */
  readonly roughs = new PointsTable()
  private readonly families = new PointsTable()
  private readonly groups = new PointsTable()
  private readonly problem: Problem
  private readonly roughly: Problem
  private readonly prior: Prior
  /** Flags the variables whose families are fitted to the rows. */
  private readonly fitted: boolean[]

  constructor(problem: Problem, prior: Prior) {
    const { local, exogenous } = problem
    this.problem = problem
    this.roughly = { ...problem, local: local.at('rough') }
    this.prior = prior
    this.fitted = Array.from(exogenous, (set, to) => !set && local.isFitted(to))
  }

  /** What `family` would return, if that is known; otherwise NaN. */
  known(to: number, signature: number): number {
    return (this.fitted[to] ? this.families : this.roughs).get(signature)
  }

  /** Of one equation, by least squares. */
  rough(to: number, causes: readonly number[], signature: number): number {
    let points = this.roughs.get(signature)
    if (!Number.isNaN(points)) return points
    const scorer = this.fitted[to] ? this.roughly : this.problem
    this.spent += 1 + causes.length ** 2 / 30 + scorer.local.cost(to, causes)
    points = this.prior.trust * familyScore(scorer, to, causes) + this.prior.surcharges[causes.length]
    return this.roughs.set(signature, points)
  }

  /** Of one equation, in its own family. As in the exact search, a cause that least squares finds idle is not fitted. */
  family(to: number, causes: readonly number[], signature: number): number {
    const { problem, prior } = this
    if (causes.length > problem.maxParents) return Infinity
    if (!this.fitted[to]) return this.rough(to, causes, signature)
    let points = this.families.get(signature)
    if (!Number.isNaN(points)) return points
    const { size, penalty, fixed, local } = problem
    const whole = this.rough(to, causes, signature)
    let [idlest, behind] = [-1, -Infinity]
    causes.forEach((cause, at) => {
      if (fixed.parents[to].includes(cause)) return
      const gap = whole - this.rough(to, causes.toSpliced(at, 1), signature - arcCode(cause * size + to))
      if (gap > behind) [idlest, behind] = [at, gap]
    })
    const rebate = prior.surcharges[causes.length - 1] - prior.surcharges[causes.length]
    if (behind + rebate >= prior.trust * SHORTLISTED * penalty) {
      const fewer = causes.toSpliced(idlest, 1)
      points = this.family(to, fewer, signatureOf(size, to, fewer)) + behind
    } else {
      this.spent += local.cost(to, causes)
      points = prior.trust * familyScore(problem, to, causes) + prior.surcharges[causes.length]
    }
    return this.families.set(signature, points)
  }

  /** What correlation arcs add to the groups that hold these measured variables. */
  correlated(graph: Graph, one: number, other: number = one): number {
    if (graph.correlated[one].length === 0) return one === other ? 0 : this.correlated(graph, other)
    const members = groupOf(graph, one)
    return this.group(graph, members) + (members.includes(other) ? 0 : this.correlated(graph, other))
  }

  group(graph: Graph, members: readonly number[]): number {
    const { problem, prior } = this
    const { size, penalty, local } = problem
    let key = 0
    for (const to of members) {
      key += signatureOf(size, to, graph.parents[to])
      for (const from of graph.correlated[to]) key += arcCode(~(from * size + to))
    }
    this.spent += 0.5
    let points = this.groups.get(key)
    if (!Number.isNaN(points)) return points
    const cost = correlatedCost(problem, graph, members)
    const misfit = cost === Infinity ? Infinity : correlatedMisfit(local, graph, members)
    if (cost < Infinity) this.spent += 5 + USUAL_SWEEPS * cost
    const arcs = members.reduce((sum, member) => sum + graph.correlated[member].length / 2, 0)
    points = prior.trust * misfit + arcs * strengthPoints(1 - Math.exp(misfit / (arcs * problem.n)))
    for (const to of members) {
      this.spent += 3 * local.cost(to, graph.parents[to])
      for (const from of graph.correlated[to])
        if (from < to) points += correlationCharge(problem, from, to) - HIDDEN_CHARGE + prior.charge - penalty
    }
    return this.groups.set(key, points)
  }
}

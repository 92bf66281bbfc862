import { regress } from '../numeric/flat.ts'
import { correlatedGroups, fitGroup } from '../equations/ricf.ts'
import { offendingPath } from '../knowledge/check.ts'
import { withRequiredPaths } from '../knowledge/conflicts.ts'
import { active } from '../knowledge/knowledge.ts'
import type { Graph } from '../graph/graph.ts'
import { addLink, changedGraph, hasLink, type Link } from '../graph/link.ts'
import { correlationCharge, groupCharge } from './score.ts'
import type { Setting } from './setting.ts'

/** Up to this many pairs (six variables), the best set of arcs is found by branch and bound. */
const EXACT_PAIRS = 15

/** The work allowed for refining the choice: some hundreds of fits of small groups. */
const BUDGET = 4e5

/** Two exogenous variables, as the arcs that correlate every term of one with every term of the other. */
type Pair = Link[]

/**
 * Adds to the required arcs the correlation arcs among exogenous terms that score best under the declared
 * independences. Terms that share a column always correlate. A product correlates with whatever its factors do.
 */
export function chooseCorrelations(setting: Setting, required: Graph): { graph: Graph; score: number } {
  const choice = new Choice(setting, required)
  let best = choice.climb(choice.start())
  if (choice.pairs.length <= EXACT_PAIRS) best = choice.branch([], choice.pairs, best)
  return { graph: choice.graphOf(best.chosen), score: best.score }
}

interface Scored {
  chosen: Pair[]
  score: number
}

class Choice {
  readonly pairs: Pair[] = []
  private readonly setting: Setting
  private readonly base: Graph
  private readonly deviances = new Map<string, number>()
  private readonly whitened: Whitened
  private work = 0

  constructor(setting: Setting, required: Graph) {
    const { size, variables, exogenous, mayCorrelate } = setting.rules
    this.setting = setting
    this.whitened = whiten(setting)
    this.base = changedGraph(required, [])
    const set = [...variables.values()].filter(({ anchor }) => exogenous[anchor])
    const between = (one: number[], other: number[]): Pair =>
      one.flatMap((from) =>
        other.flatMap((to): Pair => (from === to ? [] : [{ from, to, kind: 'correlation' }])),
      )
    for (const { all } of set) for (const link of between(all, all)) addLink(this.base, link)
    set.forEach((one, at) => {
      for (const other of set.slice(0, at)) {
        const pair = between(other.all, one.all).filter((link) => !hasLink(this.base, link))
        if (required.correlated[one.anchor].includes(other.anchor))
          for (const link of pair) addLink(this.base, link)
        else if (mayCorrelate[one.anchor * size + other.anchor]) this.pairs.push(pair)
      }
    })
  }

  graphOf(chosen: readonly Pair[]): Graph {
    return changedGraph(this.base, [], chosen.flat())
  }

  /** The pairs whose correlation earns its charge alone, strongest first, or else all within their groups. */
  start(): Scored {
    const { n, size, correlation } = this.setting
    const gain = (pair: Pair): number =>
      pair.reduce(
        (sum, { from, to }) =>
          sum -
          n * Math.log(1 - correlation[from * size + to] ** 2) -
          correlationCharge(this.setting, from, to),
        0,
      )
    const earning = this.admitted(
      [],
      this.pairs.filter((pair) => gain(pair) > 0).sort((a, b) => gain(b) - gain(a)),
    )
    const groups = new Int32Array(size)
    for (const members of correlatedGroups(this.graphOf(earning)))
      for (const member of members) groups[member] = members.length < n ? members[0] : member
    const filled = this.pairs.filter((pair) => pair.every(({ from, to }) => groups[from] === groups[to]))
    const starts = [[], earning, ...(this.admits(filled) ? [filled] : [])].map((chosen) =>
      this.scored(chosen),
    )
    return starts.reduce((best, next) => (next.score < best.score ? next : best))
  }

  climb(start: Scored): Scored {
    let best = start
    for (let before: Scored | undefined; before !== best;) {
      before = best
      for (const pair of this.pairs) {
        if (this.work > BUDGET) return best
        const chosen = best.chosen.includes(pair)
          ? best.chosen.filter((other) => other !== pair)
          : [...best.chosen, pair]
        const next = this.scored(chosen)
        if (next.score < best.score - 1e-9 && this.admits(chosen)) best = next
      }
    }
    return best
  }

  /** No choice among the `open` pairs fits better than all of them, nor is charged less than none. */
  branch(chosen: Pair[], open: readonly Pair[], best: Scored): Scored {
    if (this.work > BUDGET || !this.admits(chosen)) return best
    const all = this.scored([...chosen, ...open])
    if (open.length === 0) return all.score < best.score - 1e-9 ? all : best
    const spared = open
      .flat()
      .reduce((sum, { from, to }) => sum + correlationCharge(this.setting, from, to), 0)
    if (all.score < Infinity && all.score - spared >= best.score) return best
    const [pair, ...rest] = open
    return this.branch([...chosen, pair], rest, this.branch(chosen, rest, best))
  }

  /** `chosen` with each of `pairs`, in order, that the independences still allow. */
  private admitted(chosen: Pair[], pairs: Pair[]): Pair[] {
    if (this.admits([...chosen, ...pairs])) return [...chosen, ...pairs]
    if (pairs.length <= 1) return chosen
    const half = pairs.length >> 1
    return this.admitted(this.admitted(chosen, pairs.slice(0, half)), pairs.slice(half))
  }

  private admits(chosen: readonly Pair[]): boolean {
    const { rules } = this.setting
    const independences = active(rules.constraints, 'independent')
    if (independences.length === 0) return true
    const graph = this.graphOf(chosen)
    const withPaths = withRequiredPaths(rules, graph)
    return independences.every((one) => !offendingPath(rules, one.given.length > 0 ? graph : withPaths, one))
  }

  private scored(chosen: Pair[]): Scored {
    const { setting } = this
    const graph = this.graphOf(chosen)
    this.work += setting.size + 4 * chosen.length
    let score = 0
    for (const members of correlatedGroups(graph)) {
      if (members.length === 1 || !setting.rules.exogenous[members[0]]) continue
      score += setting.n * this.deviance(graph, members) + groupCharge(setting, graph, members)
    }
    return { chosen, score }
  }

  /** A choice whose fit does not converge is never made. The arcs that every model has must be scored regardless. */
  private deviance(graph: Graph, members: number[]): number {
    const key = members.map((member) => `${member}:${graph.correlated[member]}`).join()
    if (!this.deviances.has(key)) {
      const { deviance, converged } = fitGroup(this.whitened.correlation, graph, members, 1e-6, 500)
      this.work += members.length ** 2 * (members.length + 30) * (converged ? 1 : 20)
      const forced = members.every((member) => graph.correlated[member] === this.base.correlated[member])
      this.deviances.set(
        key,
        (converged || forced) && Number.isFinite(deviance) ? deviance : forced ? 0 : Infinity,
      )
    }
    return members.reduce((sum, member) => sum + this.whitened.logVariances[member], this.deviances.get(key)!)
  }
}

interface Whitened {
  correlation: Float64Array
  /** The log of the share of each term's variance that its residual keeps. */
  logVariances: Float64Array
}

/**
 * Replaces each term by its standardised residual on the terms of its own variables. It correlates with all that they
 * do, so the likelihood is the same but for a constant, and it is found in far fewer sweeps: x and x² are nearly collinear.
 */
function whiten({ size, terms, correlation: original, variableOf }: Setting): Whitened {
  const logVariances = new Float64Array(size)
  if (!variableOf) return { correlation: original, logVariances }
  const correlation = original.slice()
  const order = [...terms.keys()].sort((a, b) => terms[a].of.length - terms[b].of.length)
  order.forEach((term, at) => {
    const lower = order
      .slice(0, at)
      .filter((other) => terms[other].of.every((name) => terms[term].of.includes(name)))
    const weights = new Float64Array(lower.length)
    const variance = lower.length > 0 ? regress(correlation, size, term, lower, weights) : undefined
    if (variance === undefined) return
    for (let other = 0; other < size; other++) {
      const explained = lower.reduce((sum, one, k) => sum + weights[k] * correlation[one * size + other], 0)
      if (other !== term)
        correlation[term * size + other] =
          (correlation[term * size + other] - explained) / Math.sqrt(variance)
    }
    for (let other = 0; other < size; other++)
      correlation[other * size + term] = correlation[term * size + other]
    logVariances[term] = Math.log(variance)
  })
  return { correlation, logVariances }
}

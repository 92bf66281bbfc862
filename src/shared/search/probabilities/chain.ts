import { causalOrder, childrenOf, type Graph } from '../../graph/graph.ts'
import { addLink, arcCode, type Link, removeLink } from '../../graph/link.ts'
import { violation } from '../../knowledge/check.ts'
import type { Random } from '../../numeric/random.ts'
import { insertInOrder, remove, union } from '../../numeric/sorted-list.ts'
import type { Problem } from '../problem.ts'
import { type Evidence, signatureOf } from './evidence.ts'
import type { Prior } from './prior.ts'

/** What the chains of one problem share. */
export interface Space {
  problem: Problem
  prior: Prior
  evidence: Evidence
  /** The variables in the order in which they are visited, and each one's place in it. */
  order: number[]
  ranks: Int32Array
  partners: number[][]
  /** A link may be a hidden common cause. */
  hidden: boolean
}

/** How often a pair that could share a hidden cause is offered one. */
const HIDDEN_OFFER = 0.15
/** A cause is kept or dropped with at least this chance, so that every move can be taken back. */
const LEAST_CHANCE = 0.005

/**
 * A Metropolis–Hastings chain over causal orders and models. Each variable has a time, uniform within its stage, and a
 * cause comes before its effect, so no step looks for cycles and a step costs the same at any number of variables.
 */
export class Chain {
  /** Its lists are replaced and never changed, so a shallow copy keeps a model. */
  readonly graph: Graph
  /** The correlation arcs beyond those that every model has. */
  hiddenCount: number
  private readonly space: Space
  private readonly random: Random
  private readonly children: number[][]
  private readonly times: Float64Array
  private readonly signatures: Float64Array
  private readonly points: Float64Array

  /** `start` must honour the knowledge. */
  constructor(space: Space, start: Graph, random: Random) {
    const { problem, prior, evidence, order } = space
    const { size, exogenous } = problem
    this.space = space
    this.random = random
    this.hiddenCount = hiddenCountOf(problem, start)
    this.graph = { parents: [...start.parents], correlated: [...start.correlated] }
    this.children = childrenOf(start)
    this.signatures = Float64Array.from(start.parents, (causes, to) => signatureOf(size, to, causes))
    this.points = this.signatures.map((signature, to) =>
      exogenous[to] ? 0 : evidence.family(to, start.parents[to], signature),
    )
    const depths = new Int32Array(size)
    for (const to of causalOrder(start)!)
      for (const from of start.parents[to]) depths[to] = Math.max(depths[to], depths[from] + 1)
    const deepest = Math.max(...depths)
    this.times = new Float64Array(size)
    for (const variable of order)
      this.times[variable] = prior.stages[variable] + (depths[variable] + random.uniform()) / (deepest + 1)
  }

  /** Visits each variable, and each of its pairs. */
  sweep(): void {
    const { order, ranks, partners, evidence } = this.space
    for (const variable of order) {
      this.times[variable] = this.timeWithin(this.window(variable, this.graph.parents[variable], variable))
      this.exchange(variable)
      for (const other of partners[variable]) if (ranks[other] < ranks[variable]) this.visit(variable, other)
      evidence.spent += 0.5 + 0.1 * partners[variable].length
    }
  }

  private visit(one: number, other: number): void {
    const { times, graph, random } = this
    const [from, to] = times[one] < times[other] ? [one, other] : [other, one]
    if (this.mayHide(from, to) && !graph.parents[to].includes(from)) {
      const present = graph.correlated[to].includes(from)
      if (present || random.uniform() < HIDDEN_OFFER) this.flipCorrelation(from, to, present)
    }
    if (!graph.correlated[to].includes(from)) this.flipCause(from, to)
    if (graph.correlated[to].includes(from)) this.turn({ from: one, to: other, kind: 'correlation' })
    else if (graph.parents[to].includes(from)) this.turn({ from, to, kind: 'cause' })
  }

  private flipCause(from: number, to: number): void {
    const { size, mayCause } = this.space.problem
    if (!mayCause[from * size + to]) return
    const causes = this.graph.parents[to]
    const present = causes.includes(from)
    const signature = this.signatures[to] + (present ? -1 : 1) * arcCode(from * size + to)
    this.offerCauses(to, signature, () => toggled(causes, from))
  }

  /** Offers a variable one of its partners in place of one of its causes, which lets rival causes take turns. */
  private exchange(to: number): void {
    const { problem, partners, ranks } = this.space
    const { size, mayCause } = problem
    const { graph, random, times } = this
    const causes = graph.parents[to]
    if (causes.length === 0 || partners[to].length < 2) return
    const leaving = causes.toSorted((a, b) => ranks[a] - ranks[b])[random.integer(causes.length)]
    const coming = partners[to][random.integer(partners[to].length)]
    if (!partners[to].includes(leaving) || !mayCause[coming * size + to] || times[coming] > times[to]) return
    if (causes.includes(coming) || graph.correlated[to].includes(coming)) return
    const signature = this.signatures[to] + arcCode(coming * size + to) - arcCode(leaving * size + to)
    this.offerCauses(to, signature, () => toggled(toggled(causes, leaving), coming))
  }

  private offerCauses(to: number, signature: number, causesOf: () => number[]): void {
    const { evidence, problem } = this.space
    const { graph } = this
    const allowance = this.allowance()
    const alone = graph.correlated[to].length === 0
    // Most offers end here, without a list being made.
    if (alone && evidence.known(to, signature) - this.points[to] > allowance) return
    const [before, causes] = [graph.parents[to], causesOf()]
    const points = evidence.family(to, causes, signature)
    let change = points - this.points[to] - evidence.correlated(graph, to)
    graph.parents[to] = causes
    change += evidence.correlated(graph, to)
    if (change < allowance && (!problem.bindsModels || this.honours()))
      this.keep(to, before, signature, points)
    else graph.parents[to] = before
  }

  private flipCorrelation(from: number, to: number, present: boolean): void {
    const { evidence, prior, problem } = this.space
    const { graph } = this
    const link: Link = { from, to, kind: 'correlation' }
    const sign = present ? -1 : 1
    const count = this.hiddenCount + Number(!present)
    let change = sign * (prior.hiddenPoints(count) + 2 * Math.log(HIDDEN_OFFER))
    change -= evidence.correlated(graph, from, to)
    ;(present ? removeLink : addLink)(graph, link)
    change += evidence.correlated(graph, from, to)
    if (change < this.allowance() && (!problem.bindsModels || this.honours())) this.hiddenCount += sign
    else (present ? addLink : removeLink)(graph, link)
  }

  /**
   * Offers a link another direction or kind. That rarely pays alone, so both ends also choose again among the causes that
   * either has, by one scan of Gibbs steps (as in Jain and Neal 2004), and take new times.
   */
  private turn(link: Link): void {
    const { evidence, prior, problem } = this.space
    const { graph, times } = this
    const turned = this.otherLink(link)
    if (!turned) return
    const ends = [link.from, link.to]
    const before = ends.map((end) => graph.parents[end])
    const pool = union(before[0], before[1], link.from).sort(
      (a, b) => this.space.ranks[a] - this.space.ranks[b],
    )
    evidence.spent += 2 + 0.5 * pool.length
    const drawn = ends.map((end) => this.scan(end, pool, turned))
    const after = drawn.map(({ causes }) => causes)
    if (!pool.every((cause) => after[0].includes(cause) || after[1].includes(cause))) return
    const windows = ends.map((end, at) => this.window(end, after[at], ends[1 - at]))
    if (windows.some(([low, high]) => low >= high)) return
    const newTimes = windows.map((window) => this.timeWithin(window))
    if (turned.kind === 'cause' && newTimes[ends.indexOf(turned.from)] >= newTimes[ends.indexOf(turned.to)])
      return

    // The chance of offering the way back, over that of this offer.
    let odds = this.chanceOf(link, turned) / this.chanceOf(turned, link)
    let change = 0
    const signatures = ends.map((end, at) => signatureOf(problem.size, end, after[at]))
    const points = ends.map((end, at) => {
      const [low, high] = this.window(end, before[at], ends[1 - at])
      odds *= (windows[at][1] - windows[at][0]) / (high - low)
      odds *= this.scan(end, pool, link, before[at]).chance / drawn[at].chance
      const own = evidence.family(end, after[at], signatures[at])
      change += own - this.points[end]
      return own
    })
    const more = Number(turned.kind === 'correlation') - Number(link.kind === 'correlation')
    if (more !== 0) change += more * prior.hiddenPoints(this.hiddenCount + Math.max(0, more))
    change -= 2 * Math.log(odds) + evidence.correlated(graph, link.from, link.to)
    const put = (gone: Link, come: Link, causes: number[][]): void => {
      if (gone.kind === 'correlation') removeLink(graph, gone)
      if (come.kind === 'correlation') addLink(graph, come)
      ends.forEach((end, at) => (graph.parents[end] = causes[at]))
    }
    put(link, turned, after)
    change += evidence.correlated(graph, link.from, link.to)
    if (!(change < this.allowance()) || (problem.bindsModels && !this.honours()))
      return put(turned, link, before)
    this.hiddenCount += more
    ends.forEach((end, at) => {
      times[end] = newTimes[at]
      this.keep(end, before[at], signatures[at], points[at])
    })
  }

  /** One of the two other things that the link could be, unless the knowledge rules that out. */
  private otherLink({ from, to, kind }: Link): Link | undefined {
    const { size, mayCause } = this.space.problem
    const draw = this.random.uniform()
    if (kind === 'cause' && this.mayHide(from, to) && draw < HIDDEN_OFFER)
      return { from, to, kind: 'correlation' }
    const [tail, head] = kind === 'correlation' && draw < 0.5 ? [from, to] : [to, from]
    return mayCause[tail * size + head] ? { from: tail, to: head, kind: 'cause' } : undefined
  }

  /** That `otherLink` offers one link for another. */
  private chanceOf(offered: Link, { from, to, kind }: Link): number {
    if (kind === 'correlation') return 0.5
    if (offered.kind === 'correlation') return HIDDEN_OFFER
    return this.mayHide(from, to) ? 1 - HIDDEN_OFFER : 1
  }

  /** Starts from all the pool's causes beside `link`, and keeps or drops each in turn: at random, or to reach `goal`. */
  private scan(
    to: number,
    pool: readonly number[],
    link: Link,
    goal?: readonly number[],
  ): { causes: number[]; chance: number } {
    const { problem, evidence } = this.space
    const { size, mayCause, fixed } = problem
    const offered = pool.filter(
      (from) => mayCause[from * size + to] && !this.graph.correlated[to].includes(from),
    )
    const causes = link.kind === 'cause' && link.to === to ? [link.from] : []
    for (const from of offered) insertInOrder(causes, from)
    let signature = signatureOf(size, to, causes)
    let points = evidence.rough(to, causes, signature)
    let chance = 1
    for (const from of offered) {
      if (fixed.parents[to].includes(from)) continue
      const fewer = signature - arcCode(from * size + to)
      const without = evidence.roughs.get(fewer) ?? evidence.rough(to, toggled(causes, from), fewer)
      const keeping = LEAST_CHANCE + (1 - 2 * LEAST_CHANCE) / (1 + Math.exp((points - without) / 2))
      const kept = goal ? goal.includes(from) : this.random.uniform() < keeping
      chance *= kept ? keeping : 1 - keeping
      if (kept) continue
      remove(causes, from)
      signature = fewer
      points = without
    }
    return { causes, chance }
  }

  /** The times that a variable could have with these causes, whatever the time of `ignored`. */
  private window(variable: number, causes: readonly number[], ignored: number): [number, number] {
    let low = this.space.prior.stages[variable]
    let high = low + 1
    for (const cause of causes) if (cause !== ignored) low = Math.max(low, this.times[cause])
    for (const effect of this.children[variable])
      if (effect !== ignored) high = Math.min(high, this.times[effect])
    return [low, high]
  }

  private timeWithin([low, high]: [number, number]): number {
    return low + (high - low) * this.random.uniform()
  }

  /** A step is taken if it adds fewer points than this. */
  private allowance(): number {
    return -2 * Math.log(this.random.uniform())
  }

  private mayHide(one: number, other: number): boolean {
    const { hidden, problem } = this.space
    return hidden && problem.mayCorrelate[one * problem.size + other] === 1
  }

  private honours(): boolean {
    const { problem, evidence } = this.space
    evidence.spent += 5 + 2 * problem.size
    return violation(problem, this.graph) === 0
  }

  /** Records that the graph now gives the variable other causes than `before`. */
  private keep(to: number, before: readonly number[], signature: number, points: number): void {
    const causes = this.graph.parents[to]
    for (const from of before) if (!causes.includes(from)) remove(this.children[from], to)
    for (const from of causes) if (!before.includes(from)) insertInOrder(this.children[from], to)
    this.signatures[to] = signature
    this.points[to] = points
  }
}

/** A model's correlation arcs beyond those that every model has. */
export function hiddenCountOf({ fixed }: Problem, { correlated }: Graph): number {
  return (correlated.flat().length - fixed.correlated.flat().length) / 2
}

/** A new list, with the value if the old one lacks it and otherwise without. */
function toggled(list: readonly number[], value: number): number[] {
  const changed = [...list]
  if (list.includes(value)) remove(changed, value)
  else insertInOrder(changed, value)
  return changed
}

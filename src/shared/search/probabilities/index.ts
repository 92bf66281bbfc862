/** The probability of every link, averaged over the models that honour the knowledge. docs/probabilities.md describes it. */
import { arcCount, type Graph } from '../../graph/graph.ts'
import type { Link } from '../../graph/link.ts'
import { randomSource } from '../../numeric/random.ts'
import { ClassView } from '../class-view.ts'
import { isQuick } from '../exact/index.ts'
import { finishes, Meter } from '../exact/meter.ts'
import type { Problem } from '../problem.ts'
import { hasHiddenCause } from '../score.ts'
import { classesTie } from '../setting.ts'
import { Chain, hiddenCountOf, type Space } from './chain.ts'
import { Evidence } from './evidence.ts'
import { MOST_LISTED, sumOverModels } from './listing.ts'
import { dataOrder, partnersAround } from './pairs.ts'
import { priorFor } from './prior.ts'
import { type Average, Shares } from './shares.ts'
import { familyCount, sumOverOrders } from './sums.ts'

/** The sums range over at most this many equations: those of 14 variables. */
const MOST_FAMILIES = 14 * 2 ** 13
/** In units of about a microsecond. Equations that are more than straight lines have slower searches, and get more. */
const BUDGET = { base: 80_000, perArc: 800, shaped: 3 }
/** The share of the budget, and the most sweeps, that pass before any is counted. */
const WARM_UP = { share: 0.15, sweeps: 200 }
/** A stop leaves this share of the budget, and no budget leaves fewer sweeps: with less, a share would mean nothing. */
const AFTER_STOP = 0.1
const LEAST_SWEEPS = 20
/** The chains are first compared after this many sweeps, and then whenever the sweeps have doubled. */
const FIRST_CHECK = 1000
/** They have settled once they differ by no more than this on any arc. */
const SETTLED = 0.02
/** Each chain keeps at least this many of its models, and at most twice as many. */
const KEPT = 100

export interface Averaging {
  /** A link may be a hidden common cause. */
  hidden: boolean
  seed: number
  stopped(): boolean
  /** False samples even where sums are quick, which shows how well the two agree. */
  sums?: boolean
}

/** `best` is the best model found without hidden causes, unless no such model honours the knowledge. */
export function averageModels(problem: Problem, best: Graph, options: Averaging): Average {
  const { seed, stopped, sums = true } = options
  const order = dataOrder(problem)
  const ranks = new Int32Array(order.length)
  order.forEach((variable, rank) => (ranks[variable] = rank))
  const start = memberInOrder(problem, best, ranks)
  const prior = priorFor(problem, start)
  const evidence = new Evidence(problem, prior)
  const partners = partnersAround(problem, prior, start, ranks)
  const hidden = options.hidden || hiddenCountOf(problem, start) > 0
  const space: Space = { problem, prior, evidence, order, ranks, partners, hidden }
  const exact = sums ? exactShares(space, stopped) : undefined
  const summed = exact?.total ? exact : undefined

  const budget = (BUDGET.base + BUDGET.perArc * arcCount(start)) * (classesTie(problem) ? 1 : BUDGET.shaped)
  const records = [0, 1].map((at) => new Record(new Chain(space, start, randomSource(2 * seed + at)), summed))
  const isSpent = (share: number): boolean => evidence.spent > share * budget * (stopped() ? AFTER_STOP : 1)
  evidence.spent = 0
  for (let sweep = 0; sweep < WARM_UP.sweeps && !isSpent(WARM_UP.share); sweep++)
    for (const { chain } of records) chain.sweep()
  for (let sweep = 1, check = summed && !hidden ? KEPT : FIRST_CHECK; ; sweep++) {
    for (const record of records) record.sweep()
    if (sweep >= LEAST_SWEEPS && isSpent(1)) break
    if (sweep < check) continue
    if (largestGap(records[0].shares(), records[1].shares()) <= SETTLED) break
    check *= 2
  }
  const halves = records.map((record) => record.shares())
  return {
    shares: new Shares().add(halves[0], 0.5).add(halves[1], 0.5),
    halves,
    summed: summed !== undefined,
    draws: records.flatMap(({ draws }) => draws),
  }
}

/** Each arc's share of the models of causes, where that is quick to know exactly. */
function exactShares(space: Space, stopped: () => boolean): Shares | undefined {
  const { problem, prior } = space
  if (problem.bindsModels || hasHiddenCause(problem, problem.fixed))
    return problem.size <= MOST_LISTED ? sumOverModels(space) : undefined
  if (familyCount(problem) > MOST_FAMILIES || !isQuick(problem)) return undefined
  let shares: Shares | undefined
  finishes(() => (shares = sumOverOrders(problem, prior, new Meter(() => !stopped()))))
  return shares
}

/** The member of a class that stands for it whatever the names. */
function memberInOrder(problem: Problem, graph: Graph, ranks: Int32Array): Graph {
  if (!classesTie(problem)) return graph
  const { orientation, members } = new ClassView(problem, graph)
  const links = orientation
    .openLinks()
    .map(({ from, to, kind }): Link =>
      ranks[from] < ranks[to] ? { from, to, kind } : { from: to, to: from, kind },
    )
    .sort((a, b) => ranks[a.from] - ranks[b.from] || ranks[a.to] - ranks[b.to])
  if (!members)
    return problem.bindsModels || hasHiddenCause(problem, graph) ? graph : orientation.member(links)
  return links.reduce((left, { from, to }) => {
    const agreeing = left.filter(({ parents }) => parents[to].includes(from))
    return agreeing.length > 0 ? agreeing : left
  }, members)[0]
}

function largestGap(one: Shares, other: Shares): number {
  let gap = 0
  for (const kind of ['causes', 'correlations'] as const)
    for (const arc of [...one[kind].keys(), ...other[kind].keys()])
      gap = Math.max(gap, Math.abs((one[kind].get(arc) ?? 0) - (other[kind].get(arc) ?? 0)))
  return gap
}

/** What one chain has met. Where the models of causes are summed, those sums stand in for each of them. */
class Record {
  readonly chain: Chain
  draws: Graph[] = []
  private readonly summed: Shares | undefined
  private readonly counted = new Shares()
  private sweeps = 0
  private stride = 1

  constructor(chain: Chain, summed: Shares | undefined) {
    this.chain = chain
    this.summed = summed
  }

  sweep(): void {
    const { chain } = this
    const { graph } = chain
    chain.sweep()
    if (!this.summed || chain.hiddenCount > 0) this.counted.count(graph)
    if (this.sweeps++ % this.stride > 0) return
    this.draws.push({ parents: [...graph.parents], correlated: [...graph.correlated] })
    if (this.draws.length < 2 * KEPT) return
    this.draws = this.draws.filter((_, at) => at % 2 === 0)
    this.stride *= 2
  }

  shares(): Shares {
    const { counted, summed, sweeps } = this
    const shares = new Shares().add(counted, counted.total / sweeps)
    return summed ? shares.add(summed, 1 - counted.total / sweeps) : shares
  }
}

/** Shares the restarts among threads, and decides when the search stops. */
import { type Random, randomSource } from '../../numeric/random.ts'
import type { Team } from '../../work.ts'
import { Families, type Family, type Tables, TIE } from './families.ts'
import type { Opening } from './first-orders.ts'
import { merge, scoreOf } from './merge.ts'
import { OrderedModel } from './ordered-model.ts'
import { type Changes, equationBudget, type Restart, type Restarted } from './restart.ts'
import { TUNING } from './tuning.ts'

/** How many models beside the best are remembered, for the ranking. */
const RIVALS = 30

/** The causes of each variable, and the sum of the families' scores. */
export interface Reached {
  parents: number[][]
  score: number
}

/**
 * Restarts in rounds. Every restart of a round begins at the last round's best model with a seed of its own,
 * and the results are merged in their order, so the number of threads changes nothing.
 */
export class Rounds {
  explored = 0
  restarts = 0
  private best: OrderedModel
  private remembered: { score: number; families: Family[] }[] = []
  private readonly tables: Tables
  private readonly team: Team<Restart, Restarted>
  private readonly random: Random
  private families: Families
  /** Small problems are given more work than their size calls for, since it is still short. */
  private readonly effort: number
  private work = 0
  private equationWork = 0
  /** The score at the last gain that counted, and what has been spent since. */
  private idle = { score: Infinity, work: 0, kicks: 0 }
  private readonly untried: Opening[] = ['dependent', 'independent', 'correlated']
  private readonly measured: number[]
  private unkicked: number[] = []

  constructor(tables: Tables, team: Team<Restart, Restarted>, seed: number) {
    this.tables = tables
    this.team = team
    this.effort = tables.size <= TUNING.small ? TUNING.smallEffort : 1
    this.random = randomSource(seed)
    this.families = new Families(tables)
    this.measured = [...tables.exogenous.keys()].filter((variable) => !tables.exogenous[variable])
    this.best = new OrderedModel(this.families.all(tables.fixed.parents), tables.exogenous)
  }

  get leader(): Reached {
    return reached(this.best)
  }

  /** The best models that restarts have ended at or passed, best first. */
  get rivals(): Reached[] {
    return this.remembered.map(reached)
  }

  /** More restarts have stopped paying. */
  get settled(): boolean {
    const { work, kicks } = this.idle
    const passes = kicks / this.measured.length
    if (this.measured.length === 0 || this.equationWork > equationBudget(this.tables)) return true
    if (passes < 1 || kicks < TUNING.leastIdleKicks) return false
    if (passes < TUNING.idlePasses && kicks < TUNING.mostIdleKicks) return false
    return !this.isRugged() || passes >= TUNING.ruggedPasses || work >= TUNING.ruggedWork * this.effort
  }

  /** A small, rugged problem has far-apart optima that score alike. */
  get isDeep(): boolean {
    return this.tables.size <= TUNING.small && this.isRugged()
  }

  /** Descends from each of these models or kinds of first order. */
  async open(starts: Restart['from'][]): Promise<void> {
    await this.run(starts.map((from) => ({ seed: this.seed(), from, settle: true, kicks: [], hard: 0 })))
  }

  /** One more round, of at most so many restarts. */
  async next(most: number): Promise<void> {
    const { size } = this.tables
    const from = this.leader.parents
    if (this.families.isFull) {
      this.families = new Families(this.tables)
      this.best = new OrderedModel(this.families.all(from), this.tables.exogenous)
    }
    const rugged = this.isRugged()
    const hard = rugged ? TUNING.hardIfRugged : TUNING.hardIfSmooth
    const suspects = this.suspects()
    // In a sparse model a long stretch can point the wrong way, which no local move mends but another first order may.
    const sparse = from.reduce((arcs, parents) => arcs + parents.length, 0) <= TUNING.sparse * size
    const small = size <= TUNING.small
    const afresh = this.isDeep
      ? TUNING.longFresh
      : (sparse || small) && (rugged || this.restarts === 0)
        ? TUNING.fresh
        : undefined
    const usual = Math.max(TUNING.leastRound, Math.min(TUNING.mostRound, Math.round(size / 16)))
    const longer = Math.min(TUNING.longRound.most, TUNING.longRound.share * this.restarts)
    const count = Math.min(most, usual * Math.max(1, Math.floor(longer / usual)))
    const share = Math.max(TUNING.kicksPerRestart, Math.ceil(size / Math.min(count, usual) / 2))
    const restarts = Array.from({ length: count }, (_, at): Restart => {
      const seed = this.seed()
      if (afresh && at % usual < afresh.restarts) {
        const kicks = this.kicks(afresh.passes * size, [])
        return { seed, from: this.untried.shift() ?? 'random', settle: true, kicks, hard }
      }
      return { seed, from, settle: false, kicks: this.kicks(share, suspects), hard }
    })
    this.restarts += count
    await this.run(restarts)
  }

  private async run(restarts: Restart[]): Promise<void> {
    const before = this.best
    const results = await this.team.map(restarts)
    let leader = before.families
    const offers: Family[][] = []
    for (const [at, { changes, rivals, explored, work, equationWork }] of results.entries()) {
      this.explored += explored
      this.work += work
      this.equationWork += equationWork
      this.idle.work += work
      this.idle.kicks += restarts[at].kicks.length
      if (!changes) continue
      for (const rival of rivals) this.remember(this.changed(before.families, rival))
      const families = this.changed(before.families, changes)
      this.remember(families)
      offers.push(changes.map(([variable]) => families[variable]))
      if (scoreOf(families) < scoreOf(leader) + TIE) leader = families
    }
    this.best = new OrderedModel([...leader], this.tables.exogenous)
    merge(this.best, [...offers, ...(restarts.some(({ settle }) => settle) ? [before.families] : [])])
    // The longer it has run, the more a gain must be worth to keep it going. With more variables than rows, most gains are chance.
    const worth =
      Math.max(1, this.tables.size / this.tables.n) ** 2 *
      Math.max(1, this.tables.penalty) *
      (TUNING.gain + (this.work / (TUNING.workForGain * this.effort * Math.max(50, this.tables.size))) ** 2)
    if (this.best.score < this.idle.score - worth) this.idle = { score: this.best.score, work: 0, kicks: 0 }
  }

  private changed(base: readonly Family[], changes: Changes): Family[] {
    const families = [...base]
    for (const [variable, parents] of changes) families[variable] = this.families.get(variable, parents)
    return families
  }

  /** Members of a class have one score, so one model is kept for each score. */
  private remember(families: Family[]): void {
    const score = scoreOf(families)
    if (this.remembered.some((rival) => Math.abs(rival.score - score) < TIE)) return
    this.remembered = [...this.remembered, { score, families }]
      .sort((a, b) => a.score - b.score)
      .slice(0, RIVALS)
  }

  /** A wrong order shows as triangles of arcs, which make up for it. Lists the corners of each. */
  private suspects(): number[] {
    const { families } = this.best
    const corners: number[] = []
    for (const { variable, parents } of families)
      for (const parent of parents)
        for (const other of families[parent].parents)
          if (parents.includes(other)) corners.push(variable, parent, other)
    return corners
  }

  /** So many of the causes are linked to each other that the model may lie in a deep local optimum. */
  private isRugged(): boolean {
    const pairs = this.best.families.reduce(
      (sum, { parents }) => sum + (parents.length * (parents.length - 1)) / 2,
      0,
    )
    return this.suspects().length / 3 > TUNING.rugged * pairs + TUNING.ruggedSlack
  }

  /** Some kicks go to suspects. The rest are dealt like cards, so that each variable has a turn before any has two. */
  private kicks(count: number, suspects: readonly number[]): number[] {
    const { random } = this
    return Array.from({ length: count }, () => {
      if (suspects.length > 0 && random.uniform() < TUNING.suspicion)
        return suspects[random.integer(suspects.length)]
      if (this.unkicked.length === 0) this.unkicked = [...this.measured]
      return this.unkicked.splice(random.integer(this.unkicked.length), 1)[0] ?? 0
    })
  }

  private seed(): number {
    return this.random.integer(2 ** 31)
  }
}

function reached({ families, score }: { families: Family[]; score: number }): Reached {
  return { parents: families.map(({ parents }) => parents), score }
}

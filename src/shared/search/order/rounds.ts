import { type Random, randomSource } from '../../random.ts'
import type { Team } from '../../work.ts'
import { Families, type Family, type Tables, TIE } from './families.ts'
import type { Opening } from './first-orders.ts'
import { merge, scoreOf } from './merge.ts'
import { OrderedModel } from './ordered-model.ts'
import type { Changes, Restart, Restarted } from './restart.ts'
import { TUNING } from './tuning.ts'

/** How many models beside the best are remembered, for the ranking. */
const RIVALS = 30

/**
 * Restarts in rounds. Every restart of a round begins at the last round's best model with a seed of its own,
 * and the results are merged in their order, so the number of threads changes nothing.
 */
export class Rounds {
  best: OrderedModel
  explored = 0
  restarts = 0
  private rivals: { score: number; families: Family[] }[] = []
  private readonly tables: Tables
  private readonly team: Team<Restart, Restarted>
  private readonly random: Random
  private readonly families: Families
  private work = 0
  private kicks = 0
  /** `work` and `kicks` when the best model last improved. */
  private lastGain = { work: 0, kicks: 0 }
  /** First orders led to models far apart, so soft kicks are unlikely to be enough. */
  private rugged = false
  private unkicked: number[] = []

  constructor(tables: Tables, team: Team<Restart, Restarted>, seed: number) {
    this.tables = tables
    this.team = team
    this.random = randomSource(seed)
    this.families = new Families(tables)
    const required = tables.fixed.parents.map((parents, variable) => this.families.get(variable, parents))
    this.best = new OrderedModel(required, tables.exogenous)
  }

  /** The causes of each variable in the best model, then in its rivals. */
  get models(): number[][][] {
    return [this.best, ...this.rivals].map(({ families }) => families.map(({ parents }) => parents))
  }

  /** More restarts have stopped paying. */
  get settled(): boolean {
    const idleWork = this.work - this.lastGain.work
    const idleKicks = this.kicks - this.lastGain.kicks
    if (idleKicks < TUNING.idleKicks * this.tables.size) return false
    return (
      idleWork >=
      (this.rugged
        ? Math.min(TUNING.ruggedWork, (TUNING.ruggedKicks * this.tables.size * idleWork) / idleKicks)
        : 0)
    )
  }

  /** The first round: descends from the user's model, if any, and from several first orders. */
  async open(start: number[][] | undefined, most: number): Promise<void> {
    const { size, penalty } = this.tables
    const openings: Opening[] = size <= TUNING.large ? TUNING.openings : TUNING.largeOpenings
    const restarts = [...(start ? [start] : []), ...openings]
      .slice(0, most + 1)
      .map((from): Restart => ({
        seed: this.seed(),
        from,
        settle: true,
        kicks: most > 0 && size <= TUNING.large ? this.nextKicks(size) : [],
        hard: 0,
      }))
    const scores = await this.run(restarts)
    this.restarts--
    this.kicks = this.lastGain.kicks = 0
    const arcs = this.best.families.reduce((count, { parents }) => count + parents.length, 0)
    const gaps = scores.map((score) => score - this.best.score).sort((a, b) => a - b)
    this.rugged = gaps[Math.min(1, gaps.length - 1)] > penalty * TUNING.disagreement * arcs + TIE
  }

  async next(most: number): Promise<void> {
    const { size } = this.tables
    const from = this.best.families.map(({ parents }) => parents)
    const count = Math.min(most, Math.max(4, Math.min(32, Math.round(size / 8))))
    const kicks = Math.max(TUNING.kicksPerRestart, Math.ceil(size / count / 2))
    await this.run(
      Array.from({ length: count }, (_, at): Restart => {
        const fresh = this.rugged && size <= TUNING.fresh && at === 0
        return {
          seed: this.seed(),
          from: fresh ? 'random' : from,
          settle: fresh,
          kicks: this.nextKicks(fresh ? 2 * size : kicks),
          hard: this.rugged ? TUNING.hardIfRugged : TUNING.hardIfSmooth,
        }
      }),
    )
  }

  /** Returns the score that each restart reached. */
  private async run(restarts: Restart[]): Promise<number[]> {
    const before = this.best
    const results = await this.team.map(restarts)
    const reached = results.flatMap(({ changes, rivals, explored, work }, at) => {
      const { from, kicks } = restarts[at]
      this.explored += explored
      this.work += work
      this.kicks += kicks.length
      this.restarts++
      if (!changes) return []
      const base =
        typeof from === 'string'
          ? before.families
          : from.map((parents, variable) => this.families.get(variable, parents))
      for (const rival of rivals) this.remember(this.changed(base, rival))
      const families = this.changed(base, changes)
      return {
        families,
        score: scoreOf(families),
        offer: families.filter(
          (family, variable) => family !== (restarts[at].settle ? undefined : base[variable]),
        ),
      }
    })
    const leader = reached.reduce((one, other) => (other.score < one.score + TIE ? other : one), {
      families: before.families,
      score: before.score,
    })
    this.best = new OrderedModel([...leader.families], this.tables.exogenous)
    merge(
      this.best,
      reached.map(({ offer }) => offer),
    )
    for (const { families } of [before, ...reached]) this.remember(families)
    if (this.best.score < before.score - TUNING.gain * this.tables.penalty)
      this.lastGain = { work: this.work, kicks: this.kicks }
    return reached.map(({ score }) => score)
  }

  private changed(base: readonly Family[], changes: Changes): Family[] {
    const families = [...base]
    for (const [variable, parents] of changes) families[variable] = this.families.get(variable, parents)
    return families
  }

  /** Members of a class have one score, so one model is kept for each score. */
  private remember(families: Family[]): void {
    const score = scoreOf(families)
    if (this.rivals.some((rival) => Math.abs(rival.score - score) < TIE)) return
    this.rivals = [...this.rivals, { score, families }].sort((a, b) => a.score - b.score).slice(0, RIVALS)
  }

  /** Deals the variables out like cards, so that each has its turn before any has a second. */
  private nextKicks(count: number): number[] {
    const { exogenous } = this.tables
    return Array.from({ length: count }, () => {
      if (this.unkicked.length === 0)
        this.unkicked = [...exogenous.keys()].filter((variable) => !exogenous[variable])
      return this.unkicked.splice(this.random.integer(this.unkicked.length), 1)[0] ?? 0
    })
  }

  private seed(): number {
    return this.random.integer(2 ** 31)
  }
}

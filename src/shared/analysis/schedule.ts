/** Shares a time limit among the stages of a run. */
import type { Prepared } from '../data/prepared.ts'
import type { SearchOptions } from '../search/options.ts'
import type { SearchProgress } from '../search/report.ts'
import { isPast, soloWork, until, type Work } from '../work.ts'

/** In milliseconds. A limit holds to within a second, which leaves a late search this long, and the fits after a stop. */
const LEAST = { search: 300, fitting: 300 }

/** The share of a limit that the run may take when further analyses follow it, which all depend on its model. */
const RUN_SHARE = 2 / 3

export class Schedule {
  /** When the run should end, by `Date.now()`. */
  readonly deadline: number
  /** The choice of equations was cut short. */
  hurried = false
  /** The rows that the models were fitted to, if there was no time for all. */
  sample?: Prepared
  private readonly started: number
  private readonly limit: number
  private following: number
  /** The milliseconds before the search began. */
  private preparing = 0

  /** `started` is when the user began to wait. So many further analyses are `following` the run within the same limit. */
  constructor(
    { timeLimit = Infinity }: Pick<SearchOptions, 'timeLimit'>,
    started: number = Date.now(),
    following: number = 0,
  ) {
    this.started = started
    this.limit = 1000 * timeLimit
    this.following = following
    this.deadline = started + (following > 0 ? RUN_SHARE : 1) * this.limit
  }

  get seconds(): number {
    return (Date.now() - this.started) / 1000
  }

  /** Reports the first stage, and tells when it must end: the equations may take half of the time that is left. */
  choosing(work: Work<SearchProgress>): () => boolean {
    work.report({ stage: 'choosing', explored: 0 })
    const end = Date.now() + Math.max(LEAST.search, (this.deadline - Date.now()) / 2)
    return () => (this.hurried ||= work.stopped() || isPast(end))
  }

  /**
   * Data that were slow to read and prepare are slow to fit, so the search leaves as long again for that.
   * After a stop that came before it there is no model to keep, so it still gets its least time.
   */
  searching<Progress>(work: Work<Progress>): Work<Progress> {
    const now = Date.now()
    this.preparing = now - this.started
    if (work.stopped())
      return until(
        { ...soloWork(), report: (progress: Progress) => work.report(progress) },
        now + LEAST.search,
      )
    return until(work, Math.max(now + Math.min(LEAST.search, this.limit), this.deadline - this.preparing))
  }

  /** When the best model should be fitted, which leaves a third of the time for the probabilities. */
  get bestFitted(): number {
    return Date.now() + (2 * (this.deadline - Date.now())) / 3
  }

  /** Tells when no further model should be fitted, given the milliseconds that one takes. */
  fitting(work: Pick<Work, 'stopped'>, each: number): () => boolean {
    const least = Date.now() + LEAST.fitting
    return () => isPast(least - each) && (work.stopped() || isPast(this.deadline - each))
  }

  /** There is time for a report's answers, which cannot be cut short, and take about twice as long as reading and preparing did. */
  get allowsAnswers(): boolean {
    return Date.now() + 2 * this.preparing < this.started + this.limit + LEAST.fitting
  }

  /** When the next further analysis should end. Each gets an equal share of the time that is left. */
  nextShare(): number {
    return Date.now() + (this.started + this.limit - Date.now()) / Math.max(1, this.following--)
  }
}

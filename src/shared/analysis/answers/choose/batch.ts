/** What to run next. */
import type { LinkProbability } from '../../../graph/probability.ts'
import type { Aims } from '../aims.ts'
import { improvingRuns } from './improve.ts'
import { informingRuns, type OpenLink, openLinksOf } from './inform.ts'
import type { Pool } from './pool.ts'
import { type Proposal, proposalOf } from './proposal.ts'

export interface Batch {
  /** `cover` is for a log without a goal or a diagram: it makes every setting's effect better known. */
  purpose: Aims['purpose'] | 'cover'
  asked: number
  /** The surfaces predict no better than the mean, so the runs can only explore. */
  blind: boolean
  /** Fewer than were asked for, where no more are left to try. */
  runs: Proposal[]
  open: OpenLink[]
}

/** `links` are those of a search of the same data. */
export function batchOf(
  pool: Pool,
  { next, purpose }: Pick<Aims, 'next' | 'purpose'>,
  links?: readonly LinkProbability[],
): Batch {
  const { settings, blocks, time } = pool.experiment
  const names = settings.map(({ name }) => name)
  const improves = purpose === 'result' && pool.targets.some(({ sign }) => sign !== 0)
  const open =
    purpose === 'diagram' && links
      ? openLinksOf(links, names, [...names, ...blocks.map(({ name }) => name), ...(time ? [time.name] : [])])
      : []
  const chosen =
    next === 0 ? [] : improves ? improvingRuns(pool.exploring(), next) : informingRuns(pool, next, open)
  return {
    purpose: improves || (purpose === 'diagram' && links) ? purpose : 'cover',
    asked: next,
    blind:
      improves &&
      next > 0 &&
      pool.targets.every(({ sign, forecast }) => sign === 0 || !forecast.trust.trusted),
    runs: chosen.map((configuration) => proposalOf(pool, configuration)),
    open,
  }
}

import { momentsOf, selectMoments } from '../../data/columns/moments.ts'
import type { DataSummary, Prepared } from '../../data/prepared.ts'
import { InputError } from '../../errors.ts'
import type { Knowledge } from '../../knowledge/knowledge.ts'
import { type Arc, type Model, pairKey } from '../../graph/model.ts'
import { collapseArcs } from '../../equations/terms.ts'
import { randomSource } from '../../numeric/random.ts'
import { findModels } from '../../search/find.ts'
import type { SearchOptions } from '../../search/options.ts'
import { type Job, soloWork, type Work } from '../../work.ts'
import { drawColumns } from './draw.ts'
import { overVariables } from './overlap.ts'
import type { Population } from './population.ts'
import { type Plan, RELIABLE, type RunsNeeded } from './recovery-curves.ts'
import { checkCells, populationOf } from './simulation.ts'
import { meanOf, runTrials, searchTrial, type TrialProgress } from './trials.ts'

interface Setup {
  population: Population
  summary: DataSummary
  knowledge: Knowledge
  options: SearchOptions
}

type Seen = Arc & { decided: boolean }

/** One simulated log, searched as the real one was. */
export const recoveryJob: Job<Setup, { rows: number; seed: number }, Seen[] | undefined> = {
  name: 'recovery',
  start({ population, summary, knowledge, options }, stopped) {
    return async ({ rows, seed }) => {
      const columns = drawColumns(population, rows, randomSource(seed))
      const moments = selectMoments(momentsOf(population.variables, columns), summary.moments.names)
      const ranking = await searchTrial({ ...summary, moments }, knowledge, options, stopped)
      if (stopped()) return undefined
      return collapseArcs(ranking?.models[0].arcs ?? [], summary.terms).map(({ from, to, kind, parts }) => ({
        from,
        to,
        kind,
        decided: parts.every(({ decided }) => decided),
      }))
    }
  },
}

/**
 * Takes the fitted model for the truth, and searches logs of each size drawn from it. Their rows are complete
 * and independent, and the terms of set variables are drawn as normal variates with the fitted covariances.
 */
export async function runsNeeded(
  model: Model,
  prepared: Prepared,
  { knowledge, options }: Pick<Setup, 'knowledge' | 'options'>,
  { sizes: asked, trials }: Plan,
  work: Work<TrialProgress>,
): Promise<RunsNeeded> {
  const { summary } = prepared
  const { arcs } = overVariables(model, summary.terms)
  if (arcs.length === 0) throw new InputError('This model has no arcs to recover. Choose one that has.')
  const sizes = [...new Set(asked)].sort((a, b) => a - b)
  checkCells(summary.terms.length, sizes.at(-1)!)
  const setup: Setup = {
    population: populationOf({ variables: summary.moments.names, arcs: model.arcs }, prepared),
    summary: { ...summary, scoreMoments: undefined, clusters: undefined, incomplete: false, notices: [] },
    knowledge,
    options: { ...options, top: 1, start: undefined, timeLimit: undefined },
  }
  // A method that cannot search these data at all must say so, not count as finding nothing.
  await findModels(setup.summary, knowledge, setup.options, soloWork(work.stopped))
  const random = randomSource(options.seed)
  const inputs = Array.from({ length: trials }, () =>
    sizes.map((rows) => ({ rows, seed: random.integer(2 ** 31) })),
  )
  const outputs = await runTrials(recoveryJob, setup, inputs.flat(), work, options.threads)

  const finished = Math.floor(outputs.length / sizes.length)
  const bySize = sizes.map((_, at) =>
    Array.from({ length: finished }, (_, trial) => outputs[trial * sizes.length + at]),
  )
  const shares = (count: (best: Seen[]) => number | boolean): number[] =>
    bySize.map((bests) => meanOf(bests.map(count)) ?? 0)
  const reliableFrom = (curve: number[]): number | null =>
    sizes[curve.findLastIndex((share) => share < RELIABLE) + 1] ?? null
  const pairs = new Set(arcs.map(({ from, to }) => pairKey(from, to)))
  return {
    sizes,
    trials: finished,
    arcs: arcs.map((arc) => {
      const pair = pairKey(arc.from, arc.to)
      const links = ({ from, to, kind }: Seen): boolean => kind === arc.kind && pairKey(from, to) === pair
      const directs = (seen: Seen): boolean =>
        links(seen) && (arc.kind === 'correlation' || (seen.decided && seen.to === arc.to))
      const linked = shares((best) => best.some(links))
      const directed = shares((best) => best.some(directs))
      return {
        ...arc,
        linked,
        directed,
        runsToLink: reliableFrom(linked),
        runsToDirect: reliableFrom(directed),
      }
    }),
    falseArcs: shares((best) => best.filter(({ from, to }) => !pairs.has(pairKey(from, to))).length),
  }
}

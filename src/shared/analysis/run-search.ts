import type { Prepared } from '../data/prepared.ts'
import { fitModel } from '../fit/fit.ts'
import { type Knowledge, outcomesOf } from '../knowledge/knowledge.ts'
import { refutationText, testIndependences } from './refutation.ts'
import type { Work } from '../work.ts'
import { unearnedRequirements } from '../search/close-calls.ts'
import { EffectRanges } from '../search/effect-ranges.ts'
import { ExploredLog } from '../search/explored.ts'
import { findModels, isTentative } from '../search/find.ts'
import type { SearchOptions } from '../search/options.ts'
import type { RankedModel, SearchOutput, SearchProgress } from './run.ts'

/** A whole run: the search, its ranking of classes, and the fit of each. */
export async function runSearch(
  prepared: Prepared,
  knowledge: Knowledge,
  options: SearchOptions,
  work: Work<SearchProgress>,
): Promise<SearchOutput> {
  const data = prepared.summary
  const { problem, found, search, models } = await findModels(data, knowledge, options, work)
  work.report({ stage: 'fitting', explored: search.explored })
  const log = new ExploredLog(problem.names)
  const outcomes = outcomesOf(problem.rules.constraints)
  const ranges = new EffectRanges(problem, data)
  const ranked = models.map(({ graph, view, score, evaluation, exploredRow, arcs }): RankedModel => {
    const model = {
      variables: data.moments.names,
      arcs: arcs.map(({ from, to, kind }) => ({ from, to, kind })),
    }
    const fit = fitModel(model, prepared, { ...options.fit, outcomes })
    const row = found.log ? (exploredRow ?? -1) : log.add(graph, score, evaluation)
    return {
      score,
      evaluation,
      exploredRow: row < 0 ? undefined : row,
      arcs,
      fit: { ...fit, effects: ranges.of(graph, view, fit.effects) },
    }
  })
  const refuted = testIndependences(data, knowledge).filter((test) => test.refuted)
  return {
    result: {
      data,
      search,
      models: ranked,
      tentative: isTentative(knowledge, data.variables),
      warnings: [
        ...problem.warnings,
        ...(found.warnings ?? []),
        ...refuted.map(refutationText),
        ...unearnedRequirements(problem, models[0].graph),
      ],
    },
    explored: found.log ?? log.finish(),
  }
}

import { SAMPLED } from '../data/assemble.ts'
import type { Prepared } from '../data/prepared.ts'
import { equationsOf } from '../equations/choose.ts'
import { fitAhead } from '../fit/ahead.ts'
import { fitModel } from '../fit/fit.ts'
import type { Fit } from '../fit/result.ts'
import { type Knowledge, outcomesOf } from '../knowledge/knowledge.ts'
import { refutationText, testIndependences } from './refutation.ts'
import { whole } from '../text.ts'
import { fitBest } from './best-fit.ts'
import { isPast, until, type Work } from '../work.ts'
import { unearnedRequirements } from './unearned.ts'
import { EffectIntervals } from './effect-intervals.ts'
import { EffectRanges } from './effect-ranges.ts'
import { ExploredLog } from '../search/explored.ts'
import { findModels, isTentative } from '../search/find.ts'
import type { SearchOptions } from '../search/options.ts'
import { weighModels } from '../search/probabilities/weigh.ts'
import type { SearchProgress } from '../search/report.ts'
import type { RankedModel } from './fitted-model.ts'
import type { SearchOutput } from './run.ts'
import { Schedule } from './schedule.ts'
import { statedModel } from './subject.ts'

const HURRIED = 'The run ended before the equations were all chosen, so a curve or a scale may be missing.'
const ROUGH = 'The run ended early, so the probabilities, and the intervals of total effects, may be rough.'

function sampledText(fitted: Prepared, prepared: Prepared): string {
  const [some, all] = [fitted, prepared].map(({ rows }) => whole(rows!.sourceRows.length))
  return `The run ended early, so the estimates rest on an even sample of ${some} of the ${all} rows.`
}

/** A fit is slow past so many rows times coefficients, unless the moments tell all and the variables are fewer than the rows. */
const MOST_VALUES = 150_000

function isCostly({ n, equations, coefficients, method }: Fit): boolean {
  return (
    (!method.classic || method.incomplete || equations.length > n) &&
    n * Math.max(equations.length, coefficients.length) > MOST_VALUES
  )
}

/**
 * A whole run: the search, its ranking of classes, the probability of every link, and the fit of each. Where fits are
 * costly, only the first `needed` models get one.
 */
export async function runSearch(
  prepared: Prepared,
  knowledge: Knowledge,
  options: SearchOptions,
  work: Work<SearchProgress>,
  schedule: Schedule = new Schedule(options),
  needed: number = 1,
): Promise<SearchOutput> {
  const data = prepared.summary
  const ranking = await findModels(prepared, knowledge, options, schedule.searching(work))
  const { variables, traits, implied } = data
  const { explored } = ranking.search
  const tentative = isTentative(knowledge, variables)
  const outcomes = outcomesOf(ranking.problem.rules.constraints)
  const request = { ...options.fit, outcomes, threads: options.threads }
  const fitting = { ...work, report: (done: number) => work.report({ stage: 'fitting', explored, done }) }

  // The best model is fitted and reported first, so that the window can draw it while the rest is worked out.
  const [{ score, arcs }] = ranking.models
  const sketch = { variables, arcs, tentative, data: { variables, traits, implied } }
  work.report({ stage: 'fitting', explored, best: { score, model: sketch } })
  const began = Date.now()
  const { fit: leading, fitted } = await fitBest(
    statedModel(sketch),
    prepared,
    request,
    fitting,
    schedule.bestFitted,
  )
  const fitTime = Date.now() - began
  if (fitted !== prepared) schedule.sample = fitted
  const model = { ...sketch, fit: { arcs: leading.arcs, equations: leading.equations } }
  work.report({ stage: 'averaging', explored, best: { score, model } })

  let interrupted = ranking.search.stopped
  const { problem, found, search, models, links, draws, warnings } = await weighModels(
    ranking,
    options,
    () => {
      const stopped = work.stopped() || isPast(schedule.deadline)
      interrupted ||= stopped
      return stopped
    },
  )
  const late = schedule.fitting(work, fitTime)
  const log = new ExploredLog(problem.names)
  const ranges = new EffectRanges(problem, fitted)
  const intervals = new EffectIntervals(problem, prepared, draws)
  const costly = isCostly(leading)
  const wanted = costly ? Math.max(1, Math.min(needed, models.length)) : models.length
  const others = models.slice(1, wanted).map(({ arcs }) => ({ variables, arcs }))
  if (costly && !late())
    await fitAhead(
      others.map((other) => equationsOf(other, prepared)),
      fitted,
      request,
      until(fitting, schedule.deadline),
    )
  let done = 0
  const ranked = models.map(({ graph, view, score, evaluation, exploredRow, arcs }, rank): RankedModel => {
    const row = found.log ? (exploredRow ?? -1) : log.add(graph, score, evaluation)
    const listed = {
      variables,
      score,
      evaluation,
      exploredRow: row < 0 ? undefined : row,
      arcs,
    }
    if (rank > 0 && (rank >= wanted || late())) return listed
    work.report({ stage: 'fitting', explored, done: done++ / wanted })
    const fit = rank === 0 ? leading : fitModel(statedModel(listed), fitted, request)
    return {
      ...listed,
      fit: { ...fit, effects: intervals.of(graph, ranges.of(statedModel(listed), graph, view, fit), fit) },
    }
  })
  const cut = done < Math.min(needed, models.length)
  const refuted = testIndependences(prepared, knowledge).filter((test) => test.refuted)
  return {
    result: {
      data: schedule.sample
        ? { ...data, notices: data.notices.filter(({ topic }) => topic !== SAMPLED) }
        : data,
      search: {
        ...search,
        stopped: interrupted || cut || schedule.sample !== undefined || schedule.hurried,
        optimal: search.optimal && !schedule.hurried,
        waited: schedule.seconds,
      },
      models: ranked,
      links,
      tentative,
      warnings: [
        ...problem.warnings,
        ...(found.warnings ?? []),
        ...(interrupted ? [ROUGH] : warnings),
        ...(schedule.hurried ? [HURRIED] : []),
        ...(schedule.sample ? [sampledText(schedule.sample, prepared)] : []),
        ...(cut ? [`Time ran out once ${done} of the ${models.length} models had been fitted.`] : []),
        ...refuted.map(refutationText),
        ...unearnedRequirements(problem, models[0].graph),
      ],
    },
    explored: found.log ?? log.finish(),
  }
}

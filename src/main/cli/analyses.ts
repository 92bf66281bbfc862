/** Runs the further analyses that flags ask of a model, such as paths, the bootstrap and the checks. */
import { type AbsentArc, absentArcs } from '#shared/analysis/checks/absent.ts'
import { impliedIndependences, type Independences } from '#shared/analysis/checks/independence.ts'
import { type Modifications, modificationsOf } from '#shared/analysis/checks/modifications.ts'
import { checksUnasked, modelNotices, ROW_CHECKS } from '#shared/analysis/checks/notices.ts'
import { searchStability, type Stability } from '#shared/analysis/checks/stability.ts'
import type { Subject } from '#shared/analysis/fitted-model.ts'
import type { Schedule } from '#shared/analysis/schedule.ts'
import { statedModel } from '#shared/analysis/subject.ts'
import type { DataSettings } from '#shared/data/columns/settings.ts'
import { needsRows, type Prepared } from '#shared/data/prepared.ts'
import type { Source } from '#shared/data/source/source.ts'
import { InputError } from '#shared/errors.ts'
import { type Bootstrap, bootstrapModel, MIN_RESAMPLES } from '#shared/fit/bootstrap.ts'
import { type CorrelationTable, correlationTable } from '#shared/fit/correlations.ts'
import type { Estimation } from '#shared/fit/estimated.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import { fitGroups, type GroupedFit } from '#shared/analysis/groups.ts'
import { type EffectRoutes, effectRoutes } from '#shared/fit/routes.ts'
import { type WrightPaths, wrightPaths } from '#shared/fit/wright.ts'
import { resolveName } from '#shared/knowledge/names.ts'
import { termsOf } from '#shared/present/formats/written.ts'
import type { Model } from '#shared/graph/model.ts'
import type { SearchOptions } from '#shared/search/options.ts'
import { percent, whole } from '#shared/text.ts'
import { isPast } from '#shared/work.ts'
import type { AnalysisFlags } from './analysis-flags.ts'
import { noticeText, terminalWork } from './load.ts'
import { showProgress } from './terminal.ts'
import { predict, type Prediction } from './what-if.ts'

/** What the flags asked of a model. In the JSON, these keys join the model's own. */
export interface Analyses {
  bootstrap?: Bootstrap
  paths?: (WrightPaths & { effect: EffectRoutes })[]
  whatIf?: Prediction[]
  correlations?: CorrelationTable
  absent?: AbsentArc[]
  independences?: Independences
  modifications?: Modifications
  grouped?: GroupedFit
  stability?: Stability
}

export interface Analysed {
  subject: Subject
  source: Source
  prepared: Prepared
  /** As the user gave them, before a method or a written model made them linear. */
  asked: DataSettings
  /** How the model was found, if by a search. */
  search?: SearchOptions
  /** Its time limit. */
  schedule?: Schedule
}

export async function analyse(
  { subject, source, prepared, asked, search, schedule }: Analysed,
  flags: AnalysisFlags,
): Promise<{ analyses: Analyses; warnings: string[] }> {
  const { fit, settings, knowledge, outcomes, fitOptions: options } = subject
  const model = statedModel(subject)
  const warnings: string[] = []
  let estimation: Estimation | undefined
  const estimated = (): Estimation =>
    (estimation ??= estimateModel(model, schedule?.sample ?? prepared, options))
  const analyses: Analyses = {
    paths: flags.paths?.map((pair) => {
      const [one, other] = pair.map((name) => pathEnd(name, subject))
      return { ...wrightPaths(estimated(), one, other), effect: effectRoutes(estimated(), one, other) }
    }),
    whatIf: flags.whatIf?.map((text) => predict(text, estimated(), fit, warnings)),
    correlations: flags.correlations ? correlationTable(estimated(), outcomes) : undefined,
    grouped:
      flags.group === undefined
        ? undefined
        : fitGroups(model, { source, settings, knowledge, prepared }, flags.group, options),
  }
  warnings.push(...(analyses.grouped?.notes ?? []))
  const deadline = flags.absent || flags.diagnose ? schedule?.nextShare() : schedule?.deadline
  const check = <Result>(name: string, run: (stopped: () => boolean) => Result): Result | undefined => {
    const result = unlessLate(`Checking ${name}`, run, deadline)
    if (result === undefined) warnings.push(`Time ran out before the check of ${name} was done.`)
    return result
  }
  const rowNotices = (): string[] => modelNotices(model, prepared, asked, options).map(noticeText)
  if (flags.diagnose) {
    warnings.push(...(prepared.rows ? (check('the rows', rowNotices) ?? []) : [needsRows(ROW_CHECKS)]))
    analyses.modifications = check('arcs to add or remove', (stopped) =>
      modificationsOf(model, prepared, knowledge, undefined, stopped),
    )
    analyses.independences = check('the implied independences', (stopped) =>
      impliedIndependences(model, prepared, undefined, stopped),
    )
  } else if (checksUnasked(subject) && !isPast(deadline)) warnings.push(...rowNotices())
  const into = outcomes.length > 0 ? outcomes : endsOf(model)
  if (flags.absent || flags.diagnose)
    analyses.absent = check('the absent arcs', (stopped) =>
      absentArcs(model, prepared, knowledge, { ...options, into }, stopped),
    )
  if (flags.bootstrap !== undefined) {
    const routes =
      analyses.paths?.flatMap(({ effect }) => effect.routes.map(({ variables }) => variables)) ?? []
    const request = { samples: flags.bootstrap, seed: flags.seed, effects: fit.effects, routes }
    analyses.bootstrap = await bootstrapModel(
      estimated(),
      request,
      terminalWork((done) => `Bootstrap: ${percent(done)}`, schedule?.nextShare()),
      search?.threads,
    )
    const { samples, failed } = analyses.bootstrap
    if (samples > 0 && samples - failed < MIN_RESAMPLES)
      warnings.push(
        `Bootstrap intervals need at least ${MIN_RESAMPLES} resamples that can be fitted; 1,000 is usual.`,
      )
  }
  if (search && flags.stability !== undefined) {
    const work = terminalWork(
      (done: number) => `Searching resamples: ${percent(done)}`,
      schedule?.nextShare(),
    )
    analyses.stability = await searchStability(prepared, knowledge, search, flags.stability, work)
  }
  for (const name of ['bootstrap', 'stability'] as const) {
    const done = analyses[name]?.samples
    if (done !== undefined && done < flags[name]!)
      warnings.push(`Time ran out after ${whole(done)} of the ${whole(flags[name]!)} resamples of --${name}.`)
  }
  return { analyses, warnings }
}

/** Shows what is being done. What a deadline cuts short would mislead, so it gives nothing. */
function unlessLate<Result>(
  doing: string,
  run: (stopped: () => boolean) => Result,
  deadline?: number,
): Result | undefined {
  let late = false
  const stopped = (): boolean => {
    showProgress(doing)
    return (late ||= isPast(deadline))
  }
  try {
    const result = stopped() ? undefined : run(stopped)
    return late ? undefined : result
  } catch (error) {
    if (late && error instanceof InputError) return undefined
    throw error
  }
}

/** The variables that have causes and no effects, which stand in where no outcome is named. */
export function endsOf({ arcs }: Model): string[] {
  const causes = arcs.filter(({ kind }) => kind === 'cause')
  const sources = new Set(causes.map(({ from }) => from))
  return [...new Set(causes.map(({ to }) => to))].filter((name) => !sources.has(name))
}

/** A variable, or one of its terms, such as a category's level. */
function pathEnd(name: string, subject: Subject): string {
  return termsOf(subject).some((term) => term.name === name)
    ? name
    : resolveName(name, subject.variables, '--paths names')
}

import { type AbsentArc, absentArcs } from '#shared/analysis/checks/absent.ts'
import { impliedIndependences, type Independences } from '#shared/analysis/checks/independence.ts'
import { type Modifications, modificationsOf } from '#shared/analysis/checks/modifications.ts'
import { CELLS_CHECKED, modelNotices, ROW_CHECKS } from '#shared/analysis/checks/notices.ts'
import { searchStability, type Stability } from '#shared/analysis/checks/stability.ts'
import { valueText } from '#shared/data/columns/frame.ts'
import type { Prepared } from '#shared/data/prepared.ts'
import { InputError } from '#shared/errors.ts'
import { type Bootstrap, bootstrapModel, MIN_RESAMPLES } from '#shared/fit/bootstrap.ts'
import { type CorrelationTable, correlationTable } from '#shared/fit/correlations.ts'
import { type Estimation, estimateModel } from '#shared/fit/classic/estimation.ts'
import { fitGroups, type GroupedFit } from '#shared/analysis/groups.ts'
import type { Fit } from '#shared/fit/result.ts'
import { type EffectRoutes, effectRoutes } from '#shared/fit/routes.ts'
import { needsRows } from '#shared/fit/classic/sample.ts'
import { labelOf } from '#shared/fit/units.ts'
import { extrapolates, leverOf, type PredictedChange, whatIf } from '#shared/fit/what-if.ts'
import { type WrightPaths, wrightPaths } from '#shared/fit/wright.ts'
import { outcomesOf } from '#shared/knowledge/knowledge.ts'
import { resolveName } from '#shared/knowledge/names.ts'
import { type BestSetting, bestSettingsOf } from '#shared/present/best-setting.ts'
import type { Model } from '#shared/graph/model.ts'
import { termsOf } from '#shared/equations/terms.ts'
import type { SearchOptions } from '#shared/search/options.ts'
import { abridged, percent, significant } from '#shared/text.ts'
import { type AnalysisFlags, fitOptionsOf } from './analysis-flags.ts'
import { type Loaded, noticeText, terminalWork } from './load.ts'

/** What the flags asked of a model. In the JSON, these keys join the model's own. */
export interface Analyses {
  bootstrap?: Bootstrap
  paths?: (WrightPaths & { effect: EffectRoutes })[]
  whatIf?: { variable: string; from: string | number; to: string | number; changes: PredictedChange[] }[]
  bestSettings?: BestSetting[]
  correlations?: CorrelationTable
  absent?: AbsentArc[]
  independences?: Independences
  modifications?: Modifications
  grouped?: GroupedFit
  stability?: Stability
}

export interface Analysed {
  model: Model
  fit: Fit
  prepared: Prepared
  loaded: Loaded
  /** How the model was found, if by a search. */
  search?: SearchOptions
}

export async function analyse(
  subject: Analysed,
  flags: AnalysisFlags,
): Promise<{ analyses: Analyses; warnings: string[] }> {
  const { model, fit, prepared, loaded, search } = subject
  const { settings, knowledge } = loaded
  const options = fitOptionsOf(flags)
  const outcomes = outcomesOf(knowledge)
  const warnings: string[] = []
  let estimation: Estimation | undefined
  const estimated = (): Estimation => (estimation ??= estimateModel(model, prepared, options))
  const analyses: Analyses = {
    paths: flags.paths?.map((pair) => {
      const [one, other] = pair.map((name) => termNamed(name, subject))
      for (const name of [one, other].filter((variable) =>
        prepared.summary.terms.some((term) => term.name !== variable && term.of.includes(variable)),
      ))
        warnings.push(
          `${name} also enters through a curve or an interaction. These paths are its straight-line term’s; --what-if follows them all.`,
        )
      return { ...wrightPaths(estimated(), one, other), effect: effectRoutes(estimated(), one, other) }
    }),
    whatIf: flags.whatIf?.map((text) => predict(text, estimated(), subject, warnings)),
    bestSettings: bestSettingsOf(fit, prepared, outcomes, settings),
    correlations: flags.correlations ? correlationTable(estimated(), outcomes) : undefined,
    grouped:
      flags.group === undefined ? undefined : fitGroups(model, { ...loaded, prepared }, flags.group, options),
  }
  warnings.push(...(analyses.grouped?.notes ?? []))
  if (flags.absent || flags.diagnose)
    analyses.absent = absentArcs(model, prepared, knowledge, {
      ...options,
      into: outcomes.length > 0 ? outcomes : endsOf(model),
    })
  if (flags.diagnose) {
    analyses.independences = impliedIndependences(model, prepared.summary)
    analyses.modifications = modificationsOf(model, prepared.summary, knowledge)
  }
  if (prepared.rows && (flags.diagnose || fit.n * model.variables.length <= CELLS_CHECKED))
    warnings.push(...modelNotices(model, prepared, settings, knowledge, options).map(noticeText))
  else if (flags.diagnose) warnings.push(needsRows(ROW_CHECKS))
  if (flags.bootstrap !== undefined) {
    const routes =
      analyses.paths?.flatMap(({ effect }) => effect.routes.map(({ variables }) => variables)) ?? []
    const request = { samples: flags.bootstrap, seed: flags.seed, effects: fit.effects, routes }
    analyses.bootstrap = bootstrapModel(
      estimated(),
      request,
      terminalWork((done) => `Bootstrap: ${percent(done)}`),
    )
    if (analyses.bootstrap.samples - analyses.bootstrap.failed < MIN_RESAMPLES)
      warnings.push(
        `Bootstrap intervals need at least ${MIN_RESAMPLES} resamples that can be fitted; 1,000 is usual.`,
      )
  }
  if (search && flags.stability !== undefined) {
    const work = terminalWork((done: number) => `Searching resamples: ${percent(done)}`)
    analyses.stability = await searchStability(prepared, knowledge, search, flags.stability, work)
  }
  return { analyses, warnings }
}

/** The variables that have causes and no effects, which stand in where no outcome is named. */
export function endsOf({ arcs }: Model): string[] {
  const causes = arcs.filter(({ kind }) => kind === 'cause')
  const sources = new Set(causes.map(({ from }) => from))
  return [...new Set(causes.map(({ to }) => to))].filter((name) => !sources.has(name))
}

function termNamed(name: string, { model, prepared }: Analysed): string {
  const own = termsOf(name, prepared.summary.terms).map((term) => term.name)
  if (own.length > 0 && !own.includes(name))
    throw new InputError(
      `${name} is a category, so its paths start from a level. Name one of ${abridged(own)}.`,
    )
  return resolveName(name, model.variables, '--paths names')
}

function predict(
  text: string,
  estimation: Estimation,
  { fit, prepared, loaded }: Analysed,
  warnings: string[],
): NonNullable<Analyses['whatIf']>[number] {
  const { variables } = prepared.summary
  // A name may itself hold "=", or end in a sign.
  const exact = variables.filter((name) => text.startsWith(`${name}=`)).sort((a, b) => b.length - a.length)[0]
  const [, name, sign, written = ''] = exact
    ? ['', exact, '', text.slice(exact.length + 1)]
    : (/^(.+?)([+-]?)=([^=]*)$/s.exec(text) ?? [])
  if (name === undefined)
    throw new InputError(`--what-if takes NAME=VALUE, NAME+=CHANGE or NAME-=CHANGE, not "${text}".`)
  const lever = leverOf(
    estimation,
    prepared.summary,
    loaded.settings,
    resolveName(name, variables, '--what-if names'),
  )
  const { baseline, domain } = lever
  const variable = labelOf(lever)
  const levels = domain?.levels
  const number = levels ? levels.indexOf(written) : written.trim() === '' ? NaN : Number(written)
  if (levels && (number < 0 || sign))
    throw new InputError(`--what-if must set ${variable} to one of its levels: ${abridged(levels, 12)}.`)
  if (!Number.isFinite(number))
    throw new InputError(`--what-if needs a number for ${variable}, not "${written}".`)
  const value = sign === '' ? number : baseline + (sign === '+' ? number : -number)
  if (extrapolates(lever, value))
    warnings.push(
      `${variable} was only observed from ${significant(domain!.min)} to ${significant(domain!.max)}, so the data say nothing of ${significant(value)}.`,
    )
  const shown = (at: number): string | number => (levels ? valueText({ levels }, at) : at)
  return {
    variable,
    from: shown(baseline),
    to: shown(value),
    changes: whatIf(lever, value, fit.effects),
  }
}

import type { Command } from 'commander'
import { prepareFor } from '#shared/analysis/given-model.ts'
import { subjectOf } from '#shared/analysis/subject.ts'
import type { DataSettings } from '#shared/data/columns/settings.ts'
import { InputError } from '#shared/errors.ts'
import { COHEN_LIMIT, suitsCohen } from '#shared/fit/classic/cohen.ts'
import { parseModel } from '#shared/present/formats/model-file.ts'
import { modelWarnings } from '#shared/present/summary.ts'
import { settingsFor } from '#shared/search/options.ts'
import { brokenConstraints } from '#shared/search/setting.ts'
import { outcomesOf } from '#shared/knowledge/knowledge.ts'
import { constraintsText } from '#shared/knowledge/sentence.ts'
import { toGraph } from '#shared/graph/graph.ts'
import { assess } from '#shared/analysis/assessment.ts'
import { counted, fixed } from '#shared/text.ts'
import { analyse, endsOf } from './analyses.ts'
import { addAnalysisFlags, type AnalysisFlags, fitOptionsOf } from './analysis-flags.ts'
import { integerFrom, numberFrom } from './flags.ts'
import { addLoadFlags, type LoadFlags, loadData, noticeText, printWarnings, readParsed } from './load.ts'
import { analysesJson, analysesText } from './print-analyses.ts'
import { dataJson, modelJson } from './model-json.ts'
import { modelText } from './print-model.ts'
import { print, printJson } from './terminal.ts'

type FitFlags = LoadFlags &
  AnalysisFlags & { model: string; equations?: boolean; penalty?: number; json?: boolean }

/** Without a named outcome, a model's last effects stand in, unless they are more than this. */
const MOST_ENDS = 3

export function define(command: Command): void {
  command
    .description('fit and examine a model of your own')
    .requiredOption('--model <file>', 'the model, as JSON, lavaan, DAGitty or Tetrad text')
    .option(
      '--equations',
      'choose an equation for each variable, as a search does; otherwise it is fitted as written',
    )
    .option('--penalty <x>', 'in the score, charge x ln n for a coefficient', numberFrom(0))
    .option('--seed <n>', 'the seed of the bootstrap', integerFrom(), 1)
    .option('--json', 'print JSON')
  addLoadFlags(addAnalysisFlags(command)).action(fitCommand)
}

async function fitCommand(paths: string[], flags: FitFlags): Promise<void> {
  const file = await readParsed(flags.model, parseModel)
  const loaded = await loadData(paths, flags)
  const { source, knowledge } = loaded
  const fitOptions = fitOptionsOf(flags)
  const asked = settingsFor(loaded.settings, { fit: fitOptions })
  const equations = flags.equations ?? file.equations
  const { model, prepared, settings } = prepareFor(file.model, source, asked, knowledge, { equations })
  const data = prepared.summary
  if (flags.estimator === 'cohen1993' && !suitsCohen(toGraph(model)))
    throw new InputError(`${COHEN_LIMIT}. Remove the others, or use --estimator ml.`)
  const named = outcomesOf(knowledge).filter((outcome) => model.variables.includes(outcome))
  const ends = endsOf(model)
  const outcomes = named.length > 0 || ends.length > MOST_ENDS ? named : ends
  const fitted = assess(model, prepared, knowledge, { ...fitOptions, outcomes, penalty: flags.penalty })
  const about = { name: flags.model, data, settings, knowledge, fitOptions, drawn: true }
  const subject = subjectOf(fitted, about)
  const { fit } = subject
  const examined = await analyse({ subject, source, prepared, asked: loaded.settings }, flags)

  const broken = brokenConstraints(model, prepared, knowledge)
  const warnings = [
    ...loaded.notes,
    ...file.notes,
    ...data.notices.map(noticeText),
    ...(broken.length > 0 ? [`The model breaks what is known: ${constraintsText(broken)}.`] : []),
    ...(equations ? [] : unheeded(loaded.settings)),
    ...modelWarnings(subject),
    ...examined.warnings,
  ]
  if (flags.json) {
    const models = [{ ...modelJson(subject), ...analysesJson(examined.analyses) }]
    printJson({ ...dataJson(data, [subject]), n: fit.n, warnings, search: null, models })
  } else
    print(
      [
        `${counted(fit.n, 'row')}, ${counted(data.variables.length, 'variable')}, score ${fixed(subject.score)}`,
        modelText({ ...subject, outcomes }, true),
        ...analysesText(examined.analyses, { ...subject, outcomes }),
      ].join('\n\n'),
    )
  printWarnings(warnings)
}

/** A model that is fitted as written has no equations to overrule. */
function unheeded({ columns, shapes }: DataSettings): string[] {
  const overruled =
    shapes.length > 0 || columns.some(({ family, intercepts }) => (family ?? intercepts) !== undefined)
  return overruled
    ? ['The model is fitted as written, so families, shapes and intercepts need --equations.']
    : []
}

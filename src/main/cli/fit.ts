import type { Command } from 'commander'
import { prepareFor } from '#shared/data/prepare-model.ts'
import { InputError } from '#shared/errors.ts'
import { COHEN_LIMIT, suitsCohen } from '#shared/fit/classic/cohen.ts'
import { parseModel } from '#shared/present/formats/model-file.ts'
import { termsJson } from '#shared/present/formats/written.ts'
import { brokenConstraints } from '#shared/knowledge/check.ts'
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
import { modelJson, modelText } from './print-model.ts'
import { print, printJson } from './terminal.ts'

type FitFlags = LoadFlags & AnalysisFlags & { model: string; penalty?: number; json?: boolean }

/** Without a named outcome, a model's last effects stand in, unless they are more than this. */
const MOST_ENDS = 3

export function define(command: Command): void {
  command
    .description('fit and examine a model of your own')
    .requiredOption('--model <file>', 'the model, as JSON, lavaan, DAGitty or Tetrad text')
    .option('--penalty <x>', 'in the score, charge x ln n for a coefficient', numberFrom(0))
    .option('--seed <n>', 'the seed of the bootstrap', integerFrom(), 1)
    .option('--json', 'print JSON')
  addLoadFlags(addAnalysisFlags(command)).action(fitCommand)
}

async function fitCommand(paths: string[], flags: FitFlags): Promise<void> {
  const file = await readParsed(flags.model, parseModel)
  const loaded = await loadData(paths, flags)
  const { source, settings, knowledge } = loaded
  const { model, prepared } = prepareFor(file.model, source, settings, knowledge)
  const data = prepared.summary
  if (flags.estimator === 'cohen1993' && !suitsCohen(toGraph(model)))
    throw new InputError(`${COHEN_LIMIT}. Remove the others, or use --estimator ml.`)
  const [named, ends] = [outcomesOf(knowledge), endsOf(model)]
  const outcomes = named.length > 0 || ends.length > MOST_ENDS ? named : ends
  const printed = assess(model, prepared, knowledge, {
    ...fitOptionsOf(flags),
    outcomes,
    penalty: flags.penalty,
  })
  const { fit } = printed
  const examined = await analyse({ model, fit, prepared, loaded }, flags)

  const broken = brokenConstraints(model, data, knowledge)
  const warnings = [
    ...loaded.notes,
    ...file.notes,
    ...data.notices.map(noticeText),
    ...(broken.length > 0 ? [`The model breaks what is known: ${constraintsText(broken)}.`] : []),
    ...fit.warnings,
    ...examined.warnings,
  ]
  if (flags.json) {
    const models = [{ ...modelJson(printed, data), ...analysesJson(examined.analyses) }]
    printJson({
      n: fit.n,
      variables: data.variables,
      terms: termsJson(data.terms),
      warnings,
      search: null,
      models,
    })
  } else
    print(
      [
        `${counted(fit.n, 'row')}, ${counted(data.variables.length, 'variable')}, score ${fixed(printed.score)}`,
        modelText(printed, data, { outcomes, full: true, drawn: true }),
        ...analysesText(examined.analyses, fit, data, outcomes),
      ].join('\n\n'),
    )
  printWarnings(warnings)
}

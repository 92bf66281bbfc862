import type { Command } from 'commander'
import { experimentOrLack } from '#shared/analysis/answers/experiment.ts'
import { otherRunsOf } from '#shared/analysis/answers/other-runs.ts'
import { predictRuns } from '#shared/analysis/answers/predict.ts'
import { InputError } from '#shared/errors.ts'
import { predictionSentences } from '#shared/present/answers/advice-text.ts'
import { predictionsTable } from '#shared/present/answers/tables.ts'
import { TABLE_FORMATS } from '#shared/present/formats/table.ts'
import { predictionsJson } from './answers-json.ts'
import { integerFrom } from './flags.ts'
import { addLoadFlags, type Loaded, type LoadFlags, loadData, loadTable, printWarnings } from './load.ts'
import { sameTable, writeOutput } from './outputs.ts'
import { modelTableText } from './print-table.ts'
import { print, printJson } from './terminal.ts'

type PredictFlags = LoadFlags & { runs: string; run?: number; out?: string; force?: boolean; json?: boolean }

const OWN_FLAGS = ['runs', 'run', 'out', 'force', 'json']

export function define(command: Command): void {
  command
    .description(
      'predict other runs from a log or a session (FILE.sewall), and check them where they have results',
    )
    .requiredOption('--runs <file>', 'a table of the settings to predict for')
    .option('--run <n>', 'of a session, the data of this run; those of the latest otherwise', integerFrom(1))
    .option('--out <file.csv>', 'write the predictions')
    .option('--force', 'let them replace a file of another kind')
    .option('--json', 'print JSON')
  addLoadFlags(command).action(predict)
}

async function predict(paths: string[], flags: PredictFlags, command: Command): Promise<void> {
  const isSession = paths.length === 1 && /\.sewall$/i.test(paths[0])
  if (!isSession && flags.run !== undefined)
    throw new InputError('--run picks a run of a session, and these data are no session.')
  const loaded = isSession ? await savedData(paths[0], flags.run, command) : await loadData(paths, flags)
  const experiment = experimentOrLack(loaded.source, loaded.settings, loaded.knowledge)
  if (typeof experiment === 'string') {
    printWarnings([...loaded.notes, ...loaded.proposal])
    throw new InputError(isSession ? experiment : `${experiment} Roles are given with --set and --outcome.`)
  }
  const other = await loadTable(flags.runs)
  const predictions = predictRuns(experiment, otherRunsOf(experiment, other.source, 'The runs to predict'))
  const sentences = predictionSentences(predictions)
  const warnings = [...loaded.notes, ...other.notes, ...loaded.proposal, ...experiment.notes]
  if (flags.out !== undefined) {
    const text = TABLE_FORMATS.csv.write(predictionsTable(predictions))
    await writeOutput(flags.out, text, {
      kind: sameTable('a table of predictions', text),
      others: [...paths, flags.knowledge, flags.runs],
      force: flags.force,
    })
  }
  if (flags.json)
    printJson(
      predictionsJson(
        predictions,
        experiment.outcomes.map(({ name }) => name),
        [...warnings, ...sentences],
      ),
    )
  else
    print(
      [
        ...(flags.out === undefined ? [modelTableText(predictionsTable(predictions))] : []),
        sentences.join('\n'),
      ]
        .filter(Boolean)
        .join('\n\n'),
    )
  printWarnings(warnings)
}

async function savedData(
  path: string,
  id: number | undefined,
  command: Command,
): Promise<Omit<Loaded, 'name'>> {
  const { run, source } = await (await import('../session/record.ts')).readRun(path, id)
  const given = command.options.filter(
    (option) =>
      !OWN_FLAGS.includes(option.attributeName()) &&
      command.getOptionValueSource(option.attributeName()) === 'cli',
  )
  const notes =
    given.length > 0
      ? [
          `A session has its own roles and data settings, so ${given.map(({ long }) => long).join(', ')} changed nothing.`,
        ]
      : []
  const { settings, knowledge } = run.request.data
  return { source: await source(), settings, knowledge, notes, proposal: [] }
}

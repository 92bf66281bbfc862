import type { Command } from 'commander'
import { answersOf } from '#shared/analysis/answers/answers.ts'
import { experimentOrLack } from '#shared/analysis/answers/experiment.ts'
import { InputError } from '#shared/errors.ts'
import { batchFile } from '#shared/present/answers/tables.ts'
import { TABLE_FORMATS } from '#shared/present/formats/table.ts'
import { addAimFlags, type AimFlags, aimsOf, goalColumns, USUAL_BATCH } from './aim-flags.ts'
import { answersJson } from './answers-json.ts'
import { addLoadFlags, type LoadFlags, loadData, loadTable, printWarnings } from './load.ts'
import { sameTable, writeOutput } from './outputs.ts'
import { answersText } from './print-answers.ts'
import { print, printJson } from './terminal.ts'

type AdviseFlags = LoadFlags &
  AimFlags & {
    candidates?: string
    out?: string
    report?: string
    routes: boolean
    statistics?: boolean
    force?: boolean
    json?: boolean
  }

export function define(command: Command): void {
  addAimFlags(command.description('say what each setting does, what to set, and what to run next'))
    .option('--candidates <file>', 'a table of the configurations that can be run')
    .option('--out <file.csv>', 'write the runs to make next')
    .option('--report <file.html>', 'write a report: the answers, and then the diagram')
    .option('--force', 'let those replace a file of another kind')
    .option('--statistics', 'print every effect’s test')
    .option('--no-routes', 'do not search for a diagram')
    .option('--json', 'print JSON')
  addLoadFlags(command).action(advise)
}

async function advise(paths: string[], flags: AdviseFlags): Promise<void> {
  const { out, force } = flags
  const inputs = [...paths, flags.knowledge, flags.candidates]
  if (out !== undefined && flags.next === 0)
    throw new InputError('--out writes the runs to make next, and --next asks for none.')
  const report =
    flags.report === undefined
      ? undefined
      : await (await import('./report.ts')).reportFile(flags.report, { others: [...inputs, out], force })
  const loaded = await loadData(paths, flags, (source) => goalColumns(flags, source))
  const experiment = experimentOrLack(loaded.source, loaded.settings, loaded.knowledge)
  if (typeof experiment === 'string') {
    printWarnings([...loaded.notes, ...loaded.proposal])
    throw new InputError(`${experiment} Roles are given with --set and --outcome.`)
  }
  const aims = aimsOf(
    flags,
    experiment,
    flags.next ?? (out !== undefined || flags.aim === 'diagram' ? USUAL_BATCH : 0),
  )
  const candidates = flags.candidates === undefined ? undefined : await loadTable(flags.candidates)
  const searched =
    report || aims.purpose === 'diagram' || (flags.routes && experiment.measured.length > 0)
      ? await (await import('./best-diagram.ts')).bestDiagram(loaded, aims.seed)
      : undefined
  const answers = answersOf(experiment, aims, {
    candidates: candidates?.source,
    diagram: searched,
    plotted: report !== undefined,
  })

  if (out !== undefined) {
    const text = TABLE_FORMATS.csv.write(batchFile(answers.batch))
    await writeOutput(out, text, {
      kind: sameTable('a batch of runs', text),
      others: [...inputs, flags.report],
      force,
    })
  }
  await report?.write(searched!.subject, loaded.source, searched!.estimation.prepared, {
    dataName: loaded.name,
    search: searched!.search,
    answers,
  })
  const warnings = [...loaded.notes, ...(candidates?.notes ?? []), ...loaded.proposal, ...answers.notes]
  if (flags.json) printJson(answersJson(answers, warnings))
  else print(answersText(answers, flags.statistics === true))
  printWarnings(warnings)
}

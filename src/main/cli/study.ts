import { Argument, type Command, InvalidArgumentError } from 'commander'
import { type MethodName, methodSchema } from '#shared/search/options.ts'
import {
  firstSeeds,
  STUDIES,
  type StudyName,
  studyNameSchema,
} from '#shared/analysis/simulate/studies/catalogue.ts'
import { runStudy, type StudyResult } from '#shared/analysis/simulate/studies/index.ts'
import { extentText, methodTables, PAPERS, summaryTable } from '#shared/analysis/simulate/studies/tables.ts'
import type { TrialProgress } from '#shared/analysis/simulate/trials.ts'
import { listed } from '#shared/text.ts'
import { commaList, integerFrom } from './flags.ts'
import { terminalWork } from './load.ts'
import { tabulationText, trialsText } from './print-table.ts'
import { print, printJson } from './terminal.ts'

interface StudyFlags {
  method?: MethodName[]
  seed: number
  seeds: number
  exact?: boolean
  threads?: number
  json?: boolean
}

export function define(command: Command): void {
  command
    .description('rerun reconstructions of the papers’ experiments, beside their figures')
    .addArgument(new Argument('[studies...]', 'the two papers’ otherwise').choices(studyNameSchema.options))
    .option('--method <a,b>', 'the methods to run, with a closer look at each; all otherwise', methodList)
    .option('--seed <n>', 'the first seed', integerFrom(0, 2 ** 31), 1)
    .option('--seeds <count>', 'average over this many seeds', integerFrom(1, 100), 1)
    .option('--exact', 'give every sample exactly its model’s correlations')
    .option('--threads <n>', 'one for each core otherwise; the result is the same', integerFrom(1, 256))
    .option('--json', 'print JSON')
    .action(run)
}

function methodList(text: string, earlier: MethodName[] = []): MethodName[] {
  const methods = methodSchema.array().min(1).safeParse(commaList(text, earlier)).data
  if (!methods) throw new InvalidArgumentError(`Choose from ${listed(methodSchema.options)}.`)
  return methods
}

async function run(asked: StudyName[], flags: StudyFlags): Promise<void> {
  const { method: methods, exact = false, threads } = flags
  const seeds = firstSeeds(flags.seed, flags.seeds)
  const results: StudyResult[] = []
  for (const study of new Set<StudyName>(asked.length > 0 ? asked : ['four-variables', 'hidden-causes'])) {
    const work = terminalWork<TrialProgress>((progress) => `${STUDIES[study].title}: ${trialsText(progress)}`)
    const result = await runStudy({ study, methods, seeds, exact, threads }, work)
    if (!flags.json) print(`${results.length > 0 ? '\n' : ''}${studyText(result, methods)}`)
    results.push(result)
  }
  const described = results.map((result) => ({
    description: STUDIES[result.study].description,
    ...result,
    paper: PAPERS[result.study],
  }))
  if (flags.json) printJson({ studies: described })
}

function studyText(result: StudyResult, asked: MethodName[] | undefined): string {
  const { title, description, papersMethod } = STUDIES[result.study]
  const closer = result.methods.filter(
    ({ method }) => asked ?? (method === papersMethod || method === 'auto'),
  )
  const tables = [
    { ...summaryTable(result), note: extentText(result) },
    ...closer.flatMap((figures) => methodTables(result, figures)),
  ]
  return [`${title}\n${description}`, ...tables.map(tabulationText)].join('\n\n')
}

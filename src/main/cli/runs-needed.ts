import { type Command, Option } from 'commander'
import { methodSchema, type SearchOptions, searchOptionsSchema } from '#shared/search/options.ts'
import { planSchema, recoveryTable, recoveryText } from '#shared/analysis/simulate/recovery-curves.ts'
import { runsNeeded } from '#shared/analysis/simulate/runs-needed.ts'
import { InputError } from '#shared/errors.ts'
import { modelOnData } from './fitted-model.ts'
import { integerFrom, numberFrom, wholeNumbers } from './flags.ts'
import { addLoadFlags, type LoadFlags, terminalWork } from './load.ts'
import { tabulationText, trialsText } from './print-table.ts'
import { print, printJson } from './terminal.ts'

type RunsFlags = LoadFlags &
  Pick<SearchOptions, 'method' | 'penalty' | 'seed' | 'threads'> & {
    model?: string
    equations?: boolean
    sizes?: number[]
    trials: number
    json?: boolean
  }

export function define(command: Command): void {
  const plan = planSchema.parse({})
  command
    .description('how often a search recovers each arc of a fitted model, as the number of runs grows')
    .option('--model <file>', 'the model to take as true; the best one that a search finds otherwise')
    .option(
      '--equations',
      'choose equations for the arcs of a model file, which is otherwise taken as written',
    )
    .option('--sizes <a,b>', `the numbers of runs to try (default: ${plan.sizes})`, wholeNumbers)
    .option('--trials <n>', 'simulated logs of each size', integerFrom(1, 10_000), plan.trials)
    .addOption(
      new Option('--method <name>', 'how to search them').choices(methodSchema.options).default('auto'),
    )
    .option('--penalty <x>', 'as for sewall search', numberFrom(0))
    .option('--seed <n>', 'the seed of the logs', integerFrom(), 1)
    .option('--threads <n>', 'one for each core otherwise; the result is the same', integerFrom(1, 256))
    .option('--json', 'print JSON')
  addLoadFlags(command).action(run)
}

async function run(paths: string[], flags: RunsFlags): Promise<void> {
  const { method, penalty, seed, threads, trials } = flags
  const plan = planSchema.safeParse({ sizes: flags.sizes, trials }).data
  if (!plan) throw new InputError('--sizes takes up to 30 whole numbers of 5 or more, such as 50,100,200.')
  const options = searchOptionsSchema.parse({ method, penalty, seed, threads })
  const { model, prepared, knowledge } = await modelOnData(paths, flags, options)
  const result = await runsNeeded(model, prepared, { knowledge, options }, plan, terminalWork(trialsText))
  if (flags.json) printJson(result)
  else print(`${recoveryText(result)}\n\n${tabulationText(recoveryTable(result))}`)
}

import { type Command, Option } from 'commander'
import { InputError } from '#shared/errors.ts'
import { parseModel } from '#shared/present/formats/model-file.ts'
import { searchOptionsSchema } from '#shared/search/options.ts'
import { noiseSchema } from '#shared/analysis/simulate/draw.ts'
import {
  type RandomModel,
  randomModelSchema,
  type Sampling,
  samplingSchema,
  SIMULATION_LIMITS,
  type Weights,
  weightsSchema,
} from '#shared/analysis/simulate/request.ts'
import { type Blueprint, blueprintOf, simulate } from '#shared/analysis/simulate/simulation.ts'
import { finalEffects } from '#shared/analysis/simulate/structure.ts'
import { counted } from '#shared/text.ts'
import { modelOnData } from './fitted-model.ts'
import { commaList, integerFrom, numberFrom } from './flags.ts'
import { addLoadFlags, type LoadFlags, printWarnings, readParsed } from './load.ts'
import { checkOutput, writeOutput } from './outputs.ts'
import { headerOfTruth, simulatedLog, TRUTH } from './simulated-kinds.ts'
import { csvPieces } from './source-text.ts'
import { warn, writePieces } from './terminal.ts'

type SimulateFlags = LoadFlags &
  Sampling &
  Partial<RandomModel> & {
    model?: string
    equations?: boolean
    weights?: Weights | 'fitted'
    hide?: string[]
    out?: string
    truth?: string
    force?: boolean
  }

export function define(command: Command): void {
  const sampling = samplingSchema.parse({})
  const random = randomModelSchema.parse({})
  const most = SIMULATION_LIMITS.variables
  command
    .description('draw a log from a random model, a model file, or a model fitted to data')
    .option('--model <file>', 'the model; with data and no model, the best one that a search finds')
    .option(
      '--equations',
      'choose equations for the arcs of a model file, which is otherwise taken as written',
    )
    .option(
      '--variables <n>',
      `of a random model, the outcome Y among them (default: ${random.variables})`,
      integerFrom(2, most),
    )
    .option(
      '--degree <d>',
      `its mean number of arcs at a variable (default: ${random.degree})`,
      numberFrom(0),
    )
    .option('--hidden-causes <n>', 'its unmeasured common causes', integerFrom(0, most))
    .option('--hide <a,b>', 'variables of the model to leave unmeasured', commaList)
    .addOption(
      new Option(
        '--weights <kind>',
        'fitted with data, and within the 1993 appendix’s bounds otherwise',
      ).choices(['fitted', ...weightsSchema.options]),
    )
    .option('--rows <n>', 'how many rows to draw', integerFrom(3), sampling.rows)
    .addOption(
      new Option('--noise <kind>', 'the residuals’ distribution')
        .choices(noiseSchema.options)
        .default(sampling.noise),
    )
    .option('--exact', 'give the sample exactly the model’s correlations', false)
    .option('--seed <n>', 'the seed of the model and the rows', integerFrom(), sampling.seed)
    .option('--out <file.csv>', 'where to write the log; standard output otherwise')
    .option('--truth <file.json>', 'where to write the true model, for sewall score')
    .option('--force', 'replace files that are not earlier outputs of this command')
  addLoadFlags(command).action(run)
  command.registeredArguments[0].argOptional()
}

async function run(paths: string[], flags: SimulateFlags): Promise<void> {
  const { out, force } = flags
  const inputs = [...paths, flags.model, flags.knowledge]
  const { table, truth, outcomes, population, hidden } = simulate(await blueprintFrom(paths, flags), flags)
  const [header, rows] = csvPieces(table)
  // A log that is drawn from data has the columns of the user's real logs, so those prove nothing.
  const headers = paths.length === 0 ? [header.trimEnd(), headerOfTruth(flags.truth)] : []
  const logRules = { kind: simulatedLog(header + rows, headers), others: [...inputs, flags.truth], force }
  if (out !== undefined) await checkOutput(out, logRules)
  if (flags.truth !== undefined) {
    const text = `${JSON.stringify({ ...truth, outcomes, hidden, population }, undefined, 2)}\n`
    await writeOutput(flags.truth, text, { kind: TRUTH, others: inputs, force })
  }
  if (out === undefined) return writePieces(csvPieces(table))
  await writeOutput(out, Buffer.concat(Array.from(csvPieces(table), (piece) => Buffer.from(piece))), logRules)
  warn(
    `Wrote ${counted(table.rows, 'simulated row')} of ${counted(table.columns.length, 'variable')} to ${out}.`,
  )
}

async function blueprintFrom(paths: string[], flags: SimulateFlags): Promise<Blueprint> {
  const {
    variables,
    degree,
    hiddenCauses,
    hide = [],
    weights = paths.length > 0 ? 'fitted' : 'appendix',
  } = flags
  const isRandom = paths.length === 0 && flags.model === undefined
  if (!isRandom && [variables, degree, hiddenCauses].some((value) => value !== undefined))
    throw new InputError(
      '--variables, --degree and --hidden-causes describe a random model. Leave them out, or leave out the data and --model.',
    )
  if (paths.length > 0) {
    const { model, prepared, knowledge } = await modelOnData(paths, flags, searchOptionsSchema.parse({}))
    return blueprintOf(model, prepared, knowledge, weights, hide)
  }
  if (weights === 'fitted')
    throw new InputError('Fitted weights need data. Name a data file, or choose other --weights.')
  if (flags.knowledge !== undefined)
    throw new InputError('--knowledge needs data. Name a data file, or leave it out.')
  if (flags.model === undefined) {
    if (flags.hide ?? flags.outcome)
      throw new InputError(
        '--hide and --outcome need a --model. A random model has the outcome Y, and takes --hidden-causes.',
      )
    return { kind: 'random', weights, ...randomModelSchema.parse({ variables, degree, hiddenCauses }) }
  }
  const { model, notes } = await readParsed(flags.model, parseModel)
  printWarnings(notes)
  return { kind: 'drawn', weights, model, outcomes: flags.outcome ?? finalEffects(model), hidden: hide }
}

import { type Command, InvalidArgumentError, Option } from 'commander'
import { numberIn } from '#shared/data/source/typed.ts'
import { InputError } from '#shared/errors.ts'
import {
  type BestFirstOptions,
  MOST_MODELS,
  MOST_WEIGHT,
  presetSchema,
  weightSchema,
} from '#shared/search/papers/best-first/options.ts'
import type { MethodName } from '#shared/search/options.ts'
import { integerFrom, numberFrom } from './flags.ts'

type Weights = BestFirstOptions['weights']

export interface BestFirstFlags extends Partial<Omit<BestFirstOptions, 'weights'>> {
  method: MethodName
  weight?: Weights
}

export function addBestFirstFlags(command: Command): void {
  const options = [
    new Option('--preset <name>', 'the kind of model to favour; layered otherwise').choices(
      presetSchema.options,
    ),
    new Option(
      '--weight <name=x>',
      `set one weight; repeat for more. Names: ${weightSchema.options.join(', ')}`,
    ).argParser(withWeight),
    new Option('--acceptable <x>', 'stop at the first model with this evaluation').argParser(
      numberFrom(-Infinity),
    ),
    new Option('--patience <n>', 'stop after this many models without a gain').argParser(integerFrom(1)),
    new Option('--least-gain <x>', 'a smaller gain does not count (default: 0.0001)').argParser(
      numberFrom(0),
    ),
    new Option('--max-models <n>', 'stop after this many models (default: 100000)').argParser(
      integerFrom(1, MOST_MODELS),
    ),
  ]
  for (const option of options) command.addOption(option.helpGroup('Best-first:'))
}

export function bestFirstOptionsOf(flags: BestFirstFlags): Partial<BestFirstOptions> {
  const { preset, weight: weights, acceptable, patience, leastGain, maxModels } = flags
  const options = { preset, weights, acceptable, patience, leastGain, maxModels }
  if (flags.method !== 'best-first' && Object.values(options).some((value) => value !== undefined))
    throw new InputError(
      '--preset, --weight, --acceptable, --patience, --least-gain and --max-models are settings of best-first. ' +
        'Add --method best-first, or leave them out.',
    )
  return options
}

function withWeight(text: string, weights: Weights | undefined): Weights {
  const [, name, written = ''] = /^([^=]*)=(.+)$/.exec(text) ?? []
  const known = weightSchema.safeParse(name)
  const value = numberIn(written)
  if (!known.success || !(Math.abs(value) <= MOST_WEIGHT))
    throw new InvalidArgumentError(
      `Give NAME=NUMBER, with a number from -${MOST_WEIGHT} to ${MOST_WEIGHT} and one of: ${weightSchema.options.join(', ')}.`,
    )
  return { ...weights, [known.data]: value }
}

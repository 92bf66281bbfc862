import { type Command, InvalidArgumentError, Option } from 'commander'
import type { Format, ReadOptions } from '#shared/data/columns/reading.ts'
import { typedNumbers } from '#shared/data/source/typed.ts'
import { accepted, integerFrom, repeated } from './flags.ts'

export interface ReadFlags extends Omit<ReadOptions, 'format' | 'missingCodes' | 'types'> {
  inputFormat?: Format
  na?: string[]
  text?: string[]
  number?: string[]
}

const FORMATS: Format[] = ['delimited', 'matrix', 'json', 'jsonl', 'pairs', 'workbook', 'parquet']
const DELIMITERS = new Map(
  Object.entries({ comma: ',', semicolon: ';', tab: '\t', '\\t': '\t', bar: '|', space: ' ', spaces: ' ' }),
)

function delimiter(text: string): string {
  const character = DELIMITERS.get(text) ?? text
  if (character.length !== 1 || /["\r\n]/.test(character))
    throw new InvalidArgumentError('Give comma, semicolon, tab, bar, space or one character.')
  return character
}

function deviations(text: string): number[] {
  const values = accepted(typedNumbers(text))
  if (!values.every((value) => value > 0))
    throw new InvalidArgumentError('Give numbers above 0, such as 1.2,0.8,15.')
  return values
}

export function addReadFlags(command: Command): Command {
  const options = [
    new Option('--input-format <format>', 'the kind of file').choices(FORMATS),
    new Option('--sheet <name>', 'the sheet of a workbook'),
    new Option('--encoding <name>', 'of text without a byte-order mark, such as utf-8 or windows-1252'),
    new Option('--delimiter <name>', 'comma, semicolon, tab, bar, space or a character').argParser(delimiter),
    new Option('--no-quotes', 'read double quotes as ordinary characters'),
    new Option('--decimal <mark>', 'the decimal mark').choices(['point', 'comma']),
    new Option('--header-line <n>', 'the line of the column names; 0 for none').argParser(integerFrom(0)),
    new Option('--data-line <n>', 'the first line of data').argParser(integerFrom(1)),
    new Option('--keep-totals', 'keep rows such as Total or Mean at the end'),
    new Option('--keep-codes', 'keep numbers such as -99 that look like missing codes'),
    new Option('--na <code>', 'a cell to read as missing in every column; repeatable').argParser(repeated),
    new Option('--text <column>', 'read a column as text; repeatable').argParser(repeated),
    new Option('--number <column>', 'read a column as numbers; repeatable').argParser(repeated),
    new Option('--n <cases>', 'the sample size of a published matrix').argParser(integerFrom(3)),
    new Option('--sd <list>', 'the standard deviations of published correlations').argParser(deviations),
  ]
  for (const option of options) command.addOption(option.helpGroup('Reading (each is guessed unless given):'))
  return command
}

export function readOptionsOf(flags: ReadFlags): ReadOptions {
  const { sheet, encoding, delimiter, quotes, decimal, headerLine, dataLine, keepTotals, n, sd } = flags
  const types = (['text', 'number'] as const).flatMap((type) =>
    (flags[type] ?? []).map((column) => ({ column, type })),
  )
  const renamed = { format: flags.inputFormat, missingCodes: flags.na, keepCodes: flags.keepCodes, types }
  return { ...renamed, sheet, encoding, delimiter, quotes, decimal, headerLine, dataLine, keepTotals, n, sd }
}

/** The text by which a benchmark tool calls each row, taken apart. */
import type { Column } from '../source/source.ts'
import type { Tool } from './tools.ts'

export interface Label {
  /** The settings that it spells, by the names of the columns that they become. */
  settings: [name: string, value: string | number][]
  /** The row is no run: it sums up other rows, or reports something else than the result. */
  aside?: boolean
}

type Reader = (texts: readonly string[], settings: readonly Column[]) => Label[]

const RUN_OPTION = /^((real|process|manual)_time|(min_time|min_warmup_time|iterations|repeats):.*)$/

/** Google Benchmark's "BM_sort/8/threads:4", and its rows "…_mean", "…_stddev" and "…_BigO". */
const readArguments: Reader = (texts) => {
  const all = new Set(texts)
  return texts.map((text) => {
    const [, stem, ending] = /^(.*)_([^_/]+)$/.exec(text) ?? []
    const sumsUp = all.has(`${stem}_mean`) && all.has(`${stem}_stddev`)
    // Where only the aggregates were reported, the means stand for the runs.
    if (sumsUp ? ending !== 'mean' || all.has(stem) : ending === 'BigO' || ending === 'RMS')
      return { settings: [], aside: true }
    const family: string[] = []
    const numbers: Label['settings'] = []
    for (const piece of (sumsUp ? stem : text).split('/').filter((each) => !RUN_OPTION.test(each))) {
      const [, name = `arg ${numbers.length + 1}`, value] = /^(?:([^:]+):)?(-?\d+)$/.exec(piece) ?? []
      if (value === undefined) family.push(piece)
      else numbers.push([name, Number(value)])
    }
    return { settings: [['benchmark', family.join('/')], ...numbers] }
  })
}

/** Among more of a parameter's values, a command is not searched for each. */
const MOST_VALUES = 1000

/** A number that stands alone in a command, with the word before it. */
const ARGUMENT = /(?:(\p{L}[\p{L}-]*)[ =])?(?<![\w.])(\d+(?:\.\d+)?)(?![\w.])/gu

function readNumbers(command: string): Label {
  const numbers = new Map<string, number>()
  const program = command.replace(ARGUMENT, (found: string, word: string | undefined, digits: string) => {
    numbers.set(word && !numbers.has(word) ? word : `arg ${numbers.size + 1}`, Number(digits))
    return `${found.slice(0, -digits.length)}…`
  })
  return { settings: [['program', program], ...numbers] }
}

/**
 * hyperfine writes each command with its parameters filled in. What is left without them tells the programs apart.
 * Where the export does not list them, they are the command's numbers.
 */
const readCommand: Reader = (texts, settings) => {
  if (settings.length === 0) return texts.map(readNumbers)
  const words = new Set(settings.flatMap((column) => (column.type === 'text' ? column.levels : [])))
  const numbers = new Set(settings.flatMap((column) => (column.type === 'number' ? [...column.values] : [])))
  const longestFirst = [...words].slice(0, MOST_VALUES).sort((one, other) => other.length - one.length)
  return texts.map((text) => {
    const program = longestFirst
      .reduce((rest, word) => rest.replaceAll(word, '…'), text)
      .replace(/\d+(\.\d+)?/g, (digits) => (numbers.has(Number(digits)) ? '…' : digits))
    return { settings: [['program', program]] }
  })
}

export const LABEL_READERS: Record<NonNullable<Tool['label']>['form'], Reader> = {
  arguments: readArguments,
  command: readCommand,
  // pytest's "test_sort[10-quick]".
  test: (texts) => texts.map((text) => ({ settings: [['test', text.replace(/\[.*/s, '')]] })),
  // JMH's "Sort.run:gc.alloc.rate" and "Sort.run:p0.99".
  secondary: (texts) => texts.map((text) => ({ settings: [], aside: text.includes(':') })),
}

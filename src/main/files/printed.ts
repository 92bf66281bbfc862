/** Tables that programs print for the eye, and how their lines become delimited ones. */

import { InputError } from '#shared/errors.ts'

interface Printed {
  /** It fits the first lines. */
  mark: RegExp
  /** Takes whole lines, and gives as many. */
  rewrite(lines: string): string
}

const LENGTH_OF_START = 12_000
const TIME = String.raw`([\d.e+]+ [mun]?s)`
const BENCHMARK_HEADER = /^Benchmark +Time +CPU +Iterations\b.*$/m
const BENCHMARK_ROW = new RegExp(String.raw`^(\S.{0,999}?)(?<! ) +${TIME} +${TIME} +(\d+) *`, 'gm')

const PRINTED: Printed[] = [
  {
    // Drawn with box characters, as by DuckDB, Polars, Rich and tabulate.
    mark: /^ *[┌┏╭╒╔][─━═]+[┬┳╤╦]/m,
    rewrite: (lines) =>
      lines
        .replace(/^ *[┌┏╭╒╔├┡┣╞╠╟└┗╰╘╚].*$/gm, '')
        // The dots that stand for rows that were not printed become a line of text, which is reported.
        .replace(/^[ │]+[·…][ │┆·…]*$/gm, '…')
        .replace(/^ *[│┃║]|[│┃║] *$/gm, '')
        .replace(/[│┃┆║]/g, '|'),
  },
  {
    // JMH puts a sign between its columns Score and Error, which a console may have turned into a question mark.
    mark: /^Benchmark .{0,999} Mode +Cnt +Score +Error +Units *$/m,
    rewrite: (lines) => lines.replace(/(?<= )[±?](?= )/g, ' '),
  },
  {
    // Google Benchmark's console, under the names of its own CSV.
    mark: BENCHMARK_HEADER,
    rewrite: (lines) =>
      lines
        .replace(new RegExp(BENCHMARK_HEADER, 'gm'), 'name\treal_time\tcpu_time\titerations\tlabel')
        .replace(BENCHMARK_ROW, '$1\t$2\t$3\t$4\t'),
  },
]

/** What makes delimited lines of a text that starts so, if they are not. */
export function rewriterOf(text: string): Printed['rewrite'] | undefined {
  const start = text.slice(0, LENGTH_OF_START)
  if (/^"?\[run number\]"?[,;\t]"?\d/m.test(start))
    throw new InputError(
      'It is the spreadsheet output of NetLogo’s BehaviorSpace, with a column for each run. Choose its table output instead.',
    )
  return PRINTED.find(({ mark }) => mark.test(start))?.rewrite
}

export async function* rewritten(
  blocks: AsyncIterable<string>,
  rewrite: Printed['rewrite'],
): AsyncGenerator<string> {
  for await (const block of blocks) yield rewrite(block)
}

import type { Source } from '#shared/data/source.ts'
import { InputError } from '#shared/errors.ts'
import { looksLikeMatrix, matrixCells } from '#shared/formats/matrix-cells.ts'
import { type Dialect, findDialect, splitRows } from './dialect.ts'
import { Grid } from './grid.ts'
import type { ReadJob } from './job.ts'
import { checkLimit } from './limits.ts'
import { readMatrix } from './matrix.ts'
import { Scanner } from './scan.ts'
import { type Contents, lineBlocks, peekText, wholeText } from './stream.ts'

/** The guesses rest on the first lines: at least the fewest, and more while they are short. */
const SAMPLE = { fewestLines: 6, mostLines: 120, characters: 12_000 }

function sampleOf(text: string, fewestLines: number): string {
  let end = 0
  let size = 0
  for (let line = 0; line < fewestLines || (line < SAMPLE.mostLines && size < SAMPLE.characters); line++) {
    const next = text.indexOf('\n', end) + 1
    if (next === 0) return `${text}\n`
    if (text[end] === '#') line--
    else size += next - end
    end = next
  }
  return text.slice(0, end)
}

function linesIn(text: string): number {
  let count = 1
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++
  return count
}

/** Adds rows that may hold quotes, and returns the start of one that goes on in the next block. */
function addQuoted(text: string, dialect: Dialect, grid: Grid): string {
  const { rows, rest, malformed } = splitRows(text, dialect)
  for (const cells of rows.slice(0, malformed)) {
    grid.add(cells)
    for (const cell of cells) if (cell.includes('\n')) grid.line += cell.split('\n').length - 1
  }
  if (malformed !== undefined) throw quoteError(grid.line, 'has text after a closing quote')
  checkLimit('lineSize', rest.length)
  return rest
}

function quoteError(line: number, fault: string): InputError {
  return new InputError(
    `Line ${line} ${fault}. Mend it, or read quotes as ordinary characters (--no-quotes).`,
  )
}

export async function readDelimited(
  pieces: AsyncIterable<string>,
  contents: Contents,
  job: ReadJob,
): Promise<Source> {
  const { options, understood } = job
  const { first, all } = await peekText(lineBlocks(pieces))
  const sample = sampleOf(first, (options.dataLine ?? options.headerLine ?? 0) + SAMPLE.fewestLines)
  if (
    options.format === 'matrix' ||
    (!options.format && looksLikeMatrix(matrixCells(sample, options.delimiter)))
  )
    return readMatrix(matrixCells(await wholeText(all, 'document'), options.delimiter), job)

  const dialect = findDialect(sample, options)
  Object.assign(understood, { format: 'delimited', delimiter: dialect.delimiter, quotes: dialect.quotes })
  // A name that runs over several lines leaves empty ones behind, so that rows keep their line numbers.
  const start = splitRows(sample, dialect).rows.flatMap((cells) => [
    cells,
    ...Array.from(cells.join('').matchAll(/\n/g), () => []),
  ])
  const grid = new Grid(
    start.length ? start : splitRows(sample, { ...dialect, quotes: false }).rows,
    job,
    dialect.delimiter,
  )
  const scanner = new Scanner(grid, dialect)
  const growth = job.preview ? 1 : Math.max(1, (1.03 * contents.size) / first.length)
  grid.table.expect(linesIn(first) * growth)
  let open = ''
  for await (const block of all) {
    job.partial = job.preview && grid.table.rows > 0
    if (job.partial) break
    const text = block.endsWith('\n') ? block : `${block}\n`
    const quoted = open ? open + text : scanner.scan(text)
    open = quoted && addQuoted(quoted, dialect, grid)
    job.progress(grid.table.rows, contents.done())
  }
  if (open && !job.partial) {
    if (open.trim().includes('\n')) throw quoteError(grid.line, 'opens a quote that is never closed')
    grid.cutShort(grid.line, open.trim())
  }
  return grid.finish()
}

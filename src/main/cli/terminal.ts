/** Results go to standard output; progress and warnings go to standard error. */
import { once } from 'node:events'
import { fstatSync, writeFileSync } from 'node:fs'
import { messageOf } from '#shared/errors.ts'
import { explained } from '../session/faults.ts'

let outputOpen = true

function outputFailure(error: unknown): unknown {
  return explained(error, '', 'The output')
}

/** A reader such as `head` may close a pipe early. The command goes on, since it may have files to write. */
export function watchStreams(): void {
  process.stderr.on('error', () => {})
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (outputOpen && error.code !== 'EPIPE') {
      warn(`error: ${messageOf(outputFailure(error))}`)
      process.exitCode = 2
    }
    outputOpen = false
  })
}

export function writeOut(text: string): void {
  try {
    // Node's stream for a file takes a short write, as on a disk that fills up, for a whole one.
    if (fstatSync(process.stdout.fd).isFile()) writeFileSync(process.stdout.fd, text)
    else if (outputOpen) process.stdout.write(text)
  } catch (error) {
    throw outputFailure(error)
  }
}

/** For a text that is too long to hold: each piece is made when the reader is ready for it. */
export async function writePieces(pieces: Iterable<string>): Promise<void> {
  for (const piece of pieces) {
    writeOut(piece)
    if (outputOpen && process.stdout.writableNeedDrain) await once(process.stdout, 'drain').catch(() => {})
    if (!outputOpen) return
  }
}

/** Names come from users' files, so their control characters must not reach the terminal. */
function plain(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD')
}

let progressShownAt = 0

function clearProgress(): void {
  if (progressShownAt > 0) process.stderr.write('\r\u001B[K')
  progressShownAt = 0
}

export function print(text: string): void {
  clearProgress()
  writeOut(`${plain(text)}\n`)
}

export function printJson(value: unknown): void {
  clearProgress()
  writeOut(`${JSON.stringify(value, undefined, process.stdout.isTTY ? 2 : undefined)}\n`)
}

export function warn(text: string): void {
  clearProgress()
  process.stderr.write(`${plain(text)}\n`)
}

const PROGRESS_INTERVAL_MS = 100

/** One line that rewrites itself, on a terminal only. */
export function showProgress(text: string): void {
  if (!process.stderr.isTTY || performance.now() - progressShownAt < PROGRESS_INTERVAL_MS) return
  progressShownAt = performance.now()
  process.stderr.write(`\r\u001B[K${plain(text).slice(0, process.stderr.columns - 1)}`)
}

/** Columns padded to one width. `align` has an "l" or an "r" for each; its last letter holds for the rest. */
export function textTable(
  rows: readonly (readonly string[])[],
  align: string = 'lr',
  indent: string = '  ',
): string {
  const widths: number[] = []
  for (const row of rows)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)))
  const pad = (cell: string, column: number): string =>
    (align[column] ?? align.at(-1)) === 'r' ? cell.padStart(widths[column]) : cell.padEnd(widths[column])
  return rows.map((row) => (indent + row.map(pad).join('  ')).trimEnd()).join('\n')
}

/** A title over a table, or over `none` where it has no rows. */
export function titledTable(
  title: string,
  header: string[],
  rows: string[][],
  align: string = 'lr',
  none: string = 'None.',
): string {
  return `${title}\n\n${rows.length > 0 ? textTable([header, ...rows], align) : `  ${none}`}`
}

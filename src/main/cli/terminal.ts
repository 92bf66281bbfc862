/** Results go to standard output; progress and warnings go to standard error. */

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
  process.stdout.write(`${plain(text)}\n`)
}

export function printJson(value: unknown): void {
  clearProgress()
  process.stdout.write(`${JSON.stringify(value, undefined, process.stdout.isTTY ? 2 : undefined)}\n`)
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

import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'

/** A file `NAME.bench.ts` in this folder is a section: it exports `title` and `run`. */
export interface Section {
  title: string
  run(bench: Bench): void | Promise<void>
}

export interface Bound {
  atMost?: number
  atLeast?: number
  /** Printed after the numbers, such as "s", "MB" or "×". */
  unit?: string
}

export interface Timed {
  stdout: string
  /** From start to exit, by the clock. */
  seconds: number
  cpuSeconds: number
  peakMegabytes: number
}

export const CLI = resolve(import.meta.dirname, '../../out/main/cli.js')

/** What a section measures and prints with. */
export class Bench {
  /** `--full`: every problem and seed. Otherwise a section should take well under a minute. */
  readonly full: boolean
  /** For scratch files; removed at the end. */
  readonly folder: string
  readonly verdicts: { what: string; met: boolean | undefined }[] = []

  constructor(full: boolean, folder: string) {
    this.full = full
    this.folder = folder
  }

  target(what: string, value: number, { atMost = Infinity, atLeast = -Infinity, unit = '' }: Bound): void {
    const met = value <= atMost && value >= atLeast
    const withUnit = (number: number) => `${figure(number)}${/^[×%]?$/.test(unit) ? '' : ' '}${unit}`
    const bounds = [
      ...(atLeast > -Infinity ? [`at least ${withUnit(atLeast)}`] : []),
      ...(atMost < Infinity ? [`at most ${withUnit(atMost)}`] : []),
    ]
    this.verdicts.push({ what, met })
    console.log(`- ${met ? 'met' : 'MISSED'}: ${what}: ${withUnit(value)} (target: ${bounds.join(' and ')})`)
  }

  /** A target that could not be measured here, and why. */
  unmeasured(what: string, reason: string): void {
    this.verdicts.push({ what, met: undefined })
    console.log(`- NOT MEASURED: ${what}: ${reason}`)
  }

  note(text: string): void {
    console.log(`- ${text}`)
  }

  /** Prints Markdown, ready for docs/benchmarks.md. */
  table(header: string[], rows: (string | number | undefined)[][]): void {
    const cells = [header, ...rows].map((row) =>
      row.map((cell) => (typeof cell === 'number' ? figure(cell) : (cell ?? ''))),
    )
    const widths = header.map((_, column) => Math.max(3, ...cells.map((row) => row[column].length)))
    const lines = [cells[0], widths.map((width) => '-'.repeat(width)), ...cells.slice(1)].map(
      (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`,
    )
    console.log(`\n${lines.join('\n')}\n`)
  }

  /** Runs a whole process under GNU time, and throws if it fails. */
  process(command: string, args: string[]): Timed {
    const usageFile = join(this.folder, 'usage.txt')
    const start = performance.now()
    const { status, stdout, stderr, error } = spawnSync(
      'time',
      ['-f', '%U %S %M', '-o', usageFile, command, ...args],
      { encoding: 'utf8', maxBuffer: 2 ** 30 },
    )
    const seconds = (performance.now() - start) / 1000
    if (error) throw new Error(`The benchmarks need GNU time on the PATH: ${error.message}`)
    if (status !== 0) throw new Error(`${command} ${args.join(' ')} exited with ${status}:\n${stderr}`)
    const [user, system, kilobytes] = readFileSync(usageFile, 'utf8').split(' ').map(Number)
    return { stdout, seconds, cpuSeconds: user + system, peakMegabytes: kilobytes / 1024 }
  }

  /** Runs the built command line. */
  sewall(args: string[]): Timed {
    return this.process(process.execPath, [CLI, ...args])
  }
}

/** Whether `Rscript` is on the PATH and has these packages. */
export function hasR(...packages: string[]): boolean {
  return spawnSync('Rscript', ['-e', packages.map((name) => `library(${name})`).join(';')]).status === 0
}

/** The median time of `work`, in seconds. */
export async function medianSeconds(work: () => unknown, repeats: number = 5): Promise<number> {
  const times: number[] = []
  for (let repeat = 0; repeat < repeats; repeat++) {
    const start = performance.now()
    await work()
    times.push((performance.now() - start) / 1000)
  }
  return median(times)
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length
}

/** Three significant digits, or the nearest whole number. */
export function figure(value: number): string {
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 }
  return (Math.abs(value) < 1e-12 ? 0 : value).toLocaleString('en-US', digits)
}

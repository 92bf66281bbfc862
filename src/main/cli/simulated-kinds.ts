/** How an earlier output of `sewall simulate` is told from a real log or model. */
import { readFileSync, statSync } from 'node:fs'
import { modelSchema } from '#shared/graph/model.ts'
import type { OutputKind } from './outputs.ts'

/** A drawn number has 15 to 17 digits, and seldom fewer. No column of a real log's settings has this many. */
const DRAWN = /^-?[\d.]{11,}(e[-+]\d+)?$/
const ROWS_SEEN = 3

export const TRUTH: OutputKind = {
  name: 'a true model',
  recognises: (start) => /^\{\n  "variables": \[\n[^]*\n  "hidden": \[/.test(start),
}

/** The header of the log that the true model in this file was written with, if it holds one. */
export function headerOfTruth(path: string | undefined): string | undefined {
  try {
    // A device, such as /dev/stdout, must not be read.
    if (path === undefined || !statSync(path).isFile()) return undefined
    return modelSchema.parse(JSON.parse(readFileSync(path, 'utf8'))).variables.join()
  } catch {
    return undefined
  }
}

/**
 * CSV has no place for a mark. An earlier log either begins as `next` does, or has only drawn numbers under one of
 * `headers`.
 */
export function simulatedLog(next: string, headers: readonly (string | undefined)[]): OutputKind {
  const firstLines = (text: string): string[] => text.split('\n', 1 + ROWS_SEEN)
  return {
    name: 'a simulated log',
    recognises(start) {
      const [names, ...rows] = firstLines(start)
      const drawn =
        rows.length === ROWS_SEEN && rows.every((row) => row.split(',').every((cell) => DRAWN.test(cell)))
      return (drawn && headers.includes(names)) || firstLines(start).join() === firstLines(next).join()
    },
  }
}

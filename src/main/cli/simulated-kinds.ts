/** How an earlier output of `sewall simulate` is told from a real log or model. */
import type { OutputKind } from './outputs.ts'

const RANDOM_NAMES = /^(X\d+,)+Y$/
/** A drawn number has 15 to 17 digits, and seldom fewer. No column of a real log's settings has this many. */
const DRAWN = /^-?[\d.]{11,}(e[-+]\d+)?$/
const ROWS_SEEN = 3

export const TRUTH: OutputKind = {
  name: 'a true model',
  recognises: (start) => /^\{\n  "variables": \[\n[^]*\n  "hidden": \[/.test(start),
}

/**
 * CSV has no place for a mark, so an earlier log is known by its names, which are a random model's or those of
 * `header`, and by having only drawn numbers.
 */
export function simulatedLog(header?: string): OutputKind {
  return {
    name: 'a simulated log',
    recognises(start) {
      const [names, ...rows] = start.split('\n', 1 + ROWS_SEEN)
      return (
        (RANDOM_NAMES.test(names) || names === header) &&
        rows.length === ROWS_SEEN &&
        rows.every((row) => row.split(',').every((cell) => DRAWN.test(cell)))
      )
    },
  }
}

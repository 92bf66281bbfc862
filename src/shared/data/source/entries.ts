/** A column's distinct texts as numerals, and the one unit that they are converted to. */

import { listed } from '../../text.ts'
import { clockReader } from './durations.ts'
import { commonUnit, type Conversion, type Tally } from './measures.ts'
import {
  type DecimalMark,
  durationOf,
  isMissingCode,
  markOf,
  type Numeral,
  parseNumeral,
} from './numerals.ts'
import type { Cells } from './raw.ts'

/** One distinct text of a column. */
export interface Entry {
  text: string
  count: number
  missing: boolean
  numeral?: Numeral
}

/** The plain numbers apart from the zeros, which fit any unit. */
export interface Plain extends Tally {
  zeros: number
  unit: string
}

export function total(entries: Entry[]): number {
  return entries.reduce((sum, { count }) => sum + count, 0)
}

/** `mark` decides only where both fit. */
export function valueOf(numeral: Numeral, mark: DecimalMark = 'point'): number {
  return numeral[markOf(numeral) ?? mark]
}

export function isBareZero(numeral: Numeral): boolean {
  return numeral.unit === '' && valueOf(numeral) === 0
}

/** One for each of the texts, in their order. */
export function entriesOf({ name, texts, codes }: Cells, gaps: string[]): Entry[] {
  const clock = clockReader(name, texts)
  const counts = new Int32Array(texts.length + 1)
  if (codes) for (let row = 0; row < codes.length; row++) counts[codes[row]]++
  return texts.map((text, at): Entry => {
    const missing = isMissingCode(text) || gaps.includes(text)
    const numeral = missing ? undefined : (durationOf(clock?.(text)) ?? parseNumeral(text))
    return { text, count: counts[at + 1], missing, numeral }
  })
}

export function plainOf({ values, unit = '' }: Cells): Plain {
  let [count, sum, zeros] = [0, 0, 0]
  for (let row = 0; row < values.length; row++) {
    const size = Math.abs(values[row])
    if (size === 0) zeros++
    else if (size > 0) {
      count++
      sum += size
    }
  }
  return { count, sum, zeros, unit }
}

/** Durations in several parts make it seconds. */
export function conversionOf(present: Entry[], plain: Plain): Conversion {
  const tallies = new Map<string, Tally>(plain.count ? [[plain.unit, { ...plain }]] : [])
  for (const { numeral, count, text } of present) {
    if (!numeral || isBareZero(numeral)) continue
    const tally = tallies.get(numeral.unit) ?? { count: 0, sum: 0 }
    tally.count += count
    tally.sum += count * Math.abs(valueOf(numeral))
    tally.spaced ||= text.includes(' ')
    tallies.set(numeral.unit, tally)
  }
  return commonUnit(tallies, present.some(({ numeral }) => numeral?.form === 'parts') ? 's' : undefined)
}

/** What the user should know of how the numerals became values. */
export function remarksOn(name: string, numerals: Entry[], { unit, factors }: Conversion): string[] {
  const steps = [...factors]
    .filter(([, factor]) => factor !== 1)
    .sort(([, one], [, other]) => one - other)
    .map(([own, factor]) => `${`1 ${own}`.trim()} is ${`${Number(factor.toPrecision(10))} ${unit}`.trim()}`)
  const [duration, spread] = ['parts', 'spread'].map((form) =>
    numerals.find(({ numeral }) => numeral!.form === form),
  )
  return [
    steps.length ? `In "${name}", units were converted: ${listed(steps)}.` : [],
    duration ? `"${name}" holds durations: "${duration.text}" is ${duration.numeral!.point} s.` : [],
    spread ? `In "${name}", the spread in cells such as "${spread.text}" was left out.` : [],
  ].flat()
}

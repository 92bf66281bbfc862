/** Excel keeps dates, times and durations as numbers of days, which only a cell's format tells apart. */

import { getFormatInfo } from 'numfmt'
import type { Cell } from '../column.ts'
import { cellOf } from '../records.ts'

/** A `clock` may be a time of day or a duration, as its text may. */
export type TimeKind = 'date' | 'clock' | 'duration'

const DAY = 86_400
/** The day number of 1 January 1970 in each of Excel's two calendars. */
export const UNIX_DAY = { from1900: 25_569, from1904: 24_107 }
/** A clock of more days than this has a date that its format hides. */
const LONGEST_CLOCK = 1000

/** The ranges of built-in formats, East Asian and Thai ones included. The first that fits counts. */
const BUILT_IN: [number, number, TimeKind][] = [
  [18, 21, 'clock'],
  [32, 33, 'clock'],
  [45, 47, 'duration'],
  [14, 22, 'date'],
  [27, 36, 'date'],
  [50, 58, 'date'],
  [71, 81, 'date'],
]

/** `format` is a pattern such as [h]:mm:ss, or the number of a built-in one. */
export function timeKindOf(format: string | number): TimeKind | undefined {
  if (typeof format === 'number')
    return BUILT_IN.find(([first, last]) => format >= first && format <= last)?.[2]
  const { isDate, type } = getFormatInfo(format)
  if (!isDate) return undefined
  if (/\[(?:h+|m+|s+)\]/i.test(format)) return 'duration'
  return type !== 'time' ? 'date' : /h/i.test(format) ? 'clock' : 'duration'
}

export function secondsCell(seconds: number, kind: TimeKind): string {
  const micros = Math.round(seconds * 1e6)
  if (kind === 'duration' || micros < 0) return `${micros / 1e6} s`
  const minutes = Math.floor(micros / 6e7)
  const fields = [Math.floor(minutes / 60), minutes % 60, (micros % 6e7) / 1e6]
  return fields.map((field) => (field < 10 ? `0${field}` : field)).join(':')
}

export function timeCell(days: number, kind: TimeKind, unixDay: number): Cell {
  return kind === 'date' || (kind === 'clock' && days > LONGEST_CLOCK)
    ? cellOf(new Date(Math.round((days - unixDay) * DAY * 1000)))
    : secondsCell(days * DAY, kind)
}

/** Durations that are written in several parts, as seconds. */

import { wordsOf } from '../columns/words.ts'

const SECOND = 1e9
const SPELLINGS: [nanoseconds: number, spellings: string][] = [
  [1, 'ns nsec nsecs nanosecond nanoseconds'],
  [1e3, 'us µs μs usec usecs µsec microsecond microseconds'],
  [1e6, 'ms msec msecs millis millisecond milliseconds'],
  [SECOND, 's sec secs second seconds'],
  [60 * SECOND, 'm min mins minute minutes'],
  [3600 * SECOND, 'h hr hrs hour hours'],
  [86_400 * SECOND, 'd day days'],
  [604_800 * SECOND, 'w wk week weeks'],
]

/** The length of each unit of time, by its spellings in lower case. */
export const NANOSECONDS: ReadonlyMap<string, number> = new Map(
  SPELLINGS.flatMap(([size, spellings]) => spellings.split(' ').map((unit) => [unit, size] as const)),
)

const PART = /(\d+(?:[.,]\d+)?) ?([a-zµμ]+)\.?(?:,? and |[, :]*)/gy
const ISO_8601 = /^P(?:(\d+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?$/
/** Python's "2 days, 3:04:05", Slurm's "2-03:04:05" and .NET's "2.03:04:05". */
const DAYS_AND_CLOCK = /^(-?\d+)(?: ?d(?:ays?)?,? \+?|[-.])(\d\d?):([0-5]\d):([0-5]\d(?:\.\d+)?)$/
const CLOCK = /^(?:(\d+):([0-5]\d)|(\d+)):([0-5]\d(?:[.,]\d+)?)$/

function secondsOf(...parts: (string | undefined)[]): number {
  const [days, hours, minutes, seconds] = parts.map((part) => (part ? Number(part) : 0))
  return Math.round((((days * 24 + hours) * 60 + minutes) * 60 + seconds) * SECOND) / SECOND
}

/** "1m30s", "1 h 5 min", "PT90S" or "0 days 00:01:30", none of which can be a time of day. */
export function secondsIn(text: string): number | undefined {
  const fields = DAYS_AND_CLOCK.exec(text) ?? ISO_8601.exec(text)
  if (fields) return secondsOf(...fields.slice(1))
  const [, sign, parts] =
    /^(-?)([\d.,]+ ?[a-zµμ].*)/.exec(text.toLowerCase().replace(/\dh\d\d$/, '$&m')) ?? []
  if (!parts) return undefined
  let [total, last, length] = [0, Infinity, 0]
  for (const [part, number, unit] of parts.matchAll(PART)) {
    const size = NANOSECONDS.get(unit) ?? Infinity
    if (size >= last) return undefined
    total += Number(number.replace(',', '.')) * (last = size)
    length += part.length
  }
  return length === parts.length ? Math.round(sign ? -total : total) / SECOND : undefined
}

const LASTING =
  /duration|elapsed|runtime|wall|latency|\b(?:took|taken|spent|lap|pace|delay|wait|cpu|total|length)\b/
const MOMENT = /stamp|\b(?:start|started|begin|end|ended|finished|at|clock|date|of day|utc|local|arrival)\b/
const TIMING = /time|zeit|dauer|temps|durée/
const IN_HOURS = /\b(?:h|hh|hrs?|hours?)\b/
/** Few logs are kept only in the small hours, and few runs take longer. */
const EARLIEST_HOUR = 6

export function isClock(text: string): boolean {
  return CLOCK.test(text)
}

/**
 * How to read a column's cells such as "0:01:30" and "1:30", unless they are times of day or ratios. Its name
 * decides, and otherwise its hours do. Two fields are minutes and seconds, unless the name speaks of hours.
 */
export function clockReader(
  name: string,
  texts: string[],
): ((text: string) => number | undefined) | undefined {
  const words = wordsOf(name).join(' ')
  const clocks = texts.filter(isClock).map((text) => CLOCK.exec(text)!)
  if (clocks.length === 0) return undefined
  const leads = clocks.map(([, hours, , minutes]) => Number(hours ?? minutes))
  const hasSeconds = clocks.some(([, hours, , , seconds]) => hours || seconds.length > 2)
  const onlyMinutes = hasSeconds && clocks.some(([, hours]) => !hours)
  const isShort = leads.filter((lead) => lead < EARLIEST_HOUR).length > leads.length / 2
  const passesDay = leads.some((lead) => lead > 24) || texts.some((text) => DAYS_AND_CLOCK.test(text))
  const fits = onlyMinutes || isShort || passesDay
  const likely = fits && !MOMENT.test(words) && (hasSeconds || TIMING.test(words))
  if (!likely && !LASTING.test(words)) return undefined
  const inHours = !hasSeconds && IN_HOURS.test(words)
  return (text) => {
    const [clock, hours, minutes, lead, last] = CLOCK.exec(text) ?? []
    if (!clock) return undefined
    return inHours
      ? secondsOf('0', lead, last, '0')
      : secondsOf('0', hours, minutes ?? lead, last.replace(',', '.'))
  }
}

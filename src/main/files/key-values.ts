/** Lines of named values: logfmt's `threads=4 time=1.5s`, and the `epoch: 3, loss: 0.25` or `{'loss': 0.25}` that scripts print. */

import type { Table } from '#shared/data/source/source.ts'
import { quantityOf } from '#shared/data/source/measures.ts'
import { cellText } from './column.ts'
import type { ReadJob } from './job.ts'
import { checkLimit } from './limits.ts'
import { readRecordLines } from './record-lines.ts'
import type { Text } from './text.ts'

/** Other words before a key belong to the message around it. */
const QUALIFIER =
  '(?:[Tt](?:rain(?:ing)?|est|otal)|[Vv]al(?:id(?:ation)?)?|[Ee]val|[Mm]ean|[Aa]vg|[Bb]est|[Ll]earning|[Bb]atch)'
const KEY = String.raw`(?<![^\s,;|([{])(?:--?)?((?:${QUALIFIER} )?[\p{L}_][\p{L}\d_./@%-]{0,99})`
const QUOTED = String.raw`"([^"\\]*(?:\\.[^"\\]*)*)"|'([^']*)'`
/** A comma ends it unless a digit follows, and brackets may hold anything. */
const BARE = String.raw`((?:\([^()]{0,200}\)|\[[^[\]]{0,200}\]|,(?=\d)|[^\s,;|)\]}])*)`
const UNIT = String.raw`(?: ([\p{L}%/]{1,12})(?=[,;|]|\s+[^\s=:]|\s*$))?`
const pairs = (sign: string, key: string = KEY): RegExp =>
  new RegExp(`${key}${sign}(?:${QUOTED}|${BARE}${UNIT})`, 'gu')
const DICTIONARY = pairs(String.raw`: (?!\{)`, String.raw`(?<=[{,] ?)'([^']{1,100})'`)
/** A word before a colon may be a prefix, as in "INFO: epoch: 3". */
const PAIRS = [pairs('(?: = |=)'), pairs(String.raw`:(?: +(?!\S+:(?:\s|$))|(?=[-\d]))`), DICTIONARY]
const TIMESTAMP = /^\[?(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d)/
const PROBED_LINES = 40
const PROBED_LENGTH = 8000

/** One pair alone is more often part of a message. */
function recordIn(line: string, pattern: RegExp): Record<string, unknown> | undefined {
  // The patterns would run out of stack on a longer value.
  checkLimit('cellSize', line.length)
  const text = cellText(line)
  if (pattern === DICTIONARY && !text.endsWith('}')) return undefined
  const record: Record<string, unknown> = Object.create(null)
  const stamp = TIMESTAMP.exec(text)?.[1]
  if (stamp) record.timestamp = stamp
  const copies = new Map<string, number>()
  let count = 0
  pattern.lastIndex = 0
  for (let pair; (pair = pattern.exec(text)); count++) {
    const [, key, double, single, bare, unit] = pair
    const hasUnit = unit && /\d$/.test(bare) && (unit === '%' || quantityOf(unit))
    if (unit && !hasUnit) pattern.lastIndex -= unit.length
    checkLimit('columns', count)
    if (key in record) copies.set(key, (copies.get(key) ?? 1) + 1)
    const name = key in record ? `${key} (${copies.get(key)})` : key
    record[name] = hasUnit ? `${bare} ${unit}` : (bare ?? single ?? double.replace(/\\(["\\])/g, '$1'))
  }
  return count > 1 ? record : undefined
}

function probedLines(start: string): string[] {
  return start
    .slice(0, 1 << 16)
    .split(/[\r\n]+/, PROBED_LINES)
    .map((line) => line.slice(0, PROBED_LENGTH))
    .filter((line) => /^\s*[^\s#]/.test(line))
}

function patternOf(lines: string[]): { pattern: RegExp; records: number } {
  const counts = PAIRS.map((pattern) => lines.filter((line) => recordIn(line, pattern)).length)
  const records = Math.max(...counts)
  return { pattern: PAIRS[counts.indexOf(records)], records }
}

/** A table may hold pairs in its cells, but then a header with as many cells stands above them. */
export function looksLikeKeyValues(start: string): boolean {
  const lines = probedLines(start)
  const { pattern, records } = patternOf(lines)
  if (records <= lines.length / 3) return false
  const first = lines.findIndex((line) => recordIn(line, pattern))
  const cellsIn = (line: string, delimiter: string): number =>
    line.replace(/"[^"]*"/g, '').split(delimiter).length
  const isHeader = (line: string): boolean =>
    [...',;\t|'].some(
      (mark) => cellsIn(line, mark) > 1 && cellsIn(line, mark) === cellsIn(lines[first], mark),
    )
  const hasFiller = lines.slice(first).filter((line) => /^[-\d\s.,;|eE+]+$/.test(line)).length > 1
  return !hasFiller && !lines.slice(0, first).some(isHeader)
}

export function readKeyValues(text: Text, start: string, job: ReadJob): Promise<Table> {
  job.understood.format = 'pairs'
  const { pattern } = patternOf(probedLines(start))
  return readRecordLines(text, job, {
    what: 'a line of key=value pairs',
    recordIn: (line) => recordIn(line, pattern),
    rowEnd: /[=:][^\n=:]*\n/g,
  })
}

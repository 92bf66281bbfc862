/** Columns that give the unit of others, as `time_unit` does for `real_time` and `cpu_time`. */

import { listed } from '../../text.ts'
import { wordsOf } from '../columns/words.ts'
import { commonUnit, type Conversion, converted, quantityOf, type Tally } from './measures.ts'
import { isMissingCode } from './numerals.ts'
import type { Column, NumberColumn, TextColumn } from './source.ts'

const UNIT_WORD = /^(?:units?|uom|einheit|unité)$/
const VALUE = /^(?:value|score|result|measurement|reading|amount|mean|median|wert)$/
const NAMES_OF = new Map([
  ['time', /^(?:time|duration|latency|elapsed|runtime)$/],
  ['bytes', /^(?:memory|mem|rss)$/],
])
const STATISTIC = /^(?:min|max|mean|median|avg|std|stddev|sd|error|err)$/
/** `start_time` and `time_limit` are not what was measured. */
const OTHER = /^(?:start|end|limit|budget|timeout|stamp|steps?|count|id|index)$/

/** A level as a unit, however it was typed; empty where it names none. */
function unitIn(level: string): string {
  return isMissingCode(level) ? '' : level.normalize('NFKC').replace(/^[([]|[.)\]]$/g, '')
}

/** The columns that share the unit column's name, or are named for what it measures, or else the one before it. */
function measuredBy(units: TextColumn, columns: Column[]): NumberColumn[] {
  const stem = wordsOf(units.name).filter((word) => !UNIT_WORD.test(word))
  const bare = columns.filter((column): column is NumberColumn => column.type === 'number' && !column.unit)
  const named = (test: (words: string[]) => boolean): NumberColumn[] =>
    bare.filter(({ name }) => test(wordsOf(name)) && !wordsOf(name).some((word) => OTHER.test(word)))
  const sharing = named((words) => stem.length > 0 && stem.every((word) => words.includes(word)))
  if (sharing.length) return sharing
  const main = [VALUE, NAMES_OF.get(units.levels.map(unitIn).map(quantityOf).find(Boolean)!) ?? VALUE]
    .map((pattern) => named((words) => words.some((word) => pattern.test(word))))
    .find(({ length }) => length > 0)
  const before = bare.filter((column) => column === columns[columns.indexOf(units) - 1])
  return [...new Set([...(main ?? before), ...named((words) => words.every((word) => STATISTIC.test(word)))])]
}

function inOneUnit(column: NumberColumn, units: TextColumn, { unit, factors }: Conversion): NumberColumn {
  if (units.levels.length === 1) return { ...column, unit, unconverted: column }
  const sizes = units.levels.map((level) => factors.get(unitIn(level)))
  const values = new Float64Array(new SharedArrayBuffer(column.values.byteLength))
  const unreadable = [...column.unreadable]
  column.values.forEach((value, row) => {
    values[row] = converted(value, sizes[units.codes[row]])
    if (Number.isNaN(values[row]) && !Number.isNaN(value))
      unreadable.push({ row, text: `${value} of no unit` })
  })
  unreadable.sort((one, other) => one.row - other.row)
  return { type: 'number', name: column.name, values, unit, unreadable, unconverted: column }
}

/** Converts the measured columns to one unit, which the unit column then names in every row. */
export function applyUnitColumns(given: Column[], notes: string[]): Column[] {
  const columns = [...given]
  for (const units of given) {
    if (units.type !== 'text' || !wordsOf(units.name).some((word) => UNIT_WORD.test(word))) continue
    const { name, codes } = units
    const levels = [...new Set(units.levels.map(unitIn))].filter(Boolean)
    // Units A and B are more likely two machines than amperes and bytes.
    if (!levels.some((level) => quantityOf(level) && !/^[A-Z]$/.test(level))) continue
    const measured = measuredBy(units, columns)
    if (measured.length === 0) continue
    const tallies = new Map(levels.map((level): [string, Tally] => [level, { count: 0, sum: 1 }]))
    const talliesOf = units.levels.map((level) => tallies.get(unitIn(level)))
    for (const code of codes) if (talliesOf[code]) talliesOf[code].count++
    const conversion = commonUnit(tallies)
    const names = listed(measured.map((column) => `"${column.name}"`))
    if (conversion.factors.size < levels.length) {
      notes.push(
        `"${name}" gives ${names} in ${listed(levels.slice(0, 6))}, which are no units of one thing. Keep the rows of one (--where).`,
      )
      continue
    }
    for (const column of measured) columns[columns.indexOf(column)] = inOneUnit(column, units, conversion)
    if (units.levels.length === 1) continue
    notes.push(`"${name}" gives ${names} in ${listed(levels)}. All became ${conversion.unit}.`)
    const one: TextColumn = {
      type: 'text',
      name,
      codes: new Int32Array(codes.length),
      levels: [conversion.unit],
    }
    columns[columns.indexOf(units)] = { ...one, unconverted: units }
  }
  return columns
}

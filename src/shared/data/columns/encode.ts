/** Turns a source's column into numbers, under its missing codes, kind and transform. */
import { byName, counted, significant } from '../../text.ts'
import { formulaLevel, formulaName } from './formula.ts'
import { distinctValues, presentValues, profileOf } from './profile.ts'
import type { ColumnSettings, Transform } from './settings.ts'
import type { Column, NumberColumn, TextColumn } from '../source/source.ts'
import { numberIn } from '../source/typed.ts'
import type { ColumnKind } from '../traits.ts'

/** A column as numbers. */
export interface Encoded {
  kind: ColumnKind
  /** Indices into `levels` where there are levels; NaN where missing. */
  values: Float64Array
  levels?: string[]
  /** The values before a logarithm or a square root. */
  unscaled?: Float64Array
  /** The values before they were ranked. */
  unranked?: Float64Array
  /** How the values follow from the column, where that is not plain to see. */
  formula?: string
  /** Why the settings cannot be applied, and what to do. */
  problem?: string
}

/** Makes cells missing that hold one of the codes, such as −99. */
export function withoutCodes(column: Column, missingCodes: readonly string[] = []): Column {
  if (missingCodes.length === 0) return column
  const numbers = missingCodes.map((code) =>
    numberIn(code, column.type === 'number' ? column.unit : undefined),
  )
  if (column.type === 'number')
    return { ...column, values: column.values.map((value) => (numbers.includes(value) ? NaN : value)) }
  const isCode = column.levels.map(
    (level) => missingCodes.includes(level) || numbers.some((number) => number === Number(level)),
  )
  return { ...column, codes: column.codes.map((code) => (isCode[code] ? -1 : code)) }
}

/** Text as numbers, where the user says that it is: levels that are no numbers become missing. */
export function asNumbers(column: TextColumn): NumberColumn {
  const numbers = column.levels.map((level) => numberIn(level))
  const values = Float64Array.from(column.codes, (code) => numbers[code] ?? NaN)
  return { type: 'number', name: column.name, values, unreadable: [] }
}

export function encode(column: Column, settings: ColumnSettings): Encoded {
  if (column.type === 'text')
    return column.ordered
      ? encodeLevels(column, { ...settings, kind: settings.kind ?? 'ordered' }, true)
      : encodeLevels(column, settings, false)
  if (settings.level === undefined && (settings.kind ?? 'number') === 'number')
    return transformed(column.values, column.name, settings.transform)
  const distinct = distinctValues(column.values)!
  const places = new Map(distinct.map((value, index) => [value, index]))
  const codes = Int32Array.from(column.values, (value) => places.get(value) ?? -1)
  const levels = distinct.map(String)
  return encodeLevels({ type: 'text', name: column.name, codes, levels }, settings, true)
}

/** Past this many levels a column is an identifier, and sorting them would only cost time. */
const MOST_SORTED = 10_000

/** Of two levels, one that says "no" is the 0, so that more `Fire` means `fire` and not `not-fire`. */
const NEGATION = /^(no|not|non|none|without)([^\p{L}]|$)/iu

/** Levels that no row has are dropped, and the rest sorted, so that the order of the rows changes nothing. */
function encodeLevels(column: TextColumn, settings: ColumnSettings, inOrder: boolean): Encoded {
  const { name, codes } = column
  const recoded = (numbers: readonly number[]): Float64Array => {
    const values = new Float64Array(codes.length)
    for (let row = 0; row < codes.length; row++) values[row] = codes[row] < 0 ? NaN : numbers[codes[row]]
    return values
  }
  const isLevel = (level: string): string => `${formulaName(name)} == ${formulaLevel(level)}`
  const { level } = settings
  if (level !== undefined)
    return {
      kind: 'binary',
      values: recoded(column.levels.map((other) => Number(other === level))),
      levels: [`not ${level}`, level],
      formula: isLevel(level),
      problem: column.levels.includes(level) ? undefined : `${name} has no level "${level}". Pick another.`,
    }

  const present = new Uint8Array(column.levels.length)
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) present[codes[row]] = 1
  const found = column.levels.filter((_, code) => present[code])
  if (!inOrder && found.length <= MOST_SORTED) found.sort(byName)
  if (!inOrder && found.length === 2 && NEGATION.test(found[1]) && !NEGATION.test(found[0])) found.reverse()
  const stated = [...new Set(settings.kind === 'ordered' ? settings.levels : [])]
  const unplaced = found.filter((other) => !stated.includes(other))
  const levels = [...stated, ...unplaced]
  const asRead =
    levels.length === column.levels.length && levels.every((other, at) => other === column.levels[at])
  const places = new Map(asRead ? [] : levels.map((other, index) => [other, index]))
  const values = recoded(column.levels.map((other, at) => (asRead ? at : (places.get(other) ?? NaN))))
  if (levels.length === 2) return { kind: 'binary', values, levels, formula: isLevel(levels[1]) }
  if (settings.kind !== 'ordered') return { kind: 'category', values, levels }
  const problem =
    stated.length > 0 && unplaced.length > 0
      ? `The order of ${name} leaves out "${unplaced[0]}". Give every level a place.`
      : undefined
  return { kind: 'ordered', values, levels, problem }
}

function transformed(values: Float64Array, name: string, transform?: Transform): Encoded {
  if (!transform || transform === 'identity') return { kind: 'number', values }
  if (transform === 'logit') {
    const { min, max } = profileOf(values)
    const problem = `${name} runs from ${significant(min)} to ${significant(max)}, and a logit needs shares or percentages. Choose another scale.`
    return { kind: 'number', values, ...((min < 0 || max > 100) && { problem }) }
  }
  const formula = `${transform}(${formulaName(name)})`
  if (transform === 'rank') return { kind: 'number', values: ranksOf(values), unranked: values, formula }
  const isOutside = (value: number): boolean => (transform === 'log' ? value <= 0 : value < 0)
  const { min } = profileOf(values)
  if (!isOutside(min))
    return { kind: 'number', values: values.map(Math[transform]), unscaled: values, formula }
  const count = counted(values.filter(isOutside).length, 'value')
  const problem =
    `${name} has ${count} without a ${transform === 'log' ? 'logarithm' : 'square root'} (the least is ` +
    `${significant(min)}). Use ranks, filter those rows out, or compute a shifted column.`
  return { kind: 'number', values, problem }
}

/** From 1, with ties sharing their mean rank. */
export function ranksOf(values: Float64Array): Float64Array {
  const sorted = presentValues(values).sort()
  const countBelow = (value: number, orEqual: boolean): number => {
    let low = 0
    for (let high = sorted.length; low < high;) {
      const middle = (low + high) >> 1
      if (sorted[middle] < value || (orEqual && sorted[middle] === value)) low = middle + 1
      else high = middle
    }
    return low
  }
  return values.map((value) =>
    Number.isNaN(value) ? NaN : (countBelow(value, false) + countBelow(value, true) + 1) / 2,
  )
}

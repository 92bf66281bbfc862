/** Settles what a column's cells mean, once all of them are known. The order of the rows plays no part. */

import { counted, listed } from '../../text.ts'
import { distinctValues } from '../columns/profile.ts'
import { missingCodesIn } from './codes.ts'
import { clockReader, isClock } from './durations.ts'
import { commonUnit, type Conversion, converted, type Tally } from './measures.ts'
import {
  type DecimalMark,
  durationOf,
  isFailureWord,
  isMissingCode,
  markOf,
  type Numeral,
  parseNumeral,
} from './numerals.ts'
import type { Column, Declared, NumberColumn, TextColumn, Written } from './source.ts'
import { mayNameVersions, MOST_VERSIONS, versionsInOrder } from './versions.ts'

/** A column before its meaning is known. Settling it uses it up. */
export interface Cells {
  name: string
  /** The plain numbers; NaN at empty cells and texts. */
  values: Float64Array
  /** 1 more than the index of each cell's text, or 0. Absent where there is no text. */
  codes?: Int32Array
  texts: string[]
  /** The unit of the plain numbers, where the file states one. */
  unit?: string
  /** The levels in order, where the file states one. */
  order?: string[]
}

/** One distinct text of a column. */
export interface Entry {
  text: string
  count: number
  missing: boolean
  numeral?: Numeral
}

export interface Rules extends Declared {
  /** The only decimal mark that counts, where the user has named it. */
  decimal?: DecimalMark
  /** The mark under which to read cells such as "1,234", which fit both. Otherwise it is the point. */
  markFor?(numerals: Entry[], hasPlain: boolean): DecimalMark
  notes: string[]
}

/** Columns with no more distinct numbers than this may be the levels of a setting, such as 16, 32, "auto". */
const FEW_LEVELS = 10
const PROBED_TEXTS = 100
/** Past this many spellings, only those of cells without a value are kept. */
const MOST_WRITTEN = 50_000

const total = (entries: Entry[]): number => entries.reduce((sum, { count }) => sum + count, 0)

/** Turns the plain numbers that are `chosen` into texts. */
function spell(
  cells: Cells,
  chosen: (value: number) => boolean,
  textOf: (value: number) => string = String,
): void {
  const { values, texts } = cells
  const codes = (cells.codes ??= new Int32Array(values.length))
  const known = new Map<number, number>()
  for (let row = 0; row < values.length; row++) {
    const value = values[row]
    if (codes[row] || Number.isNaN(value) || !chosen(value)) continue
    if (!known.has(value)) known.set(value, texts.push(textOf(value)))
    codes[row] = known.get(value)!
    values[row] = NaN
  }
}

export function asText(cells: Cells, declared: string[] = []): TextColumn {
  const isDistinct = !cells.order && cells.values.every(Number.isNaN)
  spell(cells, () => true)
  const { name, texts, order } = cells
  const codes = cells.codes!.slice()
  const levels: string[] = []
  const places = new Int32Array(texts.length + 1).fill(-2).fill(-1, 0, 1)
  // A number may have been read as a text in other rows.
  const twins = new Map(isDistinct ? [] : texts.map((text, at) => [text, at + 1]))
  for (let row = 0; row < codes.length; row++) {
    const text = texts[codes[row] - 1]
    const code = twins.get(text) ?? codes[row]
    if (places[code] < -1) places[code] = declared.includes(text) ? -1 : levels.push(text) - 1
    codes[row] = places[code]
  }
  const column: TextColumn = { type: 'text', name, codes, levels }
  return order && levels.every((level) => order.includes(level)) ? inOrder(column, order) : column
}

function inOrder(column: TextColumn, order: string[]): TextColumn {
  const levels = [...new Set(order)].filter((level) => column.levels.includes(level))
  const places = column.levels.map((level) => levels.indexOf(level))
  return { ...column, codes: column.codes.map((code) => places[code] ?? -1), levels, ordered: true }
}

function entriesOf({ name, texts, codes }: Cells, isDeclared: (text: string) => boolean): Entry[] {
  const clock = clockReader(name, texts)
  const entries = texts.map((text): Entry => {
    const missing = isMissingCode(text) || isDeclared(text)
    const numeral = missing ? undefined : (durationOf(clock?.(text)) ?? parseNumeral(text))
    return { text, count: 0, missing, numeral }
  })
  if (codes) for (let row = 0; row < codes.length; row++) if (codes[row]) entries[codes[row] - 1].count++
  return entries
}

/** The plain numbers, and how many of them are 0, which fits any unit. */
function tallyPlain(values: Float64Array): Tally & { zeros: number } {
  const tally = { count: 0, sum: 0, zeros: 0 }
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue
    if (values[row] === 0) tally.zeros++
    else tally.count++
    tally.sum += Math.abs(values[row])
  }
  return tally
}

const valueOf = (numeral: Numeral, mark: DecimalMark = 'point'): number => numeral[markOf(numeral) ?? mark]
const isBareZero = (numeral: Numeral): boolean => numeral.unit === '' && valueOf(numeral) === 0

function conversionOf(present: Entry[], plain: Tally, plainUnit: string): Conversion {
  const tallies = new Map<string, Tally>(plain.count ? [[plainUnit, { ...plain }]] : [])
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

/** Spares reading each of a million identifiers as a number. */
function isPlainlyText({ texts }: Cells): boolean {
  if (texts.length < 10 * PROBED_TEXTS) return false
  const probed = Array.from(
    { length: PROBED_TEXTS },
    (_, at) => texts[Math.floor((at * texts.length) / PROBED_TEXTS)],
  )
  return probed.filter((text) => parseNumeral(text) || isClock(text)).length < PROBED_TEXTS / 10
}

function looksNumeric(numbers: number, distinct: number, strays: Entry[]): boolean {
  const words = strays.filter(({ text }) => !isFailureWord(text))
  const others = total(words)
  if (numbers === 0) return strays.length === 0
  if (others <= numbers / 10 || (others === 1 && distinct > 2)) return true
  return distinct > FEW_LEVELS && (numbers > 2 * others || words.length <= 3)
}

/**
 * Whether None was tried like each of a setting's few values, as in `max_depth`. Among a rating's 1 to 5 it is
 * more often a gap, so there it must be just as common as they are.
 */
function isNoneALevel(nones: number, numbers: number, levels: number[]): boolean {
  const each = numbers / levels.length
  if (nones < 2 || each < 2 || levels.length > FEW_LEVELS) return false
  const isScale = levels.length > 1 && levels.every((level, at) => level === levels[0] + at)
  return isScale ? Math.abs(nones - each) < 1 : nones >= each / 3
}

function asVersions(cells: Cells, present: Entry[], count: number, rules: Rules): TextColumn | undefined {
  const plain = present.length <= MOST_VERSIONS && distinctValues(cells.values, MOST_VERSIONS)
  if (!plain) return undefined
  const dotted =
    plain.some((value) => !Number.isInteger(value)) || present.some(({ text }) => text.includes('.'))
  const textOf = (value: number): string => (dotted && Number.isInteger(value) ? `${value}.0` : String(value))
  const labelled = present.map(({ text }) => (/^\d+$/.test(text) ? textOf(Number(text)) : text))
  const order = versionsInOrder(cells.name, [...new Set([...plain.map(textOf), ...labelled])], count)
  if (!order) return undefined
  if (order.every((label) => Number.isFinite(Number(label))))
    rules.notes.push(`"${cells.name}" was read as versions, from ${order[0]} to ${order.at(-1)} (--number).`)
  const kept = new Map(present.map(({ text }, at) => [text, labelled[at]]))
  spell(cells, () => true, textOf)
  const texts = cells.texts.map((text) => kept.get(text) ?? text)
  const gaps = texts.filter((text) => !order.includes(text))
  return asText({ ...cells, texts, order }, gaps)
}

function writtenOf({ values, codes, texts }: Cells, textOf: (at: number) => string): Written | undefined {
  if (!codes) return undefined
  const isKept = (row: number): boolean =>
    codes[row] > 0 && (texts.length <= MOST_WRITTEN || Number.isNaN(values[row]))
  let count = 0
  for (let row = 0; row < codes.length; row++) if (isKept(row)) count++
  const written: Written = { rows: new Int32Array(count), codes: new Int32Array(count), texts: [] }
  const places = new Int32Array(texts.length + 1)
  for (let row = 0, at = 0; at < count; row++) {
    if (!isKept(row)) continue
    written.rows[at] = row
    written.codes[at++] = (places[codes[row]] ||= written.texts.push(textOf(codes[row] - 1))) - 1
  }
  return count ? written : undefined
}

function dropCodes(cells: Cells, notes: string[]): void {
  const { name, values } = cells
  const codes = missingCodesIn(values)
  if (codes.length === 0) return
  const found = counted(values.filter((value) => codes.includes(value)).length, 'cell')
  notes.push(
    `In "${name}", ${listed(codes.map(String))} ${codes.length > 1 ? 'lie' : 'lies'} far from the other values and ` +
      `was read as missing, in ${found} (--keep-codes).`,
  )
  spell(cells, (value) => codes.includes(value))
  for (let row = 0; row < values.length; row++) if (codes.includes(values[row])) values[row] = NaN
}

/** `read` gives a text's value, or NaN where it has none. */
function asNumbers(
  cells: Cells,
  entries: Entry[],
  read: (entry: Entry) => number,
  rules: Rules,
  mark?: DecimalMark,
): NumberColumn {
  const { name, values, codes, texts, unit } = cells
  const column: NumberColumn = { type: 'number', name, values, unreadable: [] }
  if (unit) column.unit = unit
  const numbers = Float64Array.from(entries, read)
  for (let row = 0; codes && row < values.length; row++) {
    const at = codes[row] - 1
    if (at < 0) continue
    values[row] = numbers[at]
    if (Number.isNaN(numbers[at]) && !entries[at].missing) column.unreadable.push({ row, text: texts[at] })
  }
  if (!rules.keepCodes) dropCodes(cells, rules.notes)
  // They are kept with decimal points, since the rows that join them may come from a file with either mark.
  const written = writtenOf(cells, (at) => {
    const numeral = entries[at]?.numeral
    const hasComma = numeral && (markOf(numeral) ?? mark) === 'comma' && numeral.form !== 'parts'
    return hasComma ? texts[at].replaceAll('.', '').replace(/,(?=\d)/g, '.') : texts[at]
  })
  return written ? { ...column, written } : column
}

function remarksOn(name: string, numerals: Entry[], { unit, factors }: Conversion): string[] {
  const changed = [...factors].filter(([, factor]) => factor !== 1).sort(([, one], [, other]) => one - other)
  const steps = changed.map(
    ([own, factor]) => `1${own && ' '}${own} is ${Number(factor.toPrecision(10))}${unit && ' '}${unit}`,
  )
  const example = (form: Numeral['form']): Entry | undefined =>
    numerals.find(({ numeral }) => numeral!.form === form)
  const [duration, spread] = [example('parts'), example('spread')]
  return [
    steps.length ? `In "${name}", units were converted: ${listed(steps)}.` : [],
    duration ? `"${name}" holds durations: "${duration.text}" is ${duration.numeral!.point} s.` : [],
    spread ? `In "${name}", the spread in cells such as "${spread.text}" was left out.` : [],
  ].flat()
}

export function settleColumn(cells: Cells, given: Rules): Column {
  const { name, values } = cells
  const { decimal, missingCodes: declared = [], types } = given
  const type = types?.findLast(({ column }) => column === name)?.type
  const rules = type ? { ...given, keepCodes: true } : given
  const codes = declared.flatMap((text) => {
    const numeral = parseNumeral(text)
    return numeral?.unit === '' ? valueOf(numeral, decimal) : []
  })
  for (const code of codes)
    for (let row = 0; row < values.length; row++) if (values[row] === code) values[row] = NaN
  const gaps = codes.length
    ? [...declared, ...cells.texts.filter((text) => codes.includes(Number(text)))]
    : declared
  const { order } = cells
  const isOrdered = order && cells.texts.every((text) => order.includes(text)) && values.every(Number.isNaN)
  if (type === 'text' || (isOrdered && !type)) return asText(cells, gaps)
  if (!cells.codes && !mayNameVersions(name)) return asNumbers(cells, [], () => NaN, rules)

  const plain = tallyPlain(values)
  const plainCount = plain.count + plain.zeros
  if (!type && plainCount === 0 && isPlainlyText(cells)) return asText(cells, gaps)
  const isDeclared = (text: string): boolean => gaps.includes(text)
  let entries = entriesOf(cells, isDeclared)
  const present = entries.filter(({ missing, count }) => count && !missing)
  const versions = !type && asVersions(cells, present, plainCount + total(present), rules)
  if (versions) return versions
  const isWord = ({ text }: Entry): boolean => /^(?:true|false)$/i.test(text)
  const truth = ({ text, missing }: Entry): number =>
    missing ? NaN : /^(?:true|1)$/i.test(text) ? 1 : /^(?:false|0)$/i.test(text) ? 0 : NaN
  if (
    present.some(isWord) &&
    present.every((entry) => !Number.isNaN(truth(entry)) || isFailureWord(entry.text)) &&
    values.every((value) => !value || value === 1)
  )
    return asNumbers(cells, entries, truth, rules)

  const plainUnit = cells.unit ?? ''
  const conversion = conversionOf(present, plain, plainUnit)
  const { unit, factors } = conversion
  const fits = ({ numeral }: Entry): boolean =>
    numeral !== undefined &&
    (factors.has(numeral.unit) || isBareZero(numeral)) &&
    !(decimal && Number.isNaN(numeral[decimal]))
  const read = (entry: Entry, mark?: DecimalMark): number =>
    fits(entry) ? converted(valueOf(entry.numeral!, mark), factors.get(entry.numeral!.unit) ?? 1) : NaN
  const numerals = present.filter(fits)
  if (!type) {
    const plainFits = factors.has(plainUnit)
    const numbers = (plainFits ? plain.count : 0) + plain.zeros + total(numerals)
    const few = distinctValues(values, FEW_LEVELS) ?? values.filter((value) => !Number.isNaN(value))
    const some = [
      ...(plainFits || !plain.count ? few.slice(0, 1000) : []),
      ...numerals.slice(0, 1000).map((entry) => read(entry)),
    ]
    const levels = [...new Set(some)].sort((one, other) => one - other)
    const nones = total(entries.filter(({ text }) => /^none$/i.test(text) && !isDeclared(text)))
    const strays = present.filter((entry) => !fits(entry))
    const distinct = few.length > FEW_LEVELS && plainFits ? Infinity : levels.length
    if (!looksNumeric(numbers, distinct, strays)) return asText(cells, gaps)
    if (distinct <= FEW_LEVELS && isNoneALevel(nones, numbers, levels)) {
      rules.notes.push(
        `In "${name}", None is kept as a level. Declare it a missing code if it is one (--na).`,
      )
      return asText(cells, [
        ...gaps,
        ...cells.texts.filter((text) => isMissingCode(text) && !/^none$/i.test(text)),
      ])
    }
  }
  const mark = rules.markFor?.(numerals, plainCount > 0)
  rules.notes.push(...remarksOn(name, numerals, conversion))
  if (plain.count > 0 && plainUnit !== unit) {
    spell(cells, Boolean, (value) => `${value} ${plainUnit}`.trim())
    const spelled = cells.texts.slice(entries.length).map((text): Entry => {
      const value = Number.parseFloat(text)
      return { text, count: 1, missing: false, numeral: { point: value, comma: value, unit: plainUnit } }
    })
    entries = entries.concat(spelled)
  }
  return asNumbers(
    { ...cells, unit: unit || (plain.count ? '' : plainUnit) },
    entries,
    (entry) => read(entry, mark),
    rules,
    mark,
  )
}

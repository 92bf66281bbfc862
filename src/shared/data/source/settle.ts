/** Settles what a column's cells mean, once all of them are known. The order of the rows plays no part. */

import { counted, listed } from '../../text.ts'
import { distinctValues } from '../columns/profile.ts'
import { missingCodesIn } from './codes.ts'
import { isClock } from './durations.ts'
import {
  conversionOf,
  entriesOf,
  type Entry,
  isBareZero,
  type Plain,
  plainOf,
  remarksOn,
  total,
  valueOf,
} from './entries.ts'
import { converted } from './measures.ts'
import { type DecimalMark, isFailureWord, isMissingCode, markOf, parseNumeral } from './numerals.ts'
import { asText, type Cells, spell, writtenOf } from './raw.ts'
import type { Column, Declared, NumberColumn, TextColumn } from './source.ts'
import { mayNameVersions, MOST_VERSIONS, versionsInOrder } from './versions.ts'

export interface Rules extends Declared {
  /** The only decimal mark that counts, where the user has named it. */
  decimal?: DecimalMark
  /** The mark under which to read cells such as "1,234", which fit both. Otherwise it is the point. */
  markFor?(numerals: Entry[], hasPlain: boolean): DecimalMark
  notes: string[]
}

/** A column that has texts, with what is known of them. */
interface Survey {
  cells: Cells
  rules: Rules
  /** The user says that it holds numbers. */
  forced: boolean
  /** The texts that the user has declared missing. */
  gaps: string[]
  entries: Entry[]
  /** The entries that occur and are not missing. */
  present: Entry[]
  plain: Plain
}

/** Columns with no more distinct numbers than this may be the levels of a setting, such as 16, 32, "auto". */
const FEW_LEVELS = 10
const PROBED_TEXTS = 100
const NONE = /^none$/i

export function settleColumn(cells: Cells, given: Rules): Column {
  const { name, values, texts, order } = cells
  const type = given.types?.findLast(({ column }) => column === name)?.type
  const forced = type === 'number'
  const rules = forced ? { ...given, keepCodes: true } : given
  const gaps = dropDeclared(cells, rules)
  const isOrdered =
    order && new Set([...order, ...texts]).size === new Set(order).size && values.every(Number.isNaN)
  if (type === 'text' || (isOrdered && !forced)) return asText(cells, gaps)
  if (!cells.codes && !mayNameVersions(name)) return asNumbers(cells, [], () => NaN, rules)
  const plain = plainOf(cells)
  if (!forced && plain.count + plain.zeros === 0 && isPlainlyText(cells)) return asText(cells, gaps)
  const entries = entriesOf(cells, gaps)
  const present = entries.filter(({ missing, count }) => count && !missing)
  const survey: Survey = { cells, rules, forced, gaps, entries, present, plain }
  return asVersions(survey) ?? asTruths(survey) ?? asQuantity(survey)
}

/** Empties the plain numbers that the user has declared missing, and returns the texts that are. */
function dropDeclared({ values, texts }: Cells, { missingCodes = [], decimal }: Rules): string[] {
  const codes = missingCodes.flatMap((text) => {
    const numeral = parseNumeral(text)
    return numeral?.unit === '' ? valueOf(numeral, decimal) : []
  })
  for (const code of codes)
    for (let row = 0; row < values.length; row++) if (values[row] === code) values[row] = NaN
  return codes.length
    ? [...missingCodes, ...texts.filter((text) => codes.includes(Number(text)))]
    : missingCodes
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

function asVersions({ cells, rules, forced, present, plain }: Survey): TextColumn | undefined {
  const numbers = !forced && present.length <= MOST_VERSIONS && distinctValues(cells.values, MOST_VERSIONS)
  if (!numbers) return undefined
  const dotted = !numbers.every(Number.isInteger) || present.some(({ text }) => /[.,]/.test(text))
  const labelOf = (cell: string | number): string =>
    String(cell)
      .replace(/^\d+$/, dotted ? '$&.0' : '$&')
      .replace(/^(\d+),(\d\d?)$/, '$1.$2')
  const labels = new Set([...numbers, ...present.map(({ text }) => text)].map(labelOf))
  const order = versionsInOrder(cells.name, [...labels], plain.count + plain.zeros + total(present))
  if (!order) return undefined
  if (order.every((label) => Number.isFinite(Number(label))))
    rules.notes.push(`"${cells.name}" was read as versions, from ${order[0]} to ${order.at(-1)} (--number).`)
  spell(cells, () => true)
  const texts = cells.texts.map(labelOf)
  return asText(
    { ...cells, texts, order },
    texts.filter((text) => !labels.has(text)),
  )
}

function asTruths({ cells, rules, entries, present }: Survey): NumberColumn | undefined {
  const truth = ({ text, missing }: Entry): number =>
    missing
      ? NaN
      : /^(?:true|np\.true_|1)$/i.test(text)
        ? 1
        : /^(?:false|np\.false_|0)$/i.test(text)
          ? 0
          : NaN
  const fits =
    present.every((entry) => !Number.isNaN(truth(entry)) || isFailureWord(entry.text)) &&
    present.some(({ text }) => /true|false/i.test(text)) &&
    distinctValues(cells.values, 2)?.every((value) => value === 0 || value === 1)
  return fits ? asNumbers(cells, entries, truth, rules) : undefined
}

/** `levels` are the distinct numbers, where they are few. */
function looksNumeric(numbers: number, levels: number[] | undefined, strays: Entry[]): boolean {
  const words = strays.filter(({ text }) => !isFailureWord(text))
  const others = total(words)
  if (numbers === 0) return strays.length === 0
  if (others <= numbers / 10 || (others === 1 && (!levels || levels.length > 2))) return true
  return !levels && (numbers > 2 * others || words.length <= 3)
}

/**
 * Whether None was tried like each of a setting's few values, as in `max_depth`. Among a rating's 1 to 5 it is
 * more often a gap, so there it must be just as common as they are.
 */
function isNoneALevel(nones: number, numbers: number, levels: number[]): boolean {
  const each = numbers / levels.length
  if (nones < 2 || each < 2) return false
  const isScale = levels.length > 1 && levels.every((level, at) => level === levels[0] + at)
  return isScale ? Math.abs(nones - each) < 1 : nones >= each / 3
}

/** Numbers in one unit, unless words are too common among them. */
function asQuantity({ cells, rules, forced, gaps, entries, present, plain }: Survey): Column {
  const { decimal, notes } = rules
  const conversion = conversionOf(present, plain)
  const { unit, factors } = conversion
  const fits = ({ numeral }: Entry): boolean =>
    numeral !== undefined &&
    (factors.has(numeral.unit) || isBareZero(numeral)) &&
    !(decimal && Number.isNaN(numeral[decimal]))
  const read = (entry: Entry, mark?: DecimalMark): number =>
    fits(entry) ? converted(valueOf(entry.numeral!, mark), factors.get(entry.numeral!.unit) ?? 1) : NaN
  const numerals = present.filter(fits)
  const strays = present.filter((entry) => !fits(entry))
  const nones = total(
    entries.filter(({ text, missing }) => missing && NONE.test(text) && !gaps.includes(text)),
  )
  if (!forced && strays.length + nones > 0) {
    const plainFits = plain.count === 0 || factors.has(plain.unit)
    const numbers = (plainFits ? plain.count : 0) + plain.zeros + total(numerals)
    const own = plainFits ? distinctValues(cells.values, FEW_LEVELS) : []
    const levels =
      own && distinctValues(Float64Array.from([...own, ...numerals.map((entry) => read(entry))]), FEW_LEVELS)
    if (!looksNumeric(numbers, levels, strays)) return asText(cells, gaps)
    if (levels && isNoneALevel(nones, numbers, levels)) {
      notes.push(
        `In "${cells.name}", None is kept as a level. Declare it a missing code if it is one (--na).`,
      )
      return asText(cells, [
        ...gaps,
        ...cells.texts.filter((text) => isMissingCode(text) && !NONE.test(text)),
      ])
    }
  }
  const mark = rules.markFor?.(numerals, plain.count + plain.zeros > 0)
  notes.push(...remarksOn(cells.name, numerals, conversion))
  // Plain numbers in another unit are converted, or listed as unreadable, as texts are.
  if (plain.count > 0 && plain.unit !== unit)
    spell(cells, Boolean, (value) => `${value} ${plain.unit}`.trim())
  const spelled = cells.texts.slice(entries.length).map((text): Entry => {
    const value = Number.parseFloat(text)
    return { text, count: 1, missing: false, numeral: { point: value, comma: value, unit: plain.unit } }
  })
  const named = { ...cells, unit: plain.count ? unit : unit || plain.unit }
  return asNumbers(named, entries.concat(spelled), (entry) => read(entry, mark), rules, mark)
}

/** Empties the numbers such as −99, and keeps them as texts. */
function dropCodes(cells: Cells, notes: string[]): void {
  const { name, values, texts } = cells
  const found = missingCodesIn(values)
  if (found.length === 0) return
  const codes = (cells.codes ??= new Int32Array(values.length))
  let count = 0
  for (const value of found) {
    const code = texts.push(String(value))
    for (let row = values.indexOf(value); row >= 0; row = values.indexOf(value, row), count++) {
      codes[row] ||= code
      values[row] = NaN
    }
  }
  const [lie, was] = found.length > 1 ? ['lie', 'were'] : ['lies', 'was']
  notes.push(
    `In "${name}", ${listed(found.map(String))} ${lie} far from the other values and ${was} read as missing, in ${counted(count, 'cell')} (--keep-codes).`,
  )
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

/** Settles what a column's cells mean, once all of them are known. */

import type { Column, NumberColumn, TextColumn } from '#shared/data/source/source.ts'
import { InputError } from '#shared/errors.ts'
import {
  type DecimalMark,
  isAmbiguous,
  isFailureWord,
  isMissingCode,
  markOf,
  type Numeral,
  parseNumeral,
  unitFactor,
} from '#shared/data/source/numerals.ts'
import type { ReadOptions } from '#shared/data/columns/reading.ts'
import { listed } from '#shared/text.ts'
import type { RawColumn } from './column.ts'

/** What the rest of the file says about its cells. */
export interface Conventions {
  options: ReadOptions
  /** The mark of most columns that show one. */
  mark?: DecimalMark
  delimiter?: string
  notes: string[]
}

/** One distinct text of a column. */
interface Entry {
  text: string
  count: number
  missing: boolean
  numeral?: Numeral
}

/** Columns with no more distinct numbers than this may be the levels of a setting, such as 16, 32, "auto". */
const FEW_LEVELS = 10
const PROBED_TEXTS = 100

const total = (entries: Entry[]): number => entries.reduce((sum, { count }) => sum + count, 0)

function entriesOf(raw: RawColumn, rows: number, declared: string[]): Entry[] {
  const entries = raw.texts.map((text): Entry => {
    const missing = isMissingCode(text) || declared.includes(text)
    return { text, count: 0, missing, numeral: missing ? undefined : parseNumeral(text) }
  })
  const { codes } = raw
  if (codes) for (let row = 0; row < rows; row++) if (codes[row]) entries[codes[row] - 1].count++
  return entries
}

/** The number of plain numbers, and of distinct ones up to a little more than `FEW_LEVELS`. */
function countPlain(values: Float64Array): { count: number; distinct: number } {
  const seen = new Set<number>()
  let count = 0
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue
    count++
    if (seen.size <= FEW_LEVELS) seen.add(values[row])
  }
  return { count, distinct: seen.size }
}

function commonestUnit(entries: Entry[], bare: number): string {
  const counts = new Map([['', bare]])
  for (const { numeral, count } of entries)
    if (numeral) counts.set(numeral.unit, (counts.get(numeral.unit) ?? 0) + count)
  return [...counts].reduce((best, next) => (next[1] > best[1] ? next : best))[0]
}

/** The mark under which to read cells such as "1,234", which fit both. */
function settleMark(raw: RawColumn, numerals: Entry[], hasWhole: boolean, file: Conventions): DecimalMark {
  const { options, delimiter } = file
  const [doubtful, ...others] = numerals.filter(({ numeral }) => isAmbiguous(numeral!))
  if (options.decimal || !doubtful) return options.decimal ?? raw.mark ?? 'point'
  const mixed = numerals.some(({ numeral }) => (markOf(numeral!) ?? raw.mark) !== raw.mark)
  // Whole numbers beside several with exactly three decimals look like thousands, whatever other columns do.
  const ownMark = doubtful.text.includes(',') ? 'comma' : 'point'
  const suspect = delimiter === ';' && hasWhole && others.length > 1 && ownMark === file.mark
  const shown = raw.mark ?? (suspect ? undefined : file.mark)
  if (shown && !mixed) return shown
  // Whoever writes "1.250" with a decimal point writes 12 as "12.000", and seldom separates with semicolons.
  const usual = delimiter === ',' || (ownMark === 'point' && delimiter !== ';' && !hasWhole)
  if (usual && !mixed) return 'point'
  const { point, comma } = doubtful.numeral!
  throw new InputError(
    `"${doubtful.text}" in the column "${raw.name}" is ambiguous: it is ${point} if the decimal mark is a point ` +
      `and ${comma} if it is a comma. Choose the decimal mark (--decimal point or --decimal comma).`,
  )
}

function asText(raw: RawColumn, values: Float64Array, declared: string[]): TextColumn {
  const codes = new Int32Array(values.length)
  const levels: string[] = []
  const places: number[] = Array(raw.texts.length + 1).fill(-1)
  for (let row = 0; row < values.length; row++) {
    const code = raw.codes?.[row] || (Number.isNaN(values[row]) ? 0 : raw.codeOf(String(values[row])))
    const text = code ? raw.texts[code - 1] : ''
    if (text && !(places[code] >= 0) && !declared.includes(text)) places[code] = levels.push(text) - 1
    codes[row] = places[code] ?? -1
  }
  return { type: 'text', name: raw.name, codes, levels }
}

/** Spares reading each of a million identifiers as a number. */
function isPlainlyText({ texts }: RawColumn, plain: number): boolean {
  if (plain > 0 || texts.length < 10 * PROBED_TEXTS) return false
  const probed = Array.from(
    { length: PROBED_TEXTS },
    (_, at) => texts[Math.floor((at * texts.length) / PROBED_TEXTS)],
  )
  return probed.filter(parseNumeral).length < PROBED_TEXTS / 10
}

/** `read` gives a text's value, or NaN where it has none. */
function asNumbers(
  raw: RawColumn,
  values: Float64Array,
  entries: Entry[],
  unit: string,
  read: (entry: Entry) => number,
): NumberColumn {
  const column: NumberColumn = { type: 'number', name: raw.name, values, unreadable: [] }
  if (unit) column.unit = unit
  const numbers = Float64Array.from(entries, read)
  for (let row = 0; raw.codes && row < values.length; row++) {
    const at = raw.codes[row] - 1
    if (at >= 0) {
      values[row] = numbers[at]
      if (Number.isNaN(numbers[at]) && !entries[at].missing)
        column.unreadable.push({ row, text: entries[at].text })
    } else if (unit && values[row]) {
      column.unreadable.push({ row, text: String(values[row]) })
      values[row] = NaN
    }
  }
  return column
}

function looksNumeric(numbers: number, distinct: number, strays: Entry[]): boolean {
  const words = strays.filter(({ text }) => !isFailureWord(text))
  const others = total(words)
  if (numbers === 0) return strays.length === 0
  if (others <= numbers / 10 || (others === 1 && distinct > 2)) return true
  return distinct > FEW_LEVELS && (numbers > 2 * others || words.length <= 3)
}

export function interpret(raw: RawColumn, rows: number, file: Conventions): Column {
  const { decimal, missingCodes: declared = [], types } = file.options
  const type = types?.findLast(({ column }) => column === raw.name)?.type
  const values = raw.firstValues(rows)
  if (type === 'text') return asText(raw, values, declared)
  for (const code of declared.map((text) => parseNumeral(text)?.[raw.mark ?? 'point']))
    for (let row = 0; row < rows; row++) if (values[row] === code) values[row] = NaN
  if (!raw.codes) return asNumbers(raw, values, [], '', () => NaN)

  const plain = countPlain(values)
  // Beside decimal points, and between commas, "64,32" is a list.
  const isList = file.delimiter === ',' && file.mark === 'point' && raw.mark === 'comma'
  if (type !== 'number' && (isList || isPlainlyText(raw, plain.count))) return asText(raw, values, declared)
  const entries = entriesOf(raw, rows, declared)
  const present = entries.filter(({ missing, count }) => count && !missing)
  const truth = ({ text }: Entry): number => (/^true$/i.test(text) ? 1 : /^false$/i.test(text) ? 0 : NaN)
  const truths = present.filter((entry) => !Number.isNaN(truth(entry)))
  const untrue = present.filter((entry) => Number.isNaN(truth(entry)) && !isFailureWord(entry.text))
  if (truths.length && !untrue.length && values.every((value) => !value || value === 1))
    return asNumbers(raw, values, entries, '', truth)

  const unit = commonestUnit(present, plain.count)
  const fits = ({ numeral }: Entry): boolean =>
    numeral !== undefined &&
    unitFactor(numeral.unit, unit) > 0 &&
    !(decimal && Number.isNaN(numeral[decimal]))
  const numerals = present.filter(fits)
  const bare = unit ? { count: 0, distinct: 0 } : plain
  const strays = present.filter((entry) => !fits(entry))
  if (
    type !== 'number' &&
    !looksNumeric(bare.count + total(numerals), bare.distinct + numerals.length, strays)
  )
    return asText(raw, values, declared)

  const mark = settleMark(raw, numerals, plain.count > 0, file)
  const converted = new Set(numerals.map(({ numeral }) => numeral!.unit).filter((other) => other !== unit))
  if (converted.size) file.notes.push(`In "${raw.name}", ${listed([...converted])} became ${unit}.`)
  if (raw.mark === 'comma' && file.mark !== 'comma')
    file.notes.push(`"${raw.name}" was read with decimal commas, unlike another column.`)
  return asNumbers(raw, values, entries, unit, (entry) =>
    fits(entry)
      ? entry.numeral![markOf(entry.numeral!) ?? mark] * unitFactor(entry.numeral!.unit, unit)
      : NaN,
  )
}

/** Numbers that the user types into a field or a flag, read as the cells of a file are. */
import { excerpt } from '../../text.ts'
import { clockReader } from './durations.ts'
import { commonUnit, converted, quantityOf } from './measures.ts'
import { durationOf, isAmbiguous, markOf, parseNumeral } from './numerals.ts'

export interface Wanted {
  /** The unit of the value. A number in another unit of the same quantity is converted. */
  unit?: string
  whole?: boolean
  min?: number
  max?: number
}

/** A value, or a sentence that says why there is none. */
export type Typed<Value> = { value: Value; problem?: undefined } | { value?: undefined; problem: string }

const MULTIPLES = new Map(Object.entries({ k: 1e3, K: 1e3, M: 1e6, G: 1e9 }))

function factorOf(own: string, unit: string | undefined): number | undefined {
  if (own === '' || own === unit) return 1
  if (!unit) return MULTIPLES.get(own)
  const { factors } = commonUnit(new Map([own, unit].map((each) => [each, { count: 1, sum: 1 }])))
  return factors.size > 1 ? factors.get(own)! / factors.get(unit)! : MULTIPLES.get(own)
}

/** Where both marks fit, a point is a decimal point, as Sewall prints it, and a comma groups only a whole number. */
export function typedNumber(text: string, { unit, whole, min, max }: Wanted = {}): Typed<number> {
  const written = text.trim()
  const clock = quantityOf(unit ?? '') === 'time' ? clockReader('duration', [written]) : undefined
  const numeral = durationOf(clock?.(written)) ?? parseNumeral(written)
  if (!numeral) return { problem: `${excerpt(written)} is no number.` }
  if (isAmbiguous(numeral) && written.includes(',') && !whole)
    return {
      problem: `${excerpt(written)} may be ${numeral.point} or ${numeral.comma}. Write the one that you mean.`,
    }
  const factor = factorOf(numeral.unit, unit)
  if (factor === undefined)
    return {
      problem: `${excerpt(written)} is in ${numeral.unit}. Write a plain number${unit ? `, in ${unit}` : ''}.`,
    }
  const value = converted(numeral[markOf(numeral) ?? 'point'], factor)
  if (!Number.isFinite(value)) return { problem: `${excerpt(written)} is too large.` }
  if (whole && !Number.isInteger(value)) return { problem: 'It must be a whole number.' }
  if (min !== undefined && value < min) return { problem: `It must be at least ${min}.` }
  if (max !== undefined && value > max) return { problem: `It must be at most ${max}.` }
  return { value }
}

/** NaN where the text is no number. */
export function numberIn(text: string, unit?: string): number {
  return typedNumber(text, { unit }).value ?? NaN
}

const tidied = (items: string[]): string[] => items.map((item) => item.trim()).filter(Boolean)

/** The items between semicolons; or else between the commas that stand in no number, and the spaces between numbers. */
function itemsIn(text: string): string[] {
  if (text.includes(';')) return tidied(text.split(';'))
  return tidied(text.split(/,(?!\d)|(?<!\d),/)).flatMap((item) => {
    const words = item.split(/\s+/)
    return words.every((word) => /\d$/.test(word) && word.split(',').every(parseNumeral)) ? words : [item]
  })
}

/** With several commas, or with a point beside one, an item is itself a list. */
const isList = (item: string): boolean => /,.*[,.]|\..*,/.test(item)

/** "1.2, 0.8", "1.2,0.8", "1,2; 0,8" or "1,2 0,8". With nothing else between them, commas part the numbers. */
export function typedNumbers(text: string, wanted?: Wanted): Typed<number[]> {
  const items = itemsIn(text)
  const parted = (item: string): boolean =>
    items.length === 1 || isList(item) || (wanted?.whole === true && !/^\d{1,3},000$/.test(item))
  const numbers = items
    .flatMap((item) => (!text.includes(';') && parted(item) ? item.split(',') : item))
    .map((item) => typedNumber(item, wanted))
  const problem = numbers.find((number) => number.problem)?.problem
  return problem ? { problem } : { value: numbers.map(({ value }) => value!) }
}

/** Codes for missing values, which may be words. "-99,9" is one number, and "98,99" may as well be two. */
export function typedCodes(text: string): Typed<string[]> {
  if (text.includes(';')) return { value: itemsIn(text) }
  const codes = itemsIn(text).flatMap((item) =>
    isList(item) || !parseNumeral(item) ? tidied(item.split(',')) : item,
  )
  const doubtful = codes.find((code) => /^\d+,\d+$/.test(code))
  if (!doubtful) return { value: codes }
  const [one, two] = ['.', ', '].map((mark) => doubtful.replace(',', mark))
  return { problem: `"${doubtful}" may be one code or two. Write "${one}" or "${two}".` }
}

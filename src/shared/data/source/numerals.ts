/** Numbers as people and spreadsheets write them. */

export type DecimalMark = 'point' | 'comma'

/** A cell's value under each decimal mark, NaN where that reading does not fit. "1,234" fits both. */
export interface Numeral {
  point: number
  comma: number
  /** Empty where there is none. */
  unit: string
}

const LONGEST = 80
const PLAIN_WHOLE = /^-?\d+$/
const PARTS =
  /^([-+]?)([$€£¥₹]?) ?([-+]?)([\d.,]+(?:[ '_]\d{3}[\d.,]*)*)(?:[eE]([-+]?\d+)|D([-+]\d+))?(-?) ?((?:[a-zA-ZµμΩ%‰°$€£¥][a-zA-ZµμΩ%°/·²³]{0,11})?)$/
const WITH_POINT = /^(?:\d*|[1-9]\d{0,2}(?:[, '_]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$/
const WITH_COMMA = /^(?:\d*|[1-9]\d{0,2}(?:[. '_]\d{3})+)(?:,\d+)?$/

function plainCharacters(text: string): string {
  return text
    .replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0))
    .replace(/[−–]/g, '-')
    .replace(/\s/g, ' ')
    .replace(/’/g, "'")
    .replace(/^'|^="(.*)"$/, '$1')
    .replace(/^\((.*)\)$/, '-$1')
}

export function parseNumeral(text: string): Numeral | undefined {
  if (PLAIN_WHOLE.test(text) && text.length < LONGEST)
    return { point: Number(text), comma: Number(text), unit: '' }
  const parts = text.length < LONGEST && PARTS.exec(plainCharacters(text))
  if (!parts) return undefined
  const [, before, currency, after, digits, exponent, fortranExponent, behind, suffix] = parts
  if (!/\d/.test(digits) || (before + after + behind).length > 1) return undefined
  const value = (plain: string): number => {
    const number = Number(`${before}${after}${behind}${plain}e${exponent ?? fortranExponent ?? 0}`)
    return Number.isFinite(number) ? number : NaN
  }
  const grouped = /[. '_]/.test(digits)
  const point = WITH_POINT.test(digits) && !(exponent && digits.includes(','))
  const comma = WITH_COMMA.test(digits) && !(exponent && grouped)
  const numeral = {
    point: point ? value(digits.replace(/[, '_]/g, '')) : NaN,
    comma: comma ? value(digits.replace(/[. '_]/g, '').replace(',', '.')) : NaN,
    unit: currency + suffix,
  }
  return Number.isNaN(numeral.point) && Number.isNaN(numeral.comma) ? undefined : numeral
}

/** The decimal mark that a numeral must have been written with, if only one fits. */
export function markOf({ point, comma }: Numeral): DecimalMark | undefined {
  return Number.isNaN(comma) ? 'point' : Number.isNaN(point) ? 'comma' : undefined
}

export function isAmbiguous(numeral: Numeral): boolean {
  return !markOf(numeral) && numeral.point !== numeral.comma
}

const MISSING = /^(?:#?n\/?a|<na>|[-+]?nan|null|none|nil|missing|undefined|\\n|[*?.]|[-–—]{0,3})$/i
const FAILURE =
  /^(?:[-+−]?(?:inf|infinity|∞)|timeout|timed out|dnf|oom|err(?:or)?|fail(?:ed|ure)?|crash(?:ed)?|killed|diverged|#[a-z/0]+[!?])$/i

/** Whether a cell means "no value" when it stands among numbers. */
export function isMissingCode(text: string): boolean {
  return MISSING.test(text)
}

/** Whether a cell is what a failed run or formula leaves in place of a number. */
export function isFailureWord(text: string): boolean {
  return FAILURE.test(text)
}

const NANOSECONDS = new Map(
  Object.entries({ ns: 1, us: 1e3, µs: 1e3, μs: 1e3, ms: 1e6, s: 1e9, sec: 1e9, min: 6e10, h: 3.6e12 }),
)

/** What to multiply by to go from one unit to another; NaN unless they are the same or both are times. */
export function unitFactor(from: string, to: string): number {
  return from === to ? 1 : (NANOSECONDS.get(from) ?? NaN) / (NANOSECONDS.get(to) ?? NaN)
}

/** Numbers as people and spreadsheets write them. */

import { secondsIn } from './durations.ts'

export type DecimalMark = 'point' | 'comma'

/** A cell's value under each decimal mark, NaN where that reading does not fit. "1,234" fits both. */
export interface Numeral {
  point: number
  comma: number
  /** Empty where there is none. */
  unit: string
  /** It is a duration in several parts, such as 1m30s, or a spread stood beside it. */
  form?: 'parts' | 'spread'
}

const LONGEST = 120
/** A log may have a million timestamps, which should not be tried in every other form. */
const DATE = /^\d{4}-\d\d-\d\d/
const PLAIN_WHOLE = /^-?\d+$/
const PARTS =
  /^([-+]?)([$€£¥₹]?) ?([-+]?)([\d.,]+(?:[ '_]\d{3}[\d.,]*)*)(?:[eE]([-+]?\d+)|D([-+]\d+))?(-?) ?((?:[a-zA-ZµμΩ%‰°$€£¥][a-zA-ZµμΩ%°/·²³]{0,11}(?:\^-?\d)?|×)?)$/
const WITH_POINT = /^(?:\d*|[1-9]\d{0,2}(?:[, '_]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$/
const WITH_COMMA = /^(?:\d*|[1-9]\d{0,2}(?:[. '_]\d{3})+)(?:,\d+)?$/

function plainCharacters(text: string): string {
  if (!/[^ -~±µ]|^['=]/.test(text)) return text
  return text
    .replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0))
    .replace(/[−–]/g, '-')
    .replace(/\s/g, ' ')
    .replace('℃', '°C')
    .replace(/’/g, "'")
    .replace(/^'|^="(.*)"$/, '$1')
}

/** What Markdown, LaTeX, HTML and the printing of Python, Rust and R put around a number. */
const WRAPPERS = [
  /^[*_`$]+(.+?)[*_`$]+$/,
  /^(.+?)_\{ ?\\pm ?[\d.]+\}$/,
  /^\\(?:textbf|mathbf|bm|textit|emph|underline|num)\{(.+)\}$/,
  /^<(?:b|i|u|em|strong)>(.+)<\/\w+>$/,
  /^(?:\w+\.)*(?:tensor|array|devicearray|u?int\d*|float\d*|decimal|some)\('?\[*([^,'[\]]+)\]*'?(?:, ?[a-z_]+=.*)?\)$/i,
  /^<tf\.Tensor: shape=\(\), .*numpy=(.+)>$/,
  /^\[ ?([^, ]+) ?\]$/,
  /^\(([^, ]+),\)$/,
  /^(.*\d)[*†‡]{1,3}$/,
  /^[~≈] ?(.+)$/,
  // lubridate's rough length after a duration.
  /^(.+s) \(~[\d.]+ [a-z]+\)$/,
]
const PLUS_MINUS = /^\(?(.+?) ?\(?(?:±|\+\/?-|\$?\\pm\$?) ?([^)]+)\)?(.*)$/
/** A deviation or an interval. One of the numbers has decimals, unlike those of a label such as "1 (2)". */
const BRACKETED =
  /^(?=.*\d[.,]\d)([^([]*\d[^([]*?) ?[([](?:S[DE] ?=? ?)?(?:-?[\d.]+(?:, ?| to |-))?([-+]?\d[^)\]]*)[)\]](.*)$/i
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹'
const POWER = /^(2|10)(?:\^|\*\*)\{?(-?\d{1,3})\}?$/
const TIMES_TEN = /(?<=\d) ?[×x*·] ?10(?:\^\{?(-?\d+)\}?|(⁻?[⁰¹²³⁴-⁹]+))/

/** "1.2 × 10⁻³" as "1.2e-3". */
function withExponent(text: string): string {
  return text.replace(TIMES_TEN, (_, plain?: string, raised: string = '') => {
    return `e${plain ?? raised.replace('⁻', '-').replace(/[^-]/g, (digit) => String(SUPERSCRIPTS.indexOf(digit)))}`
  })
}

export function parseNumeral(text: string): Numeral | undefined {
  if (text.length >= LONGEST || DATE.test(text)) return undefined
  if (PLAIN_WHOLE.test(text)) return { point: Number(text), comma: Number(text), unit: '' }
  const plain = plainCharacters(text)
  if (!/\d/.test(plain)) return undefined
  const numeral = bareNumeral(plain.replace(/^\((.*)\)$/, '-$1')) ?? durationOf(secondsIn(plain))
  const power = numeral ? null : POWER.exec(plain)
  if (power) return bareNumeral(power[1] === '10' ? `1e${power[2]}` : String(2 ** Number(power[2])))
  if (!numeral && TIMES_TEN.test(plain)) return parseNumeral(withExponent(plain))
  if (numeral || !/[*_`$\\<([±+†‡~≈]/.test(plain)) return numeral
  const wrapper = WRAPPERS.find((pattern) => pattern.test(plain))
  return (wrapper && parseNumeral(wrapper.exec(plain)![1])) ?? centreOf(plain)
}

export function durationOf(seconds: number | undefined): Numeral | undefined {
  return seconds === undefined ? undefined : { point: seconds, comma: seconds, unit: 's', form: 'parts' }
}

/** The 66 of "66 ± 1.2 ms", with the unit wherever it stands. */
function centreOf(text: string): Numeral | undefined {
  const parts = PLUS_MINUS.exec(text) ?? BRACKETED.exec(text)
  const [centre, spread] = parts ? [parseNumeral(parts[1]), parseNumeral(parts[2] + parts[3])] : []
  if (!centre || !spread) return undefined
  // In "12.5 (3%)" and "66 ± 2%" the per cent may be the spread's alone, and in "66 ± 2ab" the letters mark groups.
  const shared = spread.unit === '%' || /\d[a-f]{1,3}$/.test(text) ? '' : spread.unit
  return { ...centre, unit: centre.unit || shared, form: 'spread' }
}

function bareNumeral(text: string): Numeral | undefined {
  const parts = PARTS.exec(text)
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

const MISSING =
  /^(?:#?n\/?a|n\.[ad]\.|<na>|nat|[-+]?nan(?:\(ind\))?|null|none|nil|missing|undefined|\\n|[*?.]|[-–—]{0,3})$/i
const FAILURE =
  /^(?:[-+−]?(?:inf|infinity|∞|1\.#(?:inf|ind|qnan)0*)|timeout|timed out|dnf|oom|err(?:or)?|fail(?:ed|ure)?|crash(?:ed)?|killed|diverged|[\w.]+\(\[?-?(?:nan|inf)\b.*|#[a-z/0]+[!?])$/i

/** Whether a cell means "no value" when it stands among numbers. */
export function isMissingCode(text: string): boolean {
  return MISSING.test(text)
}

/** Whether a cell is what a failed run or formula leaves in place of a number. */
export function isFailureWord(text: string): boolean {
  return FAILURE.test(text)
}

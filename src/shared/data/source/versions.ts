/** Version numbers, in which 3.10 comes after 3.9. */

import { byName } from '../../text.ts'
import { wordsOf } from '../columns/words.ts'

/** More different values are measurements, or identifiers. */
export const MOST_VERSIONS = 30

/** Where the name says nothing, a number such as 1.50 is a measurement. */
export const MINOR_LIMIT = 40

const VERSION_WORD = /version|\bver$/
/** These may also head a column of each language's timings. */
const PRODUCT =
  /\b(?:python|py|cuda|gcc|clang|llvm|go|golang|node|nodejs|ruby|php|perl|rustc?|java|jdk|torch|pytorch|tensorflow|numpy|ubuntu|linux)$/
const VERSION = /^(v?)(\d{1,4}(?:\.\d{1,4}){0,3})([-+.]?[a-z][\w.+-]*)?$/i

function wordsIn(name: string): string {
  return wordsOf(name)
    .join(' ')
    .replace(/\b(?:con|in|di|a|re|per|sub|extra|intro)version/g, '')
}

export function mayNameVersions(name: string): boolean {
  const words = wordsIn(name)
  return VERSION_WORD.test(words) || PRODUCT.test(words)
}

/** 3.9 beside 3.10, where whoever wrote measurements would have written 3.90. */
function passesTen(numbers: number[][]): boolean {
  const beforeTen = (major: number): boolean =>
    numbers.some(([own, minor]) => own === major && minor > 5 && minor < 10)
  return (
    numbers.every(([, minor = 0]) => minor < MINOR_LIMIT) &&
    numbers.some(([major, minor]) => major > 0 && minor === 10 && beforeTen(major))
  )
}

/** The different cells of a column in order, if they are versions. `cells` is how many it has in all. */
export function versionsInOrder(name: string, labels: string[], cells: number): string[] | undefined {
  const parts = labels.map((label) => VERSION.exec(label))
  if (labels.length > MOST_VERSIONS || !parts.every((part) => part !== null)) return undefined
  const numbers = parts.map(([, , digits]) => digits.split('.').map(Number))
  const named = VERSION_WORD.test(wordsIn(name)) || (mayNameVersions(name) && cells >= 2 * labels.length)
  // Dates, thousands and units have other shapes: 03.04.2024, 1.234.567, 3.10s.
  const plain = labels.every((label) => /^v?\d\d?(?:\.(?:0|[1-9]\d?)){0,2}$/i.test(label))
  const evident = parts.some(([, v], at) => v || numbers[at].length > 2) || passesTen(numbers)
  if (!(named || (plain && evident)) || numbers.every(({ length }) => length === 1)) return undefined
  const order = (one: number, other: number): number => {
    const steps = [0, 1, 2, 3].map((at) => (numbers[one][at] ?? 0) - (numbers[other][at] ?? 0))
    // A release candidate comes before its release.
    return steps.find(Boolean) ?? byName(parts[one][3] ?? '~', parts[other][3] ?? '~')
  }
  return [...labels.keys()].sort(order).map((at) => labels[at])
}

/** Units of measurement, and the one that a column's cells are converted to. */

import { byName } from '../../text.ts'
import { NANOSECONDS } from './durations.ts'

/** One reading of a unit: what it measures, and how large it is among the units of that. */
interface Measure {
  of: string
  size: number
}

/** The cells of a column that carry one unit. */
export interface Tally {
  count: number
  /** Of their absolute values. */
  sum: number
  /** Whether a space parts a number from the unit, as in "300 K" and not in "4K". */
  spaced?: boolean
}

export interface Conversion {
  unit: string
  /** What to multiply by, for each unit that can be converted. */
  factors: Map<string, number>
}

/** Products leave errors in the last digit, which would tell equal values apart. */
function rounded(value: number): number {
  return Number(value.toPrecision(15))
}

const sizes = (named: Record<string, number>): Map<string, number> => new Map(Object.entries(named))

const SMALL = { f: 1e-15, p: 1e-12, n: 1e-9, u: 1e-6, µ: 1e-6, μ: 1e-6, m: 1e-3 }
const LARGE = { k: 1e3, K: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15 }
const BINARY = { Ki: 2 ** 10, ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40, Pi: 2 ** 50 }
const PREFIXES = sizes({ '': 1, ...SMALL, c: 1e-2, ...LARGE, ...BINARY })
const PREFIXED =
  /^(.{0,2}?)(Hz|Wh?|J|e?V|Ah?|Ω|[Oo]hms?|F|H|Pa|bar|N|g|m|[Ll]|mol|M|bps|bits?|ops?|FLOP[Ss]?|IOPS)$/
const BYTES = /^([kmgtp]i?)?(?:b|bytes?)$/i
/** In a rate such as Mb/s they are bits. In a size, Mb is more often a careless MB. */
const RATE_BITS = /^[kKMGT]b$/
const MONEY = /^([$€£¥₹])(.*)$/

/** Means that differ by less than this factor are of one size. */
const SAME_SIZE = 5

const TIME = 'time'
const SIZE = 'bytes'
/** A bare number, or one with a prefix alone, such as 1.5k. */
const COUNT = ''

/** What a letter after a number multiplies it by, which the column's other letters decide. */
function multipliers(tallies: Map<string, Tally>): Map<string, number> {
  const has = (...units: string[]): boolean => units.some((unit) => tallies.has(unit))
  const result = sizes({ '': 1, ...LARGE, ...BINARY, bn: 1e9 })
  if (has('u', 'µ', 'μ', 'n')) for (const [prefix, size] of sizes(SMALL)) result.set(prefix, size)
  else if (has('k', 'b', 'g')) result.set('m', 1e6).set('g', 1e9)
  // B is a billion in "350M, 7B", and a byte in "512B, 4K".
  const { sum = 0, count = 1 } = tallies.get('B') ?? tallies.get('b') ?? {}
  if (has('M', 'm') && !has('G', 'g') && !(has('K', 'k') && sum / count >= 16))
    result.set('B', 1e9).set('b', 1e9)
  const letters = [...tallies.keys()].filter(Boolean)
  if (letters.length === 1 && letters[0] !== 'k' && tallies.get(letters[0])!.spaced) result.delete(letters[0])
  return result
}

/** Its readings, the likeliest first. */
function measuresOf(unit: string, multiples: Map<string, number> = new Map()): Measure[] {
  const [top, per] = unit.split(/\/(.*)/)
  if (per) {
    const [below = { of: per, size: 1 }] = measuresOf(per)
    return measuresOf(top, sizes({ '': 1, ...LARGE, ...BINARY })).map(({ of, size }) => ({
      of: `${of}/${below.of}`,
      size: size / below.size / (RATE_BITS.test(top) ? 8 : 1),
    }))
  }
  const readings: [string, number | undefined][] = []
  const [, prefix, base] = PREFIXED.exec(unit) ?? []
  if (base)
    readings.push([
      base
        .toLowerCase()
        .replace(/^ohms?$/, 'ω')
        .replace(/(?<=bit|op)s$/, '') + (base === 'M' ? 'olar' : ''),
      PREFIXES.get(prefix),
    ])
  const bytes = BYTES.exec(unit)
  if (bytes)
    readings.push([
      SIZE,
      PREFIXES.get((bytes[1] ?? '').toLowerCase().replace(/^./, (first) => first.toUpperCase())),
    ])
  readings.push([TIME, NANOSECONDS.get(unit.length > 1 ? unit.toLowerCase() : unit)])
  const [, currency, multiple] = MONEY.exec(unit) ?? []
  if (currency) readings.push([currency, sizes({ '': 1, ...LARGE, m: 1e6, B: 1e9, bn: 1e9 }).get(multiple)])
  readings.push([COUNT, multiples.get(unit)])
  if (unit && multiples.get(unit)! > 1 && !bytes) readings.push([SIZE, multiples.get(unit)])
  return readings.flatMap(([of, size]) => (size ? { of, size } : []))
}

/** What a unit measures, if it is a known one: "time" for ms, and "time/op" for ms/op. */
export function quantityOf(unit: string): string | undefined {
  return measuresOf(unit).at(-1)?.of
}

/** Bare numbers lack the unit of the cells that are of their size. Beside percentages they may also be shares. */
function likeOf(bare: Tally, tallies: Map<string, Tally>): { unit: string; times: number } | undefined {
  const candidates = [...tallies].flatMap(([unit, { sum, count, spaced }]) => {
    // A letter may also number a variant, as in 2a.
    if (!unit || (/^[a-z]$/i.test(unit) && !spaced && !NANOSECONDS.has(unit))) return []
    const ratio = sum / count / (bare.sum / bare.count)
    return (unit === '%' ? [1, 100] : [1]).map((times) => ({
      unit,
      times,
      apart: Math.abs(Math.log(ratio / times)),
    }))
  })
  return candidates
    .sort((one, other) => one.apart - other.apart)
    .find(({ apart }) => apart < Math.log(SAME_SIZE))
}

/**
 * The commonest unit of the quantity that most cells measure, or `wanted` if it is one of those. Bare numbers have
 * the empty unit. Ties do not depend on the order of the cells.
 */
export function commonUnit(tallies: Map<string, Tally>, wanted?: string): Conversion {
  const [only = '', ...others] = tallies.keys()
  if (others.length === 0 && !/^[$€£¥₹]?k$/.test(only)) return { unit: only, factors: new Map([[only, 1]]) }
  const multiples = multipliers(tallies)
  const quantities = new Map<string, { count: number; sizes: Map<string, number> }>()
  const readingsOf = (unit: string): Measure[] => {
    const readings = measuresOf(unit, multiples)
    return readings.length ? readings : [{ of: unit, size: 1 }]
  }
  const like = tallies.has('') ? likeOf(tallies.get('')!, tallies) : undefined
  const borrowed = like ? readingsOf(like.unit).map(({ of, size }) => ({ of, size: size * like.times })) : []
  for (const [unit, tally] of tallies) {
    for (const { of, size } of [
      ...readingsOf(unit),
      ...(unit ? [] : borrowed.filter((own) => own.of !== COUNT)),
    ]) {
      const quantity = quantities.get(of) ?? { count: 0, sizes: new Map() }
      quantity.count += tally.count
      quantities.set(of, quantity).get(of)!.sizes.set(unit, size)
    }
  }
  const [[of, { sizes: own }]] = [...quantities].sort(
    ([name, one], [otherName, other]) => other.count - one.count || byName(name, otherName),
  )
  const countOf = (unit: string): number => (unit === wanted ? Infinity : tallies.get(unit)!.count)
  const [commonest] = [...own.keys()].sort(
    (one, other) => countOf(other) - countOf(one) || own.get(other)! - own.get(one)! || byName(other, one),
  )
  const named = commonest || (like?.times === 1 ? like.unit : '')
  const isWhole = of === COUNT || MONEY.test(of) || (of === SIZE && !BYTES.test(named))
  const [unit, size] = isWhole ? [of === SIZE ? 'B' : of, 1] : [named, own.get(commonest)!]
  const factors = new Map([...own].map(([other, otherSize]) => [other, rounded(otherSize / size)]))
  return { unit: of === TIME && unit === 'm' ? 'min' : unit, factors }
}

export function converted(value: number, factor: number = NaN): number {
  return factor === 1 ? value : rounded(value * factor)
}

/** Whether numbers in the one unit can be converted to the other. */
export function isConvertible(one: string, other: string): boolean {
  const tally = { count: 1, sum: 1 }
  return one === other || commonUnit(new Map([one, other].map((unit) => [unit, tally]))).factors.size > 1
}

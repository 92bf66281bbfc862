import type { Meter } from './meter.ts'

/** Long loops over subsets are cut into blocks of this many, which stay in the processor's cache. */
export const BLOCK = 4096

export function lowestBit(set: number): number {
  return 31 - Math.clz32(set & -set)
}

export function bitsOf(set: number): number[] {
  const bits: number[] = []
  for (let rest = set; rest !== 0; rest &= rest - 1) bits.push(lowestBit(rest))
  return bits
}

export function bitCount(set: number): number {
  const pairs = set - ((set >>> 1) & 0x55555555)
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333)
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24
}

/** A set's place in a variable's own table, which has no bit for that variable. */
export function squeezed(set: number, variable: number): number {
  const below = (1 << variable) - 1
  return (set & below) | ((set >>> 1) & ~below)
}

export function widened(place: number, variable: number): number {
  const below = (1 << variable) - 1
  return (place & below) | ((place & ~below) << 1)
}

/** The log-determinant of every subset of a positive-definite matrix, by one depth-first pass of Schur complements. */
export function logDeterminants(matrix: Float64Array, size: number, meter: Meter): Float64Array {
  const table = new Float64Array(2 ** size)
  const levels = [matrix, ...Array.from({ length: size }, () => new Float64Array(size * size))]
  // `levels[depth]` holds the covariances, given `set`, of the variables below `count`.
  const extend = (set: number, depth: number, count: number): void => {
    const given = levels[depth]
    const next = levels[depth + 1]
    if (count === 12) meter.spend(8 * BLOCK)
    for (let added = 0; added < count; added++) {
      const row = added * size
      const pivot = Math.max(given[row + added], 1e-12)
      table[set | (1 << added)] = table[set] + Math.log(pivot)
      if (added === 0) continue
      for (let i = 0; i < added; i++) {
        const weight = given[row + i] / pivot
        for (let j = 0; j <= i; j++) next[i * size + j] = given[i * size + j] - weight * given[row + j]
      }
      extend(set | (1 << added), depth + 1, added)
    }
  }
  extend(0, 0, size)
  return table
}

/** Replaces each set's value with the least among its subsets. Two bits are taken in each pass. */
export function minimiseOverSubsets(
  table: Float64Array,
  meter: Meter,
  start = 0,
  length = table.length,
): void {
  if (length > BLOCK) {
    const quarter = length >> 2
    for (let part = 0; part < 4; part++) minimiseOverSubsets(table, meter, start + part * quarter, quarter)
    for (let first = start; first < start + quarter; first += BLOCK) {
      meter.spend(4 * BLOCK)
      minimiseQuarters(table, first, Math.min(BLOCK, quarter), quarter)
    }
    return
  }
  meter.spend(4 * length)
  let stride = 1
  for (; 4 * stride <= length; stride *= 4)
    for (let first = start; first < start + length; first += 4 * stride)
      minimiseQuarters(table, first, stride, stride)
  if (stride === length) return
  for (let at = start; at < start + stride; at++)
    if (table[at] < table[at + stride]) table[at + stride] = table[at]
}

function minimiseQuarters(table: Float64Array, first: number, count: number, stride: number): void {
  for (let at = first, end = first + count; at < end; at++) {
    const neither = table[at]
    let low = table[at + stride]
    let high = table[at + 2 * stride]
    if (neither < low) table[at + stride] = low = neither
    if (neither < high) table[at + 2 * stride] = high = neither
    if (high < low) low = high
    if (low < table[at + 3 * stride]) table[at + 3 * stride] = low
  }
}

/** Columns of 0 and 1 that together are one category. */
import type { Column, NumberColumn, TextColumn } from '../source/source.ts'
import { meanOf } from './profile.ts'

export interface OneHot {
  category: TextColumn
  indicators: string[]
}

/** Indicators that leave a level out must avoid this many meetings that chance would have given them. */
const LEAST_AVOIDED = 8
/** Without a shared name, two columns that add up to 1 are just a column and its opposite. */
const LEAST_UNNAMED = 3
const SEPARATOR = /[_=:.\s-]+|\[(T\.)?/g

/**
 * Finds those that share the start of their names and of which no row has two, as `get_dummies` and `model.matrix`
 * write them; and neighbours, whatever their names, of which every row has exactly one.
 */
export function findOneHots(columns: readonly Column[]): OneHot[] {
  /** The share of ones in each indicator that no category has taken. */
  const free = new Map(columns.filter(isIndicator).map((column) => [column, meanOf(column.values)]))
  const found: OneHot[] = []
  const take = (group: NumberColumn[], codes: Int32Array): void => {
    found.push({ category: categoryOf(group, codes), indicators: group.map(({ name }) => name) })
    for (const column of group) free.delete(column)
  }
  for (const named of byPrefix([...free.keys()])) {
    const group = named.filter((column) => free.has(column))
    const codes = group.length > 1 ? codesOf(group) : undefined
    if (codes && (!codes.includes(group.length) || avoided(group) >= LEAST_AVOIDED)) take(group, codes)
  }
  for (let first = 0; first < columns.length; first++) {
    const group = neighboursFrom(columns, first, free)
    const codes = group.length >= LEAST_UNNAMED ? codesOf(group) : undefined
    if (codes && !codes.includes(group.length)) take(group, codes)
  }
  return found
}

function isIndicator(column: Column): column is NumberColumn {
  if (column.type !== 'number') return false
  const { values } = column
  return values.every((value) => !value || value === 1) && values.includes(1) && values.includes(0)
}

/** The groups of columns that share the start of their names, the widest first. */
function byPrefix(columns: readonly NumberColumn[]): NumberColumn[][] {
  const groups = new Map<string, NumberColumn[]>()
  for (const column of columns)
    for (const prefix of prefixesOf(column.name)) {
      if (!groups.has(prefix)) groups.set(prefix, [])
      groups.get(prefix)!.push(column)
    }
  return [...groups.values()].sort((one, other) => other.length - one.length)
}

/** Each ends with its separator. */
function prefixesOf(name: string): string[] {
  return [...name.matchAll(SEPARATOR)]
    .map((match) => name.slice(0, match.index + match[0].length))
    .filter((prefix) => /\p{L}/u.test(prefix) && prefix !== name)
}

/** The free columns from `first` on, if their shares add up to 1. */
function neighboursFrom(
  columns: readonly Column[],
  first: number,
  free: ReadonlyMap<Column, number>,
): NumberColumn[] {
  const group: NumberColumn[] = []
  let total = 0
  while (total < 1 - 1e-9 && free.has(columns[first + group.length])) {
    group.push(columns[first + group.length] as NumberColumn)
    total += free.get(group.at(-1)!)!
  }
  return Math.abs(total - 1) < 1e-9 ? group : []
}

/** The pairs of ones that independent columns would have in the same row. */
function avoided(group: readonly NumberColumn[]): number {
  const shares = group.map(({ values }) => meanOf(values))
  const total = shares.reduce((sum, share) => sum + share)
  return (group[0].values.length * shares.reduce((sum, share) => sum + share * (total - share), 0)) / 2
}

/** Each row's indicator: the group's length where it has none, and −1 where that is unknown. Undefined if a row has two. */
function codesOf(group: readonly NumberColumn[]): Int32Array | undefined {
  const none = group.length
  const codes = new Int32Array(group[0].values.length).fill(none)
  for (const [level, { values }] of group.entries())
    for (let row = 0; row < codes.length; row++) {
      const open = codes[row] === none || codes[row] < 0
      if (values[row] === 1 && !open) return undefined
      if (values[row] === 1) codes[row] = level
      else if (open && values[row] !== 0) codes[row] = -1
    }
  return codes
}

function categoryOf(group: readonly NumberColumn[], codes: Int32Array): TextColumn {
  const names = group.map(({ name }) => name)
  const starts = Array.from(names[0], (_, at) => names[0].slice(0, at)).slice(3)
  const shared = (prefix: string): boolean =>
    names.every((name) => name.startsWith(prefix) && name !== prefix)
  const prefix = prefixesOf(names[0]).findLast(shared) ?? starts.findLast(shared) ?? ''
  const levels = names.map((name) => name.slice(prefix.length).replace(/^([^[]*)\]$/, '$1'))
  let other = 'other'
  while (levels.includes(other)) other = `(${other})`
  return {
    type: 'text',
    name: prefix.replace(/([_=:.\s-]+|\[(T\.)?)$/, '') || `${names[0]} to ${names.at(-1)}`,
    codes,
    levels: codes.includes(group.length) ? [...levels, other] : levels,
  }
}

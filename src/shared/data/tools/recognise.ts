/** Which tool wrote a table, and what each column is to it. */
import { soundsLikeResult } from '../roles/names.ts'
import type { Column } from '../source/source.ts'
import { type Part, type Tool, TOOLS } from './tools.ts'

export function toolOf(columns: readonly Column[], staggered: boolean): Tool | undefined {
  const fits = (mark: RegExp): boolean => columns.some(({ name }) => mark.test(name))
  return TOOLS.find((tool) => (staggered || !tool.staggered) && tool.marks.some((form) => form.every(fits)))
}

/** By the columns' names. Those of which the tool says nothing have no entry. */
export function partsOf({ parts: patterns, rest }: Tool, columns: readonly Column[]): Map<string, Part> {
  const parts = new Map<string, Part>()
  for (const { name } of columns) {
    const part = patterns.find(([pattern]) => pattern.test(name))?.[1]
    if (part) parts.set(name, part)
  }
  const others = columns.filter(({ name }) => !parts.has(name))
  const give = (some: readonly Column[], part: Part): void =>
    some.forEach(({ name }) => parts.set(name, part))
  if (rest === 'metrics') give(others, 'metric')
  else if (rest === 'sorted') {
    if (![...parts.values()].includes('setting')) give(firstSortedList(others), 'setting')
  } else if (rest) {
    const border = others.findIndex(({ name }) => rest.after.test(name))
    give(others.slice(0, border), 'setting')
    give(others.slice(border + 1), 'metric')
  }
  return parts
}

/** Up to where the alphabet starts again, or to a number that sounds like a result. Without either, none. */
function firstSortedList(columns: readonly Column[]): readonly Column[] {
  const end = columns.findIndex(({ name, type }, at) => {
    const before = columns[at - 1]?.name ?? ''
    const restarts = name < before && name.toLowerCase() < before.toLowerCase()
    return restarts || (type === 'number' && soundsLikeResult(name))
  })
  return columns.slice(0, Math.max(0, end))
}

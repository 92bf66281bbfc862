/** Ascending lists of indices, such as a variable's causes, for the searches' inner loops. */

export function insertInOrder(list: number[], value: number): void {
  let at = list.length
  list.push(value)
  for (; at > 0 && list[at - 1] > value; at--) list[at] = list[at - 1]
  list[at] = value
}

/** The value must be in the list. */
export function remove(list: number[], value: number): void {
  let at = 0
  while (list[at] !== value) at++
  for (; at + 1 < list.length; at++) list[at] = list[at + 1]
  list.pop()
}

export function sameList(one: readonly number[], other: readonly number[]): boolean {
  if (one.length !== other.length) return false
  for (let at = 0; at < one.length; at++) if (one[at] !== other[at]) return false
  return true
}

/** The members of either list, but for `omitted`. */
export function union(one: readonly number[], other: readonly number[], omitted: number): number[] {
  const merged: number[] = []
  for (let i = 0, j = 0; i < one.length || j < other.length;) {
    const next = j === other.length || (i < one.length && one[i] < other[j]) ? one[i] : other[j]
    if (i < one.length && one[i] === next) i++
    if (j < other.length && other[j] === next) j++
    if (next !== omitted) merged.push(next)
  }
  return merged
}

/** A new list, with the value if the old one lacks it and otherwise without. */
export function toggled(list: readonly number[], value: number): number[] {
  const changed = list.slice()
  if (list.includes(value)) remove(changed, value)
  else insertInOrder(changed, value)
  return changed
}

import { type Arc, type Model, pairKey } from '../model/model.ts'

/**
 * The structural Hamming distance: the pairs on which two equivalence classes differ. A pair is absent,
 * correlated, linked in an undecided direction, or a cause one way or the other.
 */
export function classDistance(one: Model, other: Model): number {
  const [first, second] = [pairStates(one), pairStates(other)]
  const pairs = new Set([...first.keys(), ...second.keys()])
  return [...pairs].filter((pair) => first.get(pair) !== second.get(pair)).length
}

/** Unshielded colliders fix their arcs, and Meek's (1995) three rules fix those that follow. */
function pairStates({ variables, arcs }: Model): Map<string, string> {
  const sets = (): Map<string, Set<string>> => new Map(variables.map((name) => [name, new Set()]))
  const [linked, heads, parents, open] = [sets(), sets(), sets(), sets()]
  for (const { from, to, kind } of arcs) {
    linked.get(from)!.add(to)
    linked.get(to)!.add(from)
    heads.get(to)!.add(from)
    if (kind === 'correlation') heads.get(from)!.add(to)
  }
  const apart = (a: string, b: string): boolean => a !== b && !linked.get(a)!.has(b)
  const causes = arcs.filter(({ kind }) => kind === 'cause')
  for (const { from, to } of causes) {
    if ([...heads.get(to)!].some((other) => apart(from, other))) parents.get(to)!.add(from)
    else {
      open.get(from)!.add(to)
      open.get(to)!.add(from)
    }
  }
  const forced = ({ from, to }: Arc): boolean => {
    const fixedHeads = [...heads.get(from)!].filter((other) => !open.get(from)!.has(other))
    if (fixedHeads.some((other) => apart(other, to))) return true
    const known = [...parents.get(to)!]
    if (known.some((other) => parents.get(other)!.has(from))) return true
    const between = known.filter((other) => open.get(from)!.has(other))
    return between.some((a) => between.some((b) => apart(a, b)))
  }
  for (let changed = true; changed;) {
    changed = false
    for (const arc of causes) {
      if (!open.get(arc.from)!.has(arc.to) || !forced(arc)) continue
      open.get(arc.from)!.delete(arc.to)
      open.get(arc.to)!.delete(arc.from)
      parents.get(arc.to)!.add(arc.from)
      changed = true
    }
  }
  return new Map(
    arcs.map(({ from, to, kind }) => [
      pairKey(from, to),
      kind === 'correlation' ? 'correlated' : open.get(from)!.has(to) ? 'undecided' : `causes ${to}`,
    ]),
  )
}

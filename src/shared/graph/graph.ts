import { InputError } from '../errors.ts'
import type { Arc, Model } from './model.ts'

/** A model by index, for algorithms. Every list is in ascending order, and `correlated` is symmetric. */
export interface Graph {
  parents: number[][]
  correlated: number[][]
}

export function emptyGraph(size: number): Graph {
  return { parents: emptyLists(size), correlated: emptyLists(size) }
}

export function copyGraph({ parents, correlated }: Graph): Graph {
  return { parents: parents.map((list) => [...list]), correlated: correlated.map((list) => [...list]) }
}

/** Indices follow `model.variables`. */
export function toGraph({ variables, arcs }: Model): Graph {
  const indices = new Map(variables.map((name, index) => [name, index]))
  const indexOf = (name: string): number => {
    const index = indices.get(name)
    if (index === undefined) throw new InputError(`"${name}" is not a variable of the model.`)
    return index
  }
  const graph = emptyGraph(variables.length)
  for (const arc of arcs) {
    const from = indexOf(arc.from)
    const to = indexOf(arc.to)
    if (arc.kind === 'cause') graph.parents[to].push(from)
    else {
      graph.correlated[to].push(from)
      graph.correlated[from].push(to)
    }
  }
  for (const list of [...graph.parents, ...graph.correlated]) list.sort((a, b) => a - b)
  return graph
}

/** Correlation arcs first, then causes by effect. */
export function toArcs({ parents, correlated }: Graph, names: readonly string[]): Arc[] {
  const arcs: Arc[] = []
  correlated.forEach((others, from) => {
    for (const to of others)
      if (from < to) arcs.push({ from: names[from], to: names[to], kind: 'correlation' })
  })
  parents.forEach((causes, to) => {
    for (const from of causes) arcs.push({ from: names[from], to: names[to], kind: 'cause' })
  })
  return arcs
}

export function arcCount({ parents, correlated }: Graph): number {
  return parents.reduce((sum, causes, variable) => sum + causes.length + correlated[variable].length / 2, 0)
}

export function childrenOf({ parents }: Graph): number[][] {
  const children = emptyLists(parents.length)
  parents.forEach((causes, to) => causes.forEach((from) => children[from].push(to)))
  return children
}

/** Causes before their effects, or undefined if the causes form a cycle. */
export function causalOrder(graph: Graph): number[] | undefined {
  const children = childrenOf(graph)
  const waiting = graph.parents.map((causes) => causes.length)
  const order = waiting.flatMap((count, variable) => (count === 0 ? [variable] : []))
  for (const variable of order)
    for (const child of children[variable]) if (--waiting[child] === 0) order.push(child)
  return order.length === waiting.length ? order : undefined
}

/** Flags `starts` and all that they reach: ancestors along `parents`, descendants along `childrenOf`. */
export function reachable(neighbours: readonly (readonly number[])[], starts: readonly number[]): Uint8Array {
  const reached = new Uint8Array(neighbours.length)
  const pending = [...starts]
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (reached[next]) continue
    reached[next] = 1
    pending.push(...neighbours[next])
  }
  return reached
}

/** The variables along a shortest directed path, both ends included, or undefined if there is none. */
export function directedPath({ parents }: Graph, from: number, to: number): number[] | undefined {
  const onward = new Map([[to, to]])
  for (const [variable] of onward)
    for (const cause of parents[variable]) if (!onward.has(cause)) onward.set(cause, variable)
  if (!onward.has(from)) return undefined
  const path = [from]
  for (let variable = from; variable !== to; path.push(variable)) variable = onward.get(variable)!
  return path
}

/** The variables that correlation arcs connect to this one, itself included, in ascending order. */
export function groupOf({ correlated }: Graph, variable: number): number[] {
  if (correlated[variable].length === 0) return [variable]
  const members = new Set([variable])
  for (const member of members) for (const other of correlated[member]) members.add(other)
  return [...members].sort((a, b) => a - b)
}

export function correlatedGroups(graph: Graph): number[][] {
  const seen = new Uint8Array(graph.parents.length)
  const groups: number[][] = []
  for (let variable = 0; variable < seen.length; variable++) {
    if (seen[variable]) continue
    const members = groupOf(graph, variable)
    for (const member of members) seen[member] = 1
    groups.push(members)
  }
  return groups
}

function emptyLists(size: number): number[][] {
  return Array.from({ length: size }, () => [])
}

import { deviationsOf } from '../data/columns/moments.ts'
import type { Moments, Term } from '../data/prepared.ts'
import { type Arc, pairKey } from '../graph/model.ts'

/** What makes an effect more than a signed coefficient. */
export type Shape = 'curve' | 'interaction' | 'category'

/** An arc between variables, which stands for one or more arcs between their terms. */
export interface VariableArc<Part extends Arc = Arc> extends Arc {
  parts: Part[]
  /** Empty for a straight line, whose one part has the coefficient. */
  shapes: Shape[]
  /** The other variables on which the effect depends. */
  interactsWith: string[]
}

const SHAPES: Record<Term['kind'], Shape | undefined> = {
  plain: undefined,
  indicator: 'category',
  log: 'curve',
  square: 'curve',
  product: 'interaction',
}

/**
 * One arc for each linked pair of variables, in the order of their first parts. A product's arc counts for both
 * of its variables. Correlations that hold by construction (among a variable's own terms) are left out, and so
 * are those of products, which say nothing of one pair.
 */
export function collapseArcs<Part extends Arc>(
  arcs: readonly Part[],
  terms: readonly Term[],
): VariableArc<Part>[] {
  const byName = new Map(terms.map((term) => [term.name, term]))
  const collapsed = new Map<string, VariableArc<Part>>()
  for (const part of arcs) {
    const ends = [byName.get(part.from), byName.get(part.to)]
    if (part.kind === 'correlation' && ends.some((term) => term?.kind === 'product')) continue
    const sources = ends[0]?.of ?? [part.from]
    const [to] = ends[1]?.of ?? [part.to]
    for (const from of sources) {
      if (from === to) continue
      const key = part.kind + pairKey(from, to)
      const arc = collapsed.get(key) ?? {
        from,
        to,
        kind: part.kind,
        parts: [],
        shapes: [],
        interactsWith: [],
      }
      collapsed.set(key, arc)
      arc.parts.push(part)
      for (const shape of ends.map((term) => term && SHAPES[term.kind]))
        if (shape && !arc.shapes.includes(shape)) arc.shapes.push(shape)
      for (const other of sources)
        if (other !== from && !arc.interactsWith.includes(other)) arc.interactsWith.push(other)
    }
  }
  return [...collapsed.values()]
}

/**
 * The standard deviation of the parts' summed contribution, in standard deviations of the effect: Heise's sheaf
 * coefficient, which has no sign. For a correlation, it is the largest of the parts in size.
 */
export function jointStrength(
  { kind, parts }: VariableArc<Arc & { standardized: number }>,
  moments: Moments,
): number {
  if (kind === 'correlation') return Math.max(...parts.map(({ standardized }) => Math.abs(standardized)))
  const deviations = deviationsOf(moments)
  const indices = parts.map(({ from }) => moments.names.indexOf(from))
  const weights = parts.map(({ standardized }, part) => standardized / deviations[indices[part]])
  let variance = 0
  indices.forEach((row, one) =>
    indices.forEach((column, other) => {
      variance += weights[one] * weights[other] * moments.covariance[row * moments.names.length + column]
    }),
  )
  return Math.sqrt(Math.max(0, variance))
}

/** The terms of one variable alone: its products with others are left out. */
export function termsOf(variable: string, terms: readonly Term[]): Term[] {
  return terms.filter(({ of }) => of.length === 1 && of[0] === variable)
}

/**
 * Arcs between terms for arcs between variables. A variable enters with all of its own terms, and a product
 * enters an equation that holds both of its variables. Terms that share a variable then correlate freely.
 */
export function expandArcs(arcs: readonly Arc[], terms: readonly Term[]): Arc[] {
  const namesOf = (variable: string): string[] => {
    const own = termsOf(variable, terms)
    return own.length > 0 ? own.map(({ name }) => name) : [variable]
  }
  const expanded = arcs.flatMap((arc) =>
    namesOf(arc.from).flatMap((from) => namesOf(arc.to).map((to) => ({ from, to, kind: arc.kind }))),
  )
  const causes = arcs.filter(({ kind }) => kind === 'cause')
  for (const { name, of } of terms.filter(({ kind }) => kind === 'product'))
    for (const { to } of causes.filter(({ from }) => from === of[0]))
      if (causes.some((arc) => arc.from === of[1] && arc.to === to))
        expanded.push({ from: name, to, kind: 'cause' })
  const present = new Set(expanded.flatMap(({ from, to }) => [from, to]))
  return withOwnCorrelations(
    expanded,
    terms.filter(({ name }) => present.has(name)),
  )
}

/** Adds a correlation arc between each two of `terms` that share a variable and are not yet linked. */
export function withOwnCorrelations(arcs: readonly Arc[], terms: readonly Term[]): Arc[] {
  const linked = new Set(arcs.map(({ from, to }) => pairKey(from, to)))
  const completed = [...arcs]
  for (const term of terms.filter(({ kind }) => kind !== 'plain'))
    for (const other of terms) {
      if (other === term || !other.of.some((variable) => term.of.includes(variable))) continue
      if (linked.has(pairKey(term.name, other.name))) continue
      linked.add(pairKey(term.name, other.name))
      completed.push({ from: other.name, to: term.name, kind: 'correlation' })
    }
  return completed
}

/** The arcs between terms that a reader needs: all but the correlations that `collapseArcs` leaves out. */
export function arcsOfNote<Part extends Arc>(arcs: readonly Part[], terms: readonly Term[]): Part[] {
  return [...new Set(collapseArcs(arcs, terms).flatMap(({ parts }) => parts))]
}

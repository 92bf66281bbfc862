/** The effects that a design cannot tell apart. */
import { project, weightsOf } from '../../../equations/regression/basis.ts'
import { dot } from '../../../numeric/vectors.ts'
import { childrenOf, type Design, type DesignTerm, estimable, placesOf, termOf } from './design.ts'

/** An effect that is a mixture of more than this many is named beside none of them. */
const MOST_CARRIERS = 3
/** Interactions that were left out are compared with those that are in, in designs of up to this many runs. */
const MOST_SCREENED = 128
const NEGLIGIBLE = 1e-6

/**
 * For each effect that others wholly or partly stand for, those others. It covers the design's own terms, and in a small
 * design the interactions of up to three settings that it left out.
 */
export function carriersOf({ terms, basis, cells }: Design): Map<DesignTerm, DesignTerm[]> {
  const hidden = terms.filter(
    (term) => estimable(terms, basis, term) < (term.of.length === 1 ? term.columns.length : 1),
  )
  const found = new Map<DesignTerm, DesignTerm[]>()
  for (const term of [...hidden, ...(cells <= MOST_SCREENED ? leftOut(terms) : [])]) {
    const own = terms.includes(term) ? placesOf(terms, term) : undefined
    const carriers = new Set<DesignTerm>()
    const spanned = term.columns.every((column, at) => {
      if (own && !basis.aliased[own[at]]) return true
      const left = column.slice()
      const weights = weightsOf(basis, project(basis.vectors, left))
      let next = 1
      for (const other of terms)
        if (
          weights
            .subarray(next, (next += other.columns.length))
            .some((weight) => Math.abs(weight) > NEGLIGIBLE) &&
          other !== term
        )
          carriers.add(other)
      return dot(left, left) <= NEGLIGIBLE * dot(column, column)
    })
    // Whatever shares a setting with an interaction is one of its own parts, and no alias.
    const others = [...carriers].filter(({ of }) => !of.every((coding) => term.of.includes(coding)))
    if (spanned && others.length > 0 && (term.of.length === 1 || others.length <= MOST_CARRIERS))
      found.set(term, others)
  }
  return found
}

function leftOut(terms: readonly DesignTerm[]): DesignTerm[] {
  const mains = terms.filter(
    ({ of }) => of.length === 1 && !of[0].setting.block && of[0].columns.length === 1 && of[0].factor,
  )
  const codings = mains.map(({ of }) => of[0])
  const pairs = childrenOf(mains, codings)
  const triples = childrenOf(
    pairs.map((of) => ({ of })),
    codings,
  )
  const isIn = (of: DesignTerm['of']): boolean =>
    terms.some((term) => term.of.length === of.length && term.of.every((coding, at) => coding === of[at]))
  return [...pairs, ...triples].filter((of) => !isIn(of)).map((of) => termOf(of, () => 1))
}

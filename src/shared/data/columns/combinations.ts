import { abridged } from '../../text.ts'
import { findDependents } from './dependence.ts'
import { estimateMoments } from '../estimate.ts'
import type { Frame } from './frame.ts'
import { memo } from '../../memo.ts'
import { momentsOf } from './moments.ts'
import type { Moments } from '../prepared.ts'
import { completeRows, hasMissing, pick } from './rows.ts'
import type { TermColumn } from '../../equations/term-columns.ts'

/** A term that others determine exactly. */
export interface Combination {
  term: TermColumn
  of: TermColumn[]
}

const MOST_NAMED = 5
const independent = memo<Frame, boolean>(6)

/** The terms that those before them in `preferred` determine. It holds the same terms as `terms`. */
export function findCombinations(
  frame: Frame,
  terms: readonly TermColumn[],
  preferred: readonly TermColumn[] = terms,
): Combination[] {
  const search = (order: readonly TermColumn[]): Combination[] =>
    terms.some(({ values }) => hasMissing(values))
      ? amongIncomplete(order)
      : inOrder(estimateMoments(frame, terms), terms, order)
  // Whether there are any does not depend on the order, which changes with the knowledge.
  const names = terms.map(({ term }) => term.name)
  return independent(frame, names, () => search(terms).length === 0) ? [] : search(preferred)
}

function inOrder(
  moments: Moments,
  terms: readonly TermColumn[],
  order: readonly TermColumn[],
): Combination[] {
  const places = new Map(terms.map((term, index) => [term, index]))
  const indices = order.map((term) => places.get(term)!)
  return findDependents(moments, indices).map(({ index, on }) => ({
    term: terms[index],
    of: on.map((other) => terms[other]),
  }))
}

/**
 * Looks in the complete rows, and confirms what it finds in all the rows that hold the terms involved. Where few
 * rows are complete, it looks among the terms without gaps.
 */
function amongIncomplete(order: readonly TermColumn[]): Combination[] {
  const inCompleteRows = (terms: readonly TermColumn[]): Combination[] => {
    const rows = completeRows(terms.map(({ values }) => values))
    const columns = terms.map(({ values }) => pick(values, rows))
    const names = terms.map(({ term }) => term.name)
    return inOrder(momentsOf(names, columns), terms, terms)
  }
  const enough = completeRows(order.map(({ values }) => values)).length > order.length + 2
  const examined = enough ? order : order.filter(({ values }) => !hasMissing(values))
  if (examined.length === 0) return []
  return inCompleteRows(examined).filter(({ term, of }) =>
    inCompleteRows([...of, term]).some((found) => found.term === term),
  )
}

/** "it is an exact combination of a and b". */
export function combinationText(names: readonly string[]): string {
  if (names.length === 1) return `it is an exact copy of ${names[0]}, up to scale`
  return `it is an exact combination of ${abridged(names, MOST_NAMED)}`
}

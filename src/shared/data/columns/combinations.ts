/** Finds columns that are exact linear combinations of others, with or without gaps. */
import { InputError } from '../../errors.ts'
import { memo } from '../../memo.ts'
import { abridged } from '../../text.ts'
import { findDependents } from './dependence.ts'
import type { Frame, FrameColumn } from './frame.ts'
import { momentsOf, sharedMoments } from './moments.ts'
import { distinctValues } from './profile.ts'
import { completeRows, hasMissing, pick } from './rows.ts'
import type { Moments } from '../prepared.ts'

/** A column that others determine exactly. */
export interface Combination {
  column: FrameColumn
  of: FrameColumn[]
}

/** A column, or one of a category's indicators. */
interface Part {
  column: FrameColumn
  values: Float64Array
}

interface Dependence {
  part: Part
  of: Part[]
}

const MOST_NAMED = 5

const independent = memo<Frame, boolean>(6)

/** The columns that those before them in `preferred` determine, wholly or in one level. It holds the same columns as `columns`. */
export function findCombinations(
  frame: Frame,
  columns: readonly FrameColumn[],
  preferred: readonly FrameColumn[] = columns,
): Combination[] {
  const search = (order: readonly FrameColumn[]): Dependence[] => {
    const parts = order.flatMap(partsOf)
    return order.some(({ values }) => hasMissing(values)) ? amongIncomplete(parts) : amongComplete(parts)
  }
  // Whether there are any does not depend on the order, which changes with the knowledge.
  const names = columns.map(({ name }) => name)
  if (independent(frame, names, () => search(columns).length === 0)) return []
  return search(preferred).map(({ part: { column }, of }) => ({
    column,
    of: [...new Set(of.map((part) => part.column))].filter((other) => other !== column),
  }))
}

const knownParts = new WeakMap<FrameColumn, Part[]>()

function partsOf(column: FrameColumn): Part[] {
  if (column.kind !== 'category') return [{ column, values: column.values }]
  if (!knownParts.has(column)) {
    const indicator = (level: number): Part => {
      const values = new Float64Array(column.values)
      for (let row = 0; row < values.length; row++)
        if (!Number.isNaN(values[row])) values[row] = Number(values[row] === level)
      return { column, values }
    }
    knownParts.set(column, distinctValues(column.values)!.slice(1).map(indicator))
  }
  return knownParts.get(column)!
}

function amongComplete(parts: readonly Part[]): Dependence[] {
  const names = parts.map(({ column }) => column.name)
  const moments = sharedMoments(
    names,
    parts.map(({ values }) => values),
  )
  names.forEach((name, index) => {
    const variance = moments.covariance[index * (names.length + 1)]
    if (!(variance < 1e150 && variance > 1e-150))
      throw new InputError(
        `The values of ${name} are too large or too small to compute with. Rescale them, or take their logarithm.`,
      )
  })
  return dependencesIn(moments, parts)
}

function dependencesIn(moments: Moments, parts: readonly Part[]): Dependence[] {
  return findDependents(moments, [...parts.keys()]).map(({ index, on }) => ({
    part: parts[index],
    of: on.map((other) => parts[other]),
  }))
}

/**
 * Looks in the complete rows, and confirms what it finds in all the rows that hold the columns involved. Where few
 * rows are complete, it looks among the columns without gaps.
 */
function amongIncomplete(order: readonly Part[]): Dependence[] {
  const inCompleteRows = (parts: readonly Part[]): Dependence[] => {
    const rows = completeRows(parts.map(({ values }) => values))
    const columns = parts.map(({ values }) => pick(values, rows))
    return dependencesIn(
      momentsOf(
        parts.map(({ column }) => column.name),
        columns,
      ),
      parts,
    )
  }
  const enough = completeRows(order.map(({ values }) => values)).length > order.length + 2
  const examined = enough ? order : order.filter(({ values }) => !hasMissing(values))
  if (examined.length === 0) return []
  return inCompleteRows(examined).filter(({ part, of }) =>
    inCompleteRows([...of, part]).some((found) => found.part === part),
  )
}

/** "it is an exact combination of a and b". */
export function combinationText(names: readonly string[]): string {
  if (names.length === 1) return `it is an exact copy of ${names[0]}, up to scale`
  return `it is an exact combination of ${abridged(names, MOST_NAMED)}`
}

/** Columns that number the subjects or the rows of a design, whatever they are called. */
import type { FrameColumn } from '../columns/frame.ts'
import { profileOf } from '../columns/profile.ts'
import { groupRows } from '../columns/rows.ts'
import { isSweptIn, settingOfGroups } from './identifiers.ts'

/** Fewer levels within a setting's are a setting too, such as the models of a family. */
const LEAST_SUBJECTS = 8

function mayNumber(values: Float64Array): boolean {
  const { whole, distinct } = profileOf(values)
  return whole && (distinct?.length ?? Infinity) >= LEAST_SUBJECTS
}

export function subjectsAmong(
  open: readonly FrameColumn[],
  found: readonly FrameColumn[],
): Map<string, string> {
  const subjects = new Map<string, string>()
  for (const column of open.filter(({ part, values }) => !part && mayNumber(values))) {
    const others = found.filter((other) => other !== column)
    const given = settingOfGroups(column, others)
    const groups = given && groupRows([column.values])
    if (groups && isNumbered(column, groups.count) && others.some((other) => isSweptIn(groups, other)))
      subjects.set(column.name, `it names groups of runs that share their ${given.name}`)
  }
  return subjects
}

/** Its values are labels, or whole numbers from which many follow one another; and not sizes such as 16, 32, 64. */
function isNumbered({ levels: labels, values }: FrameColumn, count: number): boolean {
  const present = new Set(values)
  return labels !== undefined || [...present].filter((value) => present.has(value + 1)).length >= count / 2
}

export function countsRows({ levels: labels, values }: FrameColumn): boolean {
  const { min, max, whole, missing } = profileOf(values)
  const spans =
    whole && !labels && missing === 0 && (min === 0 || min === 1) && max - min + 1 === values.length
  return spans && groupRows([values]).count === values.length
}

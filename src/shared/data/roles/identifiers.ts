/** Recognises columns that label rows, such as ids, seeds, steps and dates. */
import { whole } from '../../text.ts'
import type { Frame, FrameColumn } from '../columns/frame.ts'
import { distinctValues, profileOf } from '../columns/profile.ts'
import { groupByName } from '../columns/reduce.ts'
import { constantWithin, type Grouping, groupRows } from '../columns/rows.ts'
import { wordsOf } from '../columns/words.ts'

/** Text with more levels is used only if the user asks for it. */
export const MANY_LEVELS = 30

const UNIT =
  /^(machine|host|hostname|node|server|worker|runner|device|site|school|clinic|hospital|animal|mouse|rat|plant|whole plots?|tree|person|individual|respondent|user|student|rater)( (name|no|number))?$/
/** Fewer levels are better taken as a category: they say little of a random intercept's variance. */
const LEAST_UNITS = 5
const ID_ENDING =
  /(^| )(id|uuid|guid)$|^(subject|subj|participant|patient)$|^(run|job|trial|row|user|task|exp|subject)id$/
const SUBJECT = /^(subject|subj|participant|patient|animal)( ?id)?$/
const SUFFIX = '( (no|nr|num|number|index|idx|name|id))?'
const RUN = new RegExp(
  `(^| )(run|trial|job|experiment|exp|session)${SUFFIX}$|^(run|job|trial|exp)?(id|uuid)$`,
)
const COUNTER = new RegExp(
  `^(run|trial|job|experiment|exp|row|line|entry|record|obs|observation|case|sample|subject|participant|test|index|idx|no|nr|number|rownames|std order|run order|standard order|level 0|index level 0)${SUFFIX}$`,
)
const REPLICATE = new RegExp(`(^| )(seed|replicate|replication|rep|repeat|repetition|random state)${SUFFIX}$`)
const UNNAMED = /^(column 1|unnamed \d+)$/
const STEP = /(^| )(step|epoch|iteration|iter|round|generation|tick|time|timestep|t)$/
const CLOCK =
  /(^| )(timestamp|datetime|date|time|ts|at|created|started|finished|start|end|epoch)( (ms|s|ns|us|utc))?$/
const CALENDAR = /(^| )(datetime|date|created|started|finished)( at)?$/
const DATE = /^\d{4}[-/.]\d\d?[-/.]\d\d?|^\d\d?[-/.]\d\d?[-/.]\d{2,4}\b|^\d\d?:\d\d:\d\d/
const FATE = /(^| )(state|status)$/
const ENDING =
  /^(complete|finish|succe|ok$|done|fail|error|crash|prune|timed? ?out|kill|running|terminat|abort|cancel)/i
const TRIAL = new RegExp(`(^| )(run|trial|experiment|exp)( (no|nr|num|number|index|idx|order))?$|^number$`)
const PERIOD = /^(t|time|day|week|month|year|hour|minute|second|tick|period|timestep)$/
const COLOUR = /^#[\da-f]{6}$/i
const FILE = /\.[a-z][a-z\d]{0,7}$/i
const FILE_NAME = /(^| )(file|filename|path|dir|checkpoint|log|url)( name)?$/

function spelled(column: FrameColumn): string {
  return wordsOf(column.column).join(' ')
}

/** It tells replicates apart, and so is no part of a configuration. */
export function numbersReplicates(column: FrameColumn): boolean {
  return REPLICATE.test(spelled(column)) && profileOf(column.values).whole
}

/** It counts the steps within a run. */
export function countsSteps(column: FrameColumn): boolean {
  return column.kind === 'number' && STEP.test(spelled(column))
}

export function holdsDates({ levels }: FrameColumn): boolean {
  return levels !== undefined && levels.slice(0, 20).every((level) => DATE.test(level))
}

/** How many of its units make an hour, if it is a number that a clock or a calendar wrote. */
export function ticksPerHour(column: FrameColumn): number | undefined {
  const name = spelled(column)
  const { min, max } = profileOf(column.values)
  // A spreadsheet counts days since 1900.
  if (CALENDAR.test(name) && min > 30_000 && max < 70_000) return 1 / 24
  // Seconds, milliseconds, microseconds or nanoseconds since 1970, between 2001 and 2065.
  const second = [1, 1e3, 1e6, 1e9].find((unit) => min >= 1e9 * unit && max < 3e9 * unit)
  return name.endsWith('timestamp') || (CLOCK.test(name) && second) ? 3600 * (second ?? 1) : undefined
}

/** Its name says that it counts runs in the order in which they were made, or periods of time. */
export function countsTime(column: FrameColumn): 'runs' | 'periods' | undefined {
  const name = spelled(column)
  return TRIAL.test(name) ? 'runs' : PERIOD.test(name) ? 'periods' : undefined
}

/** Its name says that it names subjects, machines or the like. */
export function namesUnits(column: FrameColumn): boolean {
  const { levels = [] } = column
  // A colour stands for some value, and names nothing.
  const many = levels.length > MANY_LEVELS && !COLOUR.test(levels[0])
  return ID_ENDING.test(spelled(column)) || many || listsUnits(column)
}

/** It names people or the like, and not runs. */
export function namesSubjects(column: FrameColumn): boolean {
  return SUBJECT.test(spelled(column))
}

function listsUnits(column: FrameColumn): boolean {
  if (!UNIT.test(spelled(column)) || column.kind === 'ordered' || !profileOf(column.values).whole)
    return false
  const { count } = groupRows([column.values])
  return count >= LEAST_UNITS && count <= column.values.length / 2
}

/** Each group meets each value of the column at most once, and most of them meet. Only a design does that. */
export function isSweptIn(groups: Grouping, { values }: FrameColumn): boolean {
  return (
    0.8 * groups.count * groupRows([values]).count <= values.length &&
    groupRows([groups.groups, values]).count === values.length
  )
}

/**
 * The setting that was given to whole groups of runs, if the column names those groups. Numbers might be a measurement
 * that follows the setting, so each must also meet each value of another setting just once, as a subject does.
 */
export function settingOfGroups(column: FrameColumn, set: readonly FrameColumn[]): FrameColumn | undefined {
  const { kind, values } = column
  if (set.length < (kind === 'category' ? 1 : 2) || set.includes(column) || !profileOf(values).whole)
    return undefined
  const groups = groupByName(values, Number.isNaN)
  if (groups.count <= 3 || groups.count > values.length / 2) return undefined
  const levelsOf = (setting: FrameColumn): number => groupRows([setting.values]).count
  const given = set.find(
    (setting) => constantWithin(setting.values, groups) && levelsOf(setting) < groups.count,
  )
  return given && (kind === 'category' || set.some((other) => isSweptIn(groups, other))) ? given : undefined
}

/**
 * Why a column labels rows instead of describing them, if it does. Counting 1, 2, 3 is not enough, since a swept
 * setting may do that: the name must say so too.
 */
export function labelReason(column: FrameColumn, frame: Frame): string | undefined {
  if (column.sources) return undefined
  const name = spelled(column)
  const { min, max, missing, whole: isWhole } = profileOf(column.values)
  const present = frame.rows - missing
  if (numbersReplicates(column)) return 'it only tells replicates apart'
  if (listsUnits(column)) return 'it is an identifier'
  if (column.levels) {
    if (column.kind === 'ordered') return undefined
    const { levels } = column
    const first = levels.slice(0, 20)
    if (holdsDates(column)) return 'it holds dates or times'
    if (FATE.test(name) && first.every((level) => ENDING.test(level)))
      return 'it says how each run ended, which is no cause of its result'
    if (FILE_NAME.test(name) && first.every((level) => FILE.test(level))) return 'it holds file names'
    if (ID_ENDING.test(name) || (levels.length > 2 && levels.length > present / 2))
      return 'it is an identifier'
    if (levels.length > MANY_LEVELS) return `it has ${whole(levels.length)} levels, too many for a category`
    return column === runIdOf(frame) ? 'it is an identifier' : undefined
  }
  const ticks = ticksPerHour(column)
  if (ticks) return ticks < 1 ? 'it holds dates or times' : 'it holds timestamps'
  if (!isWhole) return undefined
  if (ID_ENDING.test(name) || column === runIdOf(frame)) return 'it is an identifier'
  const unnamed = UNNAMED.test(name) && frame.columns[1]?.column !== 'column 2'
  const counts =
    min <= 1 && max - min + 1 === present && column === frame.columns[0] && isNameless(column, frame)
  const named = COUNTER.test(name) || column.column === '#'
  if (!unnamed && !counts && !named) return undefined
  if (unnamed || RUN.test(name)) return 'it numbers the rows'
  return distinctValues(column.values)!.length === present ? 'it numbers the rows' : undefined
}

/** R calls an unnamed index X when it reads a table back. Where all names are like V1 and V2, a first column that rises row by row is one too. */
function isNameless({ column, values }: FrameColumn, { columns, rows }: Frame): boolean {
  if (column === 'X') return true
  const stem = /^([a-z]{1,3} ?)[01]$/i.exec(column)?.[1]
  if (stem === undefined || rows < MANY_LEVELS || !columns.every((other) => other.column.startsWith(stem)))
    return false
  // In a Latin hypercube, every setting takes each of those values.
  const isShuffled = (other: FrameColumn): boolean =>
    profileOf(other.values).whole && profileOf(other.values).max === values[rows - 1]
  return values.every((value, row) => value === values[0] + row) && !columns.slice(1).some(isShuffled)
}

const runIds = new WeakMap<Frame, FrameColumn | undefined>()

/**
 * The column that names runs, where each run has several rows: a run has one value of some setting, or counts
 * its steps. A trial number that starts again in each configuration does neither.
 */
export function runIdOf(frame: Frame): FrameColumn | undefined {
  const namesRuns = (column: FrameColumn): boolean => {
    if (!RUN.test(spelled(column)) || !profileOf(column.values).whole) return false
    const runs = groupByName(column.values, Number.isNaN)
    if (runs.count < 3 || runs.count > frame.rows / 2) return false
    return frame.columns.some((other) => {
      const { min, max } = profileOf(other.values)
      if (other === column || !(min < max)) return false
      if (constantWithin(other.values, runs)) return true
      if (!countsSteps(other) || groupRows([other.values]).count > frame.rows / 2) return false
      return groupRows([runs.groups, other.values]).count > 0.9 * frame.rows
    })
  }
  if (!runIds.has(frame)) runIds.set(frame, frame.columns.find(namesRuns))
  return runIds.get(frame)
}

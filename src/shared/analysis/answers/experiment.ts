/** A log as an experiment: what was set, what came of it, and how the runs were grouped. No diagram enters. */
import { type Frame, type FrameColumn, frameOf, ownValues, subframe } from '../../data/columns/frame.ts'
import { distinctValues, profileOf } from '../../data/columns/profile.ts'
import { hasMissing, rowsWhere } from '../../data/columns/rows.ts'
import type { DataSettings } from '../../data/columns/settings.ts'
import { conditionOf } from '../../data/design/gaps.ts'
import { timeOf } from '../../data/design/time.ts'
import { possibleUnits, type Unit } from '../../data/design/units.ts'
import { cutOffs } from '../../data/families.ts'
import { setVariables } from '../../data/roles/roles.ts'
import { constant, LEAST_ROWS, MOST_LEVELS, selectColumns } from '../../data/roles/selection.ts'
import { scalesFor } from '../../data/scales.ts'
import type { Source, Table } from '../../data/source/source.ts'
import type { Scale } from '../../data/traits.ts'
import { NEAR_CEILING } from '../../equations/choices/response.ts'
import { InputError } from '../../errors.ts'
import { type Knowledge, outcomesOf } from '../../knowledge/knowledge.ts'
import { withoutNotes } from '../../knowledge/edit.ts'
import { memo } from '../../memo.ts'
import { abridged, counted } from '../../text.ts'
import { type Setting, settingOf } from './setting.ts'
import { spreadOver } from '../../fit/spread-rows.ts'
import { betterOf } from '../../data/roles/better.ts'
import { designLabel } from '../../data/roles/design.ts'

/** One number for each run. A category is one outcome for each of its levels. */
export interface Outcome {
  /** The variable's name, or `state=failed` for a level of a category. */
  name: string
  variable: string
  /** Where it is the chance of a level, that level. */
  level?: string
  /** Where it has two levels, those that count as 0 and as 1. */
  pair?: string[]
  /** In its own units, and NaN where the run gave none. */
  values: Float64Array
  /** The scale that the user chose. */
  scale?: Scale
  /** Its values are places among these. */
  levels?: string[]
  /** Which way is better, where its name or the tool that wrote it says. */
  better?: 'lower' | 'higher'
}

export interface Experiment {
  table: Table
  dataSettings: DataSettings
  /** What can be chosen. Some may have one value in every run. */
  settings: Setting[]
  /** Set, but not for choosing: blocks and seeds. */
  blocks: Setting[]
  outcomes: Outcome[]
  /** The variables that were measured along the way. */
  measured: string[]
  units: Unit[]
  /** When each run was made. `ordered` runs are in that order, and no two share a moment. */
  time?: { name: string; values: Float64Array; ordered: boolean }
  sourceRows: Int32Array
  notes: string[]
}

/** A category with more levels than this has no answers of its own. */
const MOST_OUTCOME_LEVELS = 8

const experiments = memo<Table, Experiment | string>(2)

/** Throws, with what to do, unless the log has settings and outcomes. */
export function experimentOf(source: Source, settings: DataSettings, knowledge: Knowledge): Experiment {
  const experiment = experimentOrLack(source, settings, knowledge)
  if (typeof experiment === 'string') throw new InputError(experiment)
  return experiment
}

/** The experiment, or a sentence on why the data are none. */
export function experimentOrLack(
  source: Source,
  settings: DataSettings,
  knowledge: Knowledge,
): Experiment | string {
  if (source.kind === 'matrix')
    return 'Answers need the runs, and these data are a matrix of correlations or covariances.'
  return experiments(source, [settings, withoutNotes(knowledge)], () =>
    newExperiment(source, settings, knowledge),
  )
}

function newExperiment(table: Table, dataSettings: DataSettings, knowledge: Knowledge): Experiment | string {
  const read = frameOf(table, dataSettings)
  const { aside, used } = selectColumns(read, dataSettings, knowledge)
  // Answers are in the file's units, whatever scale a column was given.
  const all = {
    ...read,
    columns: read.columns.map((column) => ({
      ...column,
      values: ownValues(column),
      unscaled: undefined,
      unranked: undefined,
    })),
  }
  for (const { name, problem, levels = [] } of read.columns) {
    const { by, reason } = aside.get(name) ?? {}
    // The first few runs of a study may well have a level each, which only a diagram cannot take.
    if (by === 'problem' && (problem !== undefined || levels.length > MOST_LEVELS))
      throw new InputError(reason)
  }
  // A setting that others determine, or that never varies here, is still part of a configuration.
  const open = all.columns.filter(({ name }) => !['user', 'guess'].includes(aside.get(name)?.by ?? ''))
  const [setNames, outcomeNames] = [
    setVariables(open, knowledge).map(({ name }) => name),
    outcomesOf(knowledge),
  ]
  const among = ({ columns }: Frame, names: readonly string[]): FrameColumn[] =>
    columns.filter(({ name, values }) => names.includes(name) && profileOf(values).missing < values.length)
  if (among(all, setNames).length === 0)
    return 'No column is marked as set, so there is nothing to choose. Say which columns you set.'
  if (among(all, outcomeNames).length === 0) return 'No column is an outcome. Say which result matters.'

  const { frame, notes } = withSettings(all, among(all, setNames))
  if (frame.rows < LEAST_ROWS)
    return `There ${frame.rows === 1 ? 'is' : 'are'} ${counted(frame.rows, 'run')} with all the settings, and at least ${LEAST_ROWS} are needed.`
  const clock = timeOf(
    frame,
    among(
      frame,
      used.map(({ name }) => name),
    ),
    new Set([...outcomeNames, ...setNames]),
    dataSettings,
  )
  // Without a time, the runs are put in an order of their own, so that the file's decides nothing.
  const order =
    clock?.order ??
    spreadOver(among(frame, [...setNames, ...outcomeNames]).map(({ values }) => values))(Infinity)
  const wanted = frame.columns.filter(
    ({ name }) => aside.get(name)?.by !== 'user' || typeof dataSettings.unit === 'object',
  )
  const ordered = subframe({ ...frame, columns: [...wanted, ...(clock ? [clock.column] : [])] }, order)
  const time = clock && ordered.columns.pop()
  const set = among(ordered, setNames).filter(({ name }) => name !== time?.name)
  const results = among(ordered, outcomeNames)
  const measured = among(
    ordered,
    used.map(({ name }) => name),
  ).filter((column) => !set.includes(column) && column.name !== time?.name)
  const spare = ordered.columns.filter(({ name }) => aside.get(name)?.by === 'guess' && name !== time?.name)
  const isSubject = ({ name }: FrameColumn): boolean =>
    designLabel(
      read.columns.find((column) => column.name === name)!,
      read,
    ) !== undefined
  const own = new Map(dataSettings.columns.map((stated) => [stated.column, stated]))
  const outcomes = results.flatMap((column) =>
    outcomesFrom(column, own.get(column.column)?.transform, notes).map((outcome) => ({
      ...outcome,
      better: betterOf(ordered, column),
    })),
  )
  if (outcomes.length === 0) return notes.at(-1)!
  const numeric = new Set(table.columns.flatMap(({ name, type }) => (type === 'number' ? name : [])))
  const described = set.map((column) =>
    settingOf(column, {
      others: set,
      results: dataSettings.linear ? [] : outcomes.map(({ values }) => values),
      stated: own.get(column.column),
      numeric: numeric.has(column.column),
    }),
  )
  const varied = set.filter((column) => !constant(column))
  if (!described.some(({ block }, at) => !block && varied.includes(set[at])))
    return 'No setting varies in these runs, so they say nothing of what to set.'
  return {
    table,
    dataSettings,
    settings: described.filter(({ block }) => !block),
    blocks: described.filter(({ block }) => block),
    outcomes,
    measured: measured.flatMap(({ name }) => (outcomeNames.includes(name) ? [] : name)),
    units:
      dataSettings.unit === 'row'
        ? []
        : possibleUnits(
            ordered,
            { set: varied, measured: measured.filter(({ kind }) => kind !== 'category'), spare, isSubject },
            dataSettings,
          ),
    time: time && { name: time.name, values: time.values, ordered: clock?.order !== undefined },
    sourceRows: ordered.sourceRows,
    notes,
  }
}

/** The runs whose settings are known. One that exists only under another, as momentum does with SGD, is not unknown. */
function withSettings(all: Frame, set: readonly FrameColumn[]): { frame: Frame; notes: string[] } {
  const gapped = set
    .filter((column) => hasMissing(column.values))
    .map((column) => ({ column, condition: conditionOf(column, set) }))
  const rows = rowsWhere(all.rows, (row) =>
    gapped.every(
      ({ column, condition }) =>
        !Number.isNaN(column.values[row]) || condition?.absent.includes(condition.under.values[row]),
    ),
  )
  if (rows.length === all.rows) return { frame: all, notes: [] }
  const names = abridged(gapped.map(({ column }) => column.name))
  const left = all.rows - rows.length
  return {
    frame: subframe(all, rows),
    notes: [
      `${counted(left, 'run')} ${left === 1 ? 'lacks a setting' : 'lack a setting'} (${names}), and ${left === 1 ? 'is' : 'are'} left out.`,
    ],
  }
}

function outcomesFrom(column: FrameColumn, transform: string | undefined, notes: string[]): Outcome[] {
  const { name, kind, values, levels } = column
  const flat = constant(column)
  if (flat || (kind === 'category' && levels!.length > MOST_OUTCOME_LEVELS)) {
    notes.push(`${name} has no answers: ${flat?.reason ?? `it has more than ${MOST_OUTCOME_LEVELS} levels`}.`)
    return []
  }
  if (kind === 'category')
    return distinctValues(values)!.map((code) => ({
      name: `${name}=${levels![code]}`,
      variable: name,
      level: levels![code],
      values: values.map((value) => (Number.isNaN(value) ? NaN : Number(value === code))),
    }))
  if (kind === 'binary') return [{ name, variable: name, level: levels![1], pair: levels, values }]
  return [
    {
      name,
      variable: name,
      values,
      levels,
      scale: scalesFor(values).find((scale) => scale.kind === transform),
    },
  ]
}

/** Its values are 0 and 1, so its mean is a chance. */
export function isChance({ values }: Pick<Outcome, 'values'>): boolean {
  const { distinct } = profileOf(values)
  return distinct?.length === 2 && distinct[0] === 0 && distinct[1] === 1
}

/** What no run can pass: zero for what is never negative, the ceiling of a share, the ends of a rating, or a timeout. */
export function limitsOf(outcome: Outcome): [number, number] {
  const { values, levels } = outcome
  const { min, max } = profileOf(values)
  if (levels || isChance(outcome)) return [min, max]
  const cut = cutOffs(values)
  const top = scalesFor(values).find(
    ({ top: ceiling }) => ceiling !== undefined && max > NEAR_CEILING * ceiling,
  )?.top
  return [cut?.lower ?? (min >= 0 ? 0 : -Infinity), cut?.upper ?? top ?? Infinity]
}

/** "latency", or "chance of state = failed". */
export function outcomeText(outcome: Outcome): string {
  const { variable, level } = outcome
  return level !== undefined
    ? `chance of ${variable} = ${level}`
    : isChance(outcome)
      ? `chance of ${variable}`
      : variable
}

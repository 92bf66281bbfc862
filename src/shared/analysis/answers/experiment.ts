/** A log as an experiment: what was set, what came of it, and how the runs were grouped. No diagram enters. */
import { type Frame, type FrameColumn, frameOf, ownValues, subframe } from '../../data/columns/frame.ts'
import { profileOf } from '../../data/columns/profile.ts'
import { hasMissing, rowsWhere } from '../../data/columns/rows.ts'
import type { DataSettings } from '../../data/columns/settings.ts'
import { conditionOf } from '../../data/design/gaps.ts'
import { timeOf } from '../../data/design/time.ts'
import { possibleUnits } from '../../data/design/units.ts'
import { setVariables } from '../../data/roles/roles.ts'
import { constant, LEAST_ROWS, MOST_LEVELS, selectColumns } from '../../data/roles/selection.ts'
import type { Source, Table } from '../../data/source/source.ts'
import { InputError } from '../../errors.ts'
import { type Knowledge, outcomesOf } from '../../knowledge/knowledge.ts'
import { withoutNotes } from '../../knowledge/edit.ts'
import { memo } from '../../memo.ts'
import { abridged, counted } from '../../text.ts'
import { settingOf } from './setting.ts'
import { spreadOver } from '../../fit/spread-rows.ts'
import { betterOf } from '../../data/roles/better.ts'
import { designLabel } from '../../data/roles/design.ts'
import { type Outcome, outcomesFrom } from './outcome.ts'
import { type Structure, structureOf } from './structure.ts'

export interface Experiment extends Structure {
  table: Table
  dataSettings: DataSettings
  outcomes: Outcome[]
  /** The variables that were measured along the way. */
  measured: string[]
  /** When each run was made. `ordered` runs are in that order, and no two share a moment. */
  time?: { name: string; values: Float64Array; ordered: boolean }
  sourceRows: Int32Array
  notes: string[]
}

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
  const numbers = measured.filter(({ kind }) => kind !== 'category')
  const units = possibleUnits(ordered, { set: varied, measured: numbers, spare, isSubject }, dataSettings)
  return {
    table,
    dataSettings,
    ...structureOf(described, units, dataSettings),
    outcomes,
    measured: measured.flatMap(({ name }) => (outcomeNames.includes(name) ? [] : name)),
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

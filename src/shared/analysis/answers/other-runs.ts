/** Another table of the same settings, read as the experiment's own log was: candidates, or runs to predict. */
import { type FrameColumn, frameOf, ownValues } from '../../data/columns/frame.ts'
import { profileOf } from '../../data/columns/profile.ts'
import { pick, rowsWhere } from '../../data/columns/rows.ts'
import { appendSource } from '../../data/source/append.ts'
import type { Source, Table } from '../../data/source/source.ts'
import { InputError } from '../../errors.ts'
import { listed } from '../../text.ts'
import type { Experiment } from './experiment.ts'
import type { Outcome } from './outcome.ts'
import { type Setting, varies } from './setting.ts'
import type { Configuration } from './surface/axes.ts'

export interface OtherRuns {
  /** The log, and then the other rows. */
  table: Table
  /** Each run's place in `table`, and the place of the first of the other rows. */
  tableRows: Int32Array
  first: number
  /** The experiment's, with any further levels after their own. */
  settings: Setting[]
  /** With NaN for a setting that the row lacks. */
  configurations: Configuration[]
  /** Those of the experiment's outcomes of which the rows have any value. */
  results: Map<Outcome, Float64Array>
}

/** `what` names the table in a refusal. */
export function otherRunsOf(experiment: Experiment, other: Source, what: string): OtherRuns {
  if (other.kind === 'matrix') throw new InputError(`${what} must be a table of runs, and this is a matrix.`)
  const appending = { settings: experiment.dataSettings, labels: ['the log', what] as [string, string] }
  return laterRunsOf(experiment, appendSource(experiment.table, other, appending), what)
}

/** The rows of `table` that follow those of the experiment's own log. */
export function laterRunsOf(experiment: Experiment, table: Table, what: string): OtherRuns {
  const { dataSettings } = experiment
  const first = experiment.table.rows
  const reduces = table.columns.some(
    (column) =>
      column.name === dataSettings.runId &&
      (column.type === 'text' ? column.codes[first] >= 0 : !Number.isNaN(column.values[first])),
  )
  const frame = frameOf(table, {
    ...dataSettings,
    filters: [],
    runId: reduces ? dataSettings.runId : undefined,
  })
  const rows = rowsWhere(frame.rows, (row) => frame.sourceRows[row] >= first)
  const own = (name: string): FrameColumn | undefined => {
    const column = frame.columns.find((other) => other.name === name)
    const values = column && pick(ownValues(column), rows)
    return values && profileOf(values).missing < values.length ? { ...column, values } : undefined
  }
  const absent = experiment.settings.filter(
    (setting) => !own(setting.name) && varies(setting) && !setting.condition,
  )
  if (absent.length > 0)
    throw new InputError(
      `${what} must have a value for every setting, and ${listed(absent.map(({ name }) => name))} ${absent.length > 1 ? 'have' : 'has'} none.`,
    )
  const read = experiment.settings.map((setting) => recoded(setting, own(setting.name), rows.length, what))
  const settings = read.map(({ setting }) => setting)
  const configurations = Array.from(rows, (_, row) =>
    withConditions(
      settings,
      read.map(({ values }) => values[row]),
    ),
  )
  const results = experiment.outcomes.flatMap((outcome): [Outcome, Float64Array][] => {
    const column = own(outcome.variable)
    return column ? [[outcome, column.values.map((value) => resultOf(outcome, column, value))]] : []
  })
  return {
    table,
    tableRows: pick(frame.sourceRows, rows),
    first,
    settings,
    configurations,
    results: new Map(results),
  }
}

function labelOf({ levels }: FrameColumn, value: number): string {
  return levels ? levels[value] : String(value)
}

function recoded(
  setting: Setting,
  column: FrameColumn | undefined,
  rows: number,
  what: string,
): { setting: Setting; values: Float64Array } {
  if (!column)
    return { setting, values: new Float64Array(rows).fill(setting.condition ? NaN : setting.values[0]) }
  const levels = setting.levels && [...setting.levels]
  const places = new Map(levels?.map((level, place) => [level, place]))
  const values = column.values.map((value) => {
    if (Number.isNaN(value) || (!levels && !column.levels)) return value
    const label = labelOf(column, value)
    if (!levels) {
      if (Number.isFinite(Number(label))) return Number(label)
      throw new InputError(`${what} gives ${setting.name} as "${label}", and in the log it is a number.`)
    }
    if (!places.has(label) && !setting.category)
      throw new InputError(`${what} gives ${setting.name} as "${label}", which has no place in its order.`)
    if (!places.has(label)) places.set(label, levels.push(label) - 1)
    return places.get(label)!
  })
  return { setting: { ...setting, levels }, values }
}

function resultOf({ level, levels }: Outcome, column: FrameColumn, value: number): number {
  if (Number.isNaN(value) || (level === undefined && !levels && !column.levels)) return value
  const label = labelOf(column, value)
  if (level !== undefined) return Number(label === level)
  return levels ? (levels.includes(label) ? levels.indexOf(label) : NaN) : Number(label)
}

/** Whether a setting exists beside the others' values. */
export function applies(settings: readonly Setting[], at: number, configuration: Configuration): boolean {
  const { condition } = settings[at]
  return !condition?.absent.includes(
    configuration[settings.findIndex(({ name }) => name === condition.under)],
  )
}

/** A setting that does not exist beside the others' values takes its stand-in, so that equal configurations are equal. */
export function withConditions(settings: readonly Setting[], configuration: Configuration): Configuration {
  if (settings.every(({ condition }) => !condition)) return configuration
  return configuration.map((value, at) =>
    applies(settings, at, configuration) ? value : settings[at].condition!.filler,
  )
}

/** The settings that a configuration takes beyond what was tested. */
export function outsideOf(settings: readonly Setting[], configuration: Configuration): string[] {
  return settings.flatMap(({ name, values, category, tested }, at) => {
    const [value, { min, max }] = [configuration[at], profileOf(values)]
    const beyond = category ? !tested!.includes(value) : value < min || value > max
    return beyond && applies(settings, at, configuration) ? name : []
  })
}

/** A configuration as the user reads it, and as their file would hold it. */
import { cellAt } from '../../../data/source/cells.ts'
import type { Column, Table } from '../../../data/source/source.ts'
import type { SettingValue } from '../aims.ts'
import type { Predicted } from '../forecast.ts'
import { applies, outsideOf } from '../other-runs.ts'
import { type Setting, valueOf } from '../setting.ts'
import type { Configuration } from '../surface/axes.ts'
import type { Pool } from './pool.ts'
import { isChance } from '../outcome.ts'

/** Null where a setting does not exist beside the others. */
export type Setup = { name: string; value: SettingValue | null }[]

export interface Proposal {
  setup: Setup
  /** The same in the columns of the file, for a table that can be appended to it. `name` is the variable's, if it is one. */
  cells: (Setup[number] & { column: string })[]
  /** For each outcome. */
  predicted: (Predicted & { outcome: string; chance: boolean })[]
  /** It is among the logged runs. */
  wasRun: boolean
  /** No logged run is near it. */
  far: boolean
  failure: number
  /** Its row in the table of candidates, from 0. */
  candidate?: number
}

export function setupOf(settings: readonly Setting[], configuration: Configuration): Setup {
  return settings.map((setting, at) => ({
    name: setting.name,
    value:
      applies(settings, at, configuration) && !Number.isNaN(configuration[at])
        ? valueOf(setting, configuration[at])
        : null,
  }))
}

export function proposalOf(pool: Pool, configuration: Configuration): Proposal {
  const { experiment, space, all } = pool
  const setup = setupOf(space.settings, configuration)
  const place = space.candidateOf(configuration)
  const row = place === undefined ? undefined : space.candidates!.tableRows[place]
  const cells = space.settings.flatMap(({ column, spelledBy, values }, at) => {
    if (!spelledBy)
      return { ...setup[at], column, value: asWritten(experiment.table, column, setup[at].value) }
    const [table, own] =
      row === undefined
        ? [experiment.table, experiment.sourceRows[values.indexOf(configuration[at])]]
        : [space.candidates!.table, row]
    return table.columns.flatMap((other) =>
      spelledBy.includes(other.name)
        ? { name: other.name, column: other.name, value: valueAt(other, own) }
        : [],
    )
  })
  const estimated = all.map(({ forecast }) => ({
    forecast,
    estimate: forecast.surface.estimates([configuration])[0],
  }))
  return {
    setup,
    cells: [...new Map(cells.map((cell) => [cell.column, cell])).values()],
    predicted: estimated.map(({ forecast, estimate }) => ({
      outcome: forecast.outcome.name,
      chance: isChance(forecast.outcome),
      ...forecast.predicted(estimate),
    })),
    wasRun: pool.wasRun(configuration),
    far:
      outsideOf(experiment.settings, configuration).length > 0 ||
      estimated.some(({ forecast, estimate }) => forecast.isFar(estimate)),
    failure: pool.failures([configuration])[0],
    ...(row !== undefined && { candidate: row - space.candidates!.first }),
  }
}

/** The 0 and 1 of a column that said True and False are those words again. */
function asWritten({ columns }: Table, name: string, value: SettingValue | null): SettingValue | null {
  const column = columns.find((other) => other.name === name)
  const words = column?.type === 'number' ? (column.written?.texts ?? []) : []
  return words.find((word) => word.toLowerCase() === ['false', 'true'][value as number]) ?? value
}

function valueAt(column: Column, row: number): SettingValue | null {
  return cellAt(column, row) === ''
    ? null
    : column.type === 'number'
      ? column.values[row]
      : cellAt(column, row)
}

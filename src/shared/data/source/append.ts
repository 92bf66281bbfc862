/** More runs for a data set. The result is the table that one file with all of the rows would give. */
import { counted, freeName, significant } from '../../text.ts'
import { formulaName } from '../columns/formula.ts'
import { type DataSettings, defaultSettings } from '../columns/settings.ts'
import { tidy } from '../columns/tidy.ts'
import { checkUnits, joinTables } from './join.ts'
import { converted } from './measures.ts'
import type { Column, Source, Table } from './source.ts'
import { checkAlike, lackingNote, ownNames, stack, tableToJoin } from './stack.ts'

export interface Appending {
  /** The data set's. The new file may call its columns by the names that they give. */
  settings: DataSettings
  /** What to call the earlier rows and the new ones, where a column names each row's file. */
  labels: [string, string]
}

const UNNAMED: Appending = { settings: defaultSettings(), labels: ['earlier rows', 'new rows'] }

/** The new table under the data set's column names, and what to tell the user. It refuses one that does not fit. */
export function matchColumns(
  earlier: Source,
  later: Source,
  settings: DataSettings,
): { table: Table; notes: string[] } {
  const [before, added] = [earlier, later].map(tableToJoin)
  const { columns: gathered, indicators } = tidy(before, settings.tidy)
  const known = new Set(gathered.map(({ name }) => name))
  const own = new Set(added.columns.map(({ name }) => name))
  const originals = new Map(
    settings.columns.flatMap(({ column, rename }) => (rename ? [[rename, column]] : [])),
  )
  const given = new Set([...originals.keys(), ...settings.computed.map(({ name }) => name)])
  const notes: string[] = []
  const nameFor = (name: string): string => {
    const original = originals.get(name)
    if (known.has(name) || !given.has(name)) return name
    if (original && known.has(original) && !own.has(original)) {
      notes.push(`"${name}" is taken as the column that was read as "${original}".`)
      return original
    }
    const free = freeName(name, new Set([...given, ...own]))
    notes.push(
      `The data set has a ${original ? 'renamed' : 'computed'} column called "${name}". The new file's is now "${free}".`,
    )
    return free
  }
  const columns = added.columns.map((column): Column => {
    const name = column.name === added.fileColumn ? column.name : nameFor(column.name)
    return name === column.name ? column : { ...column, name }
  })
  const table = { ...added, columns }
  const names = new Set(ownNames(table))
  checkAlike([...known], [...names], ['the data set', 'the new file'])
  checkUnits([before, table])
  const spelledOut = new Set(
    [...indicators].flatMap(([category, levels]) => (names.has(category) ? levels : [])),
  )
  const lacking = ownNames(before).filter((name) => !names.has(name) && !spelledOut.has(name))
  const fresh = [...names].filter((name) => !known.has(name))
  return {
    table,
    notes: [...notes, ...lackingNote('The new file', lacking), ...lackingNote('The data set', fresh)],
  }
}

/** Earlier rows keep their numbers. What the user should know is added to `notes`. */
export function appendSource(
  earlier: Source,
  later: Source,
  { settings, labels }: Appending = UNNAMED,
  notes: string[] = [],
): Table {
  const before = tableToJoin(earlier)
  const { table, notes: matched } = matchColumns(before, later, settings)
  notes.push(`${counted(table.rows, 'row was', 'rows were')} appended after row ${before.rows}.`, ...matched)
  const given = [
    ...settings.computed.map(({ name }) => name),
    ...settings.columns.flatMap(({ rename }) => rename ?? []),
  ]
  const whole =
    (before.fileColumn ?? table.fileColumn) === undefined
      ? joinTables([before, table])
      : stack(
          [
            [before, labels[0]],
            [table, labels[1]],
          ],
          [],
          given,
        )
  const olds = new Map(before.columns.map((column) => [column.name, column]))
  return {
    ...whole,
    columns: whole.columns.map((column) => steadied(column, olds.get(column.name), settings, notes)),
  }
}

/** Says where more rows changed what a column's earlier cells mean. A unit that a setting counts on stays. */
function steadied(column: Column, old: Column | undefined, settings: DataSettings, notes: string[]): Column {
  if (!old) return column
  const { name } = column
  if (column.type === 'text' || old.type === 'text') {
    if (column.type !== old.type)
      notes.push(`With the new rows, "${name}" holds ${column.type === 'text' ? 'levels' : 'numbers'}.`)
    return column
  }
  const row = old.values.findIndex((value, at) => Math.abs(value * column.values[at]) > 0)
  const factor = row < 0 ? 1 : old.values[row] / column.values[row]
  if (Math.abs(factor - 1) < 1e-9) return column
  if (isCountedOn(name, settings))
    return { ...column, unit: old.unit, values: column.values.map((value) => converted(value, factor)) }
  const [was, is] = [old, column].map(({ values, unit = '' }) => `${significant(values[row])} ${unit}`.trim())
  notes.push(`"${name}" has taken the unit of most of its rows: what was ${was} is now ${is}.`)
  return column
}

function isCountedOn(name: string, { filters, computed, columns }: DataSettings): boolean {
  const own = columns.find(({ column }) => column === name)
  return (
    filters.some((filter) => filter.kind !== 'rows' && filter.column === name) ||
    computed.some(
      ({ formula }) => formula.includes(formulaName(own?.rename ?? name)) || formula.includes(name),
    ) ||
    [own?.missingCodes, own?.level, own?.levels].some((choice) => choice !== undefined)
  )
}

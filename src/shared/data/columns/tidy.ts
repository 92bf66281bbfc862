/** A log as one row for each run and one column for each variable, however its tool laid it out. */
import { abridged, counted } from '../../text.ts'
import { cellAt } from '../source/cells.ts'
import type { Column, Source, Table } from '../source/source.ts'
import { settingsWithNone, withoutRows } from '../tools/gaps.ts'
import { type Label, LABEL_READERS } from '../tools/labels.ts'
import { partsOf, toolOf } from '../tools/recognise.ts'
import type { Part, Tool } from '../tools/tools.ts'
import { findOneHots } from './one-hot.ts'
import { rowsWhere } from './rows.ts'
import { findStaggered, type Staggered } from './staggered.ts'

export interface Tidied {
  /** The table's own, in their places, and then those gathered from indicators or from a tool's labels. */
  columns: Column[]
  tool?: Tool
  parts: Map<string, Part>
  /** For a category that was gathered from indicators, their names. */
  indicators: Map<string, string[]>
  /** 1 at the rows that are no runs. */
  asideRows?: Uint8Array
  staggered?: Staggered
  notes: string[]
}

const tidied = new WeakMap<Table, Tidied>()

/** Where it is not `wanted`, the table as it is laid out. */
export function tidy(table: Table, wanted: boolean = true): Tidied {
  if (!wanted) return { columns: table.columns, parts: new Map(), indicators: new Map(), notes: [] }
  if (!tidied.has(table)) tidied.set(table, layOut(table))
  return tidied.get(table)!
}

/** Whether tidying makes any difference to it. */
export function isUntidy(source: Source): boolean {
  const layout = source.kind === 'table' && tidy(source)
  return layout && Boolean(layout.tool ?? layout.staggered ?? layout.indicators.size)
}

function layOut(table: Table): Tidied {
  const staggered = findStaggered(table)
  const tool = toolOf(table.columns, staggered !== undefined)
  const parts = tool ? partsOf(tool, table.columns) : new Map<string, Part>()
  const result: Tidied = {
    columns: [...table.columns],
    tool,
    parts,
    indicators: new Map(),
    staggered,
    notes: [],
  }
  if (tool) {
    settleGaps(result, tool)
    addLabels(result, tool)
  }
  for (const { category, indicators } of findOneHots(table.columns)) {
    while (!place(result.columns, category)) category.name += ' level'
    result.indicators.set(category.name, indicators)
    const part = parts.get(indicators[0])
    if (part) parts.set(category.name, part)
  }
  return result
}

function settleGaps({ columns, parts, notes }: Tidied, { name: tool, blankIsNone, stopped }: Tool): void {
  const having = (part: Part): Column[] => columns.filter(({ name }) => parts.get(name) === part)
  const replace = (column: Column): void => {
    columns[columns.findIndex(({ name }) => name === column.name)] = column
  }
  const chosen = blankIsNone ? settingsWithNone(having('setting'), having('result')) : []
  chosen.forEach(replace)
  if (chosen.length > 0)
    notes.push(
      `${tool} writes None as an empty cell, so that is a level of ${abridged(chosen.map(({ name }) => name))}.`,
    )
  const state = columns.find(({ name }) => stopped?.column.test(name))
  if (!stopped || state?.type !== 'text') return
  const rows = rowsWhere(state.codes.length, (row) => cellAt(state, row) === stopped.level)
  if (rows.length === 0 || rows.length === state.codes.length) return
  for (const result of having('result'))
    if (result.type === 'number' && stopped.results.test(result.name)) replace(withoutRows(result, rows))
  notes.push(
    `${tool} stopped ${counted(rows.length, 'run')} early (${stopped.level}). What such a run had reached by then is no result, and counts as missing.`,
  )
}

function addLabels(result: Tidied, { name: tool, label }: Tool): void {
  const { columns, parts, notes } = result
  const column = columns.find(({ name }) => label?.column.test(name))
  if (!label || column?.type !== 'text') return
  const settings = columns.filter(({ name }) => parts.get(name) === 'setting')
  const labels = LABEL_READERS[label.form](column.levels, settings)
  for (const gathered of columnsOf(labels, column.codes))
    if (place(columns, gathered)) parts.set(gathered.name, 'setting')
  const aside = Uint8Array.from(column.codes, (code) => Number(labels[code]?.aside === true))
  const count = aside.reduce((sum, one) => sum + one, 0)
  if (count === 0 || count === aside.length) return
  result.asideRows = aside
  const example = column.levels[column.codes[aside.indexOf(1)]]
  notes.push(
    `${counted(count, 'row')} of ${tool}’s other figures, such as ${example}, ${count > 1 ? 'are' : 'is'} left out.`,
  )
}

/** One for each setting that differs among the labels. */
function columnsOf(labels: readonly Label[], codes: Int32Array): Column[] {
  const spelled = new Map<string, (string | number | undefined)[]>()
  labels.forEach(({ settings }, code) => {
    for (const [name, value] of settings) {
      if (!spelled.has(name)) spelled.set(name, [])
      spelled.get(name)![code] = value
    }
  })
  return [...spelled].flatMap(([name, cells]) =>
    new Set(cells.filter((cell) => cell !== undefined)).size > 1
      ? columnOf(name, codes.length, (row) => cells[codes[row]] ?? '')
      : [],
  )
}

/** Numbers if every cell is one. An empty text is a missing cell. */
function columnOf(name: string, rows: number, cellOf: (row: number) => string | number): Column {
  const cells = Array.from({ length: rows }, (_, row) => cellOf(row))
  if (cells.every((cell) => typeof cell === 'number' || cell === ''))
    return {
      type: 'number',
      name,
      values: Float64Array.from(cells, (cell) => (cell === '' ? NaN : Number(cell))),
      unreadable: [],
    }
  const levels = [...new Set(cells.map(String))].filter((level) => level !== '')
  const places = new Map(levels.map((level, code) => [level, code]))
  return {
    type: 'text',
    name,
    levels,
    codes: Int32Array.from(cells, (cell) => places.get(String(cell)) ?? -1),
  }
}

/**
 * Adds a gathered column. It takes the place of a namesake that says nothing in its rows, such as a constant `ref`
 * beside `ref_1` and `ref_5`, and keeps what that holds for other rows, such as appended ones. False if it cannot.
 */
function place(columns: Column[], gathered: Column): boolean {
  const at = columns.findIndex(({ name }) => name === gathered.name)
  if (at < 0) return columns.push(gathered) > 0
  const namesake = columns[at]
  const rows = gathered.type === 'text' ? gathered.codes.length : gathered.values.length
  const covered = new Set<string>()
  for (let row = 0; row < rows; row++) {
    if (cellAt(gathered, row) !== '') covered.add(cellAt(namesake, row))
    if (covered.size > 1) return false
  }
  columns[at] = columnOf(gathered.name, rows, (row) => {
    const from = cellAt(gathered, row) === '' ? namesake : gathered
    return from.type === 'number' && !Number.isNaN(from.values[row]) ? from.values[row] : cellAt(from, row)
  })
  return true
}

import type { Command } from 'commander'
import { type ColumnDescription, describeColumns } from '#shared/data/roles/describe.ts'
import { prepare } from '#shared/search/prepare.ts'
import type { Source } from '#shared/data/source/source.ts'
import { InputError } from '#shared/errors.ts'
import { counted, significant, whole } from '#shared/text.ts'
import { addLoadFlags, type Loaded, type LoadFlags, loadData, noticeText, printWarnings } from './load.ts'
import { print, printJson, textTable } from './terminal.ts'

const LEVELS_SHOWN = 4

export function define(command: Command): void {
  command
    .description('show how a file is read, its columns and their proposed roles')
    .option('--json', 'print JSON')
  addLoadFlags(command).action(describe)
}

/** What a search would say of the data. What would stop a search is only a note here. */
function noticesOf({ source, settings, knowledge }: Loaded): { rowsUsed: number | null; notices: string[] } {
  try {
    const { moments, notices } = prepare(source, settings, knowledge).summary
    return { rowsUsed: moments.n, notices: notices.map(noticeText) }
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return { rowsUsed: null, notices: [`A search would stop here: ${error.message}`] }
  }
}

/** The unit and the unreadable cells of the column at `index`, with rows counted from 1. */
function cellsOf(
  source: Source,
  index: number,
): { unit?: string; unreadable: { row: number; text: string }[] } {
  const column = source.kind === 'table' ? source.columns.at(index) : undefined
  if (column?.type !== 'number') return { unreadable: [] }
  return { unit: column.unit, unreadable: column.unreadable.map(({ row, text }) => ({ row: row + 1, text })) }
}

function remarkOf({ kind, reason, levels = [], levelCount = 0, formula }: ColumnDescription): string {
  if (kind === 'binary' && !reason) return `0 is ${levels[0]}, 1 is ${levels[1]}`
  const more = levelCount > LEVELS_SHOWN ? ` and ${whole(levelCount - LEVELS_SHOWN)} more` : ''
  return (
    reason ??
    (formula ? `= ${formula}` : levels.slice(0, LEVELS_SHOWN).join(', ').replace(/\s+/g, ' ') + more)
  )
}

async function describe(paths: string[], flags: LoadFlags & { json?: boolean }): Promise<void> {
  const loaded = await loadData(paths, flags)
  const { source, settings, knowledge } = loaded
  const columns = describeColumns(source, settings, knowledge).map((column, at) => ({
    ...column,
    ...cellsOf(source, at),
  }))
  const { rowsUsed, notices } = noticesOf(loaded)
  const warnings = [...loaded.notes, ...loaded.proposal, ...notices]
  if (flags.json) {
    printJson({ rows: source.rows, rowsUsed, matrix: source.kind === 'matrix', columns, warnings })
  } else {
    const size =
      source.kind === 'matrix'
        ? `A published matrix of ${counted(columns.length, 'variable')}, from ${counted(source.rows, 'case')}`
        : `${counted(source.rows, 'row')}${rowsUsed && rowsUsed !== source.rows ? ` (${whole(rowsUsed)} used)` : ''}, ${counted(columns.length, 'column')}`
    const rows = columns.map((column) => [
      column.name,
      column.unit ? `${column.kind} (${column.unit})` : column.kind,
      column.guessedRole === column.role ? column.role : `${column.guessedRole}?`,
      whole(column.missing),
      significant(column.mean),
      significant(column.sd),
      remarkOf(column),
    ])
    print(
      `${size}\n\n${textTable([['column', 'kind', 'role', 'missing', 'mean', 'sd', ''], ...rows], 'lllrrrl')}`,
    )
    if (columns.some(({ role, guessedRole }) => role !== guessedRole))
      print(
        '\nA role with ? is a guess. Accept the guesses with --accept-roles, or state roles with --set and --outcome.',
      )
  }
  printWarnings(warnings)
}

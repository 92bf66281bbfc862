import type { Tabulation } from '#shared/analysis/simulate/score-table.ts'
import type { TrialProgress } from '#shared/analysis/simulate/trials.ts'
import { cellText, numericColumns } from '#shared/present/formats/table.ts'
import { type ModelTable, withJoinedLead, withoutEmptyColumns } from '#shared/present/tables/table.ts'
import { whole } from '#shared/text.ts'
import { textTable } from './terminal.ts'

/** Without its title, and with its notes beneath. Empty if it has neither rows nor notes. */
export function modelTableText(given: ModelTable): string {
  const table = withoutEmptyColumns(withJoinedLead(given))
  const align = numericColumns(table).map((numeric) => (numeric ? 'r' : 'l'))
  const cells = [table.header, ...table.rows.map((row) => row.map(cellText))]
  const lines = table.rows.length > 0 ? [textTable(cells, align.join(''))] : []
  return [...lines, ...table.notes.map((note) => `  ${note}`)].join('\n')
}

export function tabulationText({ title, header, rows, note }: Tabulation): string {
  const table = textTable([header.map(({ label }) => label), ...rows.map(({ cells }) => cells)])
  return [title, table, ...(note ? [`  ${note}`] : [])].join('\n')
}

export function trialsText({ finished, total }: TrialProgress): string {
  return `${whole(finished)} of ${whole(total)} searches`
}

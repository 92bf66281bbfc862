import type { Tabulation } from '#shared/analysis/simulate/score-table.ts'
import type { TrialProgress } from '#shared/analysis/simulate/trials.ts'
import { whole } from '#shared/text.ts'
import { textTable } from './terminal.ts'

export function tabulationText({ title, header, rows, note }: Tabulation): string {
  const table = textTable([header.map(({ label }) => label), ...rows.map(({ cells }) => cells)])
  return [title, table, ...(note ? [`  ${note}`] : [])].join('\n')
}

export function trialsText({ finished, total }: TrialProgress): string {
  return `${whole(finished)} of ${whole(total)} searches`
}

import type { ReactElement } from 'react'
import type { Tabulation } from '#shared/simulate/score-table.ts'
import { Section } from '../ui/content.tsx'
import { Explain } from '../ui/Explain.tsx'

export function FigureTable({ table: { title, header, rows, note } }: { table: Tabulation }): ReactElement {
  return (
    <Section title={title}>
      <table className="table" aria-label={title}>
        <thead>
          <tr>
            {header.map(({ label, explanation }, column) => (
              <th key={column} scope="col" className={column > 0 ? 'number' : undefined}>
                {explanation ? <Explain text={explanation}>{label}</Explain> : label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ cells: [name, ...cells], fromPaper }, row) => (
            <tr key={row} className={fromPaper ? 'from-paper' : undefined}>
              <th scope="row">{name}</th>
              {cells.map((cell, column) => (
                <td key={column} className="number">
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {note && <p className="muted small">{note}</p>}
    </Section>
  )
}

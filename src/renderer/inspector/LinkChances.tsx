import type { ReactNode } from 'react'
import { linkFinder, probabilityText } from '#shared/graph/probability.ts'
import { Section } from '../ui/content.tsx'
import { Finding, Term } from './parts.tsx'
import type { Inspected, Pair } from './subject.ts'

/** The probability that two variables are linked, and of each way in which they may be. */
export function LinkChances({ model: { links }, pair: { from, to } }: Inspected & { pair: Pair }): ReactNode {
  if (!links) return null
  const { probability, forward, backward, hidden, unsettled } = linkFinder(links)(from, to)
  const ways: [string, number][] = [
    [`${from} → ${to}`, forward],
    [`${to} → ${from}`, backward],
    ['A hidden common cause', hidden],
  ]
  const possible = ways.filter(([, share]) => share > 0)
  const rows: [string, number][] =
    possible.length === 1 ? possible : [['Linked in any way', probability], ...possible]
  return (
    <Section
      title="How likely"
      actions={
        <span className="muted small">
          <Term name="probability">{unsettled ? 'Rough probability' : 'Probability'}</Term>
        </span>
      }
    >
      <ul className="findings" aria-label="Probabilities of the link">
        {rows.map(([title, share]) => (
          <Finding
            key={title}
            title={title}
            value={probability === 0 ? 'under 2%' : probabilityText(share)}
          />
        ))}
      </ul>
    </Section>
  )
}

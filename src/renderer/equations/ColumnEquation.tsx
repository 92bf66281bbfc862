import type { ReactElement } from 'react'
import type { DataRef } from '#shared/data/prepared.ts'
import type { ColumnOverview } from '#shared/tasks/data.ts'
import { useDataNotices } from '../data/notices.ts'
import { editSettings } from '../state/data-sets.ts'
import { Section } from '../ui/content.tsx'
import { FamilyChoice, InterceptChoice, ScaleChoice } from './ResponseChoices.tsx'
import { ShapeChoices } from './ShapeChoices.tsx'

interface ColumnEquationProps {
  data: DataRef
  column: ColumnOverview
  columns: readonly ColumnOverview[]
}

/** The choices in a column's equation, before there is any model. Nothing causes a setting, so it has only a scale. */
export function ColumnEquation({ data, column, columns }: ColumnEquationProps): ReactElement | null {
  const chosen = useDataNotices(columns).latest?.chosen
  const overruling = { settings: data.settings, change: editSettings }
  const traits = chosen?.traits.find(({ variable }) => variable === column.name)
  const choice = { overruling, variable: column, traits }
  const caused = column.used && column.guessedRole !== 'set' && !data.settings.linear
  const scaled = column.readAs !== 'text' && column.kind !== 'category' && column.kind !== 'ordered'
  const causes = columns
    .filter((other) => other !== column && other.used)
    .map((other) => ({ ...other, bends: other.kind === 'number' || other.kind === 'ordered' }))
  if (!caused && !scaled) return null
  return (
    <Section title="Its equation">
      {caused && <FamilyChoice {...choice} />}
      {scaled && <ScaleChoice {...choice} />}
      {caused && (
        <>
          <InterceptChoice {...choice} unit={chosen?.units.at(0)?.name} />
          <ShapeChoices overruling={overruling} effect={column} causes={causes} />
        </>
      )}
    </Section>
  )
}

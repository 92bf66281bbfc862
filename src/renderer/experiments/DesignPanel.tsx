import './experiments.css'
import type { ReactElement } from 'react'
import type { ColumnDescription } from '#shared/data/roles/describe.ts'
import { type DataSettings, type Reduction, withColumn } from '#shared/data/columns/settings.ts'
import { listed } from '#shared/text.ts'
import { useDataNotices } from '../data/notices.ts'
import { ClassicSwitch } from '../equations/ClassicSwitch.tsx'
import { autoChoice } from '../equations/overrule.ts'
import { withoutFlags } from '../import/offer.ts'
import { editSettings, useDataRef } from '../state/data-sets.ts'
import { Callout, Section } from '../ui/content.tsx'
import { Select } from '../ui/fields.tsx'
import { Notices, Offers } from '../ui/Notices.tsx'
import { Switch } from '../ui/toggles.tsx'
import { ComputedColumns } from './ComputedColumns.tsx'

interface Props {
  columns: ColumnDescription[]
}

/** A select's value for a column, which no other choice can equal. */
const COLUMN = 'column:'

const REDUCTIONS: { value: Reduction; label: string }[] = [
  { value: 'last', label: 'Last' },
  { value: 'mean', label: 'Mean' },
  { value: 'least', label: 'Least' },
  { value: 'greatest', label: 'Greatest' },
]

function change(label: string, changed: Partial<DataSettings>): void {
  editSettings(label, (settings) => ({ ...settings, ...changed }))
}

/** How the experiment was run: what Sewall noticed of it, and the settings that answer. */
export function DesignPanel({ columns }: Props): ReactElement {
  const data = useDataRef()!
  const { settings } = data
  const { latest, value, pending } = useDataNotices(columns)
  const chosen = value?.chosen
  const refused = value?.refused
  const choices = columns.map(({ column, name }) => ({ value: COLUMN + column, label: name }))
  const columnIn = (choice: string): string | undefined =>
    choice.startsWith(COLUMN) ? choice.slice(COLUMN.length) : undefined
  return (
    <div className="stack">
      <Section
        title="The experiment"
        actions={pending && <span className="muted small later">Looking at the runs…</span>}
      >
        {refused && (
          <Callout tone="error" actions={<Offers offers={refused.offers} />}>
            {withoutFlags(refused.text)}
          </Callout>
        )}
        {/* The list of columns already says why each is set aside. An offer holds whole settings, so a stale one must not be taken. */}
        <Notices
          notices={(latest?.notices ?? [])
            .filter(({ topic }) => topic !== 'set-aside')
            .map((notice) => (value ? notice : { ...notice, offers: [] }))}
        />
        <Select
          label="Unit of evidence"
          value={typeof settings.unit === 'object' ? COLUMN + settings.unit.column : settings.unit}
          choices={[
            autoChoice(
              settings.unit === 'auto' && chosen && !chosen.linear
                ? listed(chosen.units.map(({ name }) => name)) || 'every row'
                : undefined,
            ),
            { value: 'row', label: 'Every row' },
            ...choices,
          ]}
          onChange={(choice) => {
            const column = columnIn(choice)
            change('change the unit of evidence', {
              unit: column === undefined ? (choice as 'auto' | 'row') : { column },
            })
          }}
        />
        <Select
          label="Rows with missing values"
          value={settings.missing}
          choices={[
            { value: 'fiml', label: 'Use what they have (full information)' },
            { value: 'listwise', label: 'Leave them out (listwise)' },
          ]}
          onChange={(missing) => change('change how missing values count', { missing })}
        />
        <Select
          label="One row per run"
          value={settings.runId === undefined ? 'none' : COLUMN + settings.runId}
          choices={[
            { value: 'none', label: 'Keep every row' },
            ...choices.map(({ value: choice, label }) => ({ value: choice, label: `One for each ${label}` })),
          ]}
          onChange={(choice) => change('change the rows per run', { runId: columnIn(choice) })}
        />
        {settings.runId !== undefined && <Reductions columns={columns} settings={settings} />}
      </Section>
      <Section title="Equations">
        <ClassicSwitch overruling={{ settings, change: editSettings }} />
        {!settings.linear && (
          <>
            <Switch
              label="Look for curves and interactions"
              value={settings.curves}
              onChange={(curves) => change(`switch curves ${curves ? 'on' : 'off'}`, { curves })}
            />
            <Switch
              label="Fit wild runs too"
              value={settings.keepWild}
              onChange={(keepWild) => change(`${keepWild ? 'keep' : 'set aside'} wild runs`, { keepWild })}
            />
            <Select
              label="Time of each run"
              value={typeof settings.time === 'object' ? COLUMN + settings.time.column : settings.time}
              choices={[
                autoChoice(settings.time === 'auto' && chosen ? (chosen.time ?? 'none') : undefined),
                { value: 'none', label: 'None' },
                ...choices,
              ]}
              onChange={(choice) => {
                const column = columnIn(choice)
                change('change the time column', {
                  time: column === undefined ? (choice as 'auto' | 'none') : { column },
                })
              }}
            />
          </>
        )}
      </Section>
      <ComputedColumns data={data} columns={columns} />
    </div>
  )
}

function Reductions({ columns, settings }: Props & { settings: DataSettings }): ReactElement {
  const reduced = columns.filter(
    ({ column, kind, guessedRole }) =>
      kind === 'number' && guessedRole !== 'set' && column !== settings.runId,
  )
  return (
    <div className="reductions" role="group" aria-label="The value that each run keeps">
      {reduced.map(({ column, name }) => (
        <Select
          key={column}
          label={name}
          value={settings.columns.find((own) => own.column === column)?.reduction ?? 'last'}
          choices={REDUCTIONS}
          onChange={(reduction) =>
            editSettings(`keep the ${reduction} ${name}`, (current) =>
              withColumn(current, { column, reduction }),
            )
          }
        />
      ))}
    </div>
  )
}

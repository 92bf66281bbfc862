import { type ReactElement, useState } from 'react'
import type { DataRef } from '#shared/data/prepared.ts'
import { type ColumnSettings } from '#shared/data/columns/settings.ts'
import { typedCodes } from '#shared/data/source/typed.ts'
import type { ColumnDetail, ColumnOverview, DataOverview } from '#shared/tasks/data.ts'
import { counted, significant, whole } from '#shared/text.ts'
import { ColumnEquation } from '../equations/ColumnEquation.tsx'
import { TRANSFORM_LABELS } from '../equations/ResponseChoices.tsx'
import { useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Callout, Section } from '../ui/content.tsx'
import { Stat } from '../ui/Explain.tsx'
import { Select, TextField, TypedField } from '../ui/fields.tsx'
import { Switch } from '../ui/toggles.tsx'
import { editColumn, renameColumn, setRole } from './edits.ts'
import { ColumnFilter } from './Filters.tsx'
import { Histogram } from './Histogram.tsx'
import { LevelOrder } from './LevelOrder.tsx'

interface ColumnPanelProps {
  data: DataRef
  overview: DataOverview
  column: ColumnOverview
  onShowRow(row: number): void
}

export function ColumnPanel({ data, overview, column, onShowRow }: ColumnPanelProps): ReactElement {
  const { hasRows } = overview
  const detail = useTask(
    'columnDetail',
    hasRows ? { sourceId: data.sourceId, column: column.column } : undefined,
  ).value
  const settings = data.settings.columns.find((other) => other.column === column.column) ?? {
    column: column.column,
  }
  const [clash, setClash] = useState<string>()
  const rename = (text: string): void => {
    const name = text.trim() || column.column
    const taken = overview.columns.some(
      (other) => other !== column && [other.name, other.column].includes(name),
    )
    setClash(taken ? name : undefined)
    if (!taken && name !== column.name) renameColumn(column, name)
  }
  const chosenOut = settings.use === 'ignored' || settings.use === 'derived'
  return (
    <div className="stack padded data-panel">
      <TextField
        label={settings.rename ? `Name (read as ${column.column})` : 'Name'}
        value={column.name}
        onCommit={rename}
      />
      {clash && <Callout tone="error">Another column is called “{clash}”. Choose a different name.</Callout>}
      <Switch
        label="Include in the analysis"
        value={column.used || column.problem}
        disabled={!(column.used || column.problem || column.restorable || chosenOut)}
        onChange={(on) => setRole([column], on ? 'measured' : 'ignored')}
      />
      {column.reason && !chosenOut && (
        <Callout tone={column.problem ? 'error' : 'info'}>{column.reason}</Callout>
      )}
      {column.transform && <h3>On its scale: {TRANSFORM_LABELS[column.transform]}</h3>}
      {column.bars.length > 0 && <Histogram name={column.name} bars={column.bars} />}
      <dl className="stats">
        {column.mean !== null && (
          <Stat label="Mean" text="The average of the values, after any transform.">
            {significant(column.mean)}
          </Stat>
        )}
        {column.sd !== null && (
          <Stat label="SD" text="The standard deviation: how far a value typically lies from the mean.">
            {significant(column.sd)}
          </Stat>
        )}
        {hasRows && (
          <Stat label="Missing" text="Rows without a value, unreadable cells included.">
            {whole(column.missing)}
          </Stat>
        )}
      </dl>
      {hasRows ? (
        <>
          <Encoding column={column} settings={settings} detail={detail} />
          <ColumnEquation data={data} column={column} columns={overview.columns} />
          {detail && <ColumnFilter column={column} detail={detail} settings={data.settings} />}
          {detail && column.unreadable > 0 && (
            <Unreadable count={column.unreadable} cells={detail.unreadable} onShowRow={onShowRow} />
          )}
        </>
      ) : (
        <p className="muted">Types, scales and filters work on rows, and a published matrix has none.</p>
      )}
    </div>
  )
}

function Encoding({
  column,
  settings,
  detail,
}: {
  column: ColumnOverview
  settings: ColumnSettings
  detail?: ColumnDetail
}): ReactElement {
  const guessed = column.kind === 'binary' ? 'category' : column.kind
  const kind = settings.level === undefined ? (settings.kind ?? guessed) : 'level'
  const levels = detail?.levels
  const codes = settings.missingCodes ?? []
  const retype = (next: typeof kind): void =>
    editColumn(column, 'type', {
      kind: next === 'level' ? undefined : next,
      level: next === 'level' ? levels?.[0] : undefined,
      transform: undefined,
      family: undefined,
      levels: undefined,
    })
  return (
    <>
      <div className={kind === 'level' ? 'data-pair' : undefined}>
        <Select
          label="Type"
          value={kind}
          choices={[
            { value: 'number', label: 'Number' },
            { value: 'category', label: 'Category' },
            { value: 'ordered', label: 'Ordered levels' },
            ...(levels?.length || kind === 'level'
              ? [{ value: 'level' as const, label: 'One level or not' }]
              : []),
          ]}
          onChange={retype}
        />
        {kind === 'level' && (
          <Select
            label="Level that counts as 1"
            value={settings.level}
            choices={levels ?? []}
            onChange={(level) => editColumn(column, 'level', { level })}
          />
        )}
      </div>
      {kind === 'ordered' && <LevelOrder column={column} />}
      <TypedField
        label="Codes that mean missing"
        placeholder="-99, skipped"
        text={codes.join(codes.some((code) => code.includes(',')) ? '; ' : ', ')}
        read={typedCodes}
        onChange={(next) =>
          editColumn(column, 'missing codes', { missingCodes: next.length > 0 ? next : undefined })
        }
      />
    </>
  )
}

function Unreadable({
  count,
  cells,
  onShowRow,
}: {
  count: number
  cells: ColumnDetail['unreadable']
  onShowRow(row: number): void
}): ReactElement {
  return (
    <Section title={counted(count, 'unreadable cell')}>
      <p className="muted small">
        These are not numbers, so they count as missing.
        {count > cells.length && ` The first ${cells.length} are listed.`}
      </p>
      <ul className="data-list">
        {cells.map(({ row, text }) => (
          <li key={row} className="row">
            <span className="grow clip">{text}</span>
            <Button small variant="quiet" onPress={() => onShowRow(row)}>
              Row {whole(row + 1)}
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  )
}

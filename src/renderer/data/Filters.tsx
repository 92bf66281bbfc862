import { X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { DataSettings, RowFilter } from '#shared/data/columns/settings.ts'
import type { ColumnDetail, ColumnOverview } from '#shared/tasks/data.ts'
import { counted, listed } from '#shared/text.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Section } from '../ui/content.tsx'
import { NumberField, Select } from '../ui/fields.tsx'
import { Checkbox } from '../ui/toggles.tsx'
import { replaceFilter } from './edits.ts'
import { Histogram } from './Histogram.tsx'

/** A number with no more values than this is filtered by picking among them. */
const FEW_VALUES = 8

function filterText(filter: RowFilter, columns: ColumnOverview[]): string {
  if (filter.kind === 'rows')
    return filter.drop.length > 6
      ? `Without ${counted(filter.drop.length, 'row')}`
      : `Without ${filter.drop.length > 1 ? 'rows' : 'row'} ${listed(filter.drop.map((row) => String(row + 1)))}`
  const name = columns.find(({ column }) => column === filter.column)?.name ?? filter.column
  if (filter.kind === 'levels') return `${name} is ${listed(filter.keep, 'or') || 'none of its levels'}`
  const { min, max } = filter
  return `${name} is ${min === undefined ? `at most ${max}` : max === undefined ? `at least ${min}` : `from ${min} to ${max}`}`
}

interface FilterListProps {
  filters: RowFilter[]
  columns: ColumnOverview[]
  onChoose(column: string): void
}

export function FilterList({ filters, columns, onChoose }: FilterListProps): ReactElement {
  return (
    <Section title="Row filters">
      {filters.length > 0 && (
        <ul className="data-list">
          {filters.map((filter, at) => {
            const text = filterText(filter, columns)
            return (
              <li key={at} className="row">
                <span className="grow clip" title={text}>
                  {text}
                </span>
                <IconButton
                  small
                  icon={X}
                  label={`Remove the filter: ${text}`}
                  onPress={() => replaceFilter(filter, undefined)}
                />
              </li>
            )
          })}
        </ul>
      )}
      <Select
        label="Filter by a column"
        hideLabel
        placeholder="Filter by a column…"
        value={undefined}
        choices={columns.map(({ column, name }) => ({ value: column, label: name }))}
        onChange={onChoose}
      />
    </Section>
  )
}

interface ColumnFilterProps {
  column: ColumnOverview
  detail: ColumnDetail
  settings: DataSettings
}

export function ColumnFilter({
  column: { column, name, holds, unit, ownBars },
  detail: { levels, range },
  settings,
}: ColumnFilterProps): ReactElement {
  const own = settings.filters.find((filter) => filter.kind !== 'rows' && filter.column === column)
  const isNumber =
    holds !== 'text' || settings.columns.some((other) => other.column === column && other.kind === 'number')
  if (levels && own?.kind !== 'range' && (!isNumber || own || levels.length <= FEW_VALUES)) {
    const kept = own?.kind === 'levels' ? own.keep : levels
    const keep = (next: string[]): void =>
      replaceFilter(
        own,
        levels.every((level) => next.includes(level)) ? undefined : { kind: 'levels', column, keep: next },
      )
    return (
      <Section
        title="Keep the rows with"
        actions={
          levels.length > 3 && (
            <Button small variant="quiet" onPress={() => keep(own ? levels : [])}>
              {own ? 'All' : 'None'}
            </Button>
          )
        }
      >
        <ul className="data-list">
          {levels.map((level) => (
            <li key={level} className="row">
              <Checkbox
                label={level}
                value={kept.includes(level)}
                onChange={(on) => keep(on ? [...kept, level] : kept.filter((other) => other !== level))}
              />
            </li>
          ))}
        </ul>
      </Section>
    )
  }
  if (!isNumber && own?.kind !== 'range')
    return <p className="muted">This column has too many levels to filter by.</p>
  const { min, max } = own?.kind === 'range' ? own : { min: undefined, max: undefined }
  const bound = (least: number | undefined, most: number | undefined): void =>
    replaceFilter(
      own,
      least === undefined && most === undefined
        ? undefined
        : { kind: 'range', column, min: least, max: most },
    )
  return (
    <Section title="Keep the rows with values">
      {ownBars && <p className="muted small">These are the column’s own values, before its scale.</p>}
      {ownBars && ownBars.length > 0 && <Histogram name={`${name}, before its scale`} bars={ownBars} />}
      <div className="data-pair">
        <NumberField
          label="From"
          unit={unit}
          placeholder={range && String(range[0])}
          value={min}
          onChange={(value) => bound(value, max)}
        />
        <NumberField
          label="To"
          unit={unit}
          placeholder={range && String(range[1])}
          value={max}
          onChange={(value) => bound(min, value)}
        />
      </div>
    </Section>
  )
}

import { ArrowDown, ArrowUp } from 'lucide-react'
import { type ReactElement, useCallback, useEffect, useState } from 'react'
import type { PageRequest } from '#shared/data/columns/pages.ts'
import type { DataRef } from '#shared/data/prepared.ts'
import type { DataOverview } from '#shared/tasks/data.ts'
import { counted, whole } from '#shared/text.ts'
import { useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Callout } from '../ui/content.tsx'
import { NumberField } from '../ui/fields.tsx'
import { Segmented } from '../ui/toggles.tsx'
import { dropRow } from './edits.ts'
import { type GridCell, type Place, ScrollGrid } from './ScrollGrid.tsx'

/** Pages start at multiples of these and overlap, so that the next is loaded before the view leaves the last. */
const STEP = { rows: 60, columns: 10 }
const PAGE = { rows: 4 * STEP.rows, columns: 5 * STEP.columns }

interface TableViewProps {
  data: DataRef
  overview: DataOverview
  /** A cell of the source to go to. */
  spot?: Place
  onSpotShown(): void
}

export function TableView({
  data: { sourceId, settings },
  overview,
  spot,
  onSpotShown,
}: TableViewProps): ReactElement {
  const [asRead, setAsRead] = useState(false)
  const [sort, setSort] = useState<PageRequest['sort']>()
  const [active, setActive] = useState<Place>()
  const [start, setStart] = useState({ firstRow: 0, firstColumn: 0 })
  if (spot && spot !== active) {
    setAsRead(true)
    setSort(undefined)
    setActive(spot)
  }
  useEffect(() => {
    if (spot) onSpotShown()
  }, [spot, onSpotShown])
  const follow = useCallback(({ row, column }: Place) => {
    const before = (index: number, step: number): number => Math.max(0, Math.floor(index / step) - 1) * step
    setStart({ firstRow: before(row, STEP.rows), firstColumn: before(column, STEP.columns) })
  }, [])
  const {
    latest: page,
    pending,
    error,
  } = useTask('dataPage', { sourceId, settings, asRead, sort, ...start, ...PAGE })

  const rows = asRead ? overview.rowsRead : overview.rows
  const columns = asRead ? overview.columns.filter(({ readAs }) => readAs) : overview.columns
  const isNumber = (column: number): boolean =>
    (asRead ? columns[column].readAs : columns[column].kind) === 'number'
  const sourceRow = (row: number): number | undefined => page?.sourceRows[row - page.firstRow]
  const cell = (row: number, column: number): GridCell => {
    const text = page?.cells[row - page.firstRow]?.[column - page.firstColumn]
    if (!text) return { content: text === '' && '–', className: isNumber(column) ? 'muted number' : 'muted' }
    const unreadable = isNumber(column) && Number.isNaN(Number(text))
    const content =
      isNumber(column) && !unreadable && text.length > 12
        ? String(+Number(text).toPrecision(Math.abs(Number(text)) < 1e-3 ? 6 : 10))
        : text.slice(0, 200)
    return {
      content,
      label: text.length > 12 ? text.slice(0, 1000) : undefined,
      className: `${isNumber(column) ? 'number' : ''} ${unreadable ? 'unreadable' : ''}`,
    }
  }
  const sortBy = ({ row, column }: Place): void => {
    if (row >= 0) return
    setSort(
      sort?.column !== column
        ? { column, descending: false }
        : sort.descending
          ? undefined
          : { column, descending: true },
    )
  }
  const droppable =
    active && !asRead && !pending && settings.runId === undefined ? sourceRow(active.row) : undefined
  const SortIcon = sort?.descending ? ArrowDown : ArrowUp
  return (
    <>
      <div className="row data-tools">
        <Segmented
          label="Values"
          value={asRead ? 'read' : 'analysed'}
          choices={[
            { value: 'analysed', label: 'As analysed' },
            { value: 'read', label: 'As read' },
          ]}
          onChange={(value) => setAsRead(value === 'read')}
        />
        <span className="muted grow clip">{counted(rows, 'row')}</span>
        {droppable !== undefined && (
          <Button small onPress={() => dropRow(droppable)}>
            Leave out row {whole(droppable + 1)}
          </Button>
        )}
        <NumberField
          label="Go to row"
          hideLabel
          placeholder="Go to row"
          integer
          min={1}
          max={overview.rowsRead}
          value={undefined}
          onChange={(row) => {
            if (row === undefined) return
            if (overview.rows < overview.rowsRead) setAsRead(true)
            setSort(undefined)
            setActive({ row: row - 1, column: active?.column ?? 0 })
          }}
        />
      </div>
      {error && <Callout tone="error">{error}</Callout>}
      <ScrollGrid
        label="Rows of the data"
        className="data-table"
        rows={rows}
        columns={columns.length}
        rowHeight={26}
        columnWidth={108}
        headerHeight={30}
        gutterWidth={28 + 8 * whole(overview.rowsRead).length}
        active={active}
        header={(at) => {
          const name = asRead ? columns[at].column : columns[at].name
          return (
            <span
              className={`row ${isNumber(at) ? 'number' : ''} ${columns[at].used ? '' : 'muted'}`}
              title={`Sort by ${name}`}
            >
              {sort?.column === at && (
                <SortIcon role="img" aria-label={sort.descending ? 'Descending' : 'Ascending'} />
              )}
              <span className="clip">{name}</span>
            </span>
          )
        }}
        gutter={(row) => (sourceRow(row) === undefined ? '…' : whole(sourceRow(row)! + 1))}
        cell={cell}
        onMove={setActive}
        onPress={sortBy}
        onScroll={follow}
      />
    </>
  )
}

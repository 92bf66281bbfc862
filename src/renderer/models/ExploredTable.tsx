import { useVirtualizer } from '@tanstack/react-virtual'
import { ArrowDown, ArrowUp } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useMemo, useRef, useState } from 'react'
import { fixed, signed, whole } from '#shared/text.ts'
import { Button } from '../ui/Button.tsx'
import { Tip } from '../ui/Explain.tsx'
import { type ExploredFigures, type SortKey, sortedRows } from './explored-rows.ts'

const ROW_HEIGHT = 28

const COLUMNS: { key: SortKey; label: string; about: string; text(value: number): string }[] = [
  { key: 'found', label: 'Found', about: 'The order in which the search met it.', text: whole },
  {
    key: 'score',
    label: 'Score',
    about: 'Points above the best score; lower is better.',
    text: (value) => signed(value, 1),
  },
  {
    key: 'evaluation',
    label: 'Evaluation',
    about: 'The weighted sum of the heuristics; higher is better.',
    text: (value) => fixed(value, 3),
  },
  { key: 'arcs', label: 'Arcs', about: 'Causes and correlation arcs.', text: whole },
]

const KEY_STEPS = new Map([
  ['ArrowDown', 1],
  ['ArrowUp', -1],
  ['PageDown', 10],
  ['PageUp', -10],
  ['End', Infinity],
  ['Home', -Infinity],
])

interface ExploredTableProps {
  figures: ExploredFigures
  current: number | undefined
  describe(row: number): string
  onShow(row: number): void
}

/** Only the rows in view exist. */
export function ExploredTable({ figures, current, describe, onShow }: ExploredTableProps): ReactElement {
  const evaluated = !Number.isNaN(figures.evaluation[0])
  const columns = COLUMNS.filter(({ key }) => evaluated || key !== 'evaluation')
  const [sort, setSort] = useState<{ key: SortKey; descending: boolean }>({
    key: evaluated ? 'evaluation' : 'score',
    descending: evaluated,
  })
  const rows = useMemo(() => sortedRows(figures[sort.key], sort.descending), [figures, sort])
  const scroller = useRef<HTMLDivElement>(null)
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    scrollPaddingEnd: ROW_HEIGHT,
    overscan: 6,
  })
  const move = (event: KeyboardEvent): void => {
    const step = KEY_STEPS.get(event.key)
    if (step === undefined) return
    event.preventDefault()
    const place = Math.max(0, Math.min(rows.length - 1, rows.indexOf(current ?? -1) + step))
    virtual.scrollToIndex(place)
    onShow(rows[place])
  }
  return (
    <div
      ref={scroller}
      className="explored-table scroll"
      role="grid"
      aria-label="Explored models"
      aria-rowcount={rows.length + 1}
      tabIndex={0}
      onKeyDown={move}
    >
      <div role="row" className="explored-head" aria-rowindex={1}>
        {columns.map(({ key, label, about }) => {
          const sorted = key === sort.key
          return (
            <div
              key={key}
              role="columnheader"
              aria-sort={sorted ? (sort.descending ? 'descending' : 'ascending') : 'none'}
            >
              <Tip text={about}>
                <Button
                  small
                  variant="quiet"
                  icon={sorted ? (sort.descending ? ArrowDown : ArrowUp) : undefined}
                  onPress={() =>
                    setSort({ key, descending: sorted ? !sort.descending : key === 'evaluation' })
                  }
                >
                  {label}
                </Button>
              </Tip>
            </div>
          )
        })}
        <div role="columnheader">Against the first model</div>
      </div>
      <div role="rowgroup" style={{ position: 'relative', height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => {
          const row = rows[index]
          return (
            <div
              key={row}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={row === current}
              style={{ top: start }}
              onClick={() => onShow(row)}
            >
              {columns.map(({ key, text }) => (
                <div key={key} role="gridcell">
                  {text(figures[key][row])}
                </div>
              ))}
              <div role="gridcell" className="clip">
                {describe(row)}
              </div>
            </div>
          )
        })}
      </div>
    </div>
  )
}

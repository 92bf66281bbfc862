import {
  type CSSProperties,
  type KeyboardEvent,
  type MouseEvent,
  type ReactElement,
  type ReactNode,
  useEffect,
  useId,
  useState,
} from 'react'
import { useSize } from '../ui/size.ts'

/** Row −1 is the header. */
export interface Place {
  row: number
  column: number
}

export interface GridCell {
  content: ReactNode
  label?: string
  className?: string
  style?: CSSProperties
}

interface ScrollGridProps {
  label: string
  className: string
  rows: number
  columns: number
  rowHeight: number
  columnWidth: number
  headerHeight: number
  gutterWidth: number
  active?: Place
  header(column: number): ReactNode
  gutter(row: number): ReactNode
  cell(row: number, column: number): GridCell
  /** The arrow keys or a click moved the active cell. */
  onMove(place: Place): void
  /** A click, with its number in a quick series, or Enter or Space, with 0. */
  onPress?(place: Place, clicks: number): void
  /** The first cell in view has changed. */
  onScroll?(first: Place): void
}

/** Browsers cut elements off at a few million pixels, so a longer table scrolls by more than a pixel per pixel. */
const LONGEST_SCROLL = 6_000_000

/** One direction of the grid: `fitting` of its `count` cells are in view, and `range` pixels scroll past the rest. */
function axisOf(count: number, size: number, room: number): { fitting: number; last: number; range: number } {
  const fitting = Math.max(1, Math.floor(room / size))
  const last = Math.max(0, count - fitting)
  return { fitting, last, range: Math.min(last * size, LONGEST_SCROLL) }
}

const within = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value))
const span = (first: number, fitting: number, count: number): number[] =>
  Array.from({ length: within(count - first, 0, fitting + 1) }, (_, at) => first + at)

/** A grid that holds only the cells in view, and scrolls by whole cells as a spreadsheet does. */
export function ScrollGrid(props: ScrollGridProps): ReactElement {
  const {
    rows,
    columns,
    rowHeight,
    columnWidth,
    headerHeight,
    gutterWidth,
    active,
    onMove,
    onPress,
    onScroll,
  } = props
  const id = useId()
  const [scroller, { width, height }] = useSize<HTMLDivElement>()
  const [scrolled, setScrolled] = useState<Place>({ row: 0, column: 0 })
  const down = axisOf(rows, rowHeight, height - headerHeight)
  const across = axisOf(columns, columnWidth, width - gutterWidth)
  const first = { row: Math.min(scrolled.row, down.last), column: Math.min(scrolled.column, across.last) }
  const topOf = (row: number): number => (row / down.last) * down.range || 0

  const [followed, setFollowed] = useState<Place>()
  if (active !== followed && height > 0) {
    setFollowed(active)
    if (active)
      setScrolled({
        row: active.row < 0 ? first.row : within(first.row, active.row - down.fitting + 1, active.row),
        column: within(first.column, active.column - across.fitting + 1, active.column),
      })
  }
  const [top, left] = [topOf(first.row), first.column * columnWidth]
  useEffect(() => {
    scroller.current?.scrollTo({ top, left })
    // oxlint-disable-next-line react/exhaustive-deps -- Only a move of the active cell scrolls; the wheel needs no help.
  }, [followed])
  useEffect(() => {
    onScroll?.({ row: first.row, column: first.column })
  }, [onScroll, first.row, first.column])

  const move = (event: KeyboardEvent): void => {
    const { row, column } = active ?? first
    const far = event.ctrlKey || event.metaKey
    const target = new Map<string, [number, number]>([
      ['ArrowDown', [far ? rows : row + 1, column]],
      ['ArrowUp', [far ? 0 : row - 1, column]],
      ['ArrowRight', [row, far ? columns : column + 1]],
      ['ArrowLeft', [row, far ? 0 : column - 1]],
      ['PageDown', [row + down.fitting, column]],
      ['PageUp', [Math.max(0, row - down.fitting), column]],
      ['Home', [far ? 0 : row, 0]],
      ['End', [far ? rows : row, columns]],
    ]).get(event.key)
    if (target)
      onMove(
        active || far
          ? { row: within(target[0], -1, rows - 1), column: within(target[1], 0, columns - 1) }
          : first,
      )
    else if (active && (event.key === 'Enter' || event.key === ' ')) onPress?.(active, 0)
    else return
    event.preventDefault()
  }
  const shownRows = span(first.row, down.fitting, rows)
  const shownColumns = span(first.column, across.fitting, columns)
  const common = (row: number, column: number): object => ({
    id: `${id}-${row}-${column}`,
    'aria-colindex': column + 2,
    'aria-selected': row === active?.row && column === active.column,
    onClick: ({ detail }: MouseEvent) => {
      onMove({ row, column })
      onPress?.({ row, column }, detail)
    },
  })
  const activeShown =
    active && shownColumns.includes(active.column) && (active.row < 0 || shownRows.includes(active.row))
  const gridTemplateColumns = `${gutterWidth}px repeat(${shownColumns.length}, ${columnWidth}px)`
  return (
    <div
      ref={scroller}
      className={`scroll-grid ${props.className}`}
      role="grid"
      tabIndex={0}
      aria-label={props.label}
      aria-rowcount={rows + 1}
      aria-colcount={columns + 1}
      aria-activedescendant={activeShown ? `${id}-${active.row}-${active.column}` : undefined}
      onKeyDown={move}
      onScroll={({ currentTarget: { scrollTop, scrollLeft } }) =>
        setScrolled({
          row:
            Math.abs(scrollTop - top) < 1 ? first.row : Math.round((scrollTop / down.range) * down.last) || 0,
          column: Math.round(scrollLeft / columnWidth),
        })
      }
    >
      <div style={{ width: width + across.range, height: height + down.range }}>
        <div className="scroll-grid-view" style={{ width, height }}>
          <div role="row" aria-rowindex={1} style={{ gridTemplateColumns, height: headerHeight }}>
            <div role="columnheader" aria-colindex={1}>
              <span className="visually-hidden">Row</span>
            </div>
            {shownColumns.map((column) => (
              <div key={column} role="columnheader" {...common(-1, column)}>
                {props.header(column)}
              </div>
            ))}
          </div>
          {shownRows.map((row, slot) => (
            <div
              key={slot}
              role="row"
              aria-rowindex={row + 2}
              style={{ gridTemplateColumns, height: rowHeight }}
            >
              <div role="rowheader" aria-colindex={1}>
                {props.gutter(row)}
              </div>
              {shownColumns.map((column, place) => {
                const { content, label, ...look } = props.cell(row, column)
                return (
                  <div key={place} role="gridcell" title={label} {...look} {...common(row, column)}>
                    {content}
                  </div>
                )
              })}
            </div>
          ))}
        </div>
      </div>
    </div>
  )
}

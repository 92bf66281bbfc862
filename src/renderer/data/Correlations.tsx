import { dot, line, type PlotOptions } from '@observablehq/plot'
import { type ReactElement, useMemo, useState } from 'react'
import type { DataRef } from '#shared/data/prepared.ts'
import { counted, fixed, whole } from '#shared/text.ts'
import { useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Chart } from '../ui/Chart.tsx'
import { Callout, Progress } from '../ui/content.tsx'
import { Explain } from '../ui/Explain.tsx'
import { Dialog } from '../ui/overlays.tsx'
import { useSize } from '../ui/size.ts'
import { ordinary, WildKey, wildMarks } from '../ui/wild.tsx'
import { type GridCell, type Place, ScrollGrid } from './ScrollGrid.tsx'

/** In pixels. Cells shrink to fit, down to the smallest; below `numbered` only a minus sign fits in one. */
const CELL = { smallest: 20, numbered: 36, largest: 72 }
/** The share of full colour at a correlation of 1, which keeps the text on it readable. */
const STRONGEST = 55

function colourOf(value: number): string {
  return `color-mix(in srgb, var(--${value < 0 ? 'negative' : 'positive'}) ${Math.abs(value) * STRONGEST}%, var(--surface))`
}

export function Correlations({ data }: { data: DataRef }): ReactElement {
  const { latest, error } = useTask('dataCorrelations', data)
  const [frame, { width, height }] = useSize<HTMLDivElement>()
  const [active, setActive] = useState<Place>()
  const [opened, setOpened] = useState<{ x: string; y: string; correlation: number }>()
  const names = latest?.names ?? []
  const valueAt = (row: number, column: number): number => latest!.correlation[row * names.length + column]
  const labelRoom = Math.min(150, 20 + 7.5 * Math.max(0, ...names.map(({ length }) => length)))
  const fitted = (room: number): number =>
    Math.max(CELL.smallest, Math.min(CELL.largest, Math.floor((room - labelRoom - 14) / names.length)))
  const cell = (row: number, column: number): GridCell => {
    if (row === column) return { content: null, className: 'diagonal' }
    const value = valueAt(row, column)
    return {
      content: fitted(width) >= CELL.numbered ? fixed(value) : value < -0.1 && '−',
      label: `${names[row]} and ${names[column]}: ${fixed(value)}`,
      style: { background: colourOf(value) },
    }
  }
  const open = ({ row, column }: Place): void => {
    if (row >= 0 && row !== column && Math.max(row, column) < names.length)
      setOpened({ x: names[column], y: names[row], correlation: valueAt(row, column) })
  }
  const described =
    active &&
    active.row >= 0 &&
    Math.max(active.row, active.column) < names.length &&
    cell(active.row, active.column).label
  return (
    <>
      <div className="row data-tools">
        <Explain
          text={`How closely two variables follow a straight line, from −1 to 1.${latest?.incomplete ? ' Estimated from all rows, incomplete ones included.' : ''}`}
        >
          Correlation
        </Explain>
        <span className="muted">−1</span>
        <span
          className="data-scale"
          style={{ background: `linear-gradient(to right, ${[-1, 0, 1].map(colourOf)})` }}
        />
        <span className="muted">+1</span>
        <span className="muted grow clip data-hint">
          {described || 'Choose a cell to see its scatter plot.'}
        </span>
      </div>
      <div ref={frame} className="page data-map">
        {error && <Callout tone="error">{error}</Callout>}
        {!latest && !error && <Progress label="Computing the correlations" />}
        {latest && !error && (
          <ScrollGrid
            label="Correlations"
            className="data-heat"
            rows={names.length}
            columns={names.length}
            rowHeight={Math.min(fitted(height), fitted(width))}
            columnWidth={fitted(width)}
            headerHeight={labelRoom}
            gutterWidth={labelRoom}
            active={active}
            header={(at) => (
              <span className="clip" title={names[at]}>
                {names[at]}
              </span>
            )}
            gutter={(at) => (
              <span className="clip" title={names[at]}>
                {names[at]}
              </span>
            )}
            cell={cell}
            onMove={setActive}
            onPress={open}
          />
        )}
      </div>
      {opened && (
        <Scatter
          data={data}
          {...opened}
          onSwap={() => setOpened({ ...opened, x: opened.y, y: opened.x })}
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  )
}

interface ScatterProps {
  data: DataRef
  x: string
  y: string
  correlation: number
  onSwap(): void
  onClose(): void
}

function Scatter({ data, x, y, correlation, onSwap, onClose }: ScatterProps): ReactElement {
  const { value, error } = useTask('dataScatter', { data, x, y })
  const options = useMemo((): PlotOptions => {
    const points = value?.points ?? []
    const ends =
      value && points.length > 0
        ? [Math.min, Math.max].map((end) => end(...points.map((point) => point.x)))
        : []
    return {
      height: 400,
      marginLeft: 60,
      marginBottom: 40,
      inset: 8,
      grid: true,
      x: { label: value?.labels[0] ?? x, labelArrow: false },
      y: { label: value?.labels[1] ?? y, labelArrow: false },
      marks: [
        dot(ordinary(points), {
          x: 'x',
          y: 'y',
          r: 2.5,
          fill: 'var(--accent)',
          fillOpacity: points.length > 500 ? 0.3 : 0.6,
          title: ({ row }) => `Row ${row}`,
        }),
        wildMarks(points),
        line(ends, {
          x: ends,
          y: (end: number) => value!.intercept + value!.slope * end,
          stroke: 'var(--text)',
          clip: true,
        }),
      ],
    }
  }, [value, x, y])
  const sampled =
    value && value.points.length < value.rows ? `, of which ${whole(value.points.length)} are drawn` : ''
  const footer = (
    <>
      <span className="row grow muted">
        Correlation {fixed(correlation)}
        {value && ` in ${counted(value.rows, 'row')}${sampled}`}
      </span>
      {!error && <Button onPress={onSwap}>Swap the axes</Button>}
      <Button autoFocus onPress={onClose}>
        Close
      </Button>
    </>
  )
  return (
    <Dialog title={`${y} against ${x}`} wide={!error} footer={footer} onClose={onClose}>
      {error ? (
        <Callout>{error}</Callout>
      ) : (
        <Chart label={`Scatter plot of ${y} against ${x}`} options={options} />
      )}
      {value && <WildKey points={value.points} />}
    </Dialog>
  )
}

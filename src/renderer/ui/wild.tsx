import { dot, type Markish } from '@observablehq/plot'
import type { ReactNode } from 'react'
import { counted, whole } from '#shared/text.ts'

interface PlottedRow {
  x: number
  y: number
  /** Counting from 1. */
  row: number
  wild?: boolean
}

export function ordinary<Row extends PlottedRow>(points: readonly Row[]): Row[] {
  return points.filter(({ wild }) => !wild)
}

/** Wild runs as crosses. Those far beyond the others stand at the edge, so that they do not flatten the plot. */
export function wildMarks(points: readonly PlottedRow[]): Markish {
  const others = ordinary(points)
  const [x, y] = (['x', 'y'] as const).map((axis) => {
    const values = others.map((point) => point[axis])
    const [least, greatest] = [Math.min(...values), Math.max(...values)]
    const margin = axis === 'y' ? 0.15 * (greatest - least) : 0
    return (point: PlottedRow) => Math.max(least - margin, Math.min(greatest + margin, point[axis]))
  })
  return dot(
    points.filter(({ wild }) => wild),
    {
      x,
      y,
      symbol: 'times',
      r: 3,
      stroke: 'var(--danger)',
      strokeWidth: 1.25,
      title: ({ row }: PlottedRow) => `Row ${whole(row)}, a wild run`,
      className: 'wild-runs',
    },
  )
}

export function WildKey({ points }: { points: readonly PlottedRow[] }): ReactNode {
  const count = points.length - ordinary(points).length
  return (
    count > 0 && (
      <p className="muted small">
        <span className="wild-key" aria-hidden>
          ✕
        </span>{' '}
        {counted(count, 'wild run')}, left out of the fit. Any that is off the scale stands at its edge.
      </p>
    )
  )
}

import { barY, type PlotOptions, rectY, ruleY } from '@observablehq/plot'
import { type ReactElement, useMemo } from 'react'
import type { Bar } from '#shared/data/columns/histogram.ts'
import { counted } from '#shared/text.ts'
import { Chart } from '../ui/Chart.tsx'

/** The characters that fit along the axis. */
const AXIS_LENGTH = 44

function histogramOptions(bars: Bar[]): PlotOptions {
  const style = {
    y: 'count',
    fill: 'var(--accent)',
    title: (bar: Bar) => `${bar.label}: ${counted(bar.count, 'row')}`,
  }
  const frame = {
    height: 140,
    marginLeft: 40,
    marginRight: 16,
    marginBottom: 24,
    y: { label: 'Rows', labelArrow: false, ticks: 3, tickFormat: '~s' },
  }
  if (bars[0].from !== undefined)
    return {
      ...frame,
      x: { label: null, ticks: 4 },
      marks: [rectY(bars, { ...style, x1: 'from', x2: 'to', insetLeft: 0.5, insetRight: 0.5 }), ruleY([0])],
    }
  const longest = Math.min(10, Math.max(...bars.map(({ label }) => label.length)))
  const every = Math.ceil((bars.length * (longest + 1)) / AXIS_LENGTH)
  const room = Math.floor((every * AXIS_LENGTH) / bars.length)
  const shortened = (label: string): string => (label.length > room ? `${label.slice(0, room - 1)}…` : label)
  const domain = bars.map((_, at) => at)
  return {
    ...frame,
    x: {
      type: 'band',
      label: null,
      domain,
      ticks: domain.filter((at) => at % every === 0),
      tickFormat: (at: number) => shortened(bars[at].label),
    },
    marks: [barY(bars, { ...style, x: domain }), ruleY([0])],
  }
}

export function Histogram({ name, bars }: { name: string; bars: Bar[] }): ReactElement {
  return <Chart label={`Histogram of ${name}`} options={useMemo(() => histogramOptions(bars), [bars])} />
}

import * as Plot from '@observablehq/plot'
import { type ReactElement, useMemo } from 'react'
import type { Scatter } from '#shared/analysis/checks/plots.ts'
import { needsRows, traitsOf } from '#shared/data/prepared.ts'
import { scaleText } from '#shared/fit/units.ts'
import type { Arc } from '#shared/graph/model.ts'
import { abridged, significant, whole } from '#shared/text.ts'
import { useTask } from '../state/tasks.ts'
import { Chart } from '../ui/Chart.tsx'
import { ordinary, WildKey, wildMarks } from '../ui/wild.tsx'
import { Awaited } from './parts.tsx'
import { type Inspected, useFitInput } from './subject.ts'

/** The evidence for one straight arc. */
export function PartialPlot({ model, arc: { from, to, kind } }: Inspected & { arc: Arc }): ReactElement {
  const { data: summary } = model
  const input = useFitInput(model)
  const task = useTask('arcPlot', summary.hasRows ? { ...input, arc: { from, to, kind } } : undefined)
  if (!summary.hasRows) return <p className="muted small">{needsRows('A partial-regression plot')}</p>
  return (
    <Awaited task={task} label="Plotting">
      {(plot) => (
        <>
          <ScatterPlot
            label={`Partial regression of ${to} on ${from}`}
            scatter={plot}
            axes={[scaleText(traitsOf(summary, from)), scaleText(traitsOf(summary, to))]}
            slope={plot.slope}
            trend
          />
          <p className="muted small">
            {plot.given.length > 0
              ? `Both are shown with the part due to ${abridged(plot.given)} taken out. `
              : 'Both are centred. '}
            The dashed averages should follow the straight line.
          </p>
        </>
      )}
    </Awaited>
  )
}

export function ResidualPlots({ model, variable }: Inspected & { variable: string }): ReactElement {
  const { data: summary } = model
  const input = useFitInput(model)
  const task = useTask('variablePlots', summary.hasRows ? { ...input, variable } : undefined)
  if (!summary.hasRows) return <p className="muted small">{needsRows('A residual plot')}</p>
  return (
    <Awaited task={task} label="Plotting">
      {({ againstFitted, againstNormal, scale, residual }) => (
        <>
          {againstFitted && (
            <>
              <ScatterPlot
                label={`Residuals of ${variable} against its predicted values`}
                scatter={againstFitted}
                axes={[`Predicted ${scale}`, residual]}
                slope={0}
                trend
              />
              <p className="muted small">
                A level band is right. A bend is a curve that the equation lacks, and a funnel is scatter that
                grows with the value.
              </p>
            </>
          )}
          {againstNormal && (
            <>
              <ScatterPlot
                label={`Residuals of ${variable} against a normal distribution`}
                scatter={againstNormal}
                axes={['If normal', 'Residual, in SD']}
                slope={1}
              />
              <p className="muted small">
                Normal residuals lie along the line. Ends that bend away are long tails.
              </p>
            </>
          )}
        </>
      )}
    </Awaited>
  )
}

interface ScatterPlotProps {
  label: string
  scatter: Scatter
  axes: [string, string]
  /** Of the model's line through the origin. */
  slope: number
  trend?: boolean
}

function ScatterPlot({
  label,
  scatter,
  axes: [xLabel, yLabel],
  slope,
  trend,
}: ScatterPlotProps): ReactElement {
  const options = useMemo((): Plot.PlotOptions => {
    const points = ordinary(scatter.points)
    const ends = [Math.min, Math.max]
      .map((end) => end(...points.map(({ x }) => x)))
      .map((x) => ({ x, y: slope * x }))
    const title = ({ row, x, y }: Scatter['points'][number]): string =>
      `Row ${whole(row)}: ${significant(x, 3)}, ${significant(y, 3)}`
    return {
      height: 190,
      marginLeft: 48,
      x: { label: xLabel, ticks: 5 },
      y: { label: yLabel, ticks: 5 },
      marks: [
        Plot.dot(points, {
          x: 'x',
          y: 'y',
          r: 1.8,
          fill: 'var(--muted)',
          fillOpacity: points.length > 400 ? 0.3 : 0.55,
        }),
        wildMarks(scatter.points),
        Plot.line(ends, { x: 'x', y: 'y', stroke: 'var(--accent)', strokeWidth: 1.75 }),
        trend
          ? Plot.line(scatter.trend, {
              x: 'x',
              y: 'y',
              stroke: 'var(--text)',
              strokeDasharray: '4 3',
              curve: 'monotone-x',
            })
          : null,
        Plot.tip(points, Plot.pointer({ x: 'x', y: 'y', title })),
      ],
    }
  }, [scatter, xLabel, yLabel, slope, trend])
  return (
    <>
      <Chart label={label} options={options} />
      <WildKey points={scatter.points} />
    </>
  )
}

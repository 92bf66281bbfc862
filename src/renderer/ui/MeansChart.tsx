import { type ReactElement, useMemo } from 'react'
import type { Plotted } from '#shared/fit/response.ts'
import { LINE_DASHES, plotDescription } from '#shared/present/plot-text.ts'
import { Chart } from './Chart.tsx'
import { lineColour, plotOptions } from './plot-options.ts'

/** Means over the rows, with a key to their lines. With `at`, it is the small plot under a slider. */
export function MeansChart({ plot, at }: { plot: Plotted; at?: number }): ReactElement {
  const options = useMemo(() => plotOptions(plot, at), [plot, at])
  return (
    <>
      <Chart label={plotDescription(plot)} options={options} />
      {plot.lines.length > 1 && <Key plot={plot} />}
    </>
  )
}

function Key({ plot: { by, lines } }: { plot: Plotted }): ReactElement {
  return (
    <ul className="response-key small" aria-label={`The lines’ values of ${by}`}>
      <li className="muted">{by}</li>
      {lines.map(({ label }, index) => (
        <li key={label}>
          <svg width="22" height="8" aria-hidden>
            <path
              d="M0 4H22"
              stroke={lineColour(index, lines.length)}
              strokeWidth="2"
              strokeDasharray={LINE_DASHES[index]}
            />
          </svg>
          {label}
        </li>
      ))}
    </ul>
  )
}

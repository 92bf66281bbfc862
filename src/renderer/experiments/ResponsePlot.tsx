import './experiments.css'
import { dot, line, type PlotOptions } from '@observablehq/plot'
import { type ReactElement, useMemo, useState } from 'react'
import { LINE_DASHES, notableEnds, responseSentences } from '#shared/present/best-setting.ts'
import { type Response, settingText } from '#shared/fit/response.ts'
import { collapseArcs } from '#shared/equations/terms.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { useTask } from '../state/tasks.ts'
import { Chart } from '../ui/Chart.tsx'
import { Callout, Progress, Section } from '../ui/content.tsx'
import { Select } from '../ui/fields.tsx'

const COLOURS = ['--positive', '--negative', '--accent', '--text', '--danger', '--muted'].map(
  (token) => `var(${token})`,
)

interface Props {
  model: ShownModel
  from: string
  to: string
}

/** The curve, interaction or levels of a cause arc between variables, over the data. Nothing for a straight line. */
export function ResponsePlot({ model, from, to }: Props): ReactElement | null {
  const { fit, data, dataRef } = model
  const arc = useMemo(
    () =>
      collapseArcs(fit.arcs, data.terms).find(
        (one) => one.kind === 'cause' && one.from === from && one.to === to,
      ),
    [fit, data, from, to],
  )
  const [chosen, setChosen] = useState<string>()
  const partners = arc?.interactsWith ?? []
  const by = partners.find((partner) => partner === chosen) ?? partners.at(0)
  const shaped = arc !== undefined && arc.shapes.length > 0
  const input = useMemo(
    () => (shaped ? { data: dataRef, fit, from, to, by } : undefined),
    [shaped, dataRef, fit, from, to, by],
  )
  const { value, error } = useTask('response', input)
  const options = useMemo(() => value && plotOf(value), [value])
  if (!shaped) return null
  return (
    <Section
      title={by !== undefined ? 'Interaction' : arc.shapes.includes('curve') ? 'Response curve' : 'By level'}
    >
      {partners.length > 1 && (
        <Select label="A line for each value of" value={by} choices={partners} onChange={setChosen} />
      )}
      {error && <Callout tone="error">{error}</Callout>}
      {!value && !error && <Progress label="Drawing the response" />}
      {value && options && (
        <>
          <Chart label={`${to} against ${from}. ${responseSentences(value).join(' ')}`} options={options} />
          {by !== undefined && <Key response={value} />}
          {responseSentences(value).map((sentence) => (
            <p key={sentence}>{sentence}</p>
          ))}
          <p className="muted small">
            Lines show this arc alone. Points are rows, less what the other causes of {to} explain.
          </p>
        </>
      )}
    </Section>
  )
}

function Key({ response: { by, lines } }: { response: Response }): ReactElement {
  return (
    <ul className="response-key small" aria-label={`The lines’ values of ${by}`}>
      <li className="muted">{by}</li>
      {lines.map(({ label }, index) => (
        <li key={label}>
          <svg width="22" height="8" aria-hidden>
            <path d="M0 4H22" stroke={COLOURS[index]} strokeWidth="2" strokeDasharray={LINE_DASHES[index]} />
          </svg>
          {label}
        </li>
      ))}
    </ul>
  )
}

function plotOf(response: Response): PlotOptions {
  const { from, to, levels, logScale, lines } = response
  const position = { x: 'x', y: 'y' }
  const tickFormat = (value: number): string => settingText(value, levels)
  const x: PlotOptions['x'] = levels
    ? { type: 'point', tickFormat, tickRotate: levels.length > 5 ? -35 : 0 }
    : {
        type: logScale ? 'log' : 'linear',
        ticks: logScale ? 3 : 4,
        inset: 6,
        tickFormat: logScale ? '~g' : undefined,
      }
  return {
    height: 210,
    marginLeft: 46,
    marginBottom: levels && levels.length > 5 ? 60 : 36,
    x: { ...x, label: logScale ? `${from} (log scale)` : from, labelAnchor: 'center', labelArrow: 'none' },
    y: { label: to, labelArrow: 'none', ticks: 5, grid: true, nice: true },
    marks: [
      lines.map(({ points }, index) =>
        dot(points, { ...position, r: 2, fill: COLOURS[index], fillOpacity: 0.25 }),
      ),
      lines.map((one, index) => [
        line(one.curve, {
          ...position,
          stroke: COLOURS[index],
          strokeWidth: 2,
          strokeDasharray: LINE_DASHES[index],
        }),
        dot(
          notableEnds(response, one).map((end) => one[end]),
          { ...position, r: 4, fill: 'var(--surface)', stroke: COLOURS[index], strokeWidth: 2 },
        ),
      ]),
    ],
  }
}

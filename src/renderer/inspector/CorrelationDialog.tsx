import * as Plot from '@observablehq/plot'
import { type ReactElement, useMemo, useState } from 'react'
import type { CorrelationTable } from '#shared/fit/correlations.ts'
import { STRAIGHTENED } from '#shared/present/glossary.ts'
import { counted, fixed, signed } from '#shared/text.ts'
import { useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Chart } from '../ui/Chart.tsx'
import { Select } from '../ui/fields.tsx'
import { Dialog } from '../ui/overlays.tsx'
import { Awaited, Head } from './parts.tsx'
import { type Inspected, useFitInput } from './subject.ts'

/** An error of this size is drawn at full strength. */
const LARGE_ERROR = 0.25
const LABELLED_UP_TO = 12
const NAME_LENGTH = 16

/** Table 1 of Cohen et al. (1993) for any variable, beside a heat map of every pair's error. */
export function CorrelationDialog({ model, onClose }: Inspected & { onClose(): void }): ReactElement {
  const task = useTask('predictedCorrelations', useFitInput(model))
  return (
    <Dialog
      wide
      title="Predicted against actual correlations"
      footer={<Button onPress={onClose}>Close</Button>}
      onClose={onClose}
    >
      <div className="scroll">
        {' '}
        <Awaited task={task} label="Predicting correlations">
          {(table) => (
            <Comparison
              table={table}
              first={model.outcomes.find((outcome) => table.variables.includes(outcome))}
            />
          )}
        </Awaited>
      </div>
    </Dialog>
  )
}

function Comparison({ table, first }: { table: CorrelationTable; first?: string }): ReactElement {
  const { variables, predicted, actual, omitted } = table
  const [chosen, setChosen] = useState(first ?? variables.at(-1)!)
  const row = variables.indexOf(chosen)
  const options = useMemo(() => heatMap(table), [table])
  return (
    <div className="correlations">
      <div className="stack">
        <Select label="Correlations with" value={chosen} choices={variables} onChange={setChosen} />
        <div className="scroll" tabIndex={0} role="group" aria-label={`Correlations with ${chosen}`}>
          <table className="table">
            <thead>
              <tr>
                <th scope="col">Variable</th>
                <Head name="predicted">Predicted</Head>
                <Head name="actual">Actual</Head>
                <Head name="correlationError">Error</Head>
              </tr>
            </thead>
            <tbody>
              {variables.map(
                (name, at) =>
                  at !== row && (
                    <tr key={name}>
                      <th scope="row">{name}</th>
                      <td className="number">{fixed(predicted[row][at], 3)}</td>
                      <td className="number">{fixed(actual[row][at], 3)}</td>
                      <td className="number">{signed(actual[row][at] - predicted[row][at], 3)}</td>
                    </tr>
                  ),
              )}
            </tbody>
          </table>
        </div>
      </div>
      <div className="stack tight">
        <Chart
          label="Heat map of the errors in the predicted correlations"
          options={options}
          onPick={(cell) => setChosen((cell as { y: string }).y)}
        />
        <p className="muted small">
          The error for each pair: blue where the actual correlation is higher than predicted, and orange
          where it is lower. A strong cell points to a missing arc.
          {omitted > 0 && ` Not shown: ${counted(omitted, 'variable')} with smaller errors.`}
          {table.straightened && ` ${STRAIGHTENED}`}
        </p>
      </div>
    </div>
  )
}

function heatMap({ variables, predicted, actual }: CorrelationTable): Plot.PlotOptions {
  const cells = variables.flatMap((y, i) =>
    variables.slice(0, i).map((x, j) => ({ x, y, error: actual[i][j] - predicted[i][j] })),
  )
  type Cell = (typeof cells)[number]
  const short = (name: string): string =>
    name.length > NAME_LENGTH ? `${name.slice(0, NAME_LENGTH - 1)}…` : name
  const margin = 16 + 6.2 * Math.min(NAME_LENGTH, Math.max(...variables.map(({ length }) => length)))
  const axis = { label: null, tickSize: 0, tickFormat: short, type: 'band' as const }
  return {
    height: Math.min(440, 56 * variables.length + margin),
    marginTop: 0,
    marginLeft: margin,
    marginBottom: margin * 0.75,
    padding: 0.06,
    x: { ...axis, domain: variables.slice(0, -1), tickRotate: -40 },
    y: { ...axis, domain: variables.slice(1) },
    opacity: { type: 'identity' },
    marks: [
      Plot.cell(cells, { x: 'x', y: 'y', fill: 'var(--sunken)', rx: 3 }),
      Plot.cell(cells, {
        x: 'x',
        y: 'y',
        rx: 3,
        fill: ({ error }: Cell) => (error < 0 ? 'var(--negative)' : 'var(--positive)'),
        fillOpacity: ({ error }: Cell) => 0.6 * Math.min(1, Math.abs(error) / LARGE_ERROR),
      }),
      variables.length <= LABELLED_UP_TO
        ? Plot.text(cells, { x: 'x', y: 'y', text: ({ error }: Cell) => fixed(error), fill: 'var(--text)' })
        : null,
      Plot.tip(
        cells,
        Plot.pointer({
          x: 'x',
          y: 'y',
          title: ({ x, y, error }: Cell) => `${x} with ${y}: ${signed(error, 3)}`,
        }),
      ),
    ],
  }
}

import { dot, line, type PlotOptions, ruleX, ruleY } from '@observablehq/plot'
import { type ReactElement, useMemo, useState } from 'react'
import { typedNumbers } from '#shared/data/source/typed.ts'
import { arcText } from '#shared/graph/model.ts'
import {
  type ArcRecovery,
  hardestFirst,
  planSchema,
  RELIABLE,
  recoveryTable,
  recoveryText,
  type RunsNeeded,
} from '#shared/analysis/simulate/recovery-curves.ts'
import { percent, whole } from '#shared/text.ts'
import { useOffered } from '../export/offered.ts'
import { METHODS } from '../models/SearchControls.tsx'
import { fingerprint } from '../state/provenance.ts'
import { useCurrentModel } from '../state/shown-model.ts'
import { useStore } from '../state/store.ts'
import { Chart } from '../ui/Chart.tsx'
import { Callout, Empty } from '../ui/content.tsx'
import { NumberField, TextField } from '../ui/fields.tsx'
import { Bench } from './Bench.tsx'
import { FigureTable } from './FigureTable.tsx'
import { ModelPicker } from './ModelPicker.tsx'
import { TrialControls, trialRun } from './trial-run.tsx'

const useRecovery = trialRun('recoveryCurves')

export function RunsNeededTab(): ReactElement {
  const run = useRecovery()
  const shown = useCurrentModel().value
  const options = useStore((state) => state.view.options)
  const ref = shown?.ref
  useOffered(useMemo(() => ({ models: ref ? [ref] : [] }), [ref]))
  const last = run.input?.plan ?? planSchema.parse({})
  const [sizes, setSizes] = useState(last.sizes.join(', '))
  const [trials, setTrials] = useState(last.trials)
  const plan = planSchema.safeParse({ sizes: typedNumbers(sizes, { whole: true }).value ?? [], trials }).data
  const subject = shown && { data: shown.dataRef, model: shown.stated, options }
  const { plan: _, ...ran } = run.input ?? {}
  const isCurrent = fingerprint(subject) === fingerprint(ran)

  const settings = (
    <>
      <ModelPicker label="Model to take as true" />
      <TextField label="Numbers of runs" value={sizes} onChange={setSizes} />
      {!plan && (
        <Callout tone="error">Give up to 30 whole numbers of 5 or more, with commas between them.</Callout>
      )}
      <NumberField
        label="Simulated logs of each size"
        integer
        min={1}
        max={10_000}
        value={trials}
        onChange={(value = trials) => setTrials(value)}
      />
      <p className="muted small">
        Each log is searched under the model’s knowledge, with the current search settings:{' '}
        {METHODS[options.method].label}.
      </p>
      <TrialControls
        label="Run the trials"
        run={run}
        onStart={subject && plan && (() => run.start({ ...subject, plan }))}
      />
    </>
  )
  return (
    <Bench settings={settings}>
      {shown && run.output && isCurrent ? (
        <Curves result={run.output} runs={shown.data.clusters ?? shown.fit.n} />
      ) : (
        <Empty title="How many runs do I need?">
          {shown
            ? 'Takes the fitted model as true, draws logs of growing size from it, and counts how often the search finds each arc.'
            : 'This needs a fitted model. Open data or a sample and search it first.'}
        </Empty>
      )}
    </Bench>
  )
}

const MOST_CURVES = 24

function Curves({ result, runs }: { result: RunsNeeded; runs: number }): ReactElement {
  if (result.trials === 0)
    return <Callout>It was stopped before one log of each size had been searched.</Callout>
  return (
    <>
      <div className="stack tight">
        <h2>How often each arc is found</h2>
        <p>{recoveryText(result)}</p>
        <div className="row wrap muted small">
          <span className="lab-key" /> Linked
          <span className="lab-key dashed" /> Direction decided too, where that is rarer
          <span className="lab-key dotted" /> {percent(RELIABLE)}, and your {whole(runs)} runs
          {result.arcs.length > MOST_CURVES && <span>· The {MOST_CURVES} hardest arcs are plotted.</span>}
        </div>
      </div>
      <div className="lab-curves">
        {hardestFirst(result.arcs)
          .slice(0, MOST_CURVES)
          .map((arc) => (
            <Curve key={arcText(arc)} arc={arc} sizes={result.sizes} runs={runs} />
          ))}
      </div>
      <FigureTable table={recoveryTable(result)} />
    </>
  )
}

function Curve({ arc, sizes, runs }: { arc: ArcRecovery; sizes: number[]; runs: number }): ReactElement {
  const options = useMemo((): PlotOptions => {
    const points = (shares: number[]): [number, number][] => shares.map((share, at) => [sizes[at], share])
    const guide = { stroke: 'var(--muted)', strokeDasharray: '1 3' }
    const step = Math.ceil(sizes.length / 4)
    return {
      height: 112,
      marginTop: 8,
      marginLeft: 38,
      marginRight: 18,
      marginBottom: 22,
      x: { type: 'log', ticks: sizes.filter((_, at) => at % step === 0), tickFormat: whole, label: null },
      y: { domain: [0, 1], ticks: [0, 0.5, 1], tickFormat: percent, label: null },
      marks: [
        ruleY([0], { stroke: 'var(--line-strong)' }),
        ruleY([RELIABLE], guide),
        ruleX([runs], guide),
        line(arc.kind === 'cause' ? points(arc.directed) : [], {
          stroke: 'var(--negative)',
          strokeDasharray: '4 4',
        }),
        line(points(arc.linked), { stroke: 'var(--accent)', strokeWidth: 2 }),
        dot(points(arc.linked), { fill: 'var(--accent)', r: 2.2 }),
      ],
    }
  }, [arc, sizes, runs])
  return (
    <figure>
      <figcaption className="clip small" title={arcText(arc)}>
        {arcText(arc)}
      </figcaption>
      <Chart label={`How often ${arcText(arc)} is found, by number of runs`} options={options} />
    </figure>
  )
}

import { type ReactElement, useState } from 'react'
import {
  extrapolates,
  firstMove,
  type Lever,
  type PredictedChange,
  refusalOf,
  type WhatIf as Result,
} from '#shared/fit/what-if.ts'
import { averageText, dependenceText } from '#shared/present/summary.ts'
import { interval, significant } from '#shared/text.ts'
import { useTask } from '../state/tasks.ts'
import { Callout, Progress, Section } from '../ui/content.tsx'
import { NumberField, Select, Slider } from '../ui/fields.tsx'
import { Awaited, Bar, Finding, reachOf, ShortList, Term } from './parts.tsx'
import { TotalResponse } from './ResponsePlot.tsx'
import {
  COULD_REVERSE,
  effectOf,
  hasUndecided,
  type Inspected,
  useFitInput,
  useUnsettled,
} from './subject.ts'

interface WhatIfProps extends Inspected {
  variable: string
  /** The variable to list first, and to plot where the response is a curve. */
  focus?: string
}

const STEPS = 100
const WIDE_SWEEP = 20

/** Moves one variable, and shows the changes to expect in the others, in their own units. */
export function WhatIf({ model, variable, focus }: WhatIfProps): ReactElement {
  const input = useFitInput(model)
  const acts = model.arcs.some(({ from, kind }) => kind === 'cause' && from === variable)
  const task = useTask('lever', acts ? { ...input, variable } : undefined)
  return (
    <Section title={`What if ${variable} changed?`}>
      {acts ? (
        <Awaited task={task} label="Working out the response">
          {(lever) => <Move key={lever.variable} model={model} lever={lever} focus={focus} />}
        </Awaited>
      ) : (
        <p className="muted">
          In this model it has no effect on any other variable.
          {hasUndecided(model, variable) && ` ${COULD_REVERSE}`}
        </p>
      )}
    </Section>
  )
}

function Move({ model, lever, focus }: Inspected & { lever: Lever; focus?: string }): ReactElement {
  const { variable, label, baseline, sd, range, levels, logged } = lever
  const whole = logged === 'whole'
  const values = lever.values ?? (levels && [...levels.keys()]) ?? (whole ? undefined : logged)
  const [min, max] = range ?? [baseline - 3 * sd, baseline + 3 * sd]
  const [chosen, setChosen] = useState<number>()
  const value = chosen ?? (values || whole ? firstMove(lever) : Math.min(max, rounded(firstMove(lever), sd)))
  const refusal = refusalOf(lever, value)
  const wanted = refusal ? baseline : value
  const effects = model.fit.effects.filter(({ from }) => from === variable)
  const [asked, setAsked] = useState(wanted)
  const task = useTask('whatIf', { ...useFitInput(model), variable, value: asked, effects })
  // A slider moves faster than the engine answers, so each question waits for the answer before.
  if (asked !== wanted && !task.pending) setAsked(wanted)
  const nameOf = (at: number): string => levels?.[at] ?? (Number.isInteger(at) ? String(at) : significant(at))
  return (
    <>
      {values ? (
        <Select
          label={`From ${nameOf(baseline)} to`}
          value={String(value)}
          choices={values.map((at) => ({ value: String(at), label: nameOf(at) }))}
          onChange={(level) => setChosen(Number(level))}
        />
      ) : (
        <div className="lever">
          <LeverSlider
            label={
              range
                ? `From a typical ${label}, ${whole ? baseline : significant(baseline, 3)}, to`
                : 'From its mean, by'
            }
            {...{ value, min, max, sd, whole }}
            onChange={setChosen}
          />
          <NumberField
            label={`New value of ${variable}`}
            hideLabel
            integer={whole}
            value={value}
            onChange={setChosen}
          />
        </div>
      )}
      {(refusal ?? task.error) ? (
        <Callout tone="error">{refusal ?? task.error}</Callout>
      ) : (
        extrapolates(lever, value) && (
          <Callout tone="warning">
            That is outside the tested range, {interval(min, max)}, so the data say nothing of it.
          </Callout>
        )
      )}
      {task.latest ? (
        <Changes model={model} result={task.latest} focus={focus} at={values ? undefined : wanted} />
      ) : (
        task.pending && <Progress label="Working out the changes" />
      )}
    </>
  )
}

interface LeverSliderProps {
  label: string
  value: number
  min: number
  max: number
  sd: number
  whole: boolean
  onChange(value: number): void
}

/** A setting swept over orders of magnitude moves by ratios, since its small values would be out of reach otherwise. */
function LeverSlider({ label, value, min, max, sd, whole, onChange }: LeverSliderProps): ReactElement {
  // Among small whole numbers, a step by ratio would round back to where it began.
  const byRatio = min > 0 && max > WIDE_SWEEP * min && (!whole || min >= WIDE_SWEEP)
  const [low, high, at] = [min, max, value].map((each) => (byRatio ? Math.log(Math.max(min, each)) : each))
  const valueAt = (place: number): number =>
    whole
      ? Math.round(byRatio ? Math.exp(place) : place)
      : byRatio
        ? Number(Math.exp(place).toPrecision(3))
        : rounded(place, sd)
  return (
    <Slider
      {...{ label, value: at, min: low, max: high }}
      valueText={whole ? String(value) : significant(value, 3)}
      step={whole && !byRatio ? 1 : (high - low) / STEPS}
      onChange={(place) => onChange(Math.min(max, Math.max(min, valueAt(place))))}
    />
  )
}

interface ChangesProps extends Inspected {
  result: Result
  focus?: string
  /** Where the slider stands, if there is one. */
  at?: number
}

function Changes({ model, result, focus, at }: ChangesProps): ReactElement {
  const { lever, note } = result
  const dependence = dependenceText(result)
  const opposed = result.changes.some((change) => change.opposed)
  const { variable } = lever
  const rank = ({ variable: name }: PredictedChange): number =>
    name === focus ? 0 : model.outcomes.includes(name) ? 1 : 2
  const changes = result.changes.toSorted((one, other) => rank(one) - rank(other))
  // Bars are in standard deviations, on a scale that never shrinks, so that they move with the slider.
  const needed = reachOf(changes.map(({ change, sd }) => change && change / sd))
  const [reach, setReach] = useState(1)
  if (needed > reach) setReach(needed)
  const pair = { from: variable, to: changes[0].variable }
  const curved = model.data.hasRows && effectOf(model, pair)?.between !== undefined
  return (
    <>
      {curved && at !== undefined && <TotalResponse {...{ model, pair, at }} />}
      <div className="row spread muted small">
        <span>Expected change</span>
        <Term name="interval">95% interval</Term>
      </div>
      <ShortList label="Expected changes" items={changes}>
        {(predicted) => (
          <ChangeRow
            key={JSON.stringify([predicted.variable, predicted.level])}
            {...{ model, variable, predicted, reach }}
          />
        )}
      </ShortList>
      {opposed && <Callout tone="warning">{dependence}</Callout>}
      <p className="muted small">
        {averageText(result)}
        {dependence && !opposed && ` ${dependence}`}
        {note && ` ${note}`}
      </p>
    </>
  )
}

function ChangeRow({
  model,
  variable,
  predicted,
  reach,
}: Inspected & { variable: string; predicted: PredictedChange; reach: number }): ReactElement {
  const { label, change, lower, upper, range, sd } = predicted
  const unsettled = useUnsettled(model, { from: variable, to: predicted.variable })
  if (change === null) return <Finding title={label} value="no estimate" />
  return (
    <Finding
      title={label}
      value={range ? interval(...range) : `${change > 0 ? '+' : ''}${significant(change, 3)}`}
    >
      <Bar
        value={change}
        reach={reach * sd}
        interval={range ?? [lower, upper]}
        look={range || unsettled ? 'unsure' : undefined}
      />
      <span className="finding-note">
        {range ? 'undecided arc' : unsettled ? 'not settled' : lower === null ? '' : interval(lower, upper)}
      </span>
    </Finding>
  )
}

/** To about a hundredth of the spread. */
function rounded(value: number, spread: number): number {
  const step = 10 ** (Math.floor(Math.log10(spread)) - 2)
  return Number((Math.round(value / step) * step).toPrecision(14))
}

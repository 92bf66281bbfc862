import * as Plot from '@observablehq/plot'
import { type ReactElement, useMemo, useState } from 'react'
import { extrapolates, type Lever, type PredictedChange, refusalOf, whatIf } from '#shared/fit/what-if.ts'
import { labelOf } from '#shared/fit/units.ts'
import { interval, significant } from '#shared/text.ts'
import { useTask } from '../state/tasks.ts'
import { Chart } from '../ui/Chart.tsx'
import { Callout, Section } from '../ui/content.tsx'
import { NumberField, Select, Slider } from '../ui/fields.tsx'
import { Awaited, Bar, Finding, reachOf, ShortList, Term } from './parts.tsx'
import { COULD_REVERSE, hasUndecided, type Inspected, useSubject, useUnsettled } from './subject.ts'

interface WhatIfProps extends Inspected {
  variable: string
  /** The variable to list first, and to plot where the response is a curve. */
  focus?: string
}

const STEPS = 100

/** Moves one variable, and shows the changes to expect in the others, in their own units. */
export function WhatIf({ model, variable, focus }: WhatIfProps): ReactElement {
  const subject = useSubject(model)
  const task = useTask(
    'lever',
    useMemo(() => ({ ...subject, variable }), [subject, variable]),
  )
  return (
    <Section title={`What if ${variable} changed?`}>
      <Awaited task={task} label="Working out the response">
        {(lever) =>
          lever.responses.length > 0 ? (
            <Move key={lever.variable} model={model} lever={lever} focus={focus} />
          ) : (
            <p className="muted">
              In this model it has no effect on any other variable.
              {hasUndecided(model, variable) && ` ${COULD_REVERSE}`}
            </p>
          )
        }
      </Awaited>
    </Section>
  )
}

function Move({ model, lever, focus }: Inspected & { lever: Lever; focus?: string }): ReactElement {
  const { variable, baseline, sd, domain, terms } = lever
  const levels = domain?.levels
  const [min, max] = domain ? [domain.min, domain.max] : [baseline - 3 * sd, baseline + 3 * sd]
  const [chosen, setChosen] = useState<number>()
  const value = chosen ?? (levels ? baseline + 1 : rounded(Math.min(max, baseline + sd), sd))
  const refusal = refusalOf(lever, value)
  const rank = ({ variable: name }: PredictedChange): number =>
    name === focus ? 0 : model.outcomes.includes(name) ? 1 : 2
  const changesAt = (at: number): PredictedChange[] =>
    whatIf(lever, at, model.fit.effects).sort((one, other) => rank(one) - rank(other))
  const changes = changesAt(refusal ? baseline : value)
  // Bars are in standard deviations, on one scale over the whole range, so that they move with the slider.
  const reach = reachOf([min, max, (min + max) / 2].flatMap(changesAt).map((each) => each.change / each.sd))
  return (
    <>
      {levels ? (
        <Select
          label={`From ${levels[baseline]} to`}
          value={String(value)}
          choices={levels.map((label, at) => ({ value: String(at), label }))}
          onChange={(level) => setChosen(Number(level))}
        />
      ) : (
        <div className="lever">
          <Slider
            label={
              domain
                ? `From ${lever.transform ? `a typical ${labelOf(lever)}` : 'its mean'}, ${significant(baseline, 3)}, to`
                : 'From its mean, by'
            }
            {...{ value, min, max }}
            step={(max - min) / STEPS}
            onChange={(at) => setChosen(Math.min(max, Math.max(min, rounded(at, sd))))}
          />
          <NumberField label={`New value of ${variable}`} hideLabel value={value} onChange={setChosen} />
        </div>
      )}
      {refusal ? (
        <Callout tone="error">{refusal}</Callout>
      ) : (
        extrapolates(lever, value) && (
          <Callout tone="warning">
            That is outside the tested range, {interval(min, max)}, so the data say nothing of it.
          </Callout>
        )
      )}
      {!levels &&
        (lever.transform === 'log' || terms.some(({ kind }) => kind === 'log' || kind === 'square')) && (
          <ResponseCurve lever={lever} target={changes[0].variable} value={refusal ? baseline : value} />
        )}
      <div className="row spread muted small">
        <span>Expected change</span>
        <Term name="interval">95% interval</Term>
      </div>
      <ShortList label="Expected changes" items={changes}>
        {(predicted) => <ChangeRow key={predicted.label} {...{ model, variable, predicted, reach }} />}
      </ShortList>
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

/** The total effect over the tested range, by every route. */
function ResponseCurve({
  lever,
  target,
  value,
}: {
  lever: Lever
  target: string
  value: number
}): ReactElement {
  const options = useMemo((): Plot.PlotOptions => {
    const { min, max } = lever.domain!
    const only = { ...lever, responses: lever.responses.filter(({ variable }) => variable === target) }
    const at = (x: number): PredictedChange & { x: number } => ({ x, ...whatIf(only, x)[0] })
    // A setting swept over orders of magnitude would have its sweet spot squeezed against the axis.
    const log = min > 0 && max > 30 * min
    const along = (share: number): number => (log ? min * (max / min) ** share : min + (max - min) * share)
    const curve = Array.from({ length: STEPS + 1 }, (_, step) => at(along(step / STEPS)))
    return {
      height: 150,
      marginLeft: 46,
      x: log
        ? { label: `${lever.variable} (log scale)`, type: 'log', ticks: 3, tickFormat: '~g' }
        : { label: lever.variable, ticks: 5 },
      y: { label: `Change in ${target}`, ticks: 4 },
      marks: [
        Plot.ruleY([0], { stroke: 'var(--line-strong)' }),
        Plot.areaY(curve, { x: 'x', y1: 'lower', y2: 'upper', fill: 'var(--accent)', fillOpacity: 0.15 }),
        Plot.line(curve, { x: 'x', y: 'change', stroke: 'var(--accent)' }),
        Plot.dot([at(value)], { x: 'x', y: 'change', fill: 'var(--accent)', r: 4 }),
      ],
    }
  }, [lever, target, value])
  return <Chart label={`The change in ${target} over the range of ${lever.variable}`} options={options} />
}

/** To about a hundredth of the spread. */
function rounded(value: number, spread: number): number {
  const step = 10 ** (Math.floor(Math.log10(spread)) - 2)
  return Number((Math.round(value / step) * step).toPrecision(14))
}

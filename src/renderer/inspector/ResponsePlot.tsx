import { type ReactElement, useState } from 'react'
import { traitsOf } from '#shared/data/prepared.ts'
import type { ResponseRequest } from '#shared/fit/response.ts'
import { type ArcFit, coefficientsOfArc } from '#shared/fit/result.ts'
import { averageText } from '#shared/present/summary.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { type TaskState, useTask } from '../state/tasks.ts'
import { MeansChart } from '../ui/MeansChart.tsx'
import { Section } from '../ui/content.tsx'
import { Select } from '../ui/fields.tsx'
import { WildKey } from '../ui/wild.tsx'
import { Awaited } from './parts.tsx'
import { plottedRows } from '../ui/plot-options.ts'
import { type Inspected, type Pair, useFitInput } from './subject.ts'

function useResponse({ model }: Inspected, request: ResponseRequest): TaskState<'response'> {
  return useTask('response', { ...useFitInput(model), ...request })
}

/** A cause arc's line, curve or levels over the data, with its band. */
export function ArcResponse({ model, arc }: Inspected & { arc: ArcFit }): ReactElement {
  const { from, to, interactsWith } = arc
  const [chosen, setChosen] = useState<{ by?: string; level?: string }>({})
  const { family, levels: labels, values = [] } = traitsOf(model.data, to)
  const by = interactsWith.find((partner) => partner === chosen.by) ?? strongestPartner(model, arc)
  // A category has a line for each level, unless the lines are needed for an interaction.
  const levels =
    family === 'multinomial' && by !== undefined
      ? values.map((value) => labels?.[value] ?? String(value))
      : []
  const level = levels.find((each) => each === chosen.level) ?? levels.at(-1)
  const task = useResponse({ model }, { from, to, by, level })
  const byLevel = traitsOf(model.data, from).levels !== undefined
  return (
    <Section title={by !== undefined ? 'Interaction' : byLevel ? 'By level' : 'Response curve'}>
      {levels.length > 0 && (
        <Select
          label={`Level of ${to}`}
          value={level}
          choices={levels}
          onChange={(next) => setChosen({ ...chosen, level: next })}
        />
      )}
      {interactsWith.length > 1 && (
        <Select
          label="A line for each value of"
          value={by}
          choices={interactsWith}
          onChange={(next) => setChosen({ ...chosen, by: next })}
        />
      )}
      <Awaited task={task} label="Drawing the response">
        {(response) => (
          <div className="stack tight">
            <MeansChart plot={response} />
            <p className="muted small">
              This arc alone, with its 95% {response.levels ? 'intervals' : 'band'}. {averageText(response)}{' '}
              Points are rows{family === 'normal' && `, less what the other causes of ${to} explain`}.
            </p>
            <WildKey points={plottedRows(response)} />
          </div>
        )}
      </Awaited>
    </Section>
  )
}

/** The variable whose product with the cause has the largest standardised coefficient. */
function strongestPartner({ fit }: ShownModel, arc: ArcFit): string | undefined {
  const [strongest] = coefficientsOfArc(fit, arc)
    .filter(({ of, aliased }) => of?.length === 2 && !aliased)
    .sort((one, other) => Math.abs(other.standardized) - Math.abs(one.standardized))
  return strongest?.of?.find((variable) => variable !== arc.from) ?? arc.interactsWith.at(0)
}

/** The response by every route, with a rule at one value of the cause. */
export function TotalResponse({ model, pair, at }: Inspected & { pair: Pair; at: number }): ReactElement {
  const task = useResponse({ model }, { ...pair, total: true })
  return (
    <Awaited task={task} label="Drawing the response">
      {(response) => <MeansChart plot={response} at={at} />}
    </Awaited>
  )
}

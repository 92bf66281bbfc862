import type { ReactElement } from 'react'
import { deviationsOf, selectMoments } from '#shared/data/columns/moments.ts'
import { traitsOf } from '#shared/data/prepared.ts'
import { scaleText } from '#shared/fit/units.ts'
import { abridged, percent, significant } from '#shared/text.ts'
import { EquationChoices, EquationFacts } from '../equations/ModelEquation.tsx'
import { Section } from '../ui/content.tsx'
import { AbsentArcs } from './AbsentArcs.tsx'
import { Drivers } from './Drivers.tsx'
import { Figure, Fold } from './parts.tsx'
import { ResidualPlots } from './plots.tsx'
import type { Inspected } from './subject.ts'
import { WhatIf } from './WhatIf.tsx'

export function VariablePanel({ model, variable }: Inspected & { variable: string }): ReactElement {
  const { fit, data, arcs, outcomes } = model
  const traits = traitsOf(data, variable)
  const equation = fit.equations.find((other) => other.variable === variable)
  const moments = selectMoments(data.moments, [variable])
  const causes = arcs.filter(({ to, kind }) => kind === 'cause' && to === variable).map(({ from }) => from)
  const scale = scaleText(traits)
  const isOutcome = outcomes.includes(variable)
  const isCategory = traits.kind === 'category'
  return (
    <>
      <p>
        {causes.length > 0
          ? `In this model, ${abridged(causes)} ${causes.length > 1 ? 'explain' : 'explains'} ${percent(equation?.explained)} of its variance.`
          : 'In this model it has no causes.'}
        {scale !== variable && ` It is fitted as ${scale}, which is what these figures describe.`}
      </p>
      {!isCategory && (
        <dl className="stats thirds">
          {data.hasRows && (
            <Figure name="mean" label="Mean">
              {significant(moments.means[0])}
            </Figure>
          )}
          <Figure name="sd" label="SD">
            {significant(deviationsOf(moments)[0], 3)}
          </Figure>
          {causes.length > 0 && equation?.variance && (
            <Figure name="residualVariance" label="Residual var.">
              {significant(equation.variance.estimate, 3)}
            </Figure>
          )}
        </dl>
      )}
      <Section title="Its equation">
        <EquationFacts model={model} variable={variable} />
        {data.hasRows && (
          <div>
            <Fold title="Change the equation">
              <EquationChoices model={model} variable={variable} />
            </Fold>
          </div>
        )}
      </Section>
      <Drivers model={model} target={variable} />
      {!isOutcome && <WhatIf model={model} variable={variable} />}
      {!(isCategory && data.linear) && (
        <div>
          {!isCategory && (
            <Fold title="Residual plots" open={causes.length > 0}>
              <ResidualPlots model={model} variable={variable} />
            </Fold>
          )}
          <Fold title="Causes that it lacks" open={isOutcome}>
            <AbsentArcs model={model} into={[variable]} />
          </Fold>
        </div>
      )}
    </>
  )
}

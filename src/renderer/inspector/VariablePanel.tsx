import type { ReactElement } from 'react'
import { deviationsOf, selectMoments } from '#shared/data/columns/moments.ts'
import { scaleText } from '#shared/fit/units.ts'
import { abridged, percent, significant } from '#shared/text.ts'
import { collapseArcs } from '#shared/equations/terms.ts'
import { AbsentArcs } from './AbsentArcs.tsx'
import { Drivers } from './Drivers.tsx'
import { Figure, Fold } from './parts.tsx'
import { ResidualPlots } from './plots.tsx'
import { type Inspected, termsIn } from './subject.ts'
import { WhatIf } from './WhatIf.tsx'

export function VariablePanel({ model, variable }: Inspected & { variable: string }): ReactElement {
  const { fit, data, outcomes } = model
  const variance = fit.variances.find((other) => other.variable === variable)
  const moments = variance && selectMoments(data.moments, [variable])
  const arcs = collapseArcs(model.arcs, data.terms).filter(({ kind }) => kind === 'cause')
  const causes = arcs.filter(({ to }) => to === variable).map(({ from }) => from)
  const scale = scaleText(variable, model.dataRef.settings)
  const isOutcome = outcomes.includes(variable)
  return (
    <>
      <p>
        {causes.length > 0
          ? `In this model, ${abridged(causes)} ${causes.length > 1 ? 'explain' : 'explains'} ${percent(variance?.rSquared)} of its variance.`
          : 'In this model it has no causes.'}
        {scale !== variable && ` It is fitted as ${scale}, which is what these figures describe.`}
      </p>
      {moments && (
        <dl className="stats thirds">
          {data.hasRows && (
            <Figure name="mean" label="Mean">
              {significant(moments.means[0])}
            </Figure>
          )}
          <Figure name="sd" label="SD">
            {significant(deviationsOf(moments)[0], 3)}
          </Figure>
          {causes.length > 0 && (
            <Figure name="residualVariance" label="Residual var.">
              {significant(variance.estimate, 3)}
            </Figure>
          )}
        </dl>
      )}
      <Drivers model={model} target={variable} />
      {!isOutcome && <WhatIf model={model} variable={variable} />}
      {variance && (
        <div>
          <Fold title="Residual plots" open={causes.length > 0}>
            <ResidualPlots model={model} variable={variable} />
          </Fold>
          {termsIn(model, variable).length === 1 && (
            <Fold title="Causes that it lacks" open={isOutcome}>
              <AbsentArcs model={model} into={[variable]} />
            </Fold>
          )}
        </div>
      )}
    </>
  )
}

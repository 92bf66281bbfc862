import './equations.css'
import type { ReactElement, ReactNode } from 'react'
import { traitsOf } from '#shared/data/prepared.ts'
import type { Traits } from '#shared/data/traits.ts'
import type { Term } from '#shared/equations/terms.ts'
import { equationFacts } from '#shared/present/equation-text.ts'
import { editModel } from '../state/model-list.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { Button } from '../ui/Button.tsx'
import { Badge, Callout } from '../ui/content.tsx'
import { Explain } from '../ui/Explain.tsx'
import { ClassicSwitch } from './ClassicSwitch.tsx'
import { named, useOverruling } from './overrule.ts'
import { FamilyChoice, InterceptChoice, ScaleChoice } from './ResponseChoices.tsx'
import { ShapeChoice, ShapeChoices } from './ShapeChoices.tsx'

interface EquationProps {
  model: ShownModel
  variable: string
}

export function EquationFacts({ model, variable }: EquationProps): ReactElement {
  return (
    <dl className="equation-facts">
      {equationFacts(model, variable).map(({ label, text, explanation, stated }) => (
        <div key={label}>
          <dt>
            <Explain text={explanation}>{label}</Explain>
          </dt>
          <dd>
            {text.replaceAll('; ', '\n')} {stated && <Badge>Your choice</Badge>}
          </dd>
        </div>
      ))}
    </dl>
  )
}

function bends({ kind, values }: Traits): boolean {
  return (kind === 'number' || kind === 'ordered') && values?.length !== 2
}

function termsOf({ fit }: ShownModel, variable: string): Term[] {
  return fit.equations.find((equation) => equation.variable === variable)?.terms ?? []
}

/** Every choice in one variable's equation, each open to overruling. */
export function EquationChoices({ model, variable }: EquationProps): ReactElement {
  const overruling = useOverruling(model)
  const { settings } = overruling
  const { data, arcs } = model
  if (model.written) return <AsWritten model={model} />
  const traits = traitsOf(data, variable)
  const effect = named(settings, variable)
  const choice = { overruling, variable: effect, traits }
  const causes = arcs.flatMap(({ from, to, kind }) =>
    kind === 'cause' && to === variable
      ? { ...named(settings, from), bends: bends(traitsOf(data, from)) }
      : [],
  )
  return (
    <>
      {!settings.linear && <FamilyChoice {...choice} />}
      {traits.kind === 'number' && <ScaleChoice {...choice} />}
      {settings.linear ? (
        <ClassicSwitch overruling={overruling} />
      ) : (
        <>
          <InterceptChoice {...choice} unit={data.units.at(0)?.name} />
          <ShapeChoices {...{ overruling, effect, causes }} terms={termsOf(model, variable)} />
        </>
      )}
      <p className="muted small">
        A choice holds for this data set from now on.{' '}
        {model.drawn
          ? 'This model is fitted again.'
          : 'It takes a new search, which starts by itself if it is quick.'}
      </p>
    </>
  )
}

/** Line or curve for one arc, where it can be either. */
export function ArcShapeChoice({
  model,
  from,
  to,
}: {
  model: ShownModel
  from: string
  to: string
}): ReactNode {
  const overruling = useOverruling(model)
  const { settings } = overruling
  if (model.data.linear || !bends(traitsOf(model.data, from))) return null
  return (
    <ShapeChoice
      overruling={overruling}
      effect={named(settings, to)}
      causes={[named(settings, from)]}
      terms={termsOf(model, to)}
    />
  )
}

export function chooseEquations(model: ShownModel): void {
  editModel('let Sewall choose the equations', model, ({ variables, arcs }) => ({ variables, arcs }))
}

function AsWritten({ model }: { model: ShownModel }): ReactElement {
  return (
    <Callout
      actions={
        <Button small onPress={() => chooseEquations(model)}>
          Let Sewall choose the equations
        </Button>
      }
    >
      This model is fitted exactly as it was written, as lavaan would fit it.
    </Callout>
  )
}

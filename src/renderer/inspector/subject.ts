import { useMemo } from 'react'
import type { DescribedModel } from '#shared/fit/summary.ts'
import type { Subject } from '#shared/tasks/fit.ts'
import type { ShownModel } from '../state/shown-model.ts'

/** The props of every part of the inspector. */
export interface Inspected {
  model: ShownModel
}

/** Two variables, which may not both be in the model any more. */
export interface Pair {
  from: string
  to: string
}

export function useSubject({ dataRef, model, fitOptions }: ShownModel): Subject {
  return useMemo(() => ({ data: dataRef, model, options: fitOptions }), [dataRef, model, fitOptions])
}

export function described(model: ShownModel): DescribedModel {
  return { ...model, drawn: model.ref.kind === 'drawn' }
}

/** The model's terms that come from a variable, its own first. */
export function termsIn({ data, model }: ShownModel, variable: string): string[] {
  return data.terms
    .filter(({ name, of }) => of.includes(variable) && model.variables.includes(name))
    .sort((one, other) => one.of.length - other.of.length)
    .map(({ name }) => name)
}

export function variablesIn({ data, model }: ShownModel): string[] {
  const terms = new Set(model.variables)
  const present = new Set(data.terms.flatMap(({ name, of }) => (terms.has(name) ? of : [])))
  return data.variables.filter((variable) => present.has(variable))
}

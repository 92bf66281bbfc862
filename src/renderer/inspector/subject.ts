import { useMemo } from 'react'
import { type DescribedModel, driversOf } from '#shared/present/summary.ts'
import { scaleText, stepText } from '#shared/fit/units.ts'
import type { Subject } from '#shared/tasks/fit.ts'
import { significant } from '#shared/text.ts'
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

/** The summary calls this effect "not settled", so no other view may state it as a finding. */
export function useUnsettled(model: ShownModel, { from, to }: Pair): boolean {
  return useMemo(
    () => driversOf(described(model), to).some(({ variable, firm }) => variable === from && !firm),
    [model, from, to],
  )
}

export const COULD_REVERSE =
  'Some directions are undecided, though, and a model that fits as well may say otherwise.'

export function hasUndecided({ arcs }: ShownModel, variable: string): boolean {
  return arcs.some(
    ({ from, to, kind, decided }) => kind === 'cause' && !decided && (from === variable || to === variable),
  )
}

/** "One more unit of x raises y by about 3", for the coefficient of one term. */
export function slopeText(
  { data, dataRef: { settings } }: ShownModel,
  { from, to }: Pair,
  slope: number,
): string {
  const verb = slope < 0 ? 'lowers' : 'raises'
  return `${stepText(from, data, settings)} ${verb} ${scaleText(to, settings)} by about ${significant(Math.abs(slope), 3)}`
}

/** Starts a sentence with a phrase of ours. A name that comes first keeps its case. */
export function opening(phrase: string): string {
  return phrase.replace(
    /^(?:one more unit|one step up|the effect) /,
    (words) => words[0].toUpperCase() + words.slice(1),
  )
}

/** The choices that make up an equation, in plain words. */
import type { Subject } from '../analysis/fitted-model.ts'
import { traitsOf } from '../data/prepared.ts'
import type { FamilyName, ScaleKind, Traits } from '../data/traits.ts'
import type { ArcFit, FittedEquation } from '../fit/result.ts'
import { columnOf } from '../fit/units.ts'
import { byName, fixed, listed, percent, significant, whole } from '../text.ts'
import { GLOSSARY } from './glossary.ts'
import { surfaceText } from './verdict.ts'

export const FAMILY_LABELS: Record<FamilyName, string> = {
  normal: 'number',
  logistic: 'yes or no',
  'negative-binomial': 'count',
  ordinal: 'rating',
  multinomial: 'category',
  censored: 'cut off',
}

/** What a statistician calls each family's equation. */
export const REGRESSION_NAMES: Record<FamilyName, string> = {
  normal: 'normal',
  logistic: 'logistic',
  'negative-binomial': 'negative binomial',
  ordinal: 'proportional-odds',
  multinomial: 'multinomial logistic',
  censored: 'censored normal',
}

export const SCALE_LABELS: Record<ScaleKind, string> = {
  identity: 'as it is',
  log: 'logarithm',
  sqrt: 'square root',
  logit: 'logit',
}

export const ERROR_LABELS: Record<FittedEquation['errors'], string> = {
  standard: 'standard',
  robust: 'robust',
  clustered: 'clustered',
  approximate: 'approximate',
  none: 'none',
}

type Described = Pick<Subject, 'fit' | 'data' | 'settings'>

/** One choice or figure of an equation. */
export interface EquationFact {
  label: 'Family' | 'Scale' | 'Shapes' | 'Unit' | 'Rows' | 'Explained' | 'Errors' | 'Surface'
  text: string
  explanation: string
  /** The user chose it. */
  stated?: boolean
}

/** How one cause enters an equation: "a straight line", "a curve and an interaction with b". */
export function shapesText({ shapes, interactsWith }: Pick<ArcFit, 'shapes' | 'interactsWith'>): string {
  const ways = [
    shapes.includes('category') && 'by level',
    shapes.includes('curve') && 'a curve',
    shapes.includes('interaction') &&
      `an interaction${interactsWith.length > 0 ? ` with ${listed(interactsWith)}` : ''}`,
  ]
  return listed(ways.filter((way) => way !== false)) || 'a straight line'
}

/** A variable without causes has only its scale, on which it enters the equations of others. */
export function equationFacts({ fit, data, settings }: Described, variable: string): EquationFact[] {
  const equation = fit.equations.find((own) => own.variable === variable)
  if (!equation) return []
  const traits = traitsOf(data, variable)
  const { terms, n, explained, errors, surface } = equation
  const stated = (choice: Traits['stated'][number]): boolean => traits.stated.includes(choice)
  const scale: EquationFact[] =
    traits.kind === 'number'
      ? [{ label: 'Scale', text: scaleText(traits), explanation: GLOSSARY.scale, stated: stated('scale') }]
      : []
  if (terms.length === 0) return scale
  const wished = settings.shapes.some(({ effect }) => effect === columnOf(variable, settings))
  const unit = unitText(equation) ?? (stated('unit') ? 'none' : undefined)
  const facts: (EquationFact | undefined)[] = [
    { label: 'Family', text: familyText(equation), explanation: GLOSSARY.family, stated: stated('family') },
    ...scale,
    {
      label: 'Shapes',
      text: equationShapes(equation),
      explanation: GLOSSARY.shapes,
      stated: !data.linear && wished,
    },
    unit === undefined
      ? undefined
      : { label: 'Unit', text: unit, explanation: GLOSSARY.unit, stated: stated('unit') },
    { label: 'Rows', text: whole(n), explanation: GLOSSARY.n },
    { label: 'Explained', text: percent(explained), explanation: GLOSSARY.explained },
    { label: 'Errors', text: ERROR_LABELS[errors], explanation: GLOSSARY.errors },
    surface && { label: 'Surface', text: surfaceText(surface), explanation: GLOSSARY.surface },
  ]
  return facts.filter((fact) => fact !== undefined)
}

function familyText({ family, limits = {} }: FittedEquation): string {
  const cuts = [limits.lower, limits.upper].flatMap((limit) => (limit === undefined ? [] : plain(limit)))
  return FAMILY_LABELS[family] + (family === 'censored' && cuts.length > 0 ? ` at ${listed(cuts)}` : '')
}

function scaleText({ scale: { kind, offset }, ranked }: Traits): string {
  return ranked ? 'ranks' : SCALE_LABELS[kind] + (offset ? `, offset ${plain(offset)}` : '')
}

/** Four digits at most, without trailing zeros. */
function plain(value: number): string {
  return significant(value).replace(/(\.\d*[1-9])0+$|\.0+$/, '$1')
}

function equationShapes({ terms }: FittedEquation): string {
  const named = (kind: string): string[] => [
    ...new Set(terms.flatMap((term) => (term.kind === kind ? term.of.toSorted(byName).join(' × ') : []))),
  ]
  const curves = named('curve')
  const shapes = [
    ...(curves.length > 0 ? [`${curves.length > 1 ? 'curves' : 'curve'} in ${listed(curves)}`] : []),
    ...named('product'),
  ]
  return shapes.join('; ') || (terms.every(({ kind }) => kind === 'indicator') ? 'by level' : 'straight')
}

function unitText({ unit, serial, others }: FittedEquation): string | undefined {
  if (unit !== undefined) return `an intercept for each ${unit}`
  if (!serial) return undefined
  return `each row follows the last${others.carry ? ` (${fixed(others.carry[0])})` : ''}`
}

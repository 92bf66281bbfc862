import type { DataSummary } from '../../data/prepared.ts'
import type { Fit } from '../../fit/result.ts'
import { active, type Knowledge, outcomesOf } from '../../knowledge/knowledge.ts'
import { markedArcText } from '../../graph/changes.ts'
import type { Arc, MarkedArc } from '../../graph/model.ts'
import { collapseArcs, jointStrength, type VariableArc } from '../../equations/terms.ts'
import { fixed, listed, signed, significant } from '../../text.ts'
import type { Figure, FigureArc, FigureVariable } from './figure.ts'
import { withApart } from './focus.ts'

/** A model and whatever is known of it. Only the arcs are needed. */
export interface DiagramModel {
  /** Over terms, in the order of `fit.arcs`. */
  arcs: readonly (Arc & Partial<MarkedArc>)[]
  fit?: Fit
  data?: DataSummary
  /** Its terms, where there is no fit to name them. */
  variables?: readonly string[]
  /** Says which variables are set, and which are outcomes unless `outcomes` does. */
  knowledge?: Knowledge
  outcomes?: readonly string[]
  tentative?: boolean
  /** The user drew it, so every arc shows the direction that they gave it and no variable is set apart. */
  drawn?: boolean
}

export type Coefficients = 'standardized' | 'raw'

export const COEFFICIENT_NOTES: Record<Coefficients, string> = {
  standardized: 'Coefficients are standardised.',
  raw: 'Signed coefficients are in the data’s units.',
}

type Part = Arc & Partial<MarkedArc> & { estimate: number; standardized: number }

const UNFITTED_STRENGTH = 0.2

/** One box for each variable and one arc for each linked pair, however many terms they have. */
export function figureOf(model: DiagramModel, coefficients: Coefficients = 'standardized'): Figure {
  const parts = model.arcs.map((arc, index): Part => {
    const { estimate = 0, standardized = 0 } = model.fit?.arcs[index] ?? {}
    return { ...arc, estimate, standardized }
  })
  const arcs = collapseArcs(parts, model.data?.terms ?? []).map((arc) => arcOf(arc, model, coefficients))
  const figure = { variables: variablesOf(model), arcs }
  return model.drawn ? figure : withApart(figure)
}

function variablesOf({
  arcs,
  fit,
  data,
  variables,
  knowledge = [],
  outcomes,
}: DiagramModel): FigureVariable[] {
  const sources = new Map(data?.terms.map(({ name, of }) => [name, of]))
  const terms = variables ?? fit?.variances.map(({ variable }) => variable) ?? data?.moments.names ?? []
  const names = [...terms, ...arcs.flatMap(({ from, to }) => [from, to])].flatMap(
    (term) => sources.get(term) ?? term,
  )
  const last = new Set(outcomes ?? outcomesOf(knowledge))
  const set = new Set(active(knowledge, 'exogenous').map(({ variable }) => variable))
  const rSquared = new Map(fit?.variances.map(({ variable, rSquared }) => [variable, rSquared]))
  const levels = new Map(data?.domains?.map((domain) => [domain.variable, domain.levels]))
  return [...new Set(names)].map((name) => ({
    name,
    role: last.has(name) ? 'outcome' : set.has(name) ? 'set' : 'measured',
    level: levels.get(name)?.length === 2 ? levels.get(name)![1] : undefined,
    detail: typeof rSquared.get(name) === 'number' ? `R² ${fixed(rSquared.get(name))}` : undefined,
  }))
}

function arcOf(arc: VariableArc<Part>, model: DiagramModel, coefficients: Coefficients): FigureArc {
  const { from, to, kind, parts } = arc
  const cause = kind === 'cause'
  const undecided = cause && parts.some(({ decided }) => decided === false)
  const mayBeHidden = cause && parts.some((part) => part.mayBeHidden)
  // One doubtful term, such as a square, leaves no doubt of the link itself.
  const faint = parts.every(({ closeCall }) => closeCall)
  const required = parts.some((part) => part.required)
  const size = model.fit && sizeOf(arc, model, coefficients)
  const head = !cause
    ? 'solid'
    : undecided
      ? model.drawn
        ? 'open'
        : 'none'
      : model.tentative
        ? 'open'
        : 'solid'
  const words = [
    markedArcText({ from, to, kind, decided: head !== 'none' }),
    size && (size.tone === 'unsigned' && cause ? `joint strength ${size.label}` : size.label),
    cause && arc.shapes.includes('curve') && 'curved',
    cause && arc.shapes.includes('category') && 'by category',
    arc.interactsWith.length > 0 && `interacts with ${listed(arc.interactsWith)}`,
    undecided ? 'direction undecided' : head === 'open' && 'direction tentative',
    faint && 'a close call',
    mayBeHidden && 'may be a hidden cause',
    required && (parts.some((part) => part.definition) ? 'by definition' : 'required'),
  ]
  return {
    from,
    to,
    kind,
    tone: cause ? (size?.tone ?? 'unsigned') : 'quiet',
    strength: Math.min(1, Math.abs(size?.value ?? UNFITTED_STRENGTH)),
    value: size?.value,
    label: (size?.label ?? '') + (faint ? '?' : ''),
    icons: [...(required ? (['lock'] as const) : []), ...(cause ? arc.shapes.toSorted() : [])],
    head,
    undecided,
    faint,
    mayBeHidden,
    description: words.filter(Boolean).join(', '),
  }
}

function sizeOf(
  arc: VariableArc<Part>,
  { data }: DiagramModel,
  coefficients: Coefficients,
): Pick<FigureArc, 'tone' | 'value' | 'label'> {
  const plain = arc.parts.find(({ from, to }) =>
    [from, to].every((end) => end === arc.from || end === arc.to),
  )
  if (data && arc.shapes.length > 0 && (arc.kind === 'cause' || !plain)) {
    const value = jointStrength(arc, data.moments)
    return { tone: 'unsigned', value, label: fixed(value) }
  }
  const { estimate, standardized } = plain ?? arc.parts[0]
  return {
    tone: standardized < 0 ? 'negative' : 'positive',
    value: standardized,
    label:
      coefficients === 'raw' ? (estimate > 0 ? '+' : '') + significant(estimate, 3) : signed(standardized),
  }
}

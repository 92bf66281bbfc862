/** From a fitted model to what its diagram shows. */
import type { Subject } from '../../analysis/fitted-model.ts'
import type { ArcFit } from '../../fit/result.ts'
import { markedArcText } from '../../graph/changes.ts'
import { type Arc, arcText, type MarkedArc } from '../../graph/model.ts'
import { active, type Knowledge, outcomesOf } from '../../knowledge/knowledge.ts'
import { fixed, listed, signed, significant } from '../../text.ts'
import type { Figure, FigureArc, FigureVariable } from './figure.ts'
import { withApart } from './focus.ts'
import { tagsOf } from './tags.ts'
import { probabilityText, supportText } from '../../graph/probability.ts'
import type { Leader } from '../../search/report.ts'

type DiagramArc = Arc & Partial<MarkedArc>

/**
 * As much of a subject as is known. An arc that `fit` lacks is drawn without a size. A `drawn` model shows every arc in the
 * direction that the user gave it, and sets no variable apart.
 */
export interface DiagramModel
  extends
    Partial<Pick<Subject, 'variables' | 'knowledge' | 'outcomes' | 'links' | 'drawn'>>,
    Pick<Leader, 'data' | 'fit' | 'tentative'> {
  arcs: readonly DiagramArc[]
}

export type Coefficients = 'standardized' | 'raw'

export const COEFFICIENT_NOTES: Record<Coefficients, string> = {
  standardized: 'Coefficients are standardised.',
  raw: 'Signed coefficients are in the data’s units, or on a variable’s tagged scale, such as log.',
}

const UNFITTED_STRENGTH = 0.2

/** One box for each variable and one arc for each linked pair. */
export function figureOf(model: DiagramModel, coefficients: Coefficients = 'standardized'): Figure {
  const fits = new Map(model.fit?.arcs.map((arc) => [arcText(arc), arc]))
  const uncaused = settingsIn([...(model.knowledge ?? []), ...(model.data?.implied ?? [])])
  const arcs = model.arcs.map((arc) => ({
    ...arcOf(arc, fits.get(arcText(arc)), model, coefficients),
    amongSettings: arc.kind === 'correlation' && uncaused.has(arc.from) && uncaused.has(arc.to),
  }))
  const figure = { variables: variablesOf(model), arcs }
  return model.drawn ? figure : withApart(figure)
}

function settingsIn(knowledge: Knowledge): Set<string> {
  return new Set(active(knowledge, 'exogenous').map(({ variable }) => variable))
}

function variablesOf({
  arcs,
  fit,
  data,
  variables,
  knowledge = [],
  outcomes,
}: DiagramModel): FigureVariable[] {
  const listedNames = variables ?? fit?.equations.map(({ variable }) => variable) ?? data?.variables ?? []
  const names = new Set([...listedNames, ...arcs.flatMap(({ from, to }) => [from, to])])
  const last = new Set(outcomes ?? outcomesOf(knowledge))
  const set = settingsIn(knowledge)
  const caused = new Set(arcs.flatMap(({ to, kind }) => (kind === 'cause' ? to : [])))
  const explained = new Map(fit?.equations.map((equation) => [equation.variable, equation.explained]))
  const traits = new Map(data?.traits.map((own) => [own.variable, own]))
  return Array.from(names, (name) => {
    const own = traits.get(name)
    const share = caused.has(name) ? explained.get(name) : undefined
    return {
      name,
      role: last.has(name) ? 'outcome' : set.has(name) ? 'set' : 'measured',
      level: own?.levels?.length === 2 ? own.levels[1] : undefined,
      detail: typeof share === 'number' ? `R² ${fixed(share)}` : undefined,
      tags: own && tagsOf(own, caused.has(name)),
    }
  })
}

function arcOf(
  arc: DiagramArc,
  fit: ArcFit | undefined,
  { drawn, tentative }: DiagramModel,
  coefficients: Coefficients,
): FigureArc {
  const { from, to, kind, closeCall: faint = false, support, required } = arc
  const cause = kind === 'cause'
  const undecided = cause && arc.decided === false
  const mayBeHidden = cause && arc.mayBeHidden === true
  const size = fit && sizeOf(fit, coefficients)
  const shapes = cause && fit ? fit.shapes : []
  const head = undecided ? (drawn ? 'open' : 'none') : cause && tentative ? 'open' : 'solid'
  const words = [
    markedArcText({ from, to, kind, decided: head !== 'none' }),
    size && (size.tone === 'unsigned' && cause ? `joint strength ${size.label}` : size.label),
    shapes.includes('curve') && 'curved',
    shapes.includes('category') && 'by category',
    fit && fit.interactsWith.length > 0 && `interacts with ${listed(fit.interactsWith)}`,
    undecided ? 'direction undecided' : head === 'open' && 'direction tentative',
    undecided && arc.leans && `leans ${arcText(arc)}`,
    support !== undefined && !required && `probability ${probabilityText(support)}`,
    faint && 'a close call',
    mayBeHidden && 'may be a hidden cause',
    required && (arc.definition ? 'by definition' : 'required'),
  ]
  return {
    from,
    to,
    kind,
    tone: cause ? (size?.tone ?? 'unsigned') : 'quiet',
    strength: Math.min(1, Math.abs(size?.value ?? UNFITTED_STRENGTH)),
    value: size?.value,
    label: (size?.label ?? '') + (faint ? supportText(support) || '?' : ''),
    icons: [...(required ? (['lock'] as const) : []), ...shapes.toSorted()],
    head,
    undecided,
    faint,
    mayBeHidden,
    description: words.filter(Boolean).join(', '),
  }
}

function sizeOf(
  { shapes, strength, estimate }: ArcFit,
  coefficients: Coefficients,
): Pick<FigureArc, 'tone' | 'value' | 'label'> {
  if (shapes.length > 0) return { tone: 'unsigned', value: strength, label: fixed(strength) }
  return {
    tone: strength < 0 ? 'negative' : 'positive',
    value: strength,
    label:
      coefficients === 'raw' && estimate !== null
        ? (estimate > 0 ? '+' : '') + significant(estimate, 3)
        : signed(strength),
  }
}

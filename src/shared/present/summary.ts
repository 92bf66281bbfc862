import type { DataSummary } from '../data/prepared.ts'
import type { MarkedArc } from '../graph/model.ts'
import { collapseArcs, jointStrength, type Shape } from '../equations/terms.ts'
import { abridged, counted, fixed, listed, percent, pValue, signed, whole } from '../text.ts'
import type { Effect, Fit } from '../fit/result.ts'

export interface DescribedModel {
  fit: Fit
  /** The marks of `fit.arcs`. Without them, every arc is taken as drawn. */
  arcs?: readonly MarkedArc[]
  data: DataSummary
  outcomes?: readonly string[]
  /** Nothing is set and there are no tiers. */
  tentative?: boolean
  /** The user drew it, and so vouches for its directions. */
  drawn?: boolean
}

/** A variable's total effect on another, over all of its terms. */
export interface Driver {
  variable: string
  /** In standard deviations: signed for a straight line, and the joint strength where there are shapes. */
  strength: number
  shapes: Shape[]
  effects: Effect[]
  /** Some route is made only of arcs that are decided and no close call, and the effect is no range. */
  firm: boolean
}

/** Every variable with a directed path to `target`, strongest first. */
export function driversOf({ fit, arcs, data, drawn }: DescribedModel, target: string): Driver[] {
  const firm = new Set([target])
  const causes = new Map<string, string[]>()
  for (const { from, to, kind, decided, closeCall } of arcs ?? [])
    if (kind === 'cause' && decided && !closeCall) causes.set(to, [...(causes.get(to) ?? []), from])
  for (const variable of firm) for (const cause of causes.get(variable) ?? []) firm.add(cause)
  const totals = fit.effects
    .filter(({ to }) => to === target)
    .map((effect) => ({
      ...effect,
      kind: 'cause' as const,
      standardized: effect.total * effect.standardizer,
    }))
  return collapseArcs(totals, data.terms)
    .map((arc) => ({
      variable: arc.from,
      strength: arc.shapes.length > 0 ? jointStrength(arc, data.moments) : arc.parts[0].standardized,
      shapes: arc.shapes,
      effects: arc.parts,
      firm: drawn || arc.parts.some(({ from, range }) => !range && (!arcs || firm.has(from))),
    }))
    .sort((one, other) => Math.abs(other.strength) - Math.abs(one.strength))
}

export interface Verdict {
  grade: 'good' | 'fair' | 'poor' | 'untested'
  label: string
  text: string
}

const VERDICTS = {
  failed: ['poor', 'Did not converge', 'The fit did not converge, so its numbers are not to be relied on'],
  saturated: [
    'untested',
    'Cannot be tested',
    'Every pair has an arc, so the data cannot contradict this model',
  ],
  untested: ['untested', 'Not tested', 'There is no overall test of this fit'],
  weak: ['fair', 'Not contradicted', 'The data do not contradict the model, but are too few to test it hard'],
  good: ['good', 'Fits well', 'The model fits the data well'],
  fair: ['fair', 'Fits roughly', 'The model fits roughly: it misses a little of what is in the data'],
  poor: ['poor', 'Fits poorly', 'The model fits poorly: it misses something in the data'],
} as const

export function robustRmsea(scaled: number | null, scaling: number): number | null {
  return scaled === null ? null : scaled * Math.sqrt(scaling)
}

/** By the customary cut-offs of the RMSEA. Misfit that the χ² test cannot tell from chance is not held against a model. */
export function fitVerdict({ converged, method, indices }: Fit): Verdict {
  const { df, pvalue, rmsea, rmseaUpper, srmr } = indices
  const verdict = (key: keyof typeof VERDICTS, figures?: string): Verdict => {
    const [grade, label, text] = VERDICTS[key]
    return { grade, label, text: figures ? `${text} (${figures}).` : `${text}.` }
  }
  if (!converged) return verdict('failed')
  if (df === 0) return verdict('saturated')
  if (rmsea === null || pvalue === null)
    return verdict('untested', srmr === null ? '' : `SRMR ${fixed(srmr, 3)}`)
  // Scaling the χ² shrinks the RMSEA though the misfit is no smaller, so a rejected model is judged with that undone.
  const scaling = pvalue < 0.05 ? method?.scaling : undefined
  const misfit = robustRmsea(rmsea, scaling ?? 1)!
  const figures = `${scaling ? 'robust ' : ''}RMSEA ${fixed(misfit, 3)}, χ² test p ${pvalue < 0.001 ? '' : '= '}${pValue(pvalue)}`
  if (pvalue >= 0.05) return verdict((rmseaUpper ?? 0) > 0.15 ? 'weak' : 'good', figures)
  return verdict(misfit < 0.05 ? 'good' : misfit <= 0.1 ? 'fair' : 'poor', figures)
}

/** The rows used, and how. */
export function rowsText({ n, method }: Fit): string {
  const notes = [
    method?.incomplete && 'including those with missing values',
    method?.clusters && `counted as ${whole(method.clusters)} independent units`,
    method?.errors === 'robust' && 'with robust errors',
    method?.errors === 'approximate' && 'with approximate errors',
    method?.estimator === 'cohen1993' && 'by the 1993 estimator',
  ]
  return [counted(n, 'row'), ...notes.filter(Boolean)].join(', ')
}

const NAMED = 3

/** What a model says, in a few plain sentences. Nothing undecided or close is stated as a finding. */
export function modelSummary(described: DescribedModel): string[] {
  const { fit } = described
  if (!fit.converged) return [fitVerdict(fit).text]
  return [...findings(described), ...doubts(described), fitVerdict(fit).text]
}

/** What drives each outcome; without outcomes, the strongest links. */
export function findings(described: DescribedModel): string[] {
  const { fit, data, outcomes = [], tentative } = described
  const present = new Set(fit.variances.map(({ variable }) => variable))
  const targets = outcomes.filter((outcome) => present.has(outcome))
  if (targets.length > 0)
    return targets.slice(0, NAMED).flatMap((outcome) => outcomeFindings(described, outcome))
  const links = collapseArcs(
    fit.arcs
      .map((arc, index) => ({ ...described.arcs?.[index], ...arc }))
      .filter(({ definition }) => !definition),
    data.terms,
  )
    .map((arc) => ({
      ...arc,
      size: arc.shapes.length > 0 ? jointStrength(arc, data.moments) : arc.parts[0].standardized,
    }))
    .sort((one, other) => Math.abs(other.size) - Math.abs(one.size))
    .slice(0, NAMED)
    .map(
      ({ from, to, size, shapes, parts }) =>
        `${from} with ${to} (${shapes.length > 0 ? fixed(size) : signed(size)}${parts.every(({ closeCall }) => closeCall) ? ', a close call' : ''})`,
    )
  if (links.length === 0) return ['The model has no arcs: no link was found among these variables.']
  const lead = links.length > 1 ? 'The strongest links are' : 'The one link is'
  return [`${lead} ${listed(links)}${tentative ? '' : ', in standard deviations'}.`]
}

function outcomeFindings(described: DescribedModel, outcome: string): string[] {
  const defining = collapseArcs(described.arcs ?? [], described.data.terms)
    .filter(
      ({ to, kind, parts }) =>
        to === outcome && kind === 'cause' && parts.some(({ definition }) => definition),
    )
    .map(({ from }) => from)
  const drivers = driversOf(described, outcome).filter(({ variable }) => !defining.includes(variable))
  if (drivers.length + defining.length === 0) return [`No effect on ${outcome} was found.`]
  const rSquared = described.fit.variances.find(({ variable }) => variable === outcome)?.rSquared
  const firm = drivers.filter((driver) => driver.firm && isClear(driver))
  const unsure = drivers.filter((driver) => !firm.includes(driver)).map(({ variable }) => variable)
  const sentences = [
    defining.length > 0
      ? `${outcome} follows from ${abridged(defining)} by definition.`
      : `The model explains ${percent(rSquared)} of the variance in ${outcome}.`,
  ]
  if (firm.length > 0) {
    const verb = described.tentative && !described.drawn ? 'appears to depend' : 'depends'
    const named = firm.slice(0, NAMED)
    // "Most" would be untrue where an unsettled effect is stronger than those named.
    const strongest = named.every((driver, place) => driver === drivers[place])
    const [most, others] =
      firm.length <= NAMED ? ['', ''] : strongest ? [' most', ''] : ['', ', among others']
    sentences.push(
      `${described.drawn ? 'As drawn, it' : 'It'} ${verb}${most} on ${driversText(named, described.data)}${others}.`,
    )
  }
  if (unsure.length > 0)
    sentences.push(
      `${abridged(unsure)} may ${firm.length > 0 ? 'also ' : ''}affect it, but the data do not settle that.`,
    )
  return sentences
}

/** Some term's total effect is more than two standard errors from zero, or there are no errors to judge by. */
function isClear({ effects }: Driver): boolean {
  return effects.some(({ total, totalSe }) => Math.abs(total) > 2 * (totalSe ?? 0))
}

const SHAPE_TEXT: Record<Shape, string> = {
  curve: 'along a curve',
  interaction: 'in an interaction',
  category: 'by level',
}

/** How the drivers act is said once if it is the same for all. */
function driversText(drivers: Driver[], { domains }: DataSummary): string {
  const names = drivers.map(({ variable, shapes }) => {
    const levels = domains?.find((domain) => domain.variable === variable)?.levels
    return levels?.length === 2 && shapes.length === 0 ? `${variable}=${levels[1]}` : variable
  })
  const ways = drivers.map(wayText)
  return drivers.length > 1 && new Set(ways).size === 1
    ? `${listed(names)} (each ${ways[0]})`
    : listed(names.map((name, index) => `${name} (${ways[index]})`))
}

function wayText({ strength, shapes, effects }: Driver): string {
  const slope = strength > 0 ? 'raises it' : 'lowers it'
  const how = shapes.length > 0 ? listed(shapes.toSorted().map((shape) => SHAPE_TEXT[shape])) : slope
  return effects.every(({ direct }) => direct === 0) ? `${how} indirectly` : how
}

/** What the data leave open. */
export function doubts({ arcs = [], data, tentative, drawn }: DescribedModel): string[] {
  const links = collapseArcs(arcs, data.terms)
  const exogenous = (variable: string): boolean =>
    !links.some(({ kind, to }) => kind === 'cause' && to === variable)
  const pairs = (test: (arc: MarkedArc) => boolean, among = links): string[] =>
    among.filter(({ parts }) => parts.some(test)).map(({ from, to }) => `${from} – ${to}`)
  const undecided = pairs(({ kind, decided }) => kind === 'cause' && !decided)
  const close = pairs(({ closeCall, decided, kind }) => closeCall && (decided || kind !== 'cause'))
  const hidden = links.filter(
    ({ kind, from, to, parts }) =>
      kind === 'correlation' && !parts[0].definition && !(exogenous(from) && exogenous(to)),
  )
  return [
    ...hidden.slice(0, NAMED).map(({ from, to }) => `Something unmeasured may drive both ${from} and ${to}.`),
    hidden.length > NAMED && `The same holds for ${counted(hidden.length - NAMED, 'more pair')}.`,
    undecided.length > 0 && `The data cannot tell the direction of ${abridged(undecided)}.`,
    close.length > 0 && `${close.length > 1 ? 'Close calls' : 'A close call'}: ${abridged(close)}.`,
    tentative &&
      !drawn &&
      'No variable is marked as set and there are no tiers, so every direction is tentative.',
  ].filter((sentence) => typeof sentence === 'string')
}

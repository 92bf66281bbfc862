import type { Subject } from '../../analysis/fitted-model.ts'
import type { FamilyName } from '../../data/traits.ts'
import { scaleName } from '../../data/scales.ts'
import type { Coefficient, FittedEquation } from '../../fit/result.ts'
import { marksText } from '../../graph/changes.ts'
import { type Arc, arcText, type MarkedArc, pairKey } from '../../graph/model.ts'
import { abridged, pValue } from '../../text.ts'
import { amongSettings } from '../drivers.ts'
import { GLOSSARY } from '../glossary.ts'
import { BLANK, cell, type Columns, decimals, headerOf, measure, type ModelTable, remarks } from './table.ts'

export const COEFFICIENT_COLUMNS: Columns = [
  ['From'],
  ['Arc'],
  ['To'],
  ['Estimate', GLOSSARY.estimate],
  ['SE', GLOSSARY.se],
  ['2.5%', GLOSSARY.interval],
  ['97.5%', GLOSSARY.interval],
  ['p', GLOSSARY.p],
  ['Standardised', GLOSSARY.standardized],
  ['Remarks'],
]

/** A coefficient with the arcs between variables that it is part of: two or three for a product. */
export interface PlacedCoefficient<Row = Coefficient> {
  coefficient: Row
  /** The variables of `from`, and those of `to`. */
  ends: [string[], string[]]
  /** Empty for a covariance that holds by construction, such as that of two levels of one category. */
  arcs: MarkedArc[]
}

/** Finds each coefficient's arcs. The covariances of products have none: they say nothing of one pair. */
export function placeCoefficients<Row extends Arc & Pick<Coefficient, 'of'>>(
  { arcs, fit, written }: Pick<Subject, 'arcs' | 'fit' | 'written'>,
  coefficients: readonly Row[],
): PlacedCoefficient<Row>[] {
  const byPair = new Map(arcs.map((arc) => [pairKey(arc.from, arc.to), arc]))
  const terms = [...fit.equations.flatMap((equation) => equation.terms), ...(written?.terms ?? [])]
  const sources = new Map(terms.map(({ name, of }) => [name, of]))
  const variables = new Set(fit.equations.map(({ variable }) => variable))
  return coefficients.map((coefficient) => {
    const { from, to, kind, of = [] } = coefficient
    // The indicators of a category that causes nothing are in no equation, but their covariances name both variables.
    const [causes, effects] = [from, to].map((name, end) =>
      variables.has(name) ? [name] : (sources.get(name) ?? [of[end] ?? of[0] ?? name]),
    )
    const ofProduct = kind === 'correlation' && causes.length + effects.length > 2
    const found = ofProduct ? [] : causes.flatMap((cause) => byPair.get(pairKey(cause, effects[0])) ?? [])
    return { coefficient, ends: [causes, effects], arcs: found.filter((arc) => arc.kind === kind) }
  })
}

/** "plan=B → y". */
export function coefficientText(coefficient: Arc & Pick<Coefficient, 'level'>): string {
  return arcText({ ...coefficient, to: effectName(coefficient) })
}

/** "y", or "plan=B" for one level of a category that is affected. */
export function effectName({ to, level }: Pick<Coefficient, 'to' | 'level'>): string {
  return level === undefined ? to : `${to}=${level}`
}

/** One row for each term of each equation, then the covariances, and last of all the arcs among settings. */
export function coefficientsTable(
  subject: Pick<Subject, 'arcs' | 'fit' | 'written' | 'data' | 'knowledge' | 'drawn'>,
  only: (arc: Arc) => boolean = () => true,
): ModelTable {
  const { fit, drawn } = subject
  const byDesign = amongSettings(subject)
  const place = (arc: Arc): number => (byDesign(arc) ? 2 : arc.kind === 'correlation' ? 1 : 0)
  const shown = placeCoefficients(subject, fit.coefficients)
    .flatMap(({ coefficient, arcs }) => {
      const arc = arcs.find(only)
      return arc ? [{ coefficient, arc }] : []
    })
    .sort((one, other) => place(one.arc) - place(other.arc))
  const rows = shown.map(({ coefficient, arc }) => {
    const { from, kind, estimate, se, lower, upper, p, standardized, aliased } = coefficient
    const figures = [
      measure(estimate, 4),
      ...[se, lower, upper].map((value) => measure(value)),
      cell(p, pValue),
      decimals(standardized, 3),
    ]
    return [
      from,
      kind === 'correlation' ? '↔' : arc.decided || drawn ? '→' : '—',
      effectName(coefficient),
      ...(aliased ? figures.map(() => BLANK) : figures),
      remarks(aliased && 'the rows cannot estimate it', byDesign(arc) && 'among settings', marksText(arc)),
    ]
  })
  const affected = new Set(shown.flatMap(({ arc }) => (arc.kind === 'cause' ? arc.to : [])))
  const byT = new Set(shown.flatMap(({ coefficient: { to, df } }) => (df === undefined ? [] : to)))
  const some = byT.size < affected.size ? ` of ${abridged([...byT])}` : ''
  return {
    title: 'Coefficients',
    ...headerOf(COEFFICIENT_COLUMNS),
    rows,
    about: shown.map(({ arc: { from, to, kind } }) => ({ from, to, kind })),
    lead: { title: 'Arc', columns: 3, joiner: ' ' },
    notes: [
      ...scaleNotes(fit.equations.filter(({ variable }) => affected.has(variable))),
      ...(byT.size > 0 ? [`The intervals and p-values${some} are those of t tests.`] : []),
    ],
  }
}

const LINKS: Partial<Record<FamilyName, string>> = {
  logistic: 'the log odds of',
  ordinal: 'the log odds of a higher',
  multinomial: 'the log odds, against the first level, of',
  'negative-binomial': 'the logarithm of the mean of',
}

/** What the estimates are changes in, where that is not the variable itself. */
function scaleNotes(equations: readonly FittedEquation[]): string[] {
  const scaled = equations.flatMap(({ variable, family, scale }) =>
    !LINKS[family] && scale.kind !== 'identity' ? scaleName(scale, variable) : [],
  )
  const linked = Object.entries(LINKS).flatMap(([family, link]) => {
    const names = equations.flatMap((equation) => (equation.family === family ? equation.variable : []))
    return names.length > 0 ? `${link} ${abridged(names)}` : []
  })
  const all = [...(scaled.length > 0 ? [abridged(scaled)] : []), ...linked]
  return all.length > 0 ? [`Estimates are changes in ${all.join('; in ')}.`] : []
}

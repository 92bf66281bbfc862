import type { Subject } from '../../analysis/fitted-model.ts'
import { traitsOf } from '../../data/prepared.ts'
import { listed, percent } from '../../text.ts'
import { type EquationFact, equationFacts } from '../equation-text.ts'
import { termsOf } from '../formats/written.ts'
import { GLOSSARY } from '../glossary.ts'
import {
  BLANK,
  cell,
  type Columns,
  count,
  decimals,
  headerOf,
  measure,
  type ModelTable,
  remarks,
} from './table.ts'

export const EQUATION_COLUMNS: Columns = [
  ['Variable'],
  ['Family', GLOSSARY.family],
  ['Scale', GLOSSARY.scale],
  ['Shapes', GLOSSARY.shapes],
  ['Unit', GLOSSARY.unit],
  ['Rows', GLOSSARY.n],
  ['Explained', GLOSSARY.explained],
  ['Errors', GLOSSARY.errors],
  ['Remarks'],
]

export const EXPLAINED_COLUMNS: Columns = [
  ['Variable'],
  ['R²', GLOSSARY.explained],
  ['Residual variance', GLOSSARY.residualVariance],
  ['SE', GLOSSARY.se],
]

export const TERM_COLUMNS: Columns = [['Term'], ['Formula']]

/** Each variable that has causes, and then each other one that is not taken as it is. */
export function equationsTable(subject: Pick<Subject, 'fit' | 'data' | 'settings'>): ModelTable {
  const { fit, data } = subject
  const scaled = (variable: string): boolean => {
    const { scale, ranked = false } = traitsOf(data, variable)
    return ranked || scale.kind !== 'identity'
  }
  const equations = [
    ...fit.equations.filter(({ terms }) => terms.length > 0),
    ...fit.equations.filter(({ variable, terms }) => terms.length === 0 && scaled(variable)),
  ]
  const rows = equations.map(({ variable, terms, n, explained, surface }) => {
    const facts = equationFacts(subject, variable)
    const text = (label: EquationFact['label']): string =>
      facts.find((fact) => fact.label === label)?.text ?? ''
    const stated = facts.flatMap(({ label, stated: own }) => (own ? label.toLowerCase() : []))
    const caused = terms.length > 0
    return [
      variable,
      ...(['Family', 'Scale', 'Shapes', 'Unit'] as const).map(text),
      ...(caused ? [count(n), cell(explained, percent)] : [BLANK, BLANK]),
      text('Errors'),
      remarks(
        !caused && 'no causes',
        stated.length > 0 && `${listed(stated)} as you stated`,
        surface?.passes === false && text('Surface'),
      ),
    ]
  })
  return {
    title: 'Equations',
    ...headerOf(EQUATION_COLUMNS),
    rows,
    about: equations.map(({ variable }) => variable),
    notes: [],
  }
}

/** The variables that have causes, or with `all` every one. */
export function explainedTable({ fit }: Pick<Subject, 'fit'>, all: boolean = false): ModelTable {
  const equations = fit.equations.filter(({ terms, variance }) => terms.length > 0 || (all && variance))
  return {
    title: 'Variance explained',
    ...headerOf(EXPLAINED_COLUMNS),
    rows: equations.map(({ variable, explained, variance }) => [
      variable,
      decimals(explained, 3),
      ...(variance ? [measure(variance.estimate, 4), measure(variance.se)] : [BLANK, BLANK]),
    ]),
    about: equations.map(({ variable }) => variable),
    notes: [],
  }
}

/** The terms that are not simply columns of the file. */
export function termsTable(subject: Pick<Subject, 'fit' | 'data' | 'variables' | 'written'>): ModelTable {
  const rows = termsOf(subject).flatMap(({ name, formula }) => (formula ? [[name, formula]] : []))
  return { title: 'Terms and their formulas', ...headerOf(TERM_COLUMNS), rows, notes: [] }
}

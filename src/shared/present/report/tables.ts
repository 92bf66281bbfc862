import { ROLE_LABELS } from '../../data/roles/roles.ts'
import type { Cell, ResultTable } from '../formats/table.ts'
import { arcChanges, marksText } from '../../graph/changes.ts'
import { arcsOfNote, collapseArcs } from '../../equations/terms.ts'
import { abridged, fixed, pValue, signed, significant, whole } from '../../text.ts'
import type { Details, Subject } from './subject.ts'

const EFFECTS = ['Of', 'On', 'Direct', 'Indirect', 'Indirect SE', 'Total', 'Total SE', 'Standardised']

export const TABLE_HEADERS = {
  coefficients: ['From', 'Arc', 'To', 'Estimate', 'SE', '2.5%', '97.5%', 'p', 'Standardised', 'Remarks'],
  effects: EFFECTS,
  rangedEffects: [...EFFECTS, 'Least', 'Greatest'],
  fit: ['Measure', 'Value'],
  explained: ['Variable', 'R²', 'Residual variance', 'SE'],
  ranking: ['Model', 'Score', 'Gap', 'Arcs', 'RMSEA', 'Against model 1'],
  correlations: ['Variable', 'With', 'Predicted', 'Actual', 'Error'],
  columns: ['Column', 'Kind', 'Role', 'Missing', 'Mean', 'SD'],
  terms: ['Term', 'Formula'],
}

const MOST_CHANGES = 3

type Figure = number | null | undefined

function cell(value: Figure, print: (value: Figure) => string): Cell {
  return { value: typeof value === 'number' && Number.isFinite(value) ? value : null, text: print(value) }
}

const measure = (value: Figure): Cell => cell(value, (own) => significant(own, 3))
const decimals = (value: Figure, places: number = 2): Cell => cell(value, (own) => fixed(own, places))
const count = (value: number): Cell => cell(value, () => whole(value))

/** Correlations of curve and product terms hold by construction, and are left to the model files. */
function arcsTable({ fit, arcs, data, drawn }: Subject): ResultTable {
  const kinds = new Map(data.terms.map(({ name, kind }) => [name, kind]))
  const between = new Set(arcsOfNote(fit.arcs, data.terms))
  const isBase = (name: string): boolean => ['plain', 'indicator'].includes(kinds.get(name) ?? 'plain')
  const rows = fit.arcs
    .map((arc, index) => ({ ...arc, marks: arcs[index], shown: between.has(arc) }))
    .filter(({ kind, from, to, shown }) => kind === 'cause' || (shown && isBase(from) && isBase(to)))
    .sort((one, other) => Number(other.kind === 'cause') - Number(one.kind === 'cause'))
    .map(({ from, to, kind, estimate, se, lower, upper, p, standardized, marks }) => [
      from,
      kind === 'correlation' ? '↔' : marks.decided || drawn ? '→' : '—',
      to,
      ...[estimate, se, lower, upper].map(measure),
      cell(p, pValue),
      decimals(standardized),
      marksText(marks),
    ])
  return { title: 'Coefficients', header: TABLE_HEADERS.coefficients, rows }
}

/** An effect that depends on an undecided arc is given only as its range. */
function effectsTable({ fit }: Subject): ResultTable {
  const ranged = fit.effects.some(({ range }) => range)
  const rows = fit.effects.map(
    ({ from, to, direct, indirect, indirectSe, total, totalSe, standardizer, range }) => [
      from,
      to,
      ...[direct, indirect, indirect === 0 ? null : indirectSe, total, totalSe].map((value) =>
        measure(range ? null : value),
      ),
      decimals(range ? null : total * standardizer),
      ...(ranged ? [measure(range?.[0]), measure(range?.[1])] : []),
    ],
  )
  return { title: 'Effects', header: ranged ? TABLE_HEADERS.rangedEffects : TABLE_HEADERS.effects, rows }
}

function fitTable({ fit: { n, indices } }: Subject): ResultTable {
  const { chisq, df, pvalue, cfi, tli, rmsea, rmseaLower, rmseaUpper, srmr, logl, aic, bic } = indices
  const shares = {
    CFI: cfi,
    TLI: tli,
    RMSEA: rmsea,
    'RMSEA 5%': rmseaLower,
    'RMSEA 95%': rmseaUpper,
    SRMR: srmr,
  }
  const rows: Cell[][] = [
    ['Rows', count(n)],
    ['χ²', decimals(chisq)],
    ['Degrees of freedom', count(df)],
    ['p', cell(pvalue, pValue)],
    ...Object.entries(shares).map(([name, value]) => [name, decimals(value, 3)]),
    ...Object.entries({ 'Log-likelihood': logl, AIC: aic, BIC: bic }).map(([name, value]) => [
      name,
      decimals(value, 1),
    ]),
  ]
  return { title: 'Fit', header: TABLE_HEADERS.fit, rows }
}

function explainedTable({ fit }: Subject): ResultTable {
  const rows = fit.variances
    .filter(({ rSquared }) => rSquared !== null)
    .map(({ variable, rSquared, estimate, se }) => [
      variable,
      decimals(rSquared, 3),
      measure(estimate),
      measure(se),
    ])
  return { title: 'Variance explained', header: TABLE_HEADERS.explained, rows }
}

function rankingTable({ search, data, arcs, fit, score }: Subject): ResultTable {
  const models = search?.result.models ?? [{ arcs, fit, score }]
  const rows = models.map((model, index) => [
    count(index + 1),
    decimals(model.score, 1),
    cell(model.score - models[0].score, (gap) => signed(gap, 1)),
    count(collapseArcs(model.arcs, data.terms).length),
    decimals(model.fit.indices.rmsea, 3),
    abridged(arcChanges(models[0].arcs, model.arcs, data.terms), MOST_CHANGES),
  ])
  return {
    title: 'Ranked models',
    header: TABLE_HEADERS.ranking,
    rows,
  }
}

function columnsTable(_: Subject, { columns }: Details): ResultTable {
  const rows = columns.map(({ name, kind, levelCount, role, exogenous, used, reason, missing, mean, sd }) => [
    name,
    levelCount === undefined ? kind : `${levelCount} ${kind === 'ordered' ? 'ordered ' : ''}levels`,
    used
      ? role === 'set' || exogenous
        ? 'Set'
        : role === 'measured'
          ? 'Measured'
          : ROLE_LABELS[role]
      : `Left out. ${reason}`,
    count(missing),
    measure(mean),
    measure(sd),
  ])
  return { title: 'Columns', header: TABLE_HEADERS.columns, rows }
}

function termsTable({ data, model }: Subject): ResultTable {
  const present = new Set(model.variables)
  const rows = data.terms.flatMap(({ name, formula }) =>
    formula && present.has(name) ? [[name, formula]] : [],
  )
  return { title: 'Terms and their formulas', header: TABLE_HEADERS.terms, rows }
}

function correlationsTable(
  _: Subject,
  { correlations: { variables, predicted, actual } }: Details,
): ResultTable {
  const rows = variables.flatMap((one, i) =>
    variables
      .slice(0, i)
      .map((other, j) => [
        other,
        one,
        ...[predicted[i][j], actual[i][j], actual[i][j] - predicted[i][j]].map((value) => decimals(value, 3)),
      ]),
  )
  return {
    title: 'Predicted and actual correlations',
    header: TABLE_HEADERS.correlations,
    rows,
  }
}

/** Every table that can be exported, by its name on the command line. */
export const TABLES = {
  coefficients: arcsTable,
  effects: effectsTable,
  fit: fitTable,
  explained: explainedTable,
  ranking: rankingTable,
  correlations: correlationsTable,
  columns: columnsTable,
  terms: termsTable,
} satisfies Record<string, (subject: Subject, details: Details) => ResultTable>

export type TableName = keyof typeof TABLES

import { type FigureArc, isDirected } from '../diagram/figure.ts'
import { type Coefficients, figureOf } from '../diagram/model-figure.ts'
import { GLOSSARY } from '../glossary.ts'
import type { FitIndices } from '../../fit/result.ts'
import { type Driver, driversOf } from '../drivers.ts'
import type { Cell, ResultTable } from '../formats/table.ts'
import { outcomesOf } from '../../knowledge/knowledge.ts'
import { markedArcText } from '../../graph/changes.ts'
import type { Arc } from '../../graph/model.ts'
import { fixed, pValue, signed, significant, whole } from '../../text.ts'
import { weightText } from '../../analysis/compare/weights.ts'
import type { Subject } from '../../analysis/fitted-model.ts'
import type { Comparison } from '../../analysis/compare/comparison.ts'
import type { CrossValidation } from '../../analysis/compare/cross-validation.ts'
import { arcsByPair, claimOf, isDisputed } from './figures.ts'

export interface TableRow {
  label: string
  explanation?: string
  /** One for each model. */
  cells: string[]
  /** The arc that the row is about. */
  arc?: Arc
  /** The models differ in it by more than a number. */
  differs?: boolean
}

export interface TableSection {
  title: string
  explanation?: string
  rows: TableRow[]
  /** Rows left out for length. */
  more: number
}

const ROW_LIMIT = 60
const NONE = '–'

/** Fit, coefficients and effects, with one column for each model. `held` covers the comparable models, in order. */
export function comparisonTable(
  comparison: Comparison,
  coefficients: Coefficients,
  held?: CrossValidation,
  limit: number = ROW_LIMIT,
): TableSection[] {
  const { models } = comparison
  const units = coefficients === 'raw' ? 'raw' : 'standardised'
  const sections: [string, TableRow[], string?][] = [
    ['Fit', fitRows(comparison)],
    ['Cross-validated fit', held ? heldOutRows(comparison, held) : []],
    [
      `Coefficients, ${units}`,
      arcRows(models, coefficients),
      GLOSSARY[coefficients === 'raw' ? 'estimate' : 'standardized'],
    ],
    ['Variance explained', explainedRows(models), GLOSSARY.explained],
    [`Effects, ${units}`, effectRows(models, coefficients)],
  ]
  return sections
    .filter(([, rows]) => rows.length > 0)
    .map(([title, rows, explanation]) => ({
      title,
      explanation,
      rows: rows.slice(0, limit),
      more: Math.max(0, rows.length - limit),
    }))
}

/** The same for export, with its figures as numbers to the digits shown. */
export function exportedTable({ models }: Comparison, sections: readonly TableSection[]): ResultTable {
  const cellOf = (text: string): Cell => {
    const value = Number(text.replace('−', '-').replaceAll(',', ''))
    return text === NONE ? { value: null, text } : Number.isFinite(value) ? { value, text } : text
  }
  return {
    title: 'Comparison',
    header: ['Section', 'Figure', ...models.map(({ name }) => name)],
    rows: sections.flatMap(({ title, rows }) =>
      rows.map(({ label, cells }) => [title, label, ...cells.map(cellOf)]),
    ),
  }
}

function fitRows({ models, scores, weights }: Comparison): TableRow[] {
  const index = (
    label: string,
    key: keyof FitIndices & keyof typeof GLOSSARY,
    format: (value: number | null) => string,
  ): TableRow => ({
    label,
    explanation: GLOSSARY[key],
    cells: models.map(({ fit }) => format(fit.indices[key])),
  })
  const tests = new Set(models.map(({ fit }) => (fit.indices.shipley ? 'Fisher’s C' : 'χ²')))
  const ofCovariances = (['rmsea', 'cfi', 'tli', 'srmr'] as const).map((key) =>
    index(key.toUpperCase(), key, (value) => fixed(value, 3)),
  )
  const best = Math.min(...scores.map((score) => score ?? Infinity))
  return [
    { label: 'Score', explanation: GLOSSARY.score, cells: scores.map((score) => fixed(score, 1)) },
    {
      label: 'Above the best',
      explanation: 'The gap from the lowest of these scores. Under 6 is slight.',
      cells: scores.map((score) => signed(score === null ? null : score - best, 1)),
    },
    {
      label: 'Score weight',
      explanation:
        'Each model’s share of the belief, if one of these is right: exp(−score / 2), scaled to add up to 1.',
      cells: weights.map(weightText),
    },
    { label: 'Rows', explanation: GLOSSARY.n, cells: models.map(({ fit }) => whole(fit.n)) },
    {
      ...index([...tests].join(' or '), 'chisq', fixed),
      ...(!tests.has('χ²') && { explanation: GLOSSARY.fisherC }),
    },
    index('df', 'df', (value) => fixed(value, 0)),
    index('p', 'pvalue', pValue),
    ...(tests.has('χ²') ? ofCovariances : []),
    index('AIC', 'aic', (value) => fixed(value, 1)),
    index('BIC', 'bic', (value) => fixed(value, 1)),
  ]
}

function heldOutRows({ comparable }: Comparison, held: CrossValidation): TableRow[] {
  const waiting = [...held.models]
  const fits = comparable.map((included) => (included ? waiting.shift() : undefined))
  return [
    {
      label: 'Log-likelihood per row',
      explanation: 'How probable rows are that the fit never saw. Higher is better.',
      cells: fits.map((fit) => fixed(fit?.logl, 3)),
    },
    {
      label: 'Behind the best',
      explanation:
        'The gap in that figure, ± its standard error over the folds. A gap under two of those may be chance.',
      cells: fits.map((fit) =>
        !fit ? NONE : fit.behind < 1e-7 ? 'best' : `${fixed(fit.behind, 3)} ±${fixed(fit.behindSe, 3)}`,
      ),
    },
    ...held.models[0].rSquared.map(({ variable }, at) => ({
      label: `R² of ${variable}`,
      explanation:
        'The share of its variance that its direct causes predict, in rows that the fit never saw.',
      cells: fits.map((fit) => fixed(fit?.rSquared[at].value, 3)),
    })),
  ]
}

/** Pairs on which the models differ come first. A cell says so where its arc is not the row's. */
function arcRows(models: readonly Subject[], coefficients: Coefficients): TableRow[] {
  const rows = [...arcsByPair(models.map((each) => figureOf(each, coefficients))).values()].map((arcs) => {
    const lead = arcs.find((arc) => arc !== undefined)!
    const form = (arc: FigureArc): string => {
      if (claimOf(arc) === claimOf(lead)) return ''
      return arc.kind === 'correlation'
        ? '↔ '
        : !isDirected(arc)
          ? '— '
          : arc.from === lead.from
            ? '→ '
            : '← '
    }
    return {
      label: markedArcText({ ...lead, decided: isDirected(lead) }),
      arc: { from: lead.from, to: lead.to, kind: lead.kind },
      cells: arcs.map((arc) =>
        arc ? form(arc) + arc.label + (arc.tone === 'unsigned' ? ' joint' : '') : NONE,
      ),
      differs: isDisputed(arcs),
    }
  })
  return rows.sort((a, b) => Number(b.differs) - Number(a.differs))
}

function explainedRows(models: readonly Subject[]): TableRow[] {
  const shares = models.map(
    ({ fit }) =>
      new Map(
        fit.equations.flatMap(({ variable, explained }) =>
          explained === null ? [] : [[variable, explained]],
        ),
      ),
  )
  const caused = new Set(shares.flatMap((each) => [...each.keys()]))
  return [...new Set([...outcomesIn(models), ...caused])]
    .filter((variable) => caused.has(variable))
    .map((variable) => ({
      label: `R² of ${variable}`,
      cells: shares.map((each) => fixed(each.get(variable))),
    }))
}

/** On the outcomes, or without any on every variable. Each indirect effect has its own row, named for its two ends. */
function effectRows(models: readonly Subject[], coefficients: Coefficients): TableRow[] {
  const outcomes = outcomesIn(models)
  const targets =
    outcomes.length > 0
      ? outcomes
      : [...new Set(models.flatMap(({ fit }) => fit.effects.map(({ to }) => to)))]
  return targets.flatMap((target) => {
    const drivers = models.map(
      (each) => new Map(driversOf(each, target).map((driver) => [driver.from, driver])),
    )
    return [...new Set(drivers.flatMap((each) => [...each.keys()]))].flatMap((variable) => {
      const found = drivers.map((each) => each.get(variable))
      const row = (part: 'total' | 'indirect'): TableRow => ({
        label: `${variable} on ${target}, ${part}`,
        explanation: GLOSSARY[part],
        cells: found.map((driver) => (driver ? effectText(driver, part, coefficients) : NONE)),
      })
      const mediated = found.some((driver) => driver?.shapes.length === 0 && driver.indirect !== 0)
      return mediated ? [row('total'), row('indirect')] : [row('total')]
    })
  })
}

function effectText(effect: Driver, part: 'total' | 'indirect', coefficients: Coefficients): string {
  if (effect.shapes.length > 0) return part === 'total' ? `${fixed(effect.strength)} joint` : NONE
  const text = (value: number): string =>
    coefficients === 'raw' ? significant(value, 3) : signed(value * effect.standardizer)
  if (!effect.range) return text(effect[part])
  return part === 'total' ? effect.range.map(text).join(' to ') : 'undecided'
}

export function outcomesIn(models: readonly Pick<Subject, 'knowledge'>[]): string[] {
  return outcomesOf(models.flatMap(({ knowledge }) => knowledge))
}

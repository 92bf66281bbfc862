import type { DataSummary } from '#shared/data/prepared.ts'
import type { Fit } from '#shared/fit/result.ts'
import { type DescribedModel, driversOf, modelSummary, rowsText } from '#shared/present/summary.ts'
import { termsJson } from '#shared/present/formats/written.ts'
import { markedArcText, marksText } from '#shared/graph/changes.ts'
import type { MarkedArc } from '#shared/graph/model.ts'
import { arcsOfNote } from '#shared/equations/terms.ts'
import type { RunResult } from '#shared/analysis/run.ts'
import { counted, fixed, interval, listed, pValue, significant } from '#shared/text.ts'
import { textTable } from './terminal.ts'

/** A fitted model. A `RankedModel` is one; a model that the user gave may have no marks. */
export interface PrintedModel {
  fit: Fit
  /** In the order of `fit.arcs`. */
  arcs?: readonly MarkedArc[]
  score?: number
  evaluation?: number
}

/** One entry of `models` in the JSON of `search`, `fit` and `export`. */
export function modelJson({ fit, arcs, score, evaluation }: PrintedModel, { terms }: DataSummary): object {
  const sources = new Map(terms.flatMap(({ name, kind, of }) => (kind === 'plain' ? [] : [[name, of]])))
  return {
    score: Number.isFinite(score) ? score : null,
    evaluation,
    converged: fit.converged,
    arcs: fit.arcs.map((arc, index) => ({
      ...arc,
      decided: true,
      support: 1,
      ...arcs?.[index],
      of: sources.get(arc.from) ?? sources.get(arc.to),
    })),
    rSquared: Object.fromEntries(
      fit.variances.flatMap(({ variable, rSquared }) => (rSquared === null ? [] : [[variable, rSquared]])),
    ),
    variances: fit.variances,
    fit: fit.indices,
    method: fit.method,
    effects: fit.effects.map(({ standardizer, ...effect }) => ({
      ...effect,
      standardized: {
        direct: effect.direct * standardizer,
        indirect: effect.indirect * standardizer,
        total: effect.total * standardizer,
      },
    })),
    warnings: fit.warnings,
  }
}

/** The whole JSON of a run. The keys of `analyses` join the first model's. */
export function runJson(
  { data, search, models, tentative, warnings }: RunResult,
  analyses: object = {},
): object {
  return {
    n: data.moments.n,
    variables: data.variables,
    terms: termsJson(data.terms),
    warnings: [...new Set([...warnings, ...(models[0]?.fit.warnings ?? [])])],
    tentative,
    search,
    models: models.map((model, index) => ({ ...modelJson(model, data), ...(index === 0 && analyses) })),
  }
}

export interface TextOptions {
  outcomes?: readonly string[]
  tentative?: boolean
  /** Adds residual variances, and the effects on every variable rather than on the outcomes alone. */
  full?: boolean
  /** The user drew it: its arrows and effects stay as drawn, with a note where others would fit as well. */
  drawn?: boolean
}

/** The summary, the arcs, R², the fit and the effects. `fit.warnings` are the caller's to print. */
export function modelText(model: PrintedModel, data: DataSummary, options: TextOptions = {}): string {
  const { fit } = model
  const { outcomes = [], tentative, full, drawn } = options
  const described = { ...model, data, outcomes, tentative, drawn }
  const effects = fit.effects.filter(({ to }) => full || outcomes.length === 0 || outcomes.includes(to))
  return [
    modelSummary(described)
      .map((sentence) => `  ${sentence}`)
      .join('\n'),
    arcsText(model, data, drawn),
    variancesText(fit, full),
    indicesText(fit),
    effects.some(({ indirect, range }) => indirect !== 0 || range) &&
      effectsText(described, [...new Set(effects.map(({ to }) => to))]),
  ]
    .filter(Boolean)
    .join('\n\n')
}

function arcsText({ fit, arcs }: PrintedModel, { terms }: DataSummary, drawn: boolean | undefined): string {
  const shown = new Set(arcsOfNote(fit.arcs, terms))
  const rows = fit.arcs.flatMap((arc, index) =>
    shown.has(arc)
      ? [
          [
            markedArcText(drawn ? arc : (arcs?.[index] ?? arc)),
            significant(arc.estimate),
            significant(arc.se, 3),
            fixed(arc.z),
            pValue(arc.p),
            interval(arc.lower, arc.upper),
            fixed(arc.standardized, 3),
            marksText(arcs?.[index]),
          ],
        ]
      : [],
  )
  const header = ['Arc', 'Estimate', 'SE', 'z', 'p', '95% interval', 'Standardised', '']
  return rows.length === 0 ? '' : textTable([header, ...rows], 'lrrrrrrl')
}

function variancesText({ variances }: Fit, full: boolean | undefined): string {
  const caused = variances.filter(({ rSquared }) => rSquared !== null)
  if (caused.length === 0) return ''
  if (!full && caused.length <= 6)
    return `  R²: ${caused.map(({ variable, rSquared }) => `${variable} ${fixed(rSquared, 3)}`).join(', ')}`
  return textTable([
    ['Variable', 'R²', 'Residual variance', 'SE'],
    ...(full ? variances : caused).map(({ variable, rSquared, estimate, se }) => [
      variable,
      fixed(rSquared, 3),
      significant(estimate),
      significant(se, 3),
    ]),
  ])
}

function indicesText(fit: Fit): string {
  const { chisq, df, pvalue, cfi, tli, rmsea, rmseaLower, rmseaUpper, srmr, logl, aic, bic } = fit.indices
  const scaled = fit.method?.scaling ? ` (scaled by ${fixed(fit.method.scaling, 3)})` : ''
  return [
    `χ² ${fixed(chisq)}${scaled} on ${counted(df, 'degree')} of freedom, p ${pValue(pvalue)}; ${rowsText(fit)}`,
    `CFI ${fixed(cfi, 3)}, TLI ${fixed(tli, 3)}, RMSEA ${fixed(rmsea, 3)} (90% interval ${fixed(rmseaLower, 3)} to ${fixed(rmseaUpper, 3)}), SRMR ${fixed(srmr, 3)}`,
    `Log-likelihood ${fixed(logl)}, AIC ${fixed(aic)}, BIC ${fixed(bic)}`,
  ]
    .map((line) => `  ${line}`)
    .join('\n')
}

/** A curve, an interaction or a category is one row, with its joint strength; the JSON has its terms. */
function effectsText(described: DescribedModel, targets: readonly string[]): string {
  const rows = targets.flatMap((to) =>
    driversOf(described, to).map(({ variable, strength, shapes, effects }) => {
      const label = `${variable} on ${to}`
      const [{ direct, indirect, indirectSe, total, totalSe, range }] = effects
      if (shapes.length > 0)
        return [
          label,
          '',
          '',
          '',
          '',
          '',
          fixed(strength, 3),
          `joint strength (${listed(shapes)}); see --what-if`,
        ]
      if (range && !described.drawn)
        return [label, '', '', '', interval(...range), '', '', 'depends on an undecided arc']
      return [
        label,
        significant(direct),
        significant(indirect),
        indirect === 0 ? '' : significant(indirectSe, 3),
        significant(total),
        significant(totalSe, 3),
        fixed(strength, 3),
        range ? `${interval(...range)} over equivalent models` : '',
      ]
    }),
  )
  return textTable(
    [['Effect', 'Direct', 'Indirect', 'SE', 'Total', 'SE', 'Standardised'], ...rows],
    'lrrrrrrl',
  )
}

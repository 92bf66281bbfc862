import type { Subject } from '#shared/analysis/fitted-model.ts'
import { amongSettings } from '#shared/present/drivers.ts'
import { modelSummary, rowsText } from '#shared/present/summary.ts'
import { coefficientsTable } from '#shared/present/tables/coefficients.ts'
import { addsToCoefficients, effectsTable, onOutcomes } from '#shared/present/tables/effects.ts'
import { equationsTable, explainedTable } from '#shared/present/tables/equations.ts'
import { fitTable, inOneRow } from '#shared/present/tables/fit.ts'
import { counted } from '#shared/text.ts'
import { modelTableText } from './print-table.ts'
import { linksTable } from '#shared/present/tables/links.ts'

/** More arcs among settings than this are counted, and not listed. */
const MOST_AMONG_SETTINGS = 3
const MOST_IN_DOUBT = 20

/**
 * The summary, the equations, the coefficients, the links in doubt, the fit and the effects. `full` adds the arcs among settings however
 * many, and the effects on every variable rather than on the outcomes alone. Warnings are the caller's to print.
 */
export function modelText(subject: Subject, full: boolean = false): string {
  const { fit, arcs, data } = subject
  const byDesign = amongSettings(subject)
  const design = arcs.filter(byDesign).length
  const folded = !full && design > MOST_AMONG_SETTINGS
  const coefficients = coefficientsTable(subject, (arc) => !folded || !byDesign(arc))
  if (folded)
    coefficients.notes.push(
      `${counted(design, 'arc')} among settings describe the design, and are no findings; --json lists them.`,
    )
  const indices = inOneRow(fitTable(subject))
  const rows = rowsText(fit)
  if (rows !== counted(fit.n, 'row')) indices.notes.push(`${rows}.`)
  const wanted = full ? () => true : onOutcomes(subject)
  const links = linksTable(subject)
  const more = full ? 0 : links.rows.splice(MOST_IN_DOUBT).length
  if (more > 0) links.notes.push(`--json lists ${counted(more, 'more link')} in doubt.`)
  const tables = [
    !data.linear && equationsTable(subject),
    coefficients,
    links.rows.length > 0 && links,
    data.linear && explainedTable(subject, full),
    indices,
    fit.effects.filter(wanted).some(addsToCoefficients) && effectsTable(subject, wanted),
  ]
  const summary = modelSummary(subject).map((sentence) => `  ${sentence}`)
  return [summary.join('\n'), ...tables.map((table) => table && modelTableText(table))]
    .filter(Boolean)
    .join('\n\n')
}

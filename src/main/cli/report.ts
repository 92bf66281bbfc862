/** The report on the command line. Import this lazily: it loads the layout library. */
import manifest from '../../../package.json' with { type: 'json' }
import type { Prepared } from '#shared/data/prepared.ts'
import type { Source } from '#shared/data/source/source.ts'
import { typeface } from '#shared/present/diagram/typeface.ts'
import { reportHtml } from '#shared/present/report/report.ts'
import { detailsOf } from '#shared/present/details.ts'
import type { Origin } from '#shared/present/report/origin.ts'
import type { Subject } from '#shared/analysis/fitted-model.ts'
import { EXPORT_KINDS } from './export-kinds.ts'
import { checkOutput, type OutputRules, writeOutput } from './outputs.ts'
import type { Aims } from '#shared/analysis/answers/aims.ts'
import { reportedAnswers } from '#shared/analysis/answers/answers.ts'
import { estimateModel } from '#shared/fit/estimation.ts'

/** A `brief` one leaves out the slow parts: the answers, and the checks of the rows. */
export async function reportOf(
  subject: Subject,
  source: Source,
  prepared: Prepared,
  origin: Origin,
  wanted: { aims?: Aims; candidates?: Source; brief?: boolean } = {},
): Promise<string> {
  const imprint = { version: manifest.version, date: new Date(), font: await typeface() }
  const diagram = { estimation: estimateModel(subject, prepared, subject.fitOptions), links: subject.links }
  const answers = wanted.brief
    ? undefined
    : (origin.answers ?? reportedAnswers(source, subject, diagram, wanted.aims, wanted.candidates))
  return reportHtml(
    subject,
    detailsOf(subject, source, prepared, !wanted.brief),
    { ...origin, answers },
    imprint,
  )
}

export interface ReportFile {
  write(...about: Parameters<typeof reportOf>): Promise<void>
}

/** Where the report on a search's best model will go. It is refused now if it could not be written then. */
export async function reportFile(path: string, given: Omit<OutputRules, 'kind'>): Promise<ReportFile> {
  const rules = { ...given, kind: EXPORT_KINDS.html }
  await checkOutput(path, rules)
  return { write: async (...about) => writeOutput(path, await reportOf(...about), rules) }
}

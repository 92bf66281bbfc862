/** The report on the command line. Import this lazily: it loads the layout library. */
import manifest from '../../../package.json' with { type: 'json' }
import type { Prepared } from '#shared/data/prepared.ts'
import type { Source } from '#shared/data/source/source.ts'
import { typeface } from '#shared/present/diagram/typeface.ts'
import { reportHtml } from '#shared/present/report/report.ts'
import { detailsOf, rankedSubject, type Subject } from '#shared/present/report/subject.ts'
import type { SearchOptions } from '#shared/search/options.ts'
import type { RunResult } from '#shared/analysis/run.ts'
import { EXPORT_KINDS } from './export-kinds.ts'
import type { Loaded } from './load.ts'
import { checkOutput, type OutputRules, writeOutput } from './outputs.ts'

export async function reportOf(subject: Subject, source: Source, prepared: Prepared): Promise<string> {
  const imprint = { version: manifest.version, date: new Date(), font: await typeface() }
  return reportHtml(subject, detailsOf(subject, source, prepared), imprint)
}

export interface ReportFile {
  write(loaded: Loaded, prepared: Prepared, options: SearchOptions, result: RunResult): Promise<void>
}

/** Where the report on a search's best model will go. It is refused now if it could not be written then. */
export async function reportFile(path: string, given: Omit<OutputRules, 'kind'>): Promise<ReportFile> {
  const rules = { ...given, kind: EXPORT_KINDS.html }
  await checkOutput(path, rules)
  return {
    async write(loaded, prepared, options, result) {
      const subject = rankedSubject(loaded.name, result, { ...loaded, options })
      await writeOutput(path, await reportOf(subject, loaded.source, prepared), rules)
    },
  }
}

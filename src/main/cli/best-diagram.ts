import type { Diagram } from '#shared/analysis/answers/answers.ts'
import type { Subject } from '#shared/analysis/fitted-model.ts'
import { runSearch } from '#shared/analysis/run-search.ts'
import { rankedSubject, statedModel } from '#shared/analysis/subject.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import type { Origin } from '#shared/present/report/origin.ts'
import { searchOptionsSchema } from '#shared/search/options.ts'
import { prepare } from '#shared/search/prepare.ts'
import type { SearchProgress } from '#shared/search/report.ts'
import { type Loaded, terminalWork } from './load.ts'
import { stageText } from '#shared/present/glossary.ts'

/** The best model of a search at the defaults. */
export async function bestDiagram(
  { source, settings, knowledge }: Loaded,
  seed: number,
): Promise<Diagram & Pick<Origin, 'search'> & { subject: Subject }> {
  const options = searchOptionsSchema.parse({ seed, top: 1 })
  const prepared = prepare(source, settings, knowledge)
  const { result } = await runSearch(
    prepared,
    knowledge,
    options,
    terminalWork<SearchProgress>(({ stage }) => stageText(stage)),
  )
  const subject = rankedSubject(result, { data: { settings, knowledge }, options })
  return {
    subject,
    estimation: estimateModel(statedModel(subject), prepared, options.fit),
    links: result.links,
    search: { result, options, rank: 0 },
  }
}

import { prepareFor } from '#shared/analysis/given-model.ts'
import { statedModel } from '#shared/analysis/subject.ts'
import type { StatedModel } from '#shared/equations/equation.ts'
import type { Prepared } from '#shared/data/prepared.ts'
import { parseModel } from '#shared/present/formats/model-file.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { arcText } from '#shared/graph/model.ts'
import { findModels } from '#shared/search/find.ts'
import { type SearchOptions, settingsFor } from '#shared/search/options.ts'
import { prepare } from '#shared/search/prepare.ts'
import type { SearchProgress } from '#shared/search/report.ts'
import { type LoadFlags, loadData, printWarnings, readParsed, terminalWork } from './load.ts'
import { stageText } from '#shared/present/glossary.ts'

/** Past this, the note on which model was taken does not list its arcs. */
const MOST_LISTED = 30

/** The model of `--model` on the data, or else the best that a search of them finds. */
export async function modelOnData(
  paths: string[],
  flags: LoadFlags & { model?: string; equations?: boolean },
  options: SearchOptions,
): Promise<{ model: StatedModel; prepared: Prepared; knowledge: Knowledge }> {
  const parsed = flags.model === undefined ? undefined : await readParsed(flags.model, parseModel)
  const { source, knowledge, notes, ...loaded } = await loadData(paths, flags)
  const settings = settingsFor(loaded.settings, options)
  printWarnings([...notes, ...(parsed?.notes ?? [])])
  if (parsed) {
    const equations = flags.equations ?? parsed.equations
    return { ...prepareFor(parsed.model, source, settings, knowledge, { equations }), knowledge }
  }

  const prepared = prepare(source, settings, knowledge)
  const work = terminalWork<SearchProgress>(({ stage }) => stageText(stage))
  const { models } = await findModels(prepared, knowledge, options, work)
  const model = statedModel({ variables: prepared.summary.variables, arcs: models[0].arcs })
  const { arcs } = model
  const list = arcs.length > 0 && arcs.length <= MOST_LISTED ? `: ${arcs.map(arcText).join(', ')}` : ''
  printWarnings([`Without --model, the best model of a search is taken as true${list}.`])
  return { model, prepared, knowledge }
}

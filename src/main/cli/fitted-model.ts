import { prepare } from '#shared/data/prepare.ts'
import { prepareFor } from '#shared/data/prepare-model.ts'
import type { Prepared } from '#shared/data/prepared.ts'
import { parseModel } from '#shared/present/formats/model-file.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { arcText, type Model } from '#shared/graph/model.ts'
import { findModels } from '#shared/search/find.ts'
import type { SearchOptions } from '#shared/search/options.ts'
import type { SearchProgress } from '#shared/analysis/run.ts'
import { overVariables } from '#shared/analysis/simulate/overlap.ts'
import { type LoadFlags, loadData, printWarnings, readParsed, terminalWork } from './load.ts'

/** Past this, the note on which model was taken does not list its arcs. */
const MOST_LISTED = 30

/** The model of `--model` on the data, or else the best that a search of them finds. */
export async function modelOnData(
  paths: string[],
  flags: LoadFlags & { model?: string },
  options: SearchOptions,
): Promise<{ model: Model; prepared: Prepared; knowledge: Knowledge }> {
  const parsed = flags.model === undefined ? undefined : await readParsed(flags.model, parseModel)
  const { source, settings, knowledge, notes } = await loadData(paths, flags)
  printWarnings([...notes, ...(parsed?.notes ?? [])])
  if (parsed) return { ...prepareFor(parsed.model, source, settings, knowledge), knowledge }

  const prepared = prepare(source, settings, knowledge)
  const work = terminalWork<SearchProgress>(({ stage }) => `Searching (${stage})`)
  const { models } = await findModels(prepared.summary, knowledge, options, work)
  const model = { variables: prepared.summary.moments.names, arcs: models[0].arcs }
  const { arcs } = overVariables(model, prepared.summary.terms)
  const list = arcs.length > 0 && arcs.length <= MOST_LISTED ? `: ${arcs.map(arcText).join(', ')}` : ''
  printWarnings([`Without --model, the best model of a search is taken as true${list}.`])
  return { model, prepared, knowledge }
}

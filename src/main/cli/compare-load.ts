import { basename } from 'node:path'
import { type Compared, rankedModel } from '#shared/analysis/compare/compared.ts'
import { prepare } from '#shared/data/prepare.ts'
import { prepareFor } from '#shared/data/prepare-model.ts'
import type { Prepared } from '#shared/data/prepared.ts'
import { InputError } from '#shared/errors.ts'
import type { FitOptions } from '#shared/fit/result.ts'
import { parseModel } from '#shared/present/formats/model-file.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import type { Model } from '#shared/graph/model.ts'
import { assess } from '#shared/analysis/assessment.ts'
import { isTentative } from '#shared/search/find.ts'
import type { Run } from '#shared/analysis/run.ts'
import { modelKey, type ModelRef } from '#shared/present/workspace.ts'
import { counted, listed } from '#shared/text.ts'
import { type LoadFlags, loadData, readParsed } from './load.ts'

export type CompareFlags = LoadFlags & {
  model?: string[]
  run?: number
  robust?: boolean
  allVariables?: boolean
}

export interface Contenders {
  models: Compared[]
  /** The first model's data, with their rows. */
  prepared: Prepared
  /** For a session. */
  run?: Run
  warnings: string[]
}

export async function modelFiles(paths: string[], flags: CompareFlags): Promise<Contenders> {
  const files = flags.model ?? []
  if (files.length < 2)
    throw new InputError('Give at least two model files, each after --model, or give a session.')
  const parsed = []
  for (const file of files) parsed.push(await readParsed(file, parseModel))
  const { source, settings, knowledge, notes } = await loadData(paths, flags)
  const everyVariable = [...new Set(parsed.flatMap(({ model }) => model.variables))]
  const placed = parsed.map(({ model }) =>
    prepareFor(
      flags.allVariables ? { ...model, variables: everyVariable } : model,
      source,
      settings,
      knowledge,
    ),
  )
  const short = files.map((file) => basename(file))
  const names = new Set(short).size === files.length ? short : files
  return {
    models: placed.map(({ model, prepared }, at) =>
      fitted(names[at], model, prepared, knowledge, { robust: flags.robust }),
    ),
    prepared: placed[0].prepared,
    warnings: [...notes, ...parsed.flatMap((each) => each.notes)],
  }
}

/** `--model` takes a rank in the run, or a name as the window shows it. Without any, the best two. */
export async function sessionModels(path: string, flags: CompareFlags): Promise<Contenders> {
  const { readRun } = await import('../session/record.ts')
  const { run, workspace, source } = await readRun(path, flags.run)
  const { data, options } = run.request
  const rows = await source()
  const prepared = prepare(rows, data.settings, data.knowledge)
  const fit = { ...options.fit, ...(flags.robust && { robust: true }) }
  const { labels, drawnModels } = workspace.contents
  const nameOf = (ref: ModelRef): string | undefined =>
    labels.find(({ model }) => modelKey(model) === modelKey(ref))?.name || undefined
  const entries = [
    ...run.models.map((_, index) => ({
      names: [nameOf({ kind: 'ranked', runId: run.id, index }), `Model ${index + 1}`, String(index + 1)],
      load(name: string): Compared {
        const stored = rankedModel(run, index, name)
        return fit.robust === options.fit.robust
          ? stored
          : { ...stored, fit: fitted(name, stored.model, prepared, data.knowledge, fit).fit }
      },
    })),
    ...drawnModels.map(({ id, model, data: own }, at) => ({
      names: [nameOf({ kind: 'drawn', id }), `My model ${at + 1}`],
      load(name: string): Compared {
        if (own.sourceId !== data.sourceId)
          throw new InputError(
            `${name} was drawn on other data than run ${run.id}. Pick a run of its data with --run.`,
          )
        return fitted(name, model, prepare(rows, own.settings, own.knowledge), own.knowledge, fit)
      },
    })),
  ]
  const models = (flags.model ?? ['1', '2'].slice(0, run.models.length)).map((wanted) => {
    const entry = entries.find(({ names }) => names.includes(wanted))
    if (entry) return entry.load(entry.names[0] ?? entry.names[1]!)
    const named = entries.flatMap(({ names }, at) => names[0] ?? (at < run.models.length ? [] : names[1]!))
    const others =
      named.length > 0
        ? `, or ${listed(
            named.map((name) => `"${name}"`),
            'or',
          )}`
        : ''
    throw new InputError(
      `There is no model "${wanted}". Give a rank among the run's ${counted(run.models.length, 'model')}${others}.`,
    )
  })
  return { models, prepared, run, warnings: [] }
}

function fitted(
  name: string,
  model: Model,
  prepared: Prepared,
  knowledge: Knowledge,
  options: Partial<FitOptions>,
): Compared {
  const data = prepared.summary
  const { arcs, fit } = assess(model, prepared, knowledge, options)
  return {
    name,
    model,
    arcs,
    fit,
    data,
    knowledge,
    tentative: isTentative(knowledge, data.variables),
    drawn: true,
  }
}

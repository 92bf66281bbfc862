import { z } from 'zod'
import { categoryRefusals } from '../data/roles/categories.ts'
import { frameOf } from '../data/columns/frame.ts'
import { prepareFor } from '../data/prepare-model.ts'
import { dataRefSchema, type Notice } from '../data/prepared.ts'
import { selectColumns } from '../data/roles/selection.ts'
import { InputError } from '../errors.ts'
import { fitOptionsSchema, fitSchema } from '../fit/result.ts'
import { writeLavaan } from '../present/formats/lavaan.ts'
import { parseModel } from '../present/formats/model-file.ts'
import { markedArcSchema, modelSchema } from '../graph/model.ts'
import { responseOf } from '../fit/response.ts'
import { detailsOf } from '../present/report/subject.ts'
import { task } from './task.ts'

const fitted = z.object({ data: dataRefSchema, model: modelSchema, fit: fitSchema })

/** What there is to say of the data. If they cannot be analysed, `refused` says why, with any offers to mend it. */
export const dataNotices = task({
  input: dataRefSchema,
  async run(data, context): Promise<{ notices: Notice[]; refused?: Notice }> {
    try {
      return { notices: (await context.prepared(data)).summary.notices }
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      const { settings, knowledge } = data
      const source = await context.source(data.sourceId)
      const used =
        source.kind === 'table' ? selectColumns(frameOf(source, settings), settings, knowledge).used : []
      const category = categoryRefusals(used, settings, knowledge).find(({ text }) => text === error.message)
      return { notices: [], refused: category ?? { topic: 'refused', text: error.message, offers: [] } }
    }
  },
})

/** What is wrong with the last computed column of these settings, if anything is. */
export const formulaProblem = task({
  input: dataRefSchema,
  async run({ sourceId, settings }, context) {
    const source = await context.source(sourceId)
    return source.kind === 'table' ? (frameOf(source, settings).columns.at(-1)?.problem ?? null) : null
  },
})

/** A model file over the terms of the data as they stand. */
export const importModel = task({
  input: z.object({ data: dataRefSchema, text: z.string() }),
  async run({ data, text }, context) {
    const { model: given, notes } = parseModel(text)
    const { model, prepared } = prepareFor(
      given,
      await context.source(data.sourceId),
      data.settings,
      data.knowledge,
    )
    const { summary } = await context.prepared(data)
    const unused = prepared.summary.variables.find((name) => !summary.variables.includes(name))
    if (unused !== undefined)
      throw new InputError(`The model names ${unused}, which is left out. Bring it back on the Data page.`)
    const unscreened = model.variables.find((name) => !summary.moments.names.includes(name))
    if (unscreened !== undefined)
      throw new InputError(
        `The model has the term ${unscreened}, which screening has not kept for these data. Mark its variables as set, or add it as a computed column of that name.`,
      )
    return { model, notes }
  },
})

/** A response curve or interaction plot for one arc. */
export const response = task({
  input: z.object({
    data: dataRefSchema,
    fit: fitSchema,
    from: z.string(),
    to: z.string(),
    by: z.string().optional(),
  }),
  async run({ data, fit, ...request }, context) {
    const { summary, rows } = await context.prepared(data)
    if (!rows) throw new InputError('A response curve needs rows, and a published matrix has none.')
    return responseOf(fit, { summary, rows }, request, data.settings)
  },
})

export const exportDetails = task({
  input: fitted.extend({ fitOptions: fitOptionsSchema }),
  async run({ data, ...subject }, context) {
    return detailsOf(
      { ...subject, ...data },
      await context.source(data.sourceId),
      await context.prepared(data),
    )
  },
})

export const lavaanScript = task({
  input: fitted.extend({ arcs: z.array(markedArcSchema) }),
  async run({ data, ...written }, context) {
    return writeLavaan(written, await context.prepared(data))
  },
})

/** Models on their way in from files, and out to scripts and reports. */

import { z } from 'zod'
import { fittedModelSchema, type Subject } from '../analysis/fitted-model.ts'
import { hasOwnTerms, prepareFor } from '../analysis/given-model.ts'
import { subjectOf } from '../analysis/subject.ts'
import { dataSettingsSchema } from '../data/columns/settings.ts'
import { dataRefSchema, type Prepared } from '../data/prepared.ts'
import type { StatedModel } from '../equations/equation.ts'
import { overColumns } from '../equations/written.ts'
import { InputError } from '../errors.ts'
import { nameUnder } from '../fit/units.ts'
import { withNames, withoutVariable } from '../graph/edit.ts'
import { detailsOf } from '../present/details.ts'
import { parseModel } from '../present/formats/model-file.ts'
import { writeScript } from '../present/formats/script.ts'
import { dataOf, estimated, fitInputSchema, preparedFor } from './estimated.ts'
import { task, type TaskContext } from './task.ts'

/** A file with terms of its own stays as it is written. Any other is a drawn model, whose equations Sewall chooses. */
export const importModel = task({
  input: z.object({ data: dataRefSchema, text: z.string() }),
  async run({ data, text }, context): Promise<{ model: StatedModel; notes: string[] }> {
    const { model: given, notes, equations } = parseModel(text)
    const source = await context.source(data.sourceId)
    const drawn = overColumns(given, source, data.settings)
    const columns = new Set(drawn.variables.map((name) => name.toLowerCase()))
    const namesTerms = !equations && given.variables.some((name) => !columns.has(name.toLowerCase()))
    const written = namesTerms ? prepareFor(given, source, data.settings, data.knowledge).model : drawn
    const model: StatedModel = hasOwnTerms(written) ? written : drawn
    const { summary } = await preparedFor({ data, model }, context)
    const unused = model.variables.find((name) => !summary.variables.includes(name))
    if (unused !== undefined)
      throw new InputError(`The model names ${unused}, which is left out. Bring it back on the Data page.`)
    return { model, notes }
  },
})

/** A drawn model for other settings of its data: it follows renamed columns, and loses those that are not in use. */
export const carryModel = task({
  input: fitInputSchema.extend({ drawnUnder: dataSettingsSchema }),
  async run({ drawnUnder, ...input }, context): Promise<{ model: StatedModel; lost: string[] }> {
    const { variables } = (await preparedFor(input, context)).summary
    const renamed = withNames(input.model, (name) => nameUnder(name, drawnUnder, input.data.settings))
    const lost = renamed.variables.filter((name) => !variables.includes(name))
    const same =
      lost.length === 0 && renamed.variables.every((name, at) => name === input.model.variables[at])
    const model = same ? input.model : lost.reduce((rest, name) => withoutVariable(rest, name), renamed)
    await estimated({ ...input, model }, context)
    return { model, lost }
  },
})

const subjectInputSchema = fitInputSchema.extend({ model: fittedModelSchema, name: z.string() })
export type SubjectInput = z.infer<typeof subjectInputSchema>

async function subjectFor(input: SubjectInput, context: TaskContext): Promise<[Subject, Prepared]> {
  const { model, name, options: fitOptions } = input
  const { settings, knowledge } = dataOf(input)
  const prepared = await preparedFor(input, context)
  return [subjectOf(model, { name, data: prepared.summary, settings, knowledge, fitOptions }), prepared]
}

export const exportDetails = task({
  input: subjectInputSchema,
  async run(input, context) {
    const [subject, prepared] = await subjectFor(input, context)
    return detailsOf(subject, await context.source(input.data.sourceId), prepared)
  },
})

/** For lavaan where it can express the model, and otherwise for `glm`, `lme4` and the like. */
export const rScript = task({
  input: subjectInputSchema,
  run: async (input, context) => writeScript(...(await subjectFor(input, context))),
})

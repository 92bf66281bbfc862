import { assess } from '#shared/analysis/assessment.ts'
import type { Subject } from '#shared/analysis/fitted-model.ts'
import { subjectOf } from '#shared/analysis/subject.ts'
import { defaultSettings } from '#shared/data/columns/settings.ts'
import type { Prepared } from '#shared/data/prepared.ts'
import { type FitOptions, fitOptionsSchema } from '#shared/fit/result.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { modelOf } from './models.ts'

/** Columns from weights such as `{ b: { a: 0.6 } }`, with causes listed first and unit noise. */
export function simulated(equations: Record<string, Record<string, number>>, rows: number, seed = 1) {
  const random = randomSource(seed)
  const columns = new Map<string, Float64Array>()
  for (const [name, causes] of Object.entries(equations)) {
    const signal = (row: number) =>
      Object.entries(causes).reduce((sum, [cause, weight]) => sum + weight * columns.get(cause)![row], 0)
    columns.set(
      name,
      Float64Array.from({ length: rows }, (_, row) => signal(row) + random.normal()),
    )
  }
  return { names: [...columns.keys()], columns: [...columns.values()] }
}

/** A model in `modelOf`'s notation, which is also its name, fitted over all the data's variables. */
export function compared(
  text: string,
  prepared: Prepared,
  knowledge: Knowledge = [],
  options: Partial<FitOptions> = {},
): Subject {
  const data = prepared.summary
  const fitOptions = fitOptionsSchema.parse(options)
  const model = assess(modelOf(text, data.variables), prepared, knowledge, fitOptions)
  const settings = { ...defaultSettings(), linear: data.linear }
  return { ...subjectOf(model, { name: text, data, settings, knowledge, fitOptions }), tentative: false }
}

import type { Compared } from '#shared/analysis/compare/compared.ts'
import type { Prepared } from '#shared/data/prepared.ts'
import { fitModel } from '#shared/fit/fit.ts'
import type { FitOptions } from '#shared/fit/result.ts'
import { type Knowledge, outcomesOf } from '#shared/knowledge/knowledge.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { withEffectRanges } from '#shared/search/effect-ranges.ts'
import { markArcs } from '#shared/search/ranking.ts'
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
): Compared {
  const data = prepared.summary
  const model = modelOf(text, data.moments.names)
  const fit = withEffectRanges(
    fitModel(model, prepared, { ...options, outcomes: outcomesOf(knowledge) }),
    model,
    data,
    knowledge,
  )
  return { name: text, model, arcs: markArcs(model, data, knowledge), fit, data, knowledge, tentative: false }
}

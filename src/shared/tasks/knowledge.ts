import { z } from 'zod'
import { describeColumns } from '../data/roles/describe.ts'
import { dataRefSchema } from '../data/prepared.ts'
import { InputError } from '../errors.ts'
import { constraintSchema, type Knowledge } from '../knowledge/knowledge.ts'
import { type BestModel, bestModel, priceBeliefs } from '../analysis/prices.ts'
import { type TestedIndependence, testIndependences } from '../analysis/refutation.ts'
import { searchOptionsSchema } from '../search/options.ts'
import { searchedData } from './estimated.ts'
import { task, type TaskContext } from './task.ts'

/** What the editor needs to know of the data. */
export interface KnowledgeFacts {
  /** Those in use. */
  variables: string[]
  /** Every name that knowledge may hold. */
  columns: string[]
  /** The constraints that the data impose. */
  implied: Knowledge
  tests: TestedIndependence[]
  /** Why the data cannot be searched as they stand. The editor must still work, as the cure may lie there. */
  problem?: string
}

function refusal(error: unknown): { problem: string } {
  if (error instanceof InputError) return { problem: error.message }
  throw error
}

export const knowledgeFacts = task({
  input: dataRefSchema,
  long: true,
  async run(data, context): Promise<KnowledgeFacts> {
    const described = describeColumns(await context.source(data.sourceId), data.settings, data.knowledge)
    const columns = described.map(({ name }) => name)
    const prepared = await context.prepared(data).catch(refusal)
    if ('problem' in prepared)
      return {
        variables: described.flatMap(({ name, used }) => (used ? name : [])),
        columns,
        implied: [],
        tests: [],
        ...prepared,
      }
    const { summary } = prepared
    return {
      variables: summary.variables,
      columns,
      implied: summary.implied,
      tests: testIndependences(prepared, data.knowledge),
    }
  },
})

export const beliefPrices = task({
  input: z.object({ data: dataRefSchema, options: searchOptionsSchema }),
  long: true,
  async run({ data, options }, context: TaskContext<{ done: number }>) {
    return priceBeliefs(
      await context.prepared(searchedData({ data, options })),
      data.knowledge,
      options,
      context,
    )
  },
})

/** The best model under each of several sets of knowledge, all on the same prepared data, so that their scores compare. */
export const bestUnderEach = task({
  input: z.object({
    data: dataRefSchema,
    sets: z.array(z.array(constraintSchema)),
    options: searchOptionsSchema,
  }),
  long: true,
  async run({ data, sets, options }, context) {
    const prepared = await context.prepared(searchedData({ data, options }))
    const best: (BestModel | { problem: string })[] = []
    for (const knowledge of sets)
      best.push(await bestModel(prepared, knowledge, options, context).catch(refusal))
    return best
  },
})

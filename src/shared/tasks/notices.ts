import { categoryRefusals } from '../data/roles/categories.ts'
import { frameOf } from '../data/columns/frame.ts'
import { dataRefSchema, type DataSummary, type Notice } from '../data/prepared.ts'
import { selectColumns } from '../data/roles/selection.ts'
import { InputError } from '../errors.ts'
import { task } from './task.ts'

interface DataNotices {
  notices: Notice[]
  /** What Sewall settled, for the user to see and overrule. */
  chosen?: Pick<DataSummary, 'traits' | 'units' | 'time' | 'linear'>
  /** Why the data cannot be analysed, with any offers to mend it. */
  refused?: Notice
}

/** What there is to say of the data. */
export const dataNotices = task({
  input: dataRefSchema,
  long: true,
  async run(data, context): Promise<DataNotices> {
    try {
      const { notices, traits, units, time, linear } = (await context.prepared(data)).summary
      return { notices, chosen: { traits, units, time, linear } }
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

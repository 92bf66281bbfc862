import { checksUnasked, modelNotices } from '../analysis/checks/notices.ts'
import type { Subject } from '../analysis/fitted-model.ts'
import type { Prepared } from '../data/prepared.ts'
import { type ColumnDescription, describeColumns } from '../data/roles/describe.ts'
import type { Source } from '../data/source/source.ts'
import { type CorrelationTable, correlationTable } from '../fit/correlations.ts'
import { estimateModel } from '../fit/estimation.ts'
import type { Response } from '../fit/response.ts'
import { responsesOf } from './shaped-effects.ts'

/** What an export needs of the rows. */
export interface Details {
  rowsRead: number
  columns: ColumnDescription[]
  responses: Response[]
  correlations: CorrelationTable
  /** What the checks of the rows found, where the window makes them unasked. */
  rowNotices: string[]
}

export function detailsOf(
  subject: Subject,
  source: Source,
  prepared: Prepared,
  checked: boolean = true,
): Details {
  const { fitOptions, settings, knowledge, outcomes } = subject
  const estimation = estimateModel(subject, prepared, fitOptions)
  return {
    rowsRead: source.rows,
    columns: describeColumns(source, settings, knowledge),
    responses: responsesOf(subject, () => estimation),
    correlations: correlationTable(estimation, outcomes),
    rowNotices:
      checked && checksUnasked(subject)
        ? modelNotices(subject, prepared, settings, fitOptions).map(({ text }) => text)
        : [],
  }
}

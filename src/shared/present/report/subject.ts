import { type ColumnDescription, describeColumns } from '../../data/roles/describe.ts'
import type { DataSummary, Prepared } from '../../data/prepared.ts'
import type { DataSettings } from '../../data/columns/settings.ts'
import type { Source } from '../../data/source/source.ts'
import { InputError } from '../../errors.ts'
import { type CorrelationTable, correlationTable } from '../../fit/correlations.ts'
import { estimateModel } from '../../fit/classic/estimation.ts'
import type { Fit, FitOptions } from '../../fit/result.ts'
import { type Knowledge, outcomesOf } from '../../knowledge/knowledge.ts'
import type { MarkedArc, Model } from '../../graph/model.ts'
import type { Response } from '../../fit/response.ts'
import { responsesOf } from '../shaped-effects.ts'
import type { SearchOptions } from '../../search/options.ts'
import type { RunResult } from '../../analysis/run.ts'
import type { View } from '../workspace.ts'
import { counted } from '../../text.ts'

/** The model that an export is about, with where it came from. */
export interface Subject {
  dataName: string
  name: string
  model: Model
  arcs: MarkedArc[]
  fit: Fit
  fitOptions: FitOptions
  score: number
  data: DataSummary
  settings: DataSettings
  knowledge: Knowledge
  outcomes: string[]
  tentative: boolean
  /** The user drew it. */
  drawn?: boolean
  /** The search that met it, and its place from 0 if it is ranked. A drawn model has none. */
  search?: { result: RunResult; options: SearchOptions; rank?: number }
  /** How the session shows its diagrams. */
  view?: View
}

export function rankedSubject(
  dataName: string,
  result: RunResult,
  request: { settings: DataSettings; knowledge: Knowledge; options: SearchOptions },
  rank: number = 0,
): Subject {
  const { data, models, tentative } = result
  const { settings, knowledge, options } = request
  if (rank >= models.length)
    throw new InputError(
      `The run ranks ${counted(models.length, 'model')}, so there is no model ${rank + 1}.`,
    )
  const { arcs, fit, score } = models[rank]
  return {
    dataName,
    name: `Model ${rank + 1}`,
    model: { variables: data.moments.names, arcs: arcs.map(({ from, to, kind }) => ({ from, to, kind })) },
    arcs,
    fit,
    fitOptions: options.fit,
    score,
    data,
    settings,
    knowledge,
    outcomes: outcomesOf(knowledge).filter((outcome) => data.variables.includes(outcome)),
    tentative,
    search: { result, options, rank },
  }
}

/** What an export needs of the rows. */
export interface Details {
  rowsRead: number
  columns: ColumnDescription[]
  responses: Response[]
  correlations: CorrelationTable
}

export function detailsOf(
  {
    model,
    fit,
    fitOptions,
    settings,
    knowledge,
  }: Pick<Subject, 'model' | 'fit' | 'fitOptions' | 'settings' | 'knowledge'>,
  source: Source,
  prepared: Prepared,
): Details {
  const outcomes = outcomesOf(knowledge).filter((outcome) => model.variables.includes(outcome))
  return {
    rowsRead: source.rows,
    columns: describeColumns(source, settings, knowledge),
    responses: responsesOf(fit, prepared, outcomes, settings),
    correlations: correlationTable(estimateModel(model, prepared, fitOptions), outcomes),
  }
}

/** Predictions for runs that the surfaces have not seen: those appended last, and those of another file. */
import { type ReactElement, useMemo } from 'react'
import type { Predictions } from '#shared/analysis/answers/predict.ts'
import type { DataRef } from '#shared/data/prepared.ts'
import { predictionSentences } from '#shared/present/answers/advice-text.ts'
import { checkPlot } from '#shared/present/answers/plots.ts'
import { predictionsTable } from '#shared/present/answers/tables.ts'
import { Awaited } from '../inspector/parts.tsx'
import { currentDataSet, useDataRefWithoutNotes } from '../state/data-sets.ts'
import { useStore } from '../state/store.ts'
import { useTask } from '../state/tasks.ts'
import { MeansChart } from '../ui/MeansChart.tsx'
import { Answer, ExportCsv, WideTable } from './parts.tsx'
import { SideTable } from './SideTable.tsx'

const MOST_LISTED = 100

export function NewRuns(): ReactElement {
  const data = useDataRefWithoutNotes()
  const { earlierSourceIds, toPredict } = useStore(currentDataSet)!
  const before = earlierSourceIds.at(-1)
  return (
    <Answer topic="runs" actions={<SideTable use="toPredict" />}>
      {toPredict && (
        <Predicted
          title={`The runs of ${toPredict.name}`}
          data={data}
          sourceId={toPredict.sourceId}
          appended={false}
        />
      )}
      {before !== undefined && (
        <Predicted
          title="How the predictions fared on the runs appended last"
          data={{ ...data, sourceId: before }}
          sourceId={data.sourceId}
          appended
        />
      )}
      {!toPredict && before === undefined && (
        <p className="muted">
          Sewall can predict the runs of another file, and check itself where they have results. Once you
          append runs, this shows how its predictions of them fared.
        </p>
      )}
    </Answer>
  )
}

function Predicted({
  title,
  ...input
}: {
  title: string
  data: DataRef
  sourceId: string
  appended: boolean
}): ReactElement {
  const task = useTask('predictions', input)
  return (
    <>
      <h3>{title}</h3>
      <Awaited task={task} label="Predicting">
        {(predictions) => <Outcome predictions={predictions} />}
      </Awaited>
    </>
  )
}

function Outcome({ predictions }: { predictions: Predictions }): ReactElement {
  const plots = useMemo(
    () => predictions.checks.map(({ outcome }) => checkPlot(predictions, outcome)),
    [predictions],
  )
  const table = useMemo(() => predictionsTable(predictions, MOST_LISTED), [predictions])
  return (
    <>
      <p>{predictionSentences(predictions).join(' ')}</p>
      <div className="answer-cards">
        {plots.map((plot) => (
          <figure key={plot.yLabel} className="card">
            <MeansChart plot={plot} />
          </figure>
        ))}
      </div>
      <WideTable table={table} />
      <div className="row">
        <ExportCsv
          table={() => predictionsTable(predictions)}
          name="predictions"
          label="Export the predictions…"
        />
      </div>
    </>
  )
}

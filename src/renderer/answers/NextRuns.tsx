import { ListPlus } from 'lucide-react'
import type { ReactElement } from 'react'
import { MOST_NEXT } from '#shared/analysis/answers/aims.ts'
import { batchSentences } from '#shared/present/answers/advice-text.ts'
import { batchFile, nextRunsTable } from '#shared/present/answers/tables.ts'
import { chooseData } from '../import/offer.ts'
import { Awaited } from '../inspector/parts.tsx'
import type { TaskState } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { NumberField } from '../ui/fields.tsx'
import { Segmented } from '../ui/toggles.tsx'
import { editAims, useAims } from './aims.ts'
import { type FreshRun, NoDiagram } from './fresh-run.tsx'
import { Answer, ExportCsv, Sentences, WideTable } from './parts.tsx'

const PURPOSES = [
  { value: 'result', label: 'Find a better result' },
  { value: 'diagram', label: 'Settle the diagram' },
] as const

export function NextRuns({ task, fresh }: { task: TaskState<'advice'>; fresh: FreshRun }): ReactElement {
  const { next, purpose } = useAims()
  const controls = (
    <div className="row answer-batch">
      <Segmented
        label="Aim"
        value={purpose}
        choices={PURPOSES}
        onChange={(own) => editAims('change the next runs’ aim', () => ({ purpose: own }))}
      />
      <NumberField
        label="Runs"
        integer
        min={1}
        max={MOST_NEXT}
        value={next}
        onChange={(count) =>
          count !== undefined &&
          count !== next &&
          editAims('change the number of next runs', () => ({ next: count }))
        }
      />
    </div>
  )
  return (
    <Answer topic="next" actions={controls}>
      {purpose === 'diagram' && !fresh.run ? (
        <NoDiagram fresh={fresh} />
      ) : (
        <Awaited task={task} label="Choosing the next runs">
          {({ batch }) => (
            <>
              <Sentences sentences={batchSentences(batch)} />
              <WideTable table={nextRunsTable(batch)} />
              <div className="row wrap">
                <ExportCsv table={() => batchFile(batch)} name="next runs" label="Export these runs…" />
                <Button small icon={ListPlus} onPress={() => void chooseData(true)}>
                  Append their results…
                </Button>
              </div>
            </>
          )}
        </Awaited>
      )}
    </Answer>
  )
}

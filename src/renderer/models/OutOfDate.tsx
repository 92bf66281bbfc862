import { RefreshCw } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { Run } from '#shared/analysis/run.ts'
import { useDataRef } from '../state/data-sets.ts'
import { addDrawnModel } from '../state/model-list.ts'
import { fingerprint, isStale, startSearch, useSearching } from '../state/searching.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { Button } from '../ui/Button.tsx'
import { Callout } from '../ui/content.tsx'
import { PressingNote } from './RunStatus.tsx'

export function RunBanner({ run }: { run: Run }): ReactNode {
  const data = useDataRef()
  const running = useSearching((state) => state.running !== undefined || state.failure !== undefined)
  if (running || !isStale(run, data)) return <PressingNote run={run} />
  return (
    <OutOfDate action="Search again" onPress={() => startSearch(run.request.options)}>
      The data or the knowledge has changed since this run.
    </OutOfDate>
  )
}

/** A drawn model keeps the settings that it was drawn under. */
export function DrawnBanner({ model: { stated, dataRef } }: { model: ShownModel }): ReactNode {
  const data = useDataRef()
  if (!data || fingerprint(data.settings) === fingerprint(dataRef.settings)) return null
  return (
    <OutOfDate action="Fit a copy to the current data" onPress={() => addDrawnModel(stated, data)}>
      This model keeps the data settings that it was drawn under, which differ from the current ones.
    </OutOfDate>
  )
}

function OutOfDate(props: { action: string; onPress(): void; children: string }): ReactElement {
  return (
    <Callout tone="warning">
      <div className="row">
        <span className="grow">{props.children}</span>
        <Button small icon={RefreshCw} onPress={props.onPress}>
          {props.action}
        </Button>
      </div>
    </Callout>
  )
}

/** The diagram that the answers draw on: that of a search of the data as they are now. */
import { Play } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Run } from '#shared/analysis/run.ts'
import { useDataRef } from '../state/data-sets.ts'
import { isStale } from '../state/provenance.ts'
import { currentRun, useRun } from '../state/runs.ts'
import { searchInPlace, useRunningHere, useSearching } from '../state/searching.ts'
import { useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { Callout, Progress } from '../ui/content.tsx'

export interface FreshRun {
  run?: Run
  /** One is being searched for, or loaded. */
  coming: boolean
  failure?: string
}

export function useFreshRun(): FreshRun {
  const header = useStore(currentRun)
  const data = useDataRef()
  const id = header && !isStale(header, data) ? header.id : undefined
  const { value: run, error } = useRun(id)
  const deferred = useSearching((state) => state.deferred)
  const running = (useRunningHere() ?? deferred) !== undefined
  const failure = useSearching((state) => state.failure)
  return {
    run,
    coming: !run && (running || (id !== undefined && error === undefined)),
    failure: error ?? failure,
  }
}

/** What stands where the diagram is needed and is not there. */
export function NoDiagram({ fresh: { coming, failure } }: { fresh: FreshRun }): ReactElement {
  if (coming)
    return (
      <div className="stack tight">
        <p className="muted">Searching for the diagram…</p>
        <Progress label="Searching for the diagram" />
      </div>
    )
  const search = (
    <Button small icon={Play} onPress={searchInPlace}>
      Search for the diagram
    </Button>
  )
  return (
    <Callout tone={failure === undefined ? 'info' : 'warning'} actions={search}>
      {failure ?? 'This needs a diagram of the data as they are now.'}
    </Callout>
  )
}

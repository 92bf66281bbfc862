import { Play } from 'lucide-react'
import { memo, type ReactElement, useMemo } from 'react'
import { fixed } from '#shared/text.ts'
import { Diagram } from '../diagram/Diagram.tsx'
import { useOffered } from '../export/offered.ts'
import { useDataRef } from '../state/data-sets.ts'
import { currentRun } from '../state/runs.ts'
import { isStale } from '../state/provenance.ts'
import { searchInPlace, stopSearch, useRunningHere, useSearching } from '../state/searching.ts'
import { useModel } from '../state/shown-model.ts'
import { useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { Badge, Callout, Empty, Progress } from '../ui/content.tsx'
import { Explain } from '../ui/Explain.tsx'

/** Progress reports leave it alone. */
const SteadyDiagram = memo(Diagram)

/** The best model of the current run, which follows each edit on a small problem. */
export function Preview(): ReactElement {
  const data = useDataRef()
  const run = useStore(currentRun)
  const running = useRunningHere()
  const { progress, failure } = useSearching()
  const best = useMemo(() => run && ({ kind: 'ranked', runId: run.id, index: 0 } as const), [run])
  useOffered(useMemo(() => ({ models: best ? [best] : [] }), [best]))
  const { value, latest } = useModel(best)
  const model = run && (value ?? latest)
  const stale = run !== undefined && isStale(run, data) && (!running || isStale(running, data))
  return (
    <aside className="side preview" aria-label="Best model" data-run={value && run?.id}>
      <div className="row bar">
        <h2 className="grow">Best model</h2>
        {stale && <Badge tone="warning">Out of date</Badge>}
        {model && run && !stale && (
          <span className="muted small">
            <Explain text="Misfit plus a charge for each arc. Lower is better, and a gap under 6 points is slight.">
              Score
            </Explain>{' '}
            {fixed(model.score, 1)}, {run.search.optimal ? 'proven best' : 'best found'}
          </span>
        )}
        {stale && (
          <Button small variant="primary" onPress={searchInPlace}>
            Search again
          </Button>
        )}
        {running?.live === false && (
          <Button small onPress={stopSearch}>
            Stop
          </Button>
        )}
      </div>
      <div className="working">{running && <Progress label="Searching" done={progress?.done} />}</div>
      {failure && (
        <div className="padded">
          <Callout tone="error">{failure}</Callout>
        </div>
      )}
      {model ? (
        <SteadyDiagram model={model} label="The best model" legend steady />
      ) : (
        !run && (
          <Empty
            title="No model yet"
            actions={
              <Button icon={Play} isDisabled={running !== undefined} onPress={searchInPlace}>
                Show the best model
              </Button>
            }
          >
            After one search, the best model follows your edits here.
          </Empty>
        )
      )}
    </aside>
  )
}

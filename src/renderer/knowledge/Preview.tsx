import { Play } from 'lucide-react'
import { memo, type ReactElement, useMemo, useState } from 'react'
import { Diagram } from '../diagram/Diagram.tsx'
import { useOffered } from '../export/offered.ts'
import { useDataRef } from '../state/data-sets.ts'
import { currentRun } from '../state/runs.ts'
import { isStale } from '../state/provenance.ts'
import { isAsked, searchInPlace, stopSearch, useRunningHere, useSearching } from '../state/searching.ts'
import { useModel } from '../state/shown-model.ts'
import { useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { Badge, Callout, Empty, Progress } from '../ui/content.tsx'
import { ScoreChange } from './ScoreChange.tsx'

/** Progress reports leave it alone. */
const SteadyDiagram = memo(Diagram)

/** The best model of the current run, which follows each edit on a small problem. It is drawn before its probabilities are known. */
export function Preview(): ReactElement {
  const data = useDataRef()
  const run = useStore(currentRun)
  const running = useRunningHere()
  const { progress, failure } = useSearching()
  const best = useMemo(() => run && ({ kind: 'ranked', runId: run.id, index: 0 } as const), [run])
  useOffered(useMemo(() => ({ models: best ? [best] : [] }), [best]))
  const { value, latest } = useModel(best)
  const wanted = running !== undefined && !isStale(running, data)
  const found = wanted && progress?.best?.model.data ? progress.best.model : undefined
  const reported = useMemo(
    () => found && { ...found, knowledge: running?.request.data.knowledge },
    [found, running],
  )
  // It stays until something newer can be drawn, so that quick edits never bring an older model back.
  const [early, setEarly] = useState(reported)
  const newest =
    reported ?? (wanted || (run && (!value || (running && isStale(run, data)))) ? early : undefined)
  if (newest !== early) setEarly(newest)
  const model = early ?? (run && (value ?? latest))
  const stale = run !== undefined && isStale(run, data) && !wanted
  return (
    <aside
      className="side preview"
      aria-label="Best model"
      data-run={value && run?.id}
      data-early={early?.fit && ''}
    >
      <div className="row bar">
        <h2 className="grow">Best model</h2>
        {stale && <Badge tone="warning">Out of date</Badge>}
        {model && run && !stale && !early && (
          <span className="muted small">{run.search.optimal ? 'Proven best' : 'Best found'}</span>
        )}
        {stale && (
          <Button small variant="primary" onPress={searchInPlace}>
            Search again
          </Button>
        )}
        {isAsked(running) && (
          <Button small onPress={stopSearch}>
            Stop
          </Button>
        )}
      </div>
      <p className="score-change muted small" style={{ visibility: early && 'hidden' }}>
        {run && <ScoreChange runId={run.id} />}
      </p>
      <div className="working">
        {running && (
          <div className="later">
            <Progress label="Searching" done={progress?.done} />
          </div>
        )}
      </div>
      {failure && (
        <div className="padded">
          <Callout tone="error">{failure}</Callout>
        </div>
      )}
      {model ? (
        <SteadyDiagram model={model} label="The best model" legend steady provisional={early !== undefined} />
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

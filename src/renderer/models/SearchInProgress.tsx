import { Square } from 'lucide-react'
import { type ReactElement, useEffect, useMemo, useState } from 'react'
import { outcomesOf } from '#shared/knowledge/knowledge.ts'
import { stageText } from '#shared/present/glossary.ts'
import { counted, fixed } from '#shared/text.ts'
import { Diagram } from '../diagram/Diagram.tsx'
import { type Searching, stopSearch, useRunningHere, useSearching } from '../state/searching.ts'
import { Button } from '../ui/Button.tsx'
import { Empty, Progress } from '../ui/content.tsx'

/** A search that ends sooner than this goes straight to its result. */
const SLOW_MS = 400

/** The best model so far is redrawn no more often than this, so that it can be read. */
const REDRAW_MS = 1000

export function useSlowSearch(): boolean {
  const running = useRunningHere()
  const [slow, setSlow] = useState<Searching['running']>()
  useEffect(() => {
    const timer = setTimeout(() => setSlow(running), SLOW_MS)
    return () => clearTimeout(timer)
  }, [running])
  return running !== undefined && slow === running && !running.request.live
}

export function SearchInProgress(): ReactElement {
  const progress = useSearching((state) => state.progress)
  const knowledge = useSearching((state) => state.running?.request.data.knowledge)
  const [best, setBest] = useState(progress?.best)
  useEffect(() => {
    const timer = setInterval(() => setBest(useSearching.getState().progress?.best), REDRAW_MS)
    return () => clearInterval(timer)
  }, [])
  const model = useMemo(
    () => best && { ...best.model, knowledge, outcomes: outcomesOf(knowledge ?? []) },
    [best, knowledge],
  )
  return (
    <div className="page">
      <div className="row padded">
        <div className="grow">
          <h2>Searching</h2>
          <p className="muted" role="status">
            {progress?.explored
              ? `${stageText(progress.stage)}: ${counted(progress.explored, 'model')} explored`
              : 'Choosing the equations'}
            {progress?.best && `, best score so far ${fixed(progress.best.score, 1)}`}
          </p>
        </div>
        <Button icon={Square} onPress={stopSearch}>
          Stop and keep the best
        </Button>
      </div>
      <Progress label="Search" done={progress?.done} />
      <div className="page">
        {model ? (
          <Diagram model={model} label="The best model so far" legend={false} />
        ) : (
          <Empty title="No model yet">The best model so far appears here.</Empty>
        )}
      </div>
    </div>
  )
}

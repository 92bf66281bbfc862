import './answers.css'
import { type ReactElement, useEffect, useMemo } from 'react'
import { bestSentence } from '#shared/present/answers/advice-text.ts'
import type { TaskOutput } from '#shared/tasks/index.ts'
import { counted } from '#shared/text.ts'
import { useOffered } from '../export/offered.ts'
import { currentDataSet, useDataRefWithoutNotes } from '../state/data-sets.ts'
import { startDeferredSearch } from '../state/searching.ts'
import { setView, useStore } from '../state/store.ts'
import { type TaskState, useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Callout, Empty, Progress } from '../ui/content.tsx'
import { useAims } from './aims.ts'
import { type FreshRun, useFreshRun } from './fresh-run.tsx'
import { GoalsPanel } from './GoalsPanel.tsx'
import { NewRuns } from './NewRuns.tsx'
import { NextRuns } from './NextRuns.tsx'
import { Contents } from './parts.tsx'
import { Routes } from './Routes.tsx'
import { Trust, WhatToSet } from './WhatToSet.tsx'
import { WhatMatters } from './WhatMatters.tsx'

export function AnswersPage(): ReactElement {
  const data = useDataRefWithoutNotes()
  const { rolesConfirmed, candidates } = useStore(currentDataSet)!
  const aims = useAims()
  const fresh = useFreshRun()
  const runId = fresh.run?.id
  useOffered(
    useMemo(() => ({ models: runId === undefined ? [] : [{ kind: 'ranked', runId, index: 0 }] }), [runId]),
  )
  const effects = useTask('settingEffects', rolesConfirmed ? data : undefined)
  const links = aims.purpose === 'diagram' ? fresh.run?.links : undefined
  const advice = useTask(
    'advice',
    rolesConfirmed ? { data, aims, candidates: candidates?.sourceId, links } : undefined,
  )
  const answered = !effects.pending && !advice.pending
  useEffect(() => {
    if (answered) startDeferredSearch()
  }, [answered])
  useEffect(() => () => startDeferredSearch(), [])
  const shown = effects.value ?? (effects.pending ? effects.latest : undefined)
  const lack = rolesConfirmed
    ? (effects.error ?? shown)
    : 'First confirm which columns you set, and which is the outcome.'
  if (typeof lack === 'string')
    return (
      <Empty title="No answers yet" actions={<Button onPress={showColumns}>Go to the columns</Button>}>
        {lack}
      </Empty>
    )
  if (!lack) return <Progress label="Working out what matters" />
  return <Answered {...lack} stale={effects.pending} advice={advice} fresh={fresh} />
}

function showColumns(): void {
  setView({ page: 'data', tabs: { ...useStore.getState().view.tabs, data: 'columns' } })
}

type AnsweredProps = Exclude<TaskOutput<'settingEffects'>, string> & {
  stale: boolean
  advice: TaskState<'advice'>
  fresh: FreshRun
}

function Answered({ outline, effects, stale, advice, fresh }: AnsweredProps): ReactElement {
  const best = advice.value?.advice
  return (
    <div className="split">
      <div className="page">
        <Contents>
          {counted(outline.runs, 'run')} of {counted(outline.settings.length, 'setting')}
        </Contents>
        <div className="answers scroll" tabIndex={0} role="region" aria-label="The answers">
          {outline.notes.map((note) => (
            <Callout key={note}>{note}</Callout>
          ))}
          <WhatMatters effects={effects} stale={stale} best={best?.best && bestSentence(best)} />
          <Routes mediated={outline.mediated} fresh={fresh} />
          <WhatToSet task={advice} effects={effects} />
          <Trust task={advice} />
          <NextRuns task={advice} fresh={fresh} />
          <NewRuns />
        </div>
      </div>
      <GoalsPanel outline={outline} />
    </div>
  )
}

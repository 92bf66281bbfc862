import type { ReactElement } from 'react'
import { NOT_NORMAL, ROW_CHECKS } from '#shared/analysis/checks/notices.ts'
import { needsRows } from '#shared/fit/classic/sample.ts'
import { useDataRef } from '../state/data-sets.ts'
import { addDrawnModel } from '../state/model-list.ts'
import { useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Callout } from '../ui/content.tsx'
import { Notices } from '../ui/Notices.tsx'
import { setFitOptions } from './Details.tsx'
import { Awaited } from './parts.tsx'
import { type Inspected, useSubject } from './subject.ts'

/** Curves, skew, influential rows and residuals far from normal, each with what would help. */
export function RowNotices({ model }: Inspected): ReactElement {
  const subject = useSubject(model)
  const current = useDataRef()
  const task = useTask('rowChecks', model.data.hasRows ? subject : undefined)
  if (!model.data.hasRows) return <p className="muted small">{needsRows(ROW_CHECKS)}</p>
  // An offer holds the whole of this model's settings, so it would undo any that were changed since.
  const stale =
    current !== undefined && JSON.stringify(current.settings) !== JSON.stringify(model.dataRef.settings)
  const refit = model.ref.kind === 'drawn' && current && (
    <Button small onPress={() => addDrawnModel(model.model, current)}>
      Fit a copy to the current data
    </Button>
  )
  return (
    <Awaited task={task} label="Looking at the rows">
      {(notices) => (
        <>
          {notices.length === 0 && (
            <p className="muted small">The rows show no clear curve, heavy skew or influential run.</p>
          )}
          <Notices
            notices={notices
              .filter(({ topic }) => topic !== NOT_NORMAL)
              .map((notice) => (stale ? { ...notice, offers: [] } : notice))}
          />
          {notices
            .filter(({ topic }) => topic === NOT_NORMAL)
            .map(({ text, offers: [{ label }] }) => (
              <Callout
                key={text}
                actions={
                  <Button small onPress={() => setFitOptions({ robust: true })}>
                    {label}
                  </Button>
                }
              >
                {text}
              </Callout>
            ))}
          {stale && (
            <Callout tone="warning" actions={refit}>
              This is about the data as they were for this model. Their settings have changed since.
            </Callout>
          )}
        </>
      )}
    </Awaited>
  )
}

import type { ReactElement } from 'react'
import { NOT_LINEAR, ROW_CHECKS } from '#shared/analysis/checks/notices.ts'
import { needsRows, type Notice } from '#shared/data/prepared.ts'
import { chooseEquations } from '../equations/ModelEquation.tsx'
import { useOverruling } from '../equations/overrule.ts'
import { useDataRef } from '../state/data-sets.ts'
import { fingerprint } from '../state/provenance.ts'
import { useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Callout } from '../ui/content.tsx'
import { Notices } from '../ui/Notices.tsx'
import { Awaited } from './parts.tsx'
import { type Inspected, useFitInput } from './subject.ts'

/** Wild and influential runs, and what straight lines miss, each with what would help. */
export function RowNotices({ model }: Inspected): ReactElement {
  const input = useFitInput(model)
  const current = useDataRef()
  const task = useTask('rowChecks', model.data.hasRows ? input : undefined)
  if (!model.data.hasRows) return <p className="muted small">{needsRows(ROW_CHECKS)}</p>
  // An offer holds the whole of this model's settings, so it would undo any that were changed since.
  const stale = current !== undefined && fingerprint(current.settings) !== fingerprint(model.dataRef.settings)
  const wild = model.data.notices.filter(({ topic }) => topic === 'wild')
  return (
    <Awaited task={task} label="Looking at the rows">
      {(notices) => (
        <>
          {notices.length + wild.length === 0 && (
            <p className="muted small">No run is wild, and none sways the estimates by itself.</p>
          )}
          <Notices
            notices={[...wild, ...notices]
              .filter(({ topic }) => topic !== NOT_LINEAR)
              .map((notice) => (stale ? { ...notice, offers: [] } : notice))}
          />
          {notices.map(
            (notice) =>
              notice.topic === NOT_LINEAR && <NotLinear key={notice.text} model={model} notice={notice} />,
          )}
          {stale && (
            <Callout tone="warning">
              This is about the data as they were for this model, whose settings differ from the current ones.
            </Callout>
          )}
        </>
      )}
    </Awaited>
  )
}

function NotLinear({ model, notice: { text, offers } }: Inspected & { notice: Notice }): ReactElement {
  const { change } = useOverruling(model)
  const accept = (label: string): void =>
    model.written ? chooseEquations(model) : change(label, (settings) => ({ ...settings, linear: false }))
  const actions = offers.map(({ label }) => (
    <Button key={label} small onPress={() => accept(label)}>
      {label}
    </Button>
  ))
  return <Callout actions={actions.length > 0 && actions}>{text}</Callout>
}

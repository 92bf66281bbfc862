import './knowledge.css'
import { type ReactElement, useEffect } from 'react'
import type { Constraint, Knowledge } from '#shared/knowledge/knowledge.ts'
import { constraintText } from '#shared/knowledge/sentence.ts'
import { useDataRef } from '../state/data-sets.ts'
import { Button } from '../ui/Button.tsx'
import { Badge } from '../ui/content.tsx'
import { Dialog } from '../ui/overlays.tsx'
import { cancelHeldChange, settle, useChanges } from './changes.ts'

interface ConflictListProps {
  conflict: readonly Constraint[]
  /** The constraints that the user stated, and so can switch off. */
  knowledge: Knowledge
  /** Those that were there before the change. */
  before?: Knowledge
  onSwitchOff(constraint: Constraint): void
}

export function ConflictList({
  conflict,
  knowledge,
  before = knowledge,
  onSwitchOff,
}: ConflictListProps): ReactElement {
  return (
    <ul className="conflict">
      {conflict.map((constraint, at) => (
        <li key={at} className="row">
          <span className="grow">
            {constraintText(constraint)}.
            {constraint.note && <span className="muted"> {constraint.note}</span>}
          </span>
          {!knowledge.includes(constraint) ? (
            <Badge>From the data</Badge>
          ) : (
            <>
              {!before.includes(constraint) && <Badge tone="accent">This change</Badge>}
              <Button
                small
                aria-label={`Switch off: ${constraintText(constraint)}`}
                onPress={() => onSwitchOff(constraint)}
              >
                Switch off
              </Button>
            </>
          )}
        </li>
      ))}
    </ul>
  )
}

/** Asks what to do with a change that conflicts, on whichever page it was made. */
export function ConflictDialog(): ReactElement | null {
  const held = useChanges((state) => state.held)
  const current = useDataRef()?.knowledge
  // An undo behind the dialog leaves the change with nothing to apply to.
  useEffect(() => {
    if (held && held.before !== current) cancelHeldChange()
  }, [held, current])
  if (!held) return null
  return (
    <Dialog
      title={held.conflict.length > 1 ? 'These cannot hold together' : 'No model can honour this'}
      onClose={cancelHeldChange}
      footer={
        <Button autoFocus onPress={cancelHeldChange}>
          Cancel the change
        </Button>
      }
    >
      <p className="muted">
        Switch one off to go on. An earlier belief stays in the list, and can be switched on again. Switching
        off this change leaves the rest as it was.
      </p>
      <ConflictList {...held} onSwitchOff={(constraint) => settle(held, constraint)} />
    </Dialog>
  )
}

import { Trash2 } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { abridged, counted } from '#shared/text.ts'
import { deleteRuns } from '../state/runs.ts'
import { notifyFailure } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { Confirm } from '../ui/overlays.tsx'

interface DeleteRunsProps {
  runIds: number[]
  label: string
  /** What goes with them, or what stays. */
  remark: string
}

/** A button that deletes runs, after asking. */
export function DeleteRuns({ runIds, label, remark }: DeleteRunsProps): ReactElement {
  // A run that ends behind the question is not part of it.
  const [asked, setAsked] = useState<number[]>()
  return (
    <>
      <Button icon={Trash2} isDisabled={runIds.length === 0} onPress={() => setAsked(runIds)}>
        {label}
      </Button>
      {asked && (
        <Confirm
          title={asked.length > 1 ? `Delete ${counted(asked.length, 'run')}?` : `Delete run ${asked[0]}?`}
          action="Delete"
          onConfirm={() => void deleteRuns(asked).catch(notifyFailure)}
          onClose={() => setAsked(undefined)}
        >
          {asked.length > 1 && `These are runs ${abridged(asked.map(String), 10)}. `}
          {remark} This cannot be undone.
        </Confirm>
      )}
    </>
  )
}

import type { ReactElement } from 'react'
import { withArc, withoutArc } from '#shared/graph/edit.ts'
import { type Arc, arcText } from '#shared/graph/model.ts'
import { editModel } from '../state/model-list.ts'
import { Button } from '../ui/Button.tsx'
import type { Inspected } from './subject.ts'

/** Changes a drawn model, or a copy of a found one, as one step to undo. */
export function ApplyButton({
  model,
  arc,
  change,
}: Inspected & { arc: Arc; change: 'add' | 'remove' }): ReactElement {
  const [verb, apply] = change === 'add' ? (['Add', withArc] as const) : (['Remove', withoutArc] as const)
  return (
    <Button
      small
      aria-label={`${verb} ${arcText(arc)}`}
      onPress={() => editModel(`${change} ${arcText(arc)}`, model, (current) => apply(current, arc))}
    >
      {verb}
    </Button>
  )
}

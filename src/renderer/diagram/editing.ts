import { useState } from 'react'
import { InputError } from '#shared/errors.ts'
import { withArc, withoutArc, withoutVariable } from '#shared/graph/edit.ts'
import { type Arc, arcText, type Model } from '#shared/graph/model.ts'
import { editModel } from '../state/model-list.ts'
import type { ShownModel } from '../state/shown-model.ts'
import { select } from '../state/store.ts'

/** Each edit is one step to undo. On a found model it goes to a copy. */
export interface Editing {
  /** Why the latest edit was refused. */
  refusal?: string
  dismiss(): void
  add(arc: Arc): void
  remove(arc: Arc): void
  reverse(arc: Arc): void
  retype(arc: Arc): void
  removeVariable(variable: string): void
}

export function useEditing(shown: ShownModel): Editing {
  const { model, data } = shown
  const [refused, setRefused] = useState<{ model: Model; reason: string }>()

  function apply(label: string, change: (model: Model) => Model, arc?: Arc): void {
    try {
      editModel(label, shown, change)
      select(arc && { kind: 'arc', arc })
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      setRefused({ model, reason: error.message })
    }
  }
  const put = (label: string, arc: Arc): void =>
    apply(label, (current) => withArc(current, arc, data.terms), arc)

  return {
    refusal: refused?.model === model ? refused.reason : undefined,
    dismiss: () => setRefused(undefined),
    add: (arc) => put(`add ${arcText(arc)}`, arc),
    remove: (arc) => apply(`delete ${arcText(arc)}`, (current) => withoutArc(current, arc, data.terms)),
    reverse: (arc) => put(`reverse ${arcText(arc)}`, { from: arc.to, to: arc.from, kind: arc.kind }),
    retype: (arc) =>
      put(`retype ${arcText(arc)}`, {
        from: arc.from,
        to: arc.to,
        kind: arc.kind === 'cause' ? 'correlation' : 'cause',
      }),
    removeVariable: (variable) =>
      apply(`remove ${variable}`, (current) => withoutVariable(current, variable, data.terms)),
  }
}

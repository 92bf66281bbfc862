import { useState } from 'react'
import { traitsOf } from '#shared/data/prepared.ts'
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

function categoryRefusal(variable: string): string {
  return `${variable} is a category, which in classic path analysis can only be a cause. To explain it, switch that off on the Data page, or pick one of its levels there.`
}

export function useEditing(shown: ShownModel): Editing {
  const { stated: model } = shown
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
  function put(label: string, arc: Arc): void {
    const { data } = shown
    if (data.linear && arc.kind === 'cause' && traitsOf(data, arc.to).kind === 'category')
      setRefused({ model, reason: categoryRefusal(arc.to) })
    else apply(label, (current) => withArc(current, arc), arc)
  }

  return {
    refusal: refused?.model === model ? refused.reason : undefined,
    dismiss: () => setRefused(undefined),
    add: (arc) => put(`add ${arcText(arc)}`, arc),
    remove: (arc) => apply(`delete ${arcText(arc)}`, (current) => withoutArc(current, arc)),
    reverse: (arc) => put(`reverse ${arcText(arc)}`, { from: arc.to, to: arc.from, kind: arc.kind }),
    retype: (arc) =>
      put(`retype ${arcText(arc)}`, {
        from: arc.from,
        to: arc.to,
        kind: arc.kind === 'cause' ? 'correlation' : 'cause',
      }),
    removeVariable: (variable) =>
      apply(`remove ${variable}`, (current) => withoutVariable(current, variable)),
  }
}

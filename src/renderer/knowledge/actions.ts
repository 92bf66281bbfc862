import { ArrowLeftRight, Ban, Lock, LockOpen, Unlink } from 'lucide-react'
import { type PairAction, withoutConstraint, withPairAction } from '#shared/knowledge/edit.ts'
import type { Constraint } from '#shared/knowledge/knowledge.ts'
import { type Arc, arcText } from '#shared/graph/model.ts'
import { currentDataRef } from '../state/data-sets.ts'
import { useStore } from '../state/store.ts'
import type { MenuAction } from '../ui/overlays.tsx'
import { changeKnowledge, holdsConstraint } from './changes.ts'

/**
 * What can be stated of an arc between variables, for any menu or panel. For a pair that the model does not link,
 * `linked` is false and both directions are offered.
 */
export function pairActions({ from, to, kind }: Arc, linked: boolean = true): MenuAction[] {
  const knowledge = currentDataRef(useStore.getState())?.knowledge ?? []
  const arc = { from, to, kind }
  const action = (label: string, icon: MenuAction['icon'], name: PairAction, target: Arc): MenuAction => ({
    label,
    icon,
    run: () =>
      changeKnowledge(label[0].toLowerCase() + label.slice(1), (current) =>
        withPairAction(current, name, target),
      ),
  })
  const toggle = (target: Arc, stated: 'required' | 'forbidden'): MenuAction => {
    const constraint: Constraint = { kind: stated, from: target.from, to: target.to, arc: target.kind }
    const [verb, icon] = stated === 'required' ? (['require', Lock] as const) : (['forbid', Ban] as const)
    if (!holdsConstraint(knowledge, constraint))
      return action(`${stated === 'required' ? 'Require' : 'Forbid'} ${arcText(target)}`, icon, verb, target)
    const label = `longer ${verb} ${arcText(target)}`
    return {
      label: `No ${label}`,
      icon: LockOpen,
      run: () => changeKnowledge(`no ${label}`, (current) => withoutConstraint(current, constraint)),
    }
  }
  const back: Arc = { from: to, to: from, kind: 'cause' }
  const arcs = linked ? [arc] : [{ ...arc, kind: 'cause' as const }, back]
  return [
    ...arcs.map((target) => toggle(target, 'required')),
    ...arcs.map((target) => toggle(target, 'forbidden')),
    ...(linked && kind === 'cause'
      ? [action(`Reverse: require ${arcText(back)}`, ArrowLeftRight, 'reverse', arc)]
      : []),
    action(`Declare ${from} and ${to} independent`, Unlink, 'independent', arc),
  ]
}

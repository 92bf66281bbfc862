/** What keys and clicks do to a cell of the grid. */

import { ArrowRight, Ban, Eraser, type LucideIcon, ThumbsDown, ThumbsUp, Unlink } from 'lucide-react'
import { superseded, withConstraint, withoutConstraint } from '#shared/knowledge/edit.ts'
import type { Constraint, Knowledge } from '#shared/knowledge/knowledge.ts'

/** Something that one key states of a cell of the grid. */
export interface Brush {
  label: string
  key: string
  icon: LucideIcon
  /** Undefined clears the cell. */
  constraint(from: string, to: string): Constraint | undefined
}

export const BRUSHES: Brush[] = [
  {
    label: 'Require',
    key: 'R',
    icon: ArrowRight,
    constraint: (from, to) => ({ kind: 'required', from, to, arc: 'cause' }),
  },
  {
    label: 'Forbid',
    key: 'F',
    icon: Ban,
    constraint: (from, to) => ({ kind: 'forbidden', from, to, arc: 'cause' }),
  },
  {
    label: 'Likely',
    key: 'L',
    icon: ThumbsUp,
    constraint: (from, to) => ({ kind: 'likely', from, to, probability: 0.9 }),
  },
  {
    label: 'Unlikely',
    key: 'U',
    icon: ThumbsDown,
    constraint: (from, to) => ({ kind: 'likely', from, to, probability: 0.1 }),
  },
  {
    label: 'Independent',
    key: 'I',
    icon: Unlink,
    constraint: (from, to) => ({ kind: 'independent', between: [from, to], given: [] }),
  },
  { label: 'Clear', key: 'Delete', icon: Eraser, constraint: () => undefined },
]

function isOfDirectCause(constraint: Constraint): boolean {
  return constraint.kind === 'likely' || ('arc' in constraint && constraint.arc === 'cause')
}

/** A belief about the direct cause supersedes the cell's others about that. No belief clears all that was `stated`. */
export function painted(
  knowledge: Knowledge,
  stated: Constraint[],
  belief: Constraint | undefined,
): Knowledge {
  if (!belief) return stated.reduce(withoutConstraint, knowledge)
  return stated
    .filter((one) => isOfDirectCause(belief) && isOfDirectCause(one) && one.kind !== belief.kind)
    .reduce(superseded, withConstraint(knowledge, belief))
}

/** Pressing a cell goes round: forbidden, required, nothing. It leaves alone what another press could not bring back. */
export function nextBrush(stated: Constraint[]): Brush | undefined {
  const [first] = stated
  if (stated.length > 1 || (first && (first.note || first.kind === 'likely' || !isOfDirectCause(first))))
    return undefined
  const label = !first ? 'Forbid' : first.kind === 'forbidden' ? 'Require' : 'Clear'
  return BRUSHES.find((brush) => brush.label === label)
}

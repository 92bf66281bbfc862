import {
  ArrowRight,
  Ban,
  CircleSlash2,
  Eraser,
  type LucideIcon,
  Route,
  RouteOff,
  Spline,
  ThumbsDown,
  ThumbsUp,
  Unlink,
} from 'lucide-react'
import { withConstraint, withoutConstraint } from '#shared/knowledge/edit.ts'
import type { Constraint } from '#shared/knowledge/knowledge.ts'
import type { PairState } from '#shared/knowledge/pairs.ts'
import { constraintText } from '#shared/knowledge/sentence.ts'
import { changeKnowledge } from './changes.ts'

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

/** A brush replaces what the cell said of the direct cause. Clearing removes all that was stated of it. */
export function paint(brush: Brush, from: string, to: string, { stated }: PairState): void {
  const constraint = brush.constraint(from, to)
  const replaced = stated.filter(
    (one) => !constraint || one.kind === 'likely' || ('arc' in one && one.arc === 'cause'),
  )
  if (from === to || (!constraint && replaced.length === 0)) return
  changeKnowledge(
    constraint ? `state “${constraintText(constraint)}”` : `clear ${from} → ${to}`,
    (knowledge) => {
      const added = constraint ? withConstraint(knowledge, constraint) : knowledge
      return replaced.filter(({ kind }) => kind !== constraint?.kind).reduce(withoutConstraint, added)
    },
  )
}

/** A click on the selected cell goes round: forbidden, required, nothing. */
export function nextBrush({ stated: [first] }: PairState): Brush {
  const label = !first ? 'Forbid' : first.kind === 'forbidden' && first.arc === 'cause' ? 'Require' : 'Clear'
  return BRUSHES.find((brush) => brush.label === label)!
}

export function cellLook({ stated: [first], implied }: PairState): { icon?: LucideIcon; className: string } {
  if (!first)
    return implied
      ? { icon: implied.required ? ArrowRight : undefined, className: 'implied' }
      : { className: '' }
  const look = (icon: LucideIcon, favours: boolean): ReturnType<typeof cellLook> => ({
    icon,
    className: favours ? 'for' : 'against',
  })
  if (first.kind === 'likely')
    return look(first.probability < 0.5 ? ThumbsDown : ThumbsUp, first.probability >= 0.5)
  if (first.kind === 'required') return look(first.arc === 'cause' ? ArrowRight : Spline, true)
  if (first.kind === 'forbidden') return look(first.arc === 'cause' ? Ban : CircleSlash2, false)
  return first.kind === 'affects'
    ? look(Route, true)
    : look(first.kind === 'independent' ? Unlink : RouteOff, false)
}

export function cellText(from: string, to: string, { stated, implied }: PairState): string {
  if (from === to) return 'A variable cannot cause itself.'
  const sentences = stated.map((constraint) => `Stated: ${constraintText(constraint)}.`)
  if (implied) sentences.push(`Implied: ${implied.required ? 'required' : 'ruled out'} by ${implied.reason}.`)
  return sentences.join(' ') || 'Left to the data.'
}

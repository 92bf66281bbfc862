/** How a cell of the grid looks and reads. */

import {
  ArrowRight,
  Ban,
  CircleSlash2,
  type LucideIcon,
  Route,
  RouteOff,
  Spline,
  ThumbsDown,
  ThumbsUp,
  Unlink,
} from 'lucide-react'
import type { PairState } from '#shared/knowledge/pairs.ts'
import { constraintText } from '#shared/knowledge/sentence.ts'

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

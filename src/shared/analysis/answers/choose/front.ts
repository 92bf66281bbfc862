/** Trade-offs among several goals. Every gain is better when higher. */
import { leastOf } from '../../../numeric/least.ts'

/** Those that no other matches on every goal and beats on one, the best on the first goal first. */
export function frontOf<Item>(items: readonly Item[], gainsOf: (item: Item) => number[]): Item[] {
  const gains = items.map(gainsOf)
  const order = [...items.keys()].sort(
    (one, other) => gains[other].map((gain, at) => gain - gains[one][at]).find((gap) => gap !== 0) ?? 0,
  )
  const kept: number[] = []
  // The last that was kept is the likeliest to beat the next.
  for (const at of order)
    if (kept.findLast((other) => gains[other].every((gain, goal) => gain >= gains[at][goal])) === undefined)
      kept.push(at)
  return kept.map((at) => items[at])
}

/**
 * How far something falls short of the front's best on each goal, as a share of the front's span: the greatest such
 * shortfall, and a little of the rest (the augmented Chebyshev distance of Steuer and Choo 1983).
 */
export function shortfallFrom(front: readonly number[][]): (gains: readonly number[]) => number {
  const spans = front[0].map((_, goal) => {
    const best = leastOf(front, (gains) => -gains[goal])[goal]
    return { best, width: best - leastOf(front, (gains) => gains[goal])[goal] || 1 }
  })
  return (gains) => {
    const shares = spans.map(({ best, width }, goal) => (best - gains[goal]) / width)
    return Math.max(...shares) + 0.05 * shares.reduce((sum, share) => sum + share)
  }
}

/** At most `most` of them, evenly along the list, with both ends. */
export function thinned<Item>(items: readonly Item[], most: number): Item[] {
  if (items.length <= most) return [...items]
  return Array.from({ length: most }, (_, at) => items[Math.round((at * (items.length - 1)) / (most - 1))])
}

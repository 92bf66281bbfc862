const GOLDEN = (Math.sqrt(5) - 1) / 2

/**
 * Where a smooth function of one number is least: the best of a grid with this spacing, refined between its neighbours
 * by golden sections (Kiefer 1953).
 */
export function minimize(cost: (at: number) => number, from: number, to: number, spacing: number): number {
  let [best, least] = [from, Infinity]
  for (let at = from; at <= to; at += spacing) {
    const value = cost(at)
    if (value < least) [best, least] = [at, value]
  }
  let [low, high] = [best - spacing, best + spacing]
  let [left, right] = [high - GOLDEN * (high - low), low + GOLDEN * (high - low)]
  let [atLeft, atRight] = [cost(left), cost(right)]
  while (high - low > 1e-6) {
    if (atLeft < atRight) {
      ;[high, right, atRight] = [right, left, atLeft]
      atLeft = cost((left = high - GOLDEN * (high - low)))
    } else {
      ;[low, left, atLeft] = [left, right, atRight]
      atRight = cost((right = low + GOLDEN * (high - low)))
    }
  }
  return (low + high) / 2
}

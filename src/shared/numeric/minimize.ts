/** Finds where a smooth function of one number is least. */

type Cost = (at: number) => number

export interface Least {
  at: number
  value: number
}

/** The smaller part of a golden section. */
const GOLDEN = (3 - Math.sqrt(5)) / 2

/** The best of a grid with this spacing, refined between its neighbours. */
export function minimize(cost: Cost, from: number, to: number, spacing: number): number {
  let best: Least = { at: from, value: Infinity }
  for (let at = from; at <= to; at += spacing) {
    const value = cost(at)
    if (value < best.value) best = { at, value }
  }
  return leastBetween(cost, best.at - spacing, best.at + spacing, 1e-6, best).at
}

/** For a function with one dip in the range: by parabolas where they help, and otherwise by golden sections (Brent 1973, chapter 5). */
export function leastBetween(cost: Cost, low: number, high: number, tolerance: number, known?: Least): Least {
  const tried = (at: number): Least => ({ at, value: cost(at) })
  const shortest = tolerance / 4
  let best = known ?? tried(low + GOLDEN * (high - low))
  let [second, third] = [best, best]
  let [step, earlier] = [0, 0]
  while (Math.max(best.at - low, high - best.at) > 2 * shortest) {
    const longer = (high - best.at > best.at - low ? high : low) - best.at
    const vertex = vertexOf(best, second, third)
    // Steps that do not shrink by half in two turns might never end.
    const helps =
      vertex > low &&
      vertex < high &&
      Math.abs(earlier) > shortest &&
      Math.abs(vertex - best.at) < Math.abs(earlier) / 2
    earlier = helps ? step : longer
    step = helps ? vertex - best.at : GOLDEN * longer
    if (Math.min(Math.abs(step), best.at + step - low, high - best.at - step) < shortest)
      step = Math.sign(longer) * shortest
    const next = tried(best.at + step)
    const better = next.value < best.value
    const bound = better ? best.at : next.at
    if (better === step > 0) low = bound
    else high = bound
    if (better) [best, second, third] = [next, best, second]
    else if (next.value <= second.value || second === best) [second, third] = [next, second]
    else if (next.value <= third.value || third === best || third === second) third = next
  }
  return best
}

/** Of the parabola through three points; NaN unless they differ. */
function vertexOf(one: Least, two: Least, three: Least): number {
  const [near, far] = [one.at - two.at, one.at - three.at]
  const [left, right] = [near * (one.value - three.value), far * (one.value - two.value)]
  return one.at - (near * left - far * right) / (2 * (left - right))
}

/** The item of least cost: the first of those that lie within `tolerance` of each other. A cost of NaN loses. */
export function leastOf<Item>(
  items: readonly Item[],
  cost: (item: Item) => number,
  tolerance: number = 0,
): Item {
  const costs = items.map((item) => cost(item))
  return items[
    costs.reduce(
      (best, own, at) => (own < costs[best] - tolerance || Number.isNaN(costs[best]) ? at : best),
      0,
    )
  ]
}

/** The best of some choices by their scores, of which the first wins whatever rounding says. */
export function bestScored<Item>(items: readonly Item[], score: (item: Item) => number): Item {
  return leastOf(items, score, 1e-6)
}

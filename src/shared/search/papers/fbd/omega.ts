/**
 * ω = (r − β)/r: the share of a correlation that is not due to the direct effect (Ballesteros 1994).
 * It is null where r is within sampling error of zero, for a share of nothing is noise.
 */
export function omegaOf(r: number, beta: number, n: number): number | null {
  return Math.abs(r) * Math.sqrt(n) > 1.96 ? (r - beta) / r : null
}

export const OMEGA_EXPLANATION =
  'ω = (r − β)/r, the share of the correlation that is not the direct effect. Far from 0, other routes or hidden causes do much of the work.'

/** Two clusters are found in any values. Below this, they are all small, and none is pruned. */
const LEAST_THRESHOLD = 0.25

/**
 * A threshold on |ω| between its two clusters, by exact 2-means. Sizes are capped at 1, where nothing of r is
 * direct, so that one huge ratio cannot be a cluster by itself; their square roots even out the spread,
 * which grows with ω.
 */
export function clusteredThreshold(omegas: readonly number[]): number {
  const sizes = omegas.map((omega) => Math.min(1, Math.abs(omega))).sort((a, b) => a - b)
  const roots = sizes.map(Math.sqrt)
  const total = roots.reduce((sum, root) => sum + root, 0)
  let threshold = 0.5
  let widest = 0
  let below = 0
  for (let count = 1; count < sizes.length; count++) {
    below += roots[count - 1]
    const above = sizes.length - count
    // The sum of squares between the clusters, times their joint size.
    const separation = count * above * (below / count - (total - below) / above) ** 2
    if (separation > widest + 1e-12) [widest, threshold] = [separation, (sizes[count - 1] + sizes[count]) / 2]
  }
  return Math.max(LEAST_THRESHOLD, threshold)
}

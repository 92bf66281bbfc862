/**
 * Learns a kernel from standardised results: the mode of its posterior under log-normal priors (Hvarfner et al. 2024),
 * found by Rprop (Blum and Riedmiller 2013). Large logs count as independent blocks, whose cost grows only with their number.
 */
import { invert } from '../../../numeric/flat.ts'
import { dotAt } from '../../../numeric/vectors.ts'
import { covariance, type Kernel, parts, type Points } from './kernel.ts'

export interface Block {
  points: Points
  targets: Float64Array
  /** The variance of each target that its repeats show. */
  noise: Float64Array
}

const STEPS = { most: 24, rough: 10, first: 0.4, longest: 1, settled: 0.04 }
/** These keep the covariance of a noiseless log from becoming singular. */
const LEAST_NUGGET = 1e-5
const GREATEST_LOG = 6

/** The means and deviations of the logarithms of each length scale, then of the signal, the nugget, and the additive and paired parts. */
function priorOf(width: number): { mean: number; sd: number }[] {
  // Distances grow with the root of the number of settings, and so should the length scales.
  const length = { mean: Math.log(0.7 * Math.sqrt(width)), sd: 1.2 }
  return [
    ...Array.from({ length: width }, () => length),
    { mean: 0, sd: 1.5 },
    { mean: -3, sd: 2 },
    { mean: -3, sd: 2 },
    { mean: -5, sd: 2 },
  ]
}

function kernelAt(logs: Float64Array): Kernel {
  const width = logs.length - 4
  return {
    weights: logs.slice(0, width).map((log) => 5 * Math.exp(-2 * log)),
    signal: Math.exp(logs[width]),
    nugget: Math.exp(logs[width + 1]) + LEAST_NUGGET,
    additive: Math.exp(logs[width + 2]),
    paired: Math.exp(logs[width + 3]),
  }
}

export function learn(blocks: readonly Block[]): Kernel {
  const prior = priorOf(blocks[0].points.width)
  const logs = Float64Array.from(prior, ({ mean }) => mean)
  const steps = logs.map(() => STEPS.first)
  const last = logs.map(() => 0)
  for (let round = 0; round < STEPS.most && Math.max(...steps) > STEPS.settled; round++) {
    const slopes = logs.map((log, at) => (prior[at].mean - log) / prior[at].sd ** 2)
    // The first steps only find the region, for which one block will do.
    for (const block of round < STEPS.rough ? blocks.slice(0, 1) : blocks)
      addSlopes(block, kernelAt(logs), slopes)
    if (round === STEPS.rough && blocks.length > 1) steps.fill(STEPS.first / 2)
    slopes.forEach((slope, at) => {
      const turned = slope * last[at] < 0
      if (last[at] !== 0 || slope === 0)
        steps[at] = Math.min(STEPS.longest, steps[at] * (slope * last[at] > 0 ? 1.2 : 0.5))
      last[at] = turned ? 0 : slope
      logs[at] = Math.min(GREATEST_LOG, logs[at] + Math.sign(last[at]) * steps[at])
    })
  }
  return kernelAt(logs)
}

interface Solved {
  /** The kernel's four `parts` for each pair, along the lower triangle. */
  pairs: Float64Array
  inverse: Float64Array
  /** The inverse times the targets. */
  pulls: Float64Array
}

function solve({ points, targets, noise }: Block, kernel: Kernel): Solved {
  const n = points.count
  const [matrix, pairs] = [new Float64Array(n * n), new Float64Array(2 * n * (n + 1))]
  for (let i = 0, at = 0; i < n; i++) {
    for (let j = 0; j <= i; j++) {
      matrix[i * n + j] = covariance(kernel, points, i, points, j)
      pairs[at++] = parts.reach
      pairs[at++] = parts.matern
      pairs[at++] = parts.additive
      pairs[at++] = parts.paired
    }
    matrix[i * (n + 1)] += kernel.nugget + noise[i]
  }
  const inverse = invert(matrix, n)!
  return { pairs, inverse, pulls: targets.map((_, i) => dotAt(inverse, i * n, targets, 0, n)) }
}

/** Rasmussen and Williams (2006), equation 5.9, by the logarithm of each parameter. */
function addSlopes(block: Block, kernel: Kernel, slopes: Float64Array): void {
  const { count: n, width, numbers, coordinates } = block.points
  const { pairs, inverse, pulls } = solve(block, kernel)
  const byAxis = new Float64Array(width)
  let diagonal = 0
  let matern = 0
  let additive = 0
  let paired = 0
  for (let i = 0, at = 0; i < n; i++)
    for (let j = 0; j <= i; j++, at += 4) {
      const weight = (pulls[i] * pulls[j] - inverse[i * n + j]) * (i === j ? 0.5 : 1)
      const reach = pairs[at]
      const steepness = (weight * pairs[at + 1] * (1 + reach)) / (3 + 3 * reach + reach * reach)
      if (i === j) diagonal += weight
      matern += weight * pairs[at + 1]
      additive += weight * pairs[at + 2]
      paired += weight * pairs[at + 3]
      for (let axis = 0; axis < width; axis++) {
        const gap = coordinates[i * width + axis] - coordinates[j * width + axis]
        byAxis[axis] += axis < numbers ? steepness * gap * gap : gap === 0 ? 0 : steepness
      }
    }
  byAxis.forEach((sum, axis) => (slopes[axis] += sum * kernel.signal * kernel.weights[axis]))
  slopes[width] += matern * kernel.signal
  slopes[width + 1] += diagonal * (kernel.nugget - LEAST_NUGGET)
  slopes[width + 2] += additive * kernel.additive
  slopes[width + 3] += paired * kernel.paired
}

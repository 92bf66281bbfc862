/** The prior over models: order-modular (Friedman and Koller 2003), with the chance of an arc taken from the data. */
import type { Graph } from '../../graph/graph.ts'
import { smallSampleCharge } from '../../equations/score/options.ts'
import type { Problem } from '../problem.ts'
import { priorPoints } from '../setting.ts'

/**
 * What is believed before the data: every causal order that the knowledge allows is as likely as any other, and within
 * it each arc is present by the same chance. All is in points, which are −2 times the logarithm of a weight.
 */
export interface Prior {
  /** In every order, a variable comes after those of a lower stage. */
  stages: Int32Array
  /** What multiplies an equation's score. */
  trust: number
  /**
   * What an equation with so many causes pays beyond its score, whose own charge is set to avoid false arcs. It includes
   * the small-sample correction of Hurvich and Tsai (1989).
   */
  surcharges: Float64Array
  /** What a correlation arc of one coefficient pays, beside `hiddenPoints`. */
  charge: number
  /** What it adds for a model's first, second, … correlation arc to be one and not a cause. */
  hiddenPoints(count: number): number
}

/**
 * The score takes its families, scales and shapes as known, though the same rows chose them. So an arc pays a little
 * more, and n rows count as n / (n + `rows`) of themselves, as in a power posterior (Grünwald and van Ommen 2017). Both
 * were chosen for calibration on simulated logs.
 */
const CALIBRATION = { points: 1, rows: 10 }

export function trustIn({ n }: Pick<Problem, 'n'>): number {
  return n / (n + CALIBRATION.rows)
}

/** The user's likely and unlikely causes are part of the score, and must keep their odds when that is multiplied. */
export function withFirmOdds(problem: Problem): Problem {
  const { pairCharge, priorCharge } = problem
  if (!priorCharge) return problem
  const lost = 1 / trustIn(problem) - 1
  return { ...problem, pairCharge: pairCharge!.map((charge, pair) => charge + lost * priorCharge[pair]) }
}

/** The chance of an arc is the share of the possible ones that `best` has, by Laplace's rule, and at most a half. */
export function priorFor(problem: Problem, best: Graph): Prior {
  const { size, n, penalty, mayCause, fixed } = problem
  const causeCount = ({ parents }: Graph): number => parents.reduce((sum, { length }) => sum + length, 0)
  const [found, required] = [causeCount(best), causeCount(fixed)]
  let possible = 0
  for (let one = 0; one < size; one++)
    for (let other = 0; other < one; other++)
      possible += mayCause[one * size + other] | mayCause[other * size + one]
  const chance = Math.min(0.5, (found - required + 1) / (possible - required + 2))
  const charge = Math.log(n) + priorPoints(chance) + CALIBRATION.points
  const trust = trustIn(problem)
  return {
    stages: stagesOf(problem),
    surcharges: Float64Array.from(
      { length: size },
      (_, causes) => (charge - trust * penalty) * causes + smallSampleCharge(n, causes + 1),
    ),
    charge,
    trust,
    // Any share of the links may be hidden causes, so each one makes the next more likely.
    hiddenPoints: (count) => 2 * Math.log(Math.max(1, (found + 1) / count)),
  }
}

/**
 * The prior of a hidden cause's correlation: so strong a one has this chance. It is a product of two effects, so it is
 * mostly weaker than a cause, whereas effects that cancel by chance mimic strong ones. Chosen for calibration on simulated logs.
 */
const STRONG = { correlation: 0.5, chance: 0.05 }

/** Of a correlation from none: the square root of twice the Kullback–Leibler divergence. */
function distanceOf(squared: number): number {
  return Math.sqrt(-Math.log(1 - squared))
}

/**
 * What a correlation arc pays for its squared correlation, against a flat prior. This is the penalised-complexity prior
 * (Simpson et al. 2017), exponential in the distance, times the width of (1 − r²) / √n that the data leave, of which the
 * arc's charge counts 1 / √n. The bounds keep it finite.
 */
export function strengthPoints(squared: number): number {
  const bounded = Math.min(0.9, Math.max(1e-4, squared))
  const rate = -Math.log(STRONG.chance) / distanceOf(STRONG.correlation ** 2)
  const distance = distanceOf(bounded)
  return 2 * rate * distance - 2 * Math.log((rate * Math.sqrt(bounded)) / distance)
}

/** A variable's stage is the number of those that the knowledge lets affect it. */
function stagesOf({ size, mayCause }: Problem): Int32Array {
  const variables = [...Array(size).keys()]
  // Nearly every pair may be linked, so each variable that is reached looks only among those that are not yet.
  const reached = (start: number, strides: [number, number]): Set<number> => {
    const found = new Set([start])
    let rest = variables
    for (const one of found)
      rest = rest.filter((other) => !(mayCause[one * strides[0] + other * strides[1]] && found.add(other)))
    return found
  }
  const stages = new Int32Array(size)
  for (const variable of variables) {
    if (stages[variable] > 0) continue
    const [above, below] = [reached(variable, [1, size]), reached(variable, [size, 1])]
    for (const other of above) if (below.has(other)) stages[other] = above.size
  }
  return stages
}

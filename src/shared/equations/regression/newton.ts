/** The optimiser behind the maximum-likelihood regressions. */
import { SINGULAR, solveLower, solveUpper } from '../../numeric/flat.ts'
import { addScaled, dot } from '../../numeric/vectors.ts'

const MAX_STEPS = 200
/** The damping that a first refused step gets, what multiplies it after a refusal and after a good step, and its most. */
const DAMPING = { first: 0.003, rise: 10, fall: 0.1, most: 1e15 }
/** Where rounding leaves the information singular, steps crawl on for ever. They end once one gains less than this. */
const STALLED = 0.02
/** A step that gains this many times what it promised is followed further. */
const FLATTENING = 1.2
/** Where rounding hides every further gain, the maximum counts as found if no more than this was expected. */
export const NEGLIGIBLE = 1e-3

/** A log-likelihood at some parameters. Its derivatives can be had only until the next is asked for. */
export interface Point {
  logl: number
  derivatives(): { gradient: Float64Array; information: Float64Array }
}

export interface Maximum {
  parameters: Float64Array
  logl: number
  converged: boolean
  information: Float64Array
  /** The step that would have come next, and what it is expected to add. */
  step: Float64Array
  gain: number
}

/**
 * Cholesky's factor, with each pivot made positive (Gill, Murray and Wright 1981, section 4.4.2). A step then leads
 * uphill where the surface is not concave, and stays finite where it is flat.
 */
function positiveFactor(information: Float64Array, size: number): { factor: Float64Array; concave: boolean } {
  const factor = new Float64Array(size * size)
  let concave = true
  for (let i = 0; i < size; i++)
    for (let j = 0; j <= i; j++) {
      let sum = information[i * size + j]
      for (let k = 0; k < j; k++) sum -= factor[i * size + k] * factor[j * size + k]
      if (j < i) factor[i * size + j] = sum / factor[j * size + j]
      else {
        const least = SINGULAR * Math.max(Math.abs(information[i * size + i]), SINGULAR)
        concave &&= sum > -least
        factor[i * size + i] = Math.sqrt(Math.max(Math.abs(sum), least))
      }
    }
  return { factor, concave }
}

/** Multiplies vectors by the inverse of the information. */
export function solverOf(information: Float64Array): {
  solve(vector: Float64Array): Float64Array
  concave: boolean
} {
  const size = Math.sqrt(information.length)
  const { factor, concave } = positiveFactor(information, size)
  return {
    concave,
    solve(vector) {
      const solution = vector.slice()
      solveLower(factor, size, solution)
      solveUpper(factor, size, solution)
      return solution
    },
  }
}

export function moved(parameters: Float64Array, length: number, step: Float64Array): Float64Array {
  const next = parameters.slice()
  addScaled(next, length, step)
  return next
}

/**
 * Newton's method, until a step is expected to add less than `tolerance`. Judging by the likelihood and not by the
 * parameters lets it end at finite ones under separation, where the maximum itself is at infinity. Near separation a step
 * overshoots in a few flat directions, so a refused one is damped in those (Marquardt 1963). The damping is a multiple
 * of the first information, so that no step depends on the order or the units of the terms.
 */
export function maximize(
  at: (parameters: Float64Array) => Point,
  start: Float64Array,
  tolerance: number,
): Maximum {
  let first: Float64Array | undefined
  let parameters = start
  let point = at(parameters)
  for (let steps = 0, damping = 0, before = -Infinity; ; steps++) {
    const { logl } = point
    const { gradient, information } = point.derivatives()
    const { solve, concave } = solverOf(information)
    const whole = solve(gradient)
    const gain = dot(gradient, whole) / 2
    const converged = gain < Math.max(tolerance, NEGLIGIBLE)
    const reached = { parameters, logl, information, step: whole, gain, converged }
    if ((concave ? gain < tolerance : logl - before < STALLED) || steps === MAX_STEPS) return reached
    before = logl
    first ??= information

    let step: Float64Array
    let promised: number
    for (; ; damping = damping === 0 ? DAMPING.first : damping * DAMPING.rise) {
      step = damping === 0 ? whole : solverOf(moved(information, damping, first)).solve(gradient)
      promised = dot(gradient, step) / 2
      if (damping > DAMPING.most || !(promised > Number.EPSILON * Math.abs(logl))) return reached
      parameters = moved(reached.parameters, 1, step)
      point = at(parameters)
      // Armijo's condition, with a quarter of the gain that the slope promises, refuses steps that overshoot far.
      if (point.logl - logl >= promised / 2) break
    }
    damping *= DAMPING.fall
    // Under separation each step gains a quarter more than it promised, and leaves 1/e of what was left. Longer ones end sooner.
    if (point.logl - logl < FLATTENING * promised) continue
    for (let length = 2, last = point.logl; ; length *= 2, last = point.logl) {
      const further = moved(reached.parameters, length, step)
      point = at(further)
      if (point.logl >= last) parameters = further
      else point = at(parameters)
      if (!(point.logl - last > tolerance)) break
    }
  }
}

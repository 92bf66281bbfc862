/**
 * Maximum-likelihood regression in the families other than the normal, with sandwich errors (White 1982) where needed.
 */
import { addScaled } from '../../numeric/vectors.ts'
import { type Basis, weightsOf } from './basis.ts'
import type { Regression, Robust } from './design.ts'
import { overdispersed } from './dispersion.ts'
import { maximize, moved, solverOf } from './newton.ts'
import { clusteredProducts, crossProducts, type Groups, mappedCovariance } from './sampling.ts'
import type { Surface } from './surface.ts'
import type { Slopes } from '../families/family.ts'

/** Newton's method ends when it expects less than this for each row, and then takes that last step. */
const TOLERANCE = 1e-9
/** Scores vanish under separation. This much more variance keeps a sandwich's errors large there, and changes no others. */
const LEAST_VARIANCE = 1e-8

/** A maximum in the working parameters. */
export interface Solution {
  parameters: Float64Array
  logl: number
  converged: boolean
  /** Of which the lower triangle counts. */
  information: Float64Array
  /** The covariance of the scores, where the errors are a sandwich. */
  sandwich?: { products: Float64Array; clusters?: number }
}

/** The slopes hold until the surface is next evaluated. */
export function maximumOf(
  surface: Surface,
): Pick<Solution, 'parameters' | 'logl' | 'converged'> & { slopes: Slopes } {
  const { parameters, step, logl, converged } = maximize(
    surface.at,
    surface.start,
    TOLERANCE * surface.vectors[0].length,
  )
  const last = moved(parameters, 1, step)
  const slopes = surface.slopes(last)
  return slopes.logl >= logl - TOLERANCE
    ? { parameters: last, logl: slopes.logl, converged, slopes }
    : { parameters, logl, converged, slopes: surface.slopes(parameters) }
}

/** Maximum likelihood as if the rows were independent. Given `clusters`, the errors allow for their not being so. */
export function solveIndependent(surface: Surface, robust: Robust, clusters?: Groups): Solution {
  const { slopes: observed, ...maximum } = maximumOf(surface)
  const slopes = observed.expected?.() ?? observed
  const solution = { ...maximum, information: surface.information(slopes) }
  if (clusters) {
    const products = clusteredProducts(surface.scores(slopes, clusters))
    return { ...solution, sandwich: { products, clusters: clusters.sizes.length } }
  }
  const sandwich =
    robust === 'auto' ? observed.expected && overdispersed(slopes.scores[0], slopes.weights()) : robust
  return sandwich ? { ...solution, sandwich: { products: crossProducts(surface.scores(slopes)) } } : solution
}

function covarianceOf({ parameters: { length }, information, sandwich }: Solution): Float64Array {
  const { solve } = solverOf(information)
  const onDiagonal = (cell: number): boolean => cell % (length + 1) === 0
  if (sandwich)
    return mappedCovariance(
      sandwich.products.map((product, cell) => product + (onDiagonal(cell) ? LEAST_VARIANCE : 0)),
      solve,
    )
  const inverse = information.map((_, cell) => Number(onDiagonal(cell)))
  for (let at = 0; at < length; at++)
    inverse.set(solve(inverse.subarray(at * length, (at + 1) * length)), at * length)
  return inverse
}

/** From the working parameters to the family's own, with the covariance by the delta method. */
export function reported(surface: Surface, basis: Basis, solution: Solution): Regression {
  const { parameters, logl, converged, sandwich } = solution
  const { extras, predictors, gain, gainSlope } = surface.likelihood.report(surface.extras(parameters))
  const terms = basis.aliased.length
  const weightsAt = (working: Float64Array): Float64Array[] =>
    predictors.map(({ source }) =>
      source === undefined
        ? new Float64Array(terms + 1)
        : weightsOf(basis, working.subarray(source * basis.vectors.length)).map((weight) => gain * weight),
    )
  const changeBy = (change: Float64Array): Float64Array => {
    if (gainSlope) addScaled(change, gainSlope * change[surface.firstExtra], parameters)
    return Float64Array.from(weightsAt(change).flatMap((weights) => [...weights]))
  }
  const weights = weightsAt(parameters)
  predictors.forEach(({ offset }, at) => (weights[at][0] += offset))
  return {
    weights,
    extras,
    n: basis.vectors[0].length,
    logl,
    converged,
    aliased: basis.aliased,
    covariance: mappedCovariance(covarianceOf(solution), changeBy),
    errors: sandwich ? (sandwich.clusters ? 'clustered' : 'robust') : 'standard',
    df: new Float64Array(terms).fill((sandwich?.clusters ?? Infinity) - 1),
  }
}

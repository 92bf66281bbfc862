/** Picks the estimator for an equation from its family and the way in which its rows depend on each other. */
import { familyOf } from '../families/index.ts'
import { basisOf } from './basis.ts'
import type { Design, Regression, Robust } from './design.ts'
import { fitLaplace } from './laplace.ts'
import { fitLeastSquares, leastSquares, normalLogl, residualDf, unexplained } from './least-squares.ts'
import { reported, solveIndependent } from './likelihood.ts'
import { fitMixed } from './mixed.ts'
import { maximize } from './newton.ts'
import { byLabel, type Groups, groupsOf, timeBlocks } from './sampling.ts'
import { fitSerial } from './serial.ts'
import { type Peak, Surface } from './surface.ts'
import type { Slopes } from '../families/family.ts'
import { surfaceOf } from './head-start.ts'

/** A search needs no more than this of a log-likelihood, and what is left is predicted closely. */
const SEARCH_TOLERANCE = 0.02

/** The greatest log-likelihood with independent rows, on the response's scale: all that a search needs of a fit. */
export function maximumLogl(design: Design): number {
  return maximumOf(design).logl
}

/**
 * The same, with where it lies and the likelihood's slopes there, if the family is not the normal. It starts `from` the
 * peak of the design's first few columns.
 */
export function maximumOf(design: Design, from?: Peak): { logl: number; peak?: Peak; slopes?: () => Slopes } {
  const n = design.observed.length
  if (n === 0) return { logl: 0 }
  const likelihood = familyOf(design.response).likelihood?.(design.observed)
  if (!likelihood) return { logl: normalLogl(unexplained(leastSquares(design)), n) }
  const surface = new Surface(likelihood, basisOf(design.columns, n), design.columns)
  if (from) surface.startFrom(from)
  const { logl, gain, converged, parameters } = maximize(surface.at, surface.start, SEARCH_TOLERANCE)
  return {
    logl: converged ? logl + gain : logl,
    peak: surface.peakAt(parameters),
    slopes: () => surface.slopes(parameters),
  }
}

/** Estimates one equation from its complete rows. */
export function fitRegression(design: Design, { robust = false }: { robust?: Robust } = {}): Regression {
  if (design.observed.length === 0) return withoutRows(design)
  if (!design.units) return fitWith(design, undefined, robust)
  // The units' variance can be told from the intercept only with two of them, and from the errors' only if one repeats.
  const units = groupsOf(design.units)
  const count = units.sizes.length
  const fit = fitWith(design, count > 1 && count < design.units.length ? units : undefined, robust)
  return fit.unitEffects ? { ...fit, unitEffects: byLabel(fit.unitEffects, units, design.units) } : fit
}

function fitWith(design: Design, units: Groups | undefined, robust: Robust): Regression {
  const { response, observed, columns, serial } = design
  if (!familyOf(response).likelihood) {
    const plain = leastSquares(design)
    const hasErrors = residualDf(plain) > 1 && plain.squares > plain.floor
    if (hasErrors && units) return fitMixed(plain, columns, units, robust)
    return (hasErrors && serial ? fitSerial : fitLeastSquares)(plain, robust)
  }
  const basis = basisOf(columns, observed.length)
  const surface = surfaceOf(design, basis)
  if (units && response.family !== 'multinomial') return fitLaplace(surface, basis, units, robust)
  const clusters = serial && observed.length > 1 ? timeBlocks(observed.length) : units
  return reported(surface, basis, solveIndependent(surface, robust, clusters))
}

/** Every term is aliased, and the intercepts and extras are placeholders of the right shape. */
function withoutRows({ response, columns }: Design): Regression {
  const family = familyOf(response)
  const likelihood = family.likelihood?.(Float64Array.of(response.values?.[0] ?? 1))
  const guess = likelihood?.start((values) => values).extras ?? []
  const width = columns.length + 1
  return {
    weights: Array.from({ length: family.predictors }, () => new Float64Array(width)),
    extras: likelihood?.report(Float64Array.from(guess)).extras ?? [1],
    n: 0,
    logl: 0,
    converged: false,
    aliased: new Uint8Array(columns.length).fill(1),
    covariance: new Float64Array((family.predictors * width) ** 2),
    errors: 'standard',
    df: new Float64Array(columns.length).fill(Infinity),
  }
}

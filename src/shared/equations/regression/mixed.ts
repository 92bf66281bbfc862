/** The linear mixed model with one random intercept (Laird and Ware 1982). */
import { SINGULAR } from '../../numeric/flat.ts'
import { minimize } from '../../numeric/minimize.ts'
import { centred, dot } from '../../numeric/vectors.ts'
import { orthonormalize } from './basis.ts'
import type { Design, Regression, Robust } from './design.ts'
import { generalized, type LeastSquares, normalLogl, residualDf, weightCovariance } from './least-squares.ts'
import { clusteredProducts, type Groups, sumsBy } from './sampling.ts'

/** The logarithms of the least and greatest ratio of the units' variance to the errors' that are tried, beside 0. */
const LOG_RATIOS = [-18, 26]

function meansBy(units: Groups, column: Float64Array): Float64Array {
  return sumsBy(units, column).map((sum, unit) => sum / units.sizes[unit])
}

/** A column less a share of its mean in each unit. */
function demeaned(
  units: Groups,
  column: Float64Array,
  share: (size: number) => number = () => 1,
): Float64Array {
  const taken = meansBy(units, column).map((mean, unit) => mean * share(units.sizes[unit]))
  const rest = new Float64Array(column.length)
  for (let row = 0; row < rest.length; row++) rest[row] = column[row] - taken[units.of[row]]
  return rest
}

/**
 * The log-likelihood of a ratio of variances at the best weights and error variance, and the restricted one up to a
 * constant (Bates et al. 2015, section 3.4). The rows reduce to one small block within units and one for each size of
 * unit, so its cost does not grow with them.
 */
function profile(
  plain: LeastSquares,
  units: Groups,
): (ratio: number) => { full: number; restricted: number } {
  const columns = [...plain.basis.vectors, plain.residuals]
  const last = columns.length - 1
  const within = orthonormalize(columns.map((column) => demeaned(units, column)))
  const means = columns.map((column) => meansBy(units, column))
  const bySize = new Map(units.sizes.map((size) => [size, [] as number[]]))
  units.sizes.forEach((size, unit) => bySize.get(size)?.push(unit))
  const blocks = [...bySize].map(([size, members]) => {
    const block = means.map((mean) => Float64Array.from(members, (unit) => mean[unit]))
    return { size, count: members.length, block: members.length > last ? orthonormalize(block) : block }
  })
  const height = blocks.reduce((sum, { block }) => sum + block[0].length, columns.length)
  return (ratio) => {
    const stacked = within.map((top, at) => {
      const column = new Float64Array(height)
      column.set(top)
      let row = top.length
      for (const { size, block } of blocks) {
        const weight = Math.sqrt(size / (1 + size * ratio))
        for (let own = 0; own < block[at].length; own++) column[row++] = weight * block[at][own]
      }
      return column
    })
    const lengths = orthonormalize(stacked).map((coordinates, at) => coordinates[at])
    const squares = lengths[last] ** 2 + plain.floor
    const ofUnits = blocks.reduce((sum, { size, count }) => sum + (count * Math.log1p(size * ratio)) / 2, 0)
    const ofWeights = lengths.slice(0, last).reduce((sum, length) => sum + Math.log(length), 0)
    return {
      full: normalLogl(squares, plain.residuals.length) - ofUnits,
      restricted: normalLogl(squares, residualDf(plain)) - ofUnits - ofWeights,
    }
  }
}

function bestRatio(logl: (ratio: number) => number): number {
  const ratio = Math.exp(minimize((at) => -logl(Math.exp(at)), LOG_RATIOS[0], LOG_RATIOS[1], 2))
  return logl(ratio) > logl(0) + Math.sqrt(SINGULAR) ? ratio : 0
}

/** As in `nlme::lme`: a term that is constant in every unit is tested against the units, and any other against the rows. */
function betweenWithinDf(columns: Design['columns'], aliased: Uint8Array, units: Groups): Float64Array {
  const varies = columns.map((column) => {
    const shifted = centred(column)
    const inside = demeaned(units, shifted)
    return dot(inside, inside) > SINGULAR * dot(shifted, shifted)
  })
  const kept = (inside: boolean): number =>
    varies.filter((each, term) => each === inside && !aliased[term]).length
  const count = units.sizes.length
  return Float64Array.from(varies, (inside) =>
    Math.max(1, (inside ? units.of.length - count : count - 1) - kept(inside)),
  )
}

/**
 * Normal errors and a normal intercept for each unit, as `lme4::lmer`: estimates and errors by restricted maximum
 * likelihood, and `logl` from the full one, which alone compares between equations. Robust errors are clustered by unit.
 */
export function fitMixed(
  plain: LeastSquares,
  columns: Design['columns'],
  units: Groups,
  robust: Robust,
): Regression {
  const logl = profile(plain, units)
  const ratio = bestRatio((each) => logl(each).restricted)
  // Fuller and Battese's (1973) transformation leaves each unit this share of its mean, and makes the errors independent.
  const kept = (size: number): number => 1 / Math.sqrt(1 + size * ratio)
  const fit = generalized(plain, (column) => demeaned(units, column, (size) => 1 - kept(size)))
  const { basis, residuals } = fit
  const variance = (fit.squares + fit.floor) / residualDf(fit)
  const df = betweenWithinDf(columns, basis.aliased, units)
  const clustered = robust === true && fit.squares > fit.floor
  const spread = clustered
    ? clusteredProducts(basis.vectors.map((vector) => sumsBy(units, vector, residuals)))
    : variance
  return {
    weights: [fit.weights],
    extras: [Math.sqrt(variance)],
    unitSd: Math.sqrt(ratio * variance),
    unitEffects: sumsBy(units, residuals).map((sum, unit) => ratio * kept(units.sizes[unit]) * sum),
    n: residuals.length,
    logl: logl(bestRatio((each) => logl(each).full)).full,
    converged: true,
    aliased: basis.aliased,
    covariance: weightCovariance(basis, spread),
    errors: clustered ? 'clustered' : 'standard',
    df: clustered ? df.map((each) => Math.min(each, units.sizes.length - 1)) : df,
  }
}

/** Starts a fit to many rows from a fit to some of them, which spares Newton's method most of its passes. */
import { pick, spreadSample } from '../../data/columns/rows.ts'
import { familyOf } from '../families/index.ts'
import { type Basis, basisOf, coordinatesOf, weightsOf } from './basis.ts'
import type { Design } from './design.ts'
import { maximize } from './newton.ts'
import { Surface } from './surface.ts'

/** The share of the rows that is fitted first, if that leaves so many, and so many for each parameter. */
const SOME = { share: 1 / 8, rows: 2000, each: 20 }

/** The likelihood's surface over the terms, whose basis is given. The family is not the normal. */
export function surfaceOf({ response, observed, columns, sparse }: Design, basis: Basis): Surface {
  const sparser = sparse?.() ?? columns
  const surface = new Surface(familyOf(response).likelihood!(observed), basis, sparser)
  const { start, likelihood, extraCount } = surface
  const count = SOME.share * observed.length
  if (count < Math.max(SOME.rows, SOME.each * start.length) || columns.length === 0) return surface

  const rows = spreadSample(observed.length, count)
  const picked = columns.map((column) => pick(column, rows))
  const own = basisOf(picked, rows.length)
  const small = surfaceOf(
    {
      response,
      observed: pick(observed, rows),
      columns: picked,
      sparse: () => sparser.map((column, at) => (column === columns[at] ? picked[at] : pick(column, rows))),
    },
    own,
  )
  if (small.likelihood.predictors !== likelihood.predictors || small.extraCount !== extraCount) return surface
  // Chance alone leaves so few rows this far from the maximum. Going nearer would push the odds of rare cells to zero.
  const { parameters, converged } = maximize(small.at, small.start, start.length / 8)
  if (!converged) return surface
  const { coordinates, extras } = small.peakAt(parameters)
  surface.startFrom({
    coordinates: coordinates.map((each) => coordinatesOf(basis, weightsOf(own, each))),
    extras,
  })
  return surface
}

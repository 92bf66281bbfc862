/** Lack-of-fit tests: whether an equation has the right shape, given that it has the right causes. */
import { distinctValues } from '../data/columns/profile.ts'
import { groupMeans, groupRows, pick } from '../data/columns/rows.ts'
import { traitsOf, type WithRows } from '../data/prepared.ts'
import { thinnedRows } from '../data/sample.ts'
import { baseTerms, spline, termValues } from '../equations/terms.ts'
import { memo } from '../memo.ts'
import { covarianceOf } from '../numeric/covariance.ts'
import { fTail } from '../numeric/distributions.ts'
import { addScaled, centred } from '../numeric/vectors.ts'
import { byName } from '../text.ts'
import { columnsOf, designOf, predictorsFrom, unitsOf } from './design.ts'
import type { EstimatedEquation, Estimation } from './estimated.ts'
import { fittedValues, residualColumns } from './predictions.ts'
import type { FittedEquation } from './result.ts'
import { bareEquation } from './separate.ts'
import { spreadOver } from './spread-rows.ts'

type Surface = NonNullable<FittedEquation['surface']>

/** A surface fails where the evidence is this strong, the rival explains this share of what is left, and something is left. */
const FAILS = { p: 0.001, share: 0.1, explained: 0.9999 }
/** These bound the cost of the tests. A misfit that is large enough to fail shows within so many rows. */
const MOST_VARIABLES = 100
const MOST_ROWS = 2000
const MOST_EXTRA = 30
/** A residual variance below this share of the variable's is rounding: the equation is a formula. */
const EXACT = 1e-9
/** A column adds nothing once the earlier ones leave less than this share of its variance. */
const DETERMINED = 1e-7

const surfaces = memo<object, Surface | undefined>(1000)

/** An equation's rows, as its surface is tested on them. */
interface Sample {
  equation: EstimatedEquation
  /** A normal variable on its scale. For any other, its residuals: one column, or one for each level but the first. */
  responses: Float64Array[]
  /** Its terms that can be estimated, and what stands in for its units or its serial errors. */
  columns: Float64Array[]
  /** For each cause, its line or its indicators. */
  causes: Float64Array[][]
}

/** Tests the shape of an equation against replicates or a more flexible fit. Classic path analysis has no such test. */
export function surfaceOf(estimation: Estimation, equation: EstimatedEquation): Surface | undefined {
  const { model, prepared } = estimation
  if (prepared.summary.linear || model.written || !prepared.rows) return undefined
  if (equation.terms.length === 0 || !equation.converged || model.variables.length > MOST_VARIABLES)
    return undefined
  return surfaces(prepared.rows, bareEquation(equation), () => {
    const sample = sampleOf(thinned(estimation, equation), equation)
    const replicated = equation.family === 'normal' && equation.unit === undefined && !equation.serial
    // Replicates assume no shape at all, but few of them make a weak test.
    const test =
      (replicated && againstReplicates(sample, 0.25)) ||
      againstFlexible(sample) ||
      (replicated && againstReplicates(sample, 0))
    const matters = (equation.explained ?? 0) < FAILS.explained
    return test ? { ...test, passes: !(matters && test.p < FAILS.p && test.share > FAILS.share) } : undefined
  })
}

const thinnings = memo<object, WithRows>(4)

/** A long log is cut down before any term is computed, to whole units or stretches of time where the equation needs those. */
function thinned(estimation: Estimation, equation: EstimatedEquation): Estimation {
  const prepared = estimation.prepared as WithRows
  const { summary, rows } = prepared
  const { n, unit, serial } = equation
  const count = rows.sourceRows.length
  if (n <= MOST_ROWS * (unit !== undefined || serial || n < count ? 5 : 1)) return estimation
  const wanted = MOST_ROWS * Math.ceil(count / n)
  const thin = thinnings(rows, [wanted, unit, serial], () => {
    const units = new Map(unit === undefined ? [] : [[unit, unitsOf(prepared, equation)!]])
    const chosen = thinnedRows({ columns: rows.columns, units, ordered: serial ?? false, most: wanted })
    const some = <Values extends Float64Array | Int32Array>(values: Values): Values => pick(values, chosen)
    return {
      summary,
      rows: {
        columns: rows.columns.map(some),
        sourceRows: some(rows.sourceRows),
        units: rows.units.map(some),
      },
    }
  })
  return { ...estimation, prepared: thin }
}

function sampleOf(estimation: Estimation, equation: EstimatedEquation): Sample {
  const prepared = estimation.prepared as WithRows
  const { observed, columns, units, rows } = designOf(prepared, equation)
  const columnOf = columnsOf(prepared.summary, prepared.rows)
  const names = [...new Set(equation.terms.flatMap(({ of }) => of))].sort(byName)
  const values = names.map((name) => pick(columnOf(name), rows))
  const kept = columns.filter((_, at) => !equation.aliased[at])
  const { unitEffects } = equation
  if (units && unitEffects) kept.push(Float64Array.from(units, (unit) => unitEffects[unit]))
  if (equation.serial) {
    const residuals = pick(residualColumns(estimation, equation.variable)[0].values, rows)
    kept.push(residuals.map((_, row) => residuals[row - 1] ?? 0))
  }
  const chosen = rows.length > MOST_ROWS ? spreadOver([observed, ...values])(MOST_ROWS) : undefined
  const some = (column: Float64Array): Float64Array => (chosen ? pick(column, chosen) : column)
  return {
    equation,
    responses: responsesOf(estimation, equation).map((column) => some(pick(column, rows))),
    columns: kept.map(some),
    causes: names.map((name, at) =>
      baseTerms(traitsOf(prepared.summary, name)).map((term) => termValues(term, () => some(values[at]))),
    ),
  }
}

function responsesOf(estimation: Estimation, { variable, family }: EstimatedEquation): Float64Array[] {
  if (family !== 'normal' && family !== 'logistic')
    return residualColumns(estimation, variable).map(({ values }) => values)
  const { observed, fitted } = fittedValues(estimation, variable)
  // Pearson's residual of one surprising run would outweigh all the others.
  return [family === 'normal' ? observed : observed.map((value, row) => value - fitted[row])]
}

/** The lack-of-fit F test (Draper and Smith 1998, chapter 2), if more than `share` of the rows repeat earlier ones. */
function againstReplicates(sample: Sample, share: number): Omit<Surface, 'passes'> | undefined {
  const [observed] = sample.responses
  const n = observed.length
  const grouping = groupRows(sample.causes.flat())
  if (n - grouping.count <= Math.max(1, share * n)) return undefined
  const { left, kept } = leastSquares([observed], sample.columns, [])
  const extra = grouping.count - kept - 1
  if (extra <= 0 || left[0] === 0) return { against: 'replicates', p: 1, share: 0 }
  const means = groupMeans(observed, grouping)
  const pure = observed.reduce((sum, value, row) => sum + (value - means[grouping.groups[row]]) ** 2, 0) / n
  return { against: 'replicates', ...fTest(pure / left[0], extra, n - grouping.count) }
}

/** Regresses what the equation leaves on its own terms and on further ones, pooled over the levels of a category. */
function againstFlexible(sample: Sample): Omit<Surface, 'passes'> | undefined {
  const { responses, columns } = sample
  const n = responses[0].length
  const room = Math.min(MOST_EXTRA, Math.floor((n - columns.length - 1) / 2))
  const { left, kept, added } = leastSquares(
    responses,
    columns,
    flexibleColumns(sample).slice(0, 2 * MOST_EXTRA),
    room,
  )
  if (added === 0) return undefined
  if (left[0] === 0) return { against: 'flexible', p: 1, share: 0 }
  return {
    against: 'flexible',
    ...fTest(left[1] / left[0], added * responses.length, (n - kept - added - 1) * responses.length),
  }
}

/** For a rival that leaves `ratio` of the residual sum of squares. The share is adjusted for its `extra` parameters. */
function fTest(ratio: number, extra: number, df: number): Pick<Surface, 'p' | 'share'> {
  return {
    p: ratio > 0 ? fTail(((1 - ratio) / ratio) * (df / extra), extra, df) : 0,
    share: Math.max(0, 1 - (ratio * (df + extra)) / df),
  }
}

/** Powers of the prediction (Ramsey 1969), then splines of each cause, then the products of each two. */
function flexibleColumns({ equation, columns, causes, responses }: Sample): Float64Array[] {
  const weights = equation.weights.map((own) => own.filter((_, at) => at === 0 || !equation.aliased[at - 1]))
  const predictors = predictorsFrom(
    weights,
    columns.slice(0, weights[0].length - 1),
    responses[0].length,
  ).map(centred)
  const powers = predictors.flatMap((eta) => [
    eta.map((value) => value * value),
    eta.map((value) => value ** 3),
  ])
  const splines = causes.flatMap(([line, other]) => {
    if (other || distinctValues(line, 2)) return []
    const sorted = line.toSorted()
    const [lower, ...knots] = [0.025, 0.2, 0.4, 0.6, 0.8].map(
      (share) => sorted[Math.floor(share * sorted.length)],
    )
    const upper = sorted[Math.floor(0.975 * sorted.length)]
    return lower < upper
      ? [...new Set(knots)].map((knot) => line.map((value) => spline(value, lower, knot, upper)))
      : []
  })
  const terms = causes.map((own) => own.map(centred))
  const pairs = terms.flatMap((own, at) =>
    terms.slice(0, at).flatMap((others) => own.flatMap((one) => others.map((other) => [one, other]))),
  )
  const products = pairs
    .slice(0, MOST_EXTRA)
    .map(([one, other]) => one.map((value, row) => value * other[row]))
  return [...powers, ...splines, ...products]
}

/**
 * Regresses on the `given` columns, and then on up to `room` of the `candidates` too. Columns that earlier ones
 * determine are passed over, and the rest counted. `left` holds the two residual variances, summed over the responses.
 */
function leastSquares(
  responses: readonly Float64Array[],
  given: readonly Float64Array[],
  candidates: readonly Float64Array[],
  room: number = 0,
): { left: [number, number]; kept: number; added: number } {
  const all = [...given, ...candidates, ...responses]
  const size = all.length
  const { covariance } = covarianceOf(all)
  const variances = all.map((_, at) => covariance[at * (size + 1)])
  /** Partials one column out of all the later ones, in the upper triangle, unless nothing is left of it. */
  const sweep = (pivot: number): number => {
    const rest = covariance.subarray(pivot * size, (pivot + 1) * size)
    if (!(rest[pivot] > DETERMINED * variances[pivot])) return 0
    for (let row = pivot + 1; row < size; row++)
      addScaled(
        covariance.subarray(row * (size + 1), (row + 1) * size),
        -rest[row] / rest[pivot],
        rest.subarray(row),
      )
    return 1
  }
  const left = (): number =>
    variances.reduce((sum, variance, at) => {
      const rest = covariance[at * (size + 1)]
      return at >= size - responses.length && rest > EXACT * variance ? sum + rest : sum
    }, 0)
  const kept = given.reduce((count, _, at) => count + sweep(at), 0)
  const before = left()
  const added = candidates.reduce(
    (count, _, at) => (count < room ? count + sweep(given.length + at) : count),
    0,
  )
  return { left: [before, left()], kept, added }
}

/** Picks the logged runs that stand for the data in an intervention, and fixes each run's luck. */
import { distinctValues, meanOf, presentValues } from '../data/columns/profile.ts'
import { pick } from '../data/columns/rows.ts'
import { traitsOf, type WithRows } from '../data/prepared.ts'
import { fromScale, onScale } from '../data/scales.ts'
import { isDiscrete } from '../data/traits.ts'
import { familyOf } from '../equations/families/index.ts'
import type { Factor } from '../equations/terms.ts'
import { memo } from '../memo.ts'
import { byRow, columnsOf, isOwnLine, termColumns, unitsOf } from './design.ts'
import type { EstimatedEquation, Estimation } from './estimated.ts'
import { predictorsOver } from './run-predictors.ts'
import { spreadRows } from './spread-rows.ts'
import { factorsAt, productOf, type TermValue } from './term-values.ts'

/**
 * A model has effects in the square of its variables, so past `variables` it takes fewer runs in that proportion. Errors
 * and strengths need less precision than means: a `rough` number of runs, or `stepped` where levels are drawn.
 */
const RUNS = { most: 1000, fewest: 300, variables: 12, rough: 150, stepped: 500 }

/** The logged runs that an intervention is averaged over. Each variable's part is computed when it is first asked for. */
export interface Runs {
  count: number
  /** They are a single run at the means, which is exact for straight lines and all that a matrix allows. */
  atMeans: boolean
  of(variable: string): Logged
}

/** One variable in those runs. */
export interface Logged {
  equation: EstimatedEquation
  /** A gap holds a draw from the variable's equation, or a typical value if it has no causes. */
  values: Float64Array
  /** A factor of this variable, at those values. */
  factor(factor: Factor): Float64Array
  terms: TermValue[]
  /**
   * The predictors, with the unit's intercept, where the terms that are not among `terms` have moved. NaN in a run that
   * the fit cannot speak for.
   */
  predictors(terms: readonly TermValue[]): Float64Array[]
  /** The values that the runs take under these predictors, each keeping its own luck. */
  realised(predictors: readonly Float64Array[]): Float64Array
}

const known = memo<Estimation, Runs>(2)

export function runsOf(estimation: Estimation, rough: boolean = false): Runs {
  return known(estimation, rough, () => {
    const { model, prepared, equations, classic } = estimation
    const straight = equations.every(
      ({ scale, terms }) => scale.kind === 'identity' && terms.every(isOwnLine),
    )
    if (classic && (straight || !prepared.rows)) return runsAt(estimation)
    const causes = new Set(model.arcs.flatMap(({ from, kind }) => (kind === 'cause' ? [from] : [])))
    const drawn = equations.filter(
      ({ variable, family, terms }) => family !== 'normal' && terms.length > 0 && causes.has(variable),
    )
    const full = Math.round(
      Math.max(RUNS.fewest, RUNS.most * Math.min(1, RUNS.variables / equations.length) ** 2),
    )
    // Classic path analysis has its effects in closed form, so what it does ask of the runs can have them all.
    const thinned = rough && !model.written && !prepared.summary.linear
    const most = thinned
      ? Math.min(full, drawn.some(({ values }) => values) ? RUNS.stepped : RUNS.rough)
      : full
    const rows = coveredRows(estimation, most)
    // A short log is gone through several times where values are drawn, so that the draws even out.
    const times = drawn.length > 0 ? Math.floor(most / rows.length) : 1
    const count = times * rows.length
    if (rough && count === runsOf(estimation).count) return runsOf(estimation)
    return runsAt(
      estimation,
      Int32Array.from({ length: count }, (_, run) => rows[Math.floor(run / times)]),
    )
  })
}

/** A spread of the rows, less any that some equation cannot speak for, such as those at a level without results. */
function coveredRows(estimation: Estimation, most: number): Int32Array {
  const { prepared, equations } = estimation
  const rows = spreadRows(prepared as WithRows, most)
  const all = runsAt(estimation, rows)
  const predicted = equations
    .filter(({ aliased }) => aliased.includes(1))
    .map(({ variable }) => all.of(variable).predictors(all.of(variable).terms)[0])
  const covered = rows.filter((_, run) => predicted.every((eta) => !Number.isNaN(eta[run])))
  return covered.length > 0 ? covered : rows
}

/** Without `rows`, one run at the means. */
function runsAt(estimation: Estimation, rows?: Int32Array): Runs {
  const equations = new Map(estimation.equations.map((equation) => [equation.variable, equation]))
  const logged = new Map<string, Logged>()
  const runs: Runs = {
    count: rows?.length ?? 1,
    atMeans: !rows,
    of(variable) {
      if (!logged.has(variable))
        logged.set(variable, loggedOf(estimation, equations.get(variable)!, runs, rows))
      return logged.get(variable)!
    },
  }
  return runs
}

function loggedOf(
  estimation: Estimation,
  equation: EstimatedEquation,
  runs: Runs,
  rows?: Int32Array,
): Logged {
  const { variable, scale, extras, unitEffects, termMeans } = equation
  const prepared = estimation.prepared as WithRows
  const whole = equation.terms.some(({ kind }) => kind === 'between') ? termColumns(prepared, equation) : []
  const terms = equation.terms.map((term, at) =>
    productOf(
      term.kind === 'between'
        ? [pick(whole[at], rows!).map((value) => (Number.isNaN(value) ? termMeans[at] : value))]
        : term.factors.map((factor) => runs.of(factor.variable).factor(factor)),
    ),
  )
  const offsets = new Float64Array(runs.count)
  if (unitEffects)
    pick(unitsOf(prepared, equation)!, rows!).forEach((unit, run) => (offsets[run] = unitEffects[unit] ?? 0))
  const predictors = predictorsOver(equation, terms, offsets)
  const family = familyOf(equation)
  const step = stepOf(estimation, variable)
  const draws: Logged['realised'] = (etas) =>
    byRow(etas, (eta, run) => family.draw(((run + 0.5) * step) % 1, eta, extras))

  let values: Float64Array
  if (rows) {
    const column = columnsOf(prepared.summary, prepared.rows)(variable)
    values = pick(column, rows)
    if (values.some(Number.isNaN)) {
      const typical = typicalValue(estimation, equation, column)
      const fill = terms.length > 0 ? draws(predictors(terms)) : undefined
      values = values.map((value, run) =>
        !Number.isNaN(value) ? value : fill && !Number.isNaN(fill[run]) ? fill[run] : typical,
      )
    }
  } else values = predictors(terms)[0].map((mean) => fromScale(scale, mean))
  if (equation.family !== 'normal')
    return { equation, values, factor: factorsAt(values), terms, predictors, realised: draws }

  const [fitted] = predictors(terms)
  const residuals = onScale(scale, values).map((value, run) => value - fitted[run])
  const realised: Logged['realised'] = ([eta]) => {
    const moved = new Float64Array(eta.length)
    for (let run = 0; run < eta.length; run++) moved[run] = fromScale(scale, eta[run] + residuals[run])
    return moved
  }
  return { equation, values, factor: factorsAt(values), terms, predictors, realised }
}

/** The mean on its scale, or for levels and counts the median, or a category's commonest level. */
function typicalValue({ prepared }: Estimation, equation: EstimatedEquation, column: Float64Array): number {
  const { kind } = traitsOf(prepared.summary, equation.variable)
  if (kind === 'number' && !isDiscrete(equation))
    return fromScale(equation.scale, meanOf(onScale(equation.scale, column)))
  const present = presentValues(column).sort()
  if (kind !== 'category') return present[present.length >> 1]
  const countOf = (level: number): number => present.lastIndexOf(level) - present.indexOf(level)
  return distinctValues(present)!.reduce((best, level) => (countOf(level) > countOf(best) ? level : best))
}

/**
 * Multiples of an irrational number spread evenly over (0, 1), and those of the roots of different primes do so together
 * (Richtmyer 1951). Each variable has the prime of its name's rank.
 */
function stepOf({ model }: Estimation, variable: string): number {
  let rank = model.variables.filter((other) => other < variable).length
  for (let candidate = 2; ; candidate++) {
    let divisor = 2
    while (divisor * divisor <= candidate && candidate % divisor !== 0) divisor++
    if (divisor * divisor > candidate && rank-- === 0) return Math.sqrt(candidate)
  }
}

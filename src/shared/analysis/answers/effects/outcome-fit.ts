/** One outcome regressed on the design's effects, with errors that suit how its runs were grouped and ordered. */
import { groupMeans, type Grouping, groupRows, pick } from '../../../data/columns/rows.ts'
import type { Unit } from '../../../data/design/units.ts'
import { fromScale, onScale, toScale } from '../../../data/scales.ts'
import { knotsOf } from '../../../equations/knots.ts'
import { type Basis, basisOf, project } from '../../../equations/regression/basis.ts'
import type { Regression } from '../../../equations/regression/design.ts'
import {
  fitLeastSquares,
  type LeastSquares,
  leastSquares,
  residualDf,
} from '../../../equations/regression/least-squares.ts'
import { fitMixed } from '../../../equations/regression/mixed.ts'
import { groupsOf } from '../../../equations/regression/sampling.ts'
import { fitSerial } from '../../../equations/regression/serial.ts'
import { spline } from '../../../equations/terms.ts'
import { memo } from '../../../memo.ts'
import { fTail, normalCdf } from '../../../numeric/distributions.ts'
import { leastOf } from '../../../numeric/least.ts'
import { addScaled, centred, dot, dotAt } from '../../../numeric/vectors.ts'
import type { Experiment, Outcome } from '../experiment.ts'
import { type Design, designOf, type DesignTerm, LEAST_ERROR_DF, placesOf } from './design.ts'
import { pseudoError, withPseudoError } from './lenth.ts'
import { type Screened, screenOutcome } from './screening.ts'

/** Columns that are allowed for, and are no effects. */
interface Allowance {
  kind: 'drift' | 'curvature' | 'unit means'
  columns: Float64Array[]
}

/** A regression on some of the design's terms, and then on the allowances. */
export interface TermsFit {
  terms: DesignTerm[]
  columns: Float64Array[]
  basis: Basis
  regression: Regression
}

export interface OutcomeFit extends Screened, TermsFit {
  outcome: Outcome
  design: Design
  /** In `runs`, in its own units. */
  observed: Float64Array
  allowances: Allowance[]
  unit?: Unit
  /** `smaller effects` is Lenth's method. */
  errors: 'runs' | 'units' | 'serial' | 'smaller effects' | 'none'
  /** The same with other terms. */
  refit(terms: DesignTerm[]): TermsFit
}

/** What an allowance or a serial error must show to be kept. */
const CLEAR = 0.01
const LEAST_WITHIN_DF = 10
const LEAST_HIGH_ORDER = 5
const DRIFT = { leastRuns: 50, knots: 4 }

const fits = memo<Outcome, OutcomeFit>(1)

export function fitOutcome(experiment: Experiment, outcome: Outcome): OutcomeFit {
  return fits(outcome, 0, () => newFit(experiment, outcome))
}

function newFit(experiment: Experiment, outcome: Outcome): OutcomeFit {
  const {
    settings,
    blocks,
    time,
    dataSettings: { linear },
  } = experiment
  const screened = screenOutcome(experiment, outcome)
  const { runs, scale } = screened
  const observed = pick(outcome.values, runs)
  const response = { family: 'normal' as const, scale }
  const plainOn = (basis: Basis): LeastSquares => leastSquares({ response, observed, columns: [] }, basis)
  const request = {
    settings,
    blocks,
    runs,
    results: onScale(scale, observed),
    clustered: false,
    saturate: !linear,
  }
  let design = designOf(request)
  let plain = plainOn(design.basis)
  const repeats = experiment.units.find(
    ({ kind, groups }) =>
      kind === 'configuration' &&
      groupRows([pick(groups, runs)]).count >=
        groupRows(settings.map(({ values }) => pick(values, runs))).count,
  )
  const clustered =
    repeats !== undefined &&
    !(linear && design.factorial) &&
    repeatsAgree(design, plain, request.results, groupRows([pick(repeats.groups, runs)]))
  if (clustered) plain = plainOn((design = designOf({ ...request, clustered })).basis)

  const allowances: Allowance[] = []
  const allow = (kind: Allowance['kind'], columns: Float64Array[], level: number = CLEAR): void => {
    const fuller = plainOn(basisOf(columns, runs.length, plain.basis))
    const [gained, left] = [residualDf(plain) - residualDf(fuller), residualDf(fuller)]
    if (
      gained === 0 ||
      left < LEAST_ERROR_DF ||
      !(fTail(((plain.squares - fuller.squares) / gained) * (left / fuller.squares), gained, left) < level)
    )
      return
    allowances.push({ kind, columns })
    plain = fuller
  }
  if (design.curvature) allow('curvature', [design.curvature], 0.05)
  if (time) allow('drift', driftColumns(pick(time.values, runs)))

  const inexact = residualDf(plain) > 1 && plain.squares > plain.floor
  const columnsOf = (terms: readonly DesignTerm[]): Float64Array[] =>
    [...terms, ...allowances].flatMap(({ columns }) => columns)
  const mixed = (fit: LeastSquares, terms: DesignTerm[], unit: Unit): Regression =>
    fitMixed(fit, columnsOf(terms), groupsOf(pick(unit.groups, runs)), false)
  const usable = experiment.units.filter(
    (unit) =>
      inexact && (unit !== repeats || clustered) && groupRows([pick(unit.groups, runs)]).count < runs.length,
  )
  const tried = usable
    .map((unit) => ({ unit, regression: mixed(plain, design.terms, unit) }))
    .filter(({ unit, regression }) => unit.kind === 'named' || regression.unitSd! > 0)
  const best = tried.length > 0 ? leastOf(tried, ({ regression }) => -regression.logl) : undefined
  const unit = best?.unit
  const before = plain
  // A setting that goes with the kind of unit is judged within units (Mundlak 1978).
  if (unit && !linear) allow('unit means', unitMeans(design, groupRows([pick(unit.groups, runs)])))
  const serial = !unit && inexact && time?.ordered === true && carriesOver(plain.residuals)
  const pseudo =
    residualDf(plain) < LEAST_ERROR_DF && design.orthogonal
      ? pseudoError(design, plain, request.results)
      : undefined

  const regress = (fit: LeastSquares, terms: DesignTerm[]): Regression => {
    if (unit) return mixed(fit, terms, unit)
    if (pseudo) return withPseudoError(fit, pseudo)
    return (serial ? fitSerial : fitLeastSquares)(fit, linear ? false : 'auto')
  }
  return {
    ...screened,
    outcome,
    design,
    observed,
    allowances,
    unit,
    errors: unit
      ? 'units'
      : pseudo
        ? 'smaller effects'
        : serial
          ? 'serial'
          : residualDf(plain) > 0
            ? 'runs'
            : 'none',
    terms: design.terms,
    columns: columnsOf(design.terms),
    basis: plain.basis,
    regression: best && before === plain ? best.regression : regress(plain, design.terms),
    refit(terms) {
      const columns = columnsOf(terms)
      const basis = basisOf(columns, runs.length)
      return { terms, columns, basis, regression: regress(plainOn(basis), terms) }
    },
  }
}

/**
 * The repeats of each configuration share something that no effect explains: the test of lack of fit against pure error.
 * Where the effects leave nothing, the typical interaction of three or more settings stands for what they share.
 */
function repeatsAgree(
  design: Design,
  { basis, residuals, squares }: LeastSquares,
  results: Float64Array,
  repeats: Grouping,
): boolean {
  const means = groupMeans(residuals, repeats)
  const within = residuals.reduce(
    (sum, residual, run) => sum + (residual - means[repeats.groups[run]]) ** 2,
    0,
  )
  const ofBlocks = design.terms.flatMap(({ of, columns }) => (of[0].setting.block ? columns : [])).length
  const withinDf = residuals.length - repeats.count - ofBlocks
  if (withinDf < LEAST_WITHIN_DF) return false
  const betweenDf = repeats.count - (basis.vectors.length - ofBlocks)
  if (betweenDf >= LEAST_ERROR_DF)
    return fTail(((squares - within) / betweenDf) * (withinDf / within), betweenDf, withinDf) < 0.05
  const first = design.terms.find(({ of }) => of.length > 2)
  if (!first) return false
  const lower = design.basis.aliased
    .subarray(0, placesOf(design.terms, first)[0])
    .reduce((count, aliased) => count + 1 - aliased, 1)
  const high = project(basis.vectors, results.slice())
    .slice(lower)
    .map((size) => size * size)
    .sort()
  // The median of a χ² variable with one degree of freedom is 0.455, and a median is worth about a third of its values.
  return (
    high.length >= LEAST_HIGH_ORDER &&
    fTail((high[high.length >> 1] / 0.455) * (withinDf / within), high.length / 3, withinDf) < CLEAR
  )
}

function driftColumns(moments: Float64Array): Float64Array[] {
  const knots = knotsOf(moments).slice(0, moments.length < DRIFT.leastRuns ? 1 : DRIFT.knots)
  return [moments, ...knots.map((knot) => moments.map((moment) => spline(moment, ...knot)))].map(centred)
}

function unitMeans({ terms }: Design, units: Grouping): Float64Array[] {
  const lines = terms.flatMap(({ of, columns }) =>
    of.length > 1 || of[0].setting.block ? [] : of[0].setting.category ? columns : [columns[0]],
  )
  return lines.flatMap((line) => {
    const means = groupMeans(line, units)
    const column = line.map((_, run) => means[units.groups[run]])
    return dot(column, column) > 1e-9 * dot(line, line) ? [column] : []
  })
}

/** Each residual clearly resembles the last. */
function carriesOver(residuals: Float64Array): boolean {
  const n = residuals.length
  return (
    normalCdf((-Math.sqrt(n) * dotAt(residuals, 0, residuals, 1, n - 1)) / dot(residuals, residuals)) < CLEAR
  )
}

/** An outcome in every run, less what its block and the drift added. A wild run stays as it was. */
export function steadyValues(experiment: Experiment, outcome: Outcome): Float64Array {
  if (experiment.blocks.length === 0 && !experiment.time) return outcome.values
  const { runs, scale, terms, allowances, columns, regression } = fitOutcome(experiment, outcome)
  const unsteady = new Set(
    [
      ...terms.filter(({ of }) => of[0].setting.block),
      ...allowances.filter(({ kind }) => kind === 'drift'),
    ].flatMap((part) => part.columns),
  )
  if (unsteady.size === 0) return outcome.values
  const added = new Float64Array(runs.length)
  columns.forEach(
    (column, at) => unsteady.has(column) && addScaled(added, regression.weights[0][at + 1], column),
  )
  const values = outcome.values.slice()
  runs.forEach((run, at) => (values[run] = fromScale(scale, toScale(scale, values[run]) - added[at])))
  return values
}

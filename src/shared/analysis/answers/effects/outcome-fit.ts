/** One outcome regressed on the design's effects, with errors that suit how its runs were grouped and ordered. */
import { groupRows, pick } from '../../../data/columns/rows.ts'
import type { Unit } from '../../../data/design/units.ts'
import { onScale } from '../../../data/scales.ts'
import { type Basis, basisOf } from '../../../equations/regression/basis.ts'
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
import { memo } from '../../../memo.ts'
import { leastOf } from '../../../numeric/least.ts'
import type { Experiment } from '../experiment.ts'
import type { Outcome } from '../outcome.ts'
import { type Design, designOf, type DesignTerm, LEAST_ERROR_DF } from './design.ts'
import { pseudoError, withPseudoError } from './lenth.ts'
import { type Screened, screenOutcome } from './screening.ts'
import {
  carriesOver,
  CLEAR,
  driftColumns,
  isClear,
  repeatsAgree,
  sharesMore,
  unitMeans,
} from './dependence.ts'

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
  const labelled = experiment.units.find(({ kind }) => kind === 'named' || kind === 'label')
  const request = {
    settings,
    blocks,
    runs,
    results: onScale(scale, observed),
    clustered: false,
    saturate: !linear,
    units: labelled && groupRows([pick(labelled.groups, runs)]),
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
    const [before, after] = [plain, fuller].map((fit) => ({ squares: fit.squares, df: residualDf(fit) }))
    if (!isClear(before, after, level)) return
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
  const usable = [...experiment.units, ...experiment.wholePlots].filter(
    (unit) =>
      inexact && (unit !== repeats || clustered) && groupRows([pick(unit.groups, runs)]).count < runs.length,
  )
  const tried = usable
    .map((unit) => ({ unit, regression: mixed(plain, design.terms, unit) }))
    .filter(({ unit, regression }) =>
      experiment.wholePlots.includes(unit)
        ? sharesMore(plain, groupRows([pick(unit.groups, runs)]))
        : unit.kind === 'named' || regression.unitSd! > 0,
    )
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

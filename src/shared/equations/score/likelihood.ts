/** The misfit part of the local score, in each family and for each kind of errors. */
import { pick } from '../../data/columns/rows.ts'
import type { Sample } from '../../data/sample.ts'
import { logJacobian } from '../../data/scales.ts'
import { type FamilyName, isDiscrete, type Traits } from '../../data/traits.ts'
import { maximumOf } from '../regression/index.ts'
import type { Peak } from '../regression/surface.ts'
import { TermColumns } from './columns.ts'
import { leastSquares, projected } from './projection.ts'
import { Gram, independentRows, rowsInTime, rowsInUnits, weightedRows } from './strata.ts'
import { irregularGain } from './irregular.ts'

type Fitted = Pick<ReturnType<typeof maximumOf>, 'logl' | 'peak'>

/** A fit that needs the rows starts from that of the `first` so many columns. */
export type Misfit = (columns: readonly number[], first?: number) => number

/** The terms of a sample, and the likelihood of any variable on any of them. Scores with different menus share one. */
export class Likelihoods {
  readonly sample: Sample
  readonly columns: TermColumns
  /** Of all the rows, taken as independent. */
  readonly plain: Gram
  private readonly grams = new Map<string, Gram>()
  private readonly fitted = new Map<string, Fitted>()

  constructor(sample: Sample) {
    this.sample = sample
    this.columns = new TermColumns(sample)
    this.plain = new Gram((column) => this.columns.values[column], independentRows(sample.n))
  }

  /** A variable's likelihood, or what it would be with other traits but the same scale. */
  of(variable: number, traits: Traits = this.sample.traits[variable]): Likelihood {
    const gram = this.gramOf(variable, traits)
    const targets = this.columns.base(variable)
    const observed = this.observed(variable)
    const family = scoredFamily(traits, observed)
    const misfit = (columns: readonly number[]): number => leastSquares(gram, targets, columns).misfit
    // With dependent rows it is a search of its own, and a choice of terms asks for the same ones several times.
    const rough = gram.layout.dependence ? remembered(misfit) : misfit
    const keyOf = (columns: readonly number[]): string => `${variable} ${family} ${columns}`
    const fit = (columns: readonly number[], from?: Peak): ReturnType<typeof maximumOf> => {
      const design = { response: { ...traits, family }, observed, columns: columns.map(gram.valuesOf) }
      const maximum = maximumOf(design, from)
      if (!this.fitted.has(keyOf(columns)))
        this.fitted.set(keyOf(columns), { logl: maximum.logl, peak: maximum.peak })
      return maximum
    }
    const known = (columns: readonly number[], first: number = 0): Fitted =>
      this.fitted.get(keyOf(columns)) ??
      fit(columns, first > 0 && first < columns.length ? known(columns.slice(0, first)).peak : undefined)
    const exact: Misfit = (columns, first) => -2 * known(columns, first).logl
    const near = (columns: readonly number[]): Gram | undefined => {
      const slopes =
        targets.length === 1 ? fit(columns, this.fitted.get(keyOf(columns))?.peak).slopes?.() : undefined
      if (slopes?.scores.length !== 1) return undefined
      const weights = slopes.weights().map((weight) => Math.max(weight, LEAST_WEIGHT))
      const working = slopes.scores[0].map((score, row) => score / weights[row])
      return new Gram(
        (column) => (column === targets[0] ? working : gram.valuesOf(column)),
        weightedRows(weights),
      )
    }
    const independent = traits.unit === undefined && !traits.serial
    const bare = (): number => {
      const { n } = gram.layout
      const jacobian = (jacobianOf(traits, observed) * n) / observed.length
      if (family === 'normal') return rough([]) + n * (1 + Math.log(2 * Math.PI)) + jacobian
      if (independent) return exact([]) + jacobian
      const alone = leastSquares(this.gramOf(variable, {}), targets, []).misfit
      return exact([]) + jacobian + rough([]) - alone
    }
    return {
      gram,
      targets,
      rough,
      bare,
      mostGain: () => (isDiscrete({ family }) ? exact([]) : Infinity),
      ...(family !== 'normal' && independent && targets.length < MOST_FITTED_LEVELS && { exact, near }),
    }
  }

  /** In its own units and its own rows. */
  observed(variable: number): Float64Array {
    return this.inOwnRows(variable, this.sample.columns[variable])
  }

  inOwnRows<Values extends Float64Array | Int32Array>(variable: number, values: Values): Values {
    const rows = this.sample.ownRows[variable]
    return rows ? pick(values, rows) : values
  }

  private gramOf(variable: number, { unit, serial }: Pick<Traits, 'unit' | 'serial'>): Gram {
    const { ownRows, units, lines, n } = this.sample
    const rows = ownRows[variable]
    if (!rows && unit === undefined && !serial) return this.plain
    const layout =
      unit !== undefined
        ? rowsInUnits(this.inOwnRows(variable, units.get(unit)!), this.inOwnRows(variable, lines[variable]))
        : (serial ? rowsInTime : independentRows)(rows?.length ?? n)
    const key = JSON.stringify([rows && variable, unit, serial, layout.n])
    if (!this.grams.has(key))
      this.grams.set(key, new Gram((column) => this.inOwnRows(variable, this.columns.values[column]), layout))
    return this.grams.get(key)!
  }
}

/** Keeps one row that a fit is sure of, and wrong about, from swamping a score test. */
const LEAST_WEIGHT = 1e-3
const MOST_REMEMBERED = 20_000

function remembered(compute: Likelihood['rough']): Likelihood['rough'] {
  const known = new Map<string, number>()
  return (columns) => {
    const key = String(columns)
    if (known.size > MOST_REMEMBERED) known.clear()
    if (!known.has(key)) known.set(key, compute(columns))
    return known.get(key)!
  }
}

/** With a smaller share of its values at a limit, least squares ranks a variable's equations as its own family would. */
const FEW_CUT_OFF = 0.05

function scoredFamily({ kind, family, limits }: Traits, observed: Float64Array): FamilyName {
  if (kind === 'category') return 'multinomial'
  const cutOff = limits && observed.filter((value) => value === limits.lower || value === limits.upper).length
  return cutOff !== undefined && cutOff < FEW_CUT_OFF * observed.length ? 'normal' : family
}

/** A category with more levels is scored by least squares on its indicators, which is linear discriminant analysis. */
const MOST_FITTED_LEVELS = 5

const known = new WeakMap<Sample, Likelihoods>()

export function likelihoodsOf(sample: Sample): Likelihoods {
  if (!known.has(sample)) known.set(sample, new Likelihoods(sample))
  return known.get(sample)!
}

/** Each function gives −2 log-likelihood of one variable on some terms, but for a constant of its own. */
export interface Likelihood {
  gram: Gram
  /** Its line, or a category's indicators. */
  targets: number[]
  /** By least squares, which is exact for normal errors. */
  rough: Misfit
  /** By its own family, where that differs. With units or serial errors, least squares has the last word. */
  exact?: Misfit
  /** Least squares that is near the family's likelihood about its fit to these terms, so that its gains are score tests. */
  near?: (columns: readonly number[]) => Gram | undefined
  /** Where `rough` allows for irregular errors, the likelihood that does not. */
  normal?: Likelihood
  /** No causes can gain more: for classes, what there is to know of them. */
  mostGain(): number
  /** Without causes, in the variable's own units and with no constant left out. */
  bare(): number
}

/** The same, with what irregular errors gain. */
export function withIrregularErrors(normal: Likelihood): Likelihood {
  const { gram, targets } = normal
  const gain = remembered((columns) => irregularGain(gram, targets[0], columns))
  return {
    ...normal,
    normal,
    rough: (columns) => normal.rough(columns) - gain(columns),
    bare: () => normal.bare() - gain([]),
  }
}

/** What a scale adds to −2 log-likelihood. A value at a limit has a probability, and no density. */
export function jacobianOf(
  traits: Pick<Traits, 'scale' | 'family' | 'limits'>,
  values: Float64Array,
): number {
  const { scale, limits } = traits
  if (scale.kind === 'identity' || isDiscrete(traits)) return 0
  let sum = 0
  for (const value of values)
    if (value !== limits?.lower && value !== limits?.upper) sum += logJacobian(scale, value)
  return -2 * sum
}

/** −2 log-likelihood of what varies within units, but for a constant. */
export function withinMisfit({ gram, targets }: Likelihood, columns: readonly number[]): number {
  return gram.layout.dependence!.fineRows * projected(gram, 0, targets, columns).logResidual()
}

/**
 * A penalised likelihood for one equation: the BIC (Schwarz 1978), with further charges for having chosen its causes
 * and shapes.
 */
import { arcCode } from '../../graph/link.ts'
import { regress } from '../../numeric/flat.ts'
import { type ScoreData } from './data.ts'
import {
  type Likelihood,
  type Likelihoods,
  likelihoodsOf,
  withinMisfit,
  withIrregularErrors,
} from './likelihood.ts'
import { everyShape, optionsOf, shapesCharge, smallSampleCharge } from './options.ts'
import { leastSquares, projected } from './projection.ts'
import { bestStart, columnsOf, confirmed, forwardSteps, pruned, type Step } from './shapes.ts'
import { isPlainNumber } from '../../data/traits.ts'
import type { Gram } from './strata.ts'

/** The best equation of one variable on some causes. */
export interface Choice {
  /** Its terms, by their numbers among the score's columns. */
  columns: number[]
  shaped: boolean
  /** −2 log-likelihood, less that without causes. */
  misfit: number
  /** For its arcs and its further coefficients. */
  charge: number
  coefficients: number
}

/**
 * How hard a score looks. `rough` takes every family for normal, `listed` tries the shapes on the variable's menu,
 * and `thorough` tries them all. Searches shortlist by the first two, and what they rank is scored by the last.
 */
export type Depth = 'rough' | 'listed' | 'thorough'

/** A unit's mean enters beside its line by Akaike's charge, since leaving it out biases the line. */
const BETWEEN_CHARGE = 2
/** Past this many shapes, an equation whose fit needs the rows is not refitted without each. */
const MOST_PRUNED = 4
/** An equation with more causes tries only the shapes on its menu. */
const MOST_FOR_EVERY_SHAPE = 8
const MOST_CHOICES = 200_000

/** The one score behind every search: a model's is the sum of `score(variable, causes)`. Lower is better. */
export class LocalScore {
  readonly data: ScoreData
  readonly depth: Depth
  /** Undefined where the correlations tell all. */
  readonly likelihoods: Likelihoods | undefined
  /** Flags the variables whose every equation is a plain regression on the correlations. */
  readonly straight: Uint8Array
  private readonly everyShape: boolean
  private readonly plain: Uint8Array
  private readonly isCategory: Uint8Array
  private readonly own: Likelihood[] = []
  private readonly choices = new Map<number, Choice>()
  private readonly siblings: Map<Depth, LocalScore>

  constructor(data: ScoreData, depth: Depth = 'listed', siblings: Map<Depth, LocalScore> = new Map()) {
    const { sample, names, menus, wishes } = data
    this.data = data
    this.depth = depth
    this.likelihoods = sample && likelihoodsOf(sample)
    this.siblings = siblings.set(depth, this)
    this.isCategory = Uint8Array.from(names, (_, at) => Number(sample?.traits[at].kind === 'category'))
    this.everyShape = depth === 'thorough' && menus.some((menu) => menu.length > 0)
    const isPlain = (at: number): boolean => {
      const traits = sample!.traits[at]
      const wished = wishes.some(({ effect, wanted }) => wanted && effect === at)
      return (
        isPlainNumber(depth === 'rough' ? { ...traits, family: 'normal' } : traits) &&
        !sample!.ownRows[at] &&
        !data.irregular[at] &&
        !wished
      )
    }
    this.plain = Uint8Array.from(names, (_, at) => Number(!sample || isPlain(at)))
    const categories = this.isCategory.includes(1)
    this.straight = this.plain.map((plain, at) =>
      Number(plain && !this.everyShape && !categories && menus[at].length === 0),
    )
  }

  at(depth: Depth): LocalScore {
    return this.siblings.get(depth) ?? new LocalScore(this.data, depth, this.siblings)
  }

  /** What the causes, which ascend, add to the score of the model without arcs. */
  score(variable: number, causes: readonly number[]): number {
    if (this.isStraight(variable, causes))
      return this.straightMisfit(variable, causes) + this.data.penalty * causes.length
    const { misfit, charge } = this.choose(variable, causes)
    return misfit + charge
  }

  /** `columns` is empty where the correlations tell all. */
  choose(variable: number, causes: readonly number[]): Choice {
    const { size, penalty } = this.data
    if (this.isStraight(variable, causes)) {
      const columns = causes.flatMap((cause) => this.likelihoods?.columns.base(cause) ?? [])
      const misfit = this.straightMisfit(variable, causes)
      return { columns, shaped: false, misfit, charge: penalty * causes.length, coefficients: causes.length }
    }
    let key = arcCode(variable * size + variable)
    for (const cause of causes) key += arcCode(cause * size + variable)
    let choice = this.choices.get(key)
    if (choice) return choice
    if (this.choices.size > MOST_CHOICES) this.choices.clear()
    this.choices.set(key, (choice = this.select(variable, causes, this.shapesFor(variable, causes)).choice()))
    return choice
  }

  /** The share of a variable's variance, on its scale, that least squares on its equation leaves. */
  unexplained(variable: number, causes: readonly number[]): number {
    const { correlation, size } = this.data
    if (this.isStraight(variable, causes)) return regress(correlation, size, variable, causes) ?? 1
    const { plain, columns } = this.likelihoods!
    const targets = columns.base(variable)
    const { gram } = this.likelihoodOf(variable)
    const left = (terms: number[]): number =>
      projected(gram.layout.dependence ? plain : gram, 0, targets, terms).logResidual()
    return Math.exp((left(this.choose(variable, causes).columns) - left([])) / targets.length)
  }

  /** The number of columns with which a variable enters equations. */
  width(variable: number): number {
    return this.isCategory[variable] ? this.likelihoods!.columns.base(variable).length : 1
  }

  /** About how many microseconds a score takes beyond a plain regression, whatever is cached: for budgets. */
  cost(variable: number, causes: readonly number[]): number {
    if (this.isStraight(variable, causes)) return 0
    const { exact, normal, gram } = this.likelihoodOf(variable)
    const shapes = this.data.menus[variable].filter((shape) => isWithin(shape, causes)).length
    const terms =
      this.width(variable) * causes.reduce((sum, cause) => sum + this.width(cause), 1 + 2 * shapes)
    const { n } = gram.layout
    const fit =
      exact && this.depth !== 'rough'
        ? 200 + (n * (300 + 3 * terms ** 2)) / 1000
        : normal
          ? (n * (10 + terms)) / 1000
          : 0
    const squares = (terms ** 2 * (gram.layout.dependence ? 40 : 2)) / 50
    return 5 + (shapes * terms ** 2) / 50 + (1 + Math.min(3, shapes)) * (fit + squares)
  }

  isStraight(variable: number, causes: readonly number[]): boolean {
    if (this.straight[variable] === 1) return true
    if (this.plain[variable] === 0) return false
    if (this.everyShape && causes.length <= MOST_FOR_EVERY_SHAPE && causes.length > 0) return false
    for (let at = 0; at < causes.length; at++) if (this.isCategory[causes[at]] === 1) return false
    return !this.data.menus[variable].some((shape) => isWithin(shape, causes))
  }

  /** Its family is not the normal, and each of its equations is fitted to the rows. */
  isFitted(variable: number): boolean {
    return !this.straight[variable] && this.likelihoodOf(variable).exact !== undefined
  }

  likelihoodOf(variable: number): Likelihood {
    const allowing = this.data.irregular[variable]
      ? withIrregularErrors
      : (normal: Likelihood): Likelihood => normal
    return (this.own[variable] ??= allowing(this.likelihoods!.of(variable)))
  }

  /** Of these shapes, the steps that promise and those that earn their charge, with the equation that has the latter. */
  select(
    variable: number,
    causes: readonly number[],
    shapes: readonly (readonly number[])[],
    likelihood: Likelihood = this.likelihoodOf(variable),
    unit: string | null = this.data.sample!.traits[variable].unit ?? null,
  ): { promising: Step[]; chosen: Step[]; choice(): Choice } {
    const { data } = this
    const { columns } = this.likelihoods!
    const { gram, targets, rough } = likelihood
    const { n, dependence } = gram.layout
    const exact = this.depth === 'rough' ? undefined : likelihood.exact
    const lines = causes.flatMap((cause) => columns.base(cause))
    const means = unit !== null && dependence ? this.unitMeans(likelihood, causes, lines, unit) : []
    const base = [...lines, ...means.map(({ column }) => column)]
    const misfitWith = (more: number[]): number => (exact ?? rough)([...base, ...more], base.length)
    const chargeOf = (steps: readonly Step[]): number =>
      shapesCharge(data, n, causes.length, base.length, steps)

    const options = optionsOf(data, columns, variable, causes, shapes)
    const stepsIn = (squares: Gram): Step[] => {
      const ratio = dependence ? leastSquares(gram, targets, base).ratio : 0
      return forwardSteps(projected(squares, ratio, targets, base), n, options, n - base.length - 4)
    }
    const seen = options.length > 0 ? stepsIn(gram) : []
    // Least squares takes the bend of a link function for curves and interactions.
    const tempting = seen.some(
      ({ gain, option, columns: added }) => option.forced || gain > option.charge * added.length,
    )
    const near = exact && tempting ? likelihood.near?.(base) : undefined
    const steps = near ? stepsIn(near) : seen
    const isExact = !exact && !dependence && !likelihood.normal
    const promising = isExact || near ? steps : exact && !tempting ? [] : confirmed(steps, misfitWith)
    let chosen = bestStart(
      near ? confirmed(bestStart(steps, chargeOf).steps, misfitWith) : promising,
      chargeOf,
    )
    if (this.depth === 'thorough' && (isExact || chosen.steps.length <= MOST_PRUNED))
      chosen = pruned(chosen, chargeOf, misfitWith)

    const choice = (): Choice => {
      const terms = [...base, ...columnsOf(chosen.steps)]
      const idle = means.find(({ cause, gain }) => {
        const others = terms.filter((term) => !columns.sources[term].includes(cause))
        return (
          gain > data.columnCharge &&
          withinMisfit(likelihood, others) - withinMisfit(likelihood, terms) < data.penalty
        )
      })
      // A cause that differs between units as its effect does, yet does nothing within them, explains nothing.
      const rest = idle && causes.filter((cause) => cause !== idle.cause)
      const without =
        rest &&
        this.select(
          variable,
          rest,
          shapes.filter((shape) => isWithin(shape, rest)),
          likelihood,
          unit,
        ).choice()
      const further = lines.length * targets.length - causes.length
      return {
        columns: terms,
        shaped: chosen.steps.length > 0,
        misfit:
          without?.misfit ??
          Math.max(misfitWith(columnsOf(chosen.steps)) - (exact ?? rough)([]), -likelihood.mostGain()),
        charge:
          data.penalty * causes.length +
          data.columnCharge * further +
          (n < data.n ? smallSampleCharge(n, lines.length + 1) : 0) +
          BETWEEN_CHARGE * means.length +
          chosen.charge,
        coefficients: terms.length * targets.length,
      }
    }
    return { promising, chosen: chosen.steps, choice }
  }

  private shapesFor(variable: number, causes: readonly number[]): number[][] {
    if (this.everyShape && causes.length <= MOST_FOR_EVERY_SHAPE) return everyShape(this.data, causes)
    return this.data.menus[variable].filter((shape) => isWithin(shape, causes))
  }

  /** The causes whose effect between units is not their effect within them (Mundlak 1978). */
  private unitMeans(
    { gram, targets }: Likelihood,
    causes: readonly number[],
    lines: readonly number[],
    unit: string,
  ): { cause: number; column: number; gain: number }[] {
    const { columns } = this.likelihoods!
    const means: { cause: number; column: number; gain: number }[] = []
    let ratio: number | undefined
    for (const cause of causes) {
      const [line] = columns.base(cause)
      const [within, whole] = [0, 1].map((ratio) => gram.entry(line, line, ratio))
      if (this.isCategory[cause] || within === 0 || within === whole) continue
      const column = columns.between(cause, unit)
      // The units' variance is held at its value without the means, as in a score test.
      ratio ??= leastSquares(gram, targets, lines).ratio
      const projection = projected(gram, ratio, targets, [...lines, ...means.map((mean) => mean.column)])
      const before = projection.logResidual()
      projection.enter(column)
      const gain = gram.layout.n * (before - projection.logResidual())
      if (gain > BETWEEN_CHARGE) means.push({ cause, column, gain })
    }
    return means
  }

  /** Collinear causes have no estimates, so they are charged and explain nothing. */
  private straightMisfit(variable: number, causes: readonly number[]): number {
    const { correlation, size, n } = this.data
    return n * Math.log(regress(correlation, size, variable, causes) ?? 1)
  }
}

function isWithin(shape: readonly number[], causes: readonly number[]): boolean {
  for (let at = 0; at < shape.length; at++) if (!causes.includes(shape[at])) return false
  return true
}

import { meanOf } from '../../data/columns/profile.ts'
import type { Sample } from '../../data/sample.ts'
import { groupMeans, groupRows } from '../../data/columns/rows.ts'
import { knotsOf, roundedCentre } from '../knots.ts'
import {
  baseTerms,
  betweenTerm,
  curveTerm,
  lineTerm,
  productTerm,
  spline,
  type Term,
  termValues,
} from '../terms.ts'
import { onScale } from '../../data/scales.ts'
import type { Scale } from '../../data/traits.ts'

/** The terms of a sample by number, each computed when first asked for. */
export class TermColumns {
  readonly values: Float64Array[] = []
  /** The variables that each comes from. */
  readonly sources: (readonly number[])[] = []
  private readonly sample: Sample
  private readonly makers: (() => Term)[] = []
  private readonly bases: number[][] = []
  private readonly curves: number[][] = []
  private readonly others = new Map<string, number[]>()
  private readonly centres: number[] = []

  constructor(sample: Sample) {
    this.sample = sample
  }

  term(column: number): Term {
    return this.makers[column]()
  }

  /** A variable's line, or a category's indicators. */
  base(variable: number): number[] {
    const { traits, columns, lines } = this.sample
    return (this.bases[variable] ??= baseTerms(traits[variable]).map((term) =>
      this.add(
        term.kind === 'line' ? lines[variable] : termValues(term, () => columns[variable]),
        [variable],
        () => term,
      ),
    ))
  }

  /** The columns of its spline, coarsest first. None for a category, or for fewer than three values. */
  curve(variable: number): number[] {
    const traits = this.sample.traits[variable]
    const line = this.sample.lines[variable]
    return (this.curves[variable] ??= (traits.kind === 'category' ? [] : knotsOf(line)).map((knots, at) => {
      const [lower, knot, upper] = knots
      const values = new Float64Array(line.length)
      for (let row = 0; row < line.length; row++) values[row] = spline(line[row], lower, knot, upper)
      return this.add(values, [variable], () => curveTerm(traits, knots, at + 1))
    }))
  }

  /** Every product of one base column from each of the variables, which ascend. */
  product(variables: readonly number[]): number[] {
    return this.once(variables.join(), () =>
      this.products(
        variables.map((variable) => this.base(variable)),
        variables,
      ),
    )
  }

  /** One column of a variable's curve, times each base column of another variable. */
  curveTimes(variable: number, place: number, other: number): number[] {
    return this.once(`${variable}~${place} ${other}`, () =>
      this.products([[this.curve(variable)[place]], this.base(other)], [variable, other]),
    )
  }

  /** A number on some scale, to try as the left side of its equation. */
  scaled(variable: number, scale: Scale): number {
    const { traits, columns } = this.sample
    return this.once(`${variable} on ${scale.kind}`, () => [
      this.add(onScale(scale, columns[variable]), [variable], () => lineTerm({ ...traits[variable], scale })),
    ])[0]
  }

  /** The mean of a variable's line in each row's unit. */
  between(variable: number, unit: string): number {
    return this.once(`${variable} in ${unit}`, () => {
      const units = groupRows([this.sample.units.get(unit)!])
      const means = groupMeans(this.sample.lines[variable], units)
      const values = Float64Array.from(units.groups, (group) => means[group])
      return [this.add(values, [variable], () => betweenTerm(this.term(this.base(variable)[0]), unit))]
    })[0]
  }

  /** Their values leave indicators uncentred, and so zero in most rows. Beside the lower terms, that changes no fit. */
  private products(factors: readonly number[][], variables: readonly number[]): number[] {
    return factors
      .reduce<number[][]>(
        (tuples, columns) => tuples.flatMap((tuple) => columns.map((next) => [...tuple, next])),
        [[]],
      )
      .map((parts) => {
        const centres = parts.map((part) => this.centre(part))
        const values = new Float64Array(this.sample.n).fill(1)
        parts.forEach((part, at) => {
          const isIndicator = this.sample.traits[variables[at]].kind === 'category'
          const [factor, centre] = [this.values[part], isIndicator ? 0 : centres[at]]
          for (let row = 0; row < values.length; row++) values[row] *= factor[row] - centre
        })
        return this.add(values, variables, () =>
          productTerm(
            parts.map((part) => this.term(part)),
            centres,
          ),
        )
      })
  }

  private centre(column: number): number {
    return (this.centres[column] ??= roundedCentre(meanOf(this.values[column]), this.values[column]))
  }

  private once(key: string, make: () => number[]): number[] {
    if (!this.others.has(key)) this.others.set(key, make())
    return this.others.get(key)!
  }

  private add(values: Float64Array, sources: readonly number[], maker: () => Term): number {
    this.sources.push(sources)
    this.makers.push(maker)
    return this.values.push(values) - 1
  }
}

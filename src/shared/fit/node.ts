/** The lazy evaluation behind `intervene`, with gradients by finite differences. */
import { isDiscrete } from '../data/traits.ts'
import { type Factor, factorValue } from '../equations/terms.ts'
import { addScaled, meanOf } from '../numeric/vectors.ts'
import { expectations } from './design.ts'
import type { Derived } from './estimated.ts'
import type { Logged, Runs } from './runs.ts'
import { factorsAt, meanProduct, productOf, type TermValue } from './term-values.ts'

/** How far a predictor is shifted to find a slope, in its standard deviations. Counts and levels move only in steps. */
const SHIFT = { smooth: 1e-4, drawn: 0.2 }

/** One variable in every run of a scenario. Each part is computed once, when it is first asked for. */
export class Node {
  readonly runs: Runs
  readonly variable: string
  /** Those of its causes that are not as logged. */
  readonly causes: ReadonlyMap<string, Node>
  /** The value that it is set to, if it is. */
  readonly value?: number
  private known: {
    terms?: TermValue[]
    expected?: Float64Array[]
    predictors?: Float64Array[]
    values?: Float64Array
    factors?: Logged['factor']
  } = {}
  /** For each shift of its predictors or value that it is held at, what becomes of it and of the nodes downstream. */
  private readonly shifts = new Map<string, Map<Node, Node>>()

  constructor(runs: Runs, variable: string, causes: ReadonlyMap<string, Node>, value?: number) {
    this.runs = runs
    this.variable = variable
    this.causes = causes
    this.value = value
  }

  /** A `between` term describes the run's unit, which no intervention on one run changes. */
  get terms(): TermValue[] {
    const { runs, causes } = this
    const logged = runs.of(this.variable)
    return (this.known.terms ??= logged.equation.terms.map((term, at) =>
      term.kind !== 'between' && term.of.some((cause) => causes.has(cause))
        ? productOf(
            term.factors.map((factor) =>
              (causes.get(factor.variable) ?? runs.of(factor.variable)).factor(factor),
            ),
          )
        : logged.terms[at],
    ))
  }

  get predictors(): Float64Array[] {
    return (this.known.predictors ??= this.runs.of(this.variable).predictors(this.terms))
  }

  get values(): Float64Array {
    const { runs, value } = this
    return (this.known.values ??=
      value === undefined
        ? runs.of(this.variable).realised(this.predictors)
        : new Float64Array(runs.count).fill(value))
  }

  factor(factor: Factor): number | Float64Array {
    if (this.value !== undefined) return factorValue(factor, this.value)
    return (this.known.factors ??= factorsAt(this.values))(factor)
  }

  /** Each run's expectation. For a normal variable the runs' own residuals stand for chance (Duan 1983). */
  expected(level?: number): Float64Array {
    const { equation } = this.runs.of(this.variable)
    if (equation.family === 'normal' || this.value !== undefined) return this.values
    this.known.expected ??= expectations(equation, equation.extras, this.predictors)
    return this.known.expected[level === undefined ? 0 : equation.values!.indexOf(level)]
  }

  /** What becomes of `target` if one of this node's predictors is shifted in every run. */
  shifted(target: Node, predictor: number, by: number): Node {
    return this.replaced(target, `${predictor} ${by}`, () => {
      const moved = new Node(this.runs, this.variable, this.causes)
      moved.known.predictors = this.predictors.map((eta, at) =>
        at === predictor ? eta.map((value) => value + by) : eta,
      )
      return moved
    })
  }

  /** What becomes of `target` if this node has one value in every run. */
  held(target: Node, value: number): Node {
    return this.replaced(target, String(value), () => new Node(this.runs, this.variable, new Map(), value))
  }

  private replaced(target: Node, key: string, replacement: () => Node): Node {
    if (!this.shifts.has(key)) this.shifts.set(key, new Map([[this, replacement()]]))
    const copies = this.shifts.get(key)!
    const copyOf = (node: Node): Node => {
      if (!copies.has(node)) {
        const causes = new Map([...node.causes].map(([name, cause]) => [name, copyOf(cause)]))
        const same = [...causes].every(([name, cause]) => cause === node.causes.get(name))
        copies.set(node, same ? node : new Node(node.runs, node.variable, causes))
      }
      return copies.get(node)!
    }
    return copyOf(target)
  }
}

/**
 * A weight moves its predictor by its term. So one shift of a predictor in all the runs gives the slopes of all its
 * weights: each is the mean of the runs' quotients times the term.
 */
export function gradientOf(target: Node, level?: number): Derived['gradient'] {
  const gradient: Derived['gradient'] = new Map()
  for (const [origin, drawn] of originsOf(target)) {
    const { equation } = origin.runs.of(origin.variable)
    const width = equation.terms.length + 1
    const slopes = gradient.get(equation) ?? new Float64Array(equation.weights.length * width)
    gradient.set(equation, slopes)
    const exact = equation.family === 'multinomial' ? slopesByLevel(origin, target, level) : undefined
    equation.sd.forEach((sd, predictor) => {
      const [gaps, span] = exact
        ? [exact[predictor], 1]
        : differences(origin, target, predictor, sd, drawn, level)
      slopes[predictor * width] += meanOf(gaps) / span
      origin.terms.forEach(
        (term, at) => (slopes[predictor * width + at + 1] += meanProduct(gaps, term) / span),
      )
    })
  }
  return gradient
}

/** How the target changes in each run when a predictor is shifted, and by how much that was. */
function differences(
  origin: Node,
  target: Node,
  predictor: number,
  sd: number,
  drawn: boolean,
  level?: number,
): [gaps: Float64Array, span: number] {
  const by = (drawn ? SHIFT.drawn : SHIFT.smooth) * (sd || 1)
  const gaps = origin.shifted(target, predictor, by).expected(level).slice()
  addScaled(gaps, -1, (drawn ? origin.shifted(target, predictor, -by) : target).expected(level))
  return [gaps, (drawn ? 2 : 1) * by]
}

/**
 * The target's slope in each run by each predictor of a category. Raising a level's log-odds gains its chance times what
 * the target is at that level, beyond its mean over the levels. A level without an estimate counts as the mean.
 */
function slopesByLevel(origin: Node, target: Node, level?: number): Float64Array[] {
  const { count } = origin.runs
  const values = origin.runs.of(origin.variable).equation.values!
  const chances = values.map((value) => origin.expected(value))
  const results = values.map((value) =>
    origin === target
      ? new Float64Array(count).fill(Number(value === level))
      : origin.held(target, value).expected(level),
  )
  const slopes = values.map(() => new Float64Array(count))
  for (let run = 0; run < count; run++) {
    let [sum, total] = [0, 0]
    for (let at = 0; at < values.length; at++)
      if (!Number.isNaN(results[at][run])) {
        sum += chances[at][run] * results[at][run]
        total += chances[at][run]
      }
    for (let at = 1; at < values.length; at++)
      slopes[at][run] = chances[at][run] * (results[at][run] - sum / total || 0)
  }
  return slopes.slice(1)
}

/** The nodes whose equations the target depends on, and for each whether a count or a level is drawn on the way. */
function originsOf(target: Node): Map<Node, boolean> {
  const origins = new Map<Node, boolean>()
  const visit = (node: Node, drawn: boolean): void => {
    if (node.value !== undefined || origins.get(node) === true || origins.get(node) === drawn) return
    origins.set(node, drawn)
    for (const cause of node.causes.values())
      visit(cause, drawn || isDiscrete(node.runs.of(cause.variable).equation))
  }
  visit(target, false)
  return origins
}

import { traitsOf } from '../data/prepared.ts'
import { isDiscrete } from '../data/traits.ts'
import { familyOf } from '../equations/families/index.ts'
import type { Factor } from '../equations/terms.ts'
import type { Arc } from '../graph/model.ts'
import { addScaled, dot, meanOf } from '../numeric/vectors.ts'
import { byRow } from './design.ts'
import { type Derived, type Estimation, equationOf } from './estimated.ts'
import { factorsAt, productOf } from './factor-columns.ts'
import { type Logged, type Runs, runsOf } from './runs.ts'

/** How far a predictor is shifted to find a slope, in its standard deviations. Drawn values move only in steps. */
const SHIFT = { smooth: 1e-4, drawn: 0.2 }

/** What is averaged: a variable in its own units, or the chance of one `level` of a category. */
export interface Target {
  variable: string
  level?: number
}

/** The logged runs as they would have been with some variables set. NaN stands for no estimate. */
export interface Scenario {
  /** The target's expectation in each run. */
  byRun(target: Target): Float64Array
  mean(target: Target): number
  /** The same, with its gradient by the weights. */
  estimate(target: Target): Derived
  /** Undefined for a variable that stays as it was logged. */
  nodeOf(variable: string): Node | undefined
}

/** Confines a change to some arcs. Along every other arc, a cause passes on its value in `reference`, or else as logged. */
export interface Route {
  arcs: readonly Pick<Arc, 'from' | 'to'>[]
  reference?: Scenario
}

/**
 * Sets variables in every logged run, and pushes the change through the equations. All that is not downstream stays as
 * it was logged. A normal variable keeps each run's own residual, and any other is drawn, with the same luck in every
 * scenario. With a `route`, it gives natural direct and path-specific effects (Pearl 2001).
 */
export function intervene(estimation: Estimation, set: ReadonlyMap<string, number>, route?: Route): Scenario {
  const runs = runsOf(estimation)
  const nodes = new Map<string, Node | undefined>()
  const nodeOf = (variable: string): Node | undefined => {
    if (!nodes.has(variable)) nodes.set(variable, newNode(variable))
    return nodes.get(variable)
  }
  const newNode = (variable: string): Node | undefined => {
    if (set.has(variable)) return new Node(runs, variable, new Map(), set.get(variable))
    const causes = new Map<string, Node>()
    for (const cause of equationOf(estimation, variable).terms.flatMap(({ of }) => of)) {
      const active = !route || route.arcs.some(({ from, to }) => from === cause && to === variable)
      const node = active ? nodeOf(cause) : route.reference?.nodeOf(cause)
      if (node) causes.set(cause, node)
    }
    return causes.size > 0 ? new Node(runs, variable, causes) : undefined
  }
  const targetNode = ({ variable }: Target): Node => nodeOf(variable) ?? new Node(runs, variable, new Map())
  const byRun = (target: Target): Float64Array => targetNode(target).expected(target.level)
  const mean = (target: Target): number => {
    const [least, most] = boundsOf(estimation, target)
    return Math.min(most, Math.max(least, meanOf(byRun(target))))
  }
  return {
    nodeOf,
    byRun,
    mean,
    estimate: (target) => ({ value: mean(target), gradient: gradientOf(targetNode(target), target.level) }),
  }
}

/** The least and greatest mean that a target can have. Classic path analysis has no limits but those of a scale. */
export function boundsOf(estimation: Estimation, { variable, level }: Target): [number, number] {
  const { summary } = estimation.prepared
  const equation = equationOf(estimation, variable)
  const { scale, values } = equation
  if (level !== undefined) return [0, 1]
  if (isDiscrete(equation)) return values ? [values[0], values.at(-1)!] : [0, Infinity]
  if (scale.kind !== 'identity') return [0, scale.kind === 'logit' ? (scale.top ?? 1) : Infinity]
  const [least = -1] = traitsOf(summary, variable).range ?? []
  return [least >= 0 && !summary.linear ? 0 : -Infinity, Infinity]
}

/** The targets that a variable stands for: itself, or each level of a category. */
export function targetsOf(estimation: Estimation, variable: string): Target[] {
  const { family, values } = equationOf(estimation, variable)
  return family === 'multinomial' ? values!.map((level) => ({ variable, level })) : [{ variable }]
}

/** One variable in every run of a scenario. Each part is computed once, when it is first asked for. */
export class Node {
  readonly runs: Runs
  readonly variable: string
  /** Those of its causes that are not as logged. */
  readonly causes: ReadonlyMap<string, Node>
  readonly isSet: boolean
  private known: {
    terms?: Float64Array[]
    predictors?: Float64Array[]
    values?: Float64Array
    factors?: Logged['factor']
  } = {}
  private readonly expectations = new Map<number | undefined, Float64Array>()
  /** For each shift of its predictors, what becomes of it and of the nodes downstream. */
  private readonly shifts = new Map<string, Map<Node, Node>>()

  constructor(runs: Runs, variable: string, causes: ReadonlyMap<string, Node>, value?: number) {
    this.runs = runs
    this.variable = variable
    this.causes = causes
    this.isSet = value !== undefined
    if (value !== undefined) this.known.values = new Float64Array(runs.count).fill(value)
  }

  /** A `between` term describes the run's unit, which no intervention on one run changes. */
  get terms(): Float64Array[] {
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
    return (this.known.values ??= this.runs.of(this.variable).realised(this.predictors))
  }

  factor(factor: Factor): Float64Array {
    return (this.known.factors ??= factorsAt(this.values))(factor)
  }

  /** Each run's expectation. For a normal variable the runs' own residuals stand for chance (Duan 1983). */
  expected(level?: number): Float64Array {
    const { equation } = this.runs.of(this.variable)
    if (equation.family === 'normal' || this.isSet) return this.values
    if (!this.expectations.has(level)) {
      const { extras, values } = equation
      const family = familyOf(equation)
      const at = level === undefined ? -1 : values!.indexOf(level)
      this.expectations.set(
        level,
        byRow(this.predictors, (eta) =>
          at < 0 ? family.mean(eta, extras) : family.chances!(eta, extras)[at],
        ),
      )
    }
    return this.expectations.get(level)!
  }

  /** What becomes of `target` if one of this node's predictors is shifted in every run. */
  shifted(target: Node, predictor: number, by: number): Node {
    const key = `${predictor} ${by}`
    if (!this.shifts.has(key)) {
      const moved = new Node(this.runs, this.variable, this.causes)
      moved.known.predictors = this.predictors.map((eta, at) =>
        at === predictor ? eta.map((value) => value + by) : eta,
      )
      this.shifts.set(key, new Map([[this, moved]]))
    }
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
function gradientOf(target: Node, level?: number): Derived['gradient'] {
  const gradient: Derived['gradient'] = new Map()
  for (const [origin, drawn] of originsOf(target)) {
    const { equation } = origin.runs.of(origin.variable)
    const width = equation.terms.length + 1
    const slopes = gradient.get(equation) ?? new Float64Array(equation.weights.length * width)
    gradient.set(equation, slopes)
    equation.sd.forEach((sd, predictor) => {
      const by = (drawn ? SHIFT.drawn : SHIFT.smooth) * (sd || 1)
      const above = origin.shifted(target, predictor, by).expected(level)
      const below = (drawn ? origin.shifted(target, predictor, -by) : target).expected(level)
      const gaps = above.slice()
      addScaled(gaps, -1, below)
      const divisor = (drawn ? 2 : 1) * by * gaps.length
      slopes[predictor * width] += (meanOf(gaps) * gaps.length) / divisor
      origin.terms.forEach((term, at) => (slopes[predictor * width + at + 1] += dot(gaps, term) / divisor))
    })
  }
  return gradient
}

/** The nodes whose equations the target depends on, and for each whether a value is drawn on the way. */
function originsOf(target: Node): Map<Node, boolean> {
  const origins = new Map<Node, boolean>()
  const visit = (node: Node, drawn: boolean): void => {
    if (node.isSet || origins.get(node) === true || origins.get(node) === drawn) return
    origins.set(node, drawn)
    for (const cause of node.causes.values())
      visit(cause, drawn || node.runs.of(cause.variable).equation.family !== 'normal')
  }
  visit(target, false)
  return origins
}

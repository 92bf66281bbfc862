/** Decides whether a model is fitted whole or one equation at a time, and fits it. */
import { profileOf } from '../data/columns/profile.ts'
import { completeRows, hasMissing } from '../data/columns/rows.ts'
import { prepareRows } from '../data/prepare-rows.ts'
import { type Prepared, traitsOf, type WithRows, withRows } from '../data/prepared.ts'
import { equationsOf } from '../equations/choose.ts'
import type { Equation, StatedModel, Written } from '../equations/equation.ts'
import { lineTerm } from '../equations/terms.ts'
import { InputError } from '../errors.ts'
import { causalOrder, correlatedGroups, toGraph } from '../graph/graph.ts'
import type { Arc } from '../graph/model.ts'
import { classicEquations } from './classic/equations.ts'
import { type Classic, checkedGraph, estimateClassic } from './classic/estimation.ts'
import { MAX_INCOMPLETE_VARIABLES } from './classic/sample.ts'
import { columnsOf, isOwnLine, termColumns } from './design.ts'
import type { EstimatedEquation, Estimation, Joint } from './estimated.ts'
import { fitJointly, type Options, overTerms, wholeOverTerms, withoutAbsent } from './joint.ts'
import { bareEquation, fitEquation, regressionOf } from './separate.ts'

/** Past this many values, a model of straight lines is fitted from its moments, and its residuals are not examined. */
const MOST_EXAMINED = 2_000_000
/**
 * Full information needs each pair of variables to share this many rows, and twice as many as there are
 * variables. With fewer, their covariance is too poorly known, and each equation is fitted on its own rows.
 */
const LEAST_SHARED = 30

type Estimates = Pick<Estimation, 'equations' | 'joints' | 'classic' | 'method' | 'n' | 'converged'>

/** Fits a model as it was written, or else with the equations that Sewall chooses for its arcs. */
export function estimateModel(model: StatedModel, prepared: Prepared, options: Options = {}): Estimation {
  checkedGraph(model)
  const equations = model.written ? writtenEquations(model, prepared) : equationsOf(model, prepared)
  return estimateWith(model, equations, prepared, options)
}

/** The same model with the same terms, on other rows of its data. */
export function refit(
  { model, equations, options }: Estimation,
  prepared: Prepared,
  more: Options = {},
): Estimation {
  return estimateWith(model, equations, prepared, { ...options, ...more })
}

/** Fits the given equations, which follow the model's variables. */
export function estimateWith(
  model: StatedModel,
  given: readonly Equation[],
  prepared: Prepared,
  { estimator, robust, estimatesOnly }: Options = {},
): Estimation {
  const options = { estimator, robust, ...(estimatesOnly && { estimatesOnly }) }
  const graph = toGraph(model)
  const equations = given.map(bareEquation)
  let estimates: Estimates
  if (model.written || prepared.summary.linear) estimates = asLavaan(model, equations, prepared, options)
  else {
    const data = withRows(prepared, 'A fit with chosen equations')
    estimates = asWhole(model, equations, data, options) ?? oneByOne(model, equations, data, options)
  }
  return { model, prepared, options, graph, order: causalOrder(graph)!, ...estimates }
}

/** A normal equation whose rows are independent. */
export function isOrdinary({ family, unit, serial, terms }: Equation): boolean {
  return (family === 'normal' || terms.length === 0) && unit === undefined && !serial
}

/** An ordinary equation of straight lines. */
export function isClassic(equation: Equation): boolean {
  return isOrdinary(equation) && equation.terms.every(({ kind }) => kind === 'line' || kind === 'indicator')
}

function writtenEquations({ variables, written }: StatedModel, prepared: Prepared): Equation[] {
  const { terms, arcs } = onScales(written!, prepared)
  const named = new Map(terms.map((term) => [term.name, term]))
  const causes = arcs.filter(({ kind }) => kind === 'cause')
  return variables.map((variable) => ({
    variable,
    family: 'normal',
    scale: traitsOf(prepared.summary, variable).scale,
    terms: causes.flatMap(({ from, to }) => (named.get(to)!.of[0] === variable ? [named.get(from)!] : [])),
  }))
}

/** A variable's own line is always on the scale that the data give it. */
function onScales({ terms, arcs }: Written, { summary }: Prepared): Written {
  const scaled = terms.map((term) =>
    isOwnLine(term) ? { ...lineTerm(traitsOf(summary, term.of[0])), name: term.name } : term,
  )
  return { terms: scaled, arcs }
}

function asLavaan(
  model: StatedModel,
  equations: Equation[],
  prepared: Prepared,
  options: Options,
): Estimates {
  const category = equations.find(
    ({ variable, terms }) => terms.length > 0 && traitsOf(prepared.summary, variable).kind === 'category',
  )
  if (category)
    throw new InputError(
      `In classic path analysis a category can only be a cause, and ${category.variable} has causes. Remove them, or let Sewall choose the equations.`,
    )
  const written = model.written
    ? onScales(model.written, prepared)
    : wholeOverTerms(equations, model.arcs, prepared)
  const classic = estimateClassic(withoutAbsent(written, prepared), prepared, options)
  return ofClassic(model, classic, classicEquations(classic, equations))
}

/** Straight lines with normal errors are fitted whole, which uses incomplete rows too. Undefined for any other model. */
function asWhole(
  model: StatedModel,
  equations: Equation[],
  prepared: WithRows,
  options: Options,
): Estimates | undefined {
  if (!equations.every(isClassic)) return undefined
  const columns = model.variables.map(columnsOf(prepared.summary, prepared.rows))
  const incomplete = columns.some(hasMissing)
  if (!columns.map(profileOf).every(({ min, max }) => min < max)) return undefined
  const written = withoutAbsent(wholeOverTerms(equations, model.arcs, prepared), prepared)
  if (incomplete && (written.terms.length > MAX_INCOMPLETE_VARIABLES || !overlap(columns))) return undefined
  const examined = incomplete || columns.length * columns[0].length <= MOST_EXAMINED
  const alone = examined
    ? equations.map((equation) => regressionOf(prepared, equation, options.robust))
    : undefined
  if (alone?.some(({ aliased }) => aliased.includes(1))) return undefined
  const { classic, equations: estimated } = fitJointly(written, equations, alone, prepared, options)
  if (!classic.solution.converged) return undefined
  // A variable without causes counts as normal in the joint fit, and keeps its own family for everything else.
  const own = estimated.map((equation, at) =>
    equation.family === 'normal' ? equation : fitEquation(prepared, equations[at], options.robust),
  )
  return ofClassic(model, classic, own)
}

function ofClassic({ variables }: StatedModel, classic: Classic, equations: EstimatedEquation[]): Estimates {
  const { method, sample, solution } = classic
  const joints = [{ classic, members: new Set(variables) }]
  return { equations, joints, classic, method, n: sample.n, converged: solution.converged }
}

/** Every two columns have enough rows in common, or nine in ten of a small log's. */
function overlap(columns: readonly Float64Array[]): boolean {
  const count = columns[0].length
  const needed = Math.min(Math.max(LEAST_SHARED, 2 * columns.length), 0.9 * count)
  return columns.every((one, at) =>
    columns
      .slice(0, at + 1)
      .every(
        (other) =>
          count - profileOf(one).missing - profileOf(other).missing >= needed ||
          completeRows([one, other]).length >= needed,
      ),
  )
}

function oneByOne(model: StatedModel, bare: Equation[], prepared: WithRows, options: Options): Estimates {
  const equations = bare.map((equation) => fitEquation(prepared, equation, options.robust))
  const eligible = new Set(
    equations.flatMap((equation) =>
      equation.family === 'normal' && isOrdinary(equation) && !equation.aliased.includes(1)
        ? [equation.variable]
        : [],
    ),
  )
  const arcs = model.arcs.filter(
    ({ from, to, kind }) => kind === 'correlation' && eligible.has(from) && eligible.has(to),
  )
  const joints: Joint[] = []
  for (const members of correlatedGroups(toGraph({ variables: model.variables, arcs }))) {
    if (members.length === 1 || members.every((member) => bare[member].terms.length === 0)) continue
    const group = fitGroup(
      members.map((member) => bare[member]),
      arcs,
      prepared,
      options,
    )
    if (!group) continue
    members.forEach((member, at) => (equations[member] = group.equations[at]))
    joints.push({
      classic: group.classic,
      members: new Set(members.map((member) => model.variables[member])),
    })
  }
  const kinds = new Set(equations.flatMap(({ terms, errors }) => (terms.length > 0 ? [errors] : [])))
  const errors = kinds.size === 1 ? [...kinds][0] : 'standard'
  const { clusters } = prepared.summary
  return {
    equations,
    joints,
    method: {
      estimator: 'ml',
      errors,
      classic: false,
      incomplete: false,
      ...(errors === 'clustered' && { clusters }),
    },
    n: prepared.rows.sourceRows.length,
    converged: equations.every(({ converged }) => converged),
  }
}

/**
 * Equations with correlated residuals, on the rows that are complete for all of them, and with their terms freely
 * correlated. Undefined if those rows cannot tell the terms apart.
 */
function fitGroup(
  equations: Equation[],
  arcs: readonly Arc[],
  prepared: WithRows,
  options: Options,
): ReturnType<typeof fitJointly> | undefined {
  const columnOf = columnsOf(prepared.summary, prepared.rows)
  const rows = completeRows(
    equations.flatMap((equation) => [columnOf(equation.variable), ...termColumns(prepared, equation)]),
  )
  const { terms, arcs: joined } = overTerms(equations, arcs, prepared)
  if (rows.length <= terms.length) return undefined
  const data = rows.length < prepared.rows.sourceRows.length ? prepareRows(prepared, rows) : prepared
  const varies = equations.every((equation) => fitEquation(data, equation, options.robust).sd[0] > 0)
  const alone = equations.map((equation) => regressionOf(data, equation, options.robust))
  if (!varies || alone.some(({ aliased }) => aliased.includes(1))) return undefined
  const outside = terms.slice(equations.length)
  const free = outside.flatMap((to, at) =>
    outside.slice(0, at).map((from): Arc => ({ from: from.name, to: to.name, kind: 'correlation' })),
  )
  const group = fitJointly({ terms, arcs: [...joined, ...free] }, equations, alone, data, options)
  return group.classic.solution.converged ? group : undefined
}

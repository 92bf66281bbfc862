/** Builds the coefficient table: a row for each term's weight and for each covariance. */
import { pick } from '../data/columns/rows.ts'
import { traitsOf } from '../data/prepared.ts'
import { type Arc, pairKey } from '../graph/model.ts'
import { covarianceOf } from '../numeric/covariance.ts'
import { placeOfArc } from './classic/parameters.ts'
import { covarianceAt } from './classic/sampling.ts'
import { residualOf } from './classic/solution.ts'
import { rowsWithValues } from './design.ts'
import {
  type EstimatedEquation,
  type Estimation,
  equationOf,
  type Joint,
  weightCovariance,
  weightPlace,
} from './estimated.ts'
import { residualColumns } from './predictions.ts'
import type { Coefficient } from './result.ts'
import { tested } from './tested.ts'

/** A row of the coefficient table, with its place among an equation's weights unless it is a covariance. */
export interface Row {
  coefficient: Coefficient
  weight?: { equation: EstimatedEquation; predictor: number; term: number; place: number }
}

export interface Table {
  /** In the order of the model's arcs, and then the covariances that only a written model has. */
  rows: Row[]
  /** For each of the model's arcs. A product's row is under each of its variables' arcs. */
  byArc: Row[][]
}

const tables = new WeakMap<Estimation, Table>()
/** The models of a run share the equations that were fitted alone, and so their rows. */
const ownRows = new WeakMap<EstimatedEquation, Row[]>()
const pairRows = new WeakMap<EstimatedEquation, WeakMap<EstimatedEquation, Row[]>>()

function sharedCovariances(one: EstimatedEquation, other: EstimatedEquation, compute: () => Row[]): Row[] {
  if (!pairRows.has(one)) pairRows.set(one, new WeakMap())
  const known = pairRows.get(one)!
  if (!known.has(other)) known.set(other, compute())
  return known.get(other)!
}

export function coefficientsOf(estimation: Estimation): Coefficient[] {
  return tableOf(estimation).rows.map(({ coefficient }) => coefficient)
}

/** The sampling covariance of two rows of `coefficientsOf`. That of a covariance with any other row is taken as 0. */
export function coefficientCovariance(estimation: Estimation): (one: number, other: number) => number {
  const { rows } = tableOf(estimation)
  return (one, other) => {
    const [left, right] = [rows[one].weight, rows[other].weight]
    if (one === other) return (rows[one].coefficient.se ?? NaN) ** 2
    return left && right ? weightCovariance(left.equation, left.place, right.equation, right.place) : 0
  }
}

export function tableOf(estimation: Estimation): Table {
  if (!tables.has(estimation)) tables.set(estimation, newTable(estimation))
  return tables.get(estimation)!
}

function newTable(estimation: Estimation): Table {
  const { model, equations, joints } = estimation
  for (const equation of equations)
    if (!ownRows.has(equation)) ownRows.set(equation, weightRows(estimation, equation))
  const weights = new Map(equations.map((equation) => [equation.variable, ownRows.get(equation)!]))
  const covariances = new Map<string, Row[]>()
  const ofProducts: Row[] = []
  for (const coefficient of joints.flatMap(jointCovariances)) {
    const ends = coefficient.of ?? [coefficient.from, coefficient.to]
    const key = pairKey(ends[0], ends[1])
    if (ends.length !== 2) ofProducts.push({ coefficient })
    else if (!covariances.get(key)?.push({ coefficient })) covariances.set(key, [{ coefficient }])
  }
  const residuals = new Map<string, ReturnType<typeof residualColumns>>()
  const residualsOf = (variable: string): ReturnType<typeof residualColumns> => {
    if (!residuals.has(variable)) residuals.set(variable, residualColumns(estimation, variable))
    return residuals.get(variable)!
  }
  const byArc = model.arcs.map((arc) =>
    arc.kind === 'cause'
      ? weights
          .get(arc.to)!
          .filter(({ weight }) => weight!.equation.terms[weight!.term].of.includes(arc.from))
      : (covariances.get(pairKey(arc.from, arc.to)) ??
        sharedCovariances(equationOf(estimation, arc.from), equationOf(estimation, arc.to), () =>
          residualCovariances(arc, residualsOf),
        )),
  )
  const written = model.written ? [...[...covariances.values()].flat(), ...ofProducts] : []
  // A product comes with the last of its arcs, and so after all of its lower terms.
  const rows = [...new Set(byArc.flat().reverse())].reverse()
  return { rows: [...new Set([...rows, ...written])], byArc }
}

function weightRows({ prepared }: Estimation, equation: EstimatedEquation): Row[] {
  const { variable, family, values, terms, weights, aliased, df, termSd, sd } = equation
  return terms.flatMap(({ name, of }, term) =>
    weights.map((own, predictor): Row => {
      const place = weightPlace(equation, predictor, term)
      const estimate = own[term + 1]
      const se = aliased[term] ? null : Math.sqrt(weightCovariance(equation, place, equation, place))
      const level = family === 'multinomial' ? values![predictor + 1] : undefined
      return {
        weight: { equation, predictor, term, place },
        coefficient: {
          from: name,
          to: variable,
          kind: 'cause',
          ...tested(estimate, se, df[term]),
          standardized: (estimate * termSd[term]) / sd[predictor] || 0,
          ...((of.length > 1 || of[0] !== name) && { of }),
          ...(level !== undefined && {
            level: traitsOf(prepared.summary, variable).levels?.[level] ?? String(level),
          }),
          ...(aliased[term] && { aliased: true }),
        },
      }
    }),
  )
}

/** `standardized` is lavaan's `std.all`: the correlation of the two residuals. */
function jointCovariances({ classic, members }: Joint): Coefficient[] {
  const { model, terms, sample, solution, parameters, sampling } = classic
  const nodes = new Map(model.variables.map((name, node) => [name, node]))
  const whole = terms.every(({ of }) => of.every((variable) => members.has(variable)))
  return model.arcs.flatMap(({ from, to, kind }) => {
    if (kind === 'cause' || !(whole || (members.has(from) && members.has(to)))) return []
    const [i, j] = [nodes.get(from)!, nodes.get(to)!]
    const value = residualOf(solution, i, j)
    const unit = sample.sd[i] * sample.sd[j]
    const place = placeOfArc(parameters, 'covariance', i, j)
    const se = solution.converged ? Math.sqrt(covarianceAt(sampling, place, place)) * unit : null
    return {
      from,
      to,
      kind,
      ...tested(value * unit, se),
      standardized: value / Math.sqrt(residualOf(solution, i, i) * residualOf(solution, j, j)) || 0,
      ...(!(members.has(from) && members.has(to)) && { of: [...new Set([...terms[i].of, ...terms[j].of])] }),
    }
  })
}

/** Between equations that were fitted apart, the covariance of their residuals, as in piecewiseSEM (Lefcheck 2016). */
function residualCovariances(
  { from, to, kind }: Arc,
  residualsOf: (variable: string) => ReturnType<typeof residualColumns>,
): Row[] {
  const [ones, others] = [from, to].map(residualsOf)
  const columns = [...ones, ...others].map(({ values }) => values)
  const rows = rowsWithValues(columns)
  const { covariance } = covarianceOf(columns.map((values) => pick(values, rows)))
  const cell = (i: number, j: number): number => covariance[i * columns.length + j]
  return ones.flatMap((one, i) =>
    others.map((other, at): Row => {
      const j = ones.length + at
      const [first, both, second] = [cell(i, i), cell(i, j), cell(j, j)]
      const coefficient = {
        from: one.name,
        to: other.name,
        kind,
        ...tested(both || 0, Math.sqrt((first * second + both * both) / rows.length)),
        standardized: both / Math.sqrt(first * second) || 0,
        ...((one.name !== from || other.name !== to) && { of: [from, to] }),
      }
      return { coefficient }
    }),
  )
}

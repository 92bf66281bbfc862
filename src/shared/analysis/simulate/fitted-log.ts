/** Logs drawn from a model's estimates. */

import { correlationOf, selectMoments } from '../../data/columns/moments.ts'
import { groupRows } from '../../data/columns/rows.ts'
import type { DataSummary, Prepared, Rows } from '../../data/prepared.ts'
import { fromScale } from '../../data/scales.ts'
import type { Column } from '../../data/source/source.ts'
import { InputError } from '../../errors.ts'
import type { Estimation } from '../../fit/estimated.ts'
import { fitOf } from '../../fit/fit.ts'
import { simulateRows } from '../../fit/simulate.ts'
import { correlatedGroups, toGraph } from '../../graph/graph.ts'
import { areLinked } from '../../graph/link.ts'
import type { Arc, Model } from '../../graph/model.ts'
import type { Random } from '../../numeric/random.ts'
import { hasOwnTerms } from '../given-model.ts'
import { drawColumns, type DrawOptions, NOISES } from './draw.ts'
import { fittedPopulation, type Population } from './population.ts'

/** A smaller correlation is rounding in a balanced design. */
const ORTHOGONAL = 1e-9

export interface FittedLog {
  /** On the variables' scales, for a model of straight lines with normal errors. */
  population?: Population
  /** The columns follow the data's variables, in their own units. */
  draw(rows: number, random: Random, options?: DrawOptions): Rows
}

/** The model must hold all of its data's variables. */
export function fittedLog(estimation: Estimation): FittedLog {
  const { model, prepared, converged, method } = estimation
  const { summary } = prepared
  if (!converged)
    throw new InputError('The fit of this model did not converge, so it has no estimates to draw data from.')
  const straight =
    method.classic && !hasOwnTerms(model) && summary.traits.every(({ kind }) => kind !== 'category')
  const population = straight ? fittedPopulation(fitOf(estimation), summary.moments) : undefined
  return {
    population,
    draw(rows, random, { noise = 'normal', exact = false } = {}) {
      if (prepared.rows && !exact) return simulateRows(estimation, rows, random, NOISES[noise])
      if (!population)
        throw new InputError(
          'Only straight lines with normal errors can be drawn exactly, and this model has curves, categories or other families. Switch off exact correlations, or draw new weights.',
        )
      const drawn = drawColumns(population, rows, random, { noise, exact })
      return {
        columns: summary.traits.map(({ variable, scale }) =>
          drawn[population.variables.indexOf(variable)].map((value) => fromScale(scale, value)),
        ),
        sourceRows: Int32Array.from({ length: rows }, (_, row) => row),
        units: summary.units.map(() => Int32Array.from({ length: rows }, (_, row) => row)),
      }
    },
  }
}

/**
 * What is true of logs that are drawn from the rows. Variables without causes that correlation arcs connect come from one
 * row, so every two of them correlate as they do in the data, with an arc or without.
 */
export function resampledTruth({ variables, arcs }: Model, { summary, rows }: Prepared): Model {
  if (!rows) return { variables, arcs }
  const graph = toGraph({ variables, arcs })
  const drawnTogether = correlatedGroups(graph).filter(
    (members) => members.length > 2 && members.every((member) => graph.parents[member].length === 0),
  )
  const unstated = drawnTogether.flatMap((members) => {
    const names = members.map((member) => variables[member])
    const correlation = correlationOf(selectMoments(summary.moments, names))
    return names.flatMap((to, j) =>
      names
        .slice(0, j)
        .flatMap((from, i): Arc[] =>
          areLinked(graph, members[i], members[j]) || Math.abs(correlation[j * names.length + i]) < ORTHOGONAL
            ? []
            : [{ from, to, kind: 'correlation' }],
        ),
    )
  })
  return { variables, arcs: [...arcs, ...unstated] }
}

/** The rows as a log's columns: the variables, with the names of their levels, and then the labels of the units. */
export function logColumns({ columns, units }: Rows, summary: DataSummary): Column[] {
  const values = summary.traits.map(({ variable: name, levels }, at): Column => {
    // A linear model draws numbers even for a variable that has levels.
    return levels && columns[at].every((value) => value in levels)
      ? { type: 'text', name, levels, codes: Int32Array.from(columns[at]) }
      : { type: 'number', name, values: columns[at], unreadable: [] }
  })
  // A configuration needs no label, since its settings show it.
  const labels = summary.units.flatMap(({ name }, at): Column[] => {
    if (name === 'configuration' || summary.variables.includes(name)) return []
    const { groups, count } = groupRows([units[at]])
    return [
      {
        type: 'text',
        name,
        levels: Array.from({ length: count }, (_, unit) => `${name} ${unit + 1}`),
        codes: groups,
      },
    ]
  })
  return [...values, ...labels]
}

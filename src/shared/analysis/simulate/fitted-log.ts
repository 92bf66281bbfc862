/** Logs drawn from a model's estimates. */

import { type DataSummary, type Rows, traitsOf } from '../../data/prepared.ts'
import { fromScale } from '../../data/scales.ts'
import type { Column } from '../../data/source/source.ts'
import { InputError } from '../../errors.ts'
import type { Estimation } from '../../fit/estimated.ts'
import { fitOf } from '../../fit/fit.ts'
import { simulateRows } from '../../fit/simulate.ts'
import type { Random } from '../../numeric/random.ts'
import { hasOwnTerms } from '../given-model.ts'
import { drawColumns, type DrawOptions, NOISES } from './draw.ts'
import { fittedPopulation, type Population } from './population.ts'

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

/** A variable as a column of a log. One with levels has their names, unless it was drawn as a number. */
export function logColumn(name: string, values: Float64Array, summary: DataSummary): Column {
  const { levels } = traitsOf(summary, name)
  return levels && values.every((value) => value in levels)
    ? { type: 'text', name, levels, codes: Int32Array.from(values) }
    : { type: 'number', name, values, unreadable: [] }
}

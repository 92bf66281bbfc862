/** Set variables are not normal variates: they take the levels that were tried, and their curves follow from them. */

import type { DataSummary, Prepared } from '../../data/prepared.ts'
import type { Column } from '../../data/source/source.ts'
import { InputError } from '../../errors.ts'
import { correlatedGroups } from '../../equations/ricf.ts'
import { toGraph } from '../../graph/graph.ts'
import type { Model } from '../../graph/model.ts'
import { termsOf } from '../../equations/terms.ts'
import type { Random } from '../../numeric/random.ts'

/**
 * Values for the terms of set variables, resampled from the data's rows. Terms that correlation arcs connect
 * come from one row, and the others from different rows, so that the model's independences hold.
 */
export function resampledSettings(
  model: Model,
  { summary, rows: data }: Prepared,
  set: readonly string[],
  { rows, exact }: { rows: number; exact: boolean },
  random: Random,
): Map<string, Float64Array> {
  const graph = toGraph(model)
  const places = model.variables.map((name) => summary.terms.findIndex((term) => term.name === name))
  const given = new Map<string, Float64Array>()
  for (const group of correlatedGroups(graph)) {
    const terms = group.map((member) => summary.terms[places[member]])
    const shaped = terms.find(({ kind }) => kind !== 'plain')
    const uncaused = group.every((member) => graph.parents[member].length === 0)
    const columns = data && !exact && uncaused ? group.map((member) => data.columns[places[member]]) : []
    const complete = [...(columns[0]?.keys() ?? [])].filter((row) =>
      columns.every((column) => !Number.isNaN(column[row])),
    )
    if (complete.length > 0 && (shaped || terms.some(({ name }) => set.includes(name)))) {
      const picked = Int32Array.from({ length: rows }, () => complete[random.integer(complete.length)])
      terms.forEach(({ name }, at) =>
        given.set(
          name,
          Float64Array.from(picked, (row) => columns[at][row]),
        ),
      )
    } else if (shaped)
      throw new InputError(
        `${shaped.of[0]} enters this model as a curve, an interaction or a category, so its values must be resampled from the rows. ${exact ? 'Switch off exact correlations' : 'Remove its correlation arcs to measured variables'}, or draw new weights.`,
      )
  }
  return given
}

/** A variable as a column of a log, from the values of its terms. */
export function columnOf(
  name: string,
  { terms, domains }: DataSummary,
  values: ReadonlyMap<string, Float64Array>,
  resampled: ReadonlyMap<string, Float64Array>,
): Column {
  const levels = domains?.find(({ variable }) => variable === name)?.levels
  const plain = values.get(name)
  if (plain && !(levels && resampled.has(name)))
    return { type: 'number', name, values: plain, unreadable: [] }
  if (plain && levels) return { type: 'text', name, levels, codes: Int32Array.from(plain) }

  const indicators = termsOf(name, terms).flatMap(({ name: term, factors = [] }) => {
    const column = values.get(term)
    return column && factors[0]?.level !== undefined ? [{ column, ...factors[0] }] : []
  })
  if (!levels || indicators.length === 0)
    throw new InputError(
      `The model has a curve of ${name} without ${name} itself. Add it, or draw new weights.`,
    )
  const reference = levels.findIndex((_, index) => indicators.every(({ level }) => level !== index))
  const codes = new Int32Array(indicators[0].column.length).fill(reference)
  for (const { column, level = reference, centre } of indicators)
    column.forEach((value, row) => (codes[row] = value + centre > 0.5 ? level : codes[row]))
  return { type: 'text', name, levels, codes }
}

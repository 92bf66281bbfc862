/** Formats 1 and 2 named a drawn model's terms, and left their meaning to the data. */
import { prepareFor } from '#shared/analysis/given-model.ts'
import { formulaLevel, formulaName } from '#shared/data/columns/formula.ts'
import { type DataRef, type DataSummary, type Prepared, traitsOf } from '#shared/data/prepared.ts'
import { scaleFormula } from '#shared/data/scales.ts'
import type { Source } from '#shared/data/source/source.ts'
import { AS_IT_IS } from '#shared/data/traits.ts'
import type { StatedModel } from '#shared/equations/equation.ts'
import { type Factor, factorValue, type Term } from '#shared/equations/terms.ts'
import { overColumns } from '#shared/equations/written.ts'
import { isUntidy } from '#shared/data/columns/tidy.ts'
import { InputError } from '#shared/errors.ts'
import { meanOf } from '#shared/numeric/vectors.ts'
import type { DrawnModel, Workspace } from '#shared/present/workspace.ts'
import type { SearchOptions } from '#shared/search/options.ts'

type SourceOf = (id: string) => Source

/** Data sets keep their settings, so that a new search of them has today's defaults. */
export function upgradeWorkspace({ contents, view }: Workspace, sourceOf: SourceOf): Workspace {
  const drawnModels = contents.drawnModels.map((stored, at) => {
    const tidy = unlessRefused(() => !isUntidy(sourceOf(stored.data.sourceId)), true)
    const drawn = {
      ...stored,
      number: at + 1,
      data: { ...stored.data, settings: { ...stored.data.settings, tidy } },
    }
    return { ...drawn, model: upgradeDrawn(drawn, sourceOf) }
  })
  const shown = contents.dataSets.find(({ id }) => id === view.dataSetId)
  const options = shown ? upgradeStart(view.options, shown, sourceOf) : view.options
  return { contents: { ...contents, drawnModels }, view: { ...view, options } }
}

/** The model that a search starts from, over variables. */
export function upgradeStart(
  options: SearchOptions,
  { sourceId, settings }: Pick<DataRef, 'sourceId' | 'settings'>,
  sourceOf: SourceOf,
): SearchOptions {
  const { start: arcs = [] } = options
  if (arcs.length === 0) return options
  const variables = [...new Set(arcs.flatMap(({ from, to }) => [from, to]))]
  return unlessRefused(
    () => ({ ...options, start: overColumns({ variables, arcs }, sourceOf(sourceId), settings).arcs }),
    options,
  )
}

/** It is written in its terms, so that it keeps its numbers until it is edited. */
function upgradeDrawn({ data, model: given }: DrawnModel, sourceOf: SourceOf): StatedModel {
  return unlessRefused(() => {
    const { model, prepared } = prepareFor(given, sourceOf(data.sourceId), data.settings, data.knowledge)
    const { terms, arcs } = model.written!
    return { ...model, written: { arcs, terms: terms.map((term) => centred(term, prepared)) } }
  }, given)
}

/** What its data refuse stays as it is: the session opens, and the refusal comes when that is used. */
function unlessRefused<Value>(upgrade: () => Value, stored: Value): Value {
  try {
    return upgrade()
  } catch (error) {
    if (error instanceof InputError) return stored
    throw error
  }
}

/** Those formats centred the factors of squares and products. */
function centred(term: Term, { summary, rows }: Prepared): Term {
  if (term.factors.length === 1 || !rows) return term
  const centres = term.factors.map((factor) => {
    const column = rows.columns[summary.variables.indexOf(factor.variable)]
    return roundedMean(
      column.map((value) => factorValue(factor, value)).filter((value) => !Number.isNaN(value)),
    )
  })
  const texts = term.factors.map((factor, at) => {
    const operand = factorFormula(factor, summary)
    return centres[at] === 0
      ? operand
      : `(${operand} ${centres[at] < 0 ? '+' : '-'} ${Math.abs(centres[at])})`
  })
  return {
    ...term,
    formula: term.of.length === 1 ? `${texts[0]}^2` : texts.join(' * '),
    factors: term.factors.map((factor, at) => ({ ...factor, centre: centres[at] })),
  }
}

function factorFormula({ variable, level, log, scale = AS_IT_IS }: Factor, summary: DataSummary): string {
  const name = formulaName(variable)
  if (level !== undefined) return `(${name} == ${formulaLevel(traitsOf(summary, variable).levels![level])})`
  return log ? `log(${scaleFormula(scale, name)})` : scaleFormula(scale, name)
}

/** To a hundredth of the spread or better, exactly as those formats rounded it. */
function roundedMean(values: Float64Array): number {
  const mean = meanOf(values)
  const spread = Math.sqrt(meanOf(values.map((value) => (value - mean) ** 2)))
  const step = 10 ** (Math.floor(Math.log10(spread)) - 2)
  const steps = Math.round(Math.round((1000 * mean) / step) / 1000)
  return Number((steps * step).toPrecision(15)) || 0
}

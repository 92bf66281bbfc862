/** From an equation and the data to its design matrix. */
import { completeRows, groupMeans, pick } from '../data/columns/rows.ts'
import type { DataSummary, Rows, WithRows } from '../data/prepared.ts'
import type { Equation } from '../equations/equation.ts'
import type { Extras } from '../equations/families/family.ts'
import { familyOf } from '../equations/families/index.ts'
import type { Design } from '../equations/regression/design.ts'
import { type Term, termValues } from '../equations/terms.ts'
import { InputError } from '../errors.ts'
import { memo } from '../memo.ts'
import { addColumns, meanOf } from '../numeric/vectors.ts'

/** The equations of a run share most of their terms, which are kept up to this many values in all, or this many columns. */
const KEPT = { values: 16_000_000, columns: 24 }

const places = new WeakMap<readonly string[], Map<string, number>>()
const means = new WeakMap<Float64Array, number>()
const keptColumns = new WeakMap<Rows, ReturnType<typeof memo<Rows, Float64Array>>>()

/** The term is a variable on its scale, and nothing more. */
export function isOwnLine({ kind, factors }: Term): boolean {
  return kind === 'line' && !factors[0].log
}

/** A term's name where it is a node of a classic fit: a variable's own line goes by the variable's. */
export function nodeName(term: Term): string {
  return isOwnLine(term) ? term.of[0] : term.name
}

/** Finds a variable's column by its name. */
export function columnsOf(
  { variables }: DataSummary,
  { columns }: Pick<Rows, 'columns'>,
): (variable: string) => Float64Array {
  if (!places.has(variables)) places.set(variables, new Map(variables.map((name, at) => [name, at])))
  const placeOf = places.get(variables)!
  return (variable) => {
    const column = columns[placeOf.get(variable) ?? -1]
    if (!column) throw new InputError(`"${variable}" is not a variable of the data.`)
    return column
  }
}

/** Each row's unit, for an equation with a random intercept. */
export function unitsOf({ summary, rows }: WithRows, { unit }: Equation): Int32Array | undefined {
  return unit === undefined ? undefined : rows.units[summary.units.findIndex(({ name }) => name === unit)]
}

function kept(rows: Rows, key: unknown, compute: () => Float64Array): Float64Array {
  if (!keptColumns.has(rows))
    keptColumns.set(rows, memo(Math.max(KEPT.columns, KEPT.values / rows.sourceRows.length)))
  return keptColumns.get(rows)!(rows, key, compute)
}

/** A term in every row, before any mean in each unit is taken. */
export function termColumn({ summary, rows }: WithRows, term: Term): Float64Array {
  return kept(rows, term.factors, () => termValues(term, columnsOf(summary, rows)))
}

/** Each term of an equation in every row, with NaN in the gaps. A row without a unit is a unit by itself. */
export function termColumns(prepared: WithRows, equation: Equation): Float64Array[] {
  const groups = unitsOf(prepared, equation)
  return equation.terms.map((term) => {
    if (term.kind !== 'between' || !groups) return termColumn(prepared, term)
    return kept(prepared.rows, [equation.unit, term.factors], () => {
      let count = 0
      for (const unit of groups) count = Math.max(count, unit + 1)
      return pick(groupMeans(termColumn(prepared, term), { groups, count }), groups)
    })
  })
}

/** As `completeRows`, for terms. A gap makes a mean NaN, which shows much sooner than a profile of each term would. */
export function rowsWithValues(columns: readonly Float64Array[]): Int32Array {
  for (const values of columns) if (!means.has(values)) means.set(values, meanOf(values))
  return completeRows(columns.filter((values, at) => at === 0 || Number.isNaN(means.get(values))))
}

/** An equation's complete rows, and their places among all the rows. */
export function designOf(prepared: WithRows, equation: Equation): Design & { rows: Int32Array } {
  const all = [
    columnsOf(prepared.summary, prepared.rows)(equation.variable),
    ...termColumns(prepared, equation),
  ]
  const rows = rowsWithValues(all)
  const [observed, ...columns] = rows.length === all[0].length ? all : all.map((values) => pick(values, rows))
  const units = unitsOf(prepared, equation)
  return {
    response: equation,
    observed,
    columns,
    sparse: () =>
      equation.terms.map((term, at) =>
        term.kind === 'product' && term.factors.some(({ level }) => level !== undefined)
          ? pick(termValues(withBareIndicators(term), columnsOf(prepared.summary, prepared.rows)), rows)
          : columns[at],
      ),
    units: units && pick(units, rows),
    serial: equation.serial,
    rows,
  }
}

function withBareIndicators(term: Term): Term {
  return {
    ...term,
    factors: term.factors.map((factor) => (factor.level === undefined ? factor : { ...factor, centre: 0 })),
  }
}

/** An equation's linear predictors in each row, from its terms' columns. */
export function predictorsFrom(
  weights: readonly Float64Array[],
  columns: readonly Float64Array[],
  count: number,
): Float64Array[] {
  return weights.map((own) => {
    const eta = new Float64Array(count).fill(own[0])
    addColumns(eta, own.subarray(1), columns)
    return eta
  })
}

/** A function of each row's predictors. It is NaN, and is not called, where they are. */
export function byRow(
  predictors: readonly Float64Array[],
  compute: (eta: Float64Array, row: number) => number,
): Float64Array {
  const values = new Float64Array(predictors[0].length)
  const eta = new Float64Array(predictors.length)
  for (let row = 0; row < values.length; row++) {
    for (let at = 0; at < eta.length; at++) eta[at] = predictors[at][row]
    values[row] = Number.isNaN(eta[0]) ? NaN : compute(eta, row)
  }
  return values
}

/** The mean in each row, or for a category the chance of each level. */
export function expectations(
  equation: Equation,
  extras: Extras,
  predictors: readonly Float64Array[],
): Float64Array[] {
  const family = familyOf(equation)
  if (equation.family !== 'multinomial') return [byRow(predictors, (eta) => family.mean(eta, extras))]
  const chances = equation.values!.map(() => new Float64Array(predictors[0].length).fill(NaN))
  const each = new Float64Array(chances.length)
  byRow(predictors, (eta, row) => {
    family.chances!(eta, extras, each)
    for (let level = 0; level < each.length; level++) chances[level][row] = each[level]
    return 0
  })
  return chances
}

import { formulaLevel, formulaName } from '../data/columns/formula.ts'
import type { FrameColumn } from '../data/columns/frame.ts'
import { plainTerm } from '../data/columns/moments.ts'
import type { Factor, Term } from '../data/prepared.ts'
import { deviationOf, distinctValues, meanOf } from '../data/columns/profile.ts'

/** A term with its value in each row. */
export interface TermColumn {
  term: Term
  values: Float64Array
}

/** One way to read a column: as it is, by its logarithm, or at one level. */
export interface Scale {
  column: FrameColumn
  log?: boolean
  level?: number
}

export function factorValue({ log, level, centre }: Factor, value: number): number {
  if (Number.isNaN(value)) return NaN
  return (level !== undefined ? Number(value === level) : log ? Math.log(value) : value) - centre
}

/** The name of the term that is this scale alone. */
export function scaleName({ column, log, level }: Scale): string {
  if (level !== undefined) return `${column.name}=${column.levels![level]}`
  return log ? `log(${column.name})` : column.name
}

/** The column itself, or for a category every level but the first. */
export function baseScales(column: FrameColumn): Scale[] {
  if (column.kind !== 'category') return [{ column }]
  return distinctValues(column.values)!
    .slice(1)
    .map((level) => ({ column, level }))
}

const baseTermsOf = new WeakMap<FrameColumn, TermColumn[]>()

/** The terms with which a column always enters. A plain one shares the column's values. */
export function baseTerms(column: FrameColumn): TermColumn[] {
  const known = baseTermsOf.get(column)
  if (known) return known
  const scales = baseScales(column)
  const names = scales.map(scaleName)
  const { name, formula, values } = column
  const terms =
    column.kind === 'category'
      ? scales.map((scale) => {
          const term = scaleTerm(scale)
          return withValues({ ...term, needs: names.filter((other) => other !== term.name) }, [column])
        })
      : [{ term: { ...plainTerm(name), ...(formula && { formula }) }, values }]
  baseTermsOf.set(column, terms)
  return terms
}

/** A logarithm or an indicator. */
export function scaleTerm(scale: Scale): Term {
  const factor = factorOf(scale, 0)
  return {
    name: scaleName(scale),
    kind: scale.log ? 'log' : 'indicator',
    of: [factor.variable],
    needs: [],
    formula: scaleFormula(scale),
    factors: [factor],
  }
}

/**
 * The square of a scale, or the product of two. Factors are centred near their means, which changes no fit,
 * since the lower terms come too, but keeps the term nearly uncorrelated with them.
 */
function productTerm(one: Scale, other: Scale): Term {
  const square = one.column === other.column
  const factors = [one, other].map((scale) => factorOf(scale, centreOf(scale)))
  const [first, second] = [one, other].map((scale, index) => {
    const { centre } = factors[index]
    const text = scale.level === undefined ? scaleFormula(scale) : `(${scaleFormula(scale)})`
    return centre === 0 ? text : `(${text} ${centre < 0 ? '+' : '-'} ${Math.abs(centre)})`
  })
  return {
    name: square ? `${scaleName(one)}^2` : `${scaleName(one)}*${scaleName(other)}`,
    kind: square ? 'square' : 'product',
    of: [...new Set(factors.map(({ variable }) => variable))],
    needs: [...new Set([one, other].map(scaleName))],
    formula: square ? `${first}^2` : `${first} * ${second}`,
    factors,
  }
}

/** The products of two variables' scales. Those of a category enter together, with all of its indicators. */
export function productTerms(ones: readonly Scale[], others: readonly Scale[]): Term[] {
  const terms = ones.flatMap((one) => others.map((other) => productTerm(one, other)))
  const family = [...new Set(terms.flatMap(({ name, needs }) => [name, ...needs]))]
  return terms.map((term) => ({ ...term, needs: family.filter((name) => name !== term.name) }))
}

/** Computes a term that has factors from its variables, in every row or in the given ones. */
export function withValues(term: Term, columns: readonly FrameColumn[], rows?: Int32Array): TermColumn {
  const values = new Float64Array(rows?.length ?? columns[0].values.length).fill(1)
  for (const factor of term.factors!) {
    const source = columns.find(({ name }) => name === factor.variable)!.values
    for (let row = 0; row < values.length; row++)
      values[row] *= factorValue(factor, source[rows ? rows[row] : row])
  }
  return { term, values }
}

function factorOf({ column, log, level }: Scale, centre: number): Factor {
  return { variable: column.name, ...(log && { log }), ...(level !== undefined && { level }), centre }
}

function scaleFormula({ column, log, level }: Scale): string {
  const name = formulaName(column.name)
  if (level !== undefined) return `${name} == ${formulaLevel(column.levels![level])}`
  return log ? `log(${name})` : name
}

const centres = new WeakMap<FrameColumn, Map<string, number>>()

/** The mean, to a hundredth of the spread or better, so that the formula is short and exact. */
function centreOf(scale: Scale): number {
  const known = centres.get(scale.column) ?? new Map<string, number>()
  centres.set(scale.column, known)
  const name = scaleName(scale)
  if (!known.has(name)) {
    const factor = factorOf(scale, 0)
    const values = scale.column.values.map((value) => factorValue(factor, value))
    const step = 10 ** (Math.floor(Math.log10(deviationOf(values))) - 2)
    // Rounding twice keeps a mean that lies halfway from depending on the order of the rows.
    const steps = Math.round(Math.round((1000 * meanOf(values)) / step) / 1000)
    known.set(name, Number((steps * step).toPrecision(15)) || 0)
  }
  return known.get(name)!
}

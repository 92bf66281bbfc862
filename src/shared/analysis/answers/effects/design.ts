/**
 * Which effects a design can estimate. Every setting enters. Interactions enter order by order while they leave enough
 * degrees of freedom for the error, in full where they fit and by their straight parts where only those do.
 */
import { constantWithin, type Grouping, groupRows, pick } from '../../../data/columns/rows.ts'
import { type Basis, basisOf, project } from '../../../equations/regression/basis.ts'
import { dot } from '../../../numeric/vectors.ts'
import type { Setting } from '../setting.ts'
import { type Coding, codingOf } from './coding.ts'
import { everyChoice } from '../../../numeric/choices.ts'

/** One setting, or the interaction of several. */
export interface DesignTerm {
  of: Coding[]
  /** For each of its columns, which column of each coding it multiplies. */
  parts: number[][]
  columns: Float64Array[]
}

export interface Design {
  /** Blocks first, and then by order. */
  terms: DesignTerm[]
  /** Of their columns, in that order. */
  basis: Basis
  /** The number of distinct configurations, in distinct blocks. */
  cells: number
  /** Every setting is a factor. */
  factorial: boolean
  /** Every setting has two levels, and every two are orthogonal. */
  orthogonal: boolean
  /** The bend of a design whose centre points show that something curves, but not what. */
  curvature?: Float64Array
}

export interface Request {
  settings: readonly Setting[]
  blocks: readonly Setting[]
  runs: Int32Array
  /** The outcome in those runs. It only ranks the interactions that cannot all be tested. */
  results: Float64Array
  /** The repeats of a configuration are no independent evidence. */
  clustered: boolean
  /** An unreplicated design is judged by its smaller effects even where it leaves a few degrees of freedom. */
  saturate: boolean
  /** Each run's unit. Those of a split plot may be too few for the interactions of what is constant within them. */
  units?: Grouping
}

const HIGHEST_ORDER = 5
/** Runs times the square of the columns: what bounds the time. */
const WORK = 1.1e8
const COLUMNS_ALWAYS_ALLOWED = 110
/** An error with fewer degrees of freedom than this tests nothing. */
export const LEAST_ERROR_DF = 3
const MOST_SCREENED = 128
const REGULAR_SIZES = [8, 16, 32]
/** No order is listed that has more interactions than this. */
const MOST_CANDIDATES = 2000

/** Interactions stop at the `highest` order. */
export function designOf(request: Request, highest: number = HIGHEST_ORDER): Design {
  const { runs, clustered, saturate } = request
  const n = runs.length
  const varied = (settings: readonly Setting[]): [Setting, Float64Array][] =>
    settings
      .map((setting): [Setting, Float64Array] => [setting, pick(setting.values, runs)])
      .filter(([, values]) => values.some((value) => value !== values[0]))
  const [blocks, settings] = [
    varied(request.blocks),
    varied(request.settings.filter(({ follows }) => !follows)),
  ]
  const cells = groupRows([new Int32Array(n), ...[...blocks, ...settings].map(([, values]) => values)]).count
  const { mains, basis: first, curvature } = mainEffects([...blocks, ...settings], n, cells)
  const codings = mains.slice(blocks.length).map(({ of }) => of[0])
  const factorial = codings.every(({ factor }) => factor)
  const orthogonal = n <= MOST_SCREENED && areOrthogonal(codings)
  // In such a design every two effects are orthogonal, or else the same.
  const regular = orthogonal && cells === n && REGULAR_SIZES.includes(n)
  const evidence = factorial && !clustered ? n : cells
  const strengths = strengthsOf(mains, first, request.results)
  const affordable = Math.max(COLUMNS_ALWAYS_ALLOWED, Math.sqrt(WORK / n))

  const crowded = crowdedIn(request.units, [...blocks, ...settings])
  let [terms, basis] = [mains, first]
  let parents = mains.slice(blocks.length).filter((term) => estimable(terms, basis, term) > 0)
  for (let order = 2; order <= highest && parents.length > 1; order++) {
    const candidates = childrenOf(parents, codings)
      .filter((of) => !of.every(({ setting }) => crowded.has(setting)))
      .sort((one, other) => strengthOf(other) - strengthOf(one))
    const spare = order === 2 && factorial ? LEAST_ERROR_DF : Math.max(LEAST_ERROR_DF, evidence / 3)
    const room = { narrow: evidence - spare, wide: factorial ? evidence - spare : evidence / 5 }
    const grown = (added: readonly DesignTerm[]): Basis =>
      basisOf(
        added.flatMap(({ columns }) => columns),
        n,
        basis,
      )
    let chosen: { added: DesignTerm[]; basis: Basis } | undefined
    if (regular) {
      const added = candidates.map((of) => termOf(of, () => 1))
      const whole = grown(added)
      if (saturate || order === 2 || whole.vectors.length <= room.narrow) chosen = { added, basis: whole }
    } else
      for (const [width, most] of widthsFor(order, room)) {
        const count = candidates.reduce((sum, of) => sum + sizeOf(of, width), basis.vectors.length)
        // Aliases take no room, so a few more columns than would fit are still worth trying.
        if (count > Math.min(affordable, factorial ? 2 * most : most)) continue
        const added = candidates.map((of) => termOf(of, width))
        const whole = grown(added)
        const isCut = (term: DesignTerm): boolean =>
          isPartial([...terms, ...added], whole, term) &&
          term.of.some(({ setting }) => width === FULL && !setting.category)
        if (whole.vectors.length > most || added.some(isCut)) continue
        chosen = { added, basis: whole }
        break
      }
    const complete = chosen !== undefined
    if (!chosen) {
      // By the principle of heredity, the likeliest interactions are those of the strongest settings.
      let left = Math.min(affordable, order === 2 ? evidence / 2 : room.wide) - basis.vectors.length
      const width = factorial ? FULL : STRAIGHT
      const added = candidates
        .filter((of) => sizeOf(of, width) <= left && (left -= sizeOf(of, width)) >= 0)
        .map((of) => termOf(of, width))
      chosen = { added, basis: grown(added) }
    }
    ;[terms, basis] = [[...terms, ...chosen.added], chosen.basis]
    parents = complete && (factorial || order < 3) && basis.vectors.length < cells ? chosen.added : []
  }
  return { terms, basis, cells, factorial, orthogonal, curvature }

  function strengthOf(of: readonly Coding[]): number {
    return of.reduce((product, coding) => product * strengths.get(coding)!, 1)
  }
}

/** The settings that are constant within units, where their interactions would leave the units no error. */
function crowdedIn(units: Grouping | undefined, settings: readonly [Setting, Float64Array][]): Set<Setting> {
  const between = units ? settings.filter(([, values]) => constantWithin(values, units)) : []
  const chosen = between.filter(([{ block }]) => !block)
  const ofBlocks = between.reduce(
    (count, [{ block }, values]) => count + (block ? groupRows([values]).count - 1 : 0),
    0,
  )
  const factorial = chosen.length > 1 && chosen.every(([{ tested }]) => tested)
  const full = factorial && groupRows(chosen.map(([, values]) => values)).count + ofBlocks > units!.count - 2
  return new Set(full ? chosen.map(([setting]) => setting) : [])
}

/** How many of a setting's columns enter an interaction. */
type Width = (coding: Coding) => number

const FULL: Width = ({ factor, columns }) => (factor ? columns.length : Math.min(2, columns.length))
const FACTORS: Width = ({ factor, columns }) => (factor ? columns.length : 1)
const BENT: Width = ({ setting, columns }) =>
  setting.category ? columns.length : Math.min(2, columns.length)
const STRAIGHT: Width = ({ setting, columns }) => (setting.category ? columns.length : 1)

/** Each way in which an order may enter, the fullest first, with the most columns that the design may then have. */
function widthsFor(order: number, { narrow, wide }: { narrow: number; wide: number }): [Width, number][] {
  return order === 2
    ? [
        [FULL, wide],
        [BENT, wide],
        [STRAIGHT, narrow],
      ]
    : [[FACTORS, wide]]
}

/** Curves give way to parabolas, and those to lines, where the runs are too few for them or cannot tell them apart. */
function mainEffects(
  settings: readonly [Setting, Float64Array][],
  n: number,
  cells: number,
): Pick<Design, 'basis' | 'curvature'> & { mains: DesignTerm[] } {
  let curvature: Float64Array | undefined
  for (const most of [Infinity, 2, 1]) {
    const mains = settings.map(([setting, values]) =>
      termOf([codingOf(setting, values, cells, most)], ({ columns }) => columns.length),
    )
    const basis = basisOf(
      mains.flatMap(({ columns }) => columns),
      n,
    )
    const cut = mains.find((term) => !term.of[0].setting.category && isPartial(mains, basis, term))
    const fits = basis.vectors.length <= n - LEAST_ERROR_DF
    if (most === 1 || (fits && !cut)) return { mains, basis, curvature }
    curvature = fits ? cut!.columns[1] : undefined
  }
  throw new Error('Straight lines are always accepted.')
}

function sizeOf(of: readonly Coding[], width: Width): number {
  return of.reduce((product, coding) => product * width(coding), 1)
}

export function termOf(of: Coding[], width: Width): DesignTerm {
  const parts = everyChoice(of.map((coding) => [...coding.columns.keys()].slice(0, width(coding))))
  return {
    of,
    parts,
    columns: parts.map((part) => productOf(of.map(({ columns }, at) => columns[part[at]]))),
  }
}

export function productOf([first, ...others]: readonly Float64Array[]): Float64Array {
  const product = others.length > 0 ? first.slice() : first
  for (const other of others) for (let run = 0; run < product.length; run++) product[run] *= other[run]
  return product
}

/** The interactions of one more setting, all of whose parts are among the parents. */
export function childrenOf(
  parents: readonly Pick<DesignTerm, 'of'>[],
  codings: readonly Coding[],
): Coding[][] {
  const places = new Map(codings.map((coding, at) => [coding, at]))
  const keyOf = (of: readonly Coding[]): string => of.map((coding) => places.get(coding)).join()
  const known = new Set(parents.map(({ of }) => keyOf(of)))
  const children: Coding[][] = []
  for (const { of } of parents)
    for (const coding of codings.slice(places.get(of.at(-1)!)! + 1)) {
      const child = [...of, coding]
      if (child.every((_, at) => known.has(keyOf(child.toSpliced(at, 1))))) children.push(child)
      if (children.length > MOST_CANDIDATES) return of.length === 1 ? children : []
    }
  return children
}

/** The places of a term's columns among those of all the terms. */
export function placesOf(terms: readonly DesignTerm[], term: DesignTerm): number[] {
  const start = terms.slice(0, terms.indexOf(term)).reduce((sum, { columns }) => sum + columns.length, 0)
  return term.columns.map((_, at) => start + at)
}

/** How many of a term's columns the runs can tell from all that come before them. */
export function estimable(terms: readonly DesignTerm[], { aliased }: Basis, term: DesignTerm): number {
  return placesOf(terms, term).filter((place) => !aliased[place]).length
}

export function isPartial(terms: readonly DesignTerm[], basis: Basis, term: DesignTerm): boolean {
  const count = estimable(terms, basis, term)
  return count > 0 && count < term.columns.length
}

/** Two-level and balanced, with every two orthogonal. */
function areOrthogonal(codings: readonly Coding[]): boolean {
  const isZero = (value: number): boolean => Math.abs(value) < 1e-9
  return codings.every(
    ({ factor, columns }, at) =>
      factor &&
      columns.length === 1 &&
      isZero(Math.max(...columns[0]) + Math.min(...columns[0])) &&
      codings.slice(0, at).every((other) => isZero(dot(columns[0], other.columns[0]))),
  )
}

/** The sum of squares that each setting adds to those before it. */
function strengthsOf(mains: readonly DesignTerm[], basis: Basis, results: Float64Array): Map<Coding, number> {
  const coordinates = project(basis.vectors, results.slice())
  let next = 1
  return new Map(
    mains.map((term) => {
      const own = coordinates.subarray(next, (next += estimable(mains, basis, term)))
      return [term.of[0], dot(own, own)]
    }),
  )
}

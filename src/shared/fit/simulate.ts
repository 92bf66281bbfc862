/** Draws a new log from fitted equations, causes first. */
import { presentValues } from '../data/columns/profile.ts'
import { groupRows, pick } from '../data/columns/rows.ts'
import type { Rows, WithRows } from '../data/prepared.ts'
import { fromScale } from '../data/scales.ts'
import { familyOf } from '../equations/families/index.ts'
import { normalCdf } from '../numeric/distributions.ts'
import type { Random } from '../numeric/random.ts'
import { byRow, predictorsFrom, termColumns, unitsOf } from './design.ts'
import type { EstimatedEquation, Estimation } from './estimated.ts'
import { unitRows } from './resample.ts'
import { residualGroups } from './residual-groups.ts'

/** Draws a number with a mean of 0 and a variance of 1. */
export type Noise = (random: Random) => number

/** Keeps a draw's chance strictly between 0 and 1. */
const EDGE = 1e-12
/** A short log has smaller clusters sooner than fewer than this, lest a setting of whole clusters never vary. */
const LEAST_CLUSTERS = 15

/**
 * New rows from a fitted model, over all the variables of its data. Variables without causes are drawn from the logged
 * rows, independently unless correlation arcs join them, and by whole units or blocks where rows come in those. Every
 * other variable is drawn from its equation, with new unit intercepts and serial errors. `noise` is that of normal ones.
 */
export function simulateRows(
  estimation: Estimation,
  count: number,
  random: Random,
  noise: Noise = (source) => source.normal(),
): Rows {
  const { model, order, equations, prepared } = estimation
  const { summary, rows: logged } = prepared
  const layout = logged && new Layout(logged, count, random)
  const rows: Rows = {
    columns: summary.variables.map(() => new Float64Array(count)),
    sourceRows: Int32Array.from({ length: count }, (_, row) => row),
    units: layout?.units ?? [],
    ...(layout?.clusters && { clusters: layout.clusters }),
  }
  const places = model.variables.map((variable) => summary.variables.indexOf(variable))
  const isResampled = (variable: number): boolean =>
    logged !== undefined && equations[variable].terms.length === 0
  const resample = (columns: readonly number[]): void => {
    const sources = layout!.draw(columns.map((column) => logged!.columns[column]))
    for (const column of columns) rows.columns[column] = pick(logged!.columns[column], sources)
  }
  if (logged) for (const column of summary.variables.keys()) if (!places.includes(column)) resample([column])

  const luck = new Map<number, Float64Array>()
  for (const { members, factor } of residualGroups(estimation, () => true)) {
    if (members.every(isResampled)) {
      resample(members.map((member) => places[member]))
      continue
    }
    const draws = members.map((member) =>
      Float64Array.from(rows.sourceRows, () =>
        equations[member].family === 'normal' && !isResampled(member) ? noise(random) : random.normal(),
      ),
    )
    members.forEach((member, at) => {
      const weights = Float64Array.of(
        0,
        ...factor.subarray(at * members.length, at * members.length + at + 1),
      )
      luck.set(member, predictorsFrom([weights], draws.slice(0, at + 1), count)[0])
    })
  }
  for (const variable of order) {
    const own = luck.get(variable)
    if (!own) continue
    rows.columns[places[variable]] = isResampled(variable)
      ? byRank(logged!.columns[places[variable]], own)
      : drawn(equations[variable], { summary, rows }, own, random)
  }
  return rows
}

function drawn(
  equation: EstimatedEquation,
  prepared: WithRows,
  luck: Float64Array,
  random: Random,
): Float64Array {
  const { weights, extras, scale, unitSd, carry = 0 } = equation
  const predictors = predictorsFrom(weights, termColumns(prepared, equation), luck.length)
  const intercepts: number[] = []
  if (unitSd)
    unitsOf(prepared, equation)!.forEach(
      (unit, row) => (predictors[0][row] += intercepts[unit] ??= unitSd * random.normal()),
    )
  const fresh = Math.sqrt(1 - carry * carry)
  for (let row = 1; row < luck.length; row++) luck[row] = carry * luck[row - 1] + fresh * luck[row]
  if (equation.family === 'normal')
    return predictors[0].map((eta, row) => fromScale(scale, eta + extras[0] * luck[row]))
  const family = familyOf(equation)
  return byRow(predictors, (eta, row) => family.draw(chanceOf(luck[row]), eta, extras))
}

/** The logged values at the ranks of some normal draws, so that they correlate as those do. */
function byRank(column: Float64Array, luck: Float64Array): Float64Array {
  const sorted = presentValues(column).sort()
  return luck.map((value) => sorted[Math.floor(chanceOf(value) * sorted.length)])
}

function chanceOf(normal: number): number {
  return Math.min(1 - EDGE, Math.max(EDGE, normalCdf(normal)))
}

/** The new rows in clusters like the logged ones. Independent rows are clusters of one. */
class Layout {
  readonly units: Int32Array[]
  readonly clusters?: Int32Array
  private readonly logged: number[][]
  private readonly sizes: number[] = []
  private readonly random: Random

  constructor(rows: Rows, count: number, random: Random) {
    this.random = random
    this.logged = unitRows(rows.sourceRows.length, rows.clusters)
    const [patterns, clusters] = [new Int32Array(count), new Int32Array(count)]
    const fewer = count < rows.sourceRows.length
    const most = fewer ? Math.ceil(count / Math.min(this.logged.length, LEAST_CLUSTERS)) : count
    for (let filled = 0; filled < count; filled += this.sizes.at(-1)!) {
      const pattern = this.logged[random.integer(this.logged.length)].slice(0, Math.min(most, count - filled))
      patterns.set(pattern, filled)
      clusters.fill(this.sizes.length, filled, filled + pattern.length)
      this.sizes.push(pattern.length)
    }
    this.units = rows.units.map((units) => groupRows([clusters, pick(units, patterns)]).groups)
    if (rows.clusters) this.clusters = clusters
  }

  /** For each new row, a logged row in which these columns have values, if any has. A cluster's rows come from one. */
  draw(columns: readonly Float64Array[]): Int32Array {
    const complete = this.logged
      .map((rows) => rows.filter((row) => columns.every((column) => !Number.isNaN(column[row]))))
      .filter((rows) => rows.length > 0)
    const sources = complete.length > 0 ? complete : this.logged
    return Int32Array.from(
      this.sizes.flatMap((size) => {
        const rows = sources[this.random.integer(sources.length)]
        const start = this.random.integer(rows.length)
        return Array.from({ length: size }, (_, at) => rows[(start + at) % rows.length])
      }),
    )
  }
}

/** Tells, among many variables, which few curves and interactions an equation's residuals point to. */
import { regress } from '../../numeric/flat.ts'
import { addScaled, dot, meanOf } from '../../numeric/vectors.ts'
import type { LocalScore } from '../score/local-score.ts'

/** A residual points to a shape past this many standard errors, and to one of a variable that it has no arc with past this. */
const POINTS = { near: 3.3, far: 4.2 }
/** Multiplications for looking among the variables without an arc; past it, in a share of the rows. */
const FAR_BUDGET = 4e7
/** Products are tried among at most so many variables. */
const MOST_CROSSED = 60

/** Score tests of a straight equation's residuals against powers and products, which cost one pass each and keep nothing. */
export class Pointer {
  private readonly local: LocalScore
  /** For each variable: its standardised line, then its square and its cube, each apart from those before. */
  private readonly powers: Float64Array[][]
  private readonly farRows: number

  constructor(local: LocalScore) {
    const { sample, size } = local.data
    this.local = local
    // With more variables than rows, a curve to one of so many could not be told from chance.
    this.farRows =
      size > sample!.n ? 0 : Math.min(sample!.n, Math.max(200, Math.round(FAR_BUDGET / size ** 2)))
    this.powers = sample!.lines.map((line) => {
      const basis = [standardised(line.slice())]
      // Clipping keeps a few far values from deciding the test.
      const clipped = basis[0].map((value) => Math.max(-3, Math.min(3, value)))
      for (const power of [
        clipped.map((value) => value * value),
        clipped.map((value) => value * value * value),
      ]) {
        for (const earlier of basis) addScaled(power, -dot(power, earlier) / line.length, earlier)
        basis.push(standardised(power))
      }
      return basis
    })
  }

  /** The clearest first. */
  shapesFor(
    effect: number,
    causes: readonly number[],
    near: readonly number[],
    others: readonly number[],
  ): number[][] {
    const { powers, farRows } = this
    const { correlation, size } = this.local.data
    const weights = new Float64Array(causes.length)
    regress(correlation, size, effect, causes, weights)
    const residuals = powers[effect][0].slice()
    causes.forEach((cause, at) => addScaled(residuals, -weights[at], powers[cause][0]))
    const n = standardised(residuals).length
    const close = [...causes, ...near].sort((a, b) => a - b)
    const pointed: { shape: number[]; z: number }[] = []
    const weigh = (shape: number[], z: number, least: number): void => {
      if (Math.abs(z) > least) pointed.push({ shape, z: Math.abs(z) })
    }
    for (const cause of close)
      weigh(
        [cause],
        Math.hypot(dot(residuals, powers[cause][1]), dot(residuals, powers[cause][2])) / Math.sqrt(n),
        POINTS.near,
      )
    const weighted = new Float64Array(n)
    close.slice(0, MOST_CROSSED).forEach((one, at) => {
      const [line] = powers[one]
      for (let row = 0; row < n; row++) weighted[row] = residuals[row] * line[row]
      const error = Math.sqrt(dot(weighted, weighted))
      for (const other of close.slice(0, at))
        weigh(
          [other, one],
          dot(weighted, powers[other][0]) / (error * Math.hypot(1, correlation[one * size + other])),
          POINTS.near,
        )
    })
    const some = residuals.subarray(0, farRows)
    for (const other of farRows > 0 ? others : [])
      if (!near.includes(other)) weigh([other], dot(some, powers[other][1]) / Math.sqrt(farRows), POINTS.far)
    return pointed.sort((a, b) => b.z - a.z).map(({ shape }) => shape)
  }
}

/** In place. What rounding leaves of a constant becomes zero. */
function standardised(values: Float64Array): Float64Array {
  const mean = meanOf(values)
  for (let row = 0; row < values.length; row++) values[row] -= mean
  const sd = Math.sqrt(dot(values, values) / values.length)
  const scale = sd > 1e-12 * Math.abs(mean) && sd > 0 ? 1 / sd : 0
  for (let row = 0; row < values.length; row++) values[row] *= scale
  return values
}

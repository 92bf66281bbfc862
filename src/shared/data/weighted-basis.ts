/** A standardised vector adds nothing to a basis that leaves less than this share of it. */
const REDUNDANT = 1e-6

/** An orthonormal basis under weights, grown by modified Gram–Schmidt: least squares, one term at a time. */
export class WeightedBasis {
  private readonly weights: Float64Array
  private readonly vectors: Float64Array[]

  constructor(weights: Float64Array, vectors: readonly Float64Array[] = []) {
    this.weights = weights
    this.vectors = [...vectors]
  }

  get size(): number {
    return this.vectors.length
  }

  copy(): WeightedBasis {
    return new WeightedBasis(this.weights, this.vectors)
  }

  dot(one: Float64Array, other: Float64Array): number {
    const { weights } = this
    let sum = 0
    for (let row = 0; row < one.length; row++) sum += weights[row] * one[row] * other[row]
    return sum
  }

  centred(values: Float64Array): Float64Array {
    let sum = 0
    let weight = 0
    for (let row = 0; row < values.length; row++) {
      sum += this.weights[row] * (values[row] - values[0])
      weight += this.weights[row]
    }
    const mean = values[0] + sum / weight
    return values.map((value) => value - mean)
  }

  /** Centred, and of length 1 unless it is constant. */
  standardized(values: Float64Array): Float64Array {
    const centred = this.centred(values)
    const length = Math.sqrt(this.dot(centred, centred))
    return centred.map((value) => (length > 0 ? value / length : 0))
  }

  /** The part of a vector that the basis does not explain. */
  residual(values: Float64Array): Float64Array {
    const left = values.slice()
    for (const vector of this.vectors) {
      const share = this.dot(left, vector)
      for (let row = 0; row < left.length; row++) left[row] -= share * vector[row]
    }
    return left
  }

  /** The weighted sum of squares of the residual. */
  unexplained(values: Float64Array): number {
    return this.vectors.reduce(
      (left, vector) => left - this.dot(values, vector) ** 2,
      this.dot(values, values),
    )
  }

  /** How much adding `values` would take from the sum of squares of `left`, a residual of this basis. */
  gainFrom(values: Float64Array, left: Float64Array): number {
    return this.dot(values, left) ** 2 / this.unexplained(values)
  }

  /** Adds a standardised vector, or what is left of one. Returns false if it is redundant. */
  add(values: Float64Array): boolean {
    const left = this.residual(values)
    const square = this.dot(left, left)
    if (!(square > REDUNDANT)) return false
    const length = Math.sqrt(square)
    for (let row = 0; row < left.length; row++) left[row] /= length
    this.vectors.push(left)
    return true
  }
}

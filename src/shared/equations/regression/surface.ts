import { addScaled, groupSums } from '../../numeric/vectors.ts'
import type { Likelihood, Slopes } from '../families/family.ts'
import { type Basis, combine } from './basis.ts'
import type { Point } from './newton.ts'
import { type Passes, passesOver } from './passes.ts'
import { type Groups, sumsBy } from './sampling.ts'

/** Parameters in their parts: each predictor's coordinates, and the extras. */
export interface Peak {
  coordinates: Float64Array[]
  extras: Float64Array
}

/** A family's likelihood as a function of its parameters: each predictor's coordinates in a basis, and then the extras. */
export class Surface {
  readonly start: Float64Array
  /** Where the extras begin among the parameters. */
  readonly firstExtra: number
  readonly extraCount: number
  readonly vectors: readonly Float64Array[]
  readonly likelihood: Likelihood
  readonly #eta: Float64Array[]
  readonly #passes: Passes

  /** `basis` is that of the terms, and `columns` are as `passesOver` takes them. */
  constructor(likelihood: Likelihood, basis: Basis, columns: readonly Float64Array[]) {
    const { vectors } = basis
    const passes = passesOver(basis, columns, likelihood.predictors)
    const coordinatesOf = (values: Float64Array): number[] => [...passes.dots(values)]
    const { eta, extras } = likelihood.start((values) => combine(vectors, coordinatesOf(values)))
    this.start = Float64Array.from([...eta.flatMap(coordinatesOf), ...extras])
    this.firstExtra = likelihood.predictors * vectors.length
    this.extraCount = extras.length
    this.vectors = vectors
    this.likelihood = likelihood
    this.#eta = eta
    this.#passes = passes
  }

  peakAt(parameters: Float64Array): Peak {
    const width = this.vectors.length
    const coordinates = this.#eta.map((_, at) => parameters.subarray(at * width, (at + 1) * width))
    return { coordinates, extras: this.extras(parameters) }
  }

  /** Changes `start`. Coordinates that are left out become zero. */
  startFrom({ coordinates, extras }: Peak): void {
    this.start.fill(0).set(extras, this.firstExtra)
    coordinates.forEach((own, at) => this.start.set(own, at * this.vectors.length))
  }

  /** The next call overwrites them. */
  predictors(parameters: Float64Array): Float64Array[] {
    return this.#eta.map((eta, at) =>
      this.#passes.combine(parameters.subarray(at * this.vectors.length), eta),
    )
  }

  extras(parameters: Float64Array): Float64Array {
    return parameters.subarray(this.firstExtra, this.start.length)
  }

  slopes(parameters: Float64Array): Slopes {
    return this.likelihood.at(this.predictors(parameters), this.extras(parameters))
  }

  readonly at = (parameters: Float64Array): Point => {
    const slopes = this.slopes(parameters)
    return {
      logl: slopes.logl,
      derivatives: () => ({ gradient: this.gradient(slopes), information: this.information(slopes) }),
    }
  }

  gradient({ scores, extras }: Pick<Slopes, 'scores' | 'extras'>): Float64Array {
    const gradient = new Float64Array(this.start.length)
    scores.forEach((score, at) => gradient.set(this.#passes.dots(score), at * this.vectors.length))
    for (const extra of extras)
      addScaled(this.extras(gradient), 1, groupSums(extra.scores, extra.index, this.extraCount))
    return gradient
  }

  /** Each parameter's score in each group, or in each row. */
  scores({ scores, extras }: Pick<Slopes, 'scores' | 'extras'>, groups?: Groups): Float64Array[] {
    const summed = (values: Float64Array): Float64Array => (groups ? sumsBy(groups, values) : values)
    const ofExtra = (at: number): Float64Array => {
      const values = new Float64Array(scores[0].length)
      for (const { index, scores: own } of extras)
        for (let row = 0; row < values.length; row++) if (index[row] === at) values[row] += own[row]
      return values
    }
    return [
      ...scores.flatMap((score) =>
        this.vectors.map((vector) => summed(vector.map((x, row) => x * score[row]))),
      ),
      ...Array.from({ length: this.extraCount }, (_, at) => summed(ofExtra(at))),
    ]
  }

  /** Only the lower triangle is complete. */
  information(slopes: Slopes): Float64Array {
    const { vectors, firstExtra, extraCount } = this
    const size = this.start.length
    const width = vectors.length
    const information = new Float64Array(size * size)
    const blocks = this.#passes.products(slopes)
    for (let first = 0; first < slopes.scores.length; first++)
      for (let second = 0; second <= first; second++) {
        const block = blocks[(first * (first + 1)) / 2 + second]
        for (let i = 0; i < width; i++)
          information.set(
            block.subarray(i * width, (i + 1) * width),
            (first * width + i) * size + second * width,
          )
      }
    for (const { index, cross } of slopes.extras)
      vectors.forEach((vector, i) =>
        groupSums(cross, index, extraCount, vector).forEach(
          (sum, extra) => (information[(firstExtra + extra) * size + i] += sum),
        ),
      )
    for (let extra = 0; extra < extraCount; extra++)
      information.set(
        slopes.extraInformation.subarray(extra * extraCount, (extra + 1) * extraCount),
        (firstExtra + extra) * size + firstExtra,
      )
    return information
  }
}

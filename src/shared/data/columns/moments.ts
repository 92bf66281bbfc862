/** Means, covariances and correlations of columns. */
import { covarianceOf } from '../../numeric/covariance.ts'
import { InputError } from '../../errors.ts'
import type { DataSummary, Moments } from '../prepared.ts'
import { AS_IT_IS } from '../traits.ts'

/** The moments of complete columns. */
export function momentsOf(names: readonly string[], columns: readonly Float64Array[]): Moments {
  return { names: [...names], n: columns[0]?.length ?? 0, ...covarianceOf(columns) }
}

/** The moments of some of the variables, in the order given. */
export function selectMoments(moments: Moments, names: readonly string[]): Moments {
  const places = new Map(moments.names.map((name, index) => [name, index]))
  const indices = names.map((name) => {
    const index = places.get(name)
    if (index === undefined) throw new InputError(`"${name}" is not a variable of the data.`)
    return index
  })
  const size = moments.names.length
  if (indices.length === size && indices.every((index, at) => index === at)) return moments
  const covariance = new Float64Array(names.length ** 2)
  for (let i = 0, cell = 0; i < indices.length; i++) {
    const row = moments.covariance.subarray(indices[i] * size)
    for (let j = 0; j < indices.length; j++) covariance[cell++] = row[indices[j]]
  }
  return {
    names: [...names],
    n: moments.n,
    means: Float64Array.from(indices, (index) => moments.means[index]),
    covariance,
  }
}

/** Standard deviations with the divisor n. */
export function deviationsOf({ names, covariance }: Moments): Float64Array {
  return Float64Array.from(names, (_, index) => Math.sqrt(covariance[index * names.length + index]))
}

/** Row by row. A variable without variance, as in an unlucky resample, correlates with nothing. */
export function correlationOf(moments: Moments): Float64Array {
  const size = moments.names.length
  const { covariance } = moments
  const scales = deviationsOf(moments).map((deviation) => (deviation > 0 ? 1 / deviation : 0))
  const correlation = new Float64Array(size * size)
  for (let row = 0; row < size; row++) {
    // Multiplying the scales first keeps the result exactly symmetric.
    for (let column = 0; column < size; column++)
      correlation[row * size + column] = covariance[row * size + column] * (scales[row] * scales[column])
    correlation[row * size + row] = 1
  }
  return correlation
}

/** The summary of complete, independent rows of plain numbers, for classic path analysis. */
export function summaryOf(moments: Moments): DataSummary {
  return {
    variables: [...moments.names],
    traits: moments.names.map((variable) => ({
      variable,
      kind: 'number',
      family: 'normal',
      scale: AS_IT_IS,
      stated: [],
    })),
    linear: true,
    moments,
    hasRows: false,
    incomplete: false,
    units: [],
    wildRows: [],
    implied: [],
    notices: [],
  }
}

const lastMoments = new WeakMap<Float64Array, { places: Map<Float64Array, number>; moments: Moments }>()

/** As `momentsOf`, but columns that were last passed over together are not passed over again. */
export function sharedMoments(names: readonly string[], columns: readonly Float64Array[]): Moments {
  let known = lastMoments.get(columns[0])
  if (!known || !columns.every((values) => known!.places.has(values))) {
    const moments = momentsOf(
      columns.map((_, place) => String(place)),
      columns,
    )
    known = { places: new Map(columns.map((values, place) => [values, place])), moments }
    for (const values of columns) lastMoments.set(values, known)
  }
  const { places, moments } = known
  const selected = selectMoments(
    moments,
    columns.map((values) => String(places.get(values))),
  )
  return { ...selected, names: [...names] }
}

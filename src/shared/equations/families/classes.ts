/** What the families with a few discrete values share. */
import { dot } from '../../numeric/vectors.ts'
import type { Family } from './family.ts'

/** The log-odds against a class that is absent from the rows: finite, with a chance of 1e-13. */
export const ABSENT = 30

/** The place among ascending `values` of the one that is nearest. */
export function classOf(values: readonly number[], value: number): number {
  let low = 0
  let high = values.length - 1
  while (low < high) {
    const middle = (low + high) >> 1
    if (value > (values[middle] + values[middle + 1]) / 2) low = middle + 1
    else high = middle
  }
  return low
}

export interface Classes {
  /** The classes to fit, ascending: those that occur, and a neighbour if only one does. */
  present: number[]
  /** Each row's place among them. */
  codes: Int32Array
  /** The rows in each, and half a row in an empty one. */
  counts: number[]
}

export function classesIn(values: readonly number[], observed: Float64Array): Classes {
  const codes = new Int32Array(observed.length)
  const counts = values.map(() => 0)
  for (let row = 0; row < codes.length; row++) counts[(codes[row] = classOf(values, observed[row]))]++
  if (counts.includes(codes.length)) counts[codes[0] === 0 ? 1 : codes[0] - 1] = 0.5
  const present = [...counts.keys()].filter((place) => counts[place] > 0)
  if (present.length < values.length) {
    const places = values.map((_, place) => present.indexOf(place))
    for (let row = 0; row < codes.length; row++) codes[row] = places[codes[row]]
  }
  return { present, codes, counts: present.map((place) => counts[place]) }
}

/** All that follows from the chance of each value. */
export function fromChances(
  values: readonly number[],
  chances: NonNullable<Family['chances']>,
): Pick<Family, 'chances' | 'logLikelihood' | 'mean' | 'draw'> {
  const [scratch, amounts] = [new Float64Array(values.length), Float64Array.from(values)]
  return {
    chances,
    logLikelihood: (value, eta, extras) =>
      Math.log(chances(eta, extras, scratch)[classOf(values, value)] || Math.exp(-ABSENT)),
    mean: (eta, extras) => dot(chances(eta, extras, scratch), amounts),
    draw(uniform, eta, extras) {
      const each = chances(eta, extras, scratch)
      let place = 0
      for (let sum = each[0]; sum < uniform && place < values.length - 1; sum += each[place]) place++
      return values[place]
    },
  }
}

import { type FrameColumn, valueText } from './frame.ts'
import { profileOf } from './profile.ts'

export interface Bar {
  /** The level or value that it counts, or the range from `from` up to `to`. */
  label: string
  count: number
  from?: number
  to?: number
}

const BINS = 28
/** A column with no more distinct numbers than this gets a bar for each. */
const FEW_VALUES = 12
/** Of more levels, the commonest are shown. */
const MOST_BARS = 30

function levelBars(values: Float64Array, levels: string[]): Bar[] {
  const counts = new Int32Array(levels.length)
  for (const value of values) if (value >= 0) counts[value]++
  const least = levels.length > MOST_BARS ? counts.toSorted().at(-MOST_BARS)! : 0
  const bars: Bar[] = []
  for (let at = 0; at < levels.length; at++)
    if (counts[at] > least || (counts[at] === least && bars.length < MOST_BARS))
      bars.push({ label: levels[at], count: counts[at] })
  return bars.length > MOST_BARS
    ? bars.sort((one, other) => other.count - one.count).slice(0, MOST_BARS)
    : bars
}

function numberBars(values: Float64Array): Bar[] {
  const { min, max, distinct, whole } = profileOf(values)
  if (distinct && distinct.length <= FEW_VALUES) {
    const counts = distinct.map(() => 0)
    for (let row = 0; row < values.length; row++)
      if (!Number.isNaN(values[row])) counts[distinct.indexOf(values[row])]++
    return distinct.map((value, at) => ({ label: valueText({}, value), count: counts[at] }))
  }
  const wanted = max / BINS - min / BINS
  const power = 10 ** Math.floor(Math.log10(wanted))
  const step = Math.max(power * [1, 2, 5, 10].find((round) => round * power >= wanted * 0.8)!, whole ? 1 : 0)
  // The small shift keeps a value on a bin's edge, such as 0.3, out of the bin below.
  const binOf = (value: number): number => Math.floor(value / step + 1e-9)
  const first = binOf(min)
  const counts = new Int32Array(binOf(max) - first + 1)
  for (let row = 0; row < values.length; row++)
    if (!Number.isNaN(values[row])) counts[binOf(values[row]) - first]++
  return Array.from(counts, (count, at) => {
    const [from, to] = [at, at + 1].map((edge) => Number(((first + edge) * step).toPrecision(15)))
    return { label: `${from} to ${to}`, count, from, to }
  })
}

const histograms = new WeakMap<Float64Array, Bar[]>()

/** Columns never change, so each is counted once. */
export function histogramOf({ values, levels }: Pick<FrameColumn, 'values' | 'levels'>): Bar[] {
  if (!histograms.has(values)) histograms.set(values, levels ? levelBars(values, levels) : numberBars(values))
  return histograms.get(values)!
}

import { distinctValues, profileOf } from '../data/columns/profile.ts'
import { fromScale, toScale } from '../data/scales.ts'
import type { Scale } from '../data/traits.ts'
import { leastOf } from '../numeric/least.ts'

const CURVE_STEPS = 40
/** A setting with no more values than this was tested at those values, and not over a range. */
const MOST_TESTED = 32
/** A turn that gains less than this share of the response's range is only a curve's approximation to a plateau. */
const LEAST_DIP = 0.02

export interface Point {
  x: number
  y: number
}

/** With the ends of its 95% interval. */
export interface CurvePoint extends Point {
  lower: number | null
  upper: number | null
}

export interface Extreme extends Point {
  /** It lies inside the tested range: a sweet spot. */
  interior: boolean
  /** The tested value at which the response comes closest to it. */
  tested: number
}

export interface Curve {
  curve: CurvePoint[]
  lowest: Extreme
  highest: Extreme
}

/** A response at any value of its cause, NaN where it has no estimate. */
export interface Responder {
  mean(x: number): number
  point(x: number): CurvePoint
}

/**
 * A response over the logged values `xs`, and no further: at each of them if they are `levels`, and otherwise in even
 * steps on their scale. Undefined if it has no estimate at any.
 */
export function curveOver(
  xs: Float64Array,
  levels: boolean,
  scale: Scale,
  { mean, point }: Responder,
): Curve | undefined {
  const tested = distinctValues(xs, levels ? Infinity : MOST_TESTED)
  const stepped = tested !== undefined && (levels || tested.length <= 2)
  const known = (points: CurvePoint[]): CurvePoint[] => points.filter(({ y }) => Number.isFinite(y))
  let curve = known((stepped ? tested : stepsOver(profileOf(xs), scale)).map(point))
  // Where the rows cannot tell a curve's terms apart, it has an estimate only at the values that were tried.
  const sparse = !stepped && curve.length <= CURVE_STEPS
  if (sparse && tested) curve = known(tested.map(point))
  if (curve.length === 0) return undefined
  const span = Math.max(...curve.map(({ y }) => y)) - Math.min(...curve.map(({ y }) => y))
  const extreme = (sign: number): Extreme => {
    const bestOf = (points: Point[]): Point => leastOf(points, ({ y }) => sign * y)
    const [inner, end] = [bestOf(curve), bestOf([curve[0], curve.at(-1)!])]
    if (stepped || sparse || Math.abs(inner.y - end.y) <= LEAST_DIP * span) {
      const { x, y } = stepped || sparse ? inner : end
      return { x, y, interior: false, tested: x }
    }
    const at = curve.findIndex((other) => other === inner)
    const top = vertexOf(curve.slice(at - 1, at + 2), scale)
    const x = profileOf(xs).whole
      ? leastOf([Math.floor(top), Math.ceil(top)], (value) => sign * mean(value))
      : top
    const near = tested && [tested.findLast((value) => value <= x)!, tested.find((value) => value >= x)!]
    return { x, y: mean(x), interior: true, tested: near ? leastOf(near, (value) => sign * mean(value)) : x }
  }
  return { curve, lowest: extreme(1), highest: extreme(-1) }
}

/** Between a curve's points, on the straight line that joins them. */
export function interpolated(curve: readonly Point[], x: number): number {
  const next = curve.findIndex((point) => point.x >= x)
  if (next <= 0) return curve.at(next)!.y
  const [left, right] = [curve[next - 1], curve[next]]
  return left.y + ((right.y - left.y) * (x - left.x)) / (right.x - left.x)
}

function stepsOver({ min, max }: { min: number; max: number }, scale: Scale): number[] {
  const [low, high] = [toScale(scale, min), toScale(scale, max)]
  const inner = Array.from(
    { length: CURVE_STEPS - 1 },
    (_, step) => low + ((step + 1) / CURVE_STEPS) * (high - low),
  )
  return [min, ...inner.map((value) => fromScale(scale, value)), max]
}

/** Where the parabola through three evenly spaced points turns. The middle one is the highest or the lowest. */
function vertexOf([left, middle, right]: readonly Point[], scale: Scale): number {
  const offset = (left.y - right.y) / (2 * (left.y - 2 * middle.y + right.y)) || 0
  const centre = toScale(scale, middle.x)
  return fromScale(scale, centre + offset * (toScale(scale, right.x) - centre))
}

/** The lines that arcs follow between boxes. */
import { bowed, clipped, type Curve, flattened, straight } from './curve.ts'
import { detour } from './detour.ts'
import {
  type Box,
  boundsOf,
  distance,
  distanceToSegment,
  grown,
  lengthOf,
  lineEnters,
  overlaps,
  type Point,
  pointAlong,
  segmentEnters,
  segmentsCross,
} from './geometry.ts'

export interface Ends {
  from: Box
  to: Box
  /** A correlation is always a curve. */
  curved: boolean
}

/** From the edge of one variable to the edge of the other. */
export interface Route {
  curves: Curve[]
  /** The same as a polyline. */
  line: Point[]
  bounds: Box
}

const END_GAP = 2
const CLEARANCE = 7
/** The clearance of a last try, between variables that were dragged close together. */
const SQUEEZE = 4
/** Arrowheads that land closer than this merge. */
const HEAD_ROOM = 13
const COST = { crossing: 1, crowdedEnd: 3, alongside: 1.2, short: 4, bend: 1.6, bowPerPixel: 0.02 }

/** Sideways offsets of the two control points, gentlest first. S-shapes come last. */
const BOWS: [number, number][] = [
  ...[18, 34, 52, 72, 96, 126, 165, 215].flatMap((bow): [number, number][] => [
    [bow, bow],
    [-bow, -bow],
  ]),
  ...[60, 120, 190].flatMap((bow) =>
    [0, -0.7].flatMap((other): [number, number][] => [
      [bow, other * bow],
      [-bow, -other * bow],
      [other * bow, bow],
      [-other * bow, -bow],
    ]),
  ),
]

export function directRoute({ from, to, curved }: Ends): Route {
  const bow = curved ? 0.2 * distance(from, to) : 0
  return routeAlong([bowed(from, to, bow, bow)], from, to, curved ? 8 : 1)
}

/**
 * Routes arcs between variables wherever they stand: straight if nothing is in the way, else by the gentlest
 * bow that clears the other variables and tangles least with the arcs before it, else round the corners.
 */
export function routeArcs(arcs: readonly Ends[], boxes: readonly Box[]): Route[] {
  const walls = boxes.map((box) => ({ box, wall: grown(box, CLEARANCE) }))
  const isClear = ({ line, bounds }: Route, { from, to }: Ends): boolean =>
    !walls.some(
      ({ box, wall }) => box !== from && box !== to && overlaps(bounds, wall) && lineEnters(line, wall),
    )
  const middle = boundsOf(boxes)
  const direct = arcs.map(directRoute)
  // Arcs that can be straight go first, the shortest foremost, and the others find their way among them.
  const urgency = arcs.map(
    (arc, index) => distance(arc.from, arc.to) + (arc.curved ? 2e6 : isClear(direct[index], arc) ? 0 : 1e6),
  )
  const routes = [...direct]
  const drawn: Route[] = []
  // Among many arcs every bow tangles, and weighing them all would take most of the time.
  const patience = Math.max(2, Math.round(300 / arcs.length))
  let detours = 0
  for (const index of arcs.map((_, at) => at).sort((a, b) => urgency[a] - urgency[b])) {
    const arc = arcs[index]
    let best = urgency[index] < 1e6 ? direct[index] : undefined
    let least = best ? tangle(best, drawn, Infinity, 0) : Infinity
    let choices = patience
    for (const [first, second] of BOWS) {
      const shape = shapeCost(arc, first, second, middle)
      if (shape >= least) continue
      const route = routeAlong([bowed(arc.from, arc.to, first, second)], arc.from, arc.to, 10)
      if (!isClear(route, arc)) continue
      const cost = shape + tangle(route, drawn, least - shape, COST.crossing)
      if (cost < least) [best, least] = [route, cost]
      if (!arc.curved && --choices === 0) break
    }
    if (!best) {
      const obstacles = boxes.filter((box) => box !== arc.from && box !== arc.to)
      // Varying the margin keeps detours that share a corner apart.
      const way =
        detour(arc.from, arc.to, obstacles, 16 - 4 * (detours++ % 3)) ??
        detour(arc.from, arc.to, obstacles, SQUEEZE)
      best = way ? routeAlong(way, arc.from, arc.to, 4) : direct[index]
    }
    routes[index] = best
    drawn.push(best)
  }
  return routes
}

function routeAlong(way: readonly Curve[], from: Box, to: Box, segments: number): Route {
  const touching = overlaps(grown(from, END_GAP), grown(to, END_GAP))
  const curves = touching ? [straight(from, to)] : clipped(way, grown(from, END_GAP), grown(to, END_GAP))
  const line = flattened(curves, segments)
  return { curves, line, bounds: grown(boundsOf(line), 1) }
}

function shapeCost({ from, to, curved }: Ends, first: number, second: number, middle: Point): number {
  const lopsided = Math.abs(first - second) * COST.bowPerPixel + (first === second ? 0 : 2)
  const depth = Math.max(Math.abs(first), Math.abs(second))
  if (!curved) return COST.bend + depth * COST.bowPerPixel + lopsided
  // A correlation bows away from the middle of the picture, and within a column far enough to leave by the side.
  const side = (middle.x - from.x) * (from.y - to.y) + (middle.y - from.y) * (to.x - from.x)
  const ideal =
    from.x === to.x ? from.width / 2 + 30 + 0.22 * distance(from, to) : 20 + 0.14 * distance(from, to)
  return Math.abs(depth - ideal) * 1.5 * COST.bowPerPixel + lopsided + (side * first > 0 ? 1.5 : 0)
}

/** How badly a route gets in the way of those already drawn. Once past `limit`, the rest is not counted. */
function tangle({ line, bounds }: Route, drawn: readonly Route[], limit: number, crossing: number): number {
  const ends = [line[0], line[line.length - 1]]
  const probes = [0.2, 0.4, 0.6, 0.8].map((share) => pointAlong(line, share))
  const reach = grown(bounds, HEAD_ROOM)
  let cost = lengthOf(line) < 30 ? COST.short : 0
  for (const other of drawn) {
    if (cost >= limit) break
    if (!overlaps(reach, other.bounds)) continue
    for (const end of ends) {
      const gap = Math.min(distance(end, other.line[0]), distance(end, other.line[other.line.length - 1]))
      if (gap < HEAD_ROOM) cost += COST.crowdedEnd * (1.15 - gap / HEAD_ROOM)
    }
    let near = 0
    for (let at = 1; at < other.line.length; at++) {
      const start = other.line[at - 1]
      const end = other.line[at]
      if (!segmentEnters(start, end, reach, reach)) continue
      for (const probe of probes) if (distanceToSegment(probe, start, end) < 8) near++
      if (crossing > 0)
        for (let own = 1; own < line.length; own++)
          if (segmentsCross(line[own - 1], line[own], start, end)) cost += crossing
    }
    if (near > 1) cost += COST.alongside * near
  }
  return cost
}

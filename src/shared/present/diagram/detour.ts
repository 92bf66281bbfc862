/** The last resort for routing an arc that no simple bow can take past the boxes. */
import { type Curve, straight } from './curve.ts'
import {
  between,
  type Box,
  contains,
  distance,
  grown,
  type Point,
  segmentEnters,
  towards,
} from './geometry.ts'

/**
 * The shortest way round the obstacles' corners, `margin` clear of them, with its bends rounded: A* on the
 * visibility graph. Undefined where the user has walled a variable in.
 */
export function detour(start: Box, end: Box, obstacles: readonly Box[], margin: number): Curve[] | undefined {
  const walls = obstacles.map((box) => grown(box, margin - 1))
  const solid = [...walls, grown(start, margin), grown(end, margin)]
  const corners = obstacles
    .flatMap((box) => cornersOf(grown(box, margin)))
    .filter((corner) => !solid.some((wall) => contains(wall, corner)))
  // Points and boxes of one shape each keep the tests of geometry compiled for that shape.
  const [startBox, endBox] = [grown(start, 0), grown(end, 0)]
  const [first, last] = [start, end].map(({ x, y }): Point => ({ x, y }))
  const open = new Map<Point, { travelled: number; way: Point[] }>([[first, { travelled: 0, way: [first] }]])
  const unvisited = new Set<Point>([last, ...corners])
  while (open.size > 0) {
    const promise = ([point, { travelled }]: [Point, { travelled: number }]): number =>
      travelled + distance(point, last)
    const [point, { travelled, way }] = [...open].reduce((a, b) => (promise(b) < promise(a) ? b : a))
    if (point === last) return rounded(way, margin)
    open.delete(point)
    unvisited.delete(point)
    for (const next of unvisited) {
      const total = travelled + distance(point, next) + BEND_COST
      if (total >= (open.get(next)?.travelled ?? Infinity)) continue
      const ownBox =
        (point !== first && segmentEnters(point, next, startBox, startBox)) ||
        (next !== last && segmentEnters(point, next, endBox, endBox))
      if (!ownBox && isClear(point, next, walls)) open.set(next, { travelled: total, way: [...way, next] })
    }
  }
  return undefined
}

const BEND_COST = 20

function isClear(from: Point, to: Point, walls: readonly Box[]): boolean {
  for (let at = 0; at < walls.length; at++) if (segmentEnters(from, to, walls[at], walls[at])) return false
  return true
}

function cornersOf({ x, y, width, height }: Box): Point[] {
  return [-1, 1].flatMap((i) => [-1, 1].map((j) => ({ x: x + (i * width) / 2, y: y + (j * height) / 2 })))
}

/** Each bend is cut by less than the margin, so the curve stays clear of the corner that caused it. */
function rounded(way: readonly Point[], margin: number): Curve[] {
  const curves: Curve[] = []
  let at = way[0]
  for (let index = 1; index < way.length - 1; index++) {
    const [previous, corner, next] = way.slice(index - 1, index + 2)
    // The first and last stretches start inside a variable, so their bends begin close to the corner.
    const room = Math.min(
      distance(previous, corner) / (index === 1 ? 4 : 2),
      distance(corner, next) / (index === way.length - 2 ? 4 : 2),
    )
    const sharpness = distance(towards(corner, previous, 1), between(towards(corner, next, 1), corner, 2))
    const radius = Math.min(room, (2.4 * margin) / Math.max(sharpness, 0.1))
    const [entry, exit] = [towards(corner, previous, radius), towards(corner, next, radius)]
    curves.push(straight(at, entry), [
      entry,
      between(entry, corner, 2 / 3),
      between(exit, corner, 2 / 3),
      exit,
    ])
    at = exit
  }
  return [...curves, straight(at, way[way.length - 1])]
}

import type { FigureArc } from './figure.ts'
import {
  type Box,
  contains,
  grown,
  lengthOf,
  lineEnters,
  overlaps,
  type Point,
  pointAlong,
  type Size,
  towards,
} from './geometry.ts'
import type { Route } from './route.ts'
import { SMALL_SIZE, textWidth } from './type.ts'

export interface Label extends Box {
  /** The point of its arc that a leader joins it to, where there was no room on the arc itself. */
  leader?: Point
}

export const ICON_WIDTH = 13
export const LABEL_PADDING = 3
const LABEL_HEIGHT = 16
const HEAD = { width: 11, height: 7 }
const SHARES = [0.5, 0.42, 0.58, 0.35, 0.65, 0.28, 0.72, 0.22, 0.78, 0.16, 0.84, 0.1, 0.9]
const COST = { coversArc: 1, coversEnd: 4, coversHead: 6, offCentre: 1.2, beside: 1.6 }

export function labelSize({ label, icons }: FigureArc): Size | undefined {
  const content = textWidth(label, SMALL_SIZE) + icons.length * ICON_WIDTH
  return content === 0 ? undefined : { width: Math.ceil(content) + 2 * LABEL_PADDING, height: LABEL_HEIGHT }
}

/**
 * Puts each label on its own arc, as near the middle as it can without hiding other arcs. A label never covers
 * another or one of the `obstacles`: where its arc has no room it sits beside it, or further off on a leader.
 */
export function placeLabels(
  sizes: readonly (Size | undefined)[],
  routes: readonly Route[],
  obstacles: readonly Box[],
): (Label | undefined)[] {
  const taken = obstacles.map((box) => grown(box, 3))
  const labels: (Label | undefined)[] = routes.map(() => undefined)
  const lengths = routes.map(({ line }) => lengthOf(line))
  // Short arcs have the fewest places to choose from.
  for (const index of routes.map((_, at) => at).sort((a, b) => lengths[a] - lengths[b])) {
    const size = sizes[index]
    if (!size) continue
    const { width, height } = size
    const own = routes[index]
    let best: Label | undefined
    let least = Infinity
    const consider = (label: Label, base: number): void => {
      if (base >= least || taken.some((box) => overlaps(box, label))) return
      const cost = base + coverCost(label, own, routes, least - base)
      if (cost < least) [best, least] = [label, cost]
    }
    const spots = SHARES.map((share) => ({ ...pointAlong(own.line, share), share }))
    for (const { x, y, share } of spots)
      consider({ x, y, width, height }, COST.offCentre * Math.abs(share - 0.5))
    for (let ring = 0; ring === 0 || !best; ring++)
      for (const { x, y, share } of spots.slice(0, 5))
        for (const [across, down] of AROUND) {
          const label = {
            x: x + across * (width / 2 + 2 + 12 * ring),
            y: y + down * (height / 2 + 2 + 12 * ring),
            width,
            height,
          }
          const base = COST.beside + COST.offCentre * Math.abs(share - 0.5) + Math.abs(across * down) / 2
          consider(ring > 0 ? { ...label, leader: { x, y } } : label, base)
        }
    labels[index] = best
    taken.push(grown(best!, 2))
  }
  return labels
}

const AROUND = [-1, 1, 0]
  .flatMap((down) => [0, 1, -1].map((across) => [across, down]))
  .filter(([a, d]) => a || d)

/** Once past `limit`, the rest is not counted. */
function coverCost(label: Box, own: Route, routes: readonly Route[], limit: number): number {
  const halo = grown(label, 2)
  const headRoom = grown(label, 11)
  const head = towards(own.line[own.line.length - 1], own.line[own.line.length - 2], HEAD.width / 2)
  let cost = overlaps(label, { ...head, ...HEAD }) ? COST.coversHead : 0
  for (let at = 0; at < routes.length && cost < limit; at++) {
    const route = routes[at]
    if (!overlaps(headRoom, route.bounds)) continue
    if (route !== own && lineEnters(route.line, halo)) cost += COST.coversArc
    if (contains(headRoom, route.line[0])) cost += COST.coversEnd
    if (contains(headRoom, route.line[route.line.length - 1])) cost += COST.coversEnd
  }
  return cost
}

export interface Point {
  x: number
  y: number
}

export interface Size {
  width: number
  height: number
}

/** A rectangle by its centre. */
export interface Box extends Point, Size {}

export function distance(one: Point, other: Point): number {
  return Math.sqrt((other.x - one.x) ** 2 + (other.y - one.y) ** 2)
}

export function between(one: Point, other: Point, share: number): Point {
  return { x: one.x + (other.x - one.x) * share, y: one.y + (other.y - one.y) * share }
}

/** The point `length` away from `from`, in the direction of `target`. */
export function towards(from: Point, target: Point, length: number): Point {
  return between(from, target, length / (distance(from, target) || 1))
}

export function grown({ x, y, width, height }: Box, margin: number): Box {
  return { x, y, width: width + 2 * margin, height: height + 2 * margin }
}

export function contains(box: Box, { x, y }: Point): boolean {
  return 2 * Math.abs(x - box.x) < box.width && 2 * Math.abs(y - box.y) < box.height
}

export function overlaps(one: Box, other: Box): boolean {
  return (
    2 * Math.abs(one.x - other.x) < one.width + other.width &&
    2 * Math.abs(one.y - other.y) < one.height + other.height
  )
}

/** A segment misses a box only if the horizontal, the vertical or its own normal separates them. */
export function segmentEnters(start: Point, end: Point, centre: Point, box: Size): boolean {
  const dx = end.x - start.x
  const dy = end.y - start.y
  const x = start.x + end.x - 2 * centre.x
  const y = start.y + end.y - 2 * centre.y
  return (
    Math.abs(x) < box.width + Math.abs(dx) &&
    Math.abs(y) < box.height + Math.abs(dy) &&
    Math.abs(x * dy - y * dx) < box.width * Math.abs(dy) + box.height * Math.abs(dx)
  )
}

export function segmentsCross(a: Point, b: Point, c: Point, d: Point): boolean {
  return turn(a, b, c) > 0 !== turn(a, b, d) > 0 && turn(c, d, a) > 0 !== turn(c, d, b) > 0
}

export function distanceToSegment(point: Point, start: Point, end: Point): number {
  const dx = end.x - start.x
  const dy = end.y - start.y
  const along = ((point.x - start.x) * dx + (point.y - start.y) * dy) / (dx * dx + dy * dy || 1)
  const share = Math.max(0, Math.min(1, along))
  return Math.sqrt((start.x + dx * share - point.x) ** 2 + (start.y + dy * share - point.y) ** 2)
}

export function lineEnters(line: readonly Point[], box: Box): boolean {
  for (let at = 1; at < line.length; at++) if (segmentEnters(line[at - 1], line[at], box, box)) return true
  return false
}

export function lengthOf(line: readonly Point[]): number {
  let length = 0
  for (let at = 1; at < line.length; at++) length += distance(line[at - 1], line[at])
  return length
}

/** The point at a share of a line's length. */
export function pointAlong(line: readonly Point[], share: number): Point {
  let left = share * lengthOf(line)
  for (let at = 1; at < line.length; at++) {
    const step = distance(line[at - 1], line[at])
    if (left <= step) return towards(line[at - 1], line[at], left)
    left -= step
  }
  return line[line.length - 1]
}

/** The least box that holds all the boxes and points. */
export function boundsOf(parts: Iterable<Point & Partial<Size>>): Box {
  let left = Infinity
  let right = -Infinity
  let top = Infinity
  let bottom = -Infinity
  for (const { x, y, width = 0, height = 0 } of parts) {
    left = Math.min(left, x - width / 2)
    right = Math.max(right, x + width / 2)
    top = Math.min(top, y - height / 2)
    bottom = Math.max(bottom, y + height / 2)
  }
  if (left > right) return { x: 0, y: 0, width: 0, height: 0 }
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top }
}

/** Twice the signed area of the triangle. */
export function turn(a: Point, b: Point, c: Point): number {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
}

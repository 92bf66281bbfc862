/** Tidies a layout (Davidson and Harel 1996). */
import { type Random, randomSource } from '../../numeric/random.ts'
import { segmentEnters, segmentsCross, type Size, turn } from './geometry.ts'
import { type Cell, collides, type Grid, type Link, moveTo, type Slot } from './grid.ts'

/** What spoils a picture. An arc that spans one column costs about 1. */
const COST = {
  crossing: 3.4,
  throughVariable: 15,
  grazesVariable: 2.6,
  narrowAngle: 3,
  noRoomForLabel: 14,
  oddColumn: 0.5,
  backwards: 0.6,
}
/** Arcs that meet at under 9.5° are hard to tell apart. */
const NARROW_COTANGENT = 6
const LABEL_ROOM = 76
const CLEARANCE = 17
/** Comparisons of an arc with an arc or a variable. It bounds the time, and keeps the result the same everywhere. More leaves as many crossings. */
const BUDGET = 5e5
/** Variables that should stay put have few places worth trying. */
const VISITS_PER_VARIABLE = { fresh: 200, anchored: 30 }
const ROUGH_VISITS = 30
const MOST_ROUNDS = 4
const TRIES_PER_VISIT = 6

/**
 * Moves variables between cells, by simulated annealing on the picture that straight arcs would give (after
 * Davidson and Harel's approach to graph drawing). A layered layout alone assumes arcs that bend at every
 * layer, which no path diagram has. Causes stay left of their effects throughout.
 */
export function settle(grid: Grid, heat: number): void {
  const { slots, links } = grid
  const random = randomSource(slots.length)
  const workPerTry = ((2 * links.length) / slots.length + 1) * (links.length + slots.length)
  // Past some 45 arcs there is less to gain, and routing and drawing them take their own share of the time.
  const affordable = (BUDGET * Math.min(1, 45 / links.length)) / (2 * workPerTry)
  const fresh = slots.every(({ inertia }) => inertia === 0)
  const visits = Math.min(VISITS_PER_VARIABLE[fresh ? 'fresh' : 'anchored'] * slots.length, affordable)
  // A small picture has budget to spare, and keeps the best of several rounds.
  const rounds = fresh ? Math.max(1, Math.min(MOST_ROUNDS, Math.floor(affordable / visits))) : 1
  // A large one cannot afford to look for tangles until its arcs are short.
  if (fresh && visits < ROUGH_VISITS * slots.length) {
    anneal(grid, heat, ROUGH_VISITS * slots.length, random, (slot) => placeCost(slot, grid))
  }
  const room = roomOf(grid)
  let best = { cost: Infinity, cells: [] as Cell[] }
  for (let round = 0; round < rounds; round++) {
    anneal(grid, heat, visits, random, (slot, limit) => slotCost(slot, grid, room, limit ?? Infinity))
    const cost = rounds === 1 ? 0 : slots.reduce((sum, slot) => sum + homeCost(slot), untidiness(grid))
    if (cost < best.cost) best = { cost, cells: slots.map(({ column, row }) => ({ column, row })) }
  }
  best.cells.forEach(({ column, row }, index) => moveTo(slots[index], column, row, grid))
}

function anneal(
  grid: Grid,
  heat: number,
  visits: number,
  random: Random,
  costOf: (slot: Slot, limit?: number) => number,
): void {
  const { slots } = grid
  for (let visit = 0; visit < visits; visit++) {
    const temperature = heat * Math.max(0, 1 - (1.1 * visit) / visits) ** 2
    const slot = slots[visit % slots.length]
    let cost = costOf(slot)
    for (let attempt = 0; attempt < TRIES_PER_VISIT; attempt++) {
      const { column: oldColumn, row: oldRow } = slot
      const far = random.uniform() < 0.35
      const column =
        oldColumn +
        grid.columnStep * (random.uniform() < 0.5 ? 0 : random.integer(far ? 7 : 3) - (far ? 3 : 1))
      const row = far
        ? slot.first.row + random.integer(slot.last.row - slot.first.row + 1)
        : oldRow + random.integer(5) - 2
      if ((column === oldColumn && row === oldRow) || !allows(slot, column, row, grid)) continue
      const tolerance = -temperature * Math.log(random.uniform())
      const other = slots.find((each) => each !== slot && collides(each, column, row))
      if (!other) {
        moveTo(slot, column, row, grid)
        const moved = costOf(slot, cost + tolerance)
        if (moved < cost + tolerance) cost = moved
        else moveTo(slot, oldColumn, oldRow, grid)
      } else if (allows(slot, other.column, other.row, grid) && allows(other, oldColumn, oldRow, grid)) {
        const limit = cost + costOf(other) + tolerance
        swap(slot, other, grid)
        const moved = costOf(slot, limit)
        if (moved < limit && moved + costOf(other, limit - moved) < limit) cost = moved
        else swap(slot, other, grid)
      }
    }
  }
}

/** The cost of the whole picture, but for where its variables would rather be. */
export function untidiness(grid: Grid): number {
  const room = roomOf(grid)
  const costs = grid.links.map(
    (link) =>
      lengthCost(link, grid) + (link.bows ? 0 : 0.7 * tangleCost(link, link.from, grid, room, Infinity)),
  )
  return costs.reduce((sum, cost) => sum + cost, 0)
}

/** Around a variable: the space that arcs should leave free, and the part that they cannot pass with a gentle bow. */
interface Room {
  clearance: Size
  core: Size
}

function roomOf({ box: { width, height } }: Grid): Room {
  return {
    clearance: { width: width + 2 * CLEARANCE, height: height + 2 * CLEARANCE },
    core: { width: width - 10, height: height - 10 },
  }
}

function swap(one: Slot, other: Slot, grid: Grid): void {
  const { column, row } = one
  moveTo(one, other.column, other.row, grid)
  moveTo(other, column, row, grid)
}

function allows(slot: Slot, column: number, row: number, { columnStep }: Grid): boolean {
  return (
    column >= slot.first.column &&
    column <= slot.last.column &&
    row >= slot.first.row &&
    row <= slot.last.row &&
    slot.causes.every((cause) => cause.column + columnStep <= column) &&
    slot.effects.every((effect) => effect.column - columnStep >= column)
  )
}

/** Every cost that depends on the slot's place, cheapest first. Once past `limit`, the rest is not counted. */
function slotCost(slot: Slot, grid: Grid, room: Room, limit: number): number {
  let cost = placeCost(slot, grid)
  for (const link of slot.links) {
    if (cost >= limit) return cost
    if (!link.bows) cost += tangleCost(link, slot, grid, room, limit - cost)
  }
  if (cost >= limit) return cost
  const { column, row } = slot
  for (let at = 0; at < grid.links.length; at++) {
    const link = grid.links[at]
    if (column < link.left - 1 || column > link.right + 1 || row < link.top - 1 || row > link.bottom + 1)
      continue
    if (link.from !== slot && link.to !== slot && !link.bows)
      cost += blockingCost(link, slot, room) * link.weight
  }
  return cost
}

function placeCost(slot: Slot, grid: Grid): number {
  let cost = homeCost(slot)
  for (const link of slot.links) cost += lengthCost(link, grid)
  return cost
}

function homeCost({ column, row, home, pull, inertia }: Slot): number {
  const columnsAway = Math.abs(column - home.column)
  const rowsAway = Math.abs(row - home.row)
  const leaving = columnsAway + rowsAway > 0 ? inertia : 0
  return (
    leaving +
    columnsAway * pull.column +
    rowsAway * (1 + rowsAway / 4) * pull.row +
    (column % 2) * COST.oddColumn
  )
}

function lengthCost(link: Link, { pitch, box }: Grid): number {
  const { from, to, weight } = link
  const dx = Math.abs(to.x - from.x)
  const dy = Math.abs(to.y - from.y)
  const length = Math.sqrt(dx * dx + dy * dy)
  const span = length / (2 * pitch.width)
  if (link.bows) return weight * span
  const visible = length * (1 - Math.min(box.width / dx, box.height / dy))
  // Height costs more than width, and a level arc is a little better than a nearly level one.
  const slant = (0.7 * dy) / (2 * pitch.width) + (dy > 0 ? 0.12 : 0)
  return (
    weight * (0.6 * span + 0.25 * span * span + slant) +
    (visible < LABEL_ROOM ? COST.noRoomForLabel * (1.3 - visible / LABEL_ROOM) : 0) +
    (link.correlation ? 1.5 * weight : to.column <= from.column ? COST.backwards : 0)
  )
}

function tangleCost(link: Link, slot: Slot, { slots, links }: Grid, room: Room, limit: number): number {
  const { from, to, left, right, top, bottom } = link
  let cost = 0
  for (let at = 0; at < slots.length; at++) {
    const other = slots[at]
    if (other.column < left - 1 || other.column > right + 1 || other.row < top - 1 || other.row > bottom + 1)
      continue
    if (other !== from && other !== to) cost += blockingCost(link, other, room)
  }
  const bound = limit / link.weight
  for (let at = 0; at < links.length && cost < bound; at++) {
    const other = links[at]
    if (other.left > right || other.right < left || other.top > bottom || other.bottom < top) continue
    if (other === link || other.bows) continue
    const shared =
      other.from === from || other.to === from ? from : other.from === to || other.to === to ? to : null
    if (!shared) {
      if (segmentsCross(from, to, other.from, other.to)) cost += COST.crossing * other.weight
    } else if (isNarrow(shared, shared === from ? to : from, shared === other.from ? other.to : other.from))
      // Two of the slot's own arcs meet here twice.
      cost += COST.narrowAngle * other.weight * (shared === slot ? 0.5 : 1)
  }
  return cost * link.weight
}

/** An arc that only grazes a variable needs no more than a gentle bow. */
function blockingCost({ from, to }: Link, slot: Slot, { clearance, core }: Room): number {
  if (!segmentEnters(from, to, slot, clearance)) return 0
  return segmentEnters(from, to, slot, core) ? COST.throughVariable : COST.grazesVariable
}

function isNarrow(corner: Slot, one: Slot, other: Slot): boolean {
  const dot = (one.x - corner.x) * (other.x - corner.x) + (one.y - corner.y) * (other.y - corner.y)
  return NARROW_COTANGENT * Math.abs(turn(corner, one, other)) < dot
}

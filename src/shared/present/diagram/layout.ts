import { byName } from '../../text.ts'
import { type Figure, type FigureVariable, isDirected } from './figure.ts'
import type { Point, Size } from './geometry.ts'
import { type Cell, collides, type Grid, moveTo, type Slot } from './grid.ts'
import { layersOf, sketch } from './layers.ts'
import { BAND_GAP, gridFor, type Plan } from './plan.ts'
import { settle, untidiness } from './settle.ts'
import { NAME_LEADING, NAME_SIZE, textWidth, wrapped } from './type.ts'

export interface Layout {
  /** Every variable's box has this size. */
  box: Size
  /** The steps of the grid that the positions were chosen on. */
  pitch: Size
  /** Centres. */
  positions: ReadonlyMap<string, Point>
}

export interface Position extends Point {
  variable: string
}

const NAME_WIDTH = 136
const NAME_LINES = 5

export function nameLines(name: string): string[] {
  return wrapped(name, NAME_WIDTH, NAME_SIZE, NAME_LINES)
}

/** Up to this many variables, a fresh layout is tried too, and it wins if the anchored one is much worse. */
const SECOND_OPINION = 16
/** The cost for each arc below which a picture needs no second opinion. */
const TIDY = 3

/**
 * Places causes left of their effects and outcomes last, with the variables that have no effect in a band
 * below. With an `anchor`, variables stay where it has them unless that breaks the order or, if it is not `firm`,
 * tangles the picture. The result depends on the arguments alone, not even on the order of the variables.
 */
export function layOut(figure: Figure, anchor?: Layout, firm: boolean = false): Layout {
  const variables = figure.variables.toSorted((a, b) => byName(a.name, b.name))
  const box = boxFor(variables)
  if (variables.length === 0) return { box, pitch: box, positions: new Map() }
  const indices = new Map(variables.map(({ name }, index) => [name, index]))
  // Strengths count only coarsely, so that rounding errors cannot change a picture.
  const arcs = figure.arcs
    .map((arc) => ({
      arc,
      from: indices.get(arc.from)!,
      to: indices.get(arc.to)!,
      grade: Math.round(10 * arc.strength),
    }))
    .sort((a, b) => b.grade - a.grade || a.from - b.from || a.to - b.to)
  const layers = layersOf(
    variables.length,
    arcs.filter(({ arc }) => isDirected(arc)),
  )
  const sameBox = anchor?.box.width === box.width && anchor.box.height === box.height
  const plan = { variables, arcs, layers, box, keptPitch: sameBox ? anchor.pitch : undefined }
  const cells = variables.map(({ name }) => anchor && cellIn(anchor, name))
  const fresh = (): Grid => arranged(plan, [], 6)

  let grid: Grid
  if (cells.filter(Boolean).length < (firm ? 1 : 0.7 * variables.length)) grid = fresh()
  else {
    grid = arranged(plan, cells, firm ? 0 : 1.5)
    const cost = untidiness(grid)
    const other = !firm && variables.length <= SECOND_OPINION && cost > TIDY * arcs.length && fresh()
    if (other && cost > 1.4 * untidiness(other) + 8) grid = other
  }
  return {
    box,
    pitch: grid.pitch,
    positions: new Map(grid.slots.map(({ x, y }, index) => [variables[index].name, { x, y }])),
  }
}

/** Starts from the anchor's cells, or without any from a layered sketch, mends the order, and lets it settle. */
function arranged(plan: Plan, cells: readonly (Cell | undefined)[], heat: number): Grid {
  const { variables, arcs, layers } = plan
  const grid = gridFor(plan, cells)
  const points =
    cells.length === 0 &&
    sketch(
      layers,
      arcs.filter(({ arc }) => arc.kind === 'cause'),
    )
  const placed: Slot[] = []
  for (const index of layers.order) {
    const slot = grid.slots[index]
    const { first, last } = slot
    const start = points
      ? { column: points[index].x * last.column, row: first.row + points[index].y * (last.row - first.row) }
      : slot.home
    const { column, row } = freeCell(slot, start, placed, grid.columnStep)
    moveTo(slot, column, row, grid)
    placed.push(slot)
  }
  settle(grid, heat)
  closeBandGap(grid, variables)
  return grid
}

/** The same layout with its gaps as narrow as labels allow, for a small panel. */
export function tightened({ box, pitch, positions }: Layout): Layout {
  const tight = { width: (box.width + 72) / 2, height: (box.height + 34) / 2 }
  const moved = ({ x, y }: Point): Point => ({
    x: (x / pitch.width) * tight.width,
    y: (y / pitch.height) * tight.height,
  })
  return {
    box,
    pitch: tight,
    positions: new Map(Array.from(positions, ([name, point]) => [name, moved(point)])),
  }
}

/** Puts variables where the user dragged them. Any that would be covered steps aside, unless it was dragged later. */
export function withPositions(layout: Layout, chosen: readonly Position[]): Layout {
  const pinned = chosen.filter(({ variable }) => layout.positions.has(variable))
  if (pinned.length === 0) return layout
  const { box, pitch } = layout
  const wanted = new Map<string, Point>(pinned.toReversed().map(({ variable, x, y }) => [variable, { x, y }]))
  for (const [name, point] of layout.positions) if (!wanted.has(name)) wanted.set(name, point)
  const positions = new Map<string, Point>()
  const covered = ({ x, y }: Point): boolean => {
    for (const other of positions.values())
      if (Math.abs(other.x - x) < box.width + 10 && Math.abs(other.y - y) < box.height + 10) return true
    return false
  }
  for (const [name, point] of wanted) if (!covered(point)) positions.set(name, point)
  for (const [name, { x, y }] of wanted) {
    if (positions.has(name)) continue
    let offset = 0
    while (covered({ x, y: y + offset })) offset = offset > 0 ? -offset : pitch.height - offset
    positions.set(name, { x, y: y + offset })
  }
  return { box, pitch, positions }
}

function boxFor(variables: readonly FigureVariable[]): Size {
  const names = variables.map(({ name }) => nameLines(name))
  const least = variables.some(({ level }) => level !== undefined) ? 80 : 56
  const widest = Math.max(least, ...names.flat().map((line) => textWidth(line, NAME_SIZE)))
  const lines = Math.max(1, ...names.map(({ length }) => length))
  return { width: 2 * Math.ceil(widest / 2) + 18, height: lines * NAME_LEADING + 29 }
}

function cellIn({ pitch, positions }: Layout, name: string): Cell | undefined {
  const point = positions.get(name)

  return point && { column: Math.round(point.x / pitch.width), row: Math.round(point.y / pitch.height) }
}

/** The free cell nearest to `wanted` that is right of the slot's causes. Without one, the grid grows away from the other band. */
function freeCell(slot: Slot, wanted: Cell, placed: readonly Slot[], step: number): Cell {
  const { first, last } = slot
  const least = Math.max(first.column, ...slot.causes.map(({ column }) => column + step))
  const isFree = (column: number, row: number): boolean =>
    !placed.some((other) => collides(other, column, row))
  let best: Cell | undefined
  let nearest = Infinity
  for (let column = least; column <= last.column; column += step)
    for (let row = first.row; row <= last.row; row++) {
      // A step to the right pushes all its effects along, so a change of row comes first.
      const distance = 3 * Math.abs(column - wanted.column) + Math.abs(row - wanted.row)
      if (distance < nearest && isFree(column, row)) [best, nearest] = [{ column, row }, distance]
    }
  if (best) return best
  const [edge, outwards] = first.row > 0 ? [last, 1] : [first, -1]
  while (!isFree(least, edge.row)) edge.row += outwards
  return { column: least, row: edge.row }
}

function closeBandGap(grid: Grid, variables: readonly FigureVariable[]): void {
  const apart = grid.slots.filter((_, index) => variables[index].apart)
  const main = grid.slots.filter((_, index) => !variables[index].apart)
  if (main.length === 0) return
  const gap = Math.min(...apart.map(({ row }) => row)) - Math.max(...main.map(({ row }) => row))
  for (const slot of apart) moveTo(slot, slot.column, slot.row - gap + BAND_GAP, grid)
}

import { byName } from '../text.ts'
import { type Figure, type FigureVariable, isDirected } from './figure.ts'
import { grown, overlaps, type Point, type Size } from './geometry.ts'
import { type Cell, collides, type Grid, moveTo, pitchOf, type Slot } from './grid.ts'
import { type Layers, layersOf, sketch } from './layers.ts'
import { settle } from './settle.ts'
import { NAME_LEADING, NAME_SIZE, textWidth, wrapped } from './type.ts'

export interface Layout {
  /** Every variable's box has this size. */
  box: Size
  /** Centres. */
  positions: ReadonlyMap<string, Point>
}

export interface Position extends Point {
  variable: string
}

const NAME_WIDTH = 128
const NAME_LINES = 5
/** Deeper models stagger into half columns. */
const WHOLE_COLUMNS = 4
/** Rows between the last variable that affects an outcome and the first that does not. */
const BAND_GAP = 3

export function nameLines(name: string): string[] {
  return wrapped(name, NAME_WIDTH, NAME_SIZE, NAME_LINES)
}

/**
 * Places causes left of their effects and outcomes last, with the variables that have no effect in a band
 * below. With an `anchor`, variables stay where it has them unless that breaks the order or tangles the
 * picture. The result depends on the arguments alone, not even on the order of the variables.
 */
export function layOut(figure: Figure, anchor?: Layout, firm: boolean = false): Layout {
  const variables = figure.variables.toSorted((a, b) => byName(a.name, b.name))
  const box = boxFor(variables)
  if (variables.length === 0) return { box, positions: new Map() }
  const indices = new Map(variables.map(({ name }, index) => [name, index]))
  const arcs = figure.arcs
    .map((arc) => ({ arc, from: indices.get(arc.from)!, to: indices.get(arc.to)! }))
    .sort(
      (a, b) =>
        Math.round(20 * b.arc.strength) - Math.round(20 * a.arc.strength) || a.from - b.from || a.to - b.to,
    )
  const layers = layersOf(
    variables.length,
    arcs.filter(({ arc }) => isDirected(arc)),
  )
  const anchored = variables.map(({ name }) => anchor && cellIn(anchor, name))
  const grid = emptyGrid(variables, layers, box, anchored)
  const { slots } = grid
  for (const { arc, from, to } of arcs) {
    const correlation = arc.kind === 'correlation'
    const minor = correlation || variables[from].apart || variables[to].apart
    const weight = (minor ? 0.55 : 1) * (0.85 + 0.05 * Math.round(10 * arc.strength))
    const link = { from: slots[from], to: slots[to], weight, correlation }
    for (const list of [grid.links, link.from.links, link.to.links]) list.push(link)
  }

  const fresh = anchored.every((cell) => !cell)
  const points = fresh
    ? sketch(
        variables.length,
        arcs.filter(({ arc }) => arc.kind === 'cause'),
      )
    : []
  const placed: Slot[] = []
  for (const index of layers.order) {
    const slot = slots[index]
    const { first, last } = slot
    const start = fresh
      ? { column: points[index].x * last.column, row: first.row + points[index].y * (last.row - first.row) }
      : slot.home
    const least = Math.max(first.column, ...slot.causes.map(({ column }) => column + grid.columnStep))
    const nearest = grid.columnStep * Math.round(start.column / grid.columnStep)
    const column = Math.min(last.column, Math.max(least, nearest))
    moveTo(slot, column, freeRow(slot, column, Math.round(start.row), placed), grid)
    placed.push(slot)
  }
  settle(grid, fresh ? 4 : firm ? 0 : 1.5)
  closeBandGap(grid, variables)
  return { box, positions: new Map(slots.map(({ x, y }, index) => [variables[index].name, { x, y }])) }
}

/** Puts variables where the user dragged them. Any other that would be covered steps aside. */
export function withPositions(layout: Layout, chosen: readonly Position[]): Layout {
  const pinned = chosen.filter(({ variable }) => layout.positions.has(variable))
  if (pinned.length === 0) return layout
  const { box } = layout
  const positions = new Map<string, Point>(pinned.map(({ variable, x, y }) => [variable, { x, y }]))
  const covered = (point: Point): boolean =>
    [...positions.values()].some((other) => overlaps(grown({ ...point, ...box }, 10), { ...other, ...box }))
  const free = [...layout.positions].filter(([name]) => !positions.has(name))
  const displaced = free.filter(([, point]) => covered(point))
  for (const entry of free) if (!displaced.includes(entry)) positions.set(...entry)
  for (const [name, { x, y }] of displaced) {
    let offset = 0
    while (covered({ x, y: y + offset })) offset = offset > 0 ? -offset : pitchOf(box).height - offset
    positions.set(name, { x, y: y + offset })
  }
  return { box, positions }
}

function boxFor(variables: readonly FigureVariable[]): Size {
  const names = variables.map(({ name }) => nameLines(name))
  const widest = Math.max(64, ...names.flat().map((line) => textWidth(line, NAME_SIZE)))
  const lines = Math.max(1, ...names.map(({ length }) => length))
  return { width: 2 * Math.ceil(widest / 2) + 20, height: lines * NAME_LEADING + 30 }
}

function cellIn({ box, positions }: Layout, name: string): Cell | undefined {
  const point = positions.get(name)
  const pitch = pitchOf(box)
  return point && { column: Math.round(point.x / pitch.width), row: Math.round(point.y / pitch.height) }
}

/** Sizes the grid, and says which cells each variable may take and which it prefers. */
function emptyGrid(
  variables: readonly FigureVariable[],
  { graph, before, after }: Layers,
  box: Size,
  anchored: readonly (Cell | undefined)[],
): Grid {
  const isLast = (index: number): boolean => variables[index].role === 'outcome' && after[index] === 0
  const hasLast = variables.some((_, index) => isLast(index))
  // Columns that a variable needs on its right: outcomes have the last one to themselves.
  const ahead = after.map((chain, index) => (isLast(index) || variables[index].apart || !hasLast ? chain : 1))
  for (let changed = true; changed;) {
    changed = false
    graph.parents.forEach((causes, index) => {
      for (const cause of causes)
        if (ahead[cause] <= ahead[index]) [ahead[cause], changed] = [ahead[index] + 1, true]
    })
  }
  const depth = Math.max(...ahead.map((chain, index) => chain + before[index]))
  const main = variables.filter(({ apart }) => !apart).length
  const roomy = Math.max(depth, Math.round(1.15 * Math.sqrt(Math.max(main, variables.length - main))) - 1, 1)
  const kept = anchored.filter((cell) => cell !== undefined)
  const keptLast = Math.max(0, ...kept.map(({ column }) => column))
  const whole =
    kept.length > 0
      ? 2 * depth <= Math.max(keptLast, 2 * WHOLE_COLUMNS - 2) && kept.every(({ column }) => column % 2 === 0)
      : roomy < WHOLE_COLUMNS
  const needed = whole ? 2 * depth : depth
  const wanted = whole
    ? 2 * roomy
    : 2 * Math.max(roomy - Math.floor(depth / 2.2), Math.round(1.1 * Math.sqrt(main)), 3)
  const lastColumn = Math.max(needed, kept.length > 0 ? keptLast : wanted)
  const columnStep = whole ? 2 : 1
  const rowsFor = (count: number): number => 2 * Math.ceil((3.2 * count) / (lastColumn / 2 + 1)) + 2
  const keptRows = anchored.flatMap((cell, index) => (cell && !variables[index].apart ? [cell.row] : []))
  const top = Math.min(2, ...keptRows) - 2
  const bottom = Math.max(keptRows.length > 0 ? 0 : rowsFor(main), ...keptRows.map((row) => row + 2))
  const band = bottom + BAND_GAP

  const slots = variables.map(({ role, apart }, index): Slot => {
    const source = role === 'set' || (before[index] === 0 && after[index] > 0)
    const home = {
      column: source || apart ? 0 : lastColumn / 2,
      row: apart ? band : Math.round((top + bottom) / 2),
    }
    const pull = { column: role === 'set' ? 3 : source ? 0.35 : 0.05, row: apart ? 0.9 : 0.08 }
    const stay = anchored[index]
    return {
      ...home,
      x: 0,
      y: 0,
      first: { column: isLast(index) ? lastColumn : 0, row: apart ? band : top },
      last: {
        column: lastColumn - columnStep * ahead[index],
        row: apart ? band + rowsFor(variables.length - main) : bottom,
      },
      causes: [],
      effects: [],
      links: [],
      home: stay ? { column: stay.column, row: apart ? Math.max(band, stay.row + 2) : stay.row } : home,
      pull: stay ? { column: 1, row: 1 } : pull,
      inertia: stay ? 9 : 0,
    }
  })
  graph.parents.forEach((causes, index) => {
    for (const cause of causes) {
      slots[index].causes.push(slots[cause])
      slots[cause].effects.push(slots[index])
    }
  })
  return { box, pitch: pitchOf(box), columnStep, slots, links: [] }
}

/** The free row nearest to `wanted`. A full column grows away from the other band. */
function freeRow(slot: Slot, column: number, wanted: number, placed: readonly Slot[]): number {
  const neighbours = placed.filter((other) => Math.abs(other.column - column) < 2)
  const start = Math.max(slot.first.row, Math.min(slot.last.row, wanted))
  const isFree = (row: number): boolean => !neighbours.some((other) => collides(other, column, row))
  for (let offset = 0; offset <= slot.last.row - slot.first.row; offset++)
    for (const row of [start + offset, start - offset])
      if (row >= slot.first.row && row <= slot.last.row && isFree(row)) return row
  const [edge, outwards] = slot.first.row > 0 ? [slot.last, 1] : [slot.first, -1]
  while (!isFree(edge.row)) edge.row += outwards
  return edge.row
}

function closeBandGap(grid: Grid, variables: readonly FigureVariable[]): void {
  const apart = grid.slots.filter((_, index) => variables[index].apart)
  const main = grid.slots.filter((_, index) => !variables[index].apart)
  if (main.length === 0) return
  const gap = Math.min(...apart.map(({ row }) => row)) - Math.max(...main.map(({ row }) => row))
  for (const slot of apart) moveTo(slot, slot.column, slot.row - gap + BAND_GAP, grid)
}

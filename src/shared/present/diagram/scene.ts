import type { Figure, FigureArc, FigureVariable } from './figure.ts'
import { type Box, boundsOf, grown, lineEnters, type Point } from './geometry.ts'
import { type Label, labelSize, placeLabels } from './labels.ts'
import { type Layout, nameLines } from './layout.ts'
import { directRoute, type Route, routeArcs } from './route.ts'
import { SMALL_SIZE, textWidth } from './type.ts'

/** A figure with all its geometry. The window, image exports and the report draw the same scene. */
export interface Scene {
  nodes: SceneNode[]
  arcs: SceneArc[]
  /** The rule above the variables that have no path to an outcome. */
  band?: Band
  /** Holds everything, with a margin. */
  bounds: Box
  omitted: number
  folded: number
}

export interface SceneNode extends FigureVariable, Box {
  lines: string[]
}

export interface SceneArc extends FigureArc {
  route: Route
  labelBox?: Label
}

export interface Band {
  start: Point
  end: Point
  caption: Box
}

export const BAND_CAPTION = 'No path found to an outcome'
/** Past this many arcs, labels could not be read and detours could not be followed: arcs run direct and bare. */
export const DETAIL_LIMIT = 150
const MARGIN = 14

export function sceneOf(figure: Figure, { box, positions }: Layout): Scene {
  const nodes = figure.variables.map((variable): SceneNode => ({
    ...variable,
    ...positions.get(variable.name)!,
    ...box,
    lines: nameLines(variable.name),
  }))
  const named = new Map(nodes.map((node) => [node.name, node]))
  const ends = figure.arcs.map(({ from, to, kind }) => ({
    from: named.get(from)!,
    to: named.get(to)!,
    curved: kind === 'correlation',
  }))
  const detailed = ends.length <= DETAIL_LIMIT
  const routes = detailed ? routeArcs(ends, nodes) : ends.map(directRoute)
  const band = bandOf(nodes, routes)
  const obstacles = band ? [...nodes, band.caption] : nodes
  const labels = detailed ? placeLabels(figure.arcs.map(labelSize), routes, obstacles) : []
  const parts = [...obstacles, ...routes.map(({ bounds }) => bounds), ...labels.filter((label) => !!label)]
  return {
    nodes,
    arcs: figure.arcs.map((arc, index) => ({ ...arc, route: routes[index], labelBox: labels[index] })),
    band,
    bounds: grown(boundsOf(parts), MARGIN),
    omitted: figure.omitted ?? 0,
    folded: figure.folded ?? 0,
  }
}

/** There is a band only while those variables all stand below the others; their dashed boxes say it anyway. */
function bandOf(nodes: readonly SceneNode[], routes: readonly Route[]): Band | undefined {
  const apart = nodes.filter((node) => node.apart)
  if (apart.length === 0 || apart.length === nodes.length) return undefined
  const [above, below, all] = [
    boundsOf(nodes.filter((node) => !node.apart)),
    boundsOf(apart),
    boundsOf(nodes),
  ]
  const top = below.y - below.height / 2
  if (top - (above.y + above.height / 2) < 48) return undefined
  const y = top - 26
  const width = Math.ceil(textWidth(BAND_CAPTION, SMALL_SIZE)) + 6
  const [left, right] = [all.x - all.width / 2, all.x + all.width / 2]
  // The caption takes the leftmost place on the rule that the fewest arcs cross.
  const places = Array.from({ length: 25 }, (_, step): Box => ({
    x: left + width / 2 + (step / 24) * Math.max(0, all.width - width),
    y,
    width,
    height: 16,
  }))
  const crossings = places.map(
    (place) => routes.filter(({ line }) => lineEnters(line, grown(place, 2))).length,
  )
  return {
    start: { x: left, y },
    end: { x: right, y },
    caption: places[crossings.indexOf(Math.min(...crossings))],
  }
}

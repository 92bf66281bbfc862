import { describe, expect, test } from 'vitest'
import type { Figure } from '#shared/present/diagram/figure.ts'
import type { Box, Point } from '#shared/present/diagram/geometry.ts'
import { layOut, type Layout, withPositions } from '#shared/present/diagram/layout.ts'
import { figureOf } from '#shared/present/diagram/model-figure.ts'
import { recalled, remembered } from '#shared/present/diagram/saved.ts'
import { type Scene, type SceneArc, sceneOf } from '#shared/present/diagram/scene.ts'
import { NAME_SIZE, textWidth } from '#shared/present/diagram/type.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { randomFigure } from '../../../support/figures.ts'
import { modelOf } from '../../../support/models.ts'

// The checks below share no geometry with the code: they sample each curve every pixel or two.

const inside = (box: Box, { x, y }: Point, margin = 0) =>
  Math.abs(x - box.x) < box.width / 2 + margin && Math.abs(y - box.y) < box.height / 2 + margin
const touch = (a: Box, b: Box) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2
const corners = ({ x, y, width, height }: Box) =>
  [-1, 1].map((side) => ({ x: x + (side * width) / 2, y: y + (side * height) / 2 }))

function samples({ route }: SceneArc): Point[] {
  return route.curves.flatMap(([a, b, c, d]) => {
    const steps = Math.ceil(Math.hypot(d.x - a.x, d.y - a.y) / 2) + 4
    return Array.from({ length: steps + 1 }, (_, step) => {
      const t = step / steps
      const at = (axis: 'x' | 'y') =>
        (1 - t) ** 3 * a[axis] +
        3 * (1 - t) ** 2 * t * b[axis] +
        3 * (1 - t) * t * t * c[axis] +
        t ** 3 * d[axis]
      return { x: at('x'), y: at('y') }
    })
  })
}

function faultsOf({ nodes, arcs, band, bounds }: Scene): string[] {
  const faults: string[] = []
  const labels = arcs.flatMap(({ labelBox }) => labelBox ?? [])
  const boxes: Box[] = [...nodes, ...labels, ...(band ? [band.caption] : [])]
  if (labels.length !== arcs.filter(({ label }) => label).length) faults.push('a label is missing')
  boxes.forEach((box, at) => {
    if (boxes.slice(0, at).some((other) => touch(box, other))) faults.push(`box ${at} covers another`)
    if (!corners(box).every((corner) => inside(bounds, corner))) faults.push(`box ${at} is cut off`)
  })
  for (const { name, lines, width } of nodes) {
    if (lines.some((line) => textWidth(line, NAME_SIZE) > width - 8)) faults.push(`${name} spills out`)
    if (lines.join('').replaceAll(' ', '') !== name.replaceAll(' ', '')) faults.push(`${name} is cut short`)
  }
  for (const arc of arcs) {
    const points = samples(arc)
    const text = `${arc.from} to ${arc.to}`
    const ends = [arc.from, arc.to].map((name) => nodes.find((node) => node.name === name)!)
    if (nodes.some((node) => points.some((point) => inside(node, point))))
      faults.push(`${text} runs through a variable`)
    if (!points.every((point) => inside(bounds, point, -4))) faults.push(`${text} is cut off`)
    if (!inside(ends[0], points[0], 4) || !inside(ends[1], points.at(-1)!, 4))
      faults.push(`${text} misses its ends`)
    const { labelBox } = arc
    if (labelBox && !labelBox.leader && !points.some((point) => inside(labelBox, point, 5)))
      faults.push(`${text} has lost its label`)
  }
  return faults
}

function orderFaults({ variables, arcs }: Figure, { positions }: Layout): string[] {
  const at = (name: string) => positions.get(name)!
  const main = variables.filter(({ apart }) => !apart)
  return [
    ...arcs
      .filter(({ kind, head, from, to }) => kind === 'cause' && head !== 'none' && at(from).x >= at(to).x)
      .map(({ from }) => `${from} is not left of its effect`),
    ...main
      .filter(
        ({ name, role }) =>
          role === 'outcome' &&
          main.some((other) => other.role !== 'outcome' && at(other.name).x >= at(name).x),
      )
      .map(({ name }) => `${name} is not last`),
    ...variables
      .filter(({ name, apart }) => apart && main.some((other) => at(other.name).y >= at(name).y))
      .map(({ name }) => `${name} is not apart`),
  ]
}

function crossingsOf({ arcs }: Scene): number {
  const side = (a: Point, b: Point, c: Point) =>
    Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x))
  const segments = arcs.map(({ route: { line } }) => line.slice(1).map((end, at) => [line[at], end]))
  const cross = (one: Point[][], other: Point[][]) =>
    one.some(([a, b]) =>
      other.some(([c, d]) => side(a, b, c) !== side(a, b, d) && side(c, d, a) !== side(c, d, b)),
    )
  return segments.reduce(
    (sum, one, at) => sum + segments.slice(0, at).filter((other) => cross(one, other)).length,
    0,
  )
}

const bare = (text: string, outcomes: string[] = []) => figureOf({ ...modelOf(text), outcomes })
const drawn = (figure: Figure) => sceneOf(figure, layOut(figure))

describe('random models of up to 15 variables', () => {
  const cases = Array.from({ length: 90 }, (_, seed) => ({
    size: 1 + (seed % 15),
    degree: 1 + (seed % 4) * 1.2,
    seed,
  }))

  test('nothing is covered, crossed out or cut off, and causes come first', () => {
    for (const { size, degree, seed } of cases) {
      const figure = randomFigure(size, degree, seed, seed % 7 < 2)
      const layout = layOut(figure)
      expect([...faultsOf(sceneOf(figure, layout)), ...orderFaults(figure, layout)], `seed ${seed}`).toEqual(
        [],
      )
    }
  })

  test('the same holds with every pair linked', () => {
    for (const size of [4, 8, 15])
      expect(faultsOf(drawn(randomFigure(size, size, size))), `${size}`).toEqual([])
  })

  test('and after another model, however unlike', () => {
    for (const { size, degree, seed } of cases.slice(0, 30)) {
      const figure = randomFigure(size, degree, seed)
      const turned = figure.variables.map(({ name }) => name).reverse()
      const other = {
        variables: turned.map((name) => ({ name, role: 'measured' as const })),
        arcs: figure.arcs.slice(1).map((arc) => ({ ...arc, from: arc.to, to: arc.from })),
      }
      const layout = layOut(figure, layOut(other), seed % 2 === 0)
      expect([...faultsOf(sceneOf(figure, layout)), ...orderFaults(figure, layout)], `seed ${seed}`).toEqual(
        [],
      )
    }
  })

  test('and wherever a variable is dragged', () => {
    for (const { size, degree, seed } of cases.slice(0, 30)) {
      const figure = randomFigure(size, degree, seed)
      const random = randomSource(seed)
      const dropped = {
        variable: figure.variables[0].name,
        x: 600 * random.uniform(),
        y: 400 * random.uniform(),
      }
      const layout = withPositions(layOut(figure), [dropped])
      expect(layout.positions.get(dropped.variable)).toEqual({ x: dropped.x, y: dropped.y })
      expect(faultsOf(sceneOf(figure, layout)), `seed ${seed}`).toEqual([])
    }
  })

  test('they have under half the crossings of variables stacked in causal order', () => {
    let [found, stacked] = [0, 0]
    for (let seed = 0; seed < 12; seed++) {
      const figure = randomFigure(12, 2.5, seed)
      const layout = layOut(figure)
      const positions = new Map(
        figure.variables.map(({ name }, at) => [name, { x: 190 * Math.floor(at / 3), y: 100 * (at % 3) }]),
      )
      found += crossingsOf(sceneOf(figure, layout))
      stacked += crossingsOf(sceneOf(figure, { ...layout, positions }))
    }
    expect(found).toBeLessThan(stacked / 2)
  })
})

test('a tree, and a chain with a shortcut, have no crossing', () => {
  expect(crossingsOf(drawn(bare('a>e b>e c>f d>f e>y f>y g>y', ['y'])))).toBe(0)
  expect(crossingsOf(drawn(bare('a>b b>c c>y a>y', ['y'])))).toBe(0)
})

test('two causes by two outcomes, with 40-character names, keep their labels apart', () => {
  const [a, b, y, z] = ['a', 'b', 'y', 'z'].map((letter) =>
    `${letter}_is_a_name_of_exactly_forty_characters_`.padEnd(40, '!'),
  )
  const figure = bare(`${a}>${y} ${a}>${z} ${b}>${y} ${b}>${z}`, [y, z])
  const scene = drawn({ ...figure, arcs: figure.arcs.map((arc) => ({ ...arc, label: '−0.55' })) })
  expect(faultsOf(scene)).toEqual([])
  expect(scene.arcs.filter(({ labelBox }) => labelBox && !labelBox.leader)).toHaveLength(4)
})

test('an arc finds its way round a wall of variables', () => {
  const wall = Array.from({ length: 13 }, (_, at) => ({ variable: `w${at}`, x: 200, y: 57 * (at - 6) }))
  const figure = figureOf(modelOf('a>b', ['a', 'b', ...wall.map(({ variable }) => variable)]))
  const layout = withPositions(layOut(figure), [
    ...wall,
    { variable: 'a', x: 0, y: 0 },
    { variable: 'b', x: 400, y: 0 },
  ])
  expect(faultsOf(sceneOf(figure, layout))).toEqual([])
})

test('of two variables dropped on one spot, the later stays and the other steps aside', () => {
  const figure = bare('a>b b>c')
  const layout = withPositions(
    layOut(figure),
    ['a', 'c'].map((variable) => ({ variable, x: 50, y: 300 })),
  )
  expect(layout.positions.get('c')).toEqual({ x: 50, y: 300 })
  expect(faultsOf(sceneOf(figure, layout))).toEqual([])
})

describe('from model to model', () => {
  test('the order of the variables and the arcs changes nothing', () => {
    const figure = randomFigure(10, 3, 5)
    expect(layOut({ variables: figure.variables.toReversed(), arcs: figure.arcs.toReversed() })).toEqual(
      layOut(figure),
    )
  })

  test('nine variables in ten stay put when an arc goes', () => {
    let [stayed, all] = [0, 0]
    for (let seed = 0; seed < 12; seed++) {
      const figure = randomFigure(10, 3, seed)
      const before = layOut(figure)
      const after = layOut({ ...figure, arcs: figure.arcs.slice(1) }, before)
      stayed += [...after.positions].filter(
        ([name, { x, y }]) => before.positions.get(name)!.x === x && before.positions.get(name)!.y === y,
      ).length
      all += after.positions.size
    }
    expect(stayed / all).toBeGreaterThan(0.9)
  })

  test('a saved layout comes back for its own figure only, and only if it is whole', () => {
    const [figure, other] = [bare('a>b b>__proto__'), bare('b>a b>__proto__')]
    const saved = remembered([], figure, layOut(figure))
    expect(recalled(JSON.parse(JSON.stringify(saved)), figure)).toEqual(layOut(figure))
    expect(recalled(saved, other)).toBeUndefined()
    expect(recalled([{ ...saved[0], positions: [] }], figure)).toBeUndefined()
  })
})

import { type D3DragEvent, drag, select } from 'd3'
import { type RefObject, useEffect, useEffectEvent, useState } from 'react'
import { contains, grown, type Point } from '#shared/present/diagram/geometry.ts'
import type { Position } from '#shared/present/diagram/layout.ts'
import type { Scene, SceneNode } from '#shared/present/diagram/scene.ts'
import type { Arc } from '#shared/graph/model.ts'
import { isArc, itemAt } from './items.ts'

export interface DragActions {
  /** Called as a variable moves, and once more, `done`, when it is dropped. */
  onMove?(position: Position, done: boolean): void
  /** Gives each variable a handle from which to pull an arc. */
  onConnect?(arc: Arc): void
}

/** A variable on the move, or an arc that is being pulled from one. */
export interface Dragging {
  node: SceneNode
  pulled?: { to: Point; over?: SceneNode }
}

interface Subject extends Point {
  node: SceneNode
  pulls: boolean
  begun?: boolean
}

type Gesture = D3DragEvent<SVGGElement, unknown, Subject>

/** A variable this close to the line of another falls in with it. */
const SNAP = 6
const CLICK_DISTANCE = 4

export function useDragging(
  stage: RefObject<SVGGElement | null>,
  scene: Scene,
  actions: DragActions,
): Dragging | undefined {
  const [dragging, setDragging] = useState<Dragging>()

  const subjectOf = useEffectEvent(({ sourceEvent, x, y }: Gesture): Subject | undefined => {
    const node = itemAt(scene, sourceEvent.target)
    if (!node || isArc(node)) return undefined
    if (sourceEvent.target.closest('.handle')) return { x, y, node, pulls: true }
    return actions.onMove && { x: node.x, y: node.y, node, pulls: false }
  })

  const advance = useEffectEvent(({ subject, x, y, type, sourceEvent }: Gesture): void => {
    const { node, pulls } = subject
    const done = type === 'end'
    subject.begun ||= Math.hypot(x - subject.x, y - subject.y) > CLICK_DISTANCE
    if (!subject.begun) return
    const others = scene.nodes.filter(({ name }) => name !== node.name)
    const over = others.find((other) => contains(grown(other, 6), { x, y }))
    setDragging(done ? undefined : { node, pulled: pulls ? { to: { x, y }, over } : undefined })
    const snapped = (axis: keyof Point, value: number): number =>
      others.find((other) => Math.abs(other[axis] - value) < SNAP)?.[axis] ?? Math.round(value)
    if (!pulls) actions.onMove?.({ variable: node.name, x: snapped('x', x), y: snapped('y', y) }, done)
    else if (done && over)
      actions.onConnect?.({
        from: node.name,
        to: over.name,
        kind: sourceEvent.shiftKey ? 'correlation' : 'cause',
      })
  })

  useEffect(() => {
    const element = stage.current!
    const behaviour = drag<SVGGElement, unknown, Subject | undefined>()
      .container(element)
      .clickDistance(CLICK_DISTANCE)
      // Anything but a variable is left to the camera, which pans.
      .filter(({ button, ctrlKey, target }) => button === 0 && !ctrlKey && target.closest('.node') !== null)
      .subject((event: Gesture) => subjectOf(event))
      .on('drag end', (event: Gesture) => advance(event))
    select(element).call(behaviour)
    return () => void select(element).on('.drag', null)
  }, [stage])

  return dragging
}

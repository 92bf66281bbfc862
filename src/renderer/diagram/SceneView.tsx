import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactElement,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react'
import type { Box, Point } from '#shared/present/diagram/geometry.ts'
import { DETAIL_LIMIT, type Scene } from '#shared/present/diagram/scene.ts'
import { bandShapes } from '#shared/present/diagram/shapes.ts'
import type { Arc } from '#shared/graph/model.ts'
import { select, useStore } from '../state/store.ts'
import { type Camera, ZOOM_STEP } from './camera.ts'
import { ContextMenu, type OpenMenu } from './ContextMenu.tsx'
import { type DragActions, useDragging } from './drag.ts'
import { Drawing, SCREEN } from './Drawing.tsx'
import {
  isArc,
  type Item,
  itemAt,
  itemWithKey,
  keyOf,
  litKeys,
  selectedKeys,
  selectionOf,
  setHovered,
  useHovered,
} from './items.ts'
import { knowledgeMenuFor } from './menus.ts'
import { ARROWS, nextItem, readingOrder } from './keys.ts'
import { ArcMark, LabelMark, NodeMark } from './Marks.tsx'
import './diagram.css'

export interface SceneViewProps extends DragActions {
  scene: Scene
  /** Its accessible name. */
  label: string
  camera: Camera
  /** What the camera keeps in view, where that is more than this scene. */
  bounds?: Box
  /** The wheel zooms, as it should only where the page does not scroll. */
  wheel?: boolean
  /** A click selects nothing, as suits a dialog, which may belong to the panel that a selection replaces. */
  passive?: boolean
  /** Arcs between variables that stay bright while the others fade. */
  lit?: readonly Arc[]
  /** The keys of arcs to shade. */
  shaded?: ReadonlySet<string>
  /** Each new value takes the keyboard's focus, and the camera, to the item with this key. */
  sought?: { key: string }
  /** `at` is in the window's coordinates. */
  onMenu?(item: Item | undefined, at: Point): void
  /** Any key that the view does not use itself. */
  onKey?(item: Item, key: string, shift: boolean): void
}

const NUDGE = 12

/** A scene that can be zoomed, panned, pointed at and walked with the keyboard. */
export function SceneView(props: SceneViewProps): ReactElement {
  const {
    scene,
    label,
    camera,
    bounds = scene.bounds,
    wheel = false,
    lit,
    onMenu = offerKnowledge,
    onMove,
    onConnect,
  } = props
  const [menu, setMenu] = useState<OpenMenu>()
  const svg = useRef<SVGSVGElement>(null)
  const stage = useRef<SVGGElement>(null)
  const dragging = useDragging(stage, scene, props)
  const selection = useStore((state) => state.selection)
  const hovered = useHovered((state) => state.key)
  const [focus, setFocus] = useState<{ key?: string; variable?: string }>({})
  const tabStop = useMemo(() => itemWithKey(scene, focus.key) ?? readingOrder(scene)[0], [scene, focus.key])

  useLayoutEffect(() => {
    const detach = camera.attach(svg.current!, stage.current!, wheel)
    return () => detach()
  }, [camera, wheel])
  useEffect(() => () => setHovered(undefined), [])
  useLayoutEffect(() => {
    if (!dragging) camera.follow(bounds)
  }, [camera, bounds, dragging])

  const elementOf = (item: Item): SVGElement | null =>
    svg.current!.querySelector(`[role="button"][data-key="${CSS.escape(keyOf(item))}"]`)

  function goTo(item: Item | undefined): void {
    if (!item) return
    elementOf(item)?.focus({ preventScroll: true })
    camera.reveal(isArc(item) ? (item.labelBox ?? item.route.bounds) : item)
  }

  const seek = useEffectEvent((key: string) => goTo(itemWithKey(scene, key)))
  useEffect(() => {
    if (props.sought) seek(props.sought.key)
  }, [props.sought])

  // An edit can take away the element that has the focus, which would strand the keyboard outside the diagram.
  const focusedElement = useRef<Element>(null)
  const regainFocus = useEffectEvent(() => {
    if (focusedElement.current?.isConnected !== false || document.activeElement !== document.body) return
    const variable = focus.variable && itemWithKey(scene, keyOf({ name: focus.variable }))
    goTo(itemWithKey(scene, focus.key) ?? (variable || tabStop))
  })
  useEffect(() => {
    regainFocus()
  }, [scene])

  function pick(item: Item | undefined, extend: boolean): void {
    if (!props.passive) select(item && selectionOf(item, selection, extend))
    if (item) elementOf(item)?.focus({ preventScroll: true })
  }

  function offerKnowledge(item: Item | undefined, at: Point): void {
    const groups = item ? knowledgeMenuFor(item) : []
    if (groups.length > 0) setMenu({ label: 'Knowledge', groups, at })
  }

  function onContextMenu(event: MouseEvent): void {
    event.preventDefault()
    const item = itemAt(scene, event.target)
    if (item) elementOf(item)?.focus({ preventScroll: true })
    onMenu(item, { x: event.clientX, y: event.clientY })
  }

  function onKeyDown(event: KeyboardEvent): void {
    const item = itemAt(scene, event.target)
    if (!item || event.ctrlKey || event.metaKey || event.altKey) return
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key
    const arrow = ARROWS.get(key)
    const next = nextItem(scene, item, focus.variable, key)
    if (arrow && event.shiftKey && !isArc(item))
      onMove?.({ variable: item.name, x: item.x + NUDGE * arrow.x, y: item.y + NUDGE * arrow.y }, true)
    else if (next) goTo(next)
    else if (key === 'Enter' || key === ' ') pick(item, event.shiftKey)
    else if (key === 'Escape' && selection) select(undefined)
    else if (key === '+' || key === '=' || key === '-') camera.zoomBy(key === '-' ? 1 / ZOOM_STEP : ZOOM_STEP)
    else if (key === '0') camera.fit()
    else if (key === 'm' || key === 'ContextMenu' || (key === 'F10' && event.shiftKey)) {
      const { x, y, width, height } = elementOf(item)!.getBoundingClientRect()
      onMenu(item, { x: x + width / 2, y: y + height / 2 })
    } else if (!arrow) return props.onKey?.(item, key, event.shiftKey)
    event.preventDefault()
  }

  const selected = selectedKeys(selection)
  const bright = litKeys(scene, dragging || onConnect ? undefined : hovered, lit)
  const pointed = dragging?.pulled?.over ? keyOf(dragging.pulled.over) : hovered
  const marked = (item: Item): { selected: boolean; state: string; tabStop: boolean } => {
    const key = keyOf(item)
    const state = `${bright?.has(key) ? 'lit' : ''} ${key === pointed ? 'hovered' : ''} ${props.shaded?.has(key) ? 'shaded' : ''}`
    return { selected: selected.includes(key), state, tabStop: item === tabStop }
  }
  // The first scene simply appears.
  const [first] = useState(scene)
  const still = scene === first || dragging !== undefined || scene.arcs.length > DETAIL_LIMIT
  return (
    <div className="scene">
      <svg
        ref={svg}
        className={`${still ? 'still' : ''} ${bright ? 'faded' : ''} ${lit ? 'tracing' : ''} ${onMove ? 'movable' : ''}`}
        role="group"
        aria-roledescription="path diagram"
        aria-label={label}
        onClick={(event) => pick(itemAt(scene, event.target), event.shiftKey)}
        onContextMenu={onContextMenu}
        onKeyDown={onKeyDown}
        onPointerMove={({ target }) =>
          setHovered((target as Element).closest<SVGElement>('[data-key]')?.dataset.key)
        }
        onPointerLeave={() => setHovered(undefined)}
        onFocus={({ target }) => {
          const { key, variable = focus.variable } = (target as SVGElement).dataset
          setFocus({ key, variable })
          focusedElement.current = target
        }}
      >
        <g ref={stage}>
          <g aria-hidden>{scene.band && <Drawing shapes={bandShapes(scene.band, SCREEN)} />}</g>
          {scene.arcs.map((arc) => (
            <ArcMark key={JSON.stringify([arc.from, arc.to, arc.kind])} arc={arc} {...marked(arc)} />
          ))}
          <g aria-hidden>
            {scene.arcs.map(
              (arc) => arc.labelBox && <LabelMark key={keyOf(arc) + arc.kind} arc={arc} {...marked(arc)} />,
            )}
          </g>
          {dragging?.pulled && (
            <line
              className="pulled"
              x1={dragging.node.x}
              y1={dragging.node.y}
              x2={dragging.pulled.to.x}
              y2={dragging.pulled.to.y}
            />
          )}
          {scene.nodes.map((node) => (
            <NodeMark key={node.name} node={node} handle={onConnect !== undefined} {...marked(node)} />
          ))}
        </g>
      </svg>
      {menu && <ContextMenu {...menu} onClose={() => setMenu(undefined)} />}
    </div>
  )
}

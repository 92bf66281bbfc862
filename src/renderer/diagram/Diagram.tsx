import { type ReactElement, useMemo } from 'react'
import { type Figure, omissionsText, uncrowded } from '#shared/present/diagram/figure.ts'
import { focused, openingFocus } from '#shared/present/diagram/focus.ts'
import { type DiagramModel, figureOf } from '#shared/present/diagram/model-figure.ts'
import { sceneOf } from '#shared/present/diagram/scene.ts'
import { useStore } from '../state/store.ts'
import { useLatest } from '../ui/latest.ts'
import { useArrangement } from './arrangement.ts'
import { useCamera } from './camera.ts'
import { Legend } from './Legend.tsx'
import { SceneView } from './SceneView.tsx'

interface DiagramProps {
  /** A model in full, or as little as `{ variables, arcs }`. Memoise it: a new value redraws. */
  model: DiagramModel
  /** Its accessible name. */
  label?: string
  legend?: boolean
  /** Another model of the same variables, whose layout this one takes. */
  layoutOf?: DiagramModel
  /** The session remembers each layout, so that variables stay put from one model to the next. */
  steady?: boolean
  /** Lays it out by itself, as suits a small part of a model, or a model from outside the session. */
  fresh?: boolean
  /** A click in it selects nothing. */
  passive?: boolean
  /** More marks are on their way. The legend waits for them, so that the picture is not resized twice. */
  provisional?: boolean
}

function opening(whole: Figure): Figure {
  const figure = uncrowded(whole)
  const centres = openingFocus(figure)
  return centres ? focused(figure, centres) : figure
}

/** A diagram to embed in a view. It fills a flex parent, and is at least 200 pixels high. */
export function Diagram({
  model,
  label = 'Path diagram',
  legend = false,
  layoutOf,
  steady,
  fresh,
  passive,
  provisional,
}: DiagramProps): ReactElement {
  const coefficients = useStore((state) => state.view.coefficients)
  const figure = useMemo(() => opening(figureOf(model, coefficients)), [model, coefficients])
  const guide = useMemo(() => {
    const other = layoutOf && opening(figureOf(layoutOf))
    const names = new Set(other?.variables.map(({ name }) => name))
    return other && figure.variables.every(({ name }) => names.has(name)) ? other : figure
  }, [layoutOf, figure])
  const { layout } = useArrangement(guide, {
    keep: steady ? 'loosely' : undefined,
    tight: layoutOf !== undefined,
    fresh,
  })
  const ready = useMemo(() => layout && sceneOf(figure, layout), [figure, layout])
  const scene = useLatest(ready)
  const camera = useCamera()
  const lit = useStore((state) => state.highlight)
  const explained = useLatest(provisional ? undefined : figure) ?? figure
  const omitted = scene && omissionsText(scene)
  return (
    <div className="diagram" aria-busy={!ready}>
      {scene ? <SceneView {...{ scene, label, camera, lit, passive }} /> : <div className="scene" />}
      {legend ? (
        <Legend figure={explained}>{omitted}</Legend>
      ) : (
        omitted && <p className="diagram-legend">{omitted}</p>
      )}
    </div>
  )
}
